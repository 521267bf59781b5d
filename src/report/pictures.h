/* The pictures of a report. */
#ifndef SC_REPORT_PICTURES_H
#define SC_REPORT_PICTURES_H

#include "report/page.h"
#include "result/result.h"

/* Need against limit, with the limit's name and place; only the latter if the reason has no
 * figures. */
void sc_picture_bar(ScPage *page, const ScReason *reason);
/* The hosts (ScFunnelStep) that each condition leaves. */
void sc_picture_funnel(ScPage *page, ScList steps);
/* How a job (ScHostAllocation) would lie on hosts. */
void sc_picture_placement(ScPage *page, ScList placement);

#endif
