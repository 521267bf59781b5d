#include "brute_force.h"

typedef struct {
    const World *world;
    const Branch *branch;
    int tasks[MOST_TERMS][MOST_HOSTS];
    Truth *truth;
} Deal;

static int cpus(const Host *host)
{
    return host->sockets * host->cores;
}

static int cores_of_task(const Term *term, const Host *host)
{
    if (term->affinity == SOCKET || term->affinity == NUMA)
        return term->affinity == SOCKET || host->numa > 1 ? host->cores : cpus(host);
    return term->affinity == PLAIN ? 1 : term->cores;
}

/* Gives the tasks to sockets one by one. Returns how many sockets they use when packed, or 0 if
 * they do not fit. */
static int sockets_touched(const Term *term, const Host *host, int tasks)
{
    int touched = 0;
    for (int room = 0; tasks > 0; tasks--) {
        if (room < term->cores || term->affinity == OWN_SOCKET) {
            touched++;
            room = host->cores;
        }
        room -= term->cores;
        if (room < 0 || touched > host->sockets)
            return 0;
    }
    return touched;
}

static gboolean keeps_span(const Deal *deal, const Term *term, const int *tasks)
{
    int used = 0;
    int short_hosts = 0;
    for (int h = 0; h < deal->world->host_count; h++) {
        int tile = term->span == PTILE_MXJ ? cpus(&deal->world->hosts[h]) : term->tile;
        used += tasks[h] > 0;
        short_hosts += tasks[h] > 0 && tasks[h] < tile;
        if (term->span == BLOCK ? tasks[h] % tile != 0 : term->span >= PTILE && tasks[h] > tile)
            return FALSE;
    }
    return term->span == ONE_HOST
               ? used == 1
               : (term->span != PTILE && term->span != PTILE_MXJ) || short_hosts <= 1;
}

static gboolean keeps_racks(const Deal *deal, const Term *term, const int *tasks)
{
    int in_rack[RACKS] = {0};
    for (int h = 0; h < deal->world->host_count; h++)
        in_rack[deal->world->hosts[h].rack] += tasks[h];
    int used = 0;
    int short_racks = 0;
    ScRange ranges = {NONE, 0};
    for (int rack = 0; rack < RACKS; rack++) {
        used += in_rack[rack] > 0;
        short_racks += in_rack[rack] > 0 && in_rack[rack] < term->cu_value;
        ranges = in_rack[rack] ? sc_range_cover(ranges, sc_exactly(in_rack[rack])) : ranges;
    }
    return term->cu == MAXCUS   ? used <= term->cu_value
           : term->cu == USABLE ? short_racks <= 1
                                : term->cu != BALANCE || ranges.max - ranges.min <= 1;
}

static gboolean keeps_terms(const Deal *deal)
{
    guint all_models = 0;
    for (int t = 0; t < deal->branch->term_count; t++) {
        const Term *term = &deal->branch->terms[t];
        guint models = 0;
        gboolean has_first_host = term->method != FOR_JOB;
        for (int h = 0; h < deal->world->host_count; h++) {
            const Host *host = &deal->world->hosts[h];
            if (!deal->tasks[t][h])
                continue;
            gboolean in_sockets = term->affinity == CORES_IN_SOCKET || term->affinity >= OWN_SOCKET;
            if ((term->ib && !host->ib) ||
                (in_sockets && !sockets_touched(term, host, deal->tasks[t][h])))
                return FALSE;
            models |= 1U << host->model;
            has_first_host |= host->memory >= term->memory;
        }
        all_models |= models;
        if ((term->same && models == 3) || !has_first_host ||
            !keeps_span(deal, term, deal->tasks[t]) || !keeps_racks(deal, term, deal->tasks[t]))
            return FALSE;
    }
    return !deal->branch->same || all_models != 3;
}

/* Empty if the host cannot hold its tasks. */
static ScRange charge_of_host(const Deal *deal, int h, int *memory)
{
    const Host *host = &deal->world->hosts[h];
    ScRange charge = {0, 0};
    int cores = 0;
    *memory = 0;
    for (int t = 0; t < deal->branch->term_count; t++) {
        const Term *term = &deal->branch->terms[t];
        int tasks = deal->tasks[t][h];
        cores += tasks * cores_of_task(term, host);
        *memory +=
            term->memory * (term->method == FOR_TASK ? tasks : term->method == FOR_HOST && tasks);
        charge = term->affinity != WHOLE_SOCKETS
                     ? sc_exactly(cores)
                     : sc_range_multiply(
                           (ScRange){sockets_touched(term, host, tasks), MIN(tasks, host->sockets)},
                           sc_exactly(host->cores));
    }
    if (cores > cpus(host) || *memory > host->memory)
        return (ScRange){1, 0};
    return deal->world->exclusive && cores ? sc_exactly(cpus(host)) : charge;
}

/* The most slots within the limits, if the hosts from `h` on may each take any number of whole
 * sockets in their range of `charges`. -1 if the limits allow none. */
static gint64 most_slots(const World *world, const ScRange *charges, int h, gint64 slots,
                         gint64 pooled)
{
    if (h == world->host_count)
        return slots <= world->user_slots && pooled <= world->pool_slots ? slots : -1;
    const Host *host = &world->hosts[h];
    gint64 most = -1;
    for (gint64 own = charges[h].min; own <= MIN(charges[h].max, world->host_slots);
         own += host->cores) {
        gint64 all =
            most_slots(world, charges, h + 1, slots + own, pooled + (host->pooled ? own : 0));
        most = MAX(most, all);
    }
    return most;
}

static int gpus_of_term(const Deal *deal, int t, int h)
{
    const Term *term = &deal->branch->terms[t];
    return term->gpus * (term->gpus_for_task ? deal->tasks[t][h] : deal->tasks[t][h] > 0);
}

/* Whether the terms from `t` on can each pick their GPUs from those that are left on host `h`. */
static gboolean finds_gpus(const Deal *deal, int t, int h, int small, int large)
{
    if (small < 0 || large < 0 || t == deal->branch->term_count)
        return small >= 0 && large >= 0;
    int kind = deal->branch->terms[t].gpu_kind;
    int wanted = gpus_of_term(deal, t, h);
    for (int own_small = 0; own_small <= wanted; own_small++) {
        gboolean suits = kind == ANY_GPU || own_small == (kind == SMALL_BY_MODEL ? wanted : 0);
        if (suits && finds_gpus(deal, t + 1, h, small - own_small, large - (wanted - own_small)))
            return TRUE;
    }
    return FALSE;
}

/* The GPUs of the whole job; -1 if a host lacks them. */
static int count_gpus(const Deal *deal, gboolean *within_limits)
{
    const World *world = deal->world;
    int all = 0;
    int pooled = 0;
    int fullest = 0;
    for (int h = 0; h < world->host_count; h++) {
        const Host *host = &world->hosts[h];
        if (!finds_gpus(deal, 0, h, host->gpus[SMALL_GPU], host->gpus[LARGE_GPU]))
            return -1;
        int own = 0;
        for (int t = 0; t < deal->branch->term_count; t++)
            own += gpus_of_term(deal, t, h);
        all += own;
        pooled += host->pooled ? own : 0;
        fullest = MAX(fullest, own);
    }
    *within_limits =
        all <= world->user_gpus && fullest <= world->host_gpus && pooled <= world->pool_gpus;
    return all;
}

static void judge_deal(const Deal *deal)
{
    const World *world = deal->world;
    ScRange slots = {0, 0};
    gint64 hosts = 0;
    gint64 memory = 0;
    ScRange charges[MOST_HOSTS] = {0};
    for (int h = 0; h < world->host_count; h++) {
        int reserved = 0;
        ScRange charge = charge_of_host(deal, h, &reserved);
        if (sc_range_is_empty(charge))
            return;
        slots = sc_range_add(slots, charge);
        hosts += charge.max > 0;
        memory += reserved;
        charges[h] = charge;
    }
    gboolean gpus_allowed = FALSE;
    int gpus = count_gpus(deal, &gpus_allowed);
    if (gpus < 0 || !keeps_terms(deal))
        return;
    for (int t = 0; t < deal->branch->term_count; t++)
        memory += deal->branch->terms[t].method == FOR_JOB ? deal->branch->terms[t].memory : 0;
    Truth *truth = deal->truth;
    truth->slots = truth->any ? sc_range_cover(truth->slots, slots) : slots;
    truth->hosts = truth->any ? sc_range_cover(truth->hosts, sc_exactly(hosts)) : sc_exactly(hosts);
    truth->memory =
        truth->any ? sc_range_cover(truth->memory, sc_exactly(memory)) : sc_exactly(memory);
    truth->gpus = truth->any ? sc_range_cover(truth->gpus, sc_exactly(gpus)) : sc_exactly(gpus);
    truth->any = TRUE;
    gint64 grant = most_slots(world, charges, 0, 0, 0);
    if (grant >= 0 && gpus_allowed && memory <= world->memory && hosts <= world->host_limit) {
        truth->within_limits = TRUE;
        truth->grant = MAX(truth->grant, grant);
    }
}

static void deal_tasks(Deal *deal, int term, int host, int left, int rest)
{
    if (host < deal->world->host_count) {
        for (int tasks = host + 1 < deal->world->host_count ? 0 : left; tasks <= left; tasks++) {
            deal->tasks[term][host] = tasks;
            deal_tasks(deal, term, host + 1, left - tasks, rest);
        }
    } else if (term + 1 < deal->branch->term_count) {
        deal_tasks(deal, term + 1, 0, rest, 0);
    } else {
        judge_deal(deal);
    }
}

Truth enumerate(const World *world)
{
    Truth truth = {0};
    for (const Branch *branch = world->branches; branch < world->branches + world->branch_count;
         branch++) {
        int counted = branch->terms[0].count;
        for (int tasks = world->least; tasks <= world->most; tasks++)
            deal_tasks(&(Deal){.world = world, .branch = branch, .truth = &truth}, 0, 0,
                       counted ? counted : tasks, tasks - counted);
    }
    return truth;
}
