/* Reads the fields of one record as names, numbers, time windows and host lists. A bad value is
 * added to the state's read errors, and then counts as not set. */
#pragma once

#include "cluster/build/builder.h"

/* A record, with what is needed to report an error in it. */
typedef struct {
    ScBuilder *builder;
    ScRecordKind kind;
    const ScRecord *record;
    const char *subject; /* the name of its queue, application or limit; or NULL */
} ScEntry;

/* The first field with `key`, or NULL. A second one with another value is an error. */
const ScField *sc_entry_field(const ScEntry *entry, const char *key);
/* The same for each of `count` keys, in one pass over the record. It is quickest if the keys are in
 * the order in which they are usually written. Returns how many fields have one of the keys. */
guint sc_entry_fields(const ScEntry *entry, const char *const *keys, guint count,
                      const ScField **fields);
/* Like sc_entry_field, but NULL also if the value is empty or "-". */
const ScField *sc_entry_set_field(const ScEntry *entry, const char *key);
/* The value of that field, or NULL. */
const char *sc_entry_text(const ScEntry *entry, const char *key);
/* The same, but it is an error if there is none. */
const char *sc_entry_required(const ScEntry *entry, const char *key);

/* `field` is NULL for an error in the record as a whole. */
void sc_entry_error(const ScEntry *entry, const ScField *field, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
/* Reports what the value should have been, and returns FALSE. */
gboolean sc_entry_bad_value(const ScEntry *entry, const ScField *field, const char *expected);
/* If this record and `earlier`, which may be NULL, both come from the configuration, reports that
 * `name` is defined twice and returns TRUE. */
gboolean sc_entry_redefines(const ScEntry *entry, const ScRecord *earlier, const char *noun,
                            const char *name);
/* Call it before expanding a host pattern. Once all patterns together make too many names, it
 * returns FALSE and the build fails. */
gboolean sc_entry_may_expand(const ScEntry *entry, const char *pattern);

/* Whether a row of lsf.cluster or lshosts is of a host that runs no jobs. */
gboolean sc_entry_is_client(const ScEntry *entry);

const char *sc_field_location(ScBuilder *builder, const ScField *field);

/* In the rest, `field` may be NULL or not set. The result is then FALSE, NULL or empty. */
gboolean sc_field_is_set(const ScField *field);
ScList sc_field_words(ScBuilder *builder, const ScField *field);
gboolean sc_entry_number(const ScEntry *entry, const ScField *field, double *number);
gboolean sc_entry_count(const ScEntry *entry, const ScField *field, gint64 *count);
const ScWeek *sc_entry_windows(const ScEntry *entry, const ScField *field);
/* `words` are those of the field. */
const ScHostSet *sc_entry_new_host_set(const ScEntry *entry, const ScField *field, ScList words);
/* For the hosts of a queue or a limit; NULL means all. The set is added to `used_sets`. */
const ScHostSet *sc_entry_hosts(const ScEntry *entry, const ScField *field);
/* The names in a list of [name, shares]. Empty if everyone has a share. */
ScList sc_field_share_holders(ScBuilder *builder, const ScField *field);
