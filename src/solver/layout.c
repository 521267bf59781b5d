/* Turns a span[] section into a layout, and finds what follows from a layout alone. */
#include "solver/layout.h"

static ScLayout allowed_layout(const ScSpan *span, ScRange tasks)
{
    ScRange hosts = span->allowed_hosts;
    gint64 tile = span->allowed_tile;
    if (span->whole_tiles || (hosts.min <= sc_divide_up(tasks.min, tile) && hosts.max >= tasks.max))
        return (ScLayout){SC_ON_ANY_HOSTS, 0, tile, span->whole_tiles ? tile : 1, 0};
    return (ScLayout){SC_ON_N_HOSTS, hosts.max, tile, 1, hosts.min};
}

ScLayout sc_layout_of(const ScSpan *span, ScRange tasks)
{
    const ScLayout unconstrained = {SC_ON_ANY_HOSTS, 0, SC_OPEN, 1, 0};
    if (!span || span->ambiguous)
        return unconstrained;
    if (span->allowed_tile)
        return allowed_layout(span, tasks);
    /* The keywords that were written. The first one restricts most, and is the one that is used. */
    ScLayout written[4];
    guint count = 0;
    if (span->hosts == 1)
        written[count++] = (ScLayout){SC_ON_ONE_HOST, 1, SC_OPEN, 1, 1};
    if (span->ptile > 0)
        written[count++] = (ScLayout){SC_TILED, 0, span->ptile, 1, 0};
    else if (span->ptile || span->tiles.length)
        written[count++] = (ScLayout){SC_TILED_BY_HOST, 0, SC_OPEN, 1, 0};
    if (span->hosts > 1)
        written[count++] = (ScLayout){SC_ON_N_HOSTS, span->hosts, SC_OPEN, 1, span->hosts};
    if (span->stripe_max)
        written[count++] = (ScLayout){SC_ON_ANY_HOSTS, 0, span->stripe_max, 1, 0};
    if (span->block && tasks.min % span->block == 0)
        written[count++] = (ScLayout){SC_ON_ANY_HOSTS, 0, SC_OPEN, span->block, 0};

    ScRange hosts = {0, SC_OPEN};
    for (guint i = 0; i < count; i++)
        hosts = sc_range_overlap(hosts, sc_layout_hosts(written[i], tasks));
    return count == 0 || sc_range_is_empty(hosts) ? unconstrained : written[0];
}

ScRange sc_layout_hosts(ScLayout layout, ScRange tasks)
{
    ScRange tiles = {sc_divide_up(tasks.min, layout.tile), sc_divide_up(tasks.max, layout.tile)};
    switch (layout.kind) {
    case SC_ON_ONE_HOST:
    case SC_ON_N_HOSTS:
        return (ScRange){MIN(tasks.min, layout.least_hosts), MIN(tasks.max, layout.hosts)};
    case SC_TILED:
        return tiles;
    default:
        return (ScRange){tiles.min, tasks.max / layout.block};
    }
}

ScRange sc_layout_fullest(ScLayout layout, ScRange tasks)
{
    gint64 most = MIN(tasks.max, layout.tile);
    switch (layout.kind) {
    case SC_ON_ONE_HOST:
    case SC_ON_N_HOSTS:
        return (ScRange){sc_divide_up(tasks.min, layout.hosts),
                         MIN(most, MAX(tasks.max - layout.least_hosts, 0) + 1)};
    case SC_TILED:
        return (ScRange){MIN(tasks.min, layout.tile), most};
    default:
        return (ScRange){MIN(tasks.min, layout.block), most};
    }
}
