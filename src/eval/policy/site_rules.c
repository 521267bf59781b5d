#include "eval/policy/site_rules.h"

#include "base/text.h"

#include <string.h>

/* The request, while the defaults are added to it. */
typedef struct {
    ScArena *arena; /* goes to the result */
    ScInput input;
    ScRuledJob job;
    ScList notes;    /* ScStatement: what each rule has added */
    ScList misnamed; /* strings: the rules whose defaults have a name that the cluster lacks */
    ScRuleSet consulted, without_effect;
} Filling;

static const char *location_of(ScArena *arena, const ScSiteRule *rule)
{
    return sc_file_line_text(arena, rule->file, rule->line);
}

static ScTruth applies(ScRuledJob *job, const ScSiteRule *rule)
{
    if (rule->has_mistake)
        return SC_MAYBE;
    return rule->when.expr ? sc_condition_holds(job, rule->when.expr) : SC_YES;
}

/* Whether both set the same thing. A select only adds conditions. */
static gboolean overlap(const ScSimple *own, const ScSimple *added)
{
    for (ScSection section = SC_ORDER; section < SC_SECTIONS; section++) {
        if (section != SC_RUSAGE && sc_simple_has(own, section) && sc_simple_has(added, section))
            return TRUE;
    }
    SC_EACH (const ScChoice, choice, added->rusage) {
        SC_EACH (const ScUse, use, choice->uses) {
            if (sc_simple_uses(own, use->name.text))
                return TRUE;
        }
    }
    return FALSE;
}

static gboolean is_given(const ScRequest *request, const ScSiteRule *rule, const ScOption *option)
{
    if (!sc_request_find(request, option->spec->name))
        return FALSE;
    if (!g_str_equal(option->spec->name, "-R"))
        return TRUE;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList simples = sc_resreq_simples(scratch, request->resreq);
    SC_EACH (const ScSimple, own, simples) {
        if (overlap(own, sc_resreq_simple(rule->default_resreq)))
            return TRUE;
    }
    return FALSE;
}

static void forget_evaluation(Filling *filling)
{
    if (filling->job.eval) {
        sc_rules_unite(&filling->consulted, filling->job.eval->consulted);
        sc_rules_unite(&filling->without_effect, filling->job.eval->without_effect);
    }
    sc_evaluation_free(g_steal_pointer(&filling->job.eval));
}

static const char *options_text(ScArena *arena, ScList options)
{
    ScList words = {0};
    SC_EACH (const ScOption, option, options) {
        sc_list_add(arena, &words, option->spec->name);
        if (option->spec->flags & SC_OPT_VALUE)
            sc_list_add(arena, &words, sc_text_shell_word(arena, option->value.text));
    }
    return sc_list_join(arena, words, " ");
}

static void add_defaults(Filling *filling, const ScSiteRule *rule)
{
    ScArena *arena = filling->arena;
    if (rule->has_mistake && rule->default_line && !rule->defaults.length)
        sc_list_add(arena, &filling->notes,
                    SC_SAY(arena, sc_say_site_default_unread, .name = rule->name,
                           .location = location_of(arena, rule)));
    ScList missing = {0};
    SC_EACH (const ScOption, option, rule->defaults) {
        if (!is_given(filling->input.request, rule, option) &&
            !sc_option_is_hidden(filling->input.context, option->spec->name))
            sc_list_add(arena, &missing, option);
    }
    ScTruth truth = missing.length ? applies(&filling->job, rule) : SC_NO;
    if (truth == SC_MAYBE)
        sc_rules_add(&filling->consulted, SC_RULE_SITE_DEFAULT);
    if (truth == SC_NO || (truth == SC_MAYBE && !filling->input.readings.of[SC_RULE_SITE_DEFAULT]))
        return;
    gboolean is_misnamed = sc_list_has_string(filling->misnamed, rule->name);
    ScRequest *filled = is_misnamed ? NULL : sc_request_fill(filling->input.request, missing);
    const char *failure = is_misnamed ? sc_say_site_default_unknown : sc_say_site_default_unfit;
    sc_list_add(arena, &filling->notes,
                SC_SAY(arena, filled ? sc_say_site_default : failure, .name = rule->name,
                       .text = options_text(arena, missing), .location = location_of(arena, rule)));
    if (!filled)
        return;
    forget_evaluation(filling);
    filling->input.request = sc_arena_own(arena, filled, (GDestroyNotify)sc_request_free);
}

static void show_defaults(ScEvaluation *eval, ScList notes)
{
    SC_EACH (const ScStatement, note, notes) {
        ScDiag *diag =
            sc_result_diagnose(eval->result, SC_NOTE, SC_CODE_SITE_DEFAULT, SC_NOWHERE, note);
        if (note->sentence != sc_say_site_default)
            diag->reading = SC_WORDS(eval, sc_say_assume_no_site_default, .name = note->name);
    }
}

static const ScStatement *rule_statement(ScArena *arena, const ScSiteRule *rule)
{
    if (rule->message)
        return SC_SAY(arena, sc_say_site_rule, .name = rule->name, .text = rule->message);
    return SC_SAY(arena, rule->when.expr ? sc_say_site_rule_when : sc_say_site_rule_plain,
                  .name = rule->name, .text = rule->require.text, .other = rule->when.text);
}

/* The rule, and what to add for it, unless the site's message names that option itself. */
static const ScStatement *broken_statement(ScRuledJob *job, const ScSiteRule *rule)
{
    ScArena *arena = job->eval->arena;
    ScList missing = sc_missing_options(job, arena, rule->require.expr);
    ScList unnamed = {0};
    SC_EACH (const char, pattern, missing) {
        if (!rule->message ||
            !strstr(rule->message, sc_strndup(arena, pattern, strcspn(pattern, " "))))
            sc_list_add(arena, &unnamed, pattern);
    }
    const ScStatement *statement = rule_statement(arena, rule);
    return unnamed.length
               ? SC_SAY(arena, rule->message ? sc_say_site_rule_says_add : sc_say_site_rule_add,
                        .part = statement, .names = unnamed)
               : statement;
}

/* A value that the job does not give comes from the cluster's files, and so may its size. */
static void record_grounds(ScRuledJob *job, ScGrounds *grounds)
{
    const ScResult *result = job->eval->result;
    for (ScRuleField field = 0; field < SC_RULE_FIELDS; field++) {
        gboolean is_size = field == SC_OF_SLOTS || field == SC_OF_HOSTS || field == SC_OF_GPUS;
        if (!(job->compared & 1U << field))
            continue;
        if (is_size || sc_job_gives(job, field) != SC_YES)
            grounds->kinds |= SC_KIND(SC_REC_QUEUE) | SC_KIND(SC_REC_APPLICATION);
        if (is_size)
            sc_rules_unite(&grounds->rules, result->grounds.rules);
        grounds->needs_host_list |=
            field == SC_OF_HOSTS ||
            (field == SC_OF_SLOTS && !sc_range_equal(result->size.slots, result->size.tasks));
    }
}

static ScReason *refusal_by(ScRuledJob *job, const ScSiteRule *rule)
{
    ScArena *arena = job->eval->arena;
    ScReason *reason =
        sc_reason_new(arena, SC_REJECTED, SC_CODE_SITE_RULE, broken_statement(job, rule));
    reason->limit = rule->name;
    reason->limit_location = location_of(arena, rule);
    record_grounds(job, &reason->grounds);
    return reason;
}

/* The esub runs before LSF's own checks, so its reasons come first. */
static void refuse(ScResult *result, ScList reasons)
{
    SC_EACH (const ScReason, reason, result->reasons) {
        if (sc_verdict_blocks(reason->effect))
            sc_list_add(result->arena, &reasons, reason);
    }
    result->reasons = reasons;
    result->verdict = SC_REJECTED;
    result->grant = -1;
    result->placement = (ScList){0};
}

static void warn(ScResult *result, const ScReason *reason)
{
    sc_result_diagnose(result, SC_WARNING, SC_CODE_SITE_RULE, SC_NOWHERE, reason->statement);
    if (!result->site_warning)
        result->site_warning = reason;
}

static gboolean is_accepted(const ScInput *input)
{
    const ScContext *context = input->context;
    return context->submitted || (context->job && !context->as_new && !input->accepted_in);
}

/* LSF lists a job as it was after the esub. Of a script that is not shown, too little is known. */
static gboolean lacks_defaults(const ScInput *input)
{
    const ScJob *job = input->context->job;
    return !job || (job->is_as_typed && job->resreq_known) || !is_accepted(input);
}

static void check_requirements(ScEvaluation *eval, const Filling *filling)
{
    const ScInput *input = &eval->input;
    ScList reasons = {0};
    SC_EACH (const ScSiteRule, rule, input->cluster->site.rules) {
        ScRuledJob job = {.input = &filling->input, .eval = eval, .may_grow = input->is_sketch};
        if (rule->has_mistake)
            SC_NOT_CHECKED(eval, sc_say_skip_site_rule, .name = rule->name);
        if (!rule->require.expr || sc_list_has_string(filling->misnamed, rule->name) ||
            applies(&job, rule) != SC_YES || sc_condition_holds(&job, rule->require.expr) != SC_NO)
            continue;
        if (rule->only_warns)
            warn(eval->result, refusal_by(&job, rule));
        else if (is_accepted(input) || sc_list_has_string(input->excused_rules, rule->name))
            sc_list_add(eval->arena, &eval->excused_rules, rule->name);
        else
            sc_list_add(eval->arena, &reasons, refusal_by(&job, rule));
    }
    if (reasons.length)
        refuse(eval->result, reasons);
}

const ScDiag *sc_unknown_name_in_default(const ScResult *result, const ScSiteRule *rule)
{
    SC_EACH (const ScDiag, diag, result->diags.list) {
        const ScSource *source = diag->location.source;
        gboolean is_about_name =
            diag->code == SC_CODE_UNKNOWN_APPLICATION || diag->code == SC_CODE_UNKNOWN_HOST ||
            diag->code == SC_CODE_UNKNOWN_QUEUE || diag->code == SC_CODE_UNKNOWN_RESOURCE;
        if (is_about_name && diag->severity == SC_ERROR && source && rule->defaults.length &&
            source->line == rule->default_line && g_strcmp0(source->file, rule->file) == 0)
            return diag;
    }
    return NULL;
}

/* Returns whether it has found a further rule whose default bsub would refuse. */
static gboolean find_misnamed(Filling *filling)
{
    guint known = filling->misnamed.length;
    SC_EACH (const ScSiteRule, rule, filling->input.cluster->site.rules) {
        if (!sc_list_has_string(filling->misnamed, rule->name) &&
            sc_unknown_name_in_default(filling->job.eval->result, rule))
            sc_list_add(filling->arena, &filling->misnamed, rule->name);
    }
    return filling->misnamed.length > known;
}

static void fill_and_evaluate(Filling *filling, const ScInput *input)
{
    forget_evaluation(filling);
    filling->input = *input;
    filling->notes = (ScList){0};
    SC_EACH (const ScSiteRule, rule, input->cluster->site.rules) {
        if (lacks_defaults(input))
            add_defaults(filling, rule);
    }
    if (!filling->job.eval)
        filling->job.eval = filling->job.evaluate(&filling->input);
}

ScEvaluation *sc_evaluate_with_site_rules(const ScInput *input, ScEvaluator *evaluate)
{
    const ScRequest *request = input->request;
    if (request->diags.errors || request->size_unknown || input->context->foreign_rules)
        return evaluate(input);
    Filling filling = {.arena = sc_arena_new()};
    filling.job = (ScRuledJob){.input = &filling.input, .evaluate = evaluate};
    do
        fill_and_evaluate(&filling, input);
    while (find_misnamed(&filling));
    ScEvaluation *eval = filling.job.eval;
    sc_arena_own(eval->arena, filling.arena, (GDestroyNotify)sc_arena_free);
    sc_rules_unite(&eval->consulted, filling.consulted);
    sc_rules_unite(&eval->without_effect, filling.without_effect);
    show_defaults(eval, filling.notes);
    check_requirements(eval, &filling);
    eval->input.request = request;
    return eval;
}
