#include "sched/slurm_limits/sacctmgr.h"

#include "base/text.h"
#include "read/commands/transcript.h"
#include "sched/slurm_limits/cells.h"

enum { DEEPEST_TREE = 64 };

typedef struct {
    ScTranscript *in;
    ScArena *arena;
    ScRecordKind kind;
    ScList headings;
    const char *rule;       /* the line of dashes under the headings; NULL with -P or -p */
    gboolean shows_indents; /* the cells under Account begin at the left, as those of a tree do */
    const char *accounts[DEEPEST_TREE]; /* the latest account at each depth of that tree */
} Table;

/* The line with the blanks that it begins with. */
static const char *whole_line(const ScTranscript *in)
{
    return in->buffer->str;
}

static ScList split_at_bars(ScArena *arena, const char *text)
{
    ScList cells = {0};
    for (gsize length = 0; cells.length < SC_MAX_COLUMNS; text += length + 1) {
        length = strcspn(text, "|");
        sc_list_add(arena, &cells, sc_strndup(arena, text, length));
        if (!text[length])
            break;
    }
    return cells;
}

/* "Def QOS", "Def Acct" and "Par Name" are one heading each. */
static ScList headings_of(ScArena *arena, const char *text)
{
    if (strchr(text, '|'))
        return split_at_bars(arena, text);
    ScList words = sc_text_split(arena, text, " \t");
    ScList headings = {0};
    for (guint i = 0; i < MIN(words.length, SC_MAX_COLUMNS); i++) {
        const char *word = words.items[i];
        if ((g_str_equal(word, "Def") || g_str_equal(word, "Par")) && i + 1 < words.length)
            word = sc_printf(arena, "%s %s", word, (const char *)words.items[++i]);
        sc_list_add(arena, &headings, word);
    }
    return headings;
}

/* sshare, sacct and sreport have tables of the same look, but each has a heading that is not here.
 */
static gboolean is_heading(const char *text)
{
    static const char *const starts[] = {"Max",   "Min", "Grp", "Preempt",
                                         "Usage", "Def", "Par", NULL};
    static const char *const others[] = {
        "",     "Name",  "Priority", "GraceTime", "Flags",   "Cluster",     "Account",
        "User", "Share", "QOS",      "QOS_RAW",   "Admin",   "Descr",       "Org",
        "ID",   "LFT",   "RGT",      "Lineage",   "Comment", "LimitFactor", NULL};
    return sc_starts_with_any(text, starts) || g_strv_contains(others, text);
}

/* SC_RECORD_KINDS if the headings are not those of a table that is of use. */
static ScRecordKind kind_of(const ScTranscript *in, ScList headings)
{
    static const char *const telling[] = {"Max", "Min", "Grp", "Def ", "Flags", "QOS", NULL};
    gboolean is_sacctmgr = sc_transcript_ran(in, "sacctmgr");
    gboolean tells = is_sacctmgr;
    SC_EACH (const char, heading, headings) {
        if (!is_sacctmgr && !is_heading(heading))
            return SC_RECORD_KINDS;
        tells |= sc_starts_with_any(heading, telling);
    }
    gboolean has_users = sc_list_has_string(headings, "User");
    if (tells && has_users && sc_list_has_string(headings, "Account"))
        return SC_REC_ASSOCIATION;
    if (has_users)
        return sc_list_has_string(headings, "Def Acct") ? SC_REC_DEFAULT_ACCOUNT : SC_RECORD_KINDS;
    gboolean of_other_things = is_sacctmgr && in->output && in->output->command &&
                               !sc_has_word(in->output->command, "qos");
    return tells && !of_other_things && sc_list_has_string(headings, "Name") ? SC_REC_QOS
                                                                             : SC_RECORD_KINDS;
}

static gboolean is_rule(const char *text)
{
    return *text == '-' && !text[strspn(text, "- ")];
}

gboolean sc_starts_sacctmgr(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    if (!g_ascii_isupper(*in->text) || (!strstr(in->text, "Name") && !strstr(in->text, "User")))
        return FALSE;
    g_autoptr(ScArena) scratch = sc_arena_new();
    return kind_of(in, headings_of(scratch, in->text)) != SC_RECORD_KINDS &&
           (strchr(in->text, '|') || is_rule(sc_transcript_peek(in).text));
}

/* Cuts the line where the rule has gaps. The list is empty if the line does not fit the rule. */
static ScList split_at_gaps(const Table *table, const char *line)
{
    gsize length = strlen(line);
    ScList cells = {0};
    if (length > strlen(table->rule) || strchr(line, '\t'))
        return cells;
    for (const char *at = strchr(table->rule, '-'); at; at = strchr(at + strspn(at, "-"), '-')) {
        gsize start = MIN((gsize)(at - table->rule), length);
        gsize end = MIN(start + strspn(at, "-"), length);
        if (end < length && line[end] != ' ')
            return (ScList){0};
        sc_list_add(table->arena, &cells, sc_strndup(table->arena, line + start, end - start));
    }
    return cells;
}

static ScList cells_of(const Table *table)
{
    const ScTranscript *in = table->in;
    if (table->rule)
        return split_at_gaps(table, whole_line(in));
    /* The quoting of a mail hides how far the first cell is indented. */
    gboolean is_quoted = *sc_skip_blanks(whole_line(in)) == '>';
    return split_at_bars(table->arena, is_quoted ? in->text : whole_line(in));
}

/* Returns the account above a row of a tree, or NULL. */
static const char *parent_in_tree(Table *table, const char *cell, const char *account)
{
    gsize depth = strspn(cell, " ");
    if (!table->shows_indents || depth >= DEEPEST_TREE)
        return NULL;
    table->accounts[depth] = account;
    return depth ? table->accounts[depth - 1] : NULL;
}

static void add_row(Table *table, ScList cells)
{
    ScTranscript *in = table->in;
    ScRecord *record = sc_transcript_record(in, table->kind, in->line.number);
    const char *parent = NULL;
    for (guint i = 0; i < cells.length; i++) {
        const char *heading = table->headings.items[i];
        const char *value = g_strstrip(sc_strdup(table->arena, cells.items[i]));
        if (!sc_cell_is_valid(heading, value)) {
            sc_transcript_error(in, table->kind, NULL, record->line,
                                sc_printf(table->arena, "invalid %s %s in the output of sacctmgr",
                                          heading, sc_text_quote(table->arena, value)));
            value = SC_UNREADABLE_CELL;
        }
        if (g_str_equal(heading, "Account"))
            parent = parent_in_tree(table, cells.items[i], value);
        sc_transcript_put(in, record, g_str_equal(heading, "Par Name") ? "ParentName" : heading,
                          value);
    }
    if (parent)
        sc_transcript_put(in, record, "ParentName", parent);
    if (table->kind == SC_REC_ASSOCIATION && sc_record_field(record, "Def Acct", 0))
        sc_records_add(in->records, SC_REC_DEFAULT_ACCOUNT, *record);
}

/* Only a description may hold blanks. */
static gboolean is_row(const Table *table, ScList cells)
{
    for (guint i = 0; table->rule && i < MIN(cells.length, table->headings.length); i++) {
        const char *heading = table->headings.items[i];
        if (*sc_next_word(sc_skip_blanks(cells.items[i])) && !g_str_equal(heading, "Descr") &&
            !g_str_equal(heading, "Org") && !g_str_equal(heading, "Comment"))
            return FALSE;
    }
    return cells.length == table->headings.length;
}

static void read_rows(Table *table)
{
    ScTranscript *in = table->in;
    for (sc_transcript_advance(in);; sc_transcript_advance(in)) {
        gboolean follows_row = in->kind == SC_LINE_TEXT;
        sc_transcript_skip_space(in);
        if (sc_transcript_at_boundary(in))
            return;
        ScList cells = cells_of(table);
        if (is_row(table, cells)) {
            add_row(table, cells);
            continue;
        }
        if (table->rule ? !follows_row : !strchr(in->text, '|'))
            return;
        in->command.partial = TRUE;
        sc_transcript_error(in, table->kind, NULL, in->line.number,
                            table->rule
                                ? "this line does not line up with the columns of sacctmgr's "
                                  "table; add -P to the command"
                                : "this row of sacctmgr has more or fewer cells than its "
                                  "header");
    }
}

/* Whether the command names something, as in "sacctmgr show assoc user=ann". */
static gboolean is_filtered(ScArena *arena, const char *command, ScRecordKind kind)
{
    static const char *const neutral[] = {"-", "format=", "tree", "witha", "2>", NULL};
    ScList words = sc_text_split(arena, strstr(command, "sacctmgr"), " \t");
    guint others = 0;
    SC_EACH (const char, word, words)
        others += sc_starts_with_any(word, neutral) ? 0 : 1;
    /* Those are the program, "show" and what it shows. "show user" leaves out the accounts. */
    return others > 3 || (kind == SC_REC_ASSOCIATION && sc_has_word(command, "user"));
}

void sc_read_sacctmgr(ScTranscript *in, G_GNUC_UNUSED const ScForm *form)
{
    ScArena *arena = in->records->arena;
    Table table = {in, arena, .headings = headings_of(arena, in->text), .shows_indents = TRUE};
    table.kind = kind_of(in, table.headings);
    if (sc_transcript_ran(in, "sacctmgr") && in->output->command)
        in->command.partial =
            in->command.piped || is_filtered(arena, in->output->command, table.kind);
    if (!strchr(in->text, '|')) {
        const char *header = sc_strdup(arena, whole_line(in));
        const char *account = strstr(header, "Account");
        sc_transcript_advance_to_text(in);
        table.rule = sc_strdup(arena, whole_line(in));
        gsize column = account ? MIN((gsize)(account - header), strlen(table.rule)) : 0;
        table.shows_indents = !column || table.rule[column - 1] != '-';
    }
    read_rows(&table);
    sc_transcript_cover(in, "sacctmgr", table.kind, FALSE);
}
