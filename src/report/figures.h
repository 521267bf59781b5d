/* The arithmetic of a report. */
#ifndef SC_REPORT_FIGURES_H
#define SC_REPORT_FIGURES_H

#include "report/page.h"
#include "result/result.h"

/* Tasks times units, term by term and alternative by alternative. */
void sc_figures_arithmetic(ScPage *page, const ScResult *result);
/* Memory, GPUs and the array, where the request has them. */
void sc_figures_extras(ScPage *page, const ScResult *result);

/* What a job that has started asked for and used. */
void sc_figures_use(ScPage *page, const ScResult *result);

#endif
