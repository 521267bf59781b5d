/* Dynamic programming. A state is all that the remaining hosts need to know of the earlier ones;
 * each keeps the least and most slots, hosts and memory with which it can be reached. */
#include "solver/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_TRIES = 400000, MOST_TALLIES = 16, JOB_CAP_GRAIN = 1024 };

/* For each part. Those that a part has no use for stay 0, and so make no new states. */
enum { PLACED, MARKS, ANCHORED, SAME, IN_UNIT, UNITS, SHORT_UNITS, LOWEST, HIGHEST, TERM_FIELDS };
enum { LONGEST_KEY = SC_MOST_JOINT_TERMS * TERM_FIELDS + 1 + MOST_TALLIES };

typedef struct State {
    const struct State *parent;
    guint host_class; /* of the host that led here from the parent */
    guint length;
    ScRange slots, hosts;
    ScInterval memory;
    gint64 key[];
} State;

typedef struct {
    const ScProblem *problem;
    ScArena *arena;
    GHashTable *states, *fresh;
    State *draft;
    gint64 tries;
    gint64 tasks[SC_MOST_JOINT_TERMS];
} Search;

static guint hash_state(const void *data)
{
    const State *state = data;
    guint64 hash = 0;
    for (guint i = 0; i < state->length; i++)
        hash = (hash + (guint64)state->key[i]) * 1000003;
    return (guint)(hash ^ hash >> 32);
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
    state->memory = (ScInterval){MIN(state->memory.min, other->memory.min),
                                 MAX(state->memory.max, other->memory.max)};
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
    if (*chosen && *chosen != same)
        return FALSE;
    *chosen = same;
    return TRUE;
}

/* Gives `tasks` of a part to one host, if its layout allows. */
static gboolean advance_term(const ScProblemTerm *term, const ScFit *fit, gint64 *fields,
                             gint64 tasks)
{
    ScLayout layout = term->layout;
    gint64 tile = layout.kind == SC_TILED_BY_HOST ? fit->tile : layout.tile;
    gboolean tiled = layout.kind == SC_TILED || layout.kind == SC_TILED_BY_HOST;
    fields[PLACED] += tasks;
    fields[MARKS] += layout.hosts || (tiled && tasks < tile);
    fields[ANCHORED] |= fit->anchors;
    fields[IN_UNIT] += sc_term_has_compute_unit_rules(term) ? tasks : 0;
    return tasks <= tile && fields[MARKS] <= MAX(layout.hosts, 1) &&
           agree(&fields[SAME], fit->same);
}

static gboolean advance_tallies(Search *search, guint host_class, gint64 *taken)
{
    const ScProblem *problem = search->problem;
    for (guint i = 0; i < problem->job_cap_count; i++) {
        const ScJobCap *job_cap = &problem->job_caps[i];
        if (!sc_job_cap_counts(job_cap, host_class))
            continue;
        double amount =
            sc_class_takes(problem, &problem->classes[host_class], search->tasks, job_cap->measure);
        double total = (double)taken[i] + floor(amount * JOB_CAP_GRAIN);
        if (sc_exceeds(total / JOB_CAP_GRAIN + sc_job_cap_once(problem, job_cap), job_cap->amount))
            return FALSE;
        taken[i] = (gint64)MIN(total, 9e18);
    }
    return TRUE;
}

static void try_host(Search *search, const State *from, guint index)
{
    const ScProblem *problem = search->problem;
    const ScHostClass *host_class = &problem->classes[index];
    State *next = memcpy(search->draft, from, size_of(from));
    gboolean any = FALSE;
    double memory = sc_class_takes(problem, host_class, search->tasks, 0);
    for (guint i = 0; i < problem->term_count; i++) {
        if (!search->tasks[i])
            continue;
        any = TRUE;
        memory += placed(from, i) ? 0 : problem->terms[i].per_job[0];
        if (!advance_term(&problem->terms[i], &host_class->fits[i], fields_of(next, i),
                          search->tasks[i]))
            return;
    }
    gint64 *shared = fields_of(next, problem->term_count);
    if (!any || !sc_class_holds(problem, host_class, search->tasks) ||
        !agree(shared, host_class->same) || !advance_tallies(search, index, shared + 1))
        return;
    next->parent = from;
    next->host_class = index;
    next->slots = sc_range_add(from->slots, sc_class_charge(problem, host_class, search->tasks));
    next->hosts = sc_range_add(from->hosts, sc_exactly(1));
    next->memory = (ScInterval){from->memory.min + memory, from->memory.max + memory};
    keep(search, search->fresh, next, TRUE);
}

static gint64 most_on_host(const ScProblemTerm *term, const ScFit *fit)
{
    return MIN(MIN(fit->tasks, term->tasks.max), term->layout.tile);
}

static void try_shares(Search *search, const State *from, guint host_class, guint index)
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
    for (gint64 tasks = 0; tasks <= most && search->tries <= MOST_TRIES;
         tasks += tasks ? term->layout.block : first) {
        search->tasks[index] = tasks;
        try_shares(search, from, host_class, index + 1);
    }
}

static void add_host(Search *search, guint host_class)
{
    GHashTableIter iter;
    void *state = NULL;
    for (g_hash_table_iter_init(&iter, search->states);
         g_hash_table_iter_next(&iter, &state, NULL);)
        try_shares(search, state, host_class, 0);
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

/* Between two bins, or after the last (`next` is NULL), settles each unit that has ended. */
static void close_units(Search *search, const ScHostClass *last, const ScHostClass *next)
{
    const ScProblem *problem = search->problem;
    for (guint i = 0; i < problem->term_count; i++) {
        if (!sc_term_has_compute_unit_rules(&problem->terms[i]) ||
            (next && next->fits[i].unit == last->fits[i].unit))
            continue;
        GHashTableIter iter;
        void *state = NULL;
        for (g_hash_table_iter_init(&iter, search->states);
             g_hash_table_iter_next(&iter, &state, NULL);) {
            search->tries++;
            if (close_unit(&problem->terms[i], fields_of(state, i)))
                keep(search, search->fresh, state, FALSE);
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
        if (fields[PLACED] < term->tasks.min || (fields[PLACED] && !fields[ANCHORED]) ||
            fields[MARKS] < MIN(term->layout.least_hosts, fields[PLACED]))
            return FALSE;
    }
    return TRUE;
}

static ScList trace(ScArena *arena, const ScProblem *problem, const State *state)
{
    ScList shares = {0};
    for (; state->parent; state = state->parent) {
        ScShare share = {state->host_class, 1, {0}};
        for (guint i = 0; i < problem->term_count; i++)
            share.tasks[i] = placed(state, i) - placed(state->parent, i);
        ScShare *last = sc_list_last(shares);
        if (last && last->host_class == share.host_class &&
            memcmp(last->tasks, share.tasks, sizeof share.tasks) == 0)
            last->count++;
        else
            sc_list_add(arena, &shares, SC_COPY(arena, ScShare, &share));
    }
    return shares;
}

static ScSearch conclude(Search *search, ScArena *arena)
{
    const ScProblem *problem = search->problem;
    const State *smallest = NULL;
    GHashTableIter iter;
    void *entry = NULL;
    for (g_hash_table_iter_init(&iter, search->states);
         g_hash_table_iter_next(&iter, &entry, NULL);) {
        State *state = entry;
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
        return (ScSearch){.feasible = SC_NO};
    return (ScSearch){SC_YES, search->draft->slots, search->draft->hosts, search->draft->memory,
                      trace(arena, problem, smallest)};
}

/* Whether two bins are the same to this job. Room that it could never fill does not count. */
static gboolean interchangeable(const ScProblem *problem, guint a, guint b)
{
    const ScHostClass *x = &problem->classes[a];
    const ScHostClass *y = &problem->classes[b];
    gint64 fullest[SC_MOST_JOINT_TERMS] = {0};
    for (guint i = 0; i < problem->term_count; i++) {
        const ScFit *f = &x->fits[i];
        const ScFit *g = &y->fits[i];
        fullest[i] = most_on_host(&problem->terms[i], f);
        if (fullest[i] != most_on_host(&problem->terms[i], g) ||
            (fullest[i] && (f->tile != g->tile || f->same != g->same || f->unit != g->unit ||
                            f->anchors != g->anchors || f->threads != g->threads ||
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

/* How many hosts of each bin are worth trying; FALSE if the search would clearly take too long. */
static gboolean choose_hosts(const ScProblem *problem, gint64 *hosts)
{
    const guint most_kinds = 64;
    gint64 tasks = 0;
    double states = 1;
    for (guint i = 0; i < problem->term_count; i++) {
        const ScProblemTerm *term = &problem->terms[i];
        tasks += term->tasks.max;
        states *=
            (double)(term->layout.kind == SC_ON_ONE_HOST ? term->tasks.max - term->tasks.min + 1
                                                         : term->tasks.max) /
                (double)term->layout.block / 2 +
            1;
    }
    g_autoptr(GArray) kinds = g_array_new(FALSE, FALSE, sizeof(guint));
    double tries = 0;
    for (guint host_class = 0; host_class < problem->class_count && tries <= MOST_TRIES;
         host_class++) {
        double shares = 1;
        for (guint i = 0; i < problem->term_count; i++) {
            const ScProblemTerm *term = &problem->terms[i];
            gint64 most = most_on_host(term, &problem->classes[host_class].fits[i]);
            gint64 counts = term->layout.kind == SC_ON_ONE_HOST ? MAX(most - term->tasks.min + 1, 0)
                                                                : most / term->layout.block;
            shares *= (double)counts + 1;
        }
        gint64 alike = 0;
        for (guint i = kinds->len;
             i > 0 && kinds->len - i < most_kinds && alike < tasks && shares > 1; i--) {
            guint other = g_array_index(kinds, guint, i - 1);
            alike += interchangeable(problem, other, host_class) ? hosts[other] : 0;
        }
        hosts[host_class] =
            shares > 1 ? CLAMP(tasks - alike, 0, problem->classes[host_class].count) : 0;
        if (hosts[host_class])
            g_array_append_val(kinds, host_class);
        tries += (double)hosts[host_class] * states * shares / 2;
    }
    return tries <= MOST_TRIES;
}

ScSearch sc_search(ScArena *arena, const ScProblem *problem)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    gint64 *hosts = SC_NEW_ARRAY(scratch, gint64, problem->class_count);
    if (problem->term_count > SC_MOST_JOINT_TERMS || problem->job_cap_count > MOST_TALLIES ||
        !choose_hosts(problem, hosts))
        return (ScSearch){.feasible = SC_MAYBE};
    Search search = {.problem = problem,
                     .arena = scratch,
                     .states = g_hash_table_new(hash_state, same_state),
                     .fresh = g_hash_table_new(hash_state, same_state),
                     .draft =
                         sc_arena_alloc(scratch, sizeof(State) + LONGEST_KEY * sizeof(gint64))};
    search.draft->length = problem->term_count * TERM_FIELDS + 1 + problem->job_cap_count;
    keep(&search, search.states, search.draft, TRUE);
    const ScHostClass *last = NULL;
    for (guint host_class = 0; host_class < problem->class_count && search.tries <= MOST_TRIES;
         host_class++) {
        if (last && hosts[host_class])
            close_units(&search, last, &problem->classes[host_class]);
        last = hosts[host_class] ? &problem->classes[host_class] : last;
        for (gint64 i = 0; i < hosts[host_class] && search.tries <= MOST_TRIES; i++)
            add_host(&search, host_class);
    }
    gboolean finished = search.tries <= MOST_TRIES;
    close_units(&search, last, NULL);
    ScSearch found = finished ? conclude(&search, arena) : (ScSearch){.feasible = SC_MAYBE};
    g_hash_table_unref(search.states);
    g_hash_table_unref(search.fresh);
    return found;
}
