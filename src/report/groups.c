#include "report/groups.h"

#include "base/text.h"
#include "report/suggestions.h"
#include "report/text.h"

#include <string.h>

enum {
    INDENT = 2,
    MOST_CAUSES = 40,
    MOST_KINDS = 5,   /* of one cause */
    MOST_FURTHER = 3, /* reasons after the first */
    MOST_NAMES = 8,
    NAMES_WIDTH = 120, /* about two lines */
    MOST_REMARKS = 50,
    VERDICTS = SC_REJECTED + 1,
};

/* Some requests, and the names of the first few. */
typedef struct {
    gint64 count;
    ScList names;
} Members;

/* Requests with the same answer, the same warnings and the same fix. */
typedef struct {
    const char *key;
    const char *problem, *fix; /* as they are printed; without a fix, the further reasons */
    Members members;
} Kind;

/* Requests with the same verdict and codes, for the same queue and limit. */
typedef struct {
    const char *key;
    ScVerdict verdict;
    ScList kinds;   /* Kind */
    Members others; /* all that are not of the first kind */
    gboolean has_more_kinds;
} Cause;

/* The requests with one verdict of which there is nothing more to say. */
typedef struct {
    gint64 count;
    ScRange slots;
} Rest;

struct ScGroups {
    ScArena *arena;
    gboolean color;
    ScList causes;               /* Cause, in the order of their first requests */
    Members ungrouped[VERDICTS]; /* those whose causes came after MOST_CAUSES */
    Rest rest[VERDICTS];
    gint64 counts[VERDICTS];
    ScList assumptions, not_checked; /* strings */
};

ScGroups *sc_groups_new(gboolean color)
{
    ScArena *arena = sc_arena_new();
    return SC_MAKE(arena, ScGroups, .arena = arena, .color = color);
}

void sc_groups_free(ScGroups *groups)
{
    if (groups)
        sc_arena_free(groups->arena);
}

static const char *request_name(ScArena *arena, const ScResult *result)
{
    const char *place = result->line ? sc_printf(arena, "line " SC_COUNT, result->line)
                                     : sc_strdup(arena, result->file);
    const char *job_name = sc_request_value(result->request, "-J");
    return job_name ? sc_printf(arena, "%s %s", place, sc_text_quote(arena, job_name)) : place;
}

static void add_member(ScGroups *groups, Members *members, const ScResult *result)
{
    if (members->count++ < MOST_NAMES)
        sc_list_add(groups->arena, &members->names, request_name(groups->arena, result));
}

static void add_remarks(ScGroups *groups, ScList *remarks, const ScPage *page, ScList statements)
{
    ScList texts = sc_wording_list(page->arena, page->vocabulary, statements);
    SC_EACH (const char, text, texts) {
        if (remarks->length > MOST_REMARKS || sc_list_has_string(*remarks, text))
            continue;
        sc_list_add(groups->arena, remarks,
                    remarks->length < MOST_REMARKS ? sc_strdup(groups->arena, text)
                                                   : "... and more; --json lists them all");
    }
}

static gboolean has_problem(const ScResult *result)
{
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->severity > SC_NOTE)
            return TRUE;
    }
    return !result->sized || result->reasons.length || result->caveats.length ||
           sc_verdict_blocks(result->verdict);
}

/* Only the options that change are shown, since the requests of a group differ in the others. */
static void write_fix(ScPage *page, const ScResult *result)
{
    const ScSuggestion *fix = sc_list_first(result->suggestions);
    if (!fix || fix->only_corrects)
        return;
    if (result->vocabulary != &sc_lsf_vocabulary) {
        sc_page_printf(page, "%*sfix: ", INDENT, "");
        sc_report_fix(page, INDENT, result, fix, FALSE);
    } else {
        ScList words = {0};
        ScList names = sc_changed_names(page->arena, fix->changes);
        SC_EACH (const char, name, names) {
            ScList option = sc_changed_option(page->arena, result->request, fix->changes, name);
            sc_list_extend(page->arena, &words, option);
            if (!option.length)
                sc_page_line(page, INDENT, "fix: remove %s", name);
        }
        if (words.length) {
            sc_page_printf(page, "%*s%s use ", INDENT, "", page->out->len ? " and" : "fix:");
            sc_page_command(page, INDENT + INDENT, words);
            sc_page_end_line(page);
        }
    }
    sc_report_fix_remark(page, result, fix);
}

/* Without a fix that cures them all, a user must see the further reasons that stop the job. */
static ScList further_reasons(ScArena *arena, const ScResult *result)
{
    ScList further = {0};
    for (guint i = 1; i < result->reasons.length && !result->suggestions.length; i++) {
        const ScReason *reason = result->reasons.items[i];
        if (sc_verdict_blocks(reason->effect) && !reason->diag && further.length < MOST_FURTHER)
            sc_list_add(arena, &further, reason);
    }
    return further;
}

static const char *cause_key(ScArena *arena, const ScResult *result)
{
    GString *key = g_string_new(sc_verdict_name(result->verdict));
    const ScReason *first = sc_list_first(result->reasons);
    if (first) {
        gboolean is_of_queue = result->queue && !first->diag && first->code != SC_CODE_SITE_RULE;
        g_string_append_printf(key, "\n%d\n%s\n%s", first->code, first->limit ? first->limit : "",
                               is_of_queue ? result->queue : "");
    }
    ScList further = further_reasons(arena, result);
    SC_EACH (const ScReason, reason, further)
        g_string_append_printf(key, "\n%d %s", reason->code, reason->limit ? reason->limit : "");
    g_string_append_printf(key, "\n%u", result->caveats.length);
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->severity > SC_NOTE)
            g_string_append_printf(key, "\n%d", diag->code);
    }
    return sc_string_finish(arena, key);
}

/* All that is printed of a problem, except for the place of a mistake. */
static const char *kind_key(const ScPage *page, const ScResult *result, const char *fix)
{
    GString *key = g_string_new(sc_report_answer(page, result));
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->severity > SC_NOTE)
            g_string_append_printf(key, "\n%s\n%s", diag->message, diag->fix ? diag->fix : "");
    }
    return sc_string_finish(page->arena, g_string_append(key, fix));
}

/* NULL if the cause is new, and there is no room for it. */
static Cause *find_cause(ScGroups *groups, const char *key, ScVerdict verdict)
{
    guint same_verdict = 0;
    SC_EACH (Cause, cause, groups->causes) {
        if (strcmp(cause->key, key) == 0)
            return cause;
        same_verdict += cause->verdict == verdict;
    }
    if (same_verdict == MOST_CAUSES)
        return NULL;
    SC_ADD(groups->arena, &groups->causes, Cause, .key = sc_strdup(groups->arena, key),
           .verdict = verdict);
    return sc_list_last(groups->causes);
}

/* NULL if the kind is new, and there is no room for it. `page` is empty. */
static Kind *find_kind(ScGroups *groups, Cause *cause, ScPage *page, const ScResult *result)
{
    ScList further = further_reasons(page->arena, result);
    SC_EACH (const ScReason, reason, further)
        sc_page_paragraph(
            page, INDENT, INDENT + INDENT,
            sc_printf(page->arena, "also: %s", sc_reason_headline(page->arena, result, reason)));
    write_fix(page, result);
    const char *fix = sc_strdup(page->arena, page->out->str);
    const char *key = kind_key(page, result, fix);
    SC_EACH (Kind, kind, cause->kinds) {
        if (strcmp(kind->key, key) == 0)
            return kind;
    }
    if (cause->kinds.length == MOST_KINDS)
        return NULL;
    g_string_truncate(page->out, 0);
    sc_report_brief(page, result);
    SC_ADD(groups->arena, &cause->kinds, Kind, .key = sc_strdup(groups->arena, key),
           .problem = sc_strdup(groups->arena, page->out->str),
           .fix = sc_strdup(groups->arena, fix));
    return sc_list_last(cause->kinds);
}

static void add_problem(ScGroups *groups, ScPage *page, const ScResult *result)
{
    Cause *cause = find_cause(groups, cause_key(page->arena, result), result->verdict);
    if (!cause) {
        add_member(groups, &groups->ungrouped[result->verdict], result);
        return;
    }
    Kind *kind = find_kind(groups, cause, page, result);
    if (kind)
        add_member(groups, &kind->members, result);
    if (kind != sc_list_first(cause->kinds))
        add_member(groups, &cause->others, result);
    cause->has_more_kinds |= !kind;
}

void sc_groups_add(ScGroups *groups, const ScResult *result)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GString) out = g_string_new(NULL);
    ScPage page = {
        .out = out, .arena = arena, .color = groups->color, .vocabulary = result->vocabulary};
    groups->counts[result->verdict]++;
    add_remarks(groups, &groups->assumptions, &page, result->assumptions);
    add_remarks(groups, &groups->not_checked, &page, result->not_checked);
    if (has_problem(result)) {
        add_problem(groups, &page, result);
        return;
    }
    Rest *rest = &groups->rest[result->verdict];
    ScRange slots = result->size.slots;
    rest->slots = rest->count++ ? sc_range_cover(rest->slots, slots) : slots;
}

/* Writes `label` and then as many names as fit in about two lines. No name is split. */
static void write_members(ScPage *page, const char *label, const Members *members)
{
    ScList pieces = {0};
    gsize width = sc_page_width(label);
    SC_EACH (const char, name, members->names) {
        width += sc_page_width(name) + strlen(", ");
        if (pieces.length && width > NAMES_WIDTH)
            break;
        sc_list_add(page->arena, &pieces, name);
    }
    gint64 more = members->count - pieces.length;
    if (more)
        sc_list_add(page->arena, &pieces, sc_printf(page->arena, "and " SC_COUNT " more", more));
    sc_page_printf(page, "%*s%s:", INDENT, "", label);
    for (guint i = 0; i < pieces.length; i++) {
        const char *piece = pieces.items[i];
        if (page->column + strlen(" ,") + sc_page_width(piece) > SC_PAGE_WIDTH)
            sc_page_break(page, INDENT + 1);
        sc_page_printf(page, " %s%s", piece, i + 1 < pieces.length ? "," : "");
    }
    sc_page_end_line(page);
}

static void write_kind(ScPage *page, const Kind *kind)
{
    sc_page_write(page, SC_PLAIN, ""); /* the blank line, if one is due */
    g_string_append(page->out, kind->problem);
    write_members(page, sc_count_of(page->arena, kind->members.count, "request"), &kind->members);
    g_string_append(page->out, kind->fix);
    sc_page_gap(page);
}

/* Where the figures differ from request to request, the first kind stands for the others. */
static void write_cause(ScPage *page, const Cause *cause)
{
    if (!cause->has_more_kinds) {
        SC_EACH (const Kind, kind, cause->kinds)
            write_kind(page, kind);
        return;
    }
    write_kind(page, sc_list_first(cause->kinds));
    page->gap_due = FALSE;
    write_members(page,
                  sc_printf(page->arena, SC_COUNT " more of this kind, which may need other fixes",
                            cause->others.count),
                  &cause->others);
    sc_page_gap(page);
}

static void write_problems(ScPage *page, const ScGroups *groups, ScVerdict verdict)
{
    SC_EACH (const Cause, cause, groups->causes) {
        if (cause->verdict == verdict)
            write_cause(page, cause);
    }
    const Members *ungrouped = &groups->ungrouped[verdict];
    if (!ungrouped->count)
        return;
    sc_page_line(page, 0, "%s: other problems, which --explain shows", sc_verdict_name(verdict));
    write_members(page, sc_count_of(page->arena, ungrouped->count, "request"), ungrouped);
    sc_page_gap(page);
}

static void write_rest(ScPage *page, const Rest *rest, ScVerdict verdict)
{
    if (!rest->count)
        return;
    sc_report_verdict(page, verdict);
    sc_page_wrap(page, INDENT,
                 sc_printf(page->arena, "%s of %s%s",
                           sc_count_of(page->arena, rest->count, "request"),
                           sc_range_of(page->arena, rest->slots, "slot"),
                           verdict == SC_UNCHECKED ? "; no limit is known to check against"
                                                   : ", with no warning"));
    sc_page_gap(page);
}

static void write_totals(ScPage *page, const ScGroups *groups, gint64 unread)
{
    ScArena *arena = page->arena;
    ScList parts = {0};
    gint64 total = unread;
    for (ScVerdict verdict = SC_FITS; verdict <= SC_REJECTED; verdict++) {
        gint64 count = groups->counts[verdict];
        total += count;
        if (count)
            sc_list_add(arena, &parts,
                        sc_printf(arena, SC_COUNT " %s", count, sc_verdict_name(verdict)));
    }
    if (unread)
        sc_list_add(arena, &parts, sc_printf(arena, SC_COUNT " not read", unread));
    sc_page_wrap(page, INDENT,
                 sc_printf(arena, "%s%s %s", sc_count_of(arena, total, "request"), total ? ":" : "",
                           sc_list_join(arena, parts, ", ")));
}

void sc_report_groups(GString *out, const ScGroups *groups, gint64 unread)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .color = groups->color};
    for (int verdict = SC_REJECTED; verdict >= SC_FITS; verdict--)
        write_problems(&page, groups, (ScVerdict)verdict);
    for (int verdict = SC_REJECTED; verdict >= SC_FITS; verdict--)
        write_rest(&page, &groups->rest[verdict], (ScVerdict)verdict);
    write_totals(&page, groups, unread);
    sc_report_list(&page, "Assumed:", groups->assumptions);
    sc_report_list(&page, "Not checked:", groups->not_checked);
}

void sc_report_request_heading(GString *out, const ScResult *result, gboolean color)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    ScPage page = {.out = out, .arena = arena, .color = color};
    sc_page_write(&page, SC_BOLD, sc_printf(arena, "== %s", request_name(arena, result)));
    sc_page_end_line(&page);
}
