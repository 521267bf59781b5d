#include "site/replay/replay.h"

#include "base/text.h"
#include "load/context.h"
#include "result/certain.h"

#include <stdlib.h>

/* What is remembered of a job for the later ones that are like it. */
typedef struct {
    ScReplayCause *cause; /* NULL if the job agrees */
    ScRuleSet used, confirmed;
    gboolean unchecked;
    gboolean surely_stopped;
} Finding;

ScReplay *sc_replay_new(ScArena *arena, const ScCluster *cluster, gint64 time,
                        const char *default_user)
{
    return SC_MAKE(arena, ScReplay, .arena = arena, .cluster = cluster, .context.time = time,
                   .default_user = default_user, .users = sc_text_table(arena),
                   .group_names = sc_text_table(arena),
                   .alike = sc_alike_jobs_new(arena, SC_MANY_FINDINGS),
                   .cause_index = sc_text_table(arena));
}

ScContext sc_replay_context(ScReplay *replay, const ScJob *job)
{
    ScContext context = replay->context;
    const char *name = job->user ? job->user : replay->default_user;
    if (!name)
        return context;
    ScUser *user = g_hash_table_lookup(replay->users, name);
    if (!user) {
        user = SC_NEW(replay->arena, ScUser);
        *user = sc_read_next_user(replay->arena, name, replay->cluster, replay->group_names);
        g_hash_table_insert(replay->users, sc_strdup(replay->arena, name), user);
    }
    context.user = *user;
    return context;
}

void sc_replay_add_unread(ScReplay *replay, const char *message)
{
    if (replay->unread++ < SC_REPLAY_PLACES)
        sc_list_add(replay->arena, &replay->places, sc_strdup(replay->arena, message));
}

static void count_agreement(ScReplay *replay, const Finding *agreement)
{
    replay->agree++;
    replay->unchecked += agreement->unchecked;
    SC_EACH_RULE (rule, agreement->used) {
        replay->rules[rule].agree++;
        replay->rules[rule].confirm += sc_rules_have(agreement->confirmed, rule);
    }
}

static ScReplayCause *cause_of(ScReplay *replay, const ScResult *result,
                               const ScJudgement *judgement, const char *file)
{
    const ScReason *reason = judgement->cause;
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%d %d\n%s\n%s\n", reason->code, result->verdict,
                    result->queue ? result->queue : "", reason->limit ? reason->limit : "");
    SC_EACH_RULE (rule, judgement->at_fault)
        g_string_append_printf(key, "%d:%d ", rule, sc_rules_have(judgement->refuted, rule));
    ScReplayCause *cause = g_hash_table_lookup(replay->cause_index, key->str);
    if (cause)
        return cause;
    ScArena *arena = replay->arena;
    cause = SC_MAKE(
        arena, ScReplayCause, .code = reason->code, .queue = sc_strdup(arena, result->queue),
        .limit = sc_strdup(arena, reason->limit),
        .limit_location = sc_strdup(arena, reason->limit_location),
        .message = sc_strdup(arena, sc_reason_message(result->arena, result, reason)),
        .file = sc_strdup(arena, file), .verdict = result->verdict, .at_fault = judgement->at_fault,
        .refuted = judgement->refuted, .number = replay->causes.length);
    g_hash_table_insert(replay->cause_index, sc_strdup(arena, key->str), cause);
    sc_list_add(arena, &replay->causes, cause);
    return cause;
}

static void count_disagreement(ScReplay *replay, const Finding *finding, const ScJob *job)
{
    ScReplayCause *cause = finding->cause;
    replay->disagree++;
    if (cause->jobs++ < SC_REPLAY_EXAMPLES)
        sc_list_add(replay->arena, &cause->examples,
                    sc_strdup(replay->arena, job->id ? job->id : "-"));
    cause->certain += finding->surely_stopped;
    if (job->ending.has_year)
        cause->last_end = MAX(cause->last_end, job->ending.ended_at);
    /* If the other readings of two rules would each explain the job, it refutes neither. */
    ScRule first = sc_rules_next(cause->refuted, SC_RULE_NONE);
    if (first && !sc_rules_next(cause->refuted, first))
        replay->rules[first].refute++;
    SC_EACH_RULE (rule, cause->at_fault)
        replay->rules[rule].disagree++;
}

static void count_unread_job(ScReplay *replay, const ScJob *job, const char *file,
                             const char *problem)
{
    g_autofree char *message =
        g_strdup_printf("%s: job %s: %s", file, job->id ? job->id : "-", problem);
    sc_replay_add_unread(replay, message);
}

/* Why the job's -n or -R was left out of its request; NULL if neither was. What is left of such a
 * job must not count as an agreement. */
static const char *unread_part(const ScJob *job)
{
    SC_EACH (const ScDiag, diag, job->request->diags.list) {
        if (diag->code == SC_CODE_UNREAD_INPUT && !(job->tasks_known && job->resreq_known))
            return diag->message;
    }
    return NULL;
}

/* NULL if the job cannot be judged; it is then counted as unread. */
static const Finding *judge(ScReplay *replay, const ScJob *job, const char *file)
{
    g_autoptr(GError) error = NULL;
    ScContext context = sc_replay_context(replay, job);
    ScJudgement judgement = {0};
    g_autoptr(ScResult) result = sc_judge_again(job, replay->cluster, &context, &judgement, &error);
    if (!result) {
        count_unread_job(replay, job, file, error->message);
        return NULL;
    }
    Finding finding = {judgement.cause ? cause_of(replay, result, &judgement, file) : NULL,
                       judgement.used, judgement.confirmed, result->verdict == SC_UNCHECKED,
                       sc_verdict_blocks(result->verdict) && sc_result_is_certain(result)};
    return sc_alike_jobs_keep(replay->alike,
                              SC_COPY(sc_alike_jobs_arena(replay->alike), Finding, &finding));
}

const ScReplayCause *sc_replay_add(ScReplay *replay, const ScJob *job, const char *file)
{
    ScJobKind kind = sc_job_kind(job);
    const char *problem =
        kind == SC_JOB_COMPARABLE || kind == SC_JOB_NOT_SHOWN ? unread_part(job) : NULL;
    replay->jobs++;
    if (problem) {
        count_unread_job(replay, job, file, problem);
        return NULL;
    }
    replay->kinds[kind]++;
    if (kind != SC_JOB_COMPARABLE)
        return NULL;
    const Finding *finding = sc_alike_jobs_find(replay->alike, job, NULL);
    if (!finding && !(finding = judge(replay, job, file)))
        return NULL;
    if (finding->cause)
        count_disagreement(replay, finding, job);
    else
        count_agreement(replay, finding);
    return finding->cause;
}

gboolean sc_replay_read_any(const ScReplay *replay)
{
    gint64 read = replay->agree + replay->disagree;
    for (ScJobKind kind = SC_JOB_NOT_STARTED; kind < SC_JOB_KINDS; kind++)
        read += replay->kinds[kind];
    return read > 0;
}

static int by_jobs(const void *left, const void *right)
{
    const ScReplayCause *a = *(const ScReplayCause *const *)left;
    const ScReplayCause *b = *(const ScReplayCause *const *)right;
    if (a->jobs != b->jobs)
        return a->jobs > b->jobs ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

void sc_replay_finish(ScReplay *replay)
{
    if (replay->causes.length)
        qsort(replay->causes.items, replay->causes.length, sizeof(void *), by_jobs);
}
