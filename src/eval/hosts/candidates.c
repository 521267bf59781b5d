#include "eval/hosts/candidates.h"

#include "eval/hosts/hardware.h"
#include "eval/limits/match.h"
#include "eval/settings.h"

#include <stdlib.h>
#include <string.h>

/* Past this many pairs of a term and a class of hosts, the hosts are taken as unknown. */
enum { MOST_PAIRS = 1000 * 1000, MOST_KIN_TRIED = 8 };

typedef struct {
    ScEvaluation *eval;
    const ScPlan *plan;
    ScCandidates found;
    GHashTable *named; /* host index + 1 to its ScHostShare, or to itself if only select names it */
    gboolean tests_names;
} Finder;

gboolean sc_candidate_is_doubtful(const ScEvaluation *eval, const ScCandidate *candidate)
{
    return !eval->state->made_up &&
           (sc_host_set_has(eval->chosen_hosts, candidate->host) == SC_MAYBE ||
            (eval->queue && sc_host_set_has(eval->queue->hosts, candidate->host) == SC_MAYBE));
}

guint sc_candidate_unit(const ScEvaluation *eval, const ScHostSpec *spec, const ScCu *cu)
{
    const ScClusterState *state = eval->state;
    guint type = state->default_compute_unit_type;
    for (guint i = 0; cu->type.text && i < state->compute_unit_types.length; i++)
        type = strcmp(state->compute_unit_types.items[i], cu->type.text) == 0 ? i : type;
    return sc_state_compute_unit(state, spec->compute_unit, type);
}

typedef struct {
    const ScHostSpec *spec;
    gboolean named;
} Reservation;

static void find_exclusive_name(const ScExpr *name, void *data)
{
    Reservation *reservation = data;
    reservation->named |= sc_host_spec_resource(reservation->spec, name->text).exclusive;
}

/* A host with an exclusive resource takes only the jobs that name it. */
static gboolean is_reserved_for_others(const ScHostSpec *spec, const ScSimple *simple)
{
    if (!spec->resources || !strchr(spec->resources, '!'))
        return FALSE;
    Reservation reservation = {spec, FALSE};
    if (simple->select)
        sc_select_resources(simple->select, find_exclusive_name, &reservation);
    return !reservation.named;
}

static guint first_failure(Finder *finder, const ScCandidate *candidate, const ScSimple *simple,
                           ScList clauses)
{
    ScEvaluation *eval = finder->eval;
    const ScHostSpec *spec = candidate->spec;
    const ScHost *host = candidate->hosts ? &eval->state->hosts[candidate->host] : NULL;
    if (eval->queue && !sc_host_set_has(eval->queue->hosts, candidate->host))
        return SC_STAGE_QUEUE;
    if (!sc_host_set_has(eval->chosen_hosts, candidate->host))
        return SC_STAGE_CHOSEN;
    if (is_reserved_for_others(spec, simple) && sc_guess(eval, SC_GUESS_RESERVED_HOSTS) == 0)
        return SC_STAGE_RESERVED;
    if (simple->affinity && spec->affinity == SC_NO &&
        !(spec->affinity_unset && sc_guess(eval, SC_GUESS_AFFINITY)))
        return SC_STAGE_AFFINITY;
    if (simple->cu && !eval->state->compute_units_unknown &&
        !sc_candidate_unit(eval, spec, simple->cu))
        return SC_STAGE_UNIT;
    for (guint i = 0; i < clauses.length; i++) {
        if (sc_host_meets(eval, spec, host && !host->name_cut ? host->name : NULL,
                          clauses.items[i]) == SC_NO)
            return SC_STAGE_CLAUSES + i;
    }
    return SC_ELIGIBLE;
}

static ScCandidate *add_candidate(Finder *finder, ScCandidate candidate)
{
    ScEvaluation *eval = finder->eval;
    ScList terms = finder->plan->terms;
    candidate.host = candidate.hosts ? candidate.hosts[0] : SC_UNLISTED;
    candidate.stage = SC_NEW_ARRAY(eval->arena, guint, terms.length);
    for (guint i = 0; i < terms.length; i++) {
        const ScSimple *simple = ((const ScTermPlan *)terms.items[i])->simple;
        candidate.stage[i] = first_failure(finder, &candidate, simple, finder->found.clauses[i]);
        finder->found.open |= !candidate.hosts && candidate.stage[i] == SC_ELIGIBLE;
    }
    sc_list_add(eval->arena, &finder->found.all, SC_COPY(eval->arena, ScCandidate, &candidate));
    return sc_list_last(finder->found.all);
}

static void note_name(const ScExpr *expr, void *data)
{
    Finder *finder = data;
    ScComparison test;
    if (!sc_expr_comparison(expr, &test) || strcmp(test.name->text, "hname") != 0 ||
        !test.value->text)
        return;
    finder->tests_names = TRUE;
    guint host = sc_state_host(finder->eval->state, test.value->text);
    if (host != SC_UNLISTED && !g_hash_table_contains(finder->named, GUINT_TO_POINTER(host + 1)))
        g_hash_table_insert(finder->named, GUINT_TO_POINTER(host + 1), NULL);
}

/* Splits a class by -m, and takes out the hosts that the request names. */
static void split_class(Finder *finder, const ScAlikeHosts *class)
{
    ScEvaluation *eval = finder->eval;
    guint *sorted = SC_NEW_ARRAY(eval->arena, guint, 2 * (gsize) class->count);
    guint counts[2] = {0, 0};
    for (const guint *host = class->hosts; host < class->hosts + class->count; host++) {
        void *share = NULL;
        gboolean chosen = sc_host_set_has(eval->chosen_hosts, *host) != SC_NO;
        if (g_hash_table_lookup_extended(finder->named, GUINT_TO_POINTER(*host + 1), NULL,
                                         &share) ||
            (finder->tests_names && eval->state->hosts[*host].name_cut && !eval->state->made_up))
            add_candidate(finder,
                          (ScCandidate){class->spec, host, .count = 1,
                                        .pinned = share ? ((ScHostShare *)share)->tasks : SC_OPEN});
        else
            sorted[(chosen ? class->count : 0) + counts[chosen]++] = *host;
    }
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (counts[i])
            add_candidate(finder, (ScCandidate){class->spec, sorted + (gsize)i * class->count,
                                                .count = counts[i], .pinned = SC_OPEN});
    }
}

guint sc_candidate_host(const ScCandidate *candidate, gint64 n)
{
    SC_EACH (const ScAlikeHosts, class, candidate->classes) {
        if (n < class->count)
            return class->hosts[n];
        n -= class->count;
    }
    return candidate->hosts[n];
}

/* A candidate, and the next of the same shape. */
typedef struct Kin {
    ScCandidate *candidate;
    const struct Kin *next;
} Kin;

static gboolean are_told_apart(ScList sets, guint host, guint other)
{
    SC_EACH (const ScHostSet, set, sets) {
        if (sc_host_set_has(set, host) != sc_host_set_has(set, other))
            return TRUE;
    }
    return FALSE;
}

/* Most classes differ only in the queues and limits of other jobs, and are one to this job. */
static void add_classes(Finder *finder, ScList caps)
{
    ScEvaluation *eval = finder->eval;
    const ScClusterState *state = eval->state;
    const ScHostSet *usable = eval->queue ? eval->queue->hosts : NULL;
    ScList sets = {0};
    if (usable)
        sc_list_add(eval->arena, &sets, usable);
    SC_EACH (const ScCap, cap, caps) {
        if (cap->limit->hosts)
            sc_list_add(eval->arena, &sets, cap->limit->hosts);
    }
    const Kin **kin_of = SC_NEW_ARRAY(eval->arena, const Kin *, state->alike_hosts.length);
    ScCandidate *outside = NULL;
    SC_EACH (const ScAlikeHosts, class, state->alike_hosts) {
        gboolean is_outside =
            !state->compute_units.length && !sc_host_set_has(usable, *class->hosts);
        ScCandidate *same = is_outside ? outside : NULL;
        guint tries = 0;
        for (const Kin *kin = kin_of[class->spec_number]; kin && !same && tries++ < MOST_KIN_TRIED;
             kin = kin->next)
            same =
                are_told_apart(sets, kin->candidate->host, *class->hosts) ? NULL : kin->candidate;
        if (!same) {
            same =
                add_candidate(finder, (ScCandidate){class->spec, class->hosts, .pinned = SC_OPEN});
            Kin kin = {same, kin_of[class->spec_number]};
            kin_of[class->spec_number] = SC_COPY(eval->arena, Kin, &kin);
        }
        outside = is_outside ? same : outside;
        same->count += class->count;
        if (!is_outside)
            sc_list_add(eval->arena, &same->classes, class);
    }
}

static Finder start(ScEvaluation *eval, const ScPlan *plan)
{
    Finder finder = {eval,
                     plan,
                     {.clauses = SC_NEW_ARRAY(eval->arena, ScList, plan->terms.length)},
                     NULL,
                     FALSE};
    for (guint i = 0; i < plan->terms.length; i++) {
        const ScExpr *select = ((const ScTermPlan *)plan->terms.items[i])->simple->select;
        if (select)
            sc_expr_clauses(eval->arena, select, &finder.found.clauses[i]);
    }
    return finder;
}

static ScCandidate unlisted(ScEvaluation *eval)
{
    ScHostSpec *spec = SC_NEW(eval->arena, ScHostSpec);
    sc_host_spec_init(spec);
    return (ScCandidate){spec, NULL, SC_UNLISTED, G_MAXINT32, SC_OPEN, NULL, {0}};
}

ScCandidates sc_unknown_candidates(ScEvaluation *eval, const ScPlan *plan)
{
    ScCandidates found = {.clauses = SC_NEW_ARRAY(eval->arena, ScList, plan->terms.length),
                          .open = TRUE};
    ScCandidate anywhere = unlisted(eval);
    anywhere.stage = SC_NEW_ARRAY(eval->arena, guint, plan->terms.length);
    memset(anywhere.stage, 0xFF, plan->terms.length * sizeof(guint));
    sc_list_add(eval->arena, &found.all, SC_COPY(eval->arena, ScCandidate, &anywhere));
    return found;
}

static int by_unit(const void *a, const void *b, void *data)
{
    const ScClusterState *state = data;
    const ScCandidate *x = *(ScCandidate *const *)a;
    const ScCandidate *y = *(ScCandidate *const *)b;
    for (guint type = state->compute_unit_types.length; type > 0; type--) {
        guint first = sc_state_compute_unit(state, x->spec->compute_unit, type - 1);
        guint second = sc_state_compute_unit(state, y->spec->compute_unit, type - 1);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return 0;
}

static gboolean has_no_hosts_here(const ScEvaluation *eval)
{
    const ScQueueConfig *queue = eval->queue;
    if (!queue || !(queue->forwards || queue->borrows))
        return FALSE;
    SC_EACH (const ScAlikeHosts, class, eval->state->alike_hosts) {
        if (sc_host_set_has(queue->hosts, class->hosts[0]))
            return FALSE;
    }
    return TRUE;
}

ScCandidates sc_find_candidates(ScEvaluation *eval, const ScPlan *plan, ScList caps)
{
    const ScClusterState *state = eval->state;
    if (!state->host_count || (gsize)plan->terms.length * state->alike_hosts.length > MOST_PAIRS ||
        has_no_hosts_here(eval))
        return sc_unknown_candidates(eval, plan);
    Finder finder = start(eval, plan);
    g_autoptr(GHashTable) named = finder.named = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScHostShare, share, eval->request->hostfile) {
        guint host = sc_state_host(state, share->host);
        if (host == SC_UNLISTED || state->made_up)
            return sc_unknown_candidates(eval, plan);
        g_hash_table_insert(named, GUINT_TO_POINTER(host + 1), (void *)share);
    }
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->simple->select)
            sc_expr_walk(term->simple->select, note_name, &finder);
    }
    if (finder.tests_names || eval->chosen_hosts) {
        SC_EACH (const ScAlikeHosts, class, state->alike_hosts)
            split_class(&finder, class);
    } else {
        add_classes(&finder, caps);
    }
    if (state->compute_units.length)
        g_qsort_with_data(finder.found.all.items, (int)finder.found.all.length, sizeof(void *),
                          by_unit, (void *)state);
    if (!state->hosts_listed)
        add_candidate(&finder, unlisted(eval));
    return finder.found;
}
