/* What must hold for every cluster and job, tried on examples/campus and on random ones. */
#include "support/trial.h"

#include "load/context.h"

#include <string.h>

/* What a test counts: all its comparisons, and two kinds that show that it can tell something. */
enum { COMPARED, TELLING, ALSO_TELLING, COUNTS };

static gboolean can_run(Answer answer)
{
    return answer.verdict == SC_FITS || answer.verdict == SC_WAITS;
}

/* The hook blocks a certain "never", and tells the user of a certain "rejected". */
static gboolean is_condemned(Answer answer)
{
    return sc_verdict_blocks(answer.verdict) && answer.certain;
}

static void judge_all(const Trial *trial, Answer *answers)
{
    for (int i = 0; i < TRIAL_JOBS; i++)
        answers[i] = trial_judge(trial, trial->jobs[i]);
}

static const SiteFile *file_named(const Trial *trial, const char *name)
{
    SC_EACH (const SiteFile, file, trial->files) {
        if (strcmp(file->name, name) == 0)
            return file;
    }
    g_error("the cluster has no %s", name);
}

static const char *replaced(ScArena *arena, const char *text, const char *old, const char *new)
{
    const char *at = strstr(text, old);
    assert_non_null(at);
    return sc_printf(arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

/* The only cuts that are left out are those that leave a whole, shorter file, which an
 * administrator might have written: nothing but newlines follows the "End" line that matches the
 * last "Begin". lsf.conf has no sections, so there each setting with its newline is one. An emptied
 * file, and every cut of a snapshot, are tried. */
static gboolean cannot_be_seen(const SiteFile *file, const char *left)
{
    const char *whole = strcmp(file->name, "lsf.conf") == 0
                            ? "=.*\n\\z"
                            : "Begin (\\w+)\n((?!Begin ).*\n)*End \\1\n*\\z";
    return g_regex_match_simple(whole, left, 0, 0);
}

/* Most harm is done near the end of a line, where a number loses its last digits, so more of those
 * cuts are tried. The rounds together cover every kind of place. */
static gboolean is_tried(Trial *trial, const char *text, gsize length)
{
    gboolean near_end = strcspn(text + length, "\n") <= 1 || !length || text[length - 1] == '\n';
    return !length || g_rand_int_range(trial->rand, 0, near_end ? 4 : 60) == 0;
}

static void cut_each_file(Trial *trial, int *counts)
{
    Answer before[TRIAL_JOBS];
    judge_all(trial, before);
    SC_EACH (const SiteFile, file, trial->files) {
        for (gsize length = 0; file->text[length]; length++) {
            if (!is_tried(trial, file->text, length))
                continue;
            const char *left = sc_strndup(trial->arena, file->text, length);
            if (cannot_be_seen(file, left))
                continue;
            trial_change(trial, file, left);
            for (int i = 0; i < TRIAL_JOBS; i++) {
                if (!can_run(before[i]))
                    continue;
                Answer after = trial_judge(trial, trial->jobs[i]);
                if (is_condemned(after))
                    trial_fail(trial, trial->jobs[i], before[i], after);
                counts[COMPARED]++;
                counts[TELLING] += sc_verdict_blocks(after.verdict);
            }
        }
    }
}

static void a_cut_file_never_blocks_a_job_that_fitted(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(cut_each_file, 5, counts);
    assert_exercised("jobs that fitted before a cut", counts[COMPARED], 1000);
    assert_exercised("that only a doubt saved", counts[TELLING], 20);
}

static const char *gpu_job(Trial *trial)
{
    static const char *const kinds[] = {"", ":gmem=60G", ":gmodel=NVIDIAA100_SXM4_80GB"};
    return sc_printf(trial->arena, "LSB_SUB4_GPU_REQ=\"num=%d%s\"\n",
                     g_rand_int_range(trial->rand, 1, 5),
                     kinds[g_rand_int_range(trial->rand, 0, G_N_ELEMENTS(kinds))]);
}

/* Only examples/campus has GPUs. Its default queue is given their hosts. */
static void cut_with_gpu_jobs(Trial *trial, int *counts)
{
    const SiteFile *queues = file_named(trial, "lsb.queues");
    trial_change(trial, queues, replaced(trial->arena, queues->text, "thin fat", "thin fat gpus"));
    trial->files = trial->changed_files;
    for (int i = 0; i < TRIAL_JOBS; i++)
        trial->jobs[i] = gpu_job(trial);
    cut_each_file(trial, counts);
}

static void a_cut_file_never_blocks_a_job_with_gpus(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_campus_trial(cut_with_gpu_jobs, counts);
    assert_exercised("jobs with GPUs that fitted before a cut", counts[COMPARED], 1000);
    assert_exercised("that only a doubt saved", counts[TELLING], 10);
}

/* Adds a line to the section that starts at `begin`, or a column if the section is a table. */
static const char *with_keyword(ScArena *arena, const char *text, const char *begin)
{
    const char *line = strchr(begin, '\n') + 1;
    const char *end = strstr(begin, "\nEnd ") + 1;
    gboolean is_table = line[strcspn(line, "=\n")] != '=';
    GString *out = g_string_new_len(text, (is_table ? line : end) - text);
    for (const char *cell = " SPARE_ROOM"; is_table && line < end; cell = " 5") {
        int length = (int)strcspn(line, "\n");
        g_string_append_printf(out, "%.*s%s\n", length, line, cell);
        line += length + 1;
    }
    g_string_append_printf(out, "%s%s", is_table ? "" : "SPARE_ROOM = 5\n", end);
    return sc_string_finish(arena, out);
}

static void compare_certainty(const Trial *trial, const Answer *before, int *counts)
{
    for (int i = 0; i < TRIAL_JOBS; i++) {
        Answer after = trial_judge(trial, trial->jobs[i]);
        if (after.certain && (!before[i].certain || after.verdict != before[i].verdict))
            trial_fail(trial, trial->jobs[i], before[i], after);
        counts[COMPARED]++;
        counts[TELLING] += !before[i].certain;
        counts[ALSO_TELLING] += is_condemned(before[i]) && !after.certain;
    }
}

static void add_unknown_keywords(Trial *trial, int *counts)
{
    Answer before[TRIAL_JOBS];
    judge_all(trial, before);
    SC_EACH (const SiteFile, file, trial->files) {
        for (const char *at = file->text; (at = strstr(at, "Begin ")); at++) {
            if (g_rand_int_range(trial->rand, 0, 3) != 0)
                continue;
            trial_change(trial, file, with_keyword(trial->arena, file->text, at));
            compare_certainty(trial, before, counts);
        }
    }
    const SiteFile *conf = file_named(trial, "lsf.conf");
    trial_change(trial, conf, sc_printf(trial->arena, "%sLSB_SPARE_ROOM=5\n", conf->text));
    compare_certainty(trial, before, counts);
}

static void an_unknown_keyword_never_adds_certainty(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(add_unknown_keywords, 6, counts);
    assert_exercised("verdicts before and after an unknown keyword", counts[COMPARED], 300);
    assert_exercised("that were not certain before", counts[TELLING], 30);
    assert_exercised("that blocked before and are not certain after", counts[ALSO_TELLING], 10);
}

static void compare_room(const Trial *trial, const Answer *before, int *counts)
{
    for (int i = 0; i < TRIAL_JOBS; i++) {
        Answer after = trial_judge(trial, trial->jobs[i]);
        if (can_run(before[i]) && !can_run(after))
            trial_fail(trial, trial->jobs[i], before[i], after);
        counts[COMPARED] += can_run(before[i]);
        counts[TELLING] += !can_run(before[i]) && can_run(after);
    }
}

static void widen_campus(Trial *trial, const Answer *before, int *counts)
{
    static const char *const changes[][3] = {
        {"lsb.resources", "= 16", "= 40"},
        {"lsb.resources", "(demo)    4", "(demo) 30"},
        {"lsb.queues", "UJOB_LIMIT = 8", "UJOB_LIMIT = 20"},
        {"lsb.users", "100", "200"},
        {"lsf.cluster.campus", "End Host", "n09 ! ! 1 (ib)\nEnd Host"}};
    for (gsize i = 0; i < G_N_ELEMENTS(changes); i++) {
        const SiteFile *file = file_named(trial, changes[i][0]);
        trial_change(trial, file, replaced(trial->arena, file->text, changes[i][1], changes[i][2]));
        compare_room(trial, before, counts);
    }
}

/* A job with -x is charged for all of a host's MXJ, so a higher one can stop it. MXJ is therefore
 * not raised, and neither is a Limit section on the one host h1, which may replace it. */
static void widen(Trial *trial, int *counts)
{
    Answer before[TRIAL_JOBS];
    judge_all(trial, before);
    if (trial->round == 0) {
        widen_campus(trial, before, counts);
        return;
    }
    Site *site = &trial->site;
    SiteLimit *limit = &site->limits[g_rand_int_range(trial->rand, 0, SITE_LIMITS)];
    int unset = 0;
    int *numbers[] = {&site->host_count,
                      g_strcmp0(limit->consumers[LIMIT_HOSTS], "h1") == 0 ||
                              g_strcmp0(limit->consumers[LIMIT_PER_HOST], "h1") == 0
                          ? &unset
                          : &limit->amount,
                      &site->user_limits[trial->round % USER_LIMITS],
                      &site->queues[site->default_queue].limits[trial->round % QUEUE_LIMITS],
                      &site->licences};
    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        int old = *numbers[i];
        if (!old)
            continue;
        *numbers[i] += i == 0 ? 1 : g_rand_int_range(trial->rand, 1, 4 * old);
        trial_load(trial, site_files(trial->arena, site));
        compare_room(trial, before, counts);
        *numbers[i] = old;
    }
}

static void more_room_never_stops_a_job(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(widen, 15, counts);
    assert_exercised("jobs that fitted before there was more room", counts[COMPARED], 150);
    assert_exercised("other jobs that fit after", counts[TELLING], 10);
}

static void compare_whole(const Trial *trial, const Answer *before, int *counts)
{
    for (int i = 0; i < TRIAL_JOBS; i++) {
        Answer after = trial_judge(trial, trial->jobs[i]);
        if (after.verdict != before[i].verdict || after.certain != before[i].certain ||
            after.slots.min != before[i].slots.min || after.slots.max != before[i].slots.max ||
            after.grant != before[i].grant)
            trial_fail(trial, trial->jobs[i], before[i], after);
        counts[COMPARED]++;
    }
}

static void rewrite_limits(Trial *trial, int *counts)
{
    static const char campus[] =
        "Begin Limit\nPER_HOST SLOTS QUEUES\n(all) 8 (gpu)\nEnd Limit\n"
        "Begin Limit\nNAME SLOTS QUEUES PER_USER\nb 16 (hpc) -\nEnd Limit\n"
        "Begin Limit\nSLOTS = 4\nPROJECTS = demo\nEnd Limit\n";
    const SiteFile *file = file_named(trial, "lsb.resources");
    Answer before[TRIAL_JOBS];
    judge_all(trial, before);
    trial_change(trial, file, "# There are no limits.\n");
    for (int i = 0; i < TRIAL_JOBS; i++)
        counts[TELLING] += trial_judge(trial, trial->jobs[i]).verdict != before[i].verdict;
    if (trial->round == 0) {
        trial_change(trial, file, campus);
        compare_whole(trial, before, counts);
        return;
    }
    SiteLimit *limits = trial->site.limits;
    for (Layout layout = LINES; layout < LAYOUTS; layout++) {
        for (int i = 0; i < SITE_LIMITS; i++) {
            int other = g_rand_int_range(trial->rand, i, SITE_LIMITS);
            SiteLimit moved = limits[other];
            limits[other] = limits[i];
            limits[i] = moved;
            limits[i].name = g_rand_int_range(trial->rand, 0, 100) * SITE_LIMITS + i;
        }
        trial->site.layout = layout;
        trial_load(trial, site_files(trial->arena, &trial->site));
        compare_whole(trial, before, counts);
    }
}

static void the_way_limits_are_written_changes_nothing(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(rewrite_limits, 20, counts);
    assert_exercised("answers before and after rewriting", counts[COMPARED], 300);
    assert_exercised("jobs that a Limit section decides", counts[TELLING], 8);
}

/* Each needs more than the largest host has. A host may have four slots for each core: two threads,
 * and twice as many slots as CPUs. */
static const char *oversized_job(Trial *trial, int kind)
{
    int cores = 0;
    int gigabytes = 0;
    for (int i = 0; i < trial->site.host_count; i++) {
        cores = MAX(cores, 2 * trial->site.hosts[i].cores);
        gigabytes = MAX(gigabytes, trial->site.hosts[i].gigabytes);
    }
    ScArena *arena = trial->arena;
    int excess = g_rand_int_range(trial->rand, 1, 9);
    int slots = 4 * cores + excess;
    const char *const needs[] = {
        "span[hosts=1]", sc_printf(arena, "span[ptile=%d]", slots),
        sc_printf(arena, "affinity[core(%d)]", cores + excess),
        sc_printf(arena, "rusage[mem=%dGB]", gigabytes + excess),
        sc_printf(arena, "select[maxmem>%d]", 1024 * (gigabytes + excess))};
    return sc_printf(arena, "LSB_SUB_NUM_PROCESSORS=%d\nLSB_SUB_RES_REQ=\"%s\"\n",
                     kind < 2 ? slots : 1, needs[kind]);
}

enum { OVERSIZED_KINDS = 5 };

/* The site has no limits that could stop the job first. */
static void submit_oversized_jobs(Trial *trial, int *counts)
{
    if (trial->round == 0) {
        assert_true(trial_hook_blocks(trial,
                                      "LSB_SUB_NUM_PROCESSORS=4\nLSB_SUB_RES_REQ="
                                      "\"2*{affinity[core(4)]} + 2*{affinity[core(7)]}\"\n"));
        counts[TELLING]++;
        return;
    }
    Site *site = &trial->site;
    site->queues[site->default_queue] = (SiteQueue){.more = ""};
    memset(site->user_limits, 0, sizeof site->user_limits);
    for (int i = 0; i < SITE_LIMITS; i++)
        site->limits[i].consumers[LIMIT_PROJECTS] = "demo";
    trial->files = site_files(trial->arena, site);
    trial_load(trial, trial->files);
    for (int kind = 0; kind < OVERSIZED_KINDS; kind++) {
        const char *job = oversized_job(trial, kind);
        Answer answer = trial_judge(trial, job);
        gboolean sampled = kind == trial->round % OVERSIZED_KINDS;
        if (answer.verdict != SC_NEVER || !answer.certain ||
            (sampled && !trial_hook_blocks(trial, job)))
            trial_fail(trial, job, answer, answer);
        counts[COMPARED]++;
        counts[TELLING] += sampled;
    }
}

static void a_job_too_large_for_every_host_is_blocked(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(submit_oversized_jobs, 11, counts);
    assert_exercised("jobs that are too large", counts[COMPARED], 50);
    assert_exercised("that the real hook blocked", counts[TELLING], 11);
}

/* Runs the hook on the first job that is certainly "never", and on the first other that cannot
 * run. */
static void compare_with_hook(const Trial *trial, int *counts)
{
    gboolean tried[2] = {FALSE, FALSE};
    for (int i = 0; i < TRIAL_JOBS; i++) {
        Answer answer = trial_judge(trial, trial->jobs[i]);
        gboolean blocks = answer.verdict == SC_NEVER && answer.certain;
        if (can_run(answer) || tried[blocks])
            continue;
        tried[blocks] = TRUE;
        if (trial_hook_blocks(trial, trial->jobs[i]) != blocks)
            trial_fail(trial, trial->jobs[i], answer, answer);
        counts[blocks ? TELLING : ALSO_TELLING]++;
    }
}

static void run_hook_on_sample(Trial *trial, int *counts)
{
    trial->user = sc_read_user(trial->arena, NULL, trial->cluster);
    compare_with_hook(trial, counts);
    const SiteFile *file = trial->files.items[(guint)trial->round % trial->files.length];
    gint32 length = g_rand_int_range(trial->rand, 0, (gint32)strlen(file->text));
    trial_change(trial, file, sc_strndup(trial->arena, file->text, (gsize)length));
    compare_with_hook(trial, counts);
}

static void the_real_hook_agrees_with_these_tests(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(run_hook_on_sample, 10, counts);
    assert_exercised("jobs that the hook blocked", counts[TELLING], 4);
    assert_exercised("that it let pass", counts[ALSO_TELLING], 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_cut_file_never_blocks_a_job_that_fitted),
                                       cmocka_unit_test(a_cut_file_never_blocks_a_job_with_gpus),
                                       cmocka_unit_test(an_unknown_keyword_never_adds_certainty),
                                       cmocka_unit_test(more_room_never_stops_a_job),
                                       cmocka_unit_test(the_way_limits_are_written_changes_nothing),
                                       cmocka_unit_test(a_job_too_large_for_every_host_is_blocked),
                                       cmocka_unit_test(the_real_hook_agrees_with_these_tests)};
    return cmocka_run_group_tests_name("properties", tests, NULL, NULL);
}
