#include "eval/submit/submit.h"

gint64 sc_branch_counted(const ScBranch *branch)
{
    gint64 sum = 0;
    SC_EACH (const ScTerm, term, branch->terms)
        sum += MAX(term->count, 0);
    return sum;
}

static const ScTerm *last_term(const ScBranch *branch)
{
    return sc_list_last(branch->terms);
}

/* The N of span[block=N], if it holds for all tasks of the branch; otherwise 1. */
static gint64 block_of(const ScBranch *branch)
{
    const ScSpan *span = last_term(branch)->simple->span;
    gboolean holds =
        !branch->compound && span && span->block && sc_span_layouts(span) == 1 && !span->ambiguous;
    return holds ? span->block : 1;
}

static ScRange whole_blocks(ScRange tasks, gint64 block)
{
    return (ScRange){sc_divide_up(tasks.min, block) * block, tasks.max / block * block};
}

/* The tasks of a job without -n. JOB_SIZE_LIST comes before TASKLIMIT, and the application first.
 */
static gint64 default_tasks(const ScEvaluation *eval)
{
    const ScQueueConfig *const configs[] = {eval->application, eval->queue};
    for (gsize i = 0; i < G_N_ELEMENTS(configs); i++) {
        if (configs[i] && configs[i]->sizes.length)
            return *(const gint64 *)sc_list_first(configs[i]->sizes);
    }
    gint64 tasks = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(configs); i++) {
        if (configs[i] && configs[i]->tasks_location)
            tasks = tasks ? CLAMP(tasks, configs[i]->tasks.min, configs[i]->tasks.max)
                          : configs[i]->default_tasks;
    }
    return MAX(tasks, 1);
}

static ScReason *refuse_size(ScEvaluation *eval, ScPlan *plan, const ScQueueConfig *config,
                             ScCode code, ScStatement *statement)
{
    statement->range = plan->size.tasks;
    statement->kind = config->kind;
    statement->name = config->name;
    ScReason *reason = sc_add_reason(eval, &plan->reasons, SC_REJECTED, code, statement);
    reason->grounds.kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION);
    const ScQueueConfig *other = config == eval->queue ? eval->application : eval->queue;
    if (other && other->sizes.length)
        sc_reason_uses(reason, SC_RULE_SIZES_OF_BOTH);
    return reason;
}

static void apply_size_list(ScEvaluation *eval, ScPlan *plan, const ScQueueConfig *config)
{
    ScList sizes = {0};
    SC_EACH (const gint64, size, config->sizes) {
        if (sc_range_equal(plan->size.tasks, sc_exactly(*size)))
            return;
        sc_list_add(eval->arena, &sizes, sc_printf(eval->arena, SC_COUNT, *size));
    }
    ScReason *reason = refuse_size(eval, plan, config, SC_CODE_SIZE_LIST,
                                   SC_SAY(eval->arena, sc_say_size_not_listed, .names = sizes));
    reason->limit = "JOB_SIZE_LIST";
    reason->limit_location = config->sizes_location;
}

static void apply_task_limit(ScEvaluation *eval, ScPlan *plan, const ScQueueConfig *config)
{
    ScRange tasks = plan->size.tasks;
    ScRange allowed = whole_blocks(sc_range_overlap(tasks, config->tasks), plan->step);
    if (!sc_range_is_empty(allowed)) {
        if (config->tasks.min > tasks.min && sc_reading(eval, SC_RULE_TASKLIMIT_RANGE))
            allowed.min = tasks.min;
        plan->size.tasks = allowed;
        return;
    }
    gboolean too_few = tasks.max < config->tasks.min;
    ScStatement *statement =
        too_few
            ? SC_SAY(eval->arena, sc_say_too_few_tasks,
                     .figures = {.counted = SC_TASKS, (double)tasks.max, (double)config->tasks.min})
            : SC_SAY(
                  eval->arena, sc_say_too_many_tasks,
                  .figures = {.counted = SC_TASKS, (double)tasks.min, (double)config->tasks.max});
    ScReason *reason = refuse_size(eval, plan, config, SC_CODE_TASK_LIMIT, statement);
    reason->limit = "TASKLIMIT";
    reason->limit_location = config->tasks_location;
    reason->lsf_text = too_few ? NULL : sc_say_lsf_too_many_tasks;
}

/* JOB_SIZE_LIST overrides the TASKLIMIT beside it. A queue that forwards jobs applies no TASKLIMIT.
 */
static void apply_size_rules(ScEvaluation *eval, ScPlan *plan)
{
    const ScQueueConfig *const configs[] = {eval->queue, eval->application};
    for (gsize i = 0; i < G_N_ELEMENTS(configs); i++) {
        if (configs[i] && configs[i]->sizes.length)
            apply_size_list(eval, plan, configs[i]);
        else if (configs[i] && configs[i]->tasks_location &&
                 !(eval->queue && eval->queue->forwards))
            apply_task_limit(eval, plan, configs[i]);
    }
}

/* Empty if the branch cannot have any number of tasks that -n allows. */
static ScRange branch_tasks(ScEvaluation *eval, const ScBranch *branch)
{
    gint64 counted = sc_branch_counted(branch);
    const ScTerm *last = last_term(branch);
    gboolean takes_rest = last->count == SC_THE_REST;
    ScRange own = {MAX(counted, 1), takes_rest ? SC_OPEN : counted};
    ScRange asked = eval->request->tasks;
    if (!eval->request->has_tasks)
        asked = sc_exactly(takes_rest ? MAX(own.min, default_tasks(eval)) : own.min);
    ScRange tasks = whole_blocks(sc_range_overlap(own, asked), block_of(branch));
    if (last->simple->cu && last->simple->cu->balance && tasks.min < tasks.max &&
        sc_reading(eval, SC_RULE_BALANCE) == 0)
        tasks.max = tasks.min;
    return tasks;
}

static void add_plan(ScEvaluation *eval, const ScBranch *branch, guint number, ScRange tasks)
{
    ScPlan *plan = SC_MAKE(eval->arena, ScPlan, .branch = branch, .number = number,
                           .step = block_of(branch), .size.tasks = tasks);
    apply_size_rules(eval, plan);
    ScRange asked = eval->request->tasks;
    if (branch->compound && eval->request->has_tasks &&
        (asked.min < asked.max || last_term(branch)->count == SC_THE_REST))
        sc_uses(eval, SC_RULE_TERM_COUNTS_IN_RANGE);
    gint64 counted = sc_branch_counted(branch);
    ScRange rest = {plan->size.tasks.min - counted, plan->size.tasks.max - counted};
    SC_EACH (const ScTerm, written, branch->terms) {
        ScTermPlan term = {written->simple, written->count == SC_THE_REST, .size.tasks = rest};
        if (!term.takes_rest)
            term.size.tasks = sc_exactly(written->count);
        if (term.size.tasks.max > 0)
            sc_list_add(eval->arena, &plan->terms, SC_COPY(eval->arena, ScTermPlan, &term));
    }
    sc_list_add(eval->arena, &eval->result->plans, plan);
}

/* The severity is SC_ERROR when no other alternative is left. */
static void report_conflict(ScEvaluation *eval, const ScBranch *branch, guint number,
                            ScSeverity severity)
{
    ScArena *arena = eval->arena;
    const ScOption *option = sc_request_find(eval->request, "-n");
    ScLocation location =
        option && severity == SC_ERROR ? sc_location_whole(&option->value) : branch->location;
    ScRange tasks = option ? eval->request->tasks : sc_exactly(default_tasks(eval));
    const ScStatement *asked =
        SC_SAY(arena, option ? sc_say_tasks_asked : sc_say_tasks_by_default, .range = tasks);
    gint64 block = block_of(branch);
    gint64 meant = sc_branch_counted(branch);
    const ScStatement *conflict =
        SC_SAY(arena, sc_say_terms_add_up, .count = meant,
               .part = meant ? asked : SC_SAY(arena, sc_say_needs_a_task));
    if (block > 1) {
        meant = sc_divide_up(tasks.min, block) * block;
        conflict = SC_SAY(arena, sc_say_not_whole_blocks, .count = block, .part = asked);
        location = option ? location : last_term(branch)->simple->span->location;
    }
    if (number)
        conflict = SC_SAY(arena, sc_say_in_alternative, .count = number, .part = conflict);
    ScDiag *diag = sc_result_diagnose(eval->result, severity,
                                      block > 1 ? SC_CODE_BLOCK_MISMATCH : SC_CODE_TASK_MISMATCH,
                                      location, conflict);
    /* The default number of tasks of a queue that is not known may be a whole block. */
    diag->unsure = block > 1 && !option && !(eval->queue && eval->queue->detailed);
    if (severity != SC_ERROR) {
        diag->reading = sc_say_assume_some_alternatives;
    } else if (meant > 0) {
        diag->fix = sc_printf(arena, SC_COUNT, meant);
        diag->fix_option = "-n";
    }
}

void sc_plan_tasks(ScEvaluation *eval)
{
    ScList branches = eval->result->effective->branches;
    for (guint i = 0; i < branches.length; i++) {
        ScRange tasks = branch_tasks(eval, branches.items[i]);
        if (!sc_range_is_empty(tasks))
            add_plan(eval, branches.items[i], branches.length > 1 ? i + 1 : 0, tasks);
    }
    ScSeverity severity = eval->result->plans.length ? SC_WARNING : SC_ERROR;
    for (guint i = 0; i < branches.length; i++) {
        if (sc_range_is_empty(branch_tasks(eval, branches.items[i])))
            report_conflict(eval, branches.items[i], branches.length > 1 ? i + 1 : 0, severity);
    }
}
