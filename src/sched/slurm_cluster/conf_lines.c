#include "sched/slurm_cluster/conf_lines.h"

#include "base/file.h"
#include "base/lines.h"
#include "base/text.h"
#include "read/words.h"
#include "sched/slurm_cluster/readers.h"

enum { DEEPEST_INCLUDE = 16, MOST_FILES = 1000 };

typedef struct {
    ScRecords *records;
    const char *directory; /* of slurm.conf */
    const char *cluster_name;
    ScList lines;
    guint files;
    gboolean is_whole;
} Reader;

static void read_text(Reader *in, const char *path, const char *text, guint depth);

static void report(const Reader *in, const ScRecord *line, const char *message)
{
    sc_read_error_add(in->records->arena, &in->records->read_errors,
                      (ScReadError){SC_SLURM_CLUSTER_KINDS, NULL, line->file, .line = line->line},
                      "%s", message);
}

static void leave_out(Reader *in, const ScRecord *line, const char *message)
{
    in->is_whole = FALSE;
    report(in, line, message);
}

/* A copied slurm.conf still names the directories of its own cluster, so a file of the same name
 * beside it comes first. */
static const char *find_included(const Reader *in, const char *written)
{
    ScArena *arena = in->records->arena;
    g_auto(GStrv) pieces = g_strsplit(written, "%c", -1);
    const char *name = sc_arena_own(arena, g_strjoinv(in->cluster_name, pieces), g_free);
    if (*name != '/')
        return sc_printf(arena, "%s/%s", in->directory, name);
    const char *beside = sc_printf(arena, "%s/%s", in->directory, sc_text_after_last(name, '/'));
    return g_file_test(beside, G_FILE_TEST_EXISTS) ? beside : name;
}

static void include(Reader *in, const ScRecord *line, const char *written, guint depth)
{
    ScArena *arena = in->records->arena;
    if (depth == DEEPEST_INCLUDE || ++in->files > MOST_FILES) {
        leave_out(in, line, "Include is past slotcalc's limit of 16 levels or 1000 files");
        return;
    }
    const char *path = find_included(in, written);
    g_autofree char *text =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? sc_file_text(path, NULL) : NULL;
    if (text)
        read_text(in, path, text, depth + 1);
    else
        leave_out(
            in, line,
            sc_printf(arena, "cannot read the included file %s", sc_text_quote(arena, written)));
}

/* Adds the pair at `text`, and returns what follows it; or NULL if there is none. */
static const char *read_pair(Reader *in, ScRecord *line, const char *text)
{
    ScArena *arena = in->records->arena;
    gsize key_length = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.");
    const char *sign = sc_skip_blanks(text + key_length);
    if (!key_length || *sign != '=')
        return NULL;
    const char *value = sc_skip_blanks(sign + 1);
    gboolean is_quoted = *value == '"';
    value += is_quoted;
    gsize length = is_quoted ? strcspn(value, "\"") : sc_word_length(value);
    if (is_quoted && !value[length])
        return NULL;
    ScField field = {sc_strndup(arena, text, key_length), sc_strndup(arena, value, length),
                     line->file, .line = line->line};
    sc_record_add(in->records, line, field);
    if (g_ascii_strcasecmp(field.key, "ClusterName") == 0)
        in->cluster_name = field.value;
    return sc_skip_blanks(value + length + is_quoted);
}

static void read_line(Reader *in, ScRecord line, const char *text, guint depth)
{
    ScArena *arena = in->records->arena;
    const char *included = sc_after_words(text, "Include");
    if (included) {
        include(in, &line, included, depth);
        return;
    }
    for (const char *rest = text; *text; text = rest) {
        rest = read_pair(in, &line, text);
        if (!rest) {
            leave_out(in, &line,
                      sc_printf(arena, "expected KEY=VALUE, not %s", sc_text_quote(arena, text)));
            return;
        }
    }
    if (line.fields.length)
        sc_list_add(arena, &in->lines, SC_COPY(arena, ScRecord, &line));
}

/* Appends the line without its comment, and returns whether it continues on the next one. */
static gboolean append_line(GString *out, const ScLine *line)
{
    g_autoptr(GString) clean = g_string_new(NULL);
    sc_text_clean(clean, line->text, line->length);
    for (const char *at = clean->str; *at && *at != '#'; at++) {
        at += at[0] == '\\' && at[1] == '#';
        g_string_append_c(out, *at);
    }
    while (out->len && g_ascii_isspace(out->str[out->len - 1]))
        g_string_truncate(out, out->len - 1);
    gboolean continues = out->len && out->str[out->len - 1] == '\\';
    g_string_truncate(out, out->len - (continues ? 1 : 0));
    return continues;
}

static void read_text(Reader *in, const char *path, const char *text, guint depth)
{
    ScArena *arena = in->records->arena;
    const char *file = sc_strdup(arena, sc_text_after_last(path, '/'));
    sc_list_add(arena, &in->records->paths, sc_strdup(arena, path));
    g_autoptr(GString) whole = g_string_new(NULL);
    for (ScLine line = sc_lines_start(text); sc_lines_next(&line);) {
        ScRecord start = {.rank = SC_RANK_CONFIG, .file = file, .line = line.number};
        g_string_truncate(whole, 0);
        while (append_line(whole, &line)) {
            if (sc_lines_next(&line))
                continue;
            leave_out(in, &start, "the file ends inside a continued line");
            return;
        }
        read_line(in, start, sc_skip_blanks(whole->str), depth);
        if (whole->len && !line.text[line.length])
            report(in, &start, "the file ends inside this line, so it may be cut");
    }
}

ScList sc_slurm_conf_lines(ScRecords *records, const char *path, const char *text,
                           gboolean *is_whole)
{
    g_autofree char *directory = g_path_get_dirname(path);
    Reader in = {records, directory, "", .is_whole = TRUE};
    read_text(&in, path, text, 0);
    *is_whole = in.is_whole;
    return in.lines;
}
