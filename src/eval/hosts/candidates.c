#include "eval/hosts/candidates.h"

#include "eval/hosts/clauses.h"
#include "eval/hosts/partitions.h"
#include "eval/hosts/sizes.h"
#include "eval/limits/families.h"
#include "eval/settings.h"
#include "resreq/select.h"

#include <string.h>

/* With more pairs of a term and a group of alike hosts than this, the hosts count as unknown. */
enum { MOST_PAIRS = 1000 * 1000 };
/* How many candidates of the same kind and size some hosts are compared with before they become a
 * candidate of their own. */
enum { MOST_COMPARED = 32 };
enum { ROLES = 5 };

/* What has been found for one kind of host. */
typedef struct {
    ScSizeClasses sizes;
    ScList *candidates; /* ScCandidate, for each class of sizes */
} Kind;

typedef struct {
    ScEvaluation *eval;
    const ScPlan *plan;
    ScCandidates found;
    /* The hosts that the request names, by index + 1. The value is their ScHostShare, or NULL. */
    GHashTable *named;
    gboolean tests_names;  /* select tests hname */
    GHashTable *aliases;   /* by index + 1: the alias by which select names a host */
    gboolean unknown_name; /* the clause that is being read tests hname with an unknown name */
    /* The job can tell hosts apart by the sets of the cluster's limits, and by some others. */
    const guint64 *in_limits; /* for each family: a hash of the former sets that it is in */
    guint family;             /* the index of the one that is being looked at */
    ScList sets;              /* ScHostSet: the others */
    ScList clauses;           /* ScClauses, for each term */
    guint next_set;           /* the one to compare first: it has told the last two hosts apart */
    const ScSizeTests *size_tests;
    Kind *kinds; /* by the index of the ScHostKind */
} Finder;

gboolean sc_candidate_is_unsure(const ScEvaluation *eval, const ScCandidate *candidate)
{
    return !eval->state->from_hosts_option &&
           (sc_host_set_has(eval->chosen_hosts, candidate->host) == SC_MAYBE ||
            sc_host_set_has(eval->queue_hosts, candidate->host) == SC_MAYBE);
}

guint sc_host_compute_unit(const ScEvaluation *eval, const ScHostSpec *spec, const ScCu *cu)
{
    return sc_state_compute_unit(eval->state, spec->compute_unit,
                                 sc_state_compute_unit_type(eval->state, cu->type.text));
}

guint sc_candidate_host(const ScCandidate *candidate, gint64 n)
{
    SC_EACH_GROUP (group, candidate) {
        if (n < group->count)
            return group->hosts[n];
        n -= group->count;
    }
    return SC_UNLISTED;
}

typedef struct {
    const ScHostSpec *spec;
    gboolean named;
} ExclusiveSearch;

static void find_exclusive_name(const ScExpr *name, void *data)
{
    ExclusiveSearch *search = data;
    search->named |= sc_host_spec_resource(search->spec, name->text).exclusive;
}

/* A host with an exclusive resource, written !name, takes only the jobs that name it. */
static gboolean is_reserved_for_others(const ScHostSpec *spec, const ScSimple *simple)
{
    if (!spec->resources || !strchr(spec->resources, '!'))
        return FALSE;
    ExclusiveSearch search = {spec, FALSE};
    if (simple->select)
        sc_select_resources(simple->select, find_exclusive_name, &search);
    return !search.named;
}

/* The name to compare hname with; NULL if it is not known. */
static const char *name_in_select(const Finder *finder, guint host)
{
    const ScClusterState *state = finder->eval->state;
    if (host == SC_UNLISTED || state->hosts[host].name_truncated)
        return NULL;
    const char *alias = g_hash_table_lookup(finder->aliases, GUINT_TO_POINTER(host + 1));
    return alias ? alias : state->hosts[host].name;
}

static guint first_failure(const Finder *finder, const ScCandidate *candidate,
                           const ScSimple *simple, const ScClauses *clauses)
{
    ScEvaluation *eval = finder->eval;
    const ScHostSpec *spec = candidate->spec;
    if (!sc_host_set_has(eval->queue_hosts, candidate->host))
        return SC_STAGE_QUEUE;
    if (!sc_host_set_has(eval->chosen_hosts, candidate->host))
        return SC_STAGE_CHOSEN;
    if (candidate->partition)
        return SC_STAGE_PARTITION;
    if (is_reserved_for_others(spec, simple) && sc_reading(eval, SC_RULE_RESERVED_HOSTS) == 0)
        return SC_STAGE_RESERVED;
    if (simple->affinity && spec->affinity == SC_NO &&
        !(spec->affinity_unset && sc_reading(eval, SC_RULE_AFFINITY)))
        return SC_STAGE_AFFINITY;
    if (simple->cu && !eval->state->compute_units_unknown &&
        !sc_host_compute_unit(eval, spec, simple->cu))
        return SC_STAGE_COMPUTE_UNIT;
    int failed =
        sc_first_clause_failed(eval, clauses, spec, name_in_select(finder, candidate->host));
    return failed < 0 ? SC_ELIGIBLE : SC_STAGE_CLAUSES + (guint)failed;
}

/* A copy of the spec, under the reading of the rule by which the host got its row of lsb.hosts. */
static ScHostSpec *spec_as_read(ScEvaluation *eval, const ScHostSpec *spec)
{
    ScHostSpec *copy = SC_COPY(eval->arena, ScHostSpec, spec);
    if (spec->row_rule && sc_reading(eval, spec->row_rule) != 0) {
        copy->mxj = spec->other_mxj;
        copy->affinity = spec->other_affinity;
    }
    return copy;
}

/* Adds a candidate that has no hosts yet, and whose first will be `host`. */
static ScCandidate *add_candidate(Finder *finder, const ScHostSpec *spec, guint host)
{
    ScArena *arena = finder->eval->arena;
    guint terms = finder->plan->terms.length;
    ScCandidate *candidate =
        SC_MAKE(arena, ScCandidate, spec_as_read(finder->eval, spec), host, .pinned = SC_OPEN,
                .partition = sc_closed_partition(finder->eval, host),
                .stage = SC_NEW_ARRAY(arena, guint, terms));
    for (guint i = 0; i < terms && sc_spend(finder->eval, 1, 200); i++)
        candidate->stage[i] = first_failure(
            finder, candidate, sc_plan_term(finder->plan, i)->simple, finder->clauses.items[i]);
    sc_list_add(arena, &finder->found.all, candidate);
    return candidate;
}

void sc_candidate_add(ScArena *arena, ScCandidate *candidate, const ScAlikeHosts *group)
{
    if (!candidate->own_groups.length)
        sc_list_add(arena, &candidate->group_lists, &candidate->own_groups);
    sc_list_add(arena, &candidate->own_groups, group);
    candidate->count += group->count;
}

/* Some of the hosts of `group`. */
static const ScAlikeHosts *part_of(ScArena *arena, const ScAlikeHosts *group, guint *hosts,
                                   guint count)
{
    ScAlikeHosts *part = SC_COPY(arena, ScAlikeHosts, group);
    part->hosts = hosts;
    part->count = count;
    return part;
}

/* What -m and the "!" marks make of a host, as a number below ROLES. */
static guint role_of(const ScEvaluation *eval, guint host)
{
    if (!sc_host_set_has(eval->chosen_hosts, host))
        return 0;
    if (!eval->first_hosts.marked)
        return 1;
    return 1 + sc_host_set_has(eval->first_hosts.marked, host) +
           (sc_host_set_has(eval->first_hosts.only_marked, host) == SC_YES);
}

/* The latest of `candidates` whose hosts are in just the same of the sets as `host`; or NULL. */
static ScCandidate *find_alike(Finder *finder, ScList candidates, guint host)
{
    ScList sets = finder->sets;
    for (guint back = 1; back <= MIN(candidates.length, MOST_COMPARED); back++) {
        ScCandidate *candidate = candidates.items[candidates.length - back];
        if (candidate->in_limits != finder->in_limits[finder->family])
            continue;
        guint *at = &finder->next_set;
        guint agreed = 0;
        for (; agreed < sets.length && sc_host_set_has(sets.items[*at], host) ==
                                           sc_host_set_has(sets.items[*at], candidate->host);
             agreed++)
            *at = *at + 1 < sets.length ? *at + 1 : 0;
        sc_work_add(finder->eval->work, agreed + 1, 3);
        if (agreed == sets.length)
            return candidate;
    }
    return NULL;
}

static ScList sets_that_matter(const ScEvaluation *eval, ScList caps)
{
    const ScHostSet *own[] = {eval->queue_hosts, eval->chosen_hosts, eval->first_hosts.marked,
                              eval->first_hosts.only_marked};
    ScList sets = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++) {
        if (own[i])
            sc_list_add(eval->arena, &sets, own[i]);
    }
    SC_EACH (const ScCap, cap, caps) {
        if (cap->limit->hosts && !sc_limit_has_whole_families(eval, cap->limit))
            sc_list_add(eval->arena, &sets, cap->limit->hosts);
    }
    const ScList lists[] = {eval->state->host_partitions, eval->state->guaranteed_pools};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++) {
        SC_EACH (const ScHostPool, pool, lists[i]) {
            if (pool->hosts)
                sc_list_add(eval->arena, &sets, pool->hosts);
        }
    }
    return sets;
}

static const Kind *kind_of(Finder *finder, const ScHostFamily *family)
{
    Kind *kind = &finder->kinds[family->kind->index];
    if (!kind->candidates) {
        kind->sizes = sc_size_classes(finder->size_tests, family->kind);
        kind->candidates = SC_NEW_ARRAY(finder->eval->arena, ScList, kind->sizes.count);
    }
    return kind;
}

/* The candidate that `group` belongs to, which is added if it is new. */
static ScCandidate *candidate_for(Finder *finder, const Kind *kind, const ScAlikeHosts *group)
{
    ScList *known = &kind->candidates[kind->sizes.of[group->size]];
    sc_work_add(finder->eval->work, 1, 100);
    ScCandidate *candidate = find_alike(finder, *known, *group->hosts);
    if (!candidate) {
        candidate = add_candidate(finder, group->spec, *group->hosts);
        candidate->in_limits = finder->in_limits[finder->family];
        sc_list_add(finder->eval->arena, known, candidate);
    }
    return candidate;
}

static void join_group(Finder *finder, const Kind *kind, const ScAlikeHosts *group)
{
    ScCandidate *candidate = candidate_for(finder, kind, group);
    sc_host_spec_raise(candidate->spec, group->spec);
    sc_candidate_add(finder->eval->arena, candidate, group);
}

/* Each host that the request names becomes its own candidate. The rest are split by their role. */
static void split_group(Finder *finder, const Kind *kind, const ScAlikeHosts *group)
{
    ScEvaluation *eval = finder->eval;
    guint *sorted[ROLES] = {0};
    guint counts[ROLES] = {0};
    if (!sc_spend(eval, group->count + 4, 25))
        return;
    for (guint *host = group->hosts; host < group->hosts + group->count; host++) {
        void *share = NULL;
        if (g_hash_table_lookup_extended(finder->named, GUINT_TO_POINTER(*host + 1), NULL,
                                         &share) ||
            (finder->tests_names && eval->state->hosts[*host].name_truncated &&
             !eval->state->from_hosts_option)) {
            ScCandidate *candidate = add_candidate(finder, group->spec, *host);
            candidate->pinned = share ? ((const ScHostShare *)share)->tasks : SC_OPEN;
            sc_candidate_add(eval->arena, candidate, part_of(eval->arena, group, host, 1));
            continue;
        }
        guint role = role_of(eval, *host);
        if (!sorted[role])
            sorted[role] = SC_NEW_ARRAY(eval->arena, guint, group->count);
        sorted[role][counts[role]++] = *host;
    }
    for (guint role = 0; role < ROLES; role++) {
        if (sorted[role])
            join_group(finder, kind, part_of(eval->arena, group, sorted[role], counts[role]));
    }
}

/* For a request that names hosts, which may be any part of a family. */
static void split_families(Finder *finder)
{
    ScList families = finder->eval->state->host_families;
    for (; finder->family < families.length; finder->family++) {
        const ScHostFamily *family = families.items[finder->family];
        const Kind *kind = kind_of(finder, family);
        SC_EACH (const ScAlikeHosts, group, family->groups)
            split_group(finder, kind, group);
    }
}

static void join_family(Finder *finder, const ScHostFamily *family)
{
    if (sc_work_is_spent(finder->eval->work))
        return;
    const Kind *kind = kind_of(finder, family);
    if (kind->sizes.count > 1) {
        SC_EACH (const ScAlikeHosts, group, family->groups)
            join_group(finder, kind, group);
        return;
    }
    ScCandidate *candidate = candidate_for(finder, kind, sc_list_first(family->groups));
    sc_host_spec_raise(candidate->spec, &family->largest);
    sc_list_add(finder->eval->arena, &candidate->group_lists, &family->groups);
    candidate->count += family->count;
}

/* Joins the families that differ only in the queues and limits of other jobs. */
static void join_families(Finder *finder)
{
    const ScEvaluation *eval = finder->eval;
    ScCandidate *outside = NULL; /* all hosts outside the queue */
    for (; finder->family < eval->state->host_families.length; finder->family++) {
        const ScHostFamily *family = eval->state->host_families.items[finder->family];
        if (eval->state->compute_units.length || sc_host_set_has(eval->queue_hosts, family->host)) {
            join_family(finder, family);
            continue;
        }
        outside = outside ? outside : add_candidate(finder, &family->largest, family->host);
        outside->count += family->count;
    }
}

static void note_host_name(const ScExpr *expr, void *data)
{
    Finder *finder = data;
    ScComparison test;
    if (!sc_expr_comparison(expr, &test) || strcmp(test.name->text, "hname") != 0 ||
        !test.value->text)
        return;
    finder->tests_names = TRUE;
    guint host = sc_state_host(finder->eval->state, test.value->text);
    finder->unknown_name |= host == SC_UNLISTED;
    if (host == SC_UNLISTED)
        return;
    if (!g_hash_table_contains(finder->named, GUINT_TO_POINTER(host + 1)))
        g_hash_table_insert(finder->named, GUINT_TO_POINTER(host + 1), NULL);
    if (!sc_value_matches("hname", finder->eval->state->hosts[host].name, test.value->text))
        g_hash_table_insert(finder->aliases, GUINT_TO_POINTER(host + 1), (char *)test.value->text);
}

/* Whether the clause tests hname with a name that is taken for an alias of some host. */
static gboolean note_host_names(Finder *finder, const ScExpr *clause)
{
    finder->unknown_name = FALSE;
    sc_expr_walk(clause, note_host_name, finder);
    return finder->unknown_name && sc_reading(finder->eval, SC_RULE_NO_OTHER_NAMES);
}

/* In the old syntax, -name means !name. NULL for its other forms, which then rule out no host. */
static const ScExpr *clause_as_read(ScEvaluation *eval, const ScExpr *clause)
{
    if (!sc_select_in_old_syntax(eval, clause))
        return clause;
    if (clause->kind != SC_EXPR_SIGNED || clause->operand->kind != SC_EXPR_NAME)
        return NULL;
    ScExpr *negated = SC_COPY(eval->arena, ScExpr, clause);
    negated->text = g_strdelimit(sc_strdup(eval->arena, clause->text), "-", '!');
    return negated;
}

static ScHostSpec *unknown_spec(ScArena *arena)
{
    ScHostSpec *spec = SC_NEW(arena, ScHostSpec);
    sc_host_spec_init(spec);
    return spec;
}

ScCandidates sc_unknown_candidates(ScEvaluation *eval, const ScPlan *plan)
{
    ScArena *arena = eval->arena;
    ScCandidate anywhere = {unknown_spec(arena), SC_UNLISTED, G_MAXINT32, SC_OPEN,
                            .stage = SC_NEW_ARRAY(arena, guint, plan->terms.length)};
    for (guint i = 0; i < plan->terms.length; i++)
        anywhere.stage[i] = SC_ELIGIBLE;
    return (ScCandidates){sc_list_of(arena, SC_COPY(arena, ScCandidate, &anywhere)),
                          SC_NEW_ARRAY(arena, ScList, plan->terms.length), TRUE};
}

static int by_place(const void *a, const void *b, void *data)
{
    const ScClusterState *state = data;
    const ScCandidate *x = *(ScCandidate *const *)a;
    const ScCandidate *y = *(ScCandidate *const *)b;
    guint types = state->compute_units.length ? state->compute_unit_types.length : 0;
    for (guint type = types; type > 0; type--) {
        guint first = sc_state_compute_unit(state, x->spec->compute_unit, type - 1);
        guint second = sc_state_compute_unit(state, y->spec->compute_unit, type - 1);
        if (first != second)
            return first < second ? -1 : 1;
    }
    return (x->host > y->host) - (x->host < y->host);
}

void sc_sort_candidates(const ScClusterState *state, ScList candidates)
{
    g_qsort_with_data(candidates.items, (int)candidates.length, sizeof(void *), by_place,
                      (void *)state);
}

/* Whether all hosts of the queue are in other clusters. */
static gboolean has_only_remote_hosts(const ScEvaluation *eval)
{
    const ScQueueConfig *queue = eval->queue;
    if (!queue || !(queue->forwards || queue->borrows))
        return FALSE;
    SC_EACH (const ScHostFamily, family, eval->state->host_families) {
        if (sc_host_set_has(eval->queue_hosts, family->host))
            return FALSE;
    }
    return TRUE;
}

static void add_unlisted(Finder *finder)
{
    ScCandidate *unlisted = add_candidate(finder, unknown_spec(finder->eval->arena), SC_UNLISTED);
    unlisted->count = G_MAXINT32;
    for (guint i = 0; i < finder->plan->terms.length; i++)
        finder->found.open |= unlisted->stage[i] == SC_ELIGIBLE;
}

ScCandidates sc_find_candidates(ScEvaluation *eval, const ScPlan *plan, ScList caps)
{
    const ScClusterState *state = eval->state;
    if (!state->host_count || (gsize)plan->terms.length * state->alike_hosts.length > MOST_PAIRS ||
        has_only_remote_hosts(eval) || !sc_spend(eval, state->host_families.length, 15))
        return sc_unknown_candidates(eval, plan);
    g_autoptr(GHashTable) named = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) aliases = g_hash_table_new(NULL, NULL);
    Finder finder = {eval, plan, .named = named, .aliases = aliases,
                     .found.clauses = SC_NEW_ARRAY(eval->arena, ScList, plan->terms.length)};
    SC_EACH (const ScHostShare, share, eval->request->hostfile) {
        guint host = sc_state_host(state, share->host);
        if (host == SC_UNLISTED || state->from_hosts_option)
            return sc_unknown_candidates(eval, plan);
        g_hash_table_insert(named, GUINT_TO_POINTER(host + 1), (void *)share);
    }
    for (guint i = 0; i < plan->terms.length; i++) {
        const ScExpr *select = sc_plan_term(plan, i)->simple->select;
        if (!select)
            continue;
        ScList clauses = {0};
        sc_expr_clauses(eval->arena, select, &clauses);
        SC_EACH (const ScExpr, clause, clauses) {
            const ScExpr *test =
                note_host_names(&finder, clause) ? NULL : clause_as_read(eval, clause);
            if (test)
                sc_list_add(eval->arena, &finder.found.clauses[i], test);
        }
    }
    for (guint i = 0; i < plan->terms.length; i++)
        sc_list_add(eval->arena, &finder.clauses,
                    sc_clauses_new(eval->arena, finder.found.clauses[i]));
    finder.sets = sets_that_matter(eval, caps);
    finder.in_limits = sc_hash_limit_sets(eval, caps);
    finder.size_tests = sc_size_tests(eval, plan, caps);
    finder.kinds = SC_NEW_ARRAY(eval->arena, Kind, state->host_kinds.length);
    if (finder.tests_names || eval->chosen_hosts || eval->first_hosts.marked)
        split_families(&finder);
    else
        join_families(&finder);
    if (!sc_spend(eval, finder.found.all.length, 150))
        return sc_unknown_candidates(eval, plan);
    sc_sort_candidates(state, finder.found.all);
    if (!state->hosts_listed)
        add_unlisted(&finder);
    return finder.found;
}
