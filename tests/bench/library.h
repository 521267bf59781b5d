/* Rates of the library's inner loops, in this process. */
#ifndef BENCH_LIBRARY_H
#define BENCH_LIBRARY_H

double parses_per_second(const char *resreq);
/* Of the select in `resreq`, on hosts that all differ. */
double hosts_per_second(const char *resreq);

#endif
