#include "sched/change.h"

#include "base/text.h"

#include <string.h>

static const char *whole_value(ScArena *arena, const ScForeignChange *change)
{
    return change->value ? sc_printf(arena, "%s%s", change->before, change->value) : "";
}

/* An option that may be repeated keeps its other values, and the new one comes last. */
static gboolean is_replaced(const ScForeignOption *given, ScList changes)
{
    SC_EACH (const ScForeignChange, change, changes) {
        if (g_str_equal(given->spec->name, change->option) &&
            !((given->spec->flags & SC_ALL_COUNT) && *change->before))
            return TRUE;
    }
    return FALSE;
}

ScRequest *sc_foreign_vary(const ScForeign *job, ScList changes)
{
    g_autoptr(ScRequest) request = sc_request_new();
    ScForeign *varied = sc_foreign_start(request, job->scheduler);
    SC_EACH (const ScForeignOption, given, job->options) {
        varied->component = given->component;
        if (!is_replaced(given, changes))
            sc_foreign_add(varied, given->spec, given->value, given->origin);
    }
    varied->component = 0;
    SC_EACH (const ScForeignChange, change, changes) {
        if (change->value)
            sc_foreign_add(varied, sc_foreign_spec(job->scheduler, change->option),
                           (ScSource){.text = whole_value(request->arena, change)},
                           SC_FROM_COMMAND_LINE);
    }
    return sc_foreign_finalize(varied, NULL) ? g_steal_pointer(&request) : NULL;
}

const char *sc_foreign_change_text(ScArena *arena, const ScForeign *job,
                                   const ScForeignChange *change)
{
    return sc_foreign_text(arena, job->scheduler, change->option, whole_value(arena, change));
}

/* Where the part of the value that `change` is about begins, or NULL. In an option that may be
 * repeated, it is one item of a list with commas. */
static const char *changed_part(const ScForeignOption *given, const ScForeignChange *change)
{
    const char *text = given->value.text;
    if (!g_str_equal(given->spec->name, change->option))
        return NULL;
    while ((given->spec->flags & SC_ALL_COUNT) && !g_str_has_prefix(text, change->before)) {
        if (!(text = strchr(text, ',')))
            return NULL;
        text++;
    }
    return text;
}

/* Returns `line` with `change` made to the option `given`, or NULL if the option is not written
 * plainly on it. The text before the option must be as it was read. */
static const char *rewrite(ScArena *arena, const char *line, const ScForeignOption *given,
                           const ScForeignChange *change)
{
    const char *text = given->value.text;
    gsize start = sc_offset_of_column(line, given->value.indent);
    gsize quote = line[start] && strchr("'\"", line[start]) ? 1 : 0;
    start += quote;
    /* An option without a value is found by its name. */
    gsize end = start + (*text ? strlen(text) : strcspn(line + start, SC_BLANKS));
    if (!g_str_has_prefix(line + start, *text ? text : "--") || strchr(line, '\\'))
        return NULL;
    if (change->value) {
        const char *part = changed_part(given, change);
        start += (gsize)(part - text);
        end = given->spec->flags & SC_ALL_COUNT ? start + strcspn(part, ",") : end;
        return sc_printf(arena, "%.*s%s%s", (int)start, line, whole_value(arena, change),
                         line + end);
    }
    const char *name =
        *text ? g_strrstr_len(line, (gssize)start, given->value.option) : line + start;
    if (!name || name == line || !g_ascii_isspace(name[-1]) ||
        (quote && line[end] != line[start - 1]))
        return NULL;
    return sc_printf(arena, "%.*s%s", (int)(name - 1 - line), line, line + end + quote);
}

static gboolean has_no_option(const char *line)
{
    const char *rest = line + strcspn(line, SC_BLANKS);
    rest += strspn(rest, SC_BLANKS);
    return !*rest || *rest == '#';
}

/* Adds the changes that it cannot make on `line` to `undone`. */
static void edit_line(ScArena *arena, const ScForeign *job, const ScSource *line, ScList changes,
                      GHashTable *undone, ScEdit *edit)
{
    const char *text = line->text;
    /* From the right, so that the columns of the other options stay true. */
    for (guint i = job->options.length; i-- > 0;) {
        const ScForeignOption *given = job->options.items[i];
        if (given->origin != SC_FROM_SCRIPT || given->value.line != line->line)
            continue;
        SC_EACH (const ScForeignChange, change, changes) {
            if (!changed_part(given, change))
                continue;
            const char *changed = rewrite(arena, text, given, change);
            text = changed ? changed : text;
            if (!changed)
                g_hash_table_add(undone, (gpointer)change);
        }
    }
    if (!g_str_equal(text, line->text))
        SC_ADD(arena, &edit->lines, ScLineEdit, line->file, line->line, line->text,
               has_no_option(text) ? NULL : text);
}

/* The occurrence that counts, or NULL. */
static const ScForeignOption *in_force(const ScForeign *job, const ScForeignChange *change)
{
    const ScForeignOption *last = NULL;
    SC_EACH (const ScForeignOption, given, job->options)
        last = changed_part(given, change) ? given : last;
    return last;
}

ScEdit sc_foreign_edit(ScArena *arena, const ScForeign *job, ScList changes)
{
    ScEdit edit = {0};
    ScList of_lines = {0};
    const ScSource *first = sc_list_first(job->directives);
    g_autoptr(GHashTable) for_command_line = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScForeignChange, change, changes) {
        const ScForeignOption *given = in_force(job, change);
        if (given ? given->origin != SC_FROM_SCRIPT : !first)
            g_hash_table_add(for_command_line, (gpointer)change);
        else if (!given)
            SC_ADD(arena, &edit.lines, ScLineEdit, first->file, first->line, NULL,
                   sc_printf(arena, "%.*s %s", (int)strcspn(first->text, " \t-"), first->text,
                             sc_foreign_change_text(arena, job, change)));
        /* To leave an option out, a value in the script that the command line hid must go too. */
        if (given && (given->origin == SC_FROM_SCRIPT || !change->value))
            sc_list_add(arena, &of_lines, change);
    }
    SC_EACH (const ScSource, line, job->directives)
        edit_line(arena, job, line, of_lines, for_command_line, &edit);
    SC_EACH (const ScForeignChange, change, changes) {
        if (!g_hash_table_contains(for_command_line, change))
            continue;
        const char *text = sc_foreign_change_text(arena, job, change);
        sc_list_extend(arena, change->value ? &edit.options : &edit.left_out,
                       sc_text_split(arena, text, " "));
    }
    edit.of_script = edit.lines.length > 0;
    return edit;
}
