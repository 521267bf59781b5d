/* The rate of the library's inner loop, measured in this process. */
#pragma once

/* How many different hosts the select in `resreq` is tested against in a second. */
double hosts_per_second(const char *resreq);
