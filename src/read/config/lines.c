/* Joins continued lines, follows #INCLUDE and #if time(), and gives each line to sections.c. */
#include "read/config/lines.h"

#include "base/error.h"
#include "base/file.h"
#include "base/lines.h"
#include "base/range.h"
#include "base/text.h"
#include "read/config/scan.h"
#include "read/config/sections.h"
#include "read/config/time_condition.h"
#include "read/config/words.h"

enum {
    MOST_INCLUDE_DEPTH = 16,
    MOST_INCLUDES = 10000,
    MOST_INCLUDED_MIB = 64,
    MOST_LINE_MIB = 8,
    MOST_WEEKS = 1000,
};

/* What a file shares with those that it includes. */
typedef struct {
    ScRecords *records;
    ScSections *sections;
    ScKinds kinds;
    gboolean is_required; /* LSF cannot run if the file holds only comments */
    GHashTable *copies;
    guint includes;
    gsize included_bytes;
    ScConfigContent content; /* the least that any of the files holds */
    GError **error;
} Reader;

/* An #if that has not reached its #endif. */
typedef struct {
    ScConfigLocation location;
    ScWeek untaken; /* the minutes left for later branches */
    gboolean had_else;
} IfBlock;

typedef struct OpenFile {
    Reader *reader;
    const struct OpenFile *includer;
    int depth;
    const char *path;
    ScConfigLocation location; /* of the physical line being read */
    GArray *blocks;
    /* The logical line being gathered; `start` is NULL if there is none. */
    char *start, *end;
    ScConfigLocation start_location;
    ScConfigContent content;
    gint64 whole_line; /* the latest #endif or #INCLUDE "path", which is whole without a newline */
} OpenFile;

static gboolean read_open_file(OpenFile *in, char *text);

static gboolean fail_limit(const OpenFile *in, int limit, const char *what)
{
    return sc_fail(in->reader->error, SC_FAILURE_LIMIT,
                   "%s:" SC_COUNT ": past slotcalc's limit of %d %s", in->location.file,
                   in->location.line, limit, what);
}

static void finish_line(OpenFile *in)
{
    if (in->start && *g_strchomp(in->start))
        sc_sections_add_line(in->reader->sections, sc_config_skip_blanks(in->start),
                             in->start_location);
    in->start = NULL;
}

/* Joins continued lines in place. That is safe because joining never makes the text longer. */
static void gather_line(OpenFile *in, char *text)
{
    gsize length = sc_cut_comment(text);
    if (length > 0)
        in->content = SC_CONTENT_LINES;
    gboolean continues = length > 0 && text[length - 1] == '\\';
    if (continues)
        text[length - 1] = '\0';
    length = continues ? strlen(g_strchomp(text)) : length;
    if (in->start) {
        *in->end++ = ' ';
        memmove(in->end, text, length + 1);
    } else {
        in->start = in->end = text;
        in->start_location = in->location;
    }
    in->end += length;
    if (!continues)
        finish_line(in);
}

static IfBlock *innermost_block(const OpenFile *in)
{
    guint count = in->blocks->len;
    return count ? &g_array_index(in->blocks, IfBlock, count - 1) : NULL;
}

/* `condition` is NULL for #else. An invalid condition counts as true, so that one branch is in
 * force and the names that it defines exist. */
static gboolean enter_branch(OpenFile *in, const char *condition)
{
    Reader *reader = in->reader;
    finish_line(in);
    IfBlock *block = innermost_block(in);
    if (!block || block->had_else) {
        sc_sections_error(reader->sections, in->location, "%s has no #if time() before it",
                          condition ? "#elif" : "#else");
        return TRUE;
    }
    block->had_else = !condition;
    ScWeek holds = {0};
    ScConditionStatus status = condition ? sc_condition_parse(condition, &holds) : SC_CONDITION_OK;
    if (status == SC_CONDITION_TOO_DEEP)
        return fail_limit(in, SC_MAX_NESTING, "nested parentheses");
    if (status == SC_CONDITION_INVALID)
        sc_sections_error(reader->sections, in->location, "invalid time condition %s",
                          sc_text_quote(reader->records->arena, condition));
    if (!condition || status == SC_CONDITION_INVALID)
        sc_week_unite(&holds, NULL);
    sc_week_intersect(&holds, &block->untaken);
    in->location.when = sc_records_week(reader->records, &holds);
    sc_week_invert(&holds);
    sc_week_intersect(&block->untaken, &holds);
    return reader->records->weeks.length <= MOST_WEEKS ||
           fail_limit(in, MOST_WEEKS, "different time conditions");
}

static gboolean begin_block(OpenFile *in, const char *condition)
{
    if (in->blocks->len == SC_MAX_NESTING)
        return fail_limit(in, SC_MAX_NESTING, "nested #if blocks");
    IfBlock block = {.location = in->location};
    sc_week_unite(&block.untaken, in->location.when);
    g_array_append_val(in->blocks, block);
    return enter_branch(in, condition);
}

static void end_block(OpenFile *in)
{
    finish_line(in);
    const IfBlock *block = innermost_block(in);
    if (!block) {
        sc_sections_error(in->reader->sections, in->location, "#endif has no #if time() before it");
        return;
    }
    in->location.when = block->location.when;
    in->whole_line = in->location.line;
    g_array_set_size(in->blocks, in->blocks->len - 1);
}

static gboolean is_being_read(const OpenFile *in, const char *path)
{
    for (; in; in = in->includer) {
        if (sc_is_same_file(in->path, path))
            return TRUE;
    }
    return FALSE;
}

static guint shared_trailing_directories(const char *one, const char *other)
{
    guint count = 0;
    for (gsize i = strlen(one), j = strlen(other); i > 0 && j > 0 && one[i - 1] == other[j - 1];
         i--, j--)
        count += one[i - 1] == '/';
    return count;
}

/* The file in a copied tree whose path ends most like the absolute `name`, or NULL. */
static const char *find_copy(const OpenFile *in, const char *name)
{
    GHashTable *copies = in->reader->copies;
    const ScList *paths = copies ? g_hash_table_lookup(copies, sc_base_name(name)) : NULL;
    const char *best = NULL;
    guint most = 0;
    for (guint i = 0; paths && i < paths->length; i++) {
        guint shared = shared_trailing_directories(paths->items[i], name);
        if (shared > most && !is_being_read(in, paths->items[i])) {
            best = paths->items[i];
            most = shared;
        }
    }
    return best;
}

static char *included_path(const OpenFile *in, const char *name)
{
    if (g_path_is_absolute(name)) {
        const char *copy = find_copy(in, name);
        return g_strdup(copy ? copy : name);
    }
    g_autofree char *directory = g_path_get_dirname(in->path);
    return g_build_filename(directory, name, NULL);
}

static gboolean include_file(OpenFile *in, const char *name)
{
    Reader *reader = in->reader;
    if (++reader->includes > MOST_INCLUDES)
        return fail_limit(in, MOST_INCLUDES, "#INCLUDE lines");
    g_autofree char *path = included_path(in, name);
    if (is_being_read(in, path)) {
        sc_sections_error(reader->sections, in->location, "%s includes itself",
                          sc_text_quote(reader->records->arena, name));
        return TRUE;
    }
    if (in->depth == MOST_INCLUDE_DEPTH)
        return fail_limit(in, MOST_INCLUDE_DEPTH, "levels of #INCLUDE");
    g_autoptr(GError) failure = NULL;
    char *text = sc_config_load(reader->records, path, &failure);
    if (!text && failure->code == SC_FAILURE_LIMIT)
        return sc_fail(reader->error, SC_FAILURE_LIMIT, "%s", failure->message);
    if (!text) {
        sc_sections_error(reader->sections, in->location, "%s", failure->message);
        return TRUE;
    }
    reader->included_bytes += strlen(text);
    if (reader->included_bytes > (gsize)MOST_INCLUDED_MIB << 20)
        return fail_limit(in, MOST_INCLUDED_MIB, "MiB of text from #INCLUDE");
    OpenFile included = {.reader = reader,
                         .includer = in,
                         .depth = in->depth + 1,
                         .path = path,
                         .location.when = in->location.when};
    return read_open_file(&included, text);
}

static gboolean is_alone(const char *rest)
{
    return !*rest || *rest == '#';
}

/* Whether `text` is a path, and not a comment such as "#include the new hosts here". */
static gboolean is_include_argument(const char *text)
{
    gsize length = strcspn(text, SC_BLANKS);
    return *text == '"' || *text == '\'' ||
           (strcspn(text, "/.") + 1 < length && is_alone(sc_config_skip_blanks(text + length)));
}

static gboolean read_include(OpenFile *in, char *argument)
{
    gboolean is_quoted = *argument == '"' || *argument == '\'';
    char *name = argument + is_quoted;
    char *end = is_quoted ? strchr(name, *argument) : name + strcspn(name, SC_BLANKS);
    if (!end || end == name) {
        sc_sections_error(in->reader->sections, in->location, "#INCLUDE needs a path in quotes");
        return TRUE;
    }
    *end = '\0';
    in->content = SC_CONTENT_LINES;
    if (is_quoted)
        in->whole_line = in->location.line;
    return include_file(in, name);
}

/* A line that starts with "#" is a directive or a comment. Inside an #if block, #elif, #else and
 * #endif are always directives; outside one, other words after them make them comments. */
static gboolean read_hash_line(OpenFile *in, char *text)
{
    const char *word = g_strchomp(text) + 1;
    in->content = MAX(in->content, SC_CONTENT_COMMENTS);
    gboolean in_block = innermost_block(in) != NULL;
    char *rest = NULL;
    if ((rest = sc_after_keyword(word, "include")) && is_include_argument(rest)) {
        finish_line(in);
        return read_include(in, rest);
    }
    if ((rest = sc_after_keyword(word, "if")) && sc_is_condition(rest))
        return begin_block(in, rest);
    if ((rest = sc_after_keyword(word, "elif")) && (in_block || sc_is_condition(rest)))
        return enter_branch(in, rest);
    if ((rest = sc_after_keyword(word, "else")) && (in_block || is_alone(rest)))
        return enter_branch(in, NULL);
    if ((rest = sc_after_keyword(word, "endif")) && (in_block || is_alone(rest)))
        end_block(in);
    /* One line of a continued list may be commented out together with its backslash. */
    else if (!g_str_has_suffix(text, "\\"))
        finish_line(in);
    return TRUE;
}

static void report_for_whole_file(const OpenFile *in, gint64 line, const char *message)
{
    ScRecords *records = in->reader->records;
    ScReadError read_error = {.kinds = in->reader->kinds, .file = in->location.file, .line = line};
    sc_read_error_add(records->arena, &records->read_errors, read_error, "%s", message);
}

/* Reports the signs that the file was emptied, or is still being written. */
static void finish_file(OpenFile *in, gboolean lacks_newline)
{
    Reader *reader = in->reader;
    gboolean is_continued = in->start != NULL;
    finish_line(in);
    reader->content = MIN(reader->content, in->content);
    const IfBlock *unended = innermost_block(in);
    if (unended)
        report_for_whole_file(in, unended->location.line, "#if has no #endif");
    if (!sc_sections_end_file(reader->sections, in->location.file))
        return;
    gboolean is_whole =
        in->whole_line == in->location.line || sc_sections_ended_at(reader->sections, in->location);
    if (in->content == SC_CONTENT_NOTHING)
        report_for_whole_file(in, 0, "the file is empty");
    else if (in->content == SC_CONTENT_COMMENTS && !in->includer && reader->is_required)
        report_for_whole_file(in, 0, "the file holds only comments");
    else if (is_continued || (lacks_newline && !is_whole))
        report_for_whole_file(in, in->location.line,
                              "the file ends inside this line, so it may be cut short");
}

static gboolean read_open_file(OpenFile *in, char *text)
{
    ScRecords *records = in->reader->records;
    gboolean lacks_newline = sc_ends_inside_line(text);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(IfBlock));
    in->blocks = blocks;
    in->path = sc_strdup(records->arena, in->path);
    in->location.file = sc_base_name(in->path);
    sc_list_add_once(records->arena, &records->paths, in->path);
    for (ScLine line = sc_lines_start(text); !records->overflowed && sc_lines_next(&line);) {
        text[line.text + line.length - text] = '\0';
        char *start = sc_config_skip_blanks(line.text);
        in->location.line = line.number;
        gsize gathered = in->start ? (gsize)(in->end - in->start) : 0;
        if (gathered + line.length > (gsize)MOST_LINE_MIB << 20)
            return fail_limit(in, MOST_LINE_MIB, "MiB for a line and its continuations");
        if (*start != '#')
            gather_line(in, start);
        else if (!read_hash_line(in, start))
            return FALSE;
    }
    finish_file(in, lacks_newline);
    return TRUE;
}

gboolean sc_config_read_lines(ScRecords *records, const char *path, char *text, GHashTable *copies,
                              ScConfigContent *content, GError **error)
{
    const char *name = sc_strdup(records->arena, sc_base_name(path));
    ScConfigFile file = sc_config_file_resembled(name);
    Reader reader = {.records = records,
                     .sections = sc_sections_begin(records, file, name),
                     .kinds = sc_config_file_kinds(file),
                     .is_required = file <= SC_FILE_CLUSTER,
                     .copies = copies,
                     .content = SC_CONTENT_LINES,
                     .error = error};
    gboolean ok = read_open_file(&(OpenFile){.reader = &reader, .path = path}, text);
    sc_sections_finish(reader.sections);
    *content = reader.content;
    return ok;
}

char *sc_config_load(ScRecords *records, const char *path, GError **error)
{
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_test(path, G_FILE_TEST_EXISTS)) {
        sc_fail(error, SC_FAILURE_INPUT, "%s is not a regular file", path);
        return NULL;
    }
    char *text = sc_file_text(path, error);
    return text ? sc_arena_own(records->arena, text, g_free) : NULL;
}
