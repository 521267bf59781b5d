/* Builds the affinity section, which binds tasks to cores, sockets and other processor units. */
#include "resreq/build.h"

enum { CPUBIND, MEMBIND, DISTRIBUTE, UNIT, SAME, EXCLUSIVE };
static const char *const bindings[] = {"cpubind", "membind", "distribute", NULL};

static ScAffinity *draft_affinity(ScParser *p, ScExtent extent)
{
    ScSimple *draft = sc_build_draft(p);
    if (!draft->affinity)
        draft->affinity = SC_MAKE(p->arena, ScAffinity, .unit = SC_CORE, .number = 1, .repeat = 1,
                                  .location = sc_parser_location(p, extent));
    return draft->affinity;
}

static ScLevel read_level(ScParser *p, ScExtent extent)
{
    static const ScLevel levels[] = {SC_THREAD, SC_CORE, SC_SOCKET, SC_NUMA, SC_THREAD, SC_NUMA};
    int index = sc_parser_keyword(p, extent, sc_level_names, "processor unit");
    return index < 0 ? SC_NO_LEVEL : levels[index];
}

/* A socket may hold NUMA nodes or lie inside one, so neither is known to be the smaller. */
static gboolean is_inside(ScLevel inner, ScLevel outer)
{
    return inner < outer && inner != SC_SOCKET;
}

static void check_enclosing_levels(ScParser *p, ScAffinity *affinity, ScExtent extent)
{
    const char *unit = sc_level_name(affinity->unit);
    const char *same = sc_level_name(affinity->same);
    if (affinity->same && (is_inside(affinity->same, affinity->unit) ||
                           (affinity->same == affinity->unit && affinity->number > 1)))
        sc_parser_error(p, SC_CODE_BAD_AFFINITY, extent, "%s cannot fit inside one %s",
                        sc_count_of(p->arena, affinity->number, unit), same);
    else if (affinity->same == affinity->unit)
        sc_parser_warn(p, SC_CODE_BAD_AFFINITY, extent,
                       "same=%s should name a unit larger than %s, or bsub may refuse it", same,
                       unit);
    if (affinity->exclusive && is_inside(affinity->exclusive, affinity->unit)) {
        sc_parser_warn(p, SC_CODE_BAD_AFFINITY, extent,
                       "exclusive=(%s) names a unit smaller than %s, so it has no effect",
                       sc_level_name(affinity->exclusive), unit);
        affinity->exclusive = SC_NO_LEVEL;
        affinity->scopes = 0;
    }
}

void sc_build_unit(ScParser *p, ScExtent level, const ScExtent *number, ScExtent repeat)
{
    ScAffinity *affinity = draft_affinity(p, level);
    ScLevel unit = read_level(p, level);
    if (!unit)
        return;
    gint64 units = number ? sc_parser_count(p, *number, 1, "the number of units") : 1;
    gint64 times = repeat.end > repeat.start ? sc_parser_count(p, repeat, 1, "the multiplier") : 1;
    if (sc_build_repeats(p, UNIT, level)) {
        affinity->ambiguous = affinity->ambiguous || affinity->unit != unit ||
                              affinity->number != units || affinity->repeat != times;
        return;
    }
    affinity->unit = unit;
    affinity->number = units;
    affinity->repeat = times;
    affinity->location = sc_parser_location(p, (ScExtent){level.start, repeat.end});
    check_enclosing_levels(p, affinity, affinity->location.extent);
}

static int unit_option(ScParser *p, ScExtent keyword)
{
    static const char *const options[] = {"same", "exclusive", NULL};
    int index = sc_parser_keyword(p, keyword, options, "processor unit option");
    if (index >= 0 && sc_build_repeats(p, SAME + index, keyword))
        draft_affinity(p, keyword)->ambiguous = TRUE;
    return index < 0 ? -1 : SAME + index;
}

void sc_build_unit_same(ScParser *p, ScExtent keyword, ScExtent level)
{
    int option = unit_option(p, keyword);
    if (option == SAME)
        draft_affinity(p, keyword)->same = read_level(p, level);
    else if (option == EXCLUSIVE)
        sc_parser_fix(p, SC_ERROR, SC_CODE_SYNTAX, level,
                      sc_printf(p->arena, "(%s)", sc_parser_text(p, level)),
                      "exclusive= needs parentheses");
}

void sc_build_unit_exclusive(ScParser *p, ScExtent keyword, ScExtent level, ScExtent scopes)
{
    int option = unit_option(p, keyword);
    if (option == SAME)
        sc_parser_error(p, SC_CODE_SYNTAX, level, "same= takes a unit without parentheses");
    if (option != EXCLUSIVE)
        return;
    draft_affinity(p, keyword)->exclusive = read_level(p, level);
    if (scopes.end == scopes.start)
        sc_parser_warn(p, SC_CODE_NO_SCOPE, level,
                       "exclusive= has no scope, so it is not known whether the job is charged for "
                       "whole units")
            ->hint = "add ,injob or ,alljobs";
}

void sc_build_scope(ScParser *p, ScExtent scope)
{
    int bit = sc_parser_keyword(p, scope, sc_scope_names, "scope");
    if (bit >= 0)
        draft_affinity(p, scope)->scopes |= 1U << (guint)bit;
    else
        sc_parser_doubt(p);
}

void sc_build_binding(ScParser *p, ScExtent keyword, ScExtent value)
{
    static const char *const memory_policies[] = {"localonly", "localprefer", NULL};
    static const char *const distributions[] = {"pack", "balance", "any", NULL};
    ScAffinity *affinity = draft_affinity(p, keyword);
    int index = sc_parser_keyword(p, keyword, bindings, "affinity keyword");
    if (index < 0)
        return;
    sc_build_repeats(p, index, keyword);
    if (index == CPUBIND) {
        affinity->cpubind = read_level(p, value);
    } else if (index == MEMBIND) {
        int policy = sc_parser_keyword(p, value, memory_policies, "memory policy");
        affinity->membind = policy < 0 ? NULL : memory_policies[policy];
    } else {
        int policy = sc_parser_keyword(p, value, distributions, "distribution");
        if (policy < 0)
            sc_parser_doubt(p);
        affinity->distribute = policy < 0 ? NULL : distributions[policy];
        affinity->pack_level = SC_NO_LEVEL;
    }
}

void sc_build_pack(ScParser *p, ScExtent keyword, ScExtent policy, ScExtent level, ScExtent count)
{
    guint errors = p->diags->errors;
    sc_build_binding(p, keyword, policy);
    if (p->diags->errors > errors)
        return;
    if (!sc_parser_is(p, policy, "pack")) {
        sc_parser_error(p, SC_CODE_SYNTAX, policy,
                        "only distribute=pack takes a unit in parentheses");
        return;
    }
    ScAffinity *affinity = draft_affinity(p, keyword);
    affinity->pack_level = read_level(p, level);
    affinity->pack_count = sc_parser_count(p, count, 1, "the number of units");
    if (affinity->pack_count > 1)
        sc_parser_warn(p, SC_CODE_BAD_AFFINITY, count,
                       "only 1 is documented here; bsub may refuse more")
            ->reading = "pack(unit=N) packs the tasks into N units";
}
