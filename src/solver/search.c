/* Dynamic programming over the hosts, one at a time. A state holds all that later hosts need to
 * know about the earlier ones, such as the tasks placed and the amount of each job cap used. Each
 * new host is tried with every number of tasks in every state. Equal states are merged, and keep
 * the range of slots, hosts and resources with which they can be reached. The search gives up after
 * MOST_TRIES steps, or sooner if the job has many alternatives. */
#include "solver/methods.h"

#include <math.h>
#include <string.h>

enum {
    MOST_TRIES = 400000,
    MOST_TRIES_OF_JOB = 8 * MOST_TRIES,
    FEW_TRIES = 2000,     /* for a search when the work is nearly spent */
    STEPS_PER_FIELD = 12, /* of the key, for each try */
    STEPS_PER_UNIT = 1024
};

/* A state's key has these fields for each term, then the job's `same` number, then the amount used
 * of each job cap. A field that a term does not need stays 0, and so makes no new states.
 * COUNTED_HOSTS counts all hosts if their number is limited, else those with less than a tile. */
enum {
    PLACED,
    COUNTED_HOSTS,
    HAS_FIRST_HOST,
    SAME,
    IN_UNIT,
    UNITS,
    SHORT_UNITS,
    LOWEST,
    HIGHEST,
    TERM_FIELDS
};
enum { LONGEST_KEY = SC_MOST_JOINT_TERMS * TERM_FIELDS + 1 + SC_MOST_JOINT_CAPS };

typedef struct State {
    const struct State *parent;
    guint host_class;   /* of the host that led here from the parent */
    guint length, hash; /* of the key */
    ScRange slots, hosts;
    ScInterval amounts[SC_MEASURED_RESOURCES];
    gint64 key[];
} State;

typedef struct {
    const ScProblem *problem;
    ScArena *arena;
    GHashTable *states, *fresh;
    State *draft;
    gint64 tries, most_tries;
    gint64 tasks[SC_MOST_JOINT_TERMS];
    gboolean counts_units; /* each number of exclusive units on a host is tried by itself */
} Search;

/* For a state whose key has changed. */
static State *hashed(State *state)
{
    guint64 hash = 0;
    for (guint i = 0; i < state->length; i++)
        hash = (hash + (guint64)state->key[i]) * 1000003;
    state->hash = (guint)(hash ^ hash >> 32);
    return state;
}

static guint hash_state(const void *state)
{
    return ((const State *)state)->hash;
}

static gboolean same_state(const void *a, const void *b)
{
    const State *x = a;
    return memcmp(x->key, ((const State *)b)->key, x->length * sizeof(gint64)) == 0;
}

static gsize size_of(const State *state)
{
    return sizeof *state + state->length * sizeof(gint64);
}

static gint64 *fields_of(State *state, guint term)
{
    return state->key + (gsize)term * TERM_FIELDS;
}

static gint64 placed(const State *state, guint term)
{
    return state->key[(gsize)term * TERM_FIELDS + PLACED];
}

static void widen(State *state, const State *other)
{
    state->slots = sc_range_cover(state->slots, other->slots);
    state->hosts = sc_range_cover(state->hosts, other->hosts);
    for (int i = 0; i < SC_MEASURED_RESOURCES; i++)
        state->amounts[i] = (ScInterval){MIN(state->amounts[i].min, other->amounts[i].min),
                                         MAX(state->amounts[i].max, other->amounts[i].max)};
}

static void keep(Search *search, GHashTable *table, State *state, gboolean copy)
{
    State *known = g_hash_table_lookup(table, state);
    if (known)
        widen(known, state);
    else
        g_hash_table_add(table, copy ? sc_arena_copy(search->arena, state, size_of(state)) : state);
}

static gboolean agree(gint64 *chosen, guint same)
{
    *chosen = *chosen ? *chosen : same;
    return *chosen == same;
}

/* Gives `tasks` of a term to one host. FALSE if the layout does not allow that. */
static gboolean advance_term(const ScProblemTerm *term, const ScTermFit *fit, gint64 *fields,
                             gint64 tasks)
{
    ScLayout layout = term->layout;
    gint64 tile = layout.kind == SC_TILED_BY_HOST ? fit->tile : layout.tile;
    gboolean tiled = layout.kind == SC_TILED || layout.kind == SC_TILED_BY_HOST;
    fields[PLACED] += tasks;
    fields[COUNTED_HOSTS] += layout.hosts || (tiled && tasks < tile);
    fields[HAS_FIRST_HOST] |= fit->can_be_first;
    fields[IN_UNIT] += sc_term_has_compute_unit_rules(term) ? tasks : 0;
    return tasks <= tile && fields[COUNTED_HOSTS] <= MAX(layout.hosts, 1) &&
           agree(&fields[SAME], fit->same);
}

static gboolean advance_job_caps(Search *search, guint host_class, gint64 slots, gint64 *taken)
{
    const ScProblem *problem = search->problem;
    for (guint i = 0; i < problem->job_cap_count; i++) {
        const ScJobCap *job_cap = &problem->job_caps[i];
        if (!sc_job_cap_counts(job_cap, host_class))
            continue;
        double amount = job_cap->measure == SC_JOB_CAP_SLOTS
                            ? (double)slots
                            : sc_class_takes(problem, &problem->classes[host_class], search->tasks,
                                             job_cap->measure);
        double total = (double)taken[i] + floor(amount * STEPS_PER_UNIT);
        if (sc_exceeds(total / STEPS_PER_UNIT + sc_job_cap_once(problem, job_cap), job_cap->amount))
            return FALSE;
        taken[i] = (gint64)MIN(total, 9e18);
    }
    return TRUE;
}

static void try_charge(Search *search, const State *from, guint index, ScRange slots)
{
    const ScProblem *problem = search->problem;
    const ScHostClass *host_class = &problem->classes[index];
    State *next = memcpy(search->draft, from, size_of(from));
    gboolean any = FALSE;
    for (guint i = 0; i < problem->term_count; i++) {
        if (!search->tasks[i])
            continue;
        any = TRUE;
        if (!advance_term(&problem->terms[i], &host_class->fits[i], fields_of(next, i),
                          search->tasks[i]))
            return;
    }
    gint64 *shared = fields_of(next, problem->term_count);
    if (!any || !sc_class_holds(problem, host_class, search->tasks) ||
        !agree(shared, host_class->same) || !advance_job_caps(search, index, slots.min, shared + 1))
        return;
    next->parent = from;
    next->host_class = index;
    next->slots = sc_range_add(from->slots, slots);
    next->hosts = sc_range_add(from->hosts, sc_exactly(1));
    for (int resource = 0; resource < SC_MEASURED_RESOURCES; resource++) {
        double added = sc_class_takes(problem, host_class, search->tasks, resource);
        for (guint i = 0; i < problem->term_count; i++)
            added += search->tasks[i] && !placed(from, i) ? problem->terms[i].per_job[resource] : 0;
        next->amounts[resource].min += added;
        next->amounts[resource].max += added;
    }
    keep(search, search->fresh, hashed(next), TRUE);
}

static void try_host(Search *search, const State *from, guint index)
{
    const ScHostClass *host_class = &search->problem->classes[index];
    ScRange slots = sc_class_charge(search->problem, host_class, search->tasks);
    gint64 unit = 0;
    guint present = 0;
    for (guint i = 0; search->counts_units && i < search->problem->term_count; i++) {
        present += search->tasks[i] > 0;
        unit = search->tasks[i] ? host_class->fits[i].charge.unit_slots : unit;
    }
    /* How terms would share exclusive units is not known. */
    if (present != 1 || !unit || slots.max == SC_OPEN) {
        try_charge(search, from, index, slots);
        return;
    }
    for (gint64 charge = slots.min; charge <= slots.max; charge += unit - charge % unit) {
        search->tries++;
        try_charge(search, from, index, sc_exactly(charge));
    }
}

static gint64 most_on_host(const ScProblemTerm *term, const ScTermFit *fit)
{
    return MIN(MIN(fit->tasks, term->tasks.max), term->layout.tile);
}

static void try_task_counts(Search *search, const State *from, guint host_class, guint index)
{
    const ScProblem *problem = search->problem;
    if (index == problem->term_count) {
        search->tries++;
        try_host(search, from, host_class);
        return;
    }
    const ScProblemTerm *term = &problem->terms[index];
    gint64 most = MIN(most_on_host(term, &problem->classes[host_class].fits[index]),
                      term->tasks.max - placed(from, index));
    gint64 first =
        term->layout.kind == SC_ON_ONE_HOST ? MAX(term->tasks.min, 1) : term->layout.block;
    for (gint64 tasks = 0; tasks <= most && search->tries <= search->most_tries;
         tasks += tasks ? term->layout.block : first) {
        search->tasks[index] = tasks;
        try_task_counts(search, from, host_class, index + 1);
    }
}

static void add_host(Search *search, guint host_class)
{
    GHashTableIter iter;
    void *state = NULL;
    for (g_hash_table_iter_init(&iter, search->states);
         g_hash_table_iter_next(&iter, &state, NULL);)
        try_task_counts(search, state, host_class, 0);
    for (g_hash_table_iter_init(&iter, search->fresh); g_hash_table_iter_next(&iter, &state, NULL);)
        keep(search, search->states, state, FALSE);
    g_hash_table_remove_all(search->fresh);
}

static gboolean close_unit(const ScProblemTerm *term, gint64 *fields)
{
    gint64 tasks = fields[IN_UNIT];
    if (!tasks)
        return TRUE;
    fields[IN_UNIT] = 0;
    fields[UNITS] += term->max_compute_units > 0;
    fields[SHORT_UNITS] += tasks < term->usable_tasks;
    if (term->balance) {
        fields[LOWEST] = fields[LOWEST] ? MIN(fields[LOWEST], tasks) : tasks;
        fields[HIGHEST] = MAX(fields[HIGHEST], tasks);
    }
    return fields[UNITS] <= term->max_compute_units && fields[SHORT_UNITS] <= 1 &&
           fields[HIGHEST] - fields[LOWEST] <= 1;
}

/* Applies the rules of each compute unit that ends between `last` and `next`, which may be NULL. */
static void close_units(Search *search, const ScHostClass *last, const ScHostClass *next)
{
    const ScProblem *problem = search->problem;
    for (guint i = 0; i < problem->term_count; i++) {
        if (!sc_term_has_compute_unit_rules(&problem->terms[i]) ||
            (next && next->fits[i].compute_unit == last->fits[i].compute_unit))
            continue;
        g_autofree void **states = g_hash_table_get_keys_as_array(search->states, NULL);
        for (void **state = states; *state; state++) {
            search->tries++;
            if (close_unit(&problem->terms[i], fields_of(*state, i)))
                keep(search, search->fresh, hashed(*state), FALSE);
        }
        GHashTable *spent = search->states;
        search->states = search->fresh;
        search->fresh = spent;
        g_hash_table_remove_all(spent);
    }
}

static gboolean is_complete(const ScProblem *problem, State *state)
{
    for (guint i = 0; i < problem->term_count; i++) {
        const gint64 *fields = fields_of(state, i);
        const ScProblemTerm *term = &problem->terms[i];
        if (fields[PLACED] < term->tasks.min || (fields[PLACED] && !fields[HAS_FIRST_HOST]) ||
            fields[COUNTED_HOSTS] < MIN(term->layout.least_hosts, fields[PLACED]))
            return FALSE;
    }
    return TRUE;
}

static ScList trace_placement(ScArena *arena, const ScProblem *problem, const State *state)
{
    ScList allocations = {0};
    for (; state->parent; state = state->parent) {
        ScClassAllocation allocation = {state->host_class, 1, {0}};
        for (guint i = 0; i < problem->term_count; i++)
            allocation.tasks[i] = placed(state, i) - placed(state->parent, i);
        ScClassAllocation *last = sc_list_last(allocations);
        if (last && last->host_class == allocation.host_class &&
            memcmp(last->tasks, allocation.tasks, sizeof allocation.tasks) == 0)
            last->count++;
        else
            sc_list_add(arena, &allocations, SC_COPY(arena, ScClassAllocation, &allocation));
    }
    return allocations;
}

static ScSearchResult make_result(Search *search, ScArena *arena)
{
    const ScProblem *problem = search->problem;
    const State *smallest = NULL;
    g_autofree void **states = g_hash_table_get_keys_as_array(search->states, NULL);
    for (void **entry = states; *entry; entry++) {
        State *state = *entry;
        if (!is_complete(problem, state))
            continue;
        if (smallest)
            widen(search->draft, state);
        else
            *search->draft = *state;
        if (!smallest ||
            placed(state, problem->term_count - 1) < placed(smallest, problem->term_count - 1))
            smallest = state;
    }
    if (!smallest)
        return (ScSearchResult){.feasible = SC_NO};
    ScSearchResult found = {SC_YES, search->draft->slots, search->draft->hosts,
                            .allocations = trace_placement(arena, problem, smallest)};
    memcpy(found.amounts, search->draft->amounts, sizeof found.amounts);
    return found;
}

/* Whether two classes are equal for this job. Resources beyond what it could use do not count. */
static gboolean interchangeable(const ScProblem *problem, guint a, guint b)
{
    const ScHostClass *x = &problem->classes[a];
    const ScHostClass *y = &problem->classes[b];
    gint64 fullest[SC_MOST_JOINT_TERMS] = {0};
    for (guint i = 0; i < problem->term_count; i++) {
        const ScTermFit *f = &x->fits[i];
        const ScTermFit *g = &y->fits[i];
        fullest[i] = most_on_host(&problem->terms[i], f);
        if (fullest[i] != most_on_host(&problem->terms[i], g) ||
            (fullest[i] &&
             (f->tile != g->tile || f->same != g->same || f->compute_unit != g->compute_unit ||
              f->can_be_first != g->can_be_first || f->threads != g->threads ||
              memcmp(&f->charge, &g->charge, sizeof f->charge) != 0)))
            return FALSE;
    }
    for (guint i = 0; i < problem->job_cap_count; i++) {
        if (sc_job_cap_counts(&problem->job_caps[i], a) !=
            sc_job_cap_counts(&problem->job_caps[i], b))
            return FALSE;
    }
    gboolean same_room = x->slots == y->slots && x->threads == y->threads;
    for (int i = 0; i < SC_MOST_RESOURCES; i++)
        same_room &= x->room[i] == y->room[i] ||
                     sc_class_takes(problem, x, fullest, i) <= MIN(x->room[i], y->room[i]);
    return x->same == y->same && same_room;
}

/* Finds how many hosts of each class need trying. FALSE if the search would take too long. */
static gboolean choose_hosts(const ScProblem *problem, gint64 most_tries, gint64 *hosts)
{
    const guint most_kinds = 64;
    gint64 tasks = 0;
    double states = 1;
    for (guint i = 0; i < problem->term_count; i++) {
        const ScProblemTerm *term = &problem->terms[i];
        tasks += term->tasks.max;
        gint64 skipped = term->layout.kind == SC_ON_ONE_HOST ? term->tasks.min - 1 : 0;
        states *= (double)(term->tasks.max - skipped) / (double)term->layout.block / 2 + 1;
    }
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(guint));
    double tries = 0;
    for (guint host_class = 0; host_class < problem->class_count && tries <= (double)most_tries;
         host_class++) {
        double allocations = 1;
        for (guint i = 0; i < problem->term_count; i++) {
            const ScProblemTerm *term = &problem->terms[i];
            gint64 most = most_on_host(term, &problem->classes[host_class].fits[i]);
            gint64 counts = term->layout.kind == SC_ON_ONE_HOST ? MAX(most - term->tasks.min + 1, 0)
                                                                : most / term->layout.block;
            allocations *= (double)counts + 1;
        }
        gint64 alike = 0;
        for (guint i = kinds->len;
             i > 0 && kinds->len - i < most_kinds && alike < tasks && allocations > 1; i--) {
            sc_work_add(problem->work, problem->term_count, 30);
            guint other = g_array_index(kinds, guint, i - 1);
            alike += interchangeable(problem, other, host_class) ? hosts[other] : 0;
        }
        hosts[host_class] =
            allocations > 1 ? CLAMP(tasks - alike, 0, problem->classes[host_class].count) : 0;
        if (hosts[host_class])
            g_array_append_val(kinds, host_class);
        tries += (double)hosts[host_class] * states * allocations / 2;
    }
    return tries <= (double)most_tries;
}

static ScSearchResult run(ScArena *arena, const ScProblem *problem, gboolean counts_units)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    gint64 *hosts = SC_NEW_ARRAY(scratch, gint64, problem->class_count);
    gint64 most_tries = MIN(MOST_TRIES, MOST_TRIES_OF_JOB / ((gint64)problem->others + 1));
    if (problem->work && problem->work->steps > problem->search_until)
        most_tries = MIN(most_tries, FEW_TRIES);
    if (sc_work_is_spent(problem->work) || problem->term_count > SC_MOST_JOINT_TERMS ||
        problem->job_cap_count > SC_MOST_JOINT_CAPS || !choose_hosts(problem, most_tries, hosts))
        return (ScSearchResult){.feasible = SC_MAYBE};
    g_autoptr(GHashTable) states = g_hash_table_new(hash_state, same_state);
    g_autoptr(GHashTable) fresh = g_hash_table_new(hash_state, same_state);
    State *draft = sc_arena_alloc(scratch, sizeof(State) + LONGEST_KEY * sizeof(gint64));
    Search search = {problem,
                     scratch,
                     states,
                     fresh,
                     .draft = draft,
                     .most_tries = most_tries,
                     .counts_units = counts_units};
    search.draft->length = problem->term_count * TERM_FIELDS + 1 + problem->job_cap_count;
    keep(&search, search.states, hashed(search.draft), TRUE);
    const ScHostClass *last = NULL;
    for (guint i = 0; i < problem->class_count && search.tries <= search.most_tries; i++) {
        if (last && hosts[i])
            close_units(&search, last, &problem->classes[i]);
        last = hosts[i] ? &problem->classes[i] : last;
        for (gint64 host = 0; host < hosts[i] && search.tries <= search.most_tries; host++)
            add_host(&search, i);
    }
    gboolean finished = search.tries <= search.most_tries;
    close_units(&search, last, NULL);
    sc_work_add(problem->work, search.tries * search.draft->length, STEPS_PER_FIELD);
    return finished ? make_result(&search, arena) : (ScSearchResult){.feasible = SC_MAYBE};
}

ScSearchResult sc_search(ScArena *arena, const ScProblem *problem)
{
    return run(arena, problem, FALSE);
}

ScSearchResult sc_search_units(ScArena *arena, const ScProblem *problem)
{
    return run(arena, problem, TRUE);
}
