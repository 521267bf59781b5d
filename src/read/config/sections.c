/* Makes records from Begin/End sections. A section holds either KEY = value lines, which make one
 * record, or a table, in which each row makes one. */
#include "read/config/sections.h"

#include "base/text.h"
#include "read/config/words.h"

typedef enum { UNDECIDED, HORIZONTAL, TABLE, TABLE_WITHOUT_HEADER } Layout;

typedef struct {
    const char *name;          /* as written; NULL between sections */
    const ScSectionType *type; /* NULL for a section that slotcalc does not read */
    ScConfigLocation begin, header;
    Layout layout;
    ScRecord *record; /* of a section of KEY = value lines */
    guint columns, rows;
    ScList read_errors; /* held back until the section's name is known */
} Section;

struct ScSections {
    ScRecords *records;
    ScConfigFile file;
    ScKinds kinds;
    Section open;
    gboolean outside_section;
    ScConfigLocation last_end; /* of the latest End that names its section */
    ScRecord *settings;        /* of lsf.conf */
    const char *keys[SC_MAX_COLUMNS];
    ScRow row;
};

static ScRecord *add_record(ScSections *sections, ScRecordKind kind, ScConfigLocation location)
{
    ScRecord record = {.rank = SC_RANK_CONFIG,
                       .file = location.file,
                       .line = location.line,
                       .when = location.when};
    return sc_records_add(sections->records, kind, record);
}

static ScField field_at(const char *key, const char *value, ScConfigLocation location)
{
    return (ScField){key, *value ? value : SC_UNSET, location.file, location.line, location.when};
}

static const char *quoted(const ScSections *sections, const char *text)
{
    return sc_text_quote(sections->records->arena, text);
}

static void add_read_error(ScSections *sections, ScKinds kinds, const char *subject,
                           ScConfigLocation location, const char *message)
{
    ScRecords *records = sections->records;
    ScReadError read_error = {kinds, subject, location.file, .line = location.line};
    sc_read_error_add(records->arena, &records->read_errors, read_error, "%s", message);
}

void sc_sections_error(ScSections *sections, ScConfigLocation location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (sections->open.name)
        sc_read_error_add(sections->records->arena, &sections->open.read_errors,
                          (ScReadError){.file = location.file, .line = location.line}, "%s",
                          message);
    else
        add_read_error(sections, sections->kinds, NULL, location, message);
}

/* The name that the open section defines. NULL if #if blocks give it several. */
static const char *section_subject(const Section *section)
{
    if (!section->record || !(SC_KIND(section->type->kind) & SC_SUBJECT_KINDS))
        return NULL;
    const char *name = NULL;
    SC_EACH (const ScField, field, section->record->fields) {
        if (strcmp(field->key, section->type->name_key) != 0)
            continue;
        if (name && strcmp(name, field->value) != 0)
            return NULL;
        name = field->value;
    }
    return g_strcmp0(name, SC_UNSET) == 0 ? NULL : name;
}

static void close_section(ScSections *sections)
{
    const Section *section = &sections->open;
    const char *subject = section->read_errors.length ? section_subject(section) : NULL;
    SC_EACH (const ScReadError, read_error, section->read_errors)
        add_read_error(sections, section->type ? SC_KIND(section->type->kind) : 0, subject,
                       (ScConfigLocation){read_error->file, read_error->line, NULL},
                       read_error->message);
    sections->open = (Section){0};
}

static void close_unended_section(ScSections *sections)
{
    if (!sections->open.name)
        return;
    sc_sections_error(sections, sections->open.begin, "section %s has no End",
                      quoted(sections, sections->open.name));
    close_section(sections);
}

static void begin_section(ScSections *sections, const char *name, ScConfigLocation location)
{
    close_unended_section(sections);
    const ScSectionType *type = sc_section_type(name, sections->kinds);
    sections->open = (Section){.name = name, .type = type, .begin = location};
    if (type)
        return;
    gboolean is_global = sections->file == SC_FILE_GLOBAL_POLICIES;
    SC_ADD(sections->records->arena, &sections->records->unread_sections, ScUnreadSection, name,
           location.file, location.line, location.when, sections->kinds, is_global);
    const ScSectionType *elsewhere = sc_section_type(name, SC_ALL_KINDS);
    if (elsewhere && elsewhere->kind != SC_REC_PARAMETERS && !is_global)
        sc_sections_error(sections, location, "LSF reads no %s section in this file",
                          elsewhere->name);
}

static void end_section(ScSections *sections, const char *name, ScConfigLocation location)
{
    if (!sections->open.name) {
        const ScSectionType *type = sc_section_type(name, sections->kinds);
        add_read_error(sections, type ? SC_KIND(type->kind) : sections->kinds, NULL, location,
                       "End has no Begin");
        return;
    }
    if (g_ascii_strcasecmp(name, sections->open.name) == 0)
        sections->last_end = location;
    else if (*name)
        sc_sections_error(sections, location, "section %s ends with the End of %s",
                          quoted(sections, sections->open.name), quoted(sections, name));
    close_section(sections);
}

/* Both lsb.hosts (HOST_NAME) and lsf.cluster (HOSTNAME) have a Host section. If the file's name
 * does not tell which this is, the key does. */
static void identify_host_section(ScSections *sections, const char *key)
{
    Section *section = &sections->open;
    if (sections->file == SC_FILE_OTHER && section->type->kind == SC_REC_BATCH_HOST &&
        !section->record && strcmp(key, "HOSTNAME") == 0)
        section->type = sc_section_type("Host", SC_KIND(SC_REC_CLUSTER_HOST));
}

static void add_assignment(ScSections *sections, char *line, ScConfigLocation location)
{
    Section *section = &sections->open;
    if (section->layout == TABLE)
        sc_sections_error(sections, section->header, "expected KEY = value");
    section->layout = HORIZONTAL;
    const char *value = sc_cut_assignment(line);
    identify_host_section(sections, line);
    if (!section->record)
        section->record = add_record(sections, section->type->kind, section->begin);
    sc_record_add(sections->records, section->record, field_at(line, value, location));
}

static gboolean is_header(const ScRow *row)
{
    if (row->count > SC_MAX_COLUMNS)
        return FALSE;
    for (guint i = 0; i < row->count; i++) {
        if (row->cells[i].parenthesised || !sc_is_keyword(row->cells[i].text))
            return FALSE;
    }
    return TRUE;
}

/* The number of columns if there is no such key. */
static guint column_of(const ScSections *sections, const char *key)
{
    guint column = 0;
    while (column < sections->open.columns && strcmp(sections->keys[column], key) != 0)
        column++;
    return column;
}

static void read_header(ScSections *sections, ScConfigLocation location)
{
    Section *section = &sections->open;
    section->layout = TABLE_WITHOUT_HEADER;
    if (!is_header(&sections->row)) {
        sc_sections_error(sections, location, "expected KEY = value or a row of keywords");
        return;
    }
    section->header = location;
    section->columns = sections->row.count;
    for (guint i = 0; i < section->columns; i++) {
        sections->keys[i] = sc_to_upper(sections->row.cells[i].text);
        identify_host_section(sections, sections->keys[i]);
    }
    const char *needed = section->type->kind == SC_REC_LIMIT ? NULL : section->type->name_key;
    if (needed && column_of(sections, needed) == section->columns)
        sc_sections_error(sections, location, "expected KEY = value or a row of keywords with %s",
                          needed);
    else
        section->layout = TABLE;
}

static void report_bad_row(ScSections *sections, ScConfigLocation location)
{
    const Section *section = &sections->open;
    const ScRow *row = &sections->row;
    const char *subject = NULL;
    /* Only the first cell is sure to be in its column. */
    if ((SC_KIND(section->type->kind) & SC_SUBJECT_KINDS) &&
        column_of(sections, section->type->name_key) == 0 && sc_is_keyword(row->cells[0].text) &&
        !row->cells[0].parenthesised)
        subject = row->cells[0].text;
    const char *cells = row->count == 1 ? "cell" : "cells";
    g_autofree char *message = row->unclosed
                                   ? g_strdup("a bracket in this row is not closed")
                                   : g_strdup_printf("the row has %u %s, but the header has %u",
                                                     row->count, cells, section->columns);
    add_read_error(sections, SC_KIND(section->type->kind), subject, location, message);
}

/* Fills a short row with unset cells. If its last cell is like (bigmem) or (Y), the load thresholds
 * before it were left out, so it is moved to the RESOURCES or AFFINITY column. */
static void pad_row(ScSections *sections)
{
    ScRow *row = &sections->row;
    const Section *section = &sections->open;
    const ScCell unset = {(char *)SC_UNSET, FALSE};
    guint last = row->count - 1;
    while (row->count < section->columns)
        row->cells[row->count++] = unset;
    guint list =
        column_of(sections, section->type->kind == SC_REC_CLUSTER_HOST ? "RESOURCES" : "AFFINITY");
    ScCell cell = row->cells[last];
    if (last > 0 && list > last && list < section->columns && cell.parenthesised &&
        g_ascii_isalpha(cell.text[*cell.text == '!'])) {
        row->cells[last] = unset;
        row->cells[list] = cell;
    }
}

static void add_row(ScSections *sections, ScConfigLocation location)
{
    Section *section = &sections->open;
    const ScRow *row = &sections->row;
    section->rows++;
    if (row->count < section->columns && section->type->bad_row == SC_BAD_ROW_PADDED)
        pad_row(sections);
    if (row->count != section->columns || row->unclosed) {
        report_bad_row(sections, location);
        if (section->type->bad_row == SC_BAD_ROW_DROPPED)
            return;
    }
    ScRecord *record = add_record(sections, section->type->kind, location);
    ScArena *arena = sections->records->arena;
    guint count = MIN(row->count, section->columns);
    ScField *fields = SC_NEW_ARRAY(arena, ScField, count);
    for (guint i = 0; i < count; i++)
        fields[i] = field_at(sections->keys[i], row->cells[i].text, location);
    record->fields = sc_list_of_array(arena, fields, count, sizeof *fields);
}

/* Each branch of an #if, and each included file, may bring its own header. */
static gboolean repeats_header(const ScSections *sections)
{
    return g_ascii_strcasecmp(sections->row.cells[0].text, sections->keys[0]) == 0 &&
           is_header(&sections->row);
}

static void add_section_line(ScSections *sections, char *line, ScConfigLocation location)
{
    const Section *section = &sections->open;
    if (section->rows == 0 && sc_is_assignment(line)) {
        add_assignment(sections, line, location);
    } else if (section->layout == HORIZONTAL) {
        sc_sections_error(sections, location, "expected KEY = value, not %s",
                          quoted(sections, line));
    } else if (section->layout != TABLE_WITHOUT_HEADER) {
        sc_cut_row(line, &sections->row);
        if (section->layout == UNDECIDED || repeats_header(sections))
            read_header(sections, location);
        else
            add_row(sections, location);
    }
}

static void add_setting(ScSections *sections, char *line, ScConfigLocation location)
{
    char *exported = sc_after_keyword(line, "export");
    if (exported && sc_is_keyword(exported))
        return;
    if (exported && sc_is_assignment(exported))
        line = exported;
    if (!sc_is_assignment(line)) {
        sc_sections_error(sections, location, "expected NAME=VALUE, not %s",
                          quoted(sections, line));
        return;
    }
    char *value = sc_cut_assignment(line);
    gsize length = strlen(value);
    if (length >= 2 && (*value == '"' || *value == '\'') && value[length - 1] == *value) {
        value[length - 1] = '\0';
        value = g_strstrip(value + 1);
    }
    sc_record_add(sections->records, sections->settings, field_at(line, value, location));
}

void sc_sections_add_line(ScSections *sections, char *line, ScConfigLocation location)
{
    if (sections->settings) {
        add_setting(sections, line, location);
        return;
    }
    const char *begun = sc_section_marker(line, "Begin");
    const char *ended = sc_section_marker(line, "End");
    gboolean was_outside = sections->outside_section;
    sections->outside_section = FALSE;
    if (begun && *begun) {
        begin_section(sections, begun, location);
    } else if (ended) {
        end_section(sections, ended, location);
    } else if (sections->open.type) {
        add_section_line(sections, line, location);
    } else if (!sections->open.name) {
        sections->outside_section = TRUE;
        if (!was_outside)
            sc_sections_error(sections, location, "%s is outside any section",
                              quoted(sections, line));
    }
}

ScSections *sc_sections_begin(ScRecords *records, ScConfigFile file, const char *name)
{
    ScSections *sections = g_new0(ScSections, 1);
    sections->records = records;
    sections->file = file;
    sections->kinds = sc_config_file_kinds(file);
    if (file == SC_FILE_CONF)
        sections->settings = add_record(sections, SC_REC_CONF, (ScConfigLocation){name, 1, NULL});
    return sections;
}

gboolean sc_sections_ended_at(const ScSections *sections, ScConfigLocation location)
{
    return sections->last_end.file == location.file && sections->last_end.line == location.line;
}

gboolean sc_sections_end_file(ScSections *sections, const char *file)
{
    const Section *section = &sections->open;
    if (!section->name || section->begin.file != file)
        return TRUE;
    ScConfigLocation begin = section->begin;
    const char *name = quoted(sections, section->name);
    close_section(sections);
    /* The file may be cut short, so any of the things that it defines may be missing. */
    sc_sections_error(sections, begin, "section %s has no End", name);
    return FALSE;
}

void sc_sections_finish(ScSections *sections)
{
    g_free(sections);
}
