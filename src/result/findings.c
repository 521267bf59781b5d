#include "result/findings.h"

#include "base/text.h"

ScFindings *sc_findings_new(const ScCluster *cluster)
{
    ScArena *arena = sc_arena_new();
    ScFindings *findings = SC_MAKE(arena, ScFindings, arena, cluster, .seen = sc_text_table(arena),
                                   .paths = sc_text_table(arena));
    SC_EACH (char, path, cluster->records.paths) {
        char *name = (char *)sc_text_after_last(path, '/');
        g_hash_table_insert(findings->paths, name,
                            g_hash_table_contains(findings->paths, name) ? name : path);
    }
    if (cluster->site.paths.length == 1)
        g_hash_table_insert(findings->paths, sc_strdup(arena, "slotcalc.conf"),
                            sc_list_first(cluster->site.paths));
    return findings;
}

void sc_findings_free(ScFindings *findings)
{
    if (findings)
        sc_arena_free(findings->arena);
}

static void set_place(ScFindings *findings, ScFinding *finding, const char *location)
{
    const char *colon = strrchr(location, ':');
    const char *name = colon && sc_count_parse(colon + 1, &finding->line)
                           ? sc_strndup(findings->arena, location, (gsize)(colon - location))
                           : sc_strdup(findings->arena, location);
    const char *path = g_hash_table_lookup(findings->paths, name);
    finding->file = path ? path : name;
}

ScFinding *sc_finding_add(ScFindings *findings, ScSeverity severity, ScCode code,
                          const char *location, const char *format, ...)
{
    ScArena *arena = findings->arena;
    ScFinding *finding = SC_MAKE(arena, ScFinding, .severity = severity, .code = code);
    va_list arguments;
    va_start(arguments, format);
    finding->message = sc_vprintf(arena, format, arguments);
    va_end(arguments);
    if (location)
        set_place(findings, finding, location);
    if (g_hash_table_add(findings->seen,
                         sc_printf(arena, "%s %s", location ? location : "", finding->message)))
        sc_list_add(arena, &findings->list, finding);
    return finding;
}

void sc_finding_offer(ScFindings *findings, ScFinding *finding, const char *meant)
{
    if (meant)
        finding->hint = sc_printf(findings->arena, "did you mean \"%s\"?", meant);
}

static int by_place(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    const ScFinding *x = *(ScFinding *const *)a;
    const ScFinding *y = *(ScFinding *const *)b;
    int order = (x->severity == SC_NOTE) - (y->severity == SC_NOTE);
    order = order ? order : g_strcmp0(x->file, y->file);
    return order ? order : (x->line > y->line) - (x->line < y->line);
}

void sc_findings_sort(ScFindings *findings)
{
    g_qsort_with_data(findings->list.items, (int)findings->list.length, sizeof(void *), by_place,
                      NULL);
}

guint sc_findings_count(const ScFindings *findings, ScSeverity severity)
{
    guint count = 0;
    SC_EACH (const ScFinding, finding, findings->list)
        count += finding->severity == severity;
    return count;
}
