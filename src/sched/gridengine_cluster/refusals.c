#include "sched/gridengine_cluster/refusals.h"

#include "base/text.h"
#include "sched/gridengine/readers.h"
#include "sched/gridengine_cluster/admit.h"

#include <math.h>

const char *sc_grid_name_meant(const char *name, ScList names)
{
    const gsize short_name = 3;
    const char *meant =
        names.length ? sc_text_nearest(name, (const char *const *)names.items) : NULL;
    /* Short names with another first letter are other words, as gpu and cpu are. */
    return meant && strlen(name) <= short_name && g_ascii_tolower(*meant) != g_ascii_tolower(*name)
               ? NULL
               : meant;
}

static ScReason *refuse(ScArena *arena, ScCode code, const ScStatement *statement)
{
    ScReason *reason = sc_reason_new(arena, SC_REJECTED, code, statement);
    sc_reason_uses(reason, SC_RULE_GRID_REFUSALS);
    return reason;
}

/* `names` are those that the cluster has. */
static ScReason *refuse_name(ScArena *arena, ScCode code, const char *kind, const char *name,
                             ScList names)
{
    const guint most_listed = 12;
    const char *meant = sc_grid_name_meant(name, names);
    ScReason *reason = refuse(
        arena, code,
        SC_SAY(arena, "this cluster has no {kind} {name:quoted}", .kind = kind, .name = name));
    if (meant)
        sc_reason_extend(reason,
                         SC_SAY(arena, "{part}; did you mean {name:quoted}?", .name = meant));
    else if (names.length && names.length <= most_listed)
        sc_reason_extend(reason, SC_SAY(arena, "{part}; it has {names}", .names = names));
    return reason;
}

static ScReason *refuse_resource(ScArena *arena, const ScGrid *grid, const ScGridItem *item)
{
    const ScGridComplex *complex = g_hash_table_lookup(grid->complex_by_name, item->name);
    double amount = 0;
    if (!complex) {
        ScList names = {0};
        SC_EACH (const ScGridComplex, known, grid->complexes)
            sc_list_add(arena, &names, known->name);
        return grid->records->coverage[SC_REC_GRID_COMPLEX] >= SC_COVERS_PROBABLY_ALL
                   ? refuse_name(arena, SC_CODE_UNKNOWN_RESOURCE, "resource", item->name, names)
                   : NULL;
    }
    if (complex->is_hidden)
        return refuse(arena, SC_CODE_UNKNOWN_RESOURCE,
                      SC_SAY(arena, "no job may ask for {name}, since it is not requestable",
                             .name = complex->name));
    const char *expected = NULL;
    if (!sc_grid_value_is_valid(complex->type, item->value))
        expected = sc_grid_type_example(complex->type);
    else if (complex->use && sc_grid_number(item->value, &amount) && (amount < 0 || isinf(amount)))
        expected = "an amount from 0 up, since it is consumable";
    else if (g_str_equal(complex->name, "hostname") && *item->value == '@')
        expected = "the name of a host (a host group goes after the queue, as in -q '*@@group')";
    return expected ? refuse(arena, SC_CODE_BAD_AMOUNT,
                             SC_SAY(arena, "{name} takes {other}, not {text:quoted}",
                                    .name = complex->name, .other = expected, .text = item->value))
                    : NULL;
}

static ScList matching(ScArena *arena, ScList names, const char *pattern)
{
    ScList found = {0};
    SC_EACH (const char, name, names) {
        if (sc_grid_matches(pattern, name, FALSE))
            sc_list_add(arena, &found, name);
    }
    return found;
}

ScList sc_grid_environments(ScArena *arena, const ScGrid *grid, const char *pattern)
{
    return matching(arena, grid->environment_names, pattern);
}

static gboolean all_are_read(const ScGrid *grid, ScList names)
{
    guint count = 0;
    SC_EACH (const ScGridQueue, queue, grid->queues)
        count += sc_list_has_string(names, queue->name) != 0;
    return count == names.length;
}

static ScReason *refuse_queue(ScArena *arena, const ScGrid *grid, const ScGridItem *item)
{
    const char *queue = sc_strndup(arena, item->name, strcspn(item->name, "@"));
    ScList names = matching(arena, grid->queue_names, queue);
    gboolean is_settled = grid->has_queue_list || (names.length && !sc_grid_is_pattern(queue));
    if ((!is_settled && grid->queue_coverage < SC_COVERS_PERHAPS_ALL) ||
        !all_are_read(grid, names) || (names.length && !strchr(item->name, '@')))
        return NULL;
    SC_EACH (const ScGridInstance, instance, grid->instances) {
        if (instance->queue->record && sc_grid_queue_matches(grid, instance, item->name))
            return NULL;
    }
    ScReason *reason = refuse_name(arena, SC_CODE_UNKNOWN_QUEUE, "queue", queue, grid->queue_names);
    if (names.length)
        reason->statement = SC_SAY(arena, "queue {queue} is on no host that {text:quoted} names",
                                   .queue = queue, .text = item->name + strlen(queue) + 1);
    if (!is_settled && grid->queue_coverage == SC_COVERS_PERHAPS_ALL)
        sc_reason_doubt(arena, reason, SC_SAY(arena, sc_grid_say_all_queues));
    return reason;
}

static ScReason *refuse_environment(ScArena *arena, const ScGrid *grid, const char *name)
{
    if (!name || grid->environment_coverage < SC_COVERS_PERHAPS_ALL ||
        sc_grid_environments(arena, grid, name).length)
        return NULL;
    ScReason *reason = refuse_name(arena, SC_CODE_UNKNOWN_KEYWORD, "parallel environment", name,
                                   grid->environment_names);
    if (grid->environment_coverage < SC_COVERS_ALL)
        sc_reason_doubt(arena, reason,
                        SC_SAY(arena, "the cluster has no other parallel environments (\"qconf "
                                      "-spl\" lists them all)"));
    return reason;
}

/* Of two values for one resource, qsub keeps only the later. */
static gboolean is_replaced(ScList items, guint index)
{
    const ScGridItem *item = items.items[index];
    for (guint i = index + 1; i < items.length; i++) {
        const ScGridItem *later = items.items[i];
        if (later->is_soft == item->is_soft && g_str_equal(later->name, item->name))
            return TRUE;
    }
    return FALSE;
}

ScReason *sc_grid_refusal(ScArena *arena, const ScGrid *grid, const ScForeign *job)
{
    const ScGridRequest *request = job->details;
    ScReason *reason = NULL;
    for (guint i = 0; !reason && i < request->resources.length; i++) {
        if (!is_replaced(request->resources, i))
            reason = refuse_resource(arena, grid, request->resources.items[i]);
    }
    SC_EACH (const ScGridItem, item, request->queues)
        reason = reason ? reason : refuse_queue(arena, grid, item);
    SC_EACH (const ScGridItem, item, request->master_queues)
        reason = reason ? reason : refuse_queue(arena, grid, item);
    return reason ? reason : refuse_environment(arena, grid, job->environment);
}
