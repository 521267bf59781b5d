#include "request/edit.h"

#include "base/text.h"

#include <string.h>

typedef struct {
    ScArena *arena;
    const ScRequest *request;
    GHashTable *values; /* from an ScOption of the script to its new value; NULL removes it */
    ScEdit edit;
} Editor;

ScList sc_changed_names(ScArena *arena, ScList changes)
{
    ScList names = {0};
    SC_EACH (const ScChange, change, changes) {
        if (!sc_list_has_string(names, change->name))
            sc_list_add(arena, &names, change->name);
    }
    return names;
}

/* The change that applies to `value` of the option `name`. With NULL, one that replaces all. */
static const ScChange *change_for(ScList changes, const char *name, const ScSource *value)
{
    SC_EACH (const ScChange, change, changes) {
        if (g_str_equal(change->name, name) && (!change->only || change->only == value))
            return change;
    }
    return NULL;
}

static ScList new_values(ScArena *arena, const ScRequest *request, ScList changes, const char *name)
{
    const ScChange *whole = change_for(changes, name, NULL);
    ScList values = {0};
    if (whole)
        return whole->value ? sc_list_of(arena, whole->value) : values;
    SC_EACH (const ScOption, option, request->options) {
        const ScChange *change = change_for(changes, name, &option->value);
        if (g_str_equal(option->spec->name, name) &&
            (change ? change->value != NULL : option->origin != SC_FROM_SITE_RULE))
            sc_list_add(arena, &values, change ? change->value : option->value.text);
    }
    return values;
}

ScList sc_changed_option(ScArena *arena, const ScRequest *request, ScList changes, const char *name)
{
    ScList words = {0};
    ScList values = new_values(arena, request, changes, name);
    SC_EACH (const char, value, values) {
        sc_list_add(arena, &words, name);
        if (sc_option_takes_next(name))
            sc_list_add(arena, &words, value);
    }
    return words;
}

const char *sc_directive_word(ScArena *arena, const char *value, char quote)
{
    if (value[0] == '#' || strpbrk(value, "\r\n") || (strchr(value, '"') && strchr(value, '\'')))
        return NULL;
    if (!quote && sc_text_shell_word(arena, value) == value)
        return value;
    if (!quote || strchr(value, quote))
        quote = strchr(value, '"') ? '\'' : '"';
    return sc_printf(arena, "%c%s%c", quote, value, quote);
}

static gsize before_blanks(const char *text, gsize at)
{
    while (at > 0 && g_ascii_isspace(text[at - 1]))
        at--;
    return at;
}

gsize sc_offset_of_column(const char *text, guint column)
{
    gsize at = 0;
    while (text[at] && (column > 0 || (text[at] & 0xC0) == 0x80))
        column -= (text[at++] & 0xC0) != 0x80;
    return at;
}

/* Gives `option` on `line` a new value, or removes it. FALSE if it is not all on this line. */
static gboolean rewrite(ScArena *arena, GString *line, const ScOption *option, const char *value)
{
    const char *name = option->spec->name;
    gsize start = sc_offset_of_column(line->str, option->value.indent);
    gsize end = start + strlen(option->value.text);
    char quote = '\0';
    /* The column of a value in -R"a b" is that of its quote. */
    if (line->str[start] && strchr("'\"", line->str[start]) &&
        line->str[start] != option->value.text[0])
        start++, end++;
    if (start > line->len || !g_str_has_prefix(line->str + start, option->value.text))
        return FALSE;
    if (start > 0 && strchr("'\"", line->str[start - 1]) && line->str[end] == line->str[start - 1])
        quote = line->str[--start], end++;
    if (option->spec->flags & SC_OPT_VALUE) {
        start = before_blanks(line->str, start);
        if (start < strlen(name) ||
            strncmp(line->str + start - strlen(name), name, strlen(name)) != 0)
            return FALSE;
        start -= strlen(name);
    } else if (value) {
        return TRUE;
    }
    const char *word = value ? sc_directive_word(arena, value, quote) : "";
    if (!word)
        return FALSE;
    start = value ? start : before_blanks(line->str, start);
    g_string_erase(line, (gssize)start, (gssize)(end - start));
    if (value)
        g_string_insert(line, (gssize)start, sc_printf(arena, "%s %s", name, word));
    return TRUE;
}

static void edit_line(Editor *editor, const ScSource *line)
{
    g_autoptr(GString) text = g_string_new(line->text);
    /* From the right, so that the columns of the options that remain stay true. */
    for (guint i = editor->request->given.length; i-- > 0;) {
        const ScOption *option = editor->request->given.items[i];
        gpointer value = NULL;
        if (option->value.line == line->line &&
            g_hash_table_lookup_extended(editor->values, option, NULL, &value)) {
            editor->edit.of_script &= rewrite(editor->arena, text, option, value);
            g_hash_table_remove(editor->values, option);
        }
    }
    if (g_str_equal(text->str, line->text))
        return;
    /* bsub ignores a directive whose first word has no dash. */
    editor->edit.of_script &=
        !g_regex_match_simple("^\\s*#\\s*BSUB\\s*\\\\$", text->str, G_REGEX_RAW, 0);
    gboolean is_empty =
        g_regex_match_simple("^\\s*#\\s*BSUB\\s*(#.*)?$", text->str, G_REGEX_RAW, 0);
    SC_ADD(editor->arena, &editor->edit.lines, ScLineEdit, line->file, line->line, line->text,
           is_empty ? NULL : sc_strdup(editor->arena, text->str));
}

/* A new line goes first, because a mistake on a line can make bsub drop the lines after it. */
static void add_line(Editor *editor, const char *name, const char *value)
{
    ScArena *arena = editor->arena;
    const ScSource *first = sc_list_first(editor->request->directives);
    const char *word = sc_directive_word(arena, value, '\0');
    editor->edit.of_script &= word != NULL;
    if (word)
        SC_ADD(arena, &editor->edit.lines, ScLineEdit, first->file, first->line, NULL,
               sc_option_takes_next(name) ? sc_printf(arena, "#BSUB %s %s", name, word)
                                          : sc_printf(arena, "#BSUB %s", name));
}

/* Takes `sections` out of the simple -R string `*rest`, if it has them word for word. */
static gboolean take_sections(ScArena *arena, const char **rest, const char *sections)
{
    const char *padded = sc_printf(arena, " %s ", *rest);
    const char *found = strstr(padded, sc_printf(arena, " %s ", sections));
    if (!found || !g_str_has_suffix(sections, "]") || strchr(padded, '{'))
        return FALSE;
    *rest = g_strstrip(sc_strdup(arena, sc_printf(arena, "%.*s%s", (int)(found - padded), padded,
                                                  found + 1 + strlen(sections))));
    return TRUE;
}

/* One value takes the place of all `options`. Of several -R, those that it repeats are kept. */
static void replace_all(Editor *editor, ScList options, const ScChange *change)
{
    const char *rest = change->value;
    ScList replaced = {0};
    gboolean shares = rest && options.length > 1 && g_str_equal(change->name, "-R");
    SC_EACH (const ScOption, option, options) {
        if (!shares || !take_sections(editor->arena, &rest, option->value.text))
            sc_list_add(editor->arena, &replaced, option);
    }
    rest = shares && !*rest ? NULL : rest;
    SC_EACH (const ScOption, option, replaced)
        g_hash_table_insert(editor->values, (gpointer)option, (gpointer)g_steal_pointer(&rest));
    if (rest)
        add_line(editor, change->name, rest);
}

static void edit_option(Editor *editor, ScList changes, const char *name)
{
    ScArena *arena = editor->arena;
    const ScOption *in_force = sc_request_find(editor->request, name);
    ScList words = sc_changed_option(arena, editor->request, changes, name);
    if (in_force && in_force->origin < SC_FROM_SCRIPT) {
        sc_list_extend(arena, &editor->edit.options, words);
        if (words.length)
            return;
        sc_list_add(arena, &editor->edit.left_out, name);
        /* The script's own value, which the command line hid, must go too. */
        changes = sc_list_of(arena, SC_MAKE(arena, ScChange, name, NULL, NULL));
    }
    ScList options = {0};
    SC_EACH (const ScOption, option, editor->request->given) {
        if (option->origin == SC_FROM_SCRIPT && g_str_equal(option->spec->name, name))
            sc_list_add(arena, &options, option);
    }
    const ScChange *whole =
        change_for(changes, name, in_force && !options.length ? &in_force->value : NULL);
    if (whole) {
        replace_all(editor, options, whole);
        return;
    }
    SC_EACH (const ScOption, option, options) {
        const ScChange *change = change_for(changes, name, &option->value);
        if (change)
            g_hash_table_insert(editor->values, (gpointer)option, (gpointer)change->value);
    }
}

ScEdit sc_request_edit(ScArena *arena, const ScRequest *request, ScList changes)
{
    if (!request->directives.length || !changes.length)
        return (ScEdit){0};
    g_autoptr(GHashTable) values = g_hash_table_new(NULL, NULL);
    Editor editor = {arena, request, values, {.of_script = TRUE}};
    ScList names = sc_changed_names(arena, changes);
    SC_EACH (const char, name, names)
        edit_option(&editor, changes, name);
    SC_EACH (const ScSource, line, request->directives)
        edit_line(&editor, line);
    ScEdit edit = editor.edit;
    gboolean is_whole = edit.of_script && g_hash_table_size(values) == 0;
    return is_whole && (edit.lines.length || edit.options.length || edit.left_out.length)
               ? edit
               : (ScEdit){0};
}
