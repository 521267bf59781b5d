#include "resreq/parse.h"

#include "resreq/check.h"
#include "resreq/merge.h"
#include "resreq/print.h"
#include "resreq/scan.h"

#include <string.h>

enum { MOST_REPAIRS = 12 };

static void *fail_too_long(ScArena *arena, const ScSource *source, GError **error)
{
    sc_fail(error, SC_FAILURE_LIMIT, "%s: the requirement is past slotcalc's limit of 64 KiB",
            sc_source_label(arena, source));
    return NULL;
}

/* A second layer of quotes, as left by a wrapper script, would make all of it one string. */
static void skip_outer_quotes(ScParser *p)
{
    const char *text = p->source->text;
    if (p->end < 3 || !strchr("'\"", text[0]) || strchr(text + 1, text[0]) != text + p->end - 1)
        return;
    ScDiag *diag = sc_parser_warn(p, SC_CODE_EXTRA_QUOTES, ((ScExtent){0, 1}),
                                  "the string has a second pair of quotes, which bsub may refuse");
    diag->fix = sc_strndup(p->arena, text + 1, p->end - 2);
    diag->reading = "bsub drops the second pair of quotes";
    p->offset++;
    p->end--;
}

static gboolean is_fixed_by_printing(const ScDiag *diag)
{
    return diag->code == SC_CODE_DUPLICATE_SECTION || diag->code == SC_CODE_RUSAGE_CHOICES;
}

/* After any other error, the tree lacks the part that was wrong, and so would the fix. */
static void offer_printed_tree(ScParser *p)
{
    SC_EACH (const ScDiag, diag, p->diags->list) {
        if (diag->severity == SC_ERROR && !is_fixed_by_printing(diag))
            return;
    }
    const char *canonical = sc_resreq_text(p->arena, p->result);
    SC_EACH (ScDiag, diag, p->diags->list)
        diag->fix = is_fixed_by_printing(diag) ? canonical : diag->fix;
}

/* `found` must be empty. */
static ScResreq *parse_once(const ScSource *source, gboolean joined, ScDiags *found, GError **error)
{
    gsize length = strlen(source->text);
    if (length > SC_MAX_RESREQ_BYTES)
        return fail_too_long(found->arena, source, error);
    ScParser p = {found->arena, found, source, joined, .end = (guint)length, .inside = SC_SECTIONS};
    skip_outer_quotes(&p);
    sc_scan_and_parse(&p, p.end - p.offset);
    if (!sc_pass_on_failure(error, &p.error))
        return NULL;
    if (p.with_braces) {
        ScDiag *diag = sc_parser_warn(&p, SC_CODE_ANGLE_BRACKETS, p.first_angle,
                                      "bsub needs braces around a term, not angle brackets");
        diag->fix = p.with_braces;
        diag->reading = "the angle brackets stand for braces";
    }
    if (p.result && p.fix_is_canonical && found->errors <= MOST_REPAIRS)
        offer_printed_tree(&p);
    if (p.result && !found->errors)
        sc_resreq_check_string(p.result, found);
    return found->errors ? NULL : p.result;
}

/* Applies further fixes to a corrected string until it parses. NULL if no error has a fix. */
static const char *complete_fix(ScArena *arena, const char *fix)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    for (int repairs = 0; fix && repairs < MOST_REPAIRS; repairs++) {
        ScSource source = {.text = fix};
        ScDiags found = {.arena = scratch};
        if (parse_once(&source, FALSE, &found, NULL))
            return sc_strdup(arena, fix);
        const ScDiag *first = NULL;
        SC_EACH (const ScDiag, diag, found.list)
            first = !first && diag->severity == SC_ERROR && diag->fix ? diag : first;
        fix = first ? first->fix : NULL;
    }
    return NULL;
}

static ScResreq *parse_with_fixes(const ScSource *source, gboolean joined, ScDiags *diags,
                                  GError **error)
{
    ScDiags found = {.arena = diags->arena};
    ScResreq *resreq = parse_once(source, joined, &found, error);
    SC_EACH (ScDiag, diag, found.list) {
        if (diag->severity == SC_ERROR)
            diag->fix = complete_fix(diags->arena, diag->fix);
        /* If the string has an error, its warnings are mostly caused by that error. */
        if (diag->severity == SC_ERROR || !found.errors)
            sc_diag_adopt(diags, diag);
    }
    return resreq;
}

ScResreq *sc_resreq_parse(const ScSource *source, ScDiags *diags, GError **error)
{
    return parse_with_fixes(source, FALSE, diags, error);
}

ScResreq *sc_resreq_parse_options(ScList sources, gboolean joined, ScDiags *diags, GError **error)
{
    ScArena *arena = diags->arena;
    guint errors = diags->errors;
    g_autoptr(GError) failure = NULL;
    ScList parsed = {0};
    gsize bytes = 0;
    SC_EACH (const ScSource, source, sources) {
        bytes += strlen(source->text);
        if (bytes > SC_MAX_RESREQ_BYTES)
            fail_too_long(arena, source, &failure);
        ScResreq *resreq = failure ? NULL : parse_with_fixes(source, joined, diags, &failure);
        if (resreq)
            sc_list_add(arena, &parsed, resreq);
    }
    ScResreq *whole = NULL;
    if (parsed.length == sources.length)
        whole = sc_resreq_join(arena, parsed, sources, diags, &failure);
    if (!sc_pass_on_failure(error, &failure))
        return NULL;
    if (whole && diags->errors == errors)
        sc_resreq_check_whole(whole, diags);
    return diags->errors == errors ? whole : NULL;
}
