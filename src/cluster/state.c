/* Looks up hosts, queues and compute units in a state. */
#include "cluster/state.h"

#include <math.h>
#include <string.h>

guint sc_state_host(const ScClusterState *state, const char *name)
{
    char usual[64];
    gsize size = strlen(name) + 1;
    g_autofree char *long_key = size > sizeof usual ? g_malloc(size) : NULL;
    char *key = long_key ? long_key : usual;
    for (gsize i = 0; i < size; i++)
        key[i] = (char)(g_ascii_islower(name[i]) ? name[i] - 'a' + 'A' : name[i]);
    void *found = g_hash_table_lookup(state->host_index, key);
    char *dot = strchr(key, '.');
    if (!found && dot)
        *dot = '\0';
    if (!found)
        found = g_hash_table_lookup(dot ? state->host_index : state->short_host_index, key);
    return found ? GPOINTER_TO_UINT(found) - 1 : SC_UNLISTED;
}

ScInterval sc_state_cpu_factor(const ScClusterState *state, const char *model, double own)
{
    if (own > 0)
        return (ScInterval){own, own};
    const ScInterval *of_model = model ? g_hash_table_lookup(state->model_factors, model) : NULL;
    return of_model ? *of_model : (ScInterval){0, INFINITY};
}

const ScQueueConfig *sc_queue_config_find(ScList configs, const char *name)
{
    const ScQueueConfig *cut = NULL;
    SC_EACH (const ScQueueConfig, config, configs) {
        if (strcmp(config->name, name) == 0)
            return config;
        if (config->name_truncated && !cut && g_str_has_prefix(name, config->name))
            cut = config;
    }
    return cut;
}

const ScQueueConfig *sc_state_queue(const ScClusterState *state, const char *name)
{
    const ScQueueConfig *queue = g_hash_table_lookup(state->queues_by_name, name);
    return queue ? queue : sc_queue_config_find(state->queues, name);
}

gboolean sc_queue_is_open(const ScQueueConfig *queue, int minute)
{
    return !queue ||
           (sc_week_has(queue->dispatch_window, minute) && sc_week_has(queue->run_window, minute));
}

guint sc_state_compute_unit(const ScClusterState *state, guint unit, guint type)
{
    while (unit) {
        const ScComputeUnit *found = state->compute_units.items[unit - 1];
        if (found->type >= type)
            return found->type == type ? unit : 0;
        unit = found->parent;
    }
    return 0;
}

gboolean sc_state_can_check(const ScClusterState *state, const char *queue)
{
    if (state->host_count || state->user_rows.length || (queue && sc_state_queue(state, queue)))
        return TRUE;
    SC_EACH (const ScLimit, limit, state->limits) {
        if (!sc_limit_is_older_style(limit))
            return TRUE;
    }
    return FALSE;
}

guint sc_state_compute_unit_type(const ScClusterState *state, const char *name)
{
    for (guint i = 0; name && i < state->compute_unit_types.length; i++) {
        if (g_str_equal(state->compute_unit_types.items[i], name))
            return i;
    }
    return state->default_compute_unit_type;
}

gboolean sc_limit_is_older_style(const ScLimit *limit)
{
    return limit->style != SC_STYLE_SECTION && limit->style != SC_STYLE_OPTION;
}

gboolean sc_limit_counts_queue(const ScLimit *limit)
{
    return sc_limit_is_older_style(limit) && limit->consumers[SC_BY_QUEUE].names.length &&
           !limit->consumers[SC_BY_USER].names.length && !limit->host_names.names.length;
}
