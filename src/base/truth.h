/* A truth value that may be unknown. */
#ifndef SC_BASE_TRUTH_H
#define SC_BASE_TRUTH_H

/* Ordered, so that MIN is "and" and MAX is "or". */
typedef enum { SC_NO, SC_MAYBE, SC_YES } ScTruth;

#define SC_NOT(truth) ((ScTruth)(SC_YES - (truth)))

#endif
