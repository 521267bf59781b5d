#include "cluster/state.h"

#include "base/text.h"

#include <string.h>

guint sc_site_host(const ScSite *site, const char *name)
{
    char key[256];
    gsize length = 0;
    for (; name[length] && length < sizeof key - 1; length++)
        key[length] = sc_upper(name[length]);
    key[length] = '\0';
    void *found = g_hash_table_lookup(site->host_index, key);
    char *dot = strchr(key, '.');
    if (!found && dot)
        *dot = '\0';
    if (!found)
        found = g_hash_table_lookup(dot ? site->host_index : site->short_host_index, key);
    return found ? GPOINTER_TO_UINT(found) - 1 : SC_UNLISTED;
}

guint sc_site_next_host(const ScSite *site, const char *name, guint *next)
{
    gboolean in_order = *next < site->host_count && !site->hosts[*next].name_cut &&
                        strcmp(site->hosts[*next].name, name) == 0;
    guint host = in_order ? *next : sc_site_host(site, name);
    *next = host == SC_UNLISTED ? *next : host + 1;
    return host;
}

const ScProfile *sc_site_profile(ScList profiles, const char *name)
{
    const ScProfile *cut = NULL;
    SC_EACH (const ScProfile, profile, profiles) {
        if (strcmp(profile->name, name) == 0)
            return profile;
        if (profile->name_cut && !cut && g_str_has_prefix(name, profile->name))
            cut = profile;
    }
    return cut;
}

gboolean sc_queue_is_open(const ScProfile *queue, int minute)
{
    return !queue ||
           (sc_week_has(queue->dispatch_window, minute) && sc_week_has(queue->run_window, minute));
}

guint sc_site_unit(const ScSite *site, guint unit, guint type)
{
    while (unit) {
        const ScComputeUnit *found = site->units.items[unit - 1];
        if (found->type >= type)
            return found->type == type ? unit : 0;
        unit = found->parent;
    }
    return 0;
}

gboolean sc_site_has_facts(const ScSite *site, const char *queue)
{
    if (site->host_count || site->user_rows.length ||
        (queue && sc_site_profile(site->queues, queue)))
        return TRUE;
    SC_EACH (const ScLimit, limit, site->limits) {
        if (limit->style <= SC_STYLE_OPTION)
            return TRUE;
    }
    return FALSE;
}
