/* One cap: what it means for the solver, and the reason that names it. */
#pragma once

#include "eval/hosts/problem_build.h"

/* Lowers a class of its hosts to a cap on each host. Returns whether that took any room away. */
gboolean sc_cap_lower_class(const ScProblemBuild *build, const ScCap *cap, guint index,
                            ScHostClass *host_class);
/* States a cap on the whole job for the solver, with `amount` in place of the cap's own. FALSE if
 * it cannot matter to this job. */
gboolean sc_cap_on_job(const ScProblemBuild *build, const ScCap *cap, double amount,
                       ScJobCap *job_cap);
/* The least that the job takes of `job_cap`, given what sc_solve_least has found. */
double sc_least_taken(const ScProblemBuild *build, const ScJobCap *job_cap, double least);

/* Figures in the cap's own measure. */
ScFigures sc_cap_figures(const ScCap *cap, double need, double have);
/* A reason with the limit's code, name and location, and LSF's own words for it. It sets the cap
 * in `statement`. */
ScReason *sc_cap_reason(ScArena *arena, const ScCap *cap, ScVerdict effect, ScStatement *statement);
/* Compares what a job needs with a cap on the whole job. The reason's effect is SC_NEVER if the job
 * is above the cap, and otherwise SC_FITS. With `on_some_hosts`, the need is that on the cap's
 * hosts. */
ScReason *sc_cap_compare(ScArena *arena, const ScCap *cap, ScFigures figures,
                         gboolean on_some_hosts);
/* The same for a limit on the whole job and a size that is already known. NULL if the job needs
 * none of what is limited. */
ScReason *sc_limit_compare(ScArena *arena, const ScLimit *limit, ScSize size);
