#include "trial.h"

#include "base/file.h"
#include "esub/params.h"
#include "esub/settings.h"
#include "eval/evaluate.h"
#include "result/certain.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>

static void write_file(const Trial *trial, const char *name, const char *text)
{
    FILE *file = fopen(sc_printf(trial->arena, "%s/%s", trial->directory, name), "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

/* The lists of one round always name the same files in the same order. */
static const char *text_at(ScList files, guint index)
{
    return index < files.length ? ((const SiteFile *)files.items[index])->text : NULL;
}

void trial_load(Trial *trial, ScList files)
{
    for (guint i = 0; i < files.length; i++) {
        const SiteFile *file = files.items[i];
        if (g_strcmp0(file->text, text_at(trial->changed_files, i)) != 0)
            write_file(trial, file->name, file->text);
    }
    trial->changed_files = files;
    g_clear_pointer(&trial->cluster, sc_cluster_free);
    trial->cluster =
        sc_hook_read_cluster(&(ScHookSettings){.envdir = trial->directory}, NULL, NULL);
    if (trial->cluster && sc_hook_unread_file(trial->arena, trial->cluster))
        g_clear_pointer(&trial->cluster, sc_cluster_free);
}

void trial_change(Trial *trial, const SiteFile *file, const char *text)
{
    ScList files = {0};
    SC_EACH (const SiteFile, own, trial->files)
        SC_ADD(trial->arena, &files, SiteFile, own->name, own == file ? text : own->text);
    trial_load(trial, files);
}

Answer trial_judge(const Trial *trial, const char *job)
{
    if (!trial->cluster)
        return (Answer){.verdict = SC_UNCHECKED};
    g_autoptr(ScArena) arena = sc_arena_new();
    ScEsubParams params = sc_esub_params_read(arena, job);
    g_autoptr(ScRequest) request = sc_esub_params_request(&params, NULL, TRUE, NULL);
    assert_non_null(request);
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    g_autoptr(ScResult) result = sc_evaluate_bsub(request, trial->cluster, &context, NULL);
    assert_non_null(result);
    return (Answer){result->verdict, sc_result_is_certain(result), result->size.slots,
                    result->grant};
}

gboolean trial_hook_blocks(const Trial *trial, const char *job)
{
    write_file(trial, "slotcalc.conf", "[esub]\nmode=reject\nlog=/dev/null\ntimeout=60\n");
    write_file(trial, "job", job);
    g_auto(Outcome) outcome = run_shell(
        &(Scratch){(char *)trial->directory},
        "LSF_ENVDIR=$PWD LSB_SUB_PARM_FILE=job LSB_SUB_ABORT_VALUE=97 exec slotcalc esub");
    assert_true(outcome.status == 0 || outcome.status == 97);
    return outcome.status != 0;
}

static void print_answer(const char *when, Answer answer)
{
    g_printerr("%s: %s, %s, " SC_COUNT " slots or more, grant " SC_COUNT "\n", when,
               sc_verdict_name(answer.verdict), answer.certain ? "certain" : "not certain",
               answer.slots.min, answer.grant);
}

void trial_fail(const Trial *trial, const char *job, Answer before, Answer after)
{
    for (guint i = 0; i < trial->files.length; i++) {
        const SiteFile *file = trial->files.items[i];
        g_printerr("==> %s <==\n%s", file->name, file->text);
        if (strcmp(file->text, text_at(trial->changed_files, i)) != 0)
            g_printerr("==> %s, changed <==\n%s<== end\n", file->name,
                       text_at(trial->changed_files, i));
    }
    g_printerr("==> the job of %s <==\n%s", trial->user.name, job);
    print_answer("before", before);
    print_answer("after", after);
    fail_msg("to repeat this, set PROPERTY_ROUND=%d; the files are in %s", trial->round,
             trial->directory);
}

static ScList campus_files(ScArena *arena)
{
    ScList files = {0};
    glob_t found = {0};
    assert_int_equal(glob("examples/campus/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        SC_ADD(arena, &files, SiteFile, sc_strdup(arena, strrchr(found.gl_pathv[i], '/') + 1),
               sc_arena_own(arena, sc_file_text(found.gl_pathv[i], NULL), g_free));
    globfree(&found);
    return files;
}

static void run_round(TrialTest *test, int round, int *counts)
{
    static const JobNames campus_names = {{"hpc", "long", "short"}, "thin", "rusage[swp=100] "};
    g_auto(Scratch) scratch = scratch_new();
    g_autoptr(ScArena) arena = sc_arena_new();
    g_autoptr(GRand) rand = g_rand_new_with_seed((guint32)round);
    Trial trial = {.round = round,
                   .arena = arena,
                   .rand = rand,
                   .directory = sc_printf(arena, "%s/site", scratch.path),
                   .user = {.name = "ann",
                            .groups_known = TRUE,
                            .groups = sc_list_of(arena, "staff"),
                            .primary = "staff"},
                   .site = random_site(rand)};
    assert_int_equal(g_mkdir_with_parents(trial.directory, 0700), 0);
    trial.files = round ? site_files(arena, &trial.site) : campus_files(arena);
    for (int i = 0; i < TRIAL_JOBS; i++)
        trial.jobs[i] = random_job(arena, rand, round ? &site_names : &campus_names);
    trial_load(&trial, trial.files);
    assert_non_null(trial.cluster);
    SC_EACH (const ScReadError, error, sc_cluster_state_at(trial.cluster, 0)->read_errors)
        fail_msg("round %d: %s: %s", round, error->file, error->message);
    test(&trial, counts);
    g_clear_pointer(&trial.cluster, sc_cluster_free);
}

static int setting(const char *name, int otherwise)
{
    gint64 value = 0;
    return g_getenv(name) && sc_count_parse(g_getenv(name), &value) ? (int)value : otherwise;
}

void run_trials(TrialTest *test, int rounds, int *counts)
{
    int last = setting("PROPERTY_ROUND", rounds * setting("PROPERTY_SCALE", 1) - 1);
    for (int round = setting("PROPERTY_ROUND", 0); round <= last; round++)
        run_round(test, round, counts);
}

void run_campus_trial(TrialTest *test, int *counts)
{
    run_round(test, 0, counts);
}

void assert_exercised(const char *what, int count, int least)
{
    print_message("%d %s\n", count, what);
    if (count < least && setting("PROPERTY_ROUND", -1) < 0)
        fail_msg("too few cases: there must be %d %s", least, what);
}
