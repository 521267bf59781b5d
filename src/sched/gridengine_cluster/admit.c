#include "sched/gridengine_cluster/admit.h"

#include "base/error.h"
#include "base/text.h"

#include <math.h>

/* One instance, while a condition is tried on it. */
typedef struct {
    ScArena *arena;
    const ScGridAsk *ask;
    const ScGridInstance *instance;
    const ScGridDemand *demand; /* for a condition on a resource */
    const ScStatement *unknown; /* set with each answer SC_MAYBE: what is not known */
    double most;                /* the largest value of the resource that was too small; or -1 */
    const ScField *most_field;  /* where a queue sets that value, or NULL */
    const char *forced;         /* a forced resource that the job lacks */
    const char *environment_restriction;
} Trial;

static ScList setting(const Trial *in, const char *key)
{
    return sc_grid_setting(in->arena, in->ask->grid, in->instance, key);
}

static ScTruth unknown(Trial *in, const char *sentence, const char *text, const char *name)
{
    in->unknown = SC_SAY(in->arena, sentence, .text = text, .name = name);
    return SC_MAYBE;
}

static ScTruth unknown_group(Trial *in)
{
    return unknown(in, "the hosts of a host group (\"qconf -shgrp {name}\" shows them)", NULL,
                   in->instance->unread_group ? in->instance->unread_group : "@GROUP");
}

/* The answer for a setting of which `good` of the possible values let the job in. */
static ScTruth by_values(Trial *in, guint good, ScList values)
{
    if (good == values.length)
        return SC_YES;
    return good ? unknown_group(in) : SC_NO;
}

ScTruth sc_grid_queue_matches(const ScGrid *grid, const ScGridInstance *instance, const char *item)
{
    const char *host = strchr(item, '@');
    g_autofree char *queue = g_strndup(item, strcspn(item, "@"));
    if (instance->queue->record && !sc_grid_matches(queue, instance->queue->name, FALSE))
        return SC_NO;
    return host ? sc_grid_host_matches(grid, instance->host, host + 1) : SC_YES;
}

static ScTruth matches_any(Trial *in, ScList items)
{
    ScTruth truth = items.length ? SC_NO : SC_YES;
    SC_EACH (const char, item, items)
        truth = MAX(truth, sc_grid_queue_matches(in->ask->grid, in->instance, item));
    return truth == SC_MAYBE ? unknown_group(in) : truth;
}

static ScTruth is_asked_for(Trial *in)
{
    return matches_any(in, in->ask->queues);
}

static ScTruth may_be_master(Trial *in)
{
    /* -masterq has no effect on a job without -pe. */
    return in->ask->environment ? matches_any(in, in->ask->master_queues) : SC_YES;
}

static gboolean has_item(const char *list, const char *item)
{
    for (gsize length = 0; *list; list += length + (list[length] != '\0')) {
        length = strcspn(list, ", \t");
        if (length == strlen(item) && strncmp(list, item, length) == 0)
            return TRUE;
    }
    return FALSE;
}

static ScTruth takes_kind_of_job(Trial *in)
{
    const char *environment = in->ask->environment;
    ScList values = setting(in, environment ? "pe_list" : "qtype");
    guint good = 0;
    SC_EACH (const ScGridValue, value, values)
        good += has_item(value->text, environment ? environment : "BATCH") != 0;
    return by_values(in, good, values);
}

/* The value that the queue gives the resource: as a limit such as h_rt, or in complex_values. Of
 * several possible ones, this is the one that is best for the job, or with `only_sure` the worst.
 * A limit is for each slot, and is not used up, so it is left out unless `with_limits`. */
static ScGridValue queue_value(const Trial *in, const ScGridComplex *complex, gboolean with_limits)
{
    gboolean is_limit = with_limits && (g_str_has_prefix(complex->name, "h_") ||
                                        g_str_has_prefix(complex->name, "s_"));
    ScList values = is_limit ? setting(in, complex->name) : (ScList){0};
    gboolean is_listed = !values.length;
    values = is_listed ? setting(in, "complex_values") : values;
    ScGridValue chosen = {NULL, NULL};
    SC_EACH (const ScGridValue, value, values) {
        const char *text =
            is_listed ? sc_grid_listed_value(in->arena, value->text, complex->name) : value->text;
        if (text &&
            (!chosen.text || sc_grid_satisfies(complex, chosen.text, text) != in->ask->only_sure))
            chosen = (ScGridValue){text, value->field};
    }
    return chosen;
}

/* What a host reports changes over time, except for these. */
static gboolean is_constant(const char *name)
{
    return g_str_equal(name, "arch") || g_str_equal(name, "num_proc") ||
           g_str_has_suffix(name, "_total") || g_str_has_prefix(name, "m_");
}

/* The most that the host could ever report for a resource; NULL if that is not known. */
static const char *most_reported(const ScGridHost *host, const char *name)
{
    static const char *const totals[][2] = {{"mem_free", "mem_total"},
                                            {"virtual_free", "virtual_total"},
                                            {"swap_free", "swap_total"},
                                            {NULL, NULL}};
    return g_hash_table_lookup(host->loads,
                               sc_text_lookup(totals, name, is_constant(name) ? name : ""));
}

static gboolean falls_short(Trial *in, const char *offered, const ScField *field)
{
    double have = 0;
    if (!offered || sc_grid_satisfies(in->demand->complex, in->demand->value, offered))
        return FALSE;
    if (sc_grid_number(offered, &have) && have > in->most) {
        in->most = have;
        in->most_field = field;
    }
    return TRUE;
}

static gboolean some_host_has(const ScGrid *grid, const char *name)
{
    SC_EACH (const ScGridHost, host, grid->hosts) {
        if (g_hash_table_contains(host->values, name) || g_hash_table_contains(host->loads, name))
            return TRUE;
    }
    return FALSE;
}

/* Nothing that was read gives the resource a value for this instance. */
static ScTruth without_value(Trial *in, const char *text)
{
    const ScGrid *grid = in->ask->grid;
    const ScGridHost *host = in->instance->host;
    if (!in->instance->queue->record)
        return unknown(in, "whether a queue has {text} (\"qconf -sq QUEUE\" shows it)", text, NULL);
    if (!host->shown || !g_hash_table_size(host->loads))
        return unknown(in, "whether a host has {text} (\"qconf -se HOST\" shows it)", text, NULL);
    if (!grid->global->shown && !some_host_has(grid, in->demand->complex->name))
        return unknown(in, "whether the cluster has {text} (\"qconf -se global\" shows it)", text,
                       NULL);
    return SC_NO;
}

static ScTruth has_values(Trial *in)
{
    const ScGridComplex *complex = in->demand->complex;
    const ScGridHost *host = in->instance->host;
    const ScGridHost *global = in->ask->grid->global;
    const char *name = complex->name;
    const char *text = in->demand->text;
    ScGridValue of_queue = queue_value(in, complex, TRUE);
    const char *fixed[] = {of_queue.text, g_hash_table_lookup(host->values, name),
                           g_hash_table_lookup(global->values, name), most_reported(host, name)};
    gboolean has_value = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(fixed); i++) {
        /* Amounts must all be enough. Of other values, the nearest one replaces the rest. */
        if (has_value && g_str_equal(complex->relation, "=="))
            return SC_YES;
        if (falls_short(in, fixed[i], i ? NULL : of_queue.field))
            return SC_NO;
        has_value |= fixed[i] != NULL;
    }
    const char *now = g_hash_table_lookup(host->loads, name);
    now = now ? now : g_hash_table_lookup(global->loads, name);
    if (now && !sc_grid_satisfies(complex, in->demand->value, now))
        return unknown(in, "whether a host ever reports {text}, since that value changes", text,
                       NULL);
    if (!has_value && !now)
        return without_value(in, text);
    if (!host->shown && complex->use && complex->use != SC_GRID_PERHAPS_PER_SLOT && !fixed[2])
        return unknown(in, "how much {text} the hosts have (\"qconf -se HOST\" shows it)", name,
                       NULL);
    return SC_YES;
}

static ScTruth has_resource(Trial *in)
{
    const ScGridDemand *demand = in->demand;
    const char *name = demand->complex->name;
    if (g_str_equal(name, "hostname")) {
        ScTruth truth = sc_grid_host_matches(in->ask->grid, in->instance->host, demand->value);
        return truth == SC_MAYBE ? unknown(in, "which hosts {text} names", demand->value, NULL)
                                 : truth;
    }
    if (g_str_equal(name, "qname"))
        return sc_grid_queue_matches(in->ask->grid, in->instance, demand->value);
    if (!demand->complex->type)
        return unknown(in, "what {text} means on this cluster (\"qconf -sc\" shows it)", name,
                       NULL);
    return has_values(in);
}

static gboolean asks_for(const ScGridAsk *ask, const ScGridComplex *complex)
{
    SC_EACH (const ScGridDemand, demand, ask->demands) {
        if (demand->complex == complex && !demand->is_default)
            return TRUE;
    }
    return FALSE;
}

static ScTruth has_no_forced_resource(Trial *in)
{
    const ScGrid *grid = in->ask->grid;
    SC_EACH (const ScGridComplex, complex, grid->forced) {
        if (!asks_for(in->ask, complex) &&
            (queue_value(in, complex, TRUE).text ||
             g_hash_table_contains(in->instance->host->values, complex->name) ||
             g_hash_table_contains(grid->global->values, complex->name))) {
            in->forced = complex->name;
            return SC_NO;
        }
    }
    return SC_YES;
}

static ScTruth is_open_to_all(Trial *in)
{
    const ScGridInstance *instance = in->instance;
    if (instance->queue->restriction)
        return unknown(in, "the {text} of queue {name}", instance->queue->restriction,
                       instance->queue->name);
    if (instance->host->restriction)
        return unknown(in, "the {text} of the hosts", instance->host->restriction, NULL);
    if (in->environment_restriction)
        return unknown(in, "the {text} of parallel environment {name}", in->environment_restriction,
                       in->ask->environment);
    return instance->unread_group ? unknown_group(in) : SC_YES;
}

typedef struct {
    Trial trial;
    ScGridOffer *offer;
    ScList left; /* ScGridInstance */
    ScList funnel;
} Admission;

static void add_funnel_step(Admission *in, const ScStatement *label)
{
    g_autoptr(GHashTable) hosts = g_hash_table_new(NULL, NULL);
    SC_EACH (const ScGridInstance, instance, in->left)
        g_hash_table_add(hosts, (void *)instance->host);
    SC_ADD(in->trial.arena, &in->funnel, ScFunnelStep, g_hash_table_size(hosts), label);
}

/* Keeps the instances that meet a condition. Returns TRUE if it removed the last of them. */
static gboolean narrow(Admission *in, ScTruth (*meets)(Trial *), const char *label,
                       const char *text)
{
    Trial *trial = &in->trial;
    ScList before = in->left;
    in->left = (ScList){0};
    trial->most = -1;
    trial->most_field = NULL;
    SC_EACH (const ScGridInstance, instance, before) {
        trial->instance = instance;
        ScTruth truth = meets(trial);
        if (truth == SC_MAYBE)
            sc_statements_add(trial->arena, &in->offer->unknowns, trial->unknown);
        if (truth > (trial->ask->only_sure ? SC_MAYBE : SC_NO))
            sc_list_add(trial->arena, &in->left, instance);
    }
    if (in->left.length < before.length)
        add_funnel_step(in, SC_SAY(trial->arena, label, .text = text));
    return before.length && !in->left.length;
}

static ScReason *stop(Admission *in, ScCode code, const ScStatement *statement)
{
    ScReason *reason = sc_reason_new(in->trial.arena, SC_NEVER, code, statement);
    if (in->funnel.length > 2)
        reason->funnel = in->funnel;
    return in->offer->obstacle = reason;
}

static void stop_for_resource(Admission *in)
{
    const Trial *trial = &in->trial;
    ScArena *arena = trial->arena;
    const ScGridComplex *complex = trial->demand->complex;
    const char *text = trial->demand->text;
    if (trial->most < 0 || !g_str_equal(complex->relation, "<=")) {
        stop(in, SC_CODE_NO_HOST,
             SC_SAY(arena, "no queue or host that this job may use has {text}", .text = text));
        return;
    }
    gboolean is_time = complex->type == SC_GRID_TIME;
    double unit = is_time ? 60 : complex->type == SC_GRID_MEMORY ? SC_GRID_MB : 1;
    ScFigures figures = {is_time    ? SC_MINUTES
                         : unit > 1 ? SC_MEGABYTES
                                    : SC_AMOUNTS,
                         trial->demand->amount / unit, trial->most / unit, NAN,
                         .resource = is_time ? NULL : complex->name};
    ScReason *reason =
        stop(in, is_time ? SC_CODE_RUN_LIMIT : SC_CODE_HOST_RESOURCE,
             SC_SAY(arena,
                    "this job asks for {text}, but no queue or host that it may use offers more "
                    "than {other}",
                    .text = text, .other = sc_grid_number_text(arena, complex->type, trial->most),
                    .figures = isinf(figures.need) ? (ScFigures){0} : figures));
    reason->limit = complex->name;
    if (trial->most_field)
        reason->limit_location =
            sc_file_line_text(arena, trial->most_field->file, trial->most_field->line);
}

/* A resource that is consumed once for the job is needed only where the job's script runs. */
static void narrow_by_resources(Admission *in, gboolean of_master)
{
    SC_EACH (const ScGridDemand, demand, in->trial.ask->demands) {
        in->trial.demand = demand;
        if (!demand->is_default && (demand->complex->use == SC_GRID_PER_JOB) == of_master &&
            narrow(in, has_resource, "with {text}", demand->text))
            stop_for_resource(in);
    }
}

static void narrow_for_all_slots(Admission *in)
{
    ScArena *arena = in->trial.arena;
    const ScGridAsk *ask = in->trial.ask;
    const char *queues = sc_list_join(arena, ask->queues, ",");
    if (narrow(in, is_asked_for, "in -q {text}", queues))
        stop(in, SC_CODE_NO_HOST, SC_SAY(arena, "no host is in -q {text}", .text = queues));
    if (narrow(in, takes_kind_of_job, "for {text}",
               ask->environment ? ask->environment : "batch jobs"))
        stop(in, SC_CODE_NO_HOST,
             SC_SAY(arena,
                    ask->environment
                        ? "no queue that this job may use has {name} in its pe_list"
                        : "no queue that this job may use has BATCH in its qtype, which a job "
                          "without -pe needs",
                    .name = ask->environment));
    if (narrow(in, has_no_forced_resource, "without a forced resource", NULL))
        stop(in, SC_CODE_NO_HOST,
             SC_SAY(arena,
                    "the hosts that this job may use take only jobs that ask for {name} with -l",
                    .name = in->trial.forced));
    narrow_by_resources(in, FALSE);
    narrow(in, is_open_to_all, "open to all", NULL);
}

GHashTable *sc_grid_admit(ScArena *arena, const ScGridAsk *ask, ScGridOffer *offer)
{
    Admission in = {.trial = {.arena = arena, .ask = ask}, .offer = offer};
    SC_EACH (const ScGridInstance, instance, ask->grid->instances) {
        if (!ask->without || !g_hash_table_contains(ask->without, instance))
            sc_list_add(arena, &in.left, instance);
    }
    in.trial.environment_restriction =
        sc_grid_restriction(sc_grid_environment(ask->grid, ask->environment));
    add_funnel_step(&in, SC_SAY(arena, "hosts in queues"));
    narrow_for_all_slots(&in);
    offer->instances = in.left;
    const char *masters = sc_list_join(arena, ask->master_queues, ",");
    if (narrow(&in, may_be_master, "in -masterq {text}", masters))
        stop(&in, SC_CODE_NO_HOST,
             SC_SAY(arena, "no host that this job may use is in -masterq {text}", .text = masters));
    narrow_by_resources(&in, TRUE);
    GHashTable *set =
        sc_arena_own(arena, g_hash_table_new(NULL, NULL), (GDestroyNotify)g_hash_table_unref);
    SC_EACH (ScGridInstance, instance, in.left)
        g_hash_table_add(set, instance);
    return set;
}

/* How much of a consumable one level has; INFINITY if it sets no bound. What a host reports is no
 * bound by itself, but it lowers the host's complex_values, which may not have been read. */
static double capacity(const Trial *in, const ScGridComplex *complex, ScGridLevel level)
{
    const ScGridHost *host = level == SC_GRID_OF_HOST ? in->instance->host : in->ask->grid->global;
    const char *set = level == SC_GRID_OF_QUEUE ? queue_value(in, complex, FALSE).text
                                                : g_hash_table_lookup(host->values, complex->name);
    const char *reported = g_hash_table_lookup(host->loads, complex->name);
    double amount = INFINITY;
    double now = 0;
    if (set && !sc_grid_number(set, &amount))
        amount = INFINITY;
    if (level == SC_GRID_OF_HOST && in->ask->only_sure && (set || !host->shown) && reported &&
        sc_grid_number(reported, &now))
        return MIN(amount, now);
    return amount;
}

static double slots_of_queue(const Trial *in)
{
    ScList values = setting(in, "slots");
    double chosen = NAN;
    double slots = 0;
    SC_EACH (const ScGridValue, value, values) {
        if (sc_grid_number(value->text, &slots))
            chosen = in->ask->only_sure ? fmin(chosen, slots) : fmax(chosen, slots);
    }
    const char *cpus = g_hash_table_lookup(in->instance->host->loads, "num_proc");
    if (!in->instance->queue->record && cpus && sc_grid_number(cpus, &slots))
        return slots;
    return isnan(chosen) ? INFINITY : chosen;
}

static gint64 whole_slots(double slots)
{
    return slots > SC_MAX_COUNT ? SC_OPEN : (gint64)MAX(slots, 0);
}

ScGridRoom sc_grid_room(ScArena *arena, const ScGridAsk *ask, const ScGridInstance *instance,
                        ScGridLevel level)
{
    static const ScGridComplex slots_complex = {.name = "slots"};
    const Trial in = {.arena = arena, .ask = ask, .instance = instance};
    ScGridRoom room = {whole_slots(level == SC_GRID_OF_QUEUE
                                       ? slots_of_queue(&in)
                                       : capacity(&in, &slots_complex, level)),
                       NULL};
    SC_EACH (const ScGridDemand, demand, ask->demands) {
        ScGridUse use = demand->complex->use;
        if (demand->amount <= 0 ||
            !(use == SC_GRID_PER_SLOT || (use == SC_GRID_PERHAPS_PER_SLOT && ask->only_sure)))
            continue;
        gint64 slots = whole_slots(capacity(&in, demand->complex, level) / demand->amount);
        room = slots < room.slots ? (ScGridRoom){slots, demand} : room;
    }
    return room;
}
