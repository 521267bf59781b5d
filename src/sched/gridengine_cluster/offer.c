#include "sched/gridengine_cluster/offer.h"

#include "sched/gridengine_cluster/admit.h"

gint64 sc_grid_fixed_slots(const ScRecord *environment)
{
    gint64 slots = 0;
    return sc_count_parse(sc_grid_text(environment, "allocation_rule"), &slots) ? slots : 0;
}

ScRange sc_grid_counts(ScList ranges, gint64 step, gint64 most)
{
    ScRange all = {SC_OPEN, 0};
    SC_EACH (const ScRange, range, ranges) {
        gint64 last = MIN(range->max, most);
        ScRange whole = {sc_divide_up(range->min, step) * step,
                         last == SC_OPEN ? SC_OPEN : last / step * step};
        all = sc_range_is_empty(whole) ? all : sc_range_cover(all, whole);
    }
    return all;
}

/* What all queue instances on one host offer together. */
typedef struct {
    const ScGridInstance *first;
    ScGridRoom room;
    gint64 all_slots; /* whatever the job consumes */
    gboolean can_be_master;
} Host;

static ScGridRoom least_of(ScGridRoom a, ScGridRoom b)
{
    return b.slots < a.slots ? b : a;
}

static int largest_first(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    gint64 first = (*(const Host *const *)a)->room.slots;
    gint64 second = (*(const Host *const *)b)->room.slots;
    return (first < second) - (first > second);
}

static ScList gather_hosts(ScArena *arena, const ScGridAsk *ask, ScList instances,
                           GHashTable *masters)
{
    const ScGridAsk plain = {.grid = ask->grid};
    g_autoptr(GHashTable) by_host = g_hash_table_new(NULL, NULL);
    ScList hosts = {0};
    SC_EACH (const ScGridInstance, instance, instances) {
        Host *host = g_hash_table_lookup(by_host, instance->host);
        if (!host) {
            sc_list_add(arena, &hosts, host = SC_MAKE(arena, Host, .first = instance));
            g_hash_table_insert(by_host, (void *)instance->host, host);
        }
        ScGridRoom room = sc_grid_room(arena, ask, instance, SC_GRID_OF_QUEUE);
        host->room = (ScGridRoom){sc_add(host->room.slots, room.slots),
                                  room.bound_by ? room.bound_by : host->room.bound_by};
        host->all_slots =
            sc_add(host->all_slots, sc_grid_room(arena, &plain, instance, SC_GRID_OF_QUEUE).slots);
        host->can_be_master |= room.slots && g_hash_table_contains(masters, instance);
    }
    SC_EACH (Host, host, hosts) {
        host->room = least_of(host->room, sc_grid_room(arena, ask, host->first, SC_GRID_OF_HOST));
        host->all_slots =
            MIN(host->all_slots, sc_grid_room(arena, &plain, host->first, SC_GRID_OF_HOST).slots);
    }
    g_qsort_with_data(hosts.items, (int)hosts.length, sizeof(void *), largest_first, NULL);
    return hosts;
}

/* How the environment lays slots on hosts. */
typedef struct {
    gboolean on_one_host, takes_turns;
    gint64 fixed; /* the slots on each host, or 0 */
} Layout;

static Layout layout_of(const ScGridAsk *ask)
{
    const ScRecord *environment = sc_grid_environment(ask->grid, ask->environment);
    const char *rule = sc_grid_text(environment, "allocation_rule");
    return (Layout){!ask->environment || g_str_equal(rule, "$pe_slots") ||
                        (!*rule && ask->only_sure),
                    g_str_equal(rule, "$round_robin"), sc_grid_fixed_slots(environment)};
}

static gint64 count_of(const Host *host)
{
    return host->first->host->stands_for_many ? SC_OPEN : 1;
}

/* The most slots that the hosts give in this layout. `usable` gets the hosts that can give some. */
static ScGridRoom most_slots(ScArena *arena, ScList hosts, Layout layout, ScList *usable)
{
    ScGridRoom most = {0, NULL};
    gboolean has_master = FALSE;
    SC_EACH (const Host, host, hosts) {
        gint64 slots = host->room.slots;
        if (layout.fixed)
            slots = slots >= layout.fixed ? layout.fixed : 0;
        gboolean counts = !layout.on_one_host || (host->can_be_master && !has_master);
        if (counts && !most.bound_by && !(layout.fixed && slots))
            most.bound_by = host->room.bound_by;
        if (!slots || (layout.on_one_host && !host->can_be_master))
            continue;
        sc_list_add(arena, usable, host);
        has_master |= host->can_be_master;
        most.slots = layout.on_one_host ? MAX(most.slots, slots)
                                        : sc_add(most.slots, sc_multiply(slots, count_of(host)));
    }
    most.slots = has_master ? most.slots : 0;
    return most;
}

static ScRange count_hosts(ScList usable, Layout layout, ScRange slots)
{
    if (layout.on_one_host)
        return sc_exactly(1);
    if (layout.fixed)
        return (ScRange){slots.min / layout.fixed,
                         slots.max == SC_OPEN ? SC_OPEN : slots.max / layout.fixed};
    ScRange hosts = {0, 0};
    gint64 needed = slots.min;
    SC_EACH (const Host, host, usable) {
        gint64 taken = MIN(sc_divide_up(needed, host->room.slots), count_of(host));
        needed -= MIN(needed, sc_multiply(taken, host->room.slots));
        hosts = sc_range_add(hosts, (ScRange){taken, count_of(host)});
    }
    if (layout.takes_turns && hosts.max != SC_OPEN)
        hosts.min = MIN(slots.min, hosts.max);
    return (ScRange){hosts.min, MIN(hosts.max, slots.max)};
}

static ScRange slots_of_hosts(ScList usable, Layout layout, const ScGridOffer *offer)
{
    ScRange each = {SC_OPEN, 0};
    gint64 total = 0;
    SC_EACH (const Host, host, usable) {
        if (!layout.on_one_host || host->room.slots >= offer->slots.min)
            each = sc_range_cover(each, sc_exactly(host->all_slots));
        total = sc_add(total, sc_multiply(host->all_slots, count_of(host)));
    }
    ScRange all = sc_range_multiply(each, offer->hosts);
    return (ScRange){all.min == SC_OPEN ? offer->slots.min : MAX(all.min, offer->slots.min),
                     MIN(all.max, total)};
}

static ScReason *shortage(ScArena *arena, const ScGridAsk *ask, Layout layout, ScGridRoom most)
{
    gint64 need = sc_grid_counts(ask->slots, MAX(layout.fixed, 1), SC_OPEN).min;
    ScStatement *statement = SC_SAY(
        arena, "this job needs {need:full}, but the hosts that it may use offer {have} in all",
        .figures = sc_figures_of(NULL, (double)need, (double)most.slots), .count = layout.fixed,
        .name = ask->environment);
    if (layout.fixed)
        statement->sentence = "this job needs {need:full}, but parallel environment {name} puts "
                              "exactly {count} on each "
                              "host, so the hosts that it may use offer {have} in all";
    else if (layout.on_one_host)
        statement->sentence = "this job needs {need:full} on one host, but no host that it may use "
                              "offers more than {have}";
    ScCode code = layout.on_one_host ? SC_CODE_HOST_SLOTS : SC_CODE_TOO_FEW_HOSTS;
    ScReason *reason =
        sc_reason_new(arena, SC_NEVER, most.bound_by ? SC_CODE_HOST_RESOURCE : code, statement);
    if (most.bound_by)
        sc_reason_extend(reason, SC_SAY(arena, "{part}, since each slot takes {text}{other}",
                                        .text = most.bound_by->text,
                                        .other = most.bound_by->is_default ? " by default" : ""));
    return reason;
}

ScGridOffer sc_grid_offer(ScArena *arena, const ScGridAsk *ask)
{
    ScGridOffer offer = {0};
    GHashTable *masters = sc_grid_admit(arena, ask, &offer);
    if (offer.obstacle)
        return offer;
    Layout layout = layout_of(ask);
    ScList usable = {0};
    ScGridRoom most =
        most_slots(arena, gather_hosts(arena, ask, offer.instances, masters), layout, &usable);
    if (most.slots)
        most = least_of(
            most, sc_grid_room(arena, ask, sc_list_first(offer.instances), SC_GRID_OF_CLUSTER));
    gint64 of_environment = 0;
    if (sc_count_parse(sc_grid_text(sc_grid_environment(ask->grid, ask->environment), "slots"),
                       &of_environment))
        most = least_of(most, (ScGridRoom){of_environment, NULL});
    offer.most = most.slots;
    ScRange slots = sc_grid_counts(ask->slots, MAX(layout.fixed, 1), most.slots);
    if (sc_range_is_empty(slots)) {
        offer.obstacle = shortage(arena, ask, layout, most);
        return offer;
    }
    offer.slots = slots;
    offer.hosts = count_hosts(usable, layout, slots);
    offer.slots_of_hosts = slots_of_hosts(usable, layout, &offer);
    return offer;
}
