/* Makes limits from LSF's older keywords, and compares them with Limit sections. */
#include "cluster/limit.h"

#include "cluster/members.h"

typedef enum { ABSENT, EACH } Use;

static const struct {
    const char *name;
    Use users, hosts;
    ScLimited limited;
} styles[] = {
#define SC_LIMIT_STYLE(style, key, kinds, users, hosts, limited)                                   \
    [style] = {key, users, hosts, limited},
#include "cluster/limit_styles.def"
#undef SC_LIMIT_STYLE
};

static ScConsumer everyone(ScArena *arena, Use use)
{
    ScConsumer consumer = {.each = use == EACH};
    if (use != ABSENT)
        sc_list_add(arena, &consumer.names, "all");
    return consumer;
}

ScLimit *sc_limit_new_old(ScArena *arena, ScLimitStyle style, double amount, const char *location)
{
    ScLimit *limit =
        SC_MAKE(arena, ScLimit, .name = styles[style].name, .location = location, .style = style,
                .limited = styles[style].limited, .amount = {amount, SC_BARE});
    limit->consumers[SC_BY_USER] = everyone(arena, styles[style].users);
    limit->host_names = everyone(arena, styles[style].hosts);
    return limit;
}

/* Compares one consumer. `wants_all`: the older limit is for each of all users or hosts, and not
 * for named ones. With a single name, a shared limit and a PER_ limit are the same. */
static ScLikeness compare(const ScConsumer *section, const ScConsumer *old, gboolean wants_all)
{
    if (!section->names.length || !old->names.length)
        return section->names.length == old->names.length ? SC_EQUIVALENT : SC_DIFFERENT;
    gboolean one_name = section->names.length == 1 && !sc_list_is_all(section->names);
    if (wants_all && section->each && sc_list_is_all(section->names))
        return SC_EQUIVALENT;
    if (!wants_all && one_name)
        return SC_EQUIVALENT;
    return section->each || one_name || !old->each ? SC_SIMILAR : SC_DIFFERENT;
}

ScLikeness sc_limit_likeness(const ScLimit *section, const ScLimit *old)
{
    if (section->style != SC_STYLE_SECTION || !sc_limit_is_older_style(old) ||
        old->style == SC_STYLE_SLOT_POOL || section->limited != old->limited)
        return SC_DIFFERENT;
    gboolean shared_by_group = !old->consumers[SC_BY_USER].each;
    ScLikeness likeness =
        compare(&section->host_names, &old->host_names, old->style != SC_STYLE_HOST_JL_U);
    for (ScConsumerKind kind = 0; kind < SC_CONSUMERS; kind++) {
        gboolean wants_all = kind == SC_BY_USER && old->style != SC_STYLE_USER_JL_P;
        ScLikeness part = compare(&section->consumers[kind], &old->consumers[kind], wants_all);
        likeness = MIN(likeness, part);
    }
    if (shared_by_group && old->consumers[SC_BY_USER].names.length)
        return section->consumers[SC_BY_USER].each ? SC_DIFFERENT : MIN(likeness, SC_SIMILAR);
    return likeness;
}
