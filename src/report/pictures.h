/* Draws the bar charts of a report. */
#pragma once

#include "report/page.h"
#include "result/result.h"

/* Draws what the job needs against the limit, and says where the limit is set. A reason that has no
 * figures gets no bar. */
void sc_picture_bar(ScPage *page, const ScReason *reason);
/* Draws how many hosts are left after each condition. `steps` is a list of ScFunnelStep. */
void sc_picture_funnel(ScPage *page, ScList steps);
/* Draws the slots that the job would take on each host. `placement` is a list of ScHostAllocation.
 */
void sc_picture_placement(ScPage *page, ScList placement);
