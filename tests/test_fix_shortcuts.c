/* The shortcuts in the search for fixes change no answer. A round's number is its seed. */
#include "support/gpu_site.h"

#include "base/text.h"
#include "eval/advice/advice.h"
#include "eval/advice/moves.h"
#include "eval/evaluate.h"
#include "report/fields.h"
#include "report/json.h"

#include <string.h>

enum { JOBS = 12 };
enum { FIXES, MOVES, COUNTS };

static void compare_ranks(ScEvaluation *eval, int *counts)
{
    /* A move can only go back, so ranking from the last one on sorts them all. */
    ScList sorted = sc_find_moves(eval);
    for (guint i = sorted.length; i-- > 0;)
        assert_false(sc_rank_move(eval, sorted, i));
    ScList moves = sc_find_moves(eval);
    for (guint i = 0; i < moves.length; i++) {
        const ScMove *first = moves.items[i];
        while (!sc_rank_move(eval, moves, i))
            counts[MOVES] += moves.items[i] != first;
        const ScMove *move = moves.items[i];
        const ScMove *before = moves.items[i ? i - 1 : 0];
        assert_ptr_equal(move->queue, ((const ScMove *)sorted.items[i])->queue);
        assert_true(before->is_urgent < move->is_urgent ||
                    sc_losses_compare(&before->losses, &move->losses) <= 0);
    }
}

static void rank_moves(Trial *trial, int *counts)
{
    QueueLimits limits[GPU_SITE_QUEUES];
    gpu_site_load(trial, limits);
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    for (int i = 0; i < JOBS; i++) {
        ScList words =
            sc_text_split(trial->arena, gpu_site_options(trial->arena, trial->rand), ",");
        g_autoptr(ScEvaluation) eval =
            sc_judge_bsub(gpu_site_request(trial, words), trial->cluster, &context, NULL);
        assert_non_null(eval);
        compare_ranks(eval, counts);
    }
}

static void queues_are_tried_in_the_order_of_their_full_losses(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(rank_moves, 50, counts);
    assert_exercised("queues that a limit has put back", counts[MOVES], 5);
}

static const char *field_of(ScArena *arena, const ScResult *result, const char *path)
{
    GString *out = g_string_new(NULL);
    sc_report_field(out, result, path, NULL);
    return sc_string_finish(arena, out);
}

static void compare_fields(Trial *trial, int *counts)
{
    ScArena *arena = trial->arena;
    QueueLimits limits[GPU_SITE_QUEUES];
    gpu_site_load(trial, limits);
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    for (int i = 0; i < JOBS; i++) {
        ScList words = sc_text_split(arena, gpu_site_options(arena, trial->rand), ",");
        g_autoptr(ScEvaluation) eval =
            sc_judge_bsub(gpu_site_request(trial, words), trial->cluster, &context, NULL);
        assert_non_null(eval);
        ScList before = {0};
        for (const char *const *path = sc_json_fields; *path; path++)
            sc_list_add(arena, &before, field_of(arena, eval->result, *path));
        sc_find_fixes(eval);
        gboolean has_fixes = eval->result->suggestions.length > 0;
        counts[FIXES] += has_fixes;
        for (guint field = 0; field < before.length; field++) {
            const char *path = sc_json_fields[field];
            gboolean changed =
                strcmp(before.items[field], field_of(arena, eval->result, path)) != 0;
            if (changed != (has_fixes && sc_field_needs_fixes(path)))
                fail_msg("round %d: %s: %s", trial->round, sc_list_join(arena, words, " "), path);
        }
    }
}

static void only_the_fields_that_need_fixes_change_with_them(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(compare_fields, 8, counts);
    assert_exercised("jobs with fixes", counts[FIXES], 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queues_are_tried_in_the_order_of_their_full_losses),
        cmocka_unit_test(only_the_fields_that_need_fixes_change_with_them)};
    return cmocka_run_group_tests_name("fix shortcuts", tests, NULL, NULL);
}
