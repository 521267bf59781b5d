/* Offers each line to the readers of Slurm and Grid Engine, and collects sbatch and qsub commands
 * and their scripts. */
#include "sched/jobs.h"

#include "base/error.h"
#include "base/text.h"
#include "read/words.h"
#include "request/words.h"
#include "sched/gridengine/readers.h"
#include "sched/schedulers.h"
#include "sched/slurm/readers.h"
#include "sched/slurm/reasons.h"
#include "sched/submission.h"

#include <string.h>

enum { MAX_SUBMISSIONS = 100, MAX_MESSAGES = 20 };

/* A command, a script, or both. */
typedef struct {
    const ScScheduler *scheduler;
    const char *arguments;
    GString *script;
    ScList messages;  /* strings: the errors that sbatch or qsub printed */
    gboolean refused; /* one of those is known to mean that */
} Submission;

typedef struct {
    ScArena *arena;
    ScForeignListing listing;
    ScList submission; /* Typed */
    gboolean script_ended;
    ScList quoted_reasons; /* strings */
    gboolean in_messages;  /* the last line was such an error */
    gboolean has_squeue;
} Reader;

static void *start(ScDraftReceiver *receive, void *data)
{
    ScArena *arena = sc_arena_new();
    return SC_MAKE(arena, Reader, .arena = arena, .listing = {.receive = receive, .data = data});
}

static void free_script(void *script)
{
    g_string_free(script, TRUE);
}

/* Returns NULL if there are too many. */
static Submission *add_submission(Reader *in, const ScScheduler *scheduler)
{
    if (in->submission.length == MAX_SUBMISSIONS)
        return NULL;
    SC_ADD(in->arena, &in->submission, Submission, scheduler, NULL,
           sc_arena_own(in->arena, g_string_new(NULL), free_script), .refused = FALSE);
    return sc_list_last(in->submission);
}

/* The submission that the next command or directive belongs to; NULL if there are too many. */
static Submission *submission_for(Reader *in, const ScScheduler *scheduler, gboolean is_command)
{
    Submission *last = sc_list_last(in->submission);
    if (last && last->scheduler == scheduler &&
        (is_command ? !last->arguments : !(in->script_ended && last->script->len)))
        return last;
    return add_submission(in, scheduler);
}

static void note_command(Reader *in, const char *text, const char *prompted)
{
    const char *command = prompted ? prompted : text;
    const char *slurm = sc_after_words(command, "sbatch");
    const char *arguments = slurm ? slurm : sc_after_words(command, "qsub");
    if (!arguments || !*arguments || (!prompted && *arguments != '-' && *sc_next_word(arguments)))
        return;
    const Submission *before = sc_list_last(in->submission);
    Submission *submission = submission_for(in, slurm ? &sc_slurm : &sc_grid_engine, TRUE);
    if (!submission)
        return;
    submission->arguments = sc_strdup(in->arena, arguments);
    /* One script may be submitted twice. */
    if (before && before != submission && before->arguments &&
        before->scheduler == submission->scheduler &&
        strcmp(sc_text_after_last(before->arguments, ' '), sc_text_after_last(arguments, ' ')) == 0)
        g_string_assign(submission->script, before->script->str);
}

/* A script's commands are noted as ":", because Slurm ignores the directives after a command. */
static void note_script_line(Reader *in, const char *text)
{
    const ScScheduler *scheduler = sc_directive_scheduler(text);
    Submission *submission =
        scheduler ? submission_for(in, scheduler, FALSE) : sc_list_last(in->submission);
    in->script_ended = g_str_has_prefix(text, "#!") || (in->script_ended && !scheduler);
    if (!submission || submission->script->len > SC_MAX_LINE_BYTES)
        return;
    if (scheduler)
        g_string_append_printf(submission->script, "%s\n", text);
    else if (submission->script->len && *text != '#' &&
             !g_str_has_suffix(submission->script->str, "\n:\n"))
        g_string_append(submission->script, ":\n");
}

/* Notes a Slurm reason that a sentence quotes. Those that are also English words count only in
 * parentheses. */
static void note_quoted_reason(Reader *in, const char *text)
{
    static const char *const openings[] = {
        "QOSM",           "QOSGrp",        "AssocMax",   "AssocGrp",    "PartitionNodeL",
        "PartitionTimeL", "PartitionConf", "(Priority)", "(Resources)", "(Dependency"};
    for (gsize i = 0; in->quoted_reasons.length < 2 && i < G_N_ELEMENTS(openings); i++) {
        const char *found = strstr(text, openings[i]);
        if (!found)
            continue;
        found += *found == '(';
        g_autofree char *code = g_strndup(found, strspn(found, G_CSET_a_2_z G_CSET_A_2_Z));
        if (!sc_list_has_string(in->quoted_reasons, code))
            sc_list_add(in->arena, &in->quoted_reasons, sc_strdup(in->arena, code));
    }
}

/* Returns what follows "sbatch: error: " and the like in `text`, or NULL. */
static const char *sbatch_message(const char *text)
{
    static const char *const of_getopt[] = {"unrecognized option", "invalid option", "option ",
                                            NULL};
    const char *found = strstr(text, "sbatch: ");
    const char *rest = found ? found + strlen("sbatch: ") : "";
    const char *error = sc_after_prefix(rest, "error: ");
    error = error ? error : sc_after_prefix(rest, "fatal: ");
    return error ? error : sc_starts_with_any(rest, of_getopt) ? rest : NULL;
}

static gboolean note_message(Reader *in, const char *text)
{
    const char *of_qsub = sc_qsub_refusal(text);
    const char *message = of_qsub ? of_qsub : sbatch_message(text);
    const ScScheduler *scheduler = of_qsub ? &sc_grid_engine : &sc_slurm;
    Submission *last = sc_list_last(in->submission);
    gboolean continues = in->in_messages;
    in->in_messages = message != NULL;
    /* A site's plugin can print errors for a job that it accepts. */
    if (continues && last && g_str_has_prefix(text, "Submitted batch job"))
        last->refused = FALSE;
    if (!message)
        return FALSE;
    gboolean is_new = !last || last->scheduler != scheduler || (last->refused && !continues);
    Submission *submission = is_new ? add_submission(in, scheduler) : last;
    if (submission && submission->messages.length < MAX_MESSAGES) {
        sc_list_add(in->arena, &submission->messages, sc_strdup(in->arena, message));
        submission->refused |= of_qsub || sc_slurm_refusal(message);
    }
    return TRUE;
}

static gboolean read_line(void *state, const char *text, const char *command)
{
    Reader *in = state;
    if (sc_read_squeue_line(&in->listing, text)) {
        in->has_squeue = TRUE;
        return TRUE;
    }
    if (sc_read_scontrol_line(&in->listing, text) || sc_read_qacct_line(&in->listing, text) ||
        sc_read_qstat_line(&in->listing, text))
        return TRUE;
    if (note_message(in, text))
        return TRUE;
    note_script_line(in, text);
    note_command(in, text, command);
    note_quoted_reason(in, text);
    return FALSE;
}

static const char *unused_prefix(const void *state)
{
    const Reader *in = state;
    const Submission *submission = sc_list_last(in->submission);
    gboolean has_job = in->listing.closed || sc_foreign_listing_in_job(&in->listing);
    return submission && submission->script->len && !has_job ? submission->scheduler->prefix : NULL;
}

static const char *table_command(const void *state)
{
    const Reader *in = state;
    return in->has_squeue ? "squeue" : NULL;
}

/* Returns NULL if the submission exceeds a limit of slotcalc. */
static ScRequest *request_of(const Submission *submission)
{
    g_autoptr(ScRequest) request = sc_request_new();
    ScSource *line = SC_NEW(request->arena, ScSource);
    line->text = sc_strdup(request->arena, submission->arguments ? submission->arguments : "");
    const char *script = submission->script->len ? submission->script->str : NULL;
    ScList words = sc_words_split(request, line);
    gboolean is_read =
        sc_read_foreign_words(request, submission->scheduler, words, script, NULL, NULL);
    return is_read ? g_steal_pointer(&request) : NULL;
}

static void deliver_submission(Reader *in, const Submission *submission)
{
    ScForeignRecord *record = sc_foreign_record_new(&sc_slurm_job_format);
    ScRequest *request = request_of(submission);
    gboolean has_reason = in->quoted_reasons.length == 1 && submission->scheduler == &sc_slurm &&
                          in->submission.length == 1 && !submission->refused;
    if (submission->refused) {
        record->details.refused = TRUE;
        SC_EACH (const char, message, submission->messages)
            SC_ADD(record->draft->arena, &record->draft->job.reasons, ScPendingReason,
                   .text = sc_strdup(record->draft->arena, message));
    } else if (has_reason) {
        sc_foreign_record_set(record, "Reason", sc_list_first(in->quoted_reasons));
        record->details.reason_quoted = TRUE;
    } else if (in->quoted_reasons.length && submission->scheduler == &sc_slurm) {
        sc_draft_warn(record->draft,
                      "the text has several reasons or submissions, so it is not clear which "
                      "reason belongs to this job; \"scontrol show job\" shows it");
    }
    /* Slurm accepted a job that is pending, so an error comes from the pasted text. */
    if (request && request->diags.errors && has_reason)
        g_clear_pointer(&request, sc_request_free);
    /* A command that only names its script says nothing of the job's size. */
    if (request && submission->refused && !request->foreign->options.length)
        request->foreign->unsized = TRUE;
    if (!request)
        sc_draft_warn(record->draft, "the job's options cannot be read");
    if (in->submission.length == MAX_SUBMISSIONS && submission == sc_list_last(in->submission))
        sc_draft_warn(record->draft, "any submissions after the first hundred are left out");
    sc_foreign_record_finalize(record, request);
    in->listing.receive(in->listing.data, record->draft);
}

static void finish(void *state, gboolean alone)
{
    Reader *in = state;
    ScForeignRecord *record = in->listing.record;
    const Submission *first = sc_list_first(in->submission);
    /* A ticket that shows one job and one submission is about that one job. */
    gboolean completes = sc_foreign_listing_in_job(&in->listing) && !in->listing.closed &&
                         in->submission.length == 1 && !first->refused &&
                         first->scheduler == record->format->scheduler &&
                         !sc_foreign_record_get(record, record->format->request_key);
    ScRequest *request = completes ? request_of(first) : NULL;
    if (request && (request->diags.errors || !sc_slurm_nodes_agree(record, request->foreign))) {
        sc_draft_warn(record->draft,
                      "the command or script is left out, since it does not describe this job");
        g_clear_pointer(&request, sc_request_free);
    }
    if (request)
        sc_assume(request->foreign, "the command or script in the text is this job's");
    sc_foreign_listing_finish(&in->listing, request);
    SC_EACH (const Submission, submission, in->submission) {
        gboolean is_shown = submission->arguments || submission->script->len;
        if (submission->refused || (is_shown && alone && !in->listing.closed))
            deliver_submission(in, submission);
    }
    sc_arena_free(in->arena);
}

const ScForeignJobReader sc_foreign_job_reader = {start, read_line, unused_prefix, table_command,
                                                  finish};
