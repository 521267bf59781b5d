#include "eval/hosts/candidates.h"

#include "eval/limits/match.h"
#include "eval/hosts/hardware.h"
#include "eval/settings.h"

#include <stdlib.h>
#include <string.h>

/* Past this many pairs of a term and a class of hosts, the hosts are taken as unknown. */
enum { MOST_PAIRS = 1000 * 1000, MOST_KIN_TRIED = 8 };

typedef struct {
    ScPass *pass;
    const ScPlan *plan;
    ScCandidates found;
    GHashTable *named; /* host index + 1 to its ScHostShare, or to itself if only select names it */
    gboolean tests_names;
} Finder;

gboolean sc_candidate_is_doubtful(const ScPass *pass, const ScCandidate *candidate)
{
    return !pass->site->made_up &&
           (sc_host_set_has(pass->chosen_hosts, candidate->host) == SC_MAYBE ||
            (pass->queue && sc_host_set_has(pass->queue->hosts, candidate->host) == SC_MAYBE));
}

guint sc_candidate_unit(const ScPass *pass, const ScShape *shape, const ScCu *cu)
{
    const ScSite *site = pass->site;
    guint type = site->default_unit_type;
    for (guint i = 0; cu->type.text && i < site->unit_types.length; i++)
        type = strcmp(site->unit_types.items[i], cu->type.text) == 0 ? i : type;
    return sc_site_unit(site, shape->unit, type);
}

typedef struct {
    const ScShape *shape;
    gboolean named;
} Reservation;

static void find_exclusive_name(const ScExpr *name, void *data)
{
    Reservation *reservation = data;
    reservation->named |= sc_shape_resource(reservation->shape, name->text).exclusive;
}

/* A host with an exclusive resource takes only the jobs that name it. */
static gboolean is_reserved_for_others(const ScShape *shape, const ScSimple *simple)
{
    if (!shape->resources || !strchr(shape->resources, '!'))
        return FALSE;
    Reservation reservation = {shape, FALSE};
    if (simple->select)
        sc_select_resources(simple->select, find_exclusive_name, &reservation);
    return !reservation.named;
}

static guint first_failure(Finder *finder, const ScCandidate *candidate, const ScSimple *simple,
                           ScList clauses)
{
    ScPass *pass = finder->pass;
    const ScShape *shape = candidate->shape;
    const ScHost *host = candidate->hosts ? &pass->site->hosts[candidate->host] : NULL;
    if (pass->queue && !sc_host_set_has(pass->queue->hosts, candidate->host))
        return SC_STAGE_QUEUE;
    if (!sc_host_set_has(pass->chosen_hosts, candidate->host))
        return SC_STAGE_CHOSEN;
    if (is_reserved_for_others(shape, simple) && sc_guess(pass, SC_GUESS_RESERVED_HOSTS) == 0)
        return SC_STAGE_RESERVED;
    if (simple->affinity && shape->affinity == SC_NO &&
        !(shape->affinity_unset && sc_guess(pass, SC_GUESS_AFFINITY)))
        return SC_STAGE_AFFINITY;
    if (simple->cu && !pass->site->units_unknown && !sc_candidate_unit(pass, shape, simple->cu))
        return SC_STAGE_UNIT;
    for (guint i = 0; i < clauses.length; i++) {
        if (sc_host_meets(pass, shape, host && !host->name_cut ? host->name : NULL,
                          clauses.items[i]) == SC_NO)
            return SC_STAGE_CLAUSES + i;
    }
    return SC_ELIGIBLE;
}

static ScCandidate *add_candidate(Finder *finder, ScCandidate candidate)
{
    ScPass *pass = finder->pass;
    ScList terms = finder->plan->terms;
    candidate.host = candidate.hosts ? candidate.hosts[0] : SC_UNLISTED;
    candidate.stage = SC_NEW_ARRAY(pass->arena, guint, terms.length);
    for (guint i = 0; i < terms.length; i++) {
        const ScSimple *simple = ((const ScTermPlan *)terms.items[i])->simple;
        candidate.stage[i] = first_failure(finder, &candidate, simple, finder->found.clauses[i]);
        finder->found.open |= !candidate.hosts && candidate.stage[i] == SC_ELIGIBLE;
    }
    sc_list_add(pass->arena, &finder->found.all, SC_COPY(pass->arena, ScCandidate, &candidate));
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
    guint host = sc_site_host(finder->pass->site, test.value->text);
    if (host != SC_UNLISTED && !g_hash_table_contains(finder->named, GUINT_TO_POINTER(host + 1)))
        g_hash_table_insert(finder->named, GUINT_TO_POINTER(host + 1), NULL);
}

/* Splits a class by -m, and takes out the hosts that the request names. */
static void split_class(Finder *finder, const ScHostClass *class)
{
    ScPass *pass = finder->pass;
    guint *sorted = SC_NEW_ARRAY(pass->arena, guint, 2 * (gsize) class->count);
    guint counts[2] = {0, 0};
    for (const guint *host = class->hosts; host < class->hosts + class->count; host++) {
        void *share = NULL;
        gboolean chosen = sc_host_set_has(pass->chosen_hosts, *host) != SC_NO;
        if (g_hash_table_lookup_extended(finder->named, GUINT_TO_POINTER(*host + 1), NULL,
                                         &share) ||
            (finder->tests_names && pass->site->hosts[*host].name_cut && !pass->site->made_up))
            add_candidate(finder,
                          (ScCandidate){class->shape, host, .count = 1,
                                        .pinned = share ? ((ScHostShare *)share)->tasks : SC_OPEN});
        else
            sorted[(chosen ? class->count : 0) + counts[chosen]++] = *host;
    }
    for (guint i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (counts[i])
            add_candidate(finder, (ScCandidate){class->shape, sorted + (gsize)i * class->count,
                                                .count = counts[i], .pinned = SC_OPEN});
    }
}

guint sc_candidate_host(const ScCandidate *candidate, gint64 n)
{
    SC_EACH (const ScHostClass, class, candidate->classes) {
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
    ScPass *pass = finder->pass;
    const ScSite *site = pass->site;
    const ScHostSet *usable = pass->queue ? pass->queue->hosts : NULL;
    ScList sets = {0};
    if (usable)
        sc_list_add(pass->arena, &sets, usable);
    SC_EACH (const ScCap, cap, caps) {
        if (cap->limit->hosts)
            sc_list_add(pass->arena, &sets, cap->limit->hosts);
    }
    const Kin **kin_of = SC_NEW_ARRAY(pass->arena, const Kin *, site->classes.length);
    ScCandidate *outside = NULL;
    SC_EACH (const ScHostClass, class, site->classes) {
        gboolean is_outside = !site->units.length && !sc_host_set_has(usable, *class->hosts);
        ScCandidate *same = is_outside ? outside : NULL;
        guint tries = 0;
        for (const Kin *kin = kin_of[class->shape_number]; kin && !same && tries++ < MOST_KIN_TRIED;
             kin = kin->next)
            same =
                are_told_apart(sets, kin->candidate->host, *class->hosts) ? NULL : kin->candidate;
        if (!same) {
            same =
                add_candidate(finder, (ScCandidate){class->shape, class->hosts, .pinned = SC_OPEN});
            Kin kin = {same, kin_of[class->shape_number]};
            kin_of[class->shape_number] = SC_COPY(pass->arena, Kin, &kin);
        }
        outside = is_outside ? same : outside;
        same->count += class->count;
        if (!is_outside)
            sc_list_add(pass->arena, &same->classes, class);
    }
}

static Finder start(ScPass *pass, const ScPlan *plan)
{
    Finder finder = {pass,
                     plan,
                     {.clauses = SC_NEW_ARRAY(pass->arena, ScList, plan->terms.length)},
                     NULL,
                     FALSE};
    for (guint i = 0; i < plan->terms.length; i++) {
        const ScExpr *select = ((const ScTermPlan *)plan->terms.items[i])->simple->select;
        if (select)
            sc_expr_clauses(pass->arena, select, &finder.found.clauses[i]);
    }
    return finder;
}

static ScCandidate unlisted(ScPass *pass)
{
    ScShape *shape = SC_NEW(pass->arena, ScShape);
    sc_shape_init(shape);
    return (ScCandidate){shape, NULL, SC_UNLISTED, G_MAXINT32, SC_OPEN, NULL, {0}};
}

ScCandidates sc_unknown_candidates(ScPass *pass, const ScPlan *plan)
{
    ScCandidates found = {.clauses = SC_NEW_ARRAY(pass->arena, ScList, plan->terms.length),
                          .open = TRUE};
    ScCandidate anywhere = unlisted(pass);
    anywhere.stage = SC_NEW_ARRAY(pass->arena, guint, plan->terms.length);
    memset(anywhere.stage, 0xFF, plan->terms.length * sizeof(guint));
    sc_list_add(pass->arena, &found.all, SC_COPY(pass->arena, ScCandidate, &anywhere));
    return found;
}

static int by_unit(const void *a, const void *b, void *data)
{
    const ScSite *site = data;
    const ScCandidate *x = *(ScCandidate *const *)a;
    const ScCandidate *y = *(ScCandidate *const *)b;
    for (guint type = site->unit_types.length; type > 0; type--) {
        guint first = sc_site_unit(site, x->shape->unit, type - 1);
        guint second = sc_site_unit(site, y->shape->unit, type - 1);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return 0;
}

static gboolean has_no_hosts_here(const ScPass *pass)
{
    const ScProfile *queue = pass->queue;
    if (!queue || !(queue->forwards || queue->borrows))
        return FALSE;
    SC_EACH (const ScHostClass, class, pass->site->classes) {
        if (sc_host_set_has(queue->hosts, class->hosts[0]))
            return FALSE;
    }
    return TRUE;
}

ScCandidates sc_find_candidates(ScPass *pass, const ScPlan *plan, ScList caps)
{
    const ScSite *site = pass->site;
    if (!site->host_count || (gsize)plan->terms.length * site->classes.length > MOST_PAIRS ||
        has_no_hosts_here(pass))
        return sc_unknown_candidates(pass, plan);
    Finder finder = start(pass, plan);
    g_autoptr(GHashTable) named = finder.named = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScHostShare, share, pass->request->hostfile) {
        guint host = sc_site_host(site, share->host);
        if (host == SC_UNLISTED || site->made_up)
            return sc_unknown_candidates(pass, plan);
        g_hash_table_insert(named, GUINT_TO_POINTER(host + 1), (void *)share);
    }
    SC_EACH (const ScTermPlan, term, plan->terms) {
        if (term->simple->select)
            sc_expr_walk(term->simple->select, note_name, &finder);
    }
    if (finder.tests_names || pass->chosen_hosts) {
        SC_EACH (const ScHostClass, class, site->classes)
            split_class(&finder, class);
    } else {
        add_classes(&finder, caps);
    }
    if (site->units.length)
        g_qsort_with_data(finder.found.all.items, (int)finder.found.all.length, sizeof(void *),
                          by_unit, (void *)site);
    if (!site->hosts_listed)
        add_candidate(&finder, unlisted(pass));
    return finder.found;
}
