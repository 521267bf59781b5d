#include "eval/policy/job_fields.h"

#include "eval/settings.h"
#include "eval/size/memory.h"
#include "eval/submit/default_limits.h"
#include "resreq/select.h"

#include <math.h>
#include <string.h>

static const ScInterval nothing_yet = {INFINITY, -INFINITY};

/* What a user types to give a field. */
static const char *const patterns[SC_RULE_FIELDS] = {[SC_OF_QUEUE] = "-q QUEUE",
                                                     [SC_OF_APP] = "-app APPLICATION",
                                                     [SC_OF_PROJECT] = "-P PROJECT",
                                                     [SC_OF_GROUP] = "-G GROUP",
                                                     [SC_OF_TASKS] = "-n TASKS",
                                                     [SC_OF_SLOTS] = "-n TASKS",
                                                     [SC_OF_HOSTS] = "-R 'span[hosts=1]'",
                                                     [SC_OF_PTILE] = "-R 'span[ptile=TASKS]'",
                                                     [SC_OF_EXCLUSIVE] = "-x",
                                                     [SC_OF_INTERACTIVE] = "-I",
                                                     [SC_OF_RUNTIME] = "-W HOURS:MINUTES",
                                                     [SC_OF_MEM] = "-R 'rusage[mem=AMOUNT]'",
                                                     [SC_OF_SELECT_MEM] = "-R 'select[mem>AMOUNT]'",
                                                     [SC_OF_MEM_LIMIT] = "-M AMOUNT",
                                                     [SC_OF_GPUS] = "-gpu num=GPUS"};

/* The option of each field that has one to itself. */
static const char *const options[SC_RULE_FIELDS] = {
    [SC_OF_QUEUE] = "-q",    [SC_OF_APP] = "-app",     [SC_OF_PROJECT] = "-P",
    [SC_OF_GROUP] = "-G",    [SC_OF_TASKS] = "-n",     [SC_OF_SLOTS] = "-n",
    [SC_OF_GPUS] = "-gpu",   [SC_OF_EXCLUSIVE] = "-x", [SC_OF_RUNTIME] = "-W",
    [SC_OF_MEM_LIMIT] = "-M"};

static ScEvaluation *evaluated(ScRuledJob *job)
{
    if (!job->eval)
        job->eval = job->evaluate(job->input);
    return job->eval;
}

/* The amounts (ScAmount) of the clauses such as mem>4000 in select. */
static ScList selected_memory(ScArena *arena, const ScSimple *simple)
{
    ScList clauses = {0};
    ScList amounts = {0};
    if (simple->select)
        sc_expr_clauses(arena, simple->select, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScComparison test;
        if (sc_expr_comparison(clause, &test) && g_str_equal(test.name->text, "mem") &&
            test.value->kind == SC_EXPR_NUMBER && (test.op == SC_OP_GT || test.op == SC_OP_GE))
            sc_list_add(arena, &amounts, &test.value->amount);
    }
    return amounts;
}

static gboolean simple_gives(ScArena *arena, const ScSimple *simple, ScRuleField field)
{
    const ScSpan *span = simple->span;
    return (field == SC_OF_HOSTS && span && span->hosts > 0) ||
           (field == SC_OF_PTILE && span && (span->ptile || span->tiles.length)) ||
           (field == SC_OF_MEM && sc_simple_uses(simple, "mem")) ||
           (field == SC_OF_GPUS && sc_simple_uses(simple, SC_GPUS)) ||
           (field == SC_OF_SELECT_MEM && selected_memory(arena, simple).length);
}

static gboolean request_gives(const ScRequest *request, ScRuleField field)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList simples = sc_resreq_simples(scratch, request->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        if (simple_gives(scratch, simple, field))
            return TRUE;
    }
    SC_EACH (const ScOption, option, request->options) {
        if (field == SC_OF_INTERACTIVE ? g_str_has_prefix(option->spec->name, "-I")
                                       : g_strcmp0(option->spec->name, options[field]) == 0)
            /* LSF gives that project to each job without -P, so an esub sees no difference. */
            return field != SC_OF_PROJECT || !g_str_equal(option->value.text, "default");
    }
    return FALSE;
}

/* bjobs lists the queue's default limits as if the user had typed them. */
static gboolean may_be_default(const ScRuledJob *job, ScRuleField field)
{
    const ScJob *listed = job->input->context->job;
    if (!listed || (field != SC_OF_RUNTIME && field != SC_OF_MEM_LIMIT))
        return FALSE;
    const ScJobLimit *limit = field == SC_OF_RUNTIME ? &listed->run_limit : &listed->memory_limit;
    return limit->amount > 0 && limit->origin != SC_LIMIT_TYPED &&
           g_strcmp0(sc_request_value(listed->request, options[field]),
                     sc_request_value(job->input->request, options[field])) == 0;
}

gboolean sc_option_is_hidden(const ScContext *context, const char *name)
{
    return context->as_new && sc_job_may_hide(context->job, name);
}

/* Whether a job that is judged again may have given the field, although its request does not. */
static gboolean is_hidden_field(const ScRuledJob *job, ScRuleField field)
{
    const ScContext *context = job->input->context;
    if (request_gives(job->input->request, field))
        return FALSE;
    if (field == SC_OF_INTERACTIVE)
        return context->job && sc_job_may_hide(context->job, "-I");
    if (options[field])
        return sc_option_is_hidden(context, options[field]);
    return context->as_new && !(context->job->shows & SC_SHOWS_RESREQ);
}

ScTruth sc_job_gives(ScRuledJob *job, ScRuleField field)
{
    const ScInput *input = job->input;
    if (field == SC_OF_USER || (field == SC_OF_MEM_LIMIT && input->context->hides_memory_limit))
        return SC_YES;
    if (request_gives(input->request, field))
        return may_be_default(job, field) ? SC_MAYBE : SC_YES;
    /* These come from the older resources of GPUs. */
    if (field == SC_OF_GPUS && sc_request_find(input->request, "-R") &&
        evaluated(job)->result->size.gpus.max)
        return SC_MAYBE;
    gboolean is_hidden =
        job->may_grow || input->request->unevaluated || is_hidden_field(job, field);
    return is_hidden ? SC_MAYBE : SC_NO;
}

/* NULL if the name is not known, and "" if the job has none. */
static const char *name_of(ScRuledJob *job, ScRuleField field)
{
    static const char *const settings[SC_RULE_FIELDS] = {[SC_OF_APP] = "DEFAULT_APPLICATION",
                                                         [SC_OF_PROJECT] = "DEFAULT_PROJECT",
                                                         [SC_OF_GROUP] = "DEFAULT_USER_GROUP"};
    const ScRequest *request = job->input->request;
    if (field == SC_OF_USER)
        return job->input->context->user.name;
    if (field == SC_OF_QUEUE)
        return request->queues.length == 1 ? request->queues.items[0]
                                           : evaluated(job)->result->queue;
    const char *name = sc_request_value(request, options[field]);
    if (name || job->may_grow || is_hidden_field(job, field))
        return name;
    const ScSettings *known = &sc_input_state(job->input, 0)->settings;
    name = sc_settings_value(known, settings[field]);
    if (name || !known->seen[SC_LSB_PARAMS])
        return name;
    return field == SC_OF_PROJECT ? "default" : "";
}

static ScValue of_range(ScRange range)
{
    return sc_value_between((double)range.min, range.max == SC_OPEN ? INFINITY : (double)range.max);
}

/* For a limit, 0 stands for none or for one that is not known. */
static ScValue of_limit(double amount)
{
    return amount > 0 ? sc_value_between(amount, amount) : sc_value_unknown();
}

static void widen(ScInterval *interval, double amount)
{
    *interval = (ScInterval){MIN(interval->min, amount), MAX(interval->max, amount)};
}

static void widen_by_simple(ScEvaluation *eval, const ScSimple *simple, ScRuleField field,
                            ScInterval *all)
{
    if (field == SC_OF_PTILE) {
        gboolean is_plain = simple->span && simple->span->ptile > 0 && !simple->span->tiles.length;
        widen(all, is_plain ? (double)simple->span->ptile : -INFINITY);
        widen(all, is_plain ? (double)simple->span->ptile : INFINITY);
    } else if (field == SC_OF_SELECT_MEM) {
        double most = 0;
        ScList amounts = selected_memory(eval->arena, simple);
        SC_EACH (const ScAmount, amount, amounts)
            most = MAX(most, sc_resource_amount(eval, "mem", *amount, SC_IN_RESREQ));
        widen(all, most);
    } else if (!simple->rusage.length) {
        widen(all, 0);
    } else {
        SC_EACH (const ScChoice, choice, simple->rusage)
            widen(all, sc_reservation_of(eval, choice, "mem").amount);
    }
}

static gboolean knows_defaults(const ScEvaluation *eval)
{
    return eval->queue && eval->queue->detailed &&
           (eval->application || !sc_request_find(eval->request, "-app"));
}

/* The range of a field of -R, over all of its terms, alternatives and choices. */
static ScValue of_requirement(ScRuledJob *job, ScRuleField field)
{
    ScEvaluation *eval = evaluated(job);
    gboolean is_given = request_gives(eval->request, field);
    /* The queue's select is added to the job's, and does not replace it. */
    const ScResreq *resreq = is_given && (field == SC_OF_SELECT_MEM || !eval->result->effective)
                                 ? eval->request->resreq
                                 : eval->result->effective;
    if (!resreq || (!is_given && !knows_defaults(eval)))
        return sc_value_unknown();
    ScInterval all = nothing_yet;
    ScList simples = sc_resreq_simples(eval->arena, resreq);
    SC_EACH (const ScSimple, simple, simples)
        widen_by_simple(eval, simple, field, &all);
    return sc_value_between(all.min, all.max);
}

static ScValue of_size(ScRuledJob *job, ScRuleField field)
{
    const ScEvaluation *eval = evaluated(job);
    ScSize size = eval->result->size;
    gboolean is_known = knows_defaults(eval) || request_gives(eval->request, field);
    if (!eval->result->sized || !is_known)
        return sc_value_unknown();
    const ScRange ranges[] = {[SC_OF_TASKS] = size.tasks,
                              [SC_OF_SLOTS] = size.slots,
                              [SC_OF_HOSTS] = size.hosts,
                              [SC_OF_GPUS] = size.gpus};
    return of_range(ranges[field]);
}

static ScValue of_memory_limit(ScRuledJob *job)
{
    ScEvaluation *eval = evaluated(job);
    const ScQuantity *limit = eval->request->memory_limit;
    if (eval->context->hides_memory_limit || (!limit && !knows_defaults(eval)))
        return sc_value_unknown();
    return of_limit(limit ? sc_resource_amount(eval, "mem", limit->amount, SC_IN_MEMORY_LIMIT)
                          : sc_default_memory_limit(eval, eval->queue, eval->application).amount);
}

static ScValue number_of(ScRuledJob *job, ScRuleField field)
{
    const ScRequest *request = job->input->request;
    switch (field) {
    case SC_OF_EXCLUSIVE:
    case SC_OF_INTERACTIVE:
        return sc_value_between(sc_job_gives(job, field) == SC_YES,
                                sc_job_gives(job, field) != SC_NO);
    case SC_OF_RUNTIME:
        if (sc_request_find(request, "-W"))
            return of_limit((double)request->run_minutes);
        return of_limit(knows_defaults(evaluated(job)) ? (double)sc_run_minutes(job->eval) : 0);
    case SC_OF_MEM_LIMIT:
        return of_memory_limit(job);
    case SC_OF_PTILE:
    case SC_OF_MEM:
    case SC_OF_SELECT_MEM:
        return of_requirement(job, field);
    default:
        /* The size has only the tasks that the queue allows, but an esub sees those of -n. */
        if (field == SC_OF_TASKS && request->has_tasks)
            return of_range(request->tasks);
        return of_size(job, field);
    }
}

static ScValue value_of(void *data, const ScExpr *name)
{
    ScRuledJob *job = data;
    ScRuleField field = sc_rule_field_of(name);
    if (name->kind == SC_EXPR_DEFINED)
        return (ScValue){.defined = sc_job_gives(job, field)};
    job->compared |= 1U << field;
    if (is_hidden_field(job, field))
        return sc_value_unknown();
    if (!job->may_grow)
        return number_of(job, field);
    return sc_job_gives(job, field) == SC_YES
               ? sc_value_between(number_of(job, field).number.min, INFINITY)
               : sc_value_unknown();
}

/* In a rule, memory without a unit is in MB, whatever the cluster's unit is. */
static double in_megabytes(G_GNUC_UNUSED void *data, G_GNUC_UNUSED const char *resource,
                           ScAmount amount)
{
    return sc_amount_mb(amount, SC_MB);
}

static ScTruth comparison_holds(ScRuledJob *job, const ScExpr *expr)
{
    ScRuleField field = SC_RULE_FIELDS;
    const ScExpr *wanted = sc_compared_name(expr, &field);
    if (!wanted)
        return sc_select_holds(expr, &(ScHostView){value_of, job, {in_megabytes, NULL}});
    job->compared |= 1U << field;
    const char *name = name_of(job, field);
    if (!name)
        return SC_MAYBE;
    return g_str_equal(name, wanted->text) == (sc_expr_link(expr, 1)->op == SC_OP_EQ) ? SC_YES
                                                                                      : SC_NO;
}

ScTruth sc_condition_holds(ScRuledJob *job, const ScExpr *condition)
{
    if (condition->kind == SC_EXPR_NAME)
        return sc_job_gives(job, sc_rule_field_of(condition));
    if (condition->kind == SC_EXPR_SIGNED) {
        ScTruth truth = sc_condition_holds(job, condition->operand);
        return strlen(condition->text) % 2 ? SC_NOT(truth) : truth;
    }
    if (condition->kind != SC_EXPR_OR && condition->kind != SC_EXPR_AND)
        return comparison_holds(job, condition);
    ScTruth decisive = condition->kind == SC_EXPR_OR ? SC_YES : SC_NO;
    ScTruth result = SC_NOT(decisive);
    for (guint i = 0; i < condition->links.length && result != decisive; i++) {
        ScTruth truth = sc_condition_holds(job, sc_expr_link(condition, i)->operand);
        result = truth == SC_NOT(decisive) ? result : truth;
    }
    return result;
}

ScList sc_missing_options(ScRuledJob *job, ScArena *arena, const ScExpr *condition)
{
    ScList clauses = {0};
    ScList missing = {0};
    sc_expr_clauses(arena, condition, &clauses);
    SC_EACH (const ScExpr, clause, clauses) {
        ScRuleField field = sc_rule_field_of(clause);
        if (field != SC_RULE_FIELDS && sc_job_gives(job, field) == SC_NO &&
            !sc_list_has_string(missing, patterns[field]))
            sc_list_add(arena, &missing, patterns[field]);
    }
    return missing;
}
