#include "report/reply.h"

#include "base/text.h"
#include "report/suggestions.h"
#include "result/certain.h"
#include "result/plain.h"

enum { INDENT = 4, MOST_ITEMS = 4 };

typedef struct {
    ScPage page;
    ScArena *arena;
    const ScResult *result;
    const ScJob *job;
    const char *id;      /* the job's number as it is printed, or NULL */
    const char *subject; /* such as "job 5001 in queue hpc" */
    ScList sentences;    /* of the paragraph that is not written yet */
} Reply;

static const char *words(const Reply *reply, const ScStatement *statement)
{
    const ScVocabulary *vocabulary = reply->result->vocabulary;
    return sc_wording(reply->arena, vocabulary, sc_plain(reply->arena, statement));
}

/* Two statements may have the same plain words, which are then listed once. */
static ScList words_of_all(const Reply *reply, ScList statements)
{
    ScList texts = {0};
    SC_EACH (const ScStatement, statement, statements)
        sc_list_add_once(reply->arena, &texts, words(reply, statement));
    return texts;
}

/* Adds a sentence to the paragraph. A name that is typed in lower case stays so. */
G_GNUC_PRINTF(2, 3) static void say(Reply *reply, const char *format, ...)
{
    static const char *const commands[] = {
        "bsub",     "bmod",  "bswitch",    "bresume", "bjobs",    "bhist",     "bkill",   "sbatch",
        "scontrol", "qsub",  "rusage",     "select",  "span",     "bjdepinfo", "bjgroup", "bqueues",
        "bhosts",   "brsvs", "bresources", "blstat",  "lspasswd", "qstat's",   NULL};
    va_list arguments;
    va_start(arguments, format);
    char *text = sc_vprintf(reply->arena, format, arguments);
    va_end(arguments);
    const char *first_word = sc_list_first(sc_text_split(reply->arena, text, " ["));
    if (!first_word)
        return;
    if (!g_strv_contains(commands, first_word))
        *text = g_ascii_toupper(*text);
    gboolean closed = g_str_has_suffix(text, ":") || g_str_has_suffix(text, ".");
    sc_list_add_once(reply->arena, &reply->sentences,
                     closed ? text : sc_printf(reply->arena, "%s.", text));
}

static void end_paragraph(Reply *reply)
{
    if (reply->sentences.length)
        sc_page_wrap(&reply->page, 0, sc_list_join(reply->arena, reply->sentences, " "));
    reply->sentences = (ScList){0};
    sc_page_gap(&reply->page);
}

static const char *diag_words(const ScDiag *diag)
{
    return diag->plain_message ? diag->plain_message : diag->message;
}

static const char *reason_words(const Reply *reply, const ScReason *reason)
{
    const ScDiag *diag = reason->diag;
    if (diag && sc_location_is_in_request(diag->location))
        return sc_printf(reply->arena, "%s has a mistake: %s", diag->location.source->option,
                         diag_words(diag));
    ScStatement numbered = {sc_say_in_alternative, .count = reason->alternative,
                            .part = reason->statement};
    return diag ? diag_words(diag)
                : words(reply, reason->alternative ? &numbered : reason->statement);
}

/* Says the reasons for the verdict. A user must change all that stops a job, but one cause of a
 * wait is enough. */
static void say_reasons(Reply *reply)
{
    const ScResult *result = reply->result;
    guint said = 0;
    SC_EACH (const ScReason, reason, result->reasons) {
        gboolean stops = sc_verdict_blocks(reason->effect);
        if (said ? stops && said < MOST_ITEMS : reason->effect == result->verdict)
            say(reply, said++ ? "also, %s" : "%s", reason_words(reply, reason));
    }
}

/* Users ask for tasks, so a number of slots that differs from that needs a word. */
static void say_slots(Reply *reply)
{
    const ScResult *result = reply->result;
    const ScReason *first = sc_list_first(result->reasons);
    if (first && sc_verdict_blocks(first->effect) && first->figures.counted == SC_SLOTS &&
        !result->as_bsub && result->sized && !result->slots_unknown &&
        result->size.slots.min > result->size.tasks.min)
        say(reply, "it has only %s, but all the cores that it keeps for itself count as slots",
            sc_count_of(reply->arena, result->size.tasks.min, "task"));
}

static void say_pending_reasons(Reply *reply)
{
    const ScResult *result = reply->result;
    const ScReason *first = sc_list_first(result->reasons);
    guint reported = 0;
    gboolean advised = result->verdict == SC_NEVER && result->suggestions.length;
    for (guint i = 0; i < MIN(result->pending_reasons.length, MOST_ITEMS); i++) {
        const ScExplainedReason *explained = result->pending_reasons.items[i];
        gboolean repeats = first && g_strcmp0(first->statement->text, explained->meaning) == 0;
        gboolean decided = result->verdict != SC_UNCHECKED ||
                           sc_reasons_have(result->reasons, SC_CODE_START_FAILS);
        if (!explained->meaning || (decided && explained->advises_waiting) ||
            (advised && first && first->code != SC_CODE_DEAD_DEPENDENCY))
            continue;
        if (!repeats && !advised)
            say(reply, "%s %sreports that %s",
                result->as_bsub ? result->as_bsub->scheduler_name : "LSF",
                reported++ ? "also " : "", explained->meaning);
        if (explained->advice && !explained->advises_waiting)
            say(reply, "%s", explained->advice);
    }
}

static void write_pending(Reply *reply)
{
    const ScResult *result = reply->result;
    gboolean certain = sc_result_is_certain(result);
    if (sc_reasons_have(result->reasons, SC_CODE_START_FAILS))
        say(reply, "we have looked at %s", reply->subject);
    else if (result->verdict == SC_UNCHECKED)
        say(reply, "we cannot say yet whether waiting will help %s", reply->subject);
    else if (reply->job->foreign && reply->job->foreign->refused)
        say(reply, "%s was not submitted", reply->subject);
    else if (sc_verdict_blocks(result->verdict))
        say(reply, "%s %scannot start as it is, however long it waits", reply->subject,
            certain ? "" : "probably ");
    else if (result->verdict == SC_WAITS)
        say(reply, "%s %s, but not yet", reply->subject, certain ? "can run" : "can probably run");
    else
        say(reply, "we found nothing that keeps %s from running", reply->subject);
    say_reasons(reply);
    say_slots(reply);
    say_pending_reasons(reply);
}

static void write_refused(Reply *reply)
{
    const ScResult *result = reply->result;
    const ScRefusal *refusal = reply->job->refusal;
    if (result->refusal->reproduced)
        say(reply, "%s refused %s", refusal->program,
            sc_refusal_is_of_bsub(refusal) ? "your job" : "the change to your job");
    say_reasons(reply);
    say_slots(reply);
    if (result->refusal->passes)
        say(reply, "the same job should be accepted later");
    if (refusal->lines.length && !result->refusal->by_own_hook) {
        say(reply, "it said:");
        end_paragraph(reply);
        SC_EACH (const char, line, refusal->lines)
            sc_page_paragraph(&reply->page, INDENT, INDENT, line);
        end_paragraph(reply);
    }
    SC_EACH (const ScStatement, advice, result->refusal->advice)
        say(reply, "%s", words(reply, advice));
}

static void write_ended(Reply *reply)
{
    const ScEnded *ended = reply->result->ended;
    const ScEnding *ending = &reply->job->ending;
    say(reply, "we have looked at %s", reply->subject);
    say(reply, "%s", words(reply, ended->summary));
    if (ended->counted == SC_MEGABYTES && ending->peak_mb > 0)
        say(reply, "it had used %s by then", sc_memory_text(reply->arena, ending->peak_mb));
    if (ended->counted == SC_MINUTES && ended->limit == 0 && ended->used >= 1)
        say(reply, "it had run for %s by then", sc_minutes_text(reply->arena, (gint64)ended->used));
    if (ended->whose)
        say(reply, "that limit was %s", words(reply, ended->whose));
    if (ended->advice)
        say(reply, "%s", words(reply, ended->advice));
}

static void write_started(Reply *reply)
{
    const ScResult *result = reply->result;
    const ScForeignFacts *foreign = reply->job->foreign;
    gboolean finished = foreign && foreign->accounted;
    gboolean sized = result->sized && (foreign || reply->job->allocation.length);
    ScStatement size = {finished ? ", and had {range:slot}" : ", and has {range:slot}",
                        .range = result->size.slots};
    say(reply, "%s has %s%s", reply->subject, finished ? "ended" : "started",
        sized ? words(reply, &size) : "");
    if (reply->job->state && g_str_has_suffix(reply->job->state, "SUSP"))
        say(reply, "it is suspended at the moment");
    say_reasons(reply);
}

static void say_not_checked(Reply *reply, ScList statements)
{
    ScList texts = words_of_all(reply, statements);
    if (texts.length)
        say(reply, "we have not checked %s",
            sc_text_either(reply->arena, (const char *const *)texts.items));
}

static void say_doubts(Reply *reply)
{
    const ScResult *result = reply->result;
    ScArena *arena = reply->arena;
    if (result->caveats.length)
        say(reply, "however, %s",
            sc_list_join(arena, words_of_all(reply, result->caveats), ", and "));
    if (result->verdict == SC_UNCHECKED || result->ended || sc_job_has_started(reply->job))
        return;
    ScList assumed = result->assumptions;
    if (assumed.length && (!sc_result_is_certain(result) || result->suggestions.length))
        say(reply, "this assumes that %s",
            sc_list_join(arena, words_of_all(reply, assumed), ", and that "));
    if (!sc_verdict_blocks(result->verdict))
        say_not_checked(reply, result->not_checked);
}

static void ask_for_output(Reply *reply)
{
    const ScResult *result = reply->result;
    ScArena *arena = reply->arena;
    ScList commands = {0};
    ScList others = {0};
    /* Nothing about the cluster would explain these two. */
    if (sc_reasons_have(result->reasons, SC_CODE_START_FAILS) ||
        sc_reasons_have(result->reasons, SC_CODE_UNKNOWN_REASON))
        return;
    SC_EACH (const ScStatement, skipped, result->not_checked) {
        ScList own = result->as_bsub ? (ScList){0} : sc_plain_commands(arena, skipped, reply->id);
        SC_EACH (const char, command, own)
            sc_list_add_once(arena, &commands, command);
        if (!own.length)
            sc_list_add(arena, &others, skipped);
    }
    say_not_checked(reply, others);
    /* The job itself was shown, so only the present state of the hosts can tell more. */
    if (!commands.length && !result->as_bsub && reply->job->id && reply->job->reasons.length &&
        !result->slots_unknown) {
        sc_list_add(arena, &commands, "bhosts -w");
        sc_list_add(arena, &commands, "lsload -w");
    }
    if (!commands.length)
        commands = sc_plain_usual_commands(
            arena, result->as_bsub ? result->as_bsub->scheduler_id : "lsf", reply->id);
    if (!commands.length)
        return;
    say(reply, "please send us the output of %s:",
        commands.length > 1 ? "these commands" : "this command");
    end_paragraph(reply);
    SC_EACH (const char, command, commands)
        sc_page_line(&reply->page, INDENT, "%s", command);
}

/* A copy of `fix` whose commands have the job's number as the reply prints it. */
static ScSuggestion with_printed_number(const Reply *reply, const ScSuggestion *fix)
{
    ScSuggestion copy = *fix;
    copy.commands = (ScList){0};
    SC_EACH (const ScList, command, fix->commands) {
        ScList *own = SC_NEW(reply->arena, ScList);
        SC_EACH (const char, word, *command)
            sc_list_add(reply->arena, own, g_strcmp0(word, reply->job->id) == 0 ? reply->id : word);
        sc_list_add(reply->arena, &copy.commands, own);
    }
    return copy;
}

/* What the fix gives up and what was not checked, in brackets after a blank; or "". */
static const char *fix_remark(const Reply *reply, const ScSuggestion *fix)
{
    const ScResult *result = reply->result;
    ScArena *arena = reply->arena;
    ScList parts = {0};
    /* If a task is one slot, the remark on the tasks says it all. So does the remark on the size of
     * the only task, which a fix for another scheduler has if it sets an option. */
    gboolean same_as_tasks = fix->slots.min == fix->slots.max &&
                             fix->slots.min == fix->least_tasks &&
                             sc_range_equal(result->size.slots, result->size.tasks);
    gboolean shrinks_only_task = fix->own_words.length && result->size.tasks.max == 1 &&
                                 fix->slots.max < result->size.slots.min;
    gboolean is_remarked = fix->remarks.length && (same_as_tasks || shrinks_only_task);
    if (result->sized && !is_remarked && !sc_range_equal(fix->slots, result->size.slots))
        sc_list_add(arena, &parts,
                    sc_printf(arena, "with %s instead of %s",
                              sc_range_of(arena, fix->slots, result->vocabulary->nouns.slot),
                              sc_range_text(arena, result->size.slots)));
    if (fix->waits)
        sc_list_add(arena, &parts, "after a wait");
    sc_list_extend(arena, &parts, words_of_all(reply, fix->remarks));
    /* A user who is no expert may not see what differs in a long command. */
    if (!parts.length && !fix->only_corrects && !fix->own_edit)
        parts = words_of_all(reply, fix->steps);
    sc_list_extend(arena, &parts, words_of_all(reply, fix->caveats));
    return parts.length ? sc_printf(arena, " (%s)", sc_list_join(arena, parts, "; ")) : "";
}

static void write_fixes(Reply *reply)
{
    const ScResult *result = reply->result;
    SC_EACH (const ScSuggestion, suggestion, result->suggestions) {
        ScSuggestion fix = with_printed_number(reply, suggestion);
        const char *verb = fix.caveats.length ? "may" : "should";
        const char *remark = fix_remark(reply, &fix);
        if (suggestion != sc_list_first(result->suggestions))
            say(reply, "or else%s:", remark);
        else if (fix.commands.length)
            say(reply, "this %s let it start%s:", verb, remark);
        else if (result->ended)
            say(reply, "next time, submit it with this%s:", remark);
        else
            say(reply, "it %s run if you submit it with this%s:", verb, remark);
        end_paragraph(reply);
        sc_report_fix(&reply->page, INDENT, result, &fix, FALSE);
        end_paragraph(reply);
    }
    const ScSuggestion *first = sc_list_first(result->suggestions);
    if (first && first->commands.length && !reply->id)
        say(reply, "put your job's number in place of JOBID");
    if (!first && result->verdict == SC_NEVER && !result->as_bsub && !result->ended)
        say(reply, "we found no simple change that would let it start");
}

/* A queue that the job's owner has seen, and slotcalc has not, is missing from slotcalc's facts. */
gboolean sc_reply_leaves_out(const ScDiag *diag)
{
    return (diag->code == SC_CODE_UNKNOWN_QUEUE && diag->severity != SC_ERROR) ||
           diag->code == SC_CODE_UNREAD_INPUT || diag->code == SC_CODE_UNREAD_LINE ||
           diag->code == SC_CODE_UNUSED_SETTING || diag->code == SC_CODE_NOT_EVALUATED ||
           diag->code == SC_CODE_ALLOCATION_MISMATCH || diag->code == SC_CODE_FOREIGN_REQUEST;
}

/* Errors are among the reasons. Most notes are too fine for a reply. */
static void say_warnings(Reply *reply)
{
    guint said = 0;
    SC_EACH (const ScDiag, diag, reply->result->diags.list) {
        gboolean useful = diag->severity == SC_WARNING || diag->code == SC_CODE_UNDERUSED_CORES ||
                          diag->code == SC_CODE_UNDERUSED_MEMORY;
        if (!useful || sc_reply_leaves_out(diag) || said == MOST_ITEMS)
            continue;
        say(reply, said++ ? "also, %s" : "please note that %s", diag_words(diag));
        if (diag->code == SC_CODE_DEFAULT_MEMORY_LIMIT && diag->fix)
            say(reply, "to prevent that, give it %s %s", diag->fix_option, diag->fix);
    }
}

static const char *subject_of(const Reply *reply, gboolean with_owner)
{
    ScArena *arena = reply->arena;
    const ScResult *result = reply->result;
    const char *text = reply->id ? sc_printf(arena, "job %s", reply->id) : "your job";
    if (reply->job->elements)
        text = sc_printf(arena, "%s (" SC_COUNT " elements of an array)", text,
                         reply->job->elements->count);
    if (reply->id && with_owner && reply->job->user)
        text = sc_printf(arena, "%s of %s", text, reply->job->user);
    return result->queue ? sc_printf(arena, "%s in %s %s", text, result->vocabulary->nouns.queue,
                                     result->queue)
                         : text;
}

static void write_reply(GString *out, const ScResult *result, const char *id, gboolean with_owner)
{
    g_autoptr(ScArena) arena = sc_arena_new();
    Reply reply = {.page = {.out = out, .arena = arena, .vocabulary = result->vocabulary},
                   .arena = arena,
                   .result = result,
                   .job = result->job,
                   .id = id};
    reply.subject = subject_of(&reply, with_owner);
    if (result->refusal)
        write_refused(&reply);
    else if (result->ended)
        write_ended(&reply);
    else if (sc_job_has_started(result->job))
        write_started(&reply);
    else
        write_pending(&reply);
    if (result->ended && sc_verdict_blocks(result->verdict))
        say_reasons(&reply);
    if (result->job->elements)
        say(&reply, "this is true of each element");
    say_doubts(&reply);
    end_paragraph(&reply);
    if (result->verdict == SC_UNCHECKED && !result->ended && !result->refusal)
        ask_for_output(&reply);
    end_paragraph(&reply);
    write_fixes(&reply);
    say_warnings(&reply);
    end_paragraph(&reply);
}

void sc_report_reply(GString *out, const ScResult *result, gboolean with_owner)
{
    write_reply(out, result, result->job->id, with_owner);
}

char *sc_reply_without_number(const ScResult *result, gboolean with_owner)
{
    GString *out = g_string_new(NULL);
    write_reply(out, result, result->job->id ? "JOBID" : NULL, with_owner);
    return g_string_free(out, FALSE);
}
