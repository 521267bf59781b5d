/* Copies the sizes of hosts that are down from an earlier snapshot. */
#include "read/commands/last_sizes.h"

#include "base/text.h"

enum { NCPUS, MAXMEM, MODEL = 8, CPUF, COLUMNS };

/* In upper case these are the keys of the records. */
static const char *const columns[COLUMNS + 1] = {"ncpus",  "maxmem",   "maxswp", "maxtmp", "nprocs",
                                                 "ncores", "nthreads", "type",   "model",  "cpuf"};

typedef struct {
    const char *name;
    const char *cells[COLUMNS];
    gint64 time; /* when its CPUs or its memory were last seen; 0 if that is not known */
} Size;

static void fill(Size *size, const ScRecord *record)
{
    SC_EACH (const ScField, field, record->fields) {
        if (!*field->value || strcmp(field->value, SC_UNSET) == 0 || strcmp(field->value, "0") == 0)
            continue;
        for (int i = 0; i < COLUMNS; i++) {
            if (size->cells[i] || g_ascii_strcasecmp(field->key, columns[i]) != 0)
                continue;
            size->cells[i] = field->value;
            if (i <= MAXMEM && record->output)
                size->time = record->output->time;
        }
    }
}

/* Adds the hosts of one kind of record to `sizes`, whose keys are names. Returns the new ones. */
static ScList gather(ScArena *arena, GHashTable *sizes, const ScRecords *records, ScRecordKind kind)
{
    ScList added = {0};
    SC_EACH (const ScRecord, record, records->by_kind[kind]) {
        const ScField *name = sc_record_field(record, "HOST_NAME", 0);
        if (!name)
            continue;
        Size *size = g_hash_table_lookup(sizes, name->value);
        if (!size) {
            size = SC_NEW(arena, Size);
            size->name = name->value;
            g_hash_table_insert(sizes, (char *)size->name, size);
            sc_list_add(arena, &added, size);
        }
        if (kind == SC_REC_HOST_SIZE)
            fill(size, record);
    }
    return added;
}

/* Fills the gaps from `last`. If LSF knows no model, its CPU factor is only a default value. */
static Size *complete(Size *size, const Size *last)
{
    if (!size->cells[MODEL])
        size->cells[CPUF] = NULL;
    for (int i = 0; i < COLUMNS; i++)
        size->cells[i] = size->cells[i] ? size->cells[i] : last->cells[i];
    return size;
}

static void append_table(GString *out, ScList sizes)
{
    g_autofree char *headings = g_strjoinv(" ", (char **)columns);
    /* With names on the command line, the table is not taken for a list of all hosts. */
    g_string_append_printf(out, "$ lshosts -o 'HOST_NAME %s'", headings);
    SC_EACH (const Size, size, sizes)
        g_string_append_printf(out, " %s", size->name);
    g_string_append_printf(out, "\nHOST_NAME %s\n", headings);
    SC_EACH (const Size, size, sizes) {
        g_string_append(out, size->name);
        for (int i = 0; i < COLUMNS; i++)
            g_string_append_printf(out, " %s", size->cells[i] ? size->cells[i] : SC_UNSET);
        g_string_append_c(out, '\n');
    }
}

gint64 sc_append_last_sizes(GString *out, const ScRecords *now, const ScRecords *old)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    GHashTable *present = sc_text_table(arena);
    GHashTable *past = sc_text_table(arena);
    ScList hosts = gather(arena, present, now, SC_REC_HOST_SIZE);
    sc_list_extend(arena, &hosts, gather(arena, present, now, SC_REC_HOST_STATE));
    gather(arena, past, old, SC_REC_HOST_SIZE);
    ScList kept = {0};
    gint64 oldest = 0;
    SC_EACH (Size, host, hosts) {
        const Size *last = g_hash_table_lookup(past, host->name);
        if (!last || !((!host->cells[NCPUS] && last->cells[NCPUS]) ||
                       (!host->cells[MAXMEM] && last->cells[MAXMEM])))
            continue;
        oldest = kept.length ? MIN(oldest, last->time) : last->time;
        sc_list_add(arena, &kept, complete(host, last));
    }
    if (kept.length)
        append_table(out, kept);
    return oldest;
}
