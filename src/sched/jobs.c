#include "sched/jobs.h"

#include "base/error.h"
#include "base/text.h"
#include "read/words.h"
#include "request/words.h"
#include "sched/gridengine/jobs.h"
#include "sched/option_helpers.h"
#include "sched/schedulers.h"
#include "sched/slurm/jobs.h"
#include "sched/submission.h"

#include <string.h>

enum { MOST_TYPED = 100 };

/* A command, a script, or both. */
typedef struct {
    const ScScheduler *scheduler;
    const char *arguments;
    GString *script;
} Typed;

typedef struct {
    ScArena *arena;
    ScForeignListing listing;
    ScList typed; /* Typed */
    gboolean script_ended;
    ScList quoted_reasons; /* strings */
    gboolean refused;      /* sbatch has printed an error */
} Reader;

static void *start(ScDraftReceiver *take, void *data)
{
    ScArena *arena = sc_arena_new();
    Reader *in = SC_NEW(arena, Reader);
    *in = (Reader){.arena = arena, .listing = {.take = take, .data = data}};
    return in;
}

static void free_script(void *script)
{
    g_string_free(script, TRUE);
}

/* The submission that a command, or else a directive, belongs to. NULL if there are too many. */
static Typed *typed_for(Reader *in, const ScScheduler *scheduler, gboolean is_command)
{
    Typed *last = sc_list_last(in->typed);
    if (last && last->scheduler == scheduler &&
        (is_command ? !last->arguments : !(in->script_ended && last->script->len)))
        return last;
    if (in->typed.length == MOST_TYPED)
        return NULL;
    Typed typed = {scheduler, NULL, sc_arena_own(in->arena, g_string_new(NULL), free_script)};
    sc_list_add(in->arena, &in->typed, SC_COPY(in->arena, Typed, &typed));
    return sc_list_last(in->typed);
}

static const char *last_word(const char *text)
{
    return strchr(text, ' ') ? strrchr(text, ' ') + 1 : text;
}

static void note_command(Reader *in, const char *text, const char *prompted)
{
    const char *command = prompted ? prompted : text;
    const char *slurm = sc_after_words(command, "sbatch");
    const char *arguments = slurm ? slurm : sc_after_words(command, "qsub");
    if (!arguments || !*arguments || (!prompted && *arguments != '-' && *sc_next_word(arguments)))
        return;
    const Typed *before = sc_list_last(in->typed);
    Typed *typed = typed_for(in, slurm ? &sc_slurm : &sc_grid_engine, TRUE);
    if (!typed)
        return;
    typed->arguments = sc_strdup(in->arena, arguments);
    /* One script may be submitted twice. */
    if (before && before != typed && before->arguments && before->scheduler == typed->scheduler &&
        strcmp(last_word(before->arguments), last_word(arguments)) == 0)
        g_string_assign(typed->script, before->script->str);
}

/* The commands of a script are kept too, since Slurm reads no directive after one. */
static void note_script_line(Reader *in, const char *text)
{
    const ScScheduler *scheduler = sc_directive_scheduler(text);
    Typed *typed = scheduler ? typed_for(in, scheduler, FALSE) : sc_list_last(in->typed);
    in->script_ended = g_str_has_prefix(text, "#!") || (in->script_ended && !scheduler);
    if (!typed || typed->script->len > SC_MAX_LINE_BYTES)
        return;
    if (scheduler)
        g_string_append_printf(typed->script, "%s\n", text);
    else if (typed->script->len && *text != '#' && !g_str_has_suffix(typed->script->str, "\n:\n"))
        g_string_append(typed->script, ":\n");
}

/* The codes of limits are no words of English; the others count only in parentheses. */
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
        in->refused |= strstr(text, "sbatch: error") != NULL;
    }
}

static gboolean read_line(void *state, const char *text, const char *command)
{
    Reader *in = state;
    if (sc_read_squeue_line(&in->listing, text) || sc_read_scontrol_line(&in->listing, text) ||
        sc_read_qacct_line(&in->listing, text))
        return TRUE;
    note_script_line(in, text);
    note_command(in, text, command);
    note_quoted_reason(in, text);
    return FALSE;
}

static const char *unused_prefix(const void *state)
{
    const Reader *in = state;
    const Typed *typed = sc_list_last(in->typed);
    return typed && typed->script->len && !in->listing.closed &&
                   !sc_foreign_listing_in_job(&in->listing)
               ? typed->scheduler->prefix
               : NULL;
}

/* NULL if it is past a limit. */
static ScRequest *request_of(const Typed *typed)
{
    g_autoptr(ScRequest) request = sc_request_new();
    ScSource *line = SC_NEW(request->arena, ScSource);
    line->text = sc_strdup(request->arena, typed->arguments ? typed->arguments : "");
    return sc_read_foreign_words(request, typed->scheduler, sc_words_split(request, line),
                                 typed->script->len ? typed->script->str : NULL, NULL, NULL)
               ? g_steal_pointer(&request)
               : NULL;
}

static void deliver_bare(Reader *in, const Typed *typed)
{
    ScForeignRecord *record = sc_foreign_record_new(&sc_slurm_job_format);
    ScRequest *request = request_of(typed);
    gboolean has_reason =
        in->quoted_reasons.length == 1 && typed->scheduler == &sc_slurm && in->typed.length == 1;
    if (has_reason) {
        sc_foreign_record_set(record, "Reason", sc_list_first(in->quoted_reasons));
        record->facts.reason_quoted = TRUE;
        record->facts.refused = in->refused;
    } else if (in->quoted_reasons.length && typed->scheduler == &sc_slurm) {
        sc_draft_warn(record->draft, "the text has several reasons or submissions, so no reason is "
                                     "taken as this job's; \"scontrol show job\" shows it");
    }
    /* A job that pends was accepted, so a fault is the paste's. */
    if (request && request->diags.errors && has_reason)
        g_clear_pointer(&request, sc_request_free);
    if (!request)
        sc_draft_warn(record->draft, "the job's options cannot be read");
    if (in->typed.length == MOST_TYPED && typed == sc_list_last(in->typed))
        sc_draft_warn(record->draft, "any submissions after the first hundred are left out");
    sc_foreign_record_finalize(record, request);
    in->listing.take(in->listing.data, record->draft);
}

static void finish(void *state, gboolean alone)
{
    Reader *in = state;
    ScForeignRecord *record = in->listing.record;
    const Typed *first = sc_list_first(in->typed);
    /* A ticket that shows one job and one submission is about that one job. */
    gboolean completes = sc_foreign_listing_in_job(&in->listing) && !in->listing.closed &&
                         in->typed.length == 1 && first->scheduler == record->format->scheduler &&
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
    SC_EACH (const Typed, typed, in->typed) {
        if (alone && !in->listing.closed)
            deliver_bare(in, typed);
    }
    sc_arena_free(in->arena);
}

const ScForeignJobReader sc_foreign_job_reader = {start, read_line, unused_prefix, finish};
