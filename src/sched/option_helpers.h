/* What the schedulers' readers share to give options their meaning. */
#ifndef SC_SCHED_OPTION_HELPERS_H
#define SC_SCHED_OPTION_HELPERS_H

#include "sched/foreign.h"

/* The occurrence that counts in the current portion, or NULL. The caller accounts for it. */
const ScForeignOption *sc_take(ScForeign *job, const char *name);
/* The same, but it is left for another to account for. */
const ScForeignOption *sc_peek(const ScForeign *job, const char *name);
/* A portion of one task of one unit, on any nodes. */
ScComponent *sc_add_component(ScForeign *job);

const char *sc_as_written(ScForeign *job, const ScForeignOption *option);
ScEquivalent *sc_equate(ScForeign *job, const ScForeignOption *option, const char *bsub,
                        const char *value);
/* For -q and -m. `names` are strings. */
void sc_equate_names(ScForeign *job, const ScForeignOption *option, const char *bsub, ScList names);
/* `minutes` 0 is no limit. */
void sc_equate_run_time(ScForeign *job, const ScForeignOption *option, gint64 minutes);
/* -J, from a name and the indices of an array as bsub writes them. Any argument may be NULL. */
void sc_equate_job_name(ScForeign *job, const ScForeignOption *name, const ScForeignOption *array,
                        const char *indices);
ScEquivalent *sc_add_condition(ScForeign *job, ScComponent *component,
                               const ScForeignOption *option, const char *clause);
/* `why` may be NULL. */
void sc_leave_out(ScForeign *job, const ScForeignOption *option, const char *why);
void sc_not_evaluated(ScForeign *job, const ScForeignOption *option);
void sc_assume(ScForeign *job, const char *format, ...) G_GNUC_PRINTF(2, 3);
void sc_add_adjustable(ScForeign *job, ScAdjustable adjustable);

/* A fault: the text at `location` is not what its option takes. */
ScDiag *sc_refuse(ScForeign *job, ScLocation location, ScCode code, const char *expectation);
/* The option that `name` may be a slip for, or NULL. */
const char *sc_option_meant(ScForeign *job, const char *name);
/* A fault, with the name that `word` may be a slip for. */
void sc_refuse_unknown(ScForeign *job, const ScSource *word, gsize name_length);
void sc_refuse_bare(ScForeign *job, const ScSource *word);
/* Reads the count at `*cursor`, which points into `source`. FALSE if there is none. */
gboolean sc_read_count_at(ScForeign *job, const ScSource *source, const char **cursor,
                          gint64 *count);
/* The option's value, which must be a count from 1. 0 if `option` is NULL, or after a fault. */
gint64 sc_read_positive(ScForeign *job, const ScForeignOption *option);
/* Warns if `word` is an option whose dashes were pasted from a web page. */
gboolean sc_warn_of_pasted_dash(ScForeign *job, const ScSource *word);

/* PBS and Torque have a qsub too, and sbatch reads their directives. */
void sc_warn_of_pbs(ScForeign *job, ScLocation location);

#endif
