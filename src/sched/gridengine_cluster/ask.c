#include "sched/gridengine_cluster/ask.h"

static ScList hard_names(ScArena *arena, ScList items)
{
    ScList names = {0};
    SC_EACH (const ScGridItem, item, items) {
        if (!item->is_soft)
            sc_list_add(arena, &names, item->name);
    }
    return names;
}

static ScGridDemand *demand_for(ScList demands, const char *name)
{
    SC_EACH (ScGridDemand, demand, demands) {
        if (g_str_equal(demand->complex->name, name))
            return demand;
    }
    return NULL;
}

static const char *text_of(ScArena *arena, const ScGridDemand *demand)
{
    /* qstat -j shows every time in seconds. */
    gint64 seconds = 0;
    gboolean is_seconds =
        demand->complex->type == SC_GRID_TIME && sc_count_parse(demand->value, &seconds);
    return sc_printf(arena, "%s=%s", demand->complex->name,
                     is_seconds ? sc_grid_number_text(arena, SC_GRID_TIME, demand->amount)
                                : demand->value);
}

/* A later value replaces an earlier one. */
static void add_demand(ScArena *arena, ScList *demands, ScGridDemand demand)
{
    ScGridDemand *earlier = demand_for(*demands, demand.complex->name);
    if (!sc_grid_number(demand.value, &demand.amount))
        demand.amount = 0;
    demand.text = text_of(arena, &demand);
    if (earlier)
        *earlier = demand;
    else
        sc_list_add(arena, demands, SC_COPY(arena, ScGridDemand, &demand));
}

ScGridAsk sc_grid_ask(ScArena *arena, const ScGrid *grid, const ScGridRequest *request)
{
    ScGridAsk ask = {grid, .queues = hard_names(arena, request->queues),
                     .master_queues = hard_names(arena, request->master_queues),
                     .slots = request->slots};
    SC_EACH (const ScGridItem, item, request->resources) {
        const ScGridComplex *complex = sc_grid_complex(grid, item->name);
        if (!complex)
            complex = SC_MAKE(arena, ScGridComplex, item->name, .relation = "==");
        if (!item->is_soft)
            add_demand(arena, &ask.demands, (ScGridDemand){complex, .value = item->value});
    }
    SC_EACH (const ScGridComplex, complex, grid->complexes) {
        if (complex->default_value && !g_str_equal(complex->name, "slots") &&
            !demand_for(ask.demands, complex->name))
            add_demand(arena, &ask.demands,
                       (ScGridDemand){complex, complex->default_value, .is_default = TRUE});
    }
    return ask;
}
