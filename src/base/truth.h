/* A truth value that may be unknown. */
#pragma once

/* Ordered, so that MIN is "and" and MAX is "or". */
typedef enum { SC_NO, SC_MAYBE, SC_YES } ScTruth;

#define SC_NOT(truth) ((ScTruth)(SC_YES - (truth)))
