#include "sched/slurm_limits/bounds.h"

typedef struct {
    const char *of_qos, *of_association; /* the headings; an association lacks some */
    ScBoundKind kind;
    const char *subject; /* whose jobs a QOS's limit counts */
    const char *qos_reason, *association_reason;
} Column;

static const Column columns[] = {
    {"MaxTRES", "MaxTRES", SC_BOUND_JOB, .subject = "each job"},
    {"MaxTRESPU", NULL, SC_BOUND_SHARED, "each user", .qos_reason = "QOSMax*PerUser*"},
    {"MaxTRESPA", NULL, SC_BOUND_SHARED, "each account", .qos_reason = "Max*PerAccount*"},
    {"GrpTRES", "GrpTRES", SC_BOUND_SHARED, NULL, "QOSGrp*", "AssocGrp*"},
    {"MaxTRESPerNode", "MaxTRESPerNode", SC_BOUND_NODE, .subject = "each job"},
    {"MinTRES", NULL, SC_BOUND_LEAST, .subject = "each job"},
    {"MaxTRESMins", "MaxTRESMins", SC_BOUND_CPU_MINUTES, .subject = "each job"},
    {"MaxWall", "MaxWall", SC_BOUND_TIME, .subject = "each job"},
    {"MaxJobsPU", "MaxJobs", SC_BOUND_RUNNING, .subject = "each user"},
    {"MaxJobsPA", NULL, SC_BOUND_RUNNING, .subject = "each account"},
    {"GrpJobs", "GrpJobs", SC_BOUND_RUNNING, .subject = NULL},
    {"MaxSubmitPU", "MaxSubmit", SC_BOUND_SUBMITTED, .subject = "each user"},
    {"MaxSubmitPA", NULL, SC_BOUND_SUBMITTED, .subject = "each account"},
    {"GrpSubmit", "GrpSubmit", SC_BOUND_SUBMITTED, .subject = NULL},
};

/* The search for the limit of one column on one resource. */
typedef struct {
    ScArena *arena;
    const ScPolicies *policies;
    const Column *column;
    const ScTres *tres;
    ScList *bounds, *unknown;
} Search;

static gboolean denies(const ScPolicy *policy)
{
    SC_EACH (const ScPolicyLevel, level, policy->levels) {
        if (level->is_qos &&
            sc_cell_lists(sc_row_cell(level->row, "Flags"), "DenyOnLimit") == SC_YES)
            return TRUE;
    }
    return FALSE;
}

static ScBound *new_bound(const Search *search, const ScPolicy *policy, const ScPolicyLevel *level,
                          ScCellLimit cell, ScList doubts)
{
    ScArena *arena = search->arena;
    const Column *column = search->column;
    const ScTres *tres = search->tres;
    ScLimit limit = {.name = cell.field->key,
                     .location = sc_file_line_text(arena, cell.field->file, cell.field->line),
                     .owner = level->name,
                     .subject = column->subject ? column->subject : "all its jobs together",
                     .for_one_job = column->kind == SC_BOUND_JOB,
                     .limited = tres ? tres->limited : SC_LIMITS_JOBS,
                     .resource = tres ? tres->resource : NULL,
                     .amount = {cell.amount, tres == &sc_tres[SC_TRES_MEMORY] ? SC_MB : SC_BARE}};
    ScBound *bound = SC_MAKE(arena, ScBound, limit, column->kind, tres,
                             level->is_qos ? column->qos_reason : column->association_reason,
                             cell.record, .denies = denies(policy));
    sc_list_extend(arena, &bound->doubts, doubts);
    if (policy->qos_doubt)
        sc_list_add(arena, &bound->doubts, policy->qos_doubt);
    if (search->policies->enforces_limits == SC_MAYBE)
        sc_list_add(arena, &bound->doubts,
                    SC_SAY(arena, "AccountingStorageEnforce includes limits"));
    sc_list_add(arena, search->bounds, bound);
    return bound;
}

static void note_unknown(const Search *search, const ScPolicyLevel *level)
{
    for (guint i = 0; i < search->unknown->length; i++) {
        if (search->unknown->items[i] == level)
            return;
    }
    sc_list_add(search->arena, search->unknown, level);
}

/* The first level that has a limit counts, even if a later one has a lower limit. Only the totals
 * (Grp...) of associations all count, so that the lowest decides. Returns NULL for no limit. */
static ScBound *bound_under(const Search *search, const ScPolicy *policy)
{
    ScArena *arena = search->arena;
    gboolean is_total = !search->column->subject;
    ScBound *found = NULL;
    gboolean found_in_qos = FALSE;
    ScList doubts = {0};
    SC_EACH (const ScPolicyLevel, level, policy->levels) {
        const char *heading =
            level->is_qos ? search->column->of_qos : search->column->of_association;
        gboolean adds = is_total && !level->is_qos;
        if (!heading || (!adds && (found || level->is_unsure)))
            continue;
        ScCellLimit cell = sc_row_limit(level->row, heading, search->tres);
        if (cell.is_set == SC_MAYBE && !level->is_unsure)
            note_unknown(search, level);
        if (cell.is_set == SC_MAYBE && !adds)
            sc_list_add(arena, &doubts,
                        SC_SAY(arena, "{name} sets no {text} that would count instead",
                               .name = level->name, .text = heading));
        if (cell.is_set != SC_YES)
            continue;
        ScBound *bound = new_bound(search, policy, level, cell, doubts);
        if (level->is_unsure)
            bound->only_if = SC_SAY(
                arena,
                "{name} is above account {text} (\"sacctmgr show assoc tree -P\" shows that)",
                .name = level->name, .text = policy->account);
        else if (found_in_qos)
            bound->only_if =
                SC_SAY(arena,
                       "that counts beside the {text} of {name}, as Slurm's manual says "
                       "but version 22.05 does not do",
                       .name = found->limit.owner, .text = found->limit.name);
        else if (!found || cell.amount < found->limit.amount.value)
            found = bound;
        found_in_qos |= level->is_qos;
    }
    return found;
}

static gboolean is_looser(const ScBound *bound, const ScBound *other)
{
    double more = bound->limit.amount.value - other->limit.amount.value;
    return bound->kind == SC_BOUND_LEAST ? more < 0 : more > 0;
}

/* With several policies, only the loosest limit is sure to hold. */
static void find_bounds(const Search *search)
{
    guint first = search->bounds->length;
    ScList policies = search->policies->policies;
    ScBound *loosest = NULL;
    gboolean in_all = TRUE;
    gboolean all_deny = TRUE;
    SC_EACH (const ScPolicy, policy, policies) {
        ScBound *bound = bound_under(search, policy);
        for (; policies.length > 1 && first < search->bounds->length; first++) {
            ScBound *added = search->bounds->items[first];
            if (!added->only_if)
                added->only_if = SC_SAY(search->arena,
                                        policy->qos_doubt ? "the default QOS is {text}"
                                                          : "the default account is {name}",
                                        .name = policy->account, .text = policy->qos);
        }
        in_all &= bound != NULL;
        all_deny &= bound && bound->denies;
        loosest = bound && (!loosest || is_looser(bound, loosest)) ? bound : loosest;
    }
    if (loosest && in_all) {
        loosest->only_if = NULL;
        loosest->denies = all_deny;
    }
}

static gsize resource_count(ScBoundKind kind)
{
    if (kind == SC_BOUND_CPU_MINUTES)
        return SC_TRES_CPU + 1;
    return kind < SC_BOUND_CPU_MINUTES ? SC_TRES_KINDS : 0;
}

ScList sc_find_bounds(ScArena *arena, const ScPolicies *policies, ScList *unknown)
{
    ScList bounds = {0};
    for (gsize i = 0; policies->enforces_limits != SC_NO && i < G_N_ELEMENTS(columns); i++) {
        gsize count = resource_count(columns[i].kind);
        for (gsize j = 0; j < MAX(count, 1); j++)
            find_bounds(&(Search){arena, policies, &columns[i], count ? &sc_tres[j] : NULL, &bounds,
                                  unknown});
    }
    return bounds;
}
