#include "report/fields.h"

#include <stddef.h>

/* tests/transcripts/completion.md compares this list with the JSON. */
const char *const sc_json_fields[] = {
    /* The answer */
    "format", "verdict", "certain", "queue", "grant", "effective", "exact", "open_cause", "line",
    /* The size */
    "tasks", "tasks.min", "tasks.max", "slots", "slots.min", "slots.max", "hosts", "hosts.min",
    "hosts.max", "memory_mb", "memory_mb.min", "memory_mb.max", "gpus", "gpus.min", "gpus.max",
    "memory", "memory.limit_mb", "array", "array.elements", "alternatives", "placement", "added",
    /* Reasons and fixes */
    "reasons", "reasons.0.code", "reasons.0.message", "suggestions", "suggestions.0.args",
    "suggestions.0.message", "diagnostics", "assumptions", "caveats", "not_checked", "unread",
    /* One of many requests */
    "file",
    /* A submitted job */
    "job", "state", "user", "lsf_reasons", "allocation", "ended", "ended.cause", "ended.limit",
    "ended.used", "elements", "refusal", "refusal.text",
    /* Another scheduler */
    "scheduler", "as_bsub", "no_equivalent", "used", NULL};

gboolean sc_field_needs_fixes(const char *path)
{
    return g_str_has_prefix(path, "suggestions");
}
