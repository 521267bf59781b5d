/* Writes the part of a report that shows how the job's slots and memory are calculated. */
#pragma once

#include "report/page.h"
#include "result/result.h"

/* Writes a line such as "4 tasks x 2 cores = 8 slots" for each term of each alternative. */
void sc_figures_arithmetic(ScPage *page, const ScResult *result);
/* Writes the memory, the GPUs and the array's size, if the request has them. */
void sc_figures_extras(ScPage *page, const ScResult *result);

/* Writes what a job that has started asked for and used. */
void sc_figures_use(ScPage *page, const ScResult *result);
