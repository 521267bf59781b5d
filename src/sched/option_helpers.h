/* Reading, refusing and translating the kinds of option that several schedulers have. */
#pragma once

#include "sched/foreign.h"

/* Translates to -q or -m. `names` are strings. */
void sc_equate_names(ScForeign *job, const ScForeignOption *option, const char *bsub, ScList names);
/* Translates to -W. 0 minutes means no limit. */
void sc_equate_run_time(ScForeign *job, const ScForeignOption *option, gint64 minutes);
/* Translates to -J. `indices` are the array's, in bsub's form. Any argument may be NULL. */
void sc_equate_job_name(ScForeign *job, const ScForeignOption *name, const ScForeignOption *array,
                        const char *indices);
/* Translates to -o or -e. `path` is NULL if the name has a pattern that bsub does not know. */
void sc_equate_file(ScForeign *job, const ScForeignOption *option, const char *bsub,
                    const char *path);

typedef struct {
    gboolean begin, end, fail, other;
} ScMailEvents;

void sc_equate_mail(ScForeign *job, const ScForeignOption *option, ScMailEvents events);

enum { SC_TIME_FIELDS = 3 };

/* Reads "1", "1:30" or "1:30:00" into `numbers`, which must be zeroed. Returns how many numbers
 * there are, or 0 if the text has another form. */
guint sc_split_time(const char *text, gboolean empty_is_zero, gint64 numbers[SC_TIME_FIELDS]);
/* Reads the count at `*cursor`, which points into `source`. FALSE if there is none. */
#define sc_read_count_at(job, source, cursor, count)                                               \
    sc_source_scan_count((job)->arena, source, cursor, count, &(job)->error)
/* Reads a value that must be a count above 0. Returns 0 if `option` is NULL, or after an error. */
gint64 sc_read_positive(ScForeign *job, const ScForeignOption *option);

/* Whether `option` is given, with the value "y" or "yes". */
gboolean sc_says_yes(const ScForeignOption *option);

/* Each reports the error "OPTION takes EXPECTATION, not VALUE". */
ScDiag *sc_refuse(ScForeign *job, ScLocation location, ScCode code, const char *expectation);
#define sc_refuse_value(job, option, code, expectation)                                            \
    sc_refuse(job, sc_location_whole(&(option)->value), code, expectation)
/* Returns the option that `name` may be a typo for, or NULL. */
const char *sc_option_meant(ScForeign *job, const char *name);
/* Reports an unknown option as an error, and offers the nearest known one. */
void sc_refuse_unknown(ScForeign *job, const ScSource *word, gsize name_length);
/* Whether `text` starts with a dash, either a plain one or a typographic one. */
gboolean sc_starts_with_dash(const char *text);
/* Reports it and returns TRUE if `word` is an option whose dashes were pasted from a web page. That
 * is an error if the scheduler refuses stray words. */
gboolean sc_warn_of_pasted_dash(ScForeign *job, const ScSource *word);
/* Warns that the request is for PBS or Torque, which slotcalc does not read. */
void sc_warn_of_pbs(ScForeign *job, ScLocation location);
