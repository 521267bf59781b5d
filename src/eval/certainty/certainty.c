#include "eval/certainty/certainty.h"

#include "eval/certainty/facts.h"
#include "eval/certainty/incomplete_data.h"
#include "eval/certainty/keywords.h"
#include "eval/choose_queue.h"
#include "result/certain.h"

#include <string.h>

/* After this many evaluations, a reason is called uncertain rather than tested further. */
enum { MOST_EVALUATIONS = 200 };

/* What comes of one other reading of one rule. */
typedef struct {
    gboolean is_known, was_tried, blocks, changes_answer;
} Outcome;

typedef struct {
    ScEvaluation *first; /* the evaluation under the likeliest readings */
    guint evaluations_left;
    ScRuleSet decisive;          /* the rules under whose other reading a reason fell */
    Outcome *outcomes[SC_RULES]; /* by rule and reading, so that none is evaluated twice */
} Search;

static gboolean same_answer(const ScResult *a, const ScResult *b)
{
    return a->verdict == b->verdict && a->reasons.length == b->reasons.length &&
           a->grant == b->grant && sc_range_equal(a->size.tasks, b->size.tasks) &&
           sc_range_equal(a->size.slots, b->size.slots) &&
           sc_range_equal(a->size.hosts, b->size.hosts) &&
           a->size.memory.min == b->size.memory.min && a->size.memory.max == b->size.memory.max &&
           a->memory.limit == b->memory.limit && sc_range_equal(a->size.gpus, b->size.gpus);
}

static Outcome *outcome_of(Search *search, ScRule rule, guint reading)
{
    if (!search->outcomes[rule])
        search->outcomes[rule] =
            SC_NEW_ARRAY(search->first->arena, Outcome, sc_rules[rule].other_readings + 1);
    return &search->outcomes[rule][reading];
}

/* `other` reads only `rule` differently. */
static void keep_outcome(Search *search, ScRule rule, const ScEvaluation *other)
{
    gboolean was_tried = !sc_work_is_spent(other->work);
    *outcome_of(search, rule, other->input.readings.of[rule]) =
        (Outcome){TRUE, was_tried, was_tried && sc_verdict_blocks(other->result->verdict),
                  !was_tried || !same_answer(search->first->result, other->result)};
}

/* The rules whose reading an evaluation asked for. */
static ScRuleSet rules_read(const ScEvaluation *eval)
{
    ScRuleSet rules = eval->consulted;
    sc_rules_unite(&rules, eval->without_effect);
    return rules;
}

/* Evaluates `input`, which differs from that of `eval` in the reading of `rule`. If that is known
 * to change nothing, or the work is spent, the evaluation shares the result of `eval`. `owner`
 * frees it. */
static const ScEvaluation *read_otherwise(ScArena *owner, const ScEvaluation *eval, ScRule rule,
                                          const ScInput *input)
{
    if (sc_rules_have(eval->consulted, rule) && !sc_work_is_spent(eval->work))
        return sc_arena_own(owner, sc_choose_queue(input), (GDestroyNotify)sc_evaluation_free);
    ScEvaluation *same = SC_COPY(owner, ScEvaluation, eval);
    same->input = *input;
    return same;
}

/* Hosts that are too small stay so, whichever of their sizes is the first to fall short. */
static gboolean same_kind(ScCode a, ScCode b)
{
    return a == b ||
           (sc_code_rules[a] == SC_RULE_HOST_SIZE && sc_code_rules[b] == SC_RULE_HOST_SIZE);
}

static gboolean stands_in(const ScReason *reason, const ScResult *other)
{
    SC_EACH (const ScReason, same, other->reasons) {
        if (sc_verdict_blocks(same->effect) == sc_verdict_blocks(reason->effect) &&
            same->alternative == reason->alternative &&
            (reason->limit || same_kind(same->code, reason->code)) &&
            g_strcmp0(same->limit, reason->limit) == 0 && sc_reason_is_certain(same))
            return TRUE;
    }
    return FALSE;
}

static gboolean has_reasons_to_test(const Search *search)
{
    SC_EACH (const ScReason, reason, search->first->result->reasons) {
        if (sc_reason_is_certain(reason))
            return TRUE;
    }
    return FALSE;
}

/* A reason that `other` lacks depends on the rules that `other` reads differently. */
static void compare_reasons(Search *search, const ScEvaluation *other)
{
    gint64 pairs = (gint64)search->first->result->reasons.length * other->result->reasons.length;
    gboolean was_tried = search->evaluations_left > 0 && sc_spend(other, pairs, 10);
    SC_EACH (ScReason, reason, search->first->result->reasons) {
        if (!sc_reason_is_certain(reason) || (was_tried && stands_in(reason, other->result)))
            continue;
        for (ScRule rule = 0; rule < SC_RULES; rule++) {
            if (!other->input.readings.of[rule])
                continue;
            sc_reason_uses(reason, rule);
            sc_rules_add(&search->decisive, rule);
        }
    }
}

/* Before a lost reason is put down to all the rules that `other` reads differently, tries whether
 * `rule` is enough by itself. */
static void try_alone(Search *search, const ScEvaluation *other, ScRule rule)
{
    gboolean is_lost = FALSE;
    if (sc_work_is_spent(other->work))
        return;
    SC_EACH (const ScReason, reason, search->first->result->reasons)
        is_lost |= sc_reason_is_certain(reason) && !stands_in(reason, other->result);
    if (!is_lost)
        return;
    ScInput input = search->first->input;
    input.readings.of[rule] = other->input.readings.of[rule];
    g_autoptr(ScEvaluation) alone = sc_choose_queue(&input);
    compare_reasons(search, alone);
}

/* Tries each combination of readings once, for the rules that are really used. A reason may fall
 * only when two change together, and one changed reading may bring further rules into use. `fixed`
 * has the rules that the caller varies itself. */
static void try_combinations(Search *search, const ScEvaluation *eval, ScRuleSet fixed)
{
    ScRuleSet rules = rules_read(eval);
    SC_EACH_RULE (rule, rules) {
        if (sc_rules_have(fixed, rule))
            continue;
        sc_rules_add(&fixed, rule);
        ScInput input = eval->input;
        while (input.readings.of[rule]++ < sc_rules[rule].other_readings &&
               has_reasons_to_test(search)) {
            g_autoptr(ScArena) scratch = sc_arena_new();
            const ScEvaluation *other = read_otherwise(scratch, eval, rule, &input);
            if (eval != search->first)
                try_alone(search, other, rule);
            else
                keep_outcome(search, rule, other);
            search->evaluations_left--;
            compare_reasons(search, other);
            try_combinations(search, other, fixed);
        }
    }
}

/* Finds the rules that each reason depends on. */
static void test_reasons(Search *search)
{
    ScEvaluation *eval = search->first;
    try_combinations(search, eval, (ScRuleSet){0});
    SC_EACH (ScReason, reason, eval->result->reasons) {
        if (!sc_reason_is_certain(reason) || reason->diag)
            continue;
        sc_rules_unite(&reason->grounds.rules, rules_read(eval));
        sc_rules_unite(&reason->grounds.tested, rules_read(eval));
    }
}

/* Whether another reading of `rule` changes the verdict or any figure. If it stops a job that can
 * otherwise run, that becomes a caveat, unless the rule is only a setting that is not known. */
static gboolean changes_answer(Search *search, ScRule rule)
{
    ScEvaluation *eval = search->first;
    ScInput input = eval->input;
    while (input.readings.of[rule]++ < sc_rules[rule].other_readings) {
        const Outcome *outcome = outcome_of(search, rule, input.readings.of[rule]);
        if (!outcome->is_known) {
            g_autoptr(ScArena) scratch = sc_arena_new();
            const ScEvaluation *other = read_otherwise(scratch, eval, rule, &input);
            keep_outcome(search, rule, other);
        }
        if (outcome->blocks && sc_rules[rule].evidence != SC_ASSUMED)
            sc_result_caveat(eval->result, SC_SAY(eval->arena, sc_say_caveat_reading,
                                                  .text = sc_rules[rule].other));
        if (!outcome->was_tried && sc_rules[rule].evidence != SC_ASSUMED)
            sc_result_caveat(eval->result, SC_SAY(eval->arena, sc_say_caveat_too_many_cases));
        if (outcome->changes_answer)
            return TRUE;
    }
    return FALSE;
}

/* Cites the disagreements about the job's own queue, and the first that is not about a queue. */
static void cite_disagreements(ScEvaluation *eval)
{
    const char *other = NULL;
    SC_EACH (const ScDisagreement, disagreement, eval->state->disagreements) {
        if (!disagreement->queue && !other)
            other = disagreement->text;
        else if (disagreement->queue && g_strcmp0(disagreement->queue, eval->result->queue) == 0)
            sc_result_assume(eval->result, SC_SAY(eval->arena, sc_say_assume_trusted_source,
                                                  .text = disagreement->text));
    }
    if (other)
        sc_result_assume(eval->result,
                         SC_SAY(eval->arena, sc_say_assume_trusted_source, .text = other));
}

/* Lists each reading that matters, even if only for a figure. */
static void list_readings(Search *search)
{
    ScEvaluation *eval = search->first;
    ScRuleSet decisive = search->decisive;
    ScGrounds *grounds = &eval->result->grounds;
    ScRuleSet rules = rules_read(eval);
    SC_EACH_RULE (rule, rules) {
        sc_rules_add(&grounds->rules, rule);
        sc_rules_add(changes_answer(search, rule) ? &decisive : &grounds->tested, rule);
    }
    SC_EACH_RULE (rule, decisive) {
        sc_result_assume(eval->result, sc_rule_statement(eval->arena, rule));
        if (rule == SC_RULE_SOURCES)
            cite_disagreements(eval);
    }
}

/* Some text can be read in several ways, and its diagnostic says which was taken. Any reason may
 * depend on that. An error in the value of one option does so only if the words themselves might be
 * split differently. */
static void doubt_unclear_text(ScEvaluation *eval)
{
    SC_EACH (const ScDiag, diag, eval->result->diags.list) {
        if (!diag->reading)
            continue;
        const ScStatement *reading = SC_SAY(eval->arena, sc_say_text, .text = diag->reading);
        gboolean about_words = !diag->location.source || !diag->location.source->option;
        sc_result_assume(eval->result, reading);
        SC_EACH (ScReason, reason, eval->result->reasons) {
            gboolean in_one_option = reason->diag && !reason->diag->fix_option;
            if (sc_verdict_blocks(reason->effect) && (about_words || !in_one_option))
                sc_reason_doubt(eval->arena, reason, reading);
        }
    }
}

/* IBM's manual is no proof of what volclava does, where volclava was seen to do otherwise. */
static void doubt_rules_of_ibm(ScEvaluation *eval)
{
    SC_EACH (ScReason, reason, eval->result->reasons) {
        SC_EACH_RULE (rule, reason->grounds.rules) {
            if (eval->state->is_peer && sc_rules[rule].peer_differs)
                sc_reason_doubt(
                    eval->arena, reason,
                    SC_SAY(eval->arena, sc_say_assume_peer_agrees, .text = sc_rules[rule].text));
        }
    }
}

/* Whether bhosts -s would tell more of a resource that the job reserves. */
static gboolean is_counted(const ScEvaluation *eval, const char *name)
{
    const ScResource *resource = g_hash_table_lookup(eval->state->resources, name);
    if (resource && (resource->origin != SC_RESOURCE_LOCAL || resource->increasing))
        return FALSE;
    SC_EACH (const ScPlan, plan, eval->result->plans) {
        SC_EACH (const ScTermPlan, term, plan->terms) {
            if (sc_simple_uses(term->simple, name))
                return TRUE;
        }
    }
    return FALSE;
}

/* What the job asks for by name, and was not checked, belongs in the first line. */
static void add_caveats(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    if (result->verdict != SC_FITS && result->verdict != SC_WAITS)
        return;
    SC_EACH (const ScStatement, caveat, eval->caveats)
        sc_result_caveat(result, caveat);
    SC_EACH (const char, name, eval->unchecked_resources)
        sc_result_caveat(
            result, SC_SAY(eval->arena,
                           is_counted(eval, name) ? sc_say_caveat_amount : sc_say_caveat_resource,
                           .name = name));
}

static void put_certain_reason_first(ScResult *result)
{
    for (guint i = 0; i < result->reasons.length; i++) {
        ScReason *reason = result->reasons.items[i];
        if (sc_reason_is_certain(reason) && reason->effect == result->verdict) {
            memmove(result->reasons.items + 1, result->reasons.items, i * sizeof(void *));
            result->reasons.items[0] = reason;
            return;
        }
    }
}

void sc_find_doubts(ScEvaluation *eval)
{
    ScResult *result = eval->result;
    add_caveats(eval);
    Search search = {eval, .evaluations_left = MOST_EVALUATIONS};
    test_reasons(&search);
    list_readings(&search);
    doubt_unclear_text(eval);
    doubt_rules_of_ibm(eval);
    sc_rest_on_gpu_listings(eval);
    sc_doubt_incomplete_data(eval);
    sc_record_facts(eval);
    sc_doubt_skipped_keywords(eval);
    sc_result_list_assumptions(result);
    put_certain_reason_first(result);
    /* A picture of the job on its hosts would claim more than was checked. */
    if (result->caveats.length)
        result->placement = (ScList){0};
}
