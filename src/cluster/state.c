#include "cluster/state.h"

#include "base/text.h"

#include <string.h>

guint sc_state_host(const ScClusterState *state, const char *name)
{
    char key[256];
    gsize length = 0;
    for (; name[length] && length < sizeof key - 1; length++)
        key[length] = sc_upper(name[length]);
    key[length] = '\0';
    void *found = g_hash_table_lookup(state->host_index, key);
    char *dot = strchr(key, '.');
    if (!found && dot)
        *dot = '\0';
    if (!found)
        found = g_hash_table_lookup(dot ? state->host_index : state->short_host_index, key);
    return found ? GPOINTER_TO_UINT(found) - 1 : SC_UNLISTED;
}

guint sc_state_next_host(const ScClusterState *state, const char *name, guint *next)
{
    gboolean in_order = *next < state->host_count && !state->hosts[*next].name_cut &&
                        strcmp(state->hosts[*next].name, name) == 0;
    guint host = in_order ? *next : sc_state_host(state, name);
    *next = host == SC_UNLISTED ? *next : host + 1;
    return host;
}

const ScQueueConfig *sc_queue_config_find(ScList profiles, const char *name)
{
    const ScQueueConfig *cut = NULL;
    SC_EACH (const ScQueueConfig, profile, profiles) {
        if (strcmp(profile->name, name) == 0)
            return profile;
        if (profile->name_cut && !cut && g_str_has_prefix(name, profile->name))
            cut = profile;
    }
    return cut;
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

gboolean sc_state_has_facts(const ScClusterState *state, const char *queue)
{
    if (state->host_count || state->user_rows.length ||
        (queue && sc_queue_config_find(state->queues, queue)))
        return TRUE;
    SC_EACH (const ScLimit, limit, state->limits) {
        if (limit->style <= SC_STYLE_OPTION)
            return TRUE;
    }
    return FALSE;
}
