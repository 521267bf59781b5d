/* HPC Pack's job XML. */
#include "sched/hpcpack/hpcpack.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

enum { LONGEST_SHOWN = 2000, MOST_MIB = 64 };

typedef struct {
    ScForeign *job;
    const char *name;
    ScLine line;     /* that the parser has been given last */
    ScLine tag_line; /* on which the tag being read begins */
    guint depth;
    GHashTable *task_kinds; /* from a task's size attributes to its /parametric option */
} Document;

gboolean sc_job_xml_is(const char *text)
{
    text = sc_lines_start(text).rest;
    for (text += strspn(text, SC_BLANKS); *text == '<'; text += strspn(text, SC_BLANKS)) {
        if (text[1] != '?' && text[1] != '!') {
            g_autofree char *name = g_strndup(text + 1, strcspn(text + 1, SC_BLANKS "/>"));
            return strcmp(sc_text_after_last(name, ':'), "Job") == 0;
        }
        const char *end = strstr(text, g_str_has_prefix(text, "<!--") ? "-->" : ">");
        if (!end)
            break;
        text = strchr(end, '>') + 1;
    }
    return FALSE;
}

/* GLib's parser gives no positions, so the attribute is searched for in the lines of its tag. */
static ScSource source_of(const Document *document, const char *attribute, const char *value)
{
    ScArena *arena = document->job->arena;
    ScSource source = {sc_strdup(arena, value), sc_printf(arena, "%s=", attribute), document->name,
                       .line = document->line.number};
    ScLine line = document->tag_line;
    do {
        const char *found =
            g_strstr_len(line.text, (gssize)MIN(line.length, LONGEST_SHOWN), source.option);
        if (found) {
            source.line = line.number;
            source.indent = (guint)((gsize)(found - line.text) + strlen(source.option) + 1);
            break;
        }
    } while (line.number < MIN(document->line.number, document->tag_line.number + LONGEST_SHOWN) &&
             sc_lines_next(&line));
    return source;
}

/* An exported job lists its state and every default too. */
static gboolean asks_for_nothing(const char *attribute, const char *value)
{
    static const char *const records[] = {"*Version", "*Id",          "*State",     "Owner",
                                          "*Time",    "JobType",      "JobPackage", "Password",
                                          "Client*",  "RequeueCount", "xmlns*",     "*:*"};
    for (gsize i = 0; i < G_N_ELEMENTS(records); i++) {
        if (g_pattern_match_simple(records[i], attribute))
            return TRUE;
    }
    return !*value || g_ascii_strcasecmp(value, "false") == 0 || strcmp(value, "0") == 0;
}

static void read_job(Document *document, const char **names, const char **values)
{
    ScForeign *job = document->job;
    job->component = 0;
    for (; *names; names++, values++) {
        const ScForeignSpec *spec = sc_foreign_spec(job->scheduler, *names);
        if (spec && **values)
            sc_foreign_add(job, spec, source_of(document, *names, *values), SC_FROM_SCRIPT);
        else if (!asks_for_nothing(*names, *values) &&
                 job->left_out.length < SC_MAX_FOREIGN_OPTIONS)
            sc_list_add(job->arena, &job->left_out,
                        sc_printf(job->arena, "%s=%s", *names, *values));
    }
}

static gint64 number_of(const char **names, const char **values, const char *name, gint64 otherwise)
{
    gint64 number = 0;
    for (; *names; names++, values++) {
        if (strcmp(*names, name) == 0 && sc_count_parse(*values, &number))
            return number;
    }
    return otherwise;
}

static gboolean is_size(const char *attribute)
{
    return g_str_has_prefix(attribute, "Min") || g_str_has_prefix(attribute, "Max");
}

/* Tasks of the same size form one component, and its /parametric option counts them. */
static void read_task(Document *document, const char **names, const char **values)
{
    ScForeign *job = document->job;
    static const char *const own_rules[] = {"IsExclusive", "RequiredNodes", "DependsOn", NULL};
    ScRange sweep = {number_of(names, values, "StartValue", 1),
                     number_of(names, values, "EndValue", 1)};
    gint64 step = number_of(names, values, "IncrementValue", 1);
    gint64 runs = MAX(sweep.max - sweep.min, 0) / MAX(step, 1) + 1;
    g_autoptr(GString) sizes = g_string_new(NULL);
    for (guint i = 0; names[i]; i++) {
        if (is_size(names[i]))
            g_string_append_printf(sizes, "%s=%s ", names[i], values[i]);
        else if (g_strv_contains(own_rules, names[i]) && !asks_for_nothing(names[i], values[i]))
            sc_list_add_once(job->arena, &job->left_out,
                             sc_printf(job->arena, "a task's own %s", names[i]));
    }
    ScForeignOption *count = g_hash_table_lookup(document->task_kinds, sizes->str);
    if (!count && job->options.length <= SC_MAX_FOREIGN_OPTIONS) {
        job->component = g_hash_table_size(document->task_kinds) + 1;
        for (guint i = 0; names[i]; i++) {
            const ScForeignSpec *spec = sc_foreign_spec(job->scheduler, names[i]);
            if (spec && is_size(spec->name))
                sc_foreign_add(job, spec, source_of(document, names[i], values[i]), SC_FROM_SCRIPT);
        }
        sc_foreign_add(job, sc_foreign_spec(job->scheduler, "/parametric"), (ScSource){.text = "0"},
                       SC_FROM_SCRIPT);
        count = sc_list_last(job->options);
        g_hash_table_insert(document->task_kinds, sc_strdup(job->arena, sizes->str), count);
    }
    if (count)
        count->value.text =
            sc_printf(job->arena, SC_COUNT,
                      MIN(g_ascii_strtoll(count->value.text, NULL, 10) + runs, SC_MAX_COUNT));
}

static void start_element(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                          const char **names, const char **values, void *data, GError **error)
{
    Document *document = data;
    gboolean is_job = strcmp(sc_text_after_last(element, ':'), "Job") == 0;

    if (document->depth++ == 0 && !is_job)
        sc_fail(error, SC_FAILURE_INPUT, "its first element is %s, not Job", element);
    else if (document->depth > SC_MAX_NESTING)
        sc_fail(&document->job->error, SC_FAILURE_LIMIT,
                "%s: the elements nest past slotcalc's limit of %d deep", document->name,
                SC_MAX_NESTING);
    else if (document->depth == 1)
        read_job(document, names, values);
    else if (strcmp(sc_text_after_last(element, ':'), "Task") == 0)
        read_task(document, names, values);
}

static void end_element(G_GNUC_UNUSED GMarkupParseContext *context,
                        G_GNUC_UNUSED const char *element, void *data, G_GNUC_UNUSED GError **error)
{
    ((Document *)data)->depth--;
}

void sc_job_xml_read(ScForeign *job, const char *text, const char *name)
{
    static const GMarkupParser parser = {.start_element = start_element,
                                         .end_element = end_element};
    if (strlen(text) > (gsize)MOST_MIB << 20) {
        sc_fail(&job->error, SC_FAILURE_LIMIT,
                "%s is past slotcalc's limit of %d MiB for a job's XML", name, MOST_MIB);
        return;
    }
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    Document document = {job, sc_strdup(job->arena, name), .task_kinds = sc_text_table(job->arena)};
    g_autoptr(GMarkupParseContext) context =
        g_markup_parse_context_new(&parser, 0, &document, NULL);
    g_autoptr(GError) error = NULL;
    document.line = document.tag_line = (ScLine){.text = "", .rest = ""};
    for (ScLine line = sc_lines_start(valid); !error && !job->error && sc_lines_next(&line);) {
        document.line = line;
        if (memchr(line.text, '<', line.length))
            document.tag_line = line;
        if (g_markup_parse_context_parse(context, line.text, (gssize)line.length, &error))
            g_markup_parse_context_parse(context, "\n", 1, &error);
    }
    int column = G_MAXINT;
    if (error)
        g_markup_parse_context_get_position(context, NULL, &column);
    gsize at = (gsize)MAX(column - 2, 0);
    if (error || !g_markup_parse_context_end_parse(context, &error))
        sc_diag(&job->request->diags, SC_ERROR, SC_CODE_BAD_XML,
                sc_location_in_line(job->arena, document.name, &document.line, LONGEST_SHOWN, at,
                                    at + 1),
                "this is not valid job XML: %s", error->message)
            ->unsure = TRUE;
}
