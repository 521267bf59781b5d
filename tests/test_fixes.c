/* What must hold for every fix, tried on random clusters and jobs. A round's number is its seed.
 */
#include "support/harness.h"
#include "support/site.h"
#include "support/trial.h"

#include "base/text.h"
#include "eval/advice/advice.h"
#include "eval/advice/moves.h"
#include "eval/evaluate.h"
#include "load/readers.h"
#include "report/fields.h"
#include "report/json.h"
#include "why/explain.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { HOSTS = 6, QUEUES = 4, JOBS = 12 };
enum { FIXES, OF_GPUS, MOVES, OF_OTHER_JOBS, OF_LIMITS, OF_SUBMITTED, BMODS, BSWITCHES, COUNTS };

/* Hosts 2k and 2k+1 are in queue k. Queue 0 has no GPUs, and queue 3 has all hosts. */
static const char *const queue_hosts[QUEUES] = {"h0 h1", "h2 h3", "h4 h5", "all"};
static const struct {
    const char *model, *memory;
} cards[] = {
    {"TeslaV100_SXM2_32GB", "31.7G"}, {"NVIDIAA100_SXM4_80GB", "79.1G"}, {"TeslaT4", "14.7G"}};

static int between(GRand *rand, int least, int most)
{
    return g_rand_int_range(rand, least, most + 1);
}

static const char *random_snapshot(ScArena *arena, GRand *rand)
{
    GString *out = g_string_new("HOST_NAME type model cpuf ncpus maxmem maxswp server RESOURCES\n");
    for (int host = 0; host < HOSTS; host++)
        g_string_append_printf(out, "h%d X86_64 Xeon 1.0 16 128G 4G Yes ()\n", host);
    GString *load = g_string_new("\n$ lsload -gpuload -w\nHOST_NAME gpuid gpu_model gpu_mode "
                                 "gpu_temp gpu_ecc gpu_ut gpu_mut gpu_mtotal gpu_mused gpu_pstate "
                                 "gpu_status gpu_error\n");
    g_string_append(out, "\n$ lshosts -gpu -w\n"
                         "HOST_NAME gpu_id gpu_model gpu_driver gpu_factor numa_id\n");
    for (int host = 2; host < HOSTS; host++) {
        int card = between(rand, 0, G_N_ELEMENTS(cards) - 1);
        int count = 1 << between(rand, 0, 3);
        for (int id = 0; id < count; id++) {
            const char *name = id ? "  " : sc_printf(arena, "h%d", host);
            g_string_append_printf(out, "%s        %d %s 535.104 7.0 0\n", name, id,
                                   cards[card].model);
            g_string_append_printf(load, "%s        %d %s 0.0 33C 0.0 0%% 0%% %s 0M 0 ok -\n", name,
                                   id, cards[card].model, cards[card].memory);
        }
    }
    return sc_printf(arena, "$ lshosts -w\n%s%s", sc_string_finish(arena, out),
                     sc_string_finish(arena, load));
}

/* The default and the maximum of a queue's RUNLIMIT in minutes, and of its MEMLIMIT in MB. */
typedef struct {
    double minutes[2], mb[2];
} Limits;

static void add_limit(GString *out, GRand *rand, const char *keyword, int unit, double *limit)
{
    limit[0] = limit[1] = INFINITY;
    if (between(rand, 0, 2) == 0)
        return;
    limit[0] = limit[1] = unit << between(rand, 0, 4);
    if (g_rand_boolean(rand))
        g_string_append_printf(out, "%s = %.0f\n", keyword, limit[1]);
    else
        g_string_append_printf(out, "%s = %.0f %.0f\n", keyword, limit[0] /= 2, limit[1]);
}

static const char *random_queues(ScArena *arena, GRand *rand, Limits *limits)
{
    GString *out = g_string_new(NULL);
    for (int queue = 0; queue < QUEUES; queue++) {
        g_string_append_printf(out, "Begin Queue\nQUEUE_NAME = q%d\nHOSTS = %s\nPRIORITY = %d\n",
                               queue, queue_hosts[queue], between(rand, 1, 100));
        if (queue == 1 || queue == 2)
            g_string_append(out, PICK(rand, "", "", "GPU_REQ = num=4:j_exclusive=yes\n",
                                      "RES_REQ = rusage[ngpus_physical=2]\n"));
        add_limit(out, rand, "RUNLIMIT", 60, limits[queue].minutes);
        add_limit(out, rand, "MEMLIMIT", 16000, limits[queue].mb);
        g_string_append(out, PICK(rand, "", "", "UJOB_LIMIT = 8\n"));
        g_string_append(out, "End Queue\n");
    }
    return sc_string_finish(arena, out);
}

static ScList random_files(const Trial *trial, Limits *limits)
{
    ScArena *arena = trial->arena;
    GRand *rand = trial->rand;
    const SiteFile own[] = {
        {"lsf.conf",
         "LSF_UNIT_FOR_LIMITS=MB\nLSB_ENABLE_HPC_ALLOCATION=Y\nEGO_DEFINE_NCPUS=cores\n"},
        {"lsb.hosts", "Begin Host\nHOST_NAME MXJ AFFINITY\ndefault ! (Y)\nEnd Host\n"},
        {"lsb.queues", random_queues(arena, rand, limits)},
        {"lsb.params",
         sc_printf(arena, "Begin Parameters\nDEFAULT_QUEUE = q0\n%s%sEnd Parameters\n",
                   PICK(rand, "", "", "RESOURCE_RESERVE_PER_TASK = Y\n"),
                   PICK(rand, "", "GPU_REQ_MERGE = Y\n"))},
        {"lsb.resources", sc_printf(arena,
                                    "Begin Limit\nNAME = each\nPER_USER = all\n"
                                    "RESOURCE = [ngpus_physical,%d]\nEnd Limit\n",
                                    between(rand, 2, 16))},
        {"lsf.cluster.site",
         "Begin Host\nHOSTNAME model type server RESOURCES\nh0 ! ! 1 ()\nh1 ! ! 1 ()\n"
         "h2 ! ! 1 ()\nh3 ! ! 1 ()\nh4 ! ! 1 ()\nh5 ! ! 1 ()\nEnd Host\n"},
        {"hosts.snapshot", random_snapshot(arena, rand)}};
    ScList files = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(own); i++)
        sc_list_add(arena, &files, SC_COPY(arena, SiteFile, &own[i]));
    return files;
}

/* Options of bsub, joined by commas. */
static const char *random_options(ScArena *arena, GRand *rand)
{
    const char *count = sc_printf(arena, "%d%s", 1 << between(rand, 0, 4),
                                  PICK(rand, "", "", "", "/task", "/host"));
    const char *kind = PICK(rand, "", "", "", ":gmem=32G", ":gmem=40G", ":gmodel=A100",
                            ":gmodel=TeslaV10O_SXM2", ":gmodel=H100");
    const char *span =
        PICK(rand, "", "span[hosts=1]", "span[ptile=1]", "span[ptile=2]", "span[ptile=4]");
    int gb = 4 << between(rand, 0, 6);
    const char *const resreqs[] = {
        sc_printf(arena, "-R,%s rusage[mem=%dG]", span, gb),
        sc_printf(arena, "-M,%dG,-R,rusage[mem=%dG] select[mem>%dG] %s", gb, gb, gb, span),
        sc_printf(arena, "-R,select[type==any] %s", span),
        sc_printf(arena, "-R,%s rusage[ngpus_physical=%s%s]", span, count, kind),
        sc_printf(arena, "-R,select[type==any] %s,-gpu,num=%s%s%s", span, count, kind,
                  PICK(rand, "", ":j_exclusive=yes"))};
    return sc_printf(arena, "-q,q%d,-n,%d,%s%s", between(rand, 0, QUEUES - 1),
                     1 << between(rand, 0, 5), resreqs[between(rand, 0, G_N_ELEMENTS(resreqs) - 1)],
                     PICK(rand, "", "", ",-W,120", ",-W,10:00", ",-m,h0 h2"));
}

static const ScRequest *request_of(const Trial *trial, ScList words)
{
    ScRequest *request =
        sc_arena_own(trial->arena, sc_request_new(), (GDestroyNotify)sc_request_free);
    for (guint i = 0; i < words.length; i += 2)
        sc_request_add(request, sc_option_named(words.items[i]),
                       (ScSource){.text = words.items[i + 1]}, SC_FROM_COMMAND_LINE);
    assert_true(sc_request_finalize(request, NULL));
    return request;
}

static ScResult *judge(const Trial *trial, ScList words, gboolean submitted)
{
    const ScRequest *request = request_of(trial, words);
    ScContext context = {
        .user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC, .submitted = submitted};
    ScResult *result = sc_evaluate_bsub(request, trial->cluster, &context, NULL);
    assert_non_null(result);
    return result;
}

static gboolean has_diag(const ScResult *result, ScCode code)
{
    SC_EACH (const ScDiag, diag, result->diags.list) {
        if (diag->code == code)
            return TRUE;
    }
    return FALSE;
}

static double minutes_of(const ScResult *result, const Limits *limits)
{
    gint64 own = result->request->run_minutes;
    return own ? (double)own : limits[result->queue[1] - '0'].minutes[0];
}

static double memory_limit_of(const ScResult *result, const Limits *limits)
{
    return result->memory.limit > 0 ? result->memory.limit : limits[result->queue[1] - '0'].mb[0];
}

static double reservation_of(const ScResult *result)
{
    return result->memory.task.max > 0 ? result->memory.task.max : result->memory.host.max;
}

static gboolean remarks(const ScSuggestion *fix, const char *sentence)
{
    SC_EACH (const ScStatement, remark, fix->remarks) {
        if (remark->sentence == sentence)
            return TRUE;
    }
    return FALSE;
}

/* NULL if the fix keeps the run time, the memory and the size, or says that it does not. */
static const char *silent_loss(const ScResult *job, const ScSuggestion *fix, const ScResult *fixed,
                               const Limits *limits)
{
    gboolean says_memory = remarks(fix, sc_say_remark_memory);
    if (minutes_of(fixed, limits) < minutes_of(job, limits) && !remarks(fix, sc_say_remark_time) &&
        !remarks(fix, sc_say_remark_time_limit))
        return "it does not say that it has less run time";
    if (memory_limit_of(fixed, limits) < memory_limit_of(job, limits) && !says_memory &&
        !remarks(fix, sc_say_remark_memory_limit) && !remarks(fix, sc_say_remark_new_memory_limit))
        return "it does not say that it has a lower memory limit";
    if (reservation_of(fixed) < reservation_of(job) && !says_memory)
        return "it does not say that it reserves less memory";
    if (reservation_of(fixed) < reservation_of(job) && reservation_of(fixed) > 124 * 1024)
        return "it leaves no room below the memory of a host";
    if (fixed->size.tasks.min != job->size.tasks.min && !remarks(fix, sc_say_remark_tasks))
        return "it does not say that it has other tasks";
    if (job->size.hosts.max == 1 && job->size.tasks.max > 1 && fixed->size.hosts.max > 1 &&
        !remarks(fix, sc_say_remark_hosts))
        return "it does not say that it needs several hosts";
    return NULL;
}

/* NULL if the fix is as it should be. */
static const char *fault_of(const ScResult *job, const ScSuggestion *fix, const ScResult *fixed,
                            const Limits *limits)
{
    gboolean moved = strcmp(job->queue, fixed->queue) != 0;
    SC_EACH (const ScDiag, diag, fixed->diags.list) {
        if (diag->severity != SC_NOTE && !has_diag(job, diag->code))
            return diag->message;
    }
    if (fixed->verdict != SC_FITS)
        return "it does not fit";
    if (fixed->caveats.length != fix->caveats.length)
        return "it does not say what was not checked";
    if (!sc_range_equal(fixed->size.gpus, fix->gpus))
        return "it has other GPUs than it says";
    if ((job->size.gpus.max > 0) != (fixed->size.gpus.max > 0))
        return "it gives GPUs to a job without any, or takes all away";
    if (fixed->size.gpus.min < job->size.gpus.min && !remarks(fix, sc_say_remark_gpus))
        return "it does not say that it has fewer GPUs";
    if (moved && !job->size.gpus.max && strchr("12", fixed->queue[1]))
        return "it sends a job without GPUs to a queue for GPUs";
    return silent_loss(job, fix, fixed, limits);
}

static gboolean changes(const ScSuggestion *fix, const char *option)
{
    SC_EACH (const ScChange, change, fix->changes) {
        if (g_str_equal(change->name, option))
            return TRUE;
    }
    return FALSE;
}

/* What bjobs -l shows of a pending job: its options, and the limits in force, whoever set them. */
static const char *listing_of(ScArena *arena, const ScResult *job, const Limits *limits)
{
    static const char *const labels[][2] = {
        {"-R", "Requested Resources"}, {"-gpu", "Requested GPU"}, {"-m", "Specified Hosts"}};
    GString *out = g_string_new(NULL);
    g_string_append_printf(out,
                           "Job <7>, User <ann>, Project <default>, Status <PEND>, Queue <%s>, "
                           "Command <run>\nMon Mar  2 09:14:07: Submitted from host <h0>, "
                           "CWD </tmp>, %s Task(s)",
                           job->queue, sc_request_value(job->request, "-n"));
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        const char *value = sc_request_value(job->request, labels[i][0]);
        if (value && g_str_equal(labels[i][0], "-m"))
            value = sc_list_join(arena, sc_text_split(arena, value, " "), ">, <");
        if (value)
            g_string_append_printf(out, ", %s <%s>", labels[i][1], value);
    }
    g_string_append(out, ";\n");
    if (isfinite(minutes_of(job, limits)))
        g_string_append_printf(out, "\n RUNLIMIT\n %.1f min\n", minutes_of(job, limits));
    if (isfinite(memory_limit_of(job, limits)))
        g_string_append_printf(out, "\n MEMLIMIT\n %.0f M\n", memory_limit_of(job, limits));
    g_string_append(out, " PENDING REASONS:\n Not enough job slot(s): 2 hosts;\n");
    return sc_string_finish(arena, out);
}

/* Replaces `option` in `words`, or removes it if `value` is NULL. */
static ScList with_option(ScArena *arena, ScList words, const char *option, const char *value)
{
    ScList changed = {0};
    for (guint i = 0; i < words.length; i++) {
        if (!g_str_equal(words.items[i - i % 2], option))
            sc_list_add(arena, &changed, words.items[i]);
    }
    if (value) {
        sc_list_add(arena, &changed, option);
        sc_list_add(arena, &changed, value);
    }
    return changed;
}

/* The options of a job that was submitted with `words`, after a bswitch or a bmod. */
static ScList after_command(ScArena *arena, ScList words, ScList command)
{
    assert_string_equal(sc_list_last(command), "7");
    if (g_str_equal(command.items[0], "bswitch"))
        return with_option(arena, words, "-q", command.items[1]);
    assert_string_equal(command.items[0], "bmod");
    for (guint i = 1; i < command.length - 1; i++) {
        const char *word = command.items[i];
        if (strlen(word) > 2 && g_str_has_suffix(word, "n"))
            words = with_option(arena, words, sc_printf(arena, "%.*s", (int)strlen(word) - 1, word),
                                NULL);
        else
            words = with_option(arena, words, word, command.items[++i]);
    }
    return words;
}

typedef struct {
    Trial *trial;
    ScList words; /* that the job was submitted with */
    const ScResult *job;
    const Limits *limits;
    const char *listing;
    int *counts;
} Ticket;

static gboolean apply_each_command(const ScJob *listed, void *data, GError **error)
{
    const Ticket *ticket = data;
    Trial *trial = ticket->trial;
    ScArena *arena = trial->arena;
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    g_autoptr(ScResult) result = sc_explain(listed, trial->cluster, &context, (ScList){0}, error);
    assert_non_null(result);
    SC_EACH (const ScSuggestion, fix, result->suggestions) {
        g_autoptr(ScResult) fixed =
            judge(trial, after_command(arena, ticket->words, fix->command), FALSE);
        const char *fault = fault_of(ticket->job, fix, fixed, ticket->limits);
        if (fault)
            trial_fail(trial,
                       sc_printf(arena, "%s\n%s%s\n%s\n", sc_list_join(arena, ticket->words, ","),
                                 ticket->listing, sc_list_join(arena, fix->command, ","), fault),
                       (Answer){.verdict = result->verdict}, (Answer){.verdict = fixed->verdict});
        ticket->counts[g_str_equal(fix->command.items[0], "bmod") ? BMODS : BSWITCHES]++;
    }
    return TRUE;
}

static void answer_ticket(Ticket ticket)
{
    ScArena *arena = ticket.trial->arena;
    const char *path = sc_printf(arena, "%s.txt", ticket.trial->directory);
    ticket.listing = listing_of(arena, ticket.job, ticket.limits);
    /* Some file systems are slow to overwrite a file. */
    (void)remove(path);
    assert_true(g_file_set_contents(path, ticket.listing, -1, NULL));
    g_autoptr(ScLineStream) stream = sc_stream_open(path, NULL);
    assert_true(sc_read_jobs(stream, apply_each_command, &ticket, NULL, NULL));
}

static void load_random_files(Trial *trial, Limits *limits)
{
    trial->directory = sc_printf(trial->arena, "%s/../gpus", trial->directory);
    assert_int_equal(g_mkdir_with_parents(trial->directory, 0700), 0);
    trial->files = random_files(trial, limits);
    trial->changed_files = (ScList){0};
    trial_load(trial, trial->files);
    assert_non_null(trial->cluster);
}

static void apply_each_fix(Trial *trial, int *counts)
{
    ScArena *arena = trial->arena;
    Limits limits[QUEUES];
    load_random_files(trial, limits);
    for (int i = 0; i < JOBS; i++) {
        const char *options = random_options(arena, trial->rand);
        gboolean submitted = between(trial->rand, 0, 3) == 0;
        ScList words = sc_text_split(arena, options, ",");
        g_autoptr(ScResult) job = judge(trial, words, submitted);
        if (!submitted && job->verdict == SC_NEVER)
            answer_ticket((Ticket){trial, words, job, limits, .counts = counts});
        SC_EACH (const ScSuggestion, fix, job->suggestions) {
            g_autoptr(ScResult) fixed = judge(trial, fix->words, FALSE);
            const char *fault = fault_of(job, fix, fixed, limits);
            if (fault)
                trial_fail(trial,
                           sc_printf(arena, "%s\nfix: %s\n%s\n", options,
                                     sc_list_join(arena, fix->words, ","), fault),
                           (Answer){.verdict = job->verdict}, (Answer){.verdict = fixed->verdict});
            counts[FIXES]++;
            counts[OF_GPUS] += changes(fix, "-gpu");
            counts[OF_LIMITS] += changes(fix, "-W") || changes(fix, "-M");
            counts[OF_SUBMITTED] += submitted;
            counts[MOVES] += changes(fix, "-q");
            counts[OF_OTHER_JOBS] += !job->size.gpus.max;
        }
    }
}

static void each_fix_runs_and_draws_no_new_warning(void **state)
{
    (void)state;
    int counts[COUNTS] = {0};
    run_trials(apply_each_fix, 25, counts);
    assert_exercised("fixes", counts[FIXES], 150);
    assert_exercised("that change -gpu", counts[OF_GPUS], 20);
    assert_exercised("that change -W or -M", counts[OF_LIMITS], 40);
    assert_exercised("of submitted jobs", counts[OF_SUBMITTED], 20);
    assert_exercised("that change the queue", counts[MOVES], 40);
    assert_exercised("bmod commands", counts[BMODS], 50);
    assert_exercised("bswitch commands", counts[BSWITCHES], 3);
    assert_exercised("of jobs without GPUs", counts[OF_OTHER_JOBS], 10);
}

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
    Limits limits[QUEUES];
    load_random_files(trial, limits);
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    for (int i = 0; i < JOBS; i++) {
        ScList words = sc_text_split(trial->arena, random_options(trial->arena, trial->rand), ",");
        g_autoptr(ScEvaluation) eval =
            sc_judge_bsub(request_of(trial, words), trial->cluster, &context, NULL);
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
    Limits limits[QUEUES];
    load_random_files(trial, limits);
    ScContext context = {.user = trial->user, .time = g_get_real_time() / G_USEC_PER_SEC};
    for (int i = 0; i < JOBS; i++) {
        ScList words = sc_text_split(arena, random_options(arena, trial->rand), ",");
        g_autoptr(ScEvaluation) eval =
            sc_judge_bsub(request_of(trial, words), trial->cluster, &context, NULL);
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
        cmocka_unit_test(each_fix_runs_and_draws_no_new_warning),
        cmocka_unit_test(queues_are_tried_in_the_order_of_their_full_losses),
        cmocka_unit_test(only_the_fields_that_need_fixes_change_with_them)};
    return cmocka_run_group_tests_name("fixes", tests, NULL, NULL);
}
