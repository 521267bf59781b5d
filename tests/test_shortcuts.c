/* An evaluation leaves out work that cannot change its answer. On random sites, doing that work
 * must give the same answer. */
#include "support/trial.h"

#include "esub/params.h"
#include "eval/choose_queue.h"
#include "eval/evaluate.h"
#include "load/submission.h"
#include "result/certain.h"

#include <string.h>

enum { ROUNDS = 150 };
enum {
    READINGS_SKIPPED,
    READINGS_THAT_MATTER,
    WAITS_SKIPPED,
    NO_VERDICT,
    LESS_CERTAIN,
    FEWER_FIXES,
    CAVEATS_NOT_FOUND,
    COUNTS
};

static void assert_same_size(const ScResult *a, const ScResult *b)
{
    assert_true(sc_range_equal(a->size.slots, b->size.slots));
    assert_true(sc_range_equal(a->size.hosts, b->size.hosts));
}

static void try_other_reading(const ScEvaluation *eval, int *counts)
{
    SC_EACH_RULE (rule, eval->without_effect) {
        ScInput input = eval->input;
        input.readings.of[rule] = 1;
        g_autoptr(ScEvaluation) other = sc_choose_queue(&input);
        if (sc_rules_have(eval->consulted, rule)) {
            counts[READINGS_THAT_MATTER] += other->result->verdict != eval->result->verdict;
            continue;
        }
        assert_int_equal(other->result->verdict, eval->result->verdict);
        assert_int_equal(other->result->reasons.length, eval->result->reasons.length);
        assert_int_equal(other->result->grant, eval->result->grant);
        assert_same_size(other->result, eval->result);
        counts[READINGS_SKIPPED]++;
    }
}

static void try_without_free_slots(const ScEvaluation *eval, int *counts)
{
    ScInput input = eval->input;
    input.may_wait = TRUE;
    g_autoptr(ScEvaluation) other = sc_choose_queue(&input);
    assert_int_equal(sc_verdict_blocks(other->result->verdict),
                     sc_verdict_blocks(eval->result->verdict));
    assert_int_equal(other->unproved, eval->unproved);
    assert_int_equal(other->result->not_checked.length, eval->result->not_checked.length);
    assert_same_size(other->result, eval->result);
    counts[WAITS_SKIPPED] += other->result->verdict != eval->result->verdict;
}

static void assert_runs(const ScEvaluation *eval, const ScSuggestion *fix)
{
    g_autoptr(ScRequest) request = sc_read_arguments((const char *const *)fix->words.items,
                                                     &(ScSubmission){.named_bsub = TRUE}, NULL);
    assert_non_null(request);
    g_autoptr(ScResult) result =
        sc_evaluate_bsub(request, eval->input.cluster, eval->context, NULL);
    assert_false(sc_verdict_blocks(result->verdict));
}

/* Leaves the job only a random part of the work that it needs. */
static void try_with_less_work(const ScEvaluation *eval, GRand *rand, int *counts)
{
    const ScInput *input = &eval->input;
    ScContext context = *eval->context;
    context.work = &(ScWork){0};
    g_autoptr(ScResult) full = sc_evaluate_bsub(input->request, input->cluster, &context, NULL);
    double part = g_rand_double(rand);
    context.work =
        &(ScWork){.steps = SC_MOST_STEPS - (gint64)(part * part * (double)context.work->steps)};
    g_autoptr(GError) error = NULL;
    g_autoptr(ScResult) result = sc_evaluate_bsub(input->request, input->cluster, &context, &error);
    if (!result) {
        assert_non_null(strstr(error->message, "limit of work"));
        counts[NO_VERDICT]++;
        return;
    }
    assert_int_equal(result->verdict, full->verdict);
    assert_int_equal(result->grant, full->grant);
    assert_same_size(result, full);
    assert_true(sc_result_is_certain(full) || !sc_result_is_certain(result));
    assert_true(result->caveats.length || !full->caveats.length);
    SC_EACH (const ScSuggestion, fix, result->suggestions)
        assert_runs(eval, fix);
    counts[LESS_CERTAIN] += sc_result_is_certain(full) && !sc_result_is_certain(result);
    SC_EACH (const ScStatement, caveat, result->caveats)
        counts[CAVEATS_NOT_FOUND] += caveat->sentence == sc_say_caveat_too_many_cases;
    counts[FEWER_FIXES] += result->suggestions.length < full->suggestions.length;
}

/* The default row of lsb.users limits ann's group, of whose slots some are in use, as on h0. */
static void make_busy(Trial *trial)
{
    trial->site.user_limits[OF_GROUP] = 0;
    trial->site.user_limits[OF_ANN] = 60;
    trial->site.user_limits[OF_DEFAULT] = g_rand_int_range(trial->rand, 2, 30);
    trial->site.has_bhosts = FALSE;
    ScList files = site_files(trial->arena, &trial->site);
    int cpus = 2 * trial->site.hosts[0].cores * (trial->site.counts_threads ? 2 : 1);
    int used = g_rand_int_range(trial->rand, 0, 4);
    SC_EACH (SiteFile, file, files) {
        if (g_str_has_suffix(file->name, "snapshot"))
            file->text = sc_printf(
                trial->arena,
                "%s$ bhosts -w\nHOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\n"
                "h0 closed_Full - %d %d %d 0 0 0\n"
                "$ busers -w all\nUSER/GROUP JL/P MAX NJOBS PEND RUN SSUSP USUSP RSV MPEND\n"
                "chem - - %d 0 %d 0 0 0 -\n",
                file->text, cpus, cpus, cpus, used, used);
    }
    trial_load(trial, files);
    assert_non_null(trial->cluster);
}

static void check_jobs(Trial *trial, int *counts)
{
    if (trial->round)
        make_busy(trial);
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    for (int i = 0; i < TRIAL_JOBS; i++) {
        ScEsubParams params = sc_esub_params_read(trial->arena, trial->jobs[i]);
        g_autoptr(ScRequest) request = sc_esub_params_request(&params, NULL, TRUE, NULL);
        assert_non_null(request);
        g_autoptr(ScEvaluation) eval = sc_choose_queue(
            &(ScInput){.request = request, .cluster = trial->cluster, .context = &context});
        try_other_reading(eval, counts);
        try_without_free_slots(eval, counts);
        try_with_less_work(eval, trial->rand, counts);
    }
}

static void work_that_is_left_out_changes_no_answer(G_GNUC_UNUSED void **state)
{
    int counts[COUNTS] = {0};
    run_trials(check_jobs, ROUNDS, counts);
    assert_exercised("readings that are not tried", counts[READINGS_SKIPPED], ROUNDS);
    assert_exercised("readings that matter", counts[READINGS_THAT_MATTER], ROUNDS / 10);
    assert_exercised("waits that are not looked for", counts[WAITS_SKIPPED], ROUNDS / 20);
    assert_exercised("jobs with too little work for a verdict", counts[NO_VERDICT], ROUNDS);
    assert_exercised("with too little to be certain", counts[LESS_CERTAIN], ROUNDS / 20);
    assert_exercised("with too little for all caveats", counts[CAVEATS_NOT_FOUND], ROUNDS / 20);
    assert_exercised("with too little for all fixes", counts[FEWER_FIXES], ROUNDS / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(work_that_is_left_out_changes_no_answer)};
    return cmocka_run_group_tests_name("shortcuts", tests, NULL, NULL);
}
