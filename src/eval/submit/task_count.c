#include "eval/submit/task_count.h"

#include "base/text.h"
#include "eval/settings.h"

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

/* The block size that binds the whole of a simple branch; 1 if there is none. */
static gint64 block_of(const ScBranch *branch)
{
    const ScSpan *span = last_term(branch)->simple->span;
    gboolean binds =
        !branch->compound && span && span->block && sc_span_layouts(span) == 1 && !span->ambiguous;
    return binds ? span->block : 1;
}

static ScRange whole_blocks(ScRange tasks, gint64 block)
{
    return (ScRange){sc_divide_up(tasks.min, block) * block, tasks.max / block * block};
}

static gint64 default_tasks(const ScEvaluation *eval)
{
    const ScQueueConfig *const levels[] = {eval->application, eval->queue};
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (levels[i] && levels[i]->sizes.length)
            return *(const gint64 *)sc_list_first(levels[i]->sizes);
    }
    gint64 tasks = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (levels[i] && levels[i]->tasks_location)
            tasks = tasks ? CLAMP(tasks, levels[i]->tasks.min, levels[i]->tasks.max)
                          : levels[i]->default_tasks;
    }
    return MAX(tasks, 1);
}

static ScReason *refuse_size(ScEvaluation *eval, ScPlan *plan, const ScQueueConfig *level,
                             ScCode code, const char *rule)
{
    ScReason *reason = sc_reason_new(
        eval->arena, SC_REJECTED, code, "this job has %s, but %s %s %s",
        sc_range_of(eval->arena, plan->size.tasks, "task"), level->kind, level->name, rule);
    reason->kinds = SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION);
    sc_list_add(eval->arena, &plan->reasons, reason);
    return reason;
}

static void apply_size_list(ScEvaluation *eval, ScPlan *plan, const ScQueueConfig *level)
{
    ScList sizes = {0};
    SC_EACH (const gint64, size, level->sizes) {
        if (sc_range_equal(plan->size.tasks, sc_exactly(*size)))
            return;
        sc_list_add(eval->arena, &sizes, sc_printf(eval->arena, SC_COUNT, *size));
    }
    ScReason *reason =
        refuse_size(eval, plan, level, SC_CODE_SIZE_LIST,
                    sc_printf(eval->arena, "takes only %s",
                              sc_text_either(eval->arena, (const char *const *)sizes.items)));
    reason->limit = "JOB_SIZE_LIST";
    reason->source = level->sizes_location;
}

static void apply_task_limit(ScEvaluation *eval, ScPlan *plan, const ScQueueConfig *level)
{
    ScRange tasks = plan->size.tasks;
    ScRange allowed = whole_blocks(sc_range_overlap(tasks, level->tasks), plan->step);
    if (!sc_range_is_empty(allowed)) {
        plan->size.tasks = allowed;
        return;
    }
    gboolean too_few = tasks.max < level->tasks.min;
    ScReason *reason =
        refuse_size(eval, plan, level, SC_CODE_TASK_LIMIT,
                    sc_printf(eval->arena, "takes at %s " SC_COUNT, too_few ? "least" : "most",
                              too_few ? level->tasks.min : level->tasks.max));
    reason->limit = "TASKLIMIT";
    reason->unit = "tasks";
    reason->source = level->tasks_location;
    reason->need = (double)(too_few ? tasks.max : tasks.min);
    reason->have = (double)(too_few ? level->tasks.min : level->tasks.max);
    reason->lsf_text = too_few ? NULL : "Too many tasks requested. Job not submitted.";
    /* Whether it still binds beside a list of sizes at the other level is not documented. */
    const ScQueueConfig *other = level == eval->queue ? eval->application : eval->queue;
    reason->certain = !other || !other->sizes.length;
}

/* A list of sizes overrides TASKLIMIT at its own level, and a queue that forwards jobs has none. */
static void apply_size_rules(ScEvaluation *eval, ScPlan *plan)
{
    const ScQueueConfig *const levels[] = {eval->queue, eval->application};
    for (gsize i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (levels[i] && levels[i]->sizes.length)
            apply_size_list(eval, plan, levels[i]);
        else if (levels[i] && levels[i]->tasks_location && !(eval->queue && eval->queue->forwards))
            apply_task_limit(eval, plan, levels[i]);
    }
}

/* Empty if the branch cannot have any number of tasks that -n allows. */
static ScRange branch_tasks(ScEvaluation *eval, const ScBranch *branch)
{
    const ScRequest *request = eval->request;
    gint64 counted = sc_branch_counted(branch);
    const ScTerm *last = last_term(branch);
    ScRange own = {MAX(counted, 1), last->count == SC_THE_REST ? SC_OPEN : counted};
    ScRange tasks = sc_range_overlap(
        own,
        request->has_tasks
            ? request->tasks
            : sc_exactly(last->count == SC_THE_REST ? MAX(own.min, default_tasks(eval)) : own.min));
    tasks = whole_blocks(tasks, block_of(branch));
    if (last->simple->cu && last->simple->cu->balance && tasks.min < tasks.max &&
        sc_guess(eval, SC_GUESS_BALANCE) == 0)
        tasks.max = tasks.min;
    return tasks;
}

static ScRange term_tasks(const ScPlan *plan, const ScTermPlan *term, ScRange tasks)
{
    gint64 counted = term->takes_rest ? sc_branch_counted(plan->branch) : 0;
    return term->takes_rest ? (ScRange){tasks.min - counted, tasks.max - counted}
                            : term->size.tasks;
}

static void add_plan(ScEvaluation *eval, const ScBranch *branch, guint number, ScRange tasks)
{
    ScPlan *plan = SC_NEW(eval->arena, ScPlan);
    *plan =
        (ScPlan){.branch = branch, .number = number, .step = block_of(branch), .size.tasks = tasks};
    apply_size_rules(eval, plan);
    SC_EACH (const ScTerm, term, branch->terms) {
        ScTermPlan *part = SC_NEW(eval->arena, ScTermPlan);
        *part = (ScTermPlan){
            term->simple, term->count == SC_THE_REST, {.tasks = sc_exactly(term->count)}};
        part->size.tasks = term_tasks(plan, part, plan->size.tasks);
        if (part->size.tasks.max > 0)
            sc_list_add(eval->arena, &plan->terms, part);
    }
    sc_list_add(eval->arena, &eval->result->plans, plan);
}

static const char *asked_text(ScEvaluation *eval)
{
    const ScRequest *request = eval->request;
    return request->has_tasks
               ? sc_printf(eval->arena, "-n asks for %s",
                           sc_range_text(eval->arena, request->tasks))
               : sc_printf(eval->arena, "without -n the job has " SC_COUNT, default_tasks(eval));
}

/* `severity` is a fault when no other alternative is left. */
static void report_conflict(ScEvaluation *eval, const ScBranch *branch, guint number,
                            ScSeverity severity)
{
    ScArena *arena = eval->arena;
    ScDiags *diags = &eval->result->diags;
    const ScOption *option = sc_request_find(eval->request, "-n");
    ScLocation location =
        option && severity == SC_ERROR ? sc_location_whole(&option->value) : branch->location;
    const char *where = number ? sc_printf(arena, "in alternative %u, ", number) : "";
    gint64 block = block_of(branch);
    gint64 meant = sc_branch_counted(branch);
    ScDiag *diag = NULL;
    if (block > 1) {
        meant =
            sc_divide_up(eval->request->has_tasks ? eval->request->tasks.min : default_tasks(eval),
                         block) *
            block;
        diag = sc_diag(diags, severity, SC_CODE_BLOCK_MISMATCH,
                       option ? location : last_term(branch)->simple->span->location,
                       "%stasks come in blocks of " SC_COUNT ", but %s", where, block,
                       asked_text(eval));
        /* A queue's default number of tasks may be a whole block. */
        diag->unsure = !option && !(eval->queue && eval->queue->detailed);
    } else {
        diag = sc_diag(diags, severity, SC_CODE_TASK_MISMATCH, location,
                       "%sthe terms of -R add up to %s, but %s", where,
                       sc_count_of(arena, meant, "task"),
                       meant ? asked_text(eval) : "a job needs one");
    }
    if (severity != SC_ERROR) {
        diag->reading = "bsub accepts a -n that fits only some alternatives";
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
    for (guint i = 0; i < branches.length; i++) {
        if (sc_range_is_empty(branch_tasks(eval, branches.items[i])))
            report_conflict(eval, branches.items[i], branches.length > 1 ? i + 1 : 0,
                            eval->result->plans.length ? SC_WARNING : SC_ERROR);
    }
}
