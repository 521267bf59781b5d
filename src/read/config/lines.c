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

#include <string.h>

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
    guint kinds;
    GHashTable *copies;
    guint includes;
    gsize included_bytes;
    GError **error;
} Reader;

/* An #if that has not reached its #endif. */
typedef struct {
    ScConfigPlace location;
    ScWeek untaken; /* the minutes left for later branches */
    gboolean had_else;
} Choice;

typedef struct Source {
    Reader *reader;
    const struct Source *includer;
    int depth;
    const char *path;
    ScConfigPlace location; /* of the physical line being read */
    GArray *choices;
    /* The logical line being gathered; `start` is NULL if there is none. */
    char *start, *end;
    ScConfigPlace start_location;
} Source;

static gboolean read_source(Source *source, char *text);

static gboolean fail_limit(const Source *source, int limit, const char *what)
{
    return sc_fail(source->reader->error, SC_FAILURE_LIMIT,
                   "%s:" SC_COUNT ": past slotcalc's limit of %d %s", source->location.file,
                   source->location.line, limit, what);
}

static void finish_line(Source *source)
{
    if (source->start && *g_strchomp(source->start))
        sc_sections_add_line(source->reader->sections, sc_config_skip_blanks(source->start),
                             source->start_location);
    source->start = NULL;
}

/* Joins continued lines in place, which is safe because the result is never the longer. */
static void gather_line(Source *source, char *text)
{
    gsize length = sc_cut_comment(text);
    gboolean continues = length > 0 && text[length - 1] == '\\';
    if (continues)
        text[length - 1] = '\0';
    length = continues ? strlen(g_strchomp(text)) : length;
    if (source->start) {
        *source->end++ = ' ';
        memmove(source->end, text, length + 1);
    } else {
        source->start = source->end = text;
        source->start_location = source->location;
    }
    source->end += length;
    if (!continues)
        finish_line(source);
}

static Choice *innermost_choice(const Source *source)
{
    guint count = source->choices->len;
    return count ? &g_array_index(source->choices, Choice, count - 1) : NULL;
}

/* `condition` is NULL for #else. One that cannot be read is taken to hold, so that one branch is
 * in force and the names defined in it exist. */
static gboolean enter_branch(Source *source, const char *condition)
{
    Reader *reader = source->reader;
    Choice *choice = innermost_choice(source);
    if (!choice || choice->had_else) {
        sc_sections_error(reader->sections, source->location, "%s has no #if time()",
                          condition ? "#elif" : "#else");
        return TRUE;
    }
    choice->had_else = !condition;
    ScWeek holds = {0};
    ScConditionStatus status = condition ? sc_condition_parse(condition, &holds) : SC_CONDITION_OK;
    if (status == SC_CONDITION_TOO_DEEP)
        return fail_limit(source, SC_MAX_NESTING, "nested parentheses");
    if (status == SC_CONDITION_INVALID)
        sc_sections_error(reader->sections, source->location, "invalid time condition %s",
                          sc_text_quote(reader->records->arena, condition));
    if (!condition || status == SC_CONDITION_INVALID)
        sc_week_unite(&holds, NULL);
    sc_week_intersect(&holds, &choice->untaken);
    source->location.when = sc_records_week(reader->records, &holds);
    sc_week_invert(&holds);
    sc_week_intersect(&choice->untaken, &holds);
    return reader->records->weeks.length <= MOST_WEEKS ||
           fail_limit(source, MOST_WEEKS, "different time conditions");
}

static gboolean begin_choice(Source *source, const char *condition)
{
    if (source->choices->len == SC_MAX_NESTING)
        return fail_limit(source, SC_MAX_NESTING, "nested #if blocks");
    Choice choice = {.location = source->location};
    sc_week_unite(&choice.untaken, source->location.when);
    g_array_append_val(source->choices, choice);
    return enter_branch(source, condition);
}

static void end_choice(Source *source)
{
    const Choice *choice = innermost_choice(source);
    if (!choice) {
        sc_sections_error(source->reader->sections, source->location, "#endif has no #if time()");
        return;
    }
    source->location.when = choice->location.when;
    g_array_set_size(source->choices, source->choices->len - 1);
}

static gboolean is_being_read(const Source *source, const char *path)
{
    for (; source; source = source->includer) {
        if (sc_is_same_file(source->path, path))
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
static const char *find_copy(const Source *source, const char *name)
{
    GHashTable *copies = source->reader->copies;
    const ScList *paths = copies ? g_hash_table_lookup(copies, sc_base_name(name)) : NULL;
    const char *best = NULL;
    guint most = 0;
    for (guint i = 0; paths && i < paths->length; i++) {
        guint shared = shared_trailing_directories(paths->items[i], name);
        if (shared > most && !is_being_read(source, paths->items[i])) {
            best = paths->items[i];
            most = shared;
        }
    }
    return best;
}

static char *included_path(const Source *source, const char *name)
{
    if (g_path_is_absolute(name)) {
        const char *copy = find_copy(source, name);
        return g_strdup(copy ? copy : name);
    }
    g_autofree char *directory = g_path_get_dirname(source->path);
    return g_build_filename(directory, name, NULL);
}

static gboolean include_file(Source *source, const char *name)
{
    Reader *reader = source->reader;
    if (++reader->includes > MOST_INCLUDES)
        return fail_limit(source, MOST_INCLUDES, "#INCLUDE lines");
    g_autofree char *path = included_path(source, name);
    if (is_being_read(source, path)) {
        sc_sections_error(reader->sections, source->location, "%s includes itself",
                          sc_text_quote(reader->records->arena, name));
        return TRUE;
    }
    if (source->depth == MOST_INCLUDE_DEPTH)
        return fail_limit(source, MOST_INCLUDE_DEPTH, "levels of #INCLUDE");
    g_autoptr(GError) failure = NULL;
    char *text = sc_config_load(reader->records, path, &failure);
    if (!text && failure->code == SC_FAILURE_LIMIT)
        return sc_fail(reader->error, SC_FAILURE_LIMIT, "%s", failure->message);
    if (!text) {
        sc_sections_error(reader->sections, source->location, "%s", failure->message);
        return TRUE;
    }
    reader->included_bytes += strlen(text);
    if (reader->included_bytes > (gsize)MOST_INCLUDED_MIB << 20)
        return fail_limit(source, MOST_INCLUDED_MIB, "MiB of text from #INCLUDE");
    Source included = {.reader = reader,
                       .includer = source,
                       .depth = source->depth + 1,
                       .path = path,
                       .location.when = source->location.when};
    return read_source(&included, text);
}

static gboolean is_alone(const char *rest)
{
    return !*rest || *rest == '#';
}

/* Tells a path from prose such as "#include the new hosts here". */
static gboolean is_include_argument(const char *text)
{
    gsize length = strcspn(text, SC_BLANKS);
    return *text == '"' || *text == '\'' ||
           (strcspn(text, "/.") + 1 < length && is_alone(sc_config_skip_blanks(text + length)));
}

static gboolean read_include(Source *source, char *argument)
{
    gboolean is_quoted = *argument == '"' || *argument == '\'';
    char *name = argument + is_quoted;
    char *end = is_quoted ? strchr(name, *argument) : name + strcspn(name, SC_BLANKS);
    if (!end || end == name) {
        sc_sections_error(source->reader->sections, source->location,
                          "#INCLUDE needs a path in quotes");
        return TRUE;
    }
    *end = '\0';
    return include_file(source, name);
}

typedef enum { COMMENT, INCLUDE, IF, ELIF, ELSE, ENDIF } Directive;

/* `text` follows the "#". Words after #else or #endif make it prose only where no #if is open. */
static Directive directive_of(const Source *source, const char *text, char **argument)
{
    if ((*argument = sc_after_keyword(text, "include")))
        return is_include_argument(*argument) ? INCLUDE : COMMENT;
    if ((*argument = sc_after_keyword(text, "if")))
        return sc_is_condition(*argument) ? IF : COMMENT;
    if ((*argument = sc_after_keyword(text, "elif")))
        return sc_is_condition(*argument) || innermost_choice(source) ? ELIF : COMMENT;
    if ((*argument = sc_after_keyword(text, "else")))
        return is_alone(*argument) || innermost_choice(source) ? ELSE : COMMENT;
    if ((*argument = sc_after_keyword(text, "endif")))
        return is_alone(*argument) || innermost_choice(source) ? ENDIF : COMMENT;
    return COMMENT;
}

static gboolean read_hash_line(Source *source, char *text)
{
    char *argument = NULL;
    Directive directive = directive_of(source, g_strchomp(text) + 1, &argument);
    /* One line of a continued list may be commented out, backslash and all. */
    if (directive != COMMENT || !g_str_has_suffix(text, "\\"))
        finish_line(source);
    switch (directive) {
    case INCLUDE:
        return read_include(source, argument);
    case IF:
        return begin_choice(source, argument);
    case ELIF:
        return enter_branch(source, argument);
    case ELSE:
        return enter_branch(source, NULL);
    case ENDIF:
        end_choice(source);
        break;
    case COMMENT:
        break;
    }
    return TRUE;
}

static gboolean read_source(Source *source, char *text)
{
    ScRecords *records = source->reader->records;
    g_autoptr(GArray) choices = g_array_new(FALSE, FALSE, sizeof(Choice));
    source->choices = choices;
    source->path = sc_strdup(records->arena, source->path);
    source->location.file = sc_base_name(source->path);
    sc_list_add_once(records->arena, &records->paths, source->path);
    for (ScLine line = sc_lines_start(text); !records->overflowed && sc_lines_next(&line);) {
        text[line.text + line.length - text] = '\0';
        char *start = sc_config_skip_blanks(line.text);
        source->location.line = line.number;
        gsize gathered = source->start ? (gsize)(source->end - source->start) : 0;
        if (gathered + line.length > (gsize)MOST_LINE_MIB << 20)
            return fail_limit(source, MOST_LINE_MIB, "MiB for a line and its continuations");
        if (*start != '#')
            gather_line(source, start);
        else if (!read_hash_line(source, start))
            return FALSE;
    }
    finish_line(source);
    const Choice *unended = innermost_choice(source);
    if (unended)
        sc_read_error_add(records->arena, &records->read_errors,
                          (ScReadError){.kinds = source->reader->kinds,
                                        .file = unended->location.file,
                                        .line = unended->location.line},
                          "#if has no #endif");
    return TRUE;
}

gboolean sc_config_read_lines(ScRecords *records, const char *path, char *text, GHashTable *copies,
                              GError **error)
{
    const char *name = sc_strdup(records->arena, sc_base_name(path));
    ScConfigFile file = sc_config_file_resembled(name);
    Reader reader = {.records = records,
                     .sections = sc_sections_begin(records, file, name),
                     .kinds = sc_config_file_kinds(file),
                     .copies = copies,
                     .error = error};
    gboolean ok = read_source(&(Source){.reader = &reader, .path = path}, text);
    sc_sections_finish(reader.sections);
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
