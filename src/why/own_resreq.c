#include "why/own_resreq.h"

#include "resreq/merge_levels.h"
#include "resreq/parse.h"
#include "resreq/print.h"

/* LSF adds these to a job that does not say otherwise. */
static const char lsf_defaults[] = "select[type == local && type == any] order[r15s:pg]";

/* Past this many clauses or resources, comparing each with each would be slow. */
enum { MOST_PARTS = 200 };

static const ScResreq *parse(ScArena *arena, const char *text)
{
    ScList sources = sc_list_of(arena, SC_MAKE(arena, ScSource, .text = text));
    return sc_resreq_parse_options(sources, TRUE, &(ScDiags){.arena = arena}, NULL);
}

/* LSF rewrites 4GB as a bare number in the cluster's unit. */
static gboolean is_same_amount(ScAmount shown, ScAmount written)
{
    if (written.unit == SC_BARE || shown.unit != SC_BARE)
        return shown.unit == written.unit && ABS(shown.value - written.value) < 0.01;
    for (ScUnit unit = SC_KB; unit <= SC_TB; unit++) {
        double size = sc_amount_mb((ScAmount){1, unit}, SC_MB);
        if (ABS(shown.value - sc_amount_mb(written, SC_MB) / size) < 0.01)
            return TRUE;
    }
    return FALSE;
}

static const char *clause_text(ScArena *arena, const ScExpr *clause)
{
    ScExpr bare = *clause;
    bare.parenthesised = FALSE;
    return sc_expr_text(arena, &bare);
}

static gboolean is_same_clause(ScArena *arena, const ScExpr *shown, const ScExpr *written)
{
    ScComparison a;
    ScComparison b;
    if (sc_expr_comparison(shown, &a) && sc_expr_comparison(written, &b) &&
        a.value->kind == SC_EXPR_NUMBER && b.value->kind == SC_EXPR_NUMBER)
        return a.op == b.op && g_str_equal(a.name->text, b.name->text) &&
               is_same_amount(a.value->amount, b.value->amount);
    return g_str_equal(clause_text(arena, shown), clause_text(arena, written));
}

static gboolean is_same_use(const ScUse *shown, const ScUse *written)
{
    if (!written || shown->amounts.length != written->amounts.length)
        return FALSE;
    for (guint i = 0; i < shown->amounts.length; i++) {
        const ScQuantity *a = shown->amounts.items[i];
        const ScQuantity *b = written->amounts.items[i];
        if (!is_same_amount(a->amount, b->amount))
            return FALSE;
    }
    return TRUE;
}

static ScList clauses_of(ScArena *arena, const ScExpr *select)
{
    ScList clauses = {0};
    if (select)
        sc_expr_clauses(arena, select, &clauses);
    return clauses;
}

static void remove_clauses(ScArena *arena, ScSimple *rest, const ScSimple *part)
{
    ScList shown = clauses_of(arena, rest->select);
    ScList written = clauses_of(arena, part->select);
    if (shown.length > MOST_PARTS || written.length > MOST_PARTS)
        return;
    ScList links = {0};
    SC_EACH (ScExpr, clause, shown) {
        gboolean found = FALSE;
        SC_EACH (const ScExpr, other, written)
            found = found || is_same_clause(arena, clause, other);
        if (!found)
            SC_ADD(arena, &links, ScLink, .op = SC_OP_AND, .operand = clause);
    }
    const ScLink *first = sc_list_first(links);
    rest->select = first ? first->operand : NULL;
    if (first && links.length > 1)
        rest->select = SC_MAKE(arena, ScExpr, .kind = SC_EXPR_AND, .links = links,
                               .location = first->operand->location);
}

static void remove_uses(ScArena *arena, ScSimple *rest, const ScSimple *part)
{
    const ScChoice *shown = sc_list_first(rest->rusage);
    if (rest->rusage.length != 1 || part->rusage.length != 1 || shown->uses.length > MOST_PARTS)
        return;
    ScList uses = {0};
    SC_EACH (const ScUse, use, shown->uses) {
        if (!is_same_use(use, sc_choice_find(part->rusage.items[0], use->name.text)))
            sc_list_add(arena, &uses, use);
    }
    rest->rusage = (ScList){0};
    if (uses.length)
        SC_ADD(arena, &rest->rusage, ScChoice, uses);
}

static void remove_part(ScArena *arena, ScSimple *rest, const ScSimple *part)
{
    gboolean same[SC_SECTIONS];
    for (ScSection section = SC_SELECT; section < SC_SECTIONS; section++) {
        same[section] = sc_simple_has(rest, section) && sc_simple_has(part, section) &&
                        g_str_equal(sc_section_text(arena, rest, section),
                                    sc_section_text(arena, part, section));
    }
    rest->order = same[SC_ORDER] ? (ScList){0} : rest->order;
    rest->rusage = same[SC_RUSAGE] ? (ScList){0} : rest->rusage;
    rest->same = same[SC_SAME] ? (ScList){0} : rest->same;
    rest->span = same[SC_SPAN] ? NULL : rest->span;
    rest->cu = same[SC_CU] ? NULL : rest->cu;
    rest->affinity = same[SC_AFFINITY] ? NULL : rest->affinity;
    remove_clauses(arena, rest, part);
    remove_uses(arena, rest, part);
}

/* Takes `part` out of each simple requirement in `whole`. If `part` has the same number of them,
 * each is taken from its counterpart. */
static ScResreq *without(ScArena *arena, const ScResreq *whole, const ScResreq *part)
{
    ScResreq *rest = sc_resreq_copy(arena, whole);
    ScList simples = sc_resreq_simples(arena, rest);
    ScList parts = part ? sc_resreq_simples(arena, part) : (ScList){0};
    for (guint i = 0; i < simples.length && (parts.length == 1 || parts.length == simples.length);
         i++)
        remove_part(arena, simples.items[i], parts.items[i % parts.length]);
    return rest;
}

static gboolean is_within(ScArena *arena, const ScResreq *shown, const ScResreq *other)
{
    ScList simples = sc_resreq_simples(arena, without(arena, shown, other));
    SC_EACH (const ScSimple, simple, simples) {
        if (*sc_simple_text(arena, simple))
            return FALSE;
    }
    return TRUE;
}

static guint count_parts(ScArena *arena, const ScResreq *resreq)
{
    guint count = 0;
    SC_EACH (const ScBranch, branch, resreq->branches) {
        SC_EACH (const ScTerm, term, branch->terms) {
            count += 1 + clauses_of(arena, term->simple->select).length;
            SC_EACH (const ScChoice, choice, term->simple->rusage)
                count += choice->uses.length;
        }
    }
    return count;
}

/* What must be merged into `own` to give `combined` again; NULL if nothing does. GPUs stay with the
 * job, because they may have come from its -gpu. */
static const ScResreq *difference(ScArena *arena, const ScResreq *combined, const ScResreq *own)
{
    ScSimple *first = sc_list_first(sc_resreq_simples(arena, without(arena, combined, own)));
    const ScResreq *added = sc_resreq_of_simple(arena, first);
    const ScResreq *merged = sc_resreq_merge_levels(
        arena, own, (ScLevelResreq){0}, (ScLevelResreq){added, NULL, NULL}, &(ScList){0});
    gboolean is_whole = merged && count_parts(arena, merged) == count_parts(arena, combined) &&
                        is_within(arena, combined, merged);
    return is_whole && !sc_simple_uses(first, SC_GPUS) ? added : NULL;
}

static const ScResreq *resreq_of(ScList configs, const char *name)
{
    const ScQueueConfig *config = name ? sc_queue_config_find(configs, name) : NULL;
    return config ? config->resreq : NULL;
}

static const char *without_known_parts(ScArena *arena, const ScRequest *request,
                                       const ScClusterState *state)
{
    const ScResreq *own = without(arena, request->resreq, parse(arena, lsf_defaults));
    own = without(arena, own, resreq_of(state->queues, sc_list_first(request->queues)));
    own = without(arena, own, resreq_of(state->applications, sc_request_value(request, "-app")));
    return sc_resreq_text(arena, own);
}

/* Returns NULL if the Combined requirement cannot have been made from `own`. */
static const ScJob *with_resreq(ScArena *arena, const ScJob *job, const char *own,
                                const ScResreq **added)
{
    ScChange *change = SC_MAKE(arena, ScChange, "-R", *own ? own : NULL, NULL);
    ScRequest *request = sc_request_vary(job->request, sc_list_of(arena, change));
    if (!request)
        return NULL;
    sc_arena_own(arena, request, (GDestroyNotify)sc_request_free);
    *added = difference(arena, job->request->resreq, request->resreq);
    if (!*added)
        return NULL;
    SC_EACH (const ScDiag, diag, job->request->diags.list) {
        if (diag->code == SC_CODE_UNREAD_INPUT)
            sc_diag_adopt(&request->diags, diag);
    }
    ScJob *copy = SC_COPY(arena, ScJob, job);
    copy->request = request;
    return copy;
}

const ScJob *sc_job_with_own_resreq(ScArena *arena, const ScJob *job, const ScClusterState *state,
                                    const ScResreq **added)
{
    const ScJob *own = NULL;
    *added = NULL;
    if (job->resreq_merged && job->requested_resreq)
        own = with_resreq(arena, job, job->requested_resreq, added);
    if (job->resreq_merged && !own)
        own = with_resreq(arena, job, without_known_parts(arena, job->request, state), added);
    return own ? own : job;
}
