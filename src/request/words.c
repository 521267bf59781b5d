#include "request/words.h"

#include "base/text.h"

#include <string.h>

static const ScSource *word_at(ScList words, guint index)
{
    return words.items[index];
}

/* What to write for an option that other schedulers have, or that bsub might be expected to. */
static const char *native_option(const char *word)
{
    /* Each row has bsub's option, and then the other names for it. */
    static const char *const rows[][7] = {
        {"-R 'rusage[mem=...]' and -M", "mem", "memory"},
        {"-R 'rusage[mem=.../task]'", "mem-per-cpu"},
        {"-n with -R 'span[ptile=...]'", "nodes"},
        {"-n", "ntasks", "np", "ncpus", "cores", "pe"},
        {"-R 'span[ptile=...]'", "ntasks-per-node"},
        {"-R 'affinity[core(...)]'", "cpus-per-task"},
        {"-W", "time", "walltime"},
        {"-q", "queue", "partition"},
        {"-J", "job-name", "name"},
        {"-J 'name[1-10]'", "array"},
        {"-o", "output"},
        {"-e", "error"},
        {"-x", "exclusive"},
        {"-gpu", "gres", "gpus"},
        {"-P", "account", "project"},
    };
    word += strspn(word, "-");
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
        if (g_strv_contains(rows[i] + 1, name))
            return rows[i][0];
    }
    return NULL;
}

static gboolean is_bundle(const char *word)
{
    for (const char *letter = word + 1; *letter; letter++) {
        const ScOptionSpec *spec = sc_option_named((char[]){'-', *letter, '\0'});
        if (!spec || (letter[1] && (spec->flags & SC_OPT_VALUE)))
            return FALSE;
    }
    return TRUE;
}

static void report_unknown(ScRequest *request, const ScSource *word)
{
    ScDiag *diag = sc_request_error(request, SC_CODE_UNKNOWN_OPTION, word, "bsub has no option %s",
                                    sc_text_quote(request->arena, word->text));
    /* A later fix pack, or a cluster's own wrapper around bsub, may have it. */
    diag->unsure = TRUE;
    const char *native = native_option(word->text);
    if (native)
        diag->hint = sc_printf(request->arena, "use %s", native);
    else if (is_bundle(word->text))
        diag->hint = "options cannot share a dash; write each one separately";
    else if (word->text[1] == '-' && sc_option_named(word->text + 1))
        sc_diag_offer(&request->diags, diag, word->text + 1);
    else
        sc_diag_offer(&request->diags, diag, sc_option_nearest(word->text, FALSE));
}

static void add_glued(ScRequest *request, const ScOptionSpec *spec, const ScSource *word,
                      ScOrigin origin)
{
    gsize length = strlen(spec->name);
    ScSource value = *word;
    value.text += length;
    value.indent += word->line ? (guint)length : 0;
    const char *native = native_option(word->text);
    if (native)
        sc_request_warn(request, SC_CODE_UNKNOWN_OPTION, word,
                        "bsub has no such option, and reads this as %s with the value %s",
                        spec->name, sc_text_quote(request->arena, value.text))
            ->hint = sc_printf(request->arena, "use %s", native);
    sc_request_add(request, spec, value, origin);
}

static gboolean has_curly_quote(const char *text, gboolean at_end)
{
    const gsize quote_bytes = 3;
    gsize length = strlen(text);
    if (length < quote_bytes)
        return FALSE;
    const char *plain = sc_text_typographic(text + (at_end ? length - quote_bytes : 0), &length);
    return plain && *plain && strchr("'\"", *plain);
}

/* The shell does not know curly quotes, so it splits such a -R into words. This joins them again,
 * so that the fix has the whole string. */
static guint rejoin_curly_quotes(ScRequest *request, ScList words, guint index, ScSource *value)
{
    if (!has_curly_quote(value->text, FALSE) || has_curly_quote(value->text, TRUE))
        return index;
    g_autoptr(GString) text = g_string_new(value->text);
    for (guint last = index + 1; last < words.length && word_at(words, last)->line == value->line;
         last++) {
        g_string_append_printf(text, " %s", word_at(words, last)->text);
        if (has_curly_quote(text->str, TRUE)) {
            value->text = sc_strdup(request->arena, text->str);
            return last;
        }
        if (word_at(words, last)->text[0] == '-')
            break;
    }
    return index;
}

/* Returns the index of the last word taken. */
static guint add_with_next(ScRequest *request, const ScOptionSpec *spec, ScList words, guint index,
                           ScOrigin origin)
{
    const ScSource *word = word_at(words, index);
    if (index + 1 == words.length) {
        sc_report_missing_value(request, word);
        return index;
    }
    ScSource value = *word_at(words, ++index);
    if (sc_option_named(value.text) || (value.text[0] == '-' && value.line != word->line))
        sc_request_warn(request, SC_CODE_MISSING_VALUE, word,
                        "%s has no value of its own, so it takes the next option, %s, as one",
                        spec->name, sc_text_quote(request->arena, value.text))
            ->reading = "an option without a value takes the next word";
    if (strcmp(spec->name, "-R") == 0)
        index = rejoin_curly_quotes(request, words, index, &value);
    sc_request_add(request, spec, value, origin);
    return index;
}

guint sc_words_read_options(ScRequest *request, ScList words, ScOrigin origin)
{
    for (guint index = 0; index < words.length; index++) {
        const ScSource *word = word_at(words, index);
        if (word->text[0] != '-' || !word->text[1])
            return index;
        if (strcmp(word->text, "--") == 0)
            return index + 1;
        const ScOptionSpec *spec = sc_option_match(word->text);
        if (!spec) {
            report_unknown(request, word);
            break;
        }
        if (!(spec->flags & SC_OPT_VALUE))
            sc_request_add(request, spec, *word, origin);
        else if (word->text[strlen(spec->name)])
            add_glued(request, spec, word, origin);
        else
            index = add_with_next(request, spec, words, index, origin);
    }
    return words.length;
}

static gboolean looks_like_resreq(const char *text)
{
    gsize name = strspn(text, G_CSET_a_2_z);
    return text[name] == '[' || (*text && !text[strspn(text, "&|+")]);
}

/* The last option's value with the words from `index` that were probably meant as part of it. */
static const char *rejoined_value(ScRequest *request, const ScOption *last, ScList words,
                                  guint index, const char *separator)
{
    GString *text = g_string_new(last->value.text);
    for (; index < words.length; index++) {
        const ScSource *word = word_at(words, index);
        gboolean belongs = word->line && !request->line
                               ? word->line == last->value.line && word->text[0] != '-'
                               : strpbrk(word->text, "[]&|") != NULL;
        if (*separator ? !belongs : text->len > strlen(last->value.text))
            break;
        g_string_append_printf(text, "%s%s", separator, word->text);
    }
    return sc_string_finish(request->arena, text);
}

/* Adds to `diag` what the word at `index` was probably meant as. FALSE if it looks correct. */
static gboolean explain_word(ScRequest *request, ScList words, guint index, ScDiag *diag)
{
    const ScSource *word = word_at(words, index);
    ScOption *last = index > 0 ? sc_list_last(request->given) : NULL;
    const char *last_name = last ? last->spec->name : "";
    gsize length = 0;
    const char *plain = sc_text_typographic(word->text, &length);
    gint64 count = 0;
    ScUnit unit = SC_BARE;
    if (plain) {
        diag->code = SC_CODE_TYPOGRAPHIC;
        diag->hint =
            *plain == '-' ? "this is a typographic dash; type \"-\"" : "type this character again";
        diag->fix = sc_text_plain(request->arena, word->text);
    } else if (strcmp(last_name, "-R") == 0 && last->value.text[0] != '-' &&
               (looks_like_resreq(word->text) ||
                (word->line && !request->line && word->line == last->value.line))) {
        diag->hint = "put the whole -R string in quotes";
        diag->fix = rejoined_value(request, last, words, index, " ");
        diag->fix_option = last_name;
        last->unsplit = diag->fix;
    } else if (strcmp(last_name, "-M") == 0 && *word->text && g_ascii_isupper(*word->text) &&
               sc_unit_parse(word->text, strlen(word->text), &unit)) {
        diag->hint = "there must be no blank between a number and its unit";
        diag->fix = rejoined_value(request, last, words, index, "");
        diag->fix_option = last_name;
    } else if (sc_count_parse(word->text, &count)) {
        diag->hint = strcmp(last_name, "-N") == 0 ? "-N asks for mail; tasks are counted by -n"
                                                  : "this number does not belong to any option";
    } else if (strcmp(word->text, "bsub") == 0 && request->line) {
        diag->hint = "leave out the word bsub in the lines of a pack file";
    } else {
        return FALSE;
    }
    return TRUE;
}

void sc_words_check_command(ScRequest *request, ScList words, guint index)
{
    ScDiag diag = {SC_WARNING, SC_CODE_STRAY_WORD,
                   .location = sc_location_whole(word_at(words, index))};
    if (!explain_word(request, words, index, &diag))
        return;
    diag.message = sc_printf(request->arena,
                             "bsub takes %s as the command to run, and reads no option after it",
                             sc_text_quote(request->arena, diag.location.source->text));
    sc_diag_adopt(&request->diags, &diag);
}

void sc_words_check_arguments(ScRequest *request, ScList words, guint index, gboolean after_script)
{
    for (; after_script && index < words.length; index++) {
        const char *text = word_at(words, index)->text;
        const ScOptionSpec *spec = sc_option_named(text);
        if (g_str_has_prefix(text, "--") || (spec && (spec->flags & SC_OPT_EVALUATED))) {
            sc_warn_of_script_argument(request, word_at(words, index));
            return;
        }
    }
}

void sc_words_report_stray(ScRequest *request, ScList words, guint index)
{
    const ScSource *word = word_at(words, index);
    gint64 lost = 0;
    for (guint later = index + 1; later < words.length; later++)
        lost += sc_option_match(word_at(words, later)->text) != NULL;
    ScDiag diag = {SC_WARNING, SC_CODE_STRAY_WORD, .location = sc_location_whole(word)};
    const char *options = lost > 1 ? sc_count_of(request->arena, lost, "option") : "option";
    const char *rest = lost ? sc_printf(request->arena, " and the %s after it", options) : "";
    diag.message = sc_printf(request->arena, "%s belongs to no option, so bsub drops it%s",
                             sc_text_quote(request->arena, word->text), rest);
    diag.reading = "a stray word ends a script's options";
    explain_word(request, words, index, &diag);
    sc_diag_adopt(&request->diags, &diag);
}

/* Appends the quoted text at `at` to `word`, and returns what follows it, or NULL if it is open. */
static const char *take_quoted(const char *at, GString *word)
{
    char quote = *at++;
    for (; *at && *at != quote; at++) {
        at += quote == '"' && *at == '\\' && at[1] && strchr("$`\"\\", at[1]);
        g_string_append_c(word, *at);
    }
    return *at ? at + 1 : NULL;
}

ScList sc_words_split(ScRequest *request, const ScSource *line)
{
    ScList words = {0};
    g_autoptr(GString) text = g_string_new(NULL);
    const char *at = line->text + strspn(line->text, SC_BLANKS);
    const char *counted = line->text;
    ScSource word = *line;
    word.in_pack = request->line && !request->foreign;
    for (; *at && *at != '#'; at += strspn(at, SC_BLANKS)) {
        for (const char *start = at + (*at == '"' || *at == '\''); counted < start; counted++)
            word.indent += (*counted & 0xC0) != 0x80;
        g_string_truncate(text, 0);
        while (*at && !g_ascii_isspace(*at)) {
            const char *start = at;
            if (*at != '"' && *at != '\'') {
                at += *at == '\\' && at[1];
                g_string_append_c(text, *at++);
            } else if ((at = take_quoted(at, text)) == NULL) {
                gsize offset = (gsize)(start - line->text);
                sc_diag(&request->diags, SC_ERROR, SC_CODE_UNCLOSED_QUOTE,
                        sc_location(line, offset, offset + 1), "this quote is not closed")
                    ->unsure = TRUE;
                return (ScList){0};
            }
        }
        word.text = sc_strndup(request->arena, text->str, text->len);
        sc_list_add(request->arena, &words, SC_COPY(request->arena, ScSource, &word));
    }
    return words;
}

void sc_report_missing_value(ScRequest *request, const ScSource *option)
{
    sc_request_error(request, SC_CODE_MISSING_VALUE, option, "%s needs a value", option->text);
}

void sc_warn_of_script_argument(ScRequest *request, const ScSource *word)
{
    sc_request_warn(request, SC_CODE_STRAY_WORD, word,
                    "%s follows the script, so it is the script's own argument",
                    sc_text_quote(request->arena, word->text))
        ->hint = "options go before the script";
}

void sc_warn_not_evaluated(ScRequest *request, const ScSource *value, const char *option)
{
    sc_request_warn(request, SC_CODE_NOT_EVALUATED, value,
                    "%s can change the job's size, and slotcalc does not evaluate it", option);
}
