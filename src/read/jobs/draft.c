/* Collects the values of a job, and builds its request from them. */
#include "read/jobs/draft.h"

#include "base/error.h"
#include "base/text.h"
#include "read/jobs/gpu_request.h"
#include "read/jobs/typed_limits.h"
#include "request/directives.h"
#include "request/words.h"

#include <string.h>

#define BIT(field) (1U << (guint)(field))

static const char *const option_names[SC_JOB_FIELDS] = {
    [SC_JOB_TASKS] = "-n",       [SC_JOB_COMBINED] = "-R",
    [SC_JOB_REQUESTED] = "-R",   [SC_JOB_QUEUE] = "-q",
    [SC_JOB_EXCLUSIVE] = "-x",   [SC_JOB_HOSTS] = "-m",
    [SC_JOB_PROJECT] = "-P",     [SC_JOB_APPLICATION] = "-app",
    [SC_JOB_USER_GROUP] = "-G",  [SC_JOB_DEPENDENCY] = "-w",
    [SC_JOB_RESERVATION] = "-U", [SC_JOB_SERVICE_CLASS] = "-sla",
    [SC_JOB_NAME] = "-J",        [SC_JOB_GPU_COMBINED] = "-gpu",
    [SC_JOB_GPU] = "-gpu",       [SC_JOB_LICENSE_PROJECT] = "-Lp",
    [SC_JOB_RUN_LIMIT] = "-W",   [SC_JOB_MEMORY_LIMIT] = "-M",
    [SC_JOB_HOST_LIMIT] = "-hl", [SC_JOB_INTERACTIVE] = "-I",
};

ScJobDraft *sc_draft_new(void)
{
    ScArena *arena = sc_arena_new();
    return SC_MAKE(arena, ScJobDraft, .arena = arena);
}

void sc_draft_free(ScJobDraft *draft)
{
    if (draft)
        sc_arena_free(draft->arena);
}

void sc_draft_set(ScJobDraft *draft, ScJobField field, const char *value)
{
    if (!value || !*value || (strcmp(value, "-") == 0 && field != SC_JOB_GPU))
        return;
    /* The name of an array element would be read as a whole array, and "*" marks a cut name. */
    if (field == SC_JOB_NAME && strpbrk(value, "[]*%"))
        return;
    draft->values[field] = sc_strdup(draft->arena, value);
    draft->queue_may_be_cut &= field != SC_JOB_QUEUE;
    draft->job.tasks_known |= field == SC_JOB_TASKS;
    draft->job.resreq_known |= field == SC_JOB_COMBINED || field == SC_JOB_REQUESTED;
}

void sc_draft_warn(ScJobDraft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    sc_list_add(draft->arena, &draft->unread, sc_vprintf(draft->arena, format, arguments));
    va_end(arguments);
}

void sc_draft_clear_allocation(ScJobDraft *draft)
{
    draft->job.allocation = (ScList){0};
    draft->gpu_ids = NULL;
    if (draft->shares)
        g_hash_table_remove_all(draft->shares);
}

void sc_draft_add_share(ScJobDraft *draft, const char *host, gint64 slots)
{
    if (!draft->shares)
        draft->shares = sc_text_table(draft->arena);
    ScHostShare *share = g_hash_table_lookup(draft->shares, host);
    if (!share) {
        share = SC_MAKE(draft->arena, ScHostShare, .host = sc_strdup(draft->arena, host));
        g_hash_table_insert(draft->shares, (char *)share->host, share);
        sc_list_add(draft->arena, &draft->job.allocation, share);
    }
    share->tasks += slots;
}

gboolean sc_draft_allocate(ScJobDraft *draft, const char *hosts)
{
    gboolean has_host = FALSE;
    ScList words = sc_text_split(draft->arena, hosts, "<>: \t");
    SC_EACH (const char, word, words) {
        const char *star = strchr(word, '*');
        const char *host = star ? star + 1 : word;
        gint64 slots = star ? g_ascii_strtoll(word, NULL, 10) : 1;
        if (slots < 1 || slots > SC_MAX_COUNT || !g_ascii_isalnum(*host))
            continue;
        sc_draft_add_share(draft, host, slots);
        has_host = TRUE;
    }
    return has_host;
}

gboolean sc_draft_has_submission(const ScJobDraft *draft)
{
    return draft->command || draft->directives.length;
}

ScList sc_draft_script(const ScJobDraft *draft)
{
    return draft->directives.length ? draft->directives : draft->earlier_directives;
}

/* Returns NULL if a value exceeds a limit of slotcalc, or if the options were changed later. */
static ScRequest *parse_submission(const ScJobDraft *draft, GError **error)
{
    if (draft->outdated) {
        sc_fail(error, SC_FAILURE_INPUT,
                "they were changed after submission; bjobs -l shows the current ones");
        return NULL;
    }
    g_autoptr(ScRequest) request = sc_request_new();
    ScSource *line = SC_MAKE(request->arena, ScSource, .text = draft->command);
    if (draft->command)
        sc_words_read_options(request, sc_words_split(request, line), SC_FROM_COMMAND_LINE);
    /* Only the directives were kept, so ":" stands in for the script's commands. */
    ScList directives = sc_draft_script(draft);
    const char *script =
        sc_printf(request->arena, "%s\n:\n", sc_list_join(request->arena, directives, "\n"));
    if (directives.length && !sc_directives_read(request, script, "the script", error))
        return NULL;
    return sc_request_finalize(request, error) ? g_steal_pointer(&request) : NULL;
}

/* If the text shows `bsub < job.sh` but not the script, the script may hold further options. */
static gboolean shows_all_options(const ScJobDraft *draft)
{
    return !draft->command_is_cut && (!draft->command || sc_draft_script(draft).length ||
                                      !sc_text_has_unquoted(draft->command, '<'));
}

static const char *joined_values(const ScRequest *request, const char *name)
{
    ScList values = {0};
    SC_EACH (const ScOption, option, request->options) {
        if (strcmp(option->spec->name, name) == 0)
            sc_list_add(request->arena, &values, option->value.text);
    }
    return sc_list_join(request->arena, values, " ");
}

/* Whether bjobs shows a queue or a task count that the submission cannot have led to. */
static gboolean contradicts(const ScJobDraft *draft, const ScRequest *submission)
{
    const char *queue = draft->values[SC_JOB_QUEUE];
    const char *queues = joined_values(submission, "-q");
    const char *tasks = draft->values[SC_JOB_TASKS];
    const char *submitted_tasks = joined_values(submission, "-n");
    return (queue && *queues && !strstr(queues, queue)) ||
           (tasks && *submitted_tasks &&
            g_ascii_strtoll(tasks, NULL, 10) != g_ascii_strtoll(submitted_tasks, NULL, 10));
}

static void compare_limits(ScJobDraft *draft, const ScRequest *typed, gboolean whole)
{
    const char **run = &draft->values[SC_JOB_RUN_LIMIT];
    const char **memory = &draft->values[SC_JOB_MEMORY_LIMIT];
    *run = sc_strdup(draft->arena, sc_compare_run_limit(&draft->job.run_limit, *run, typed, whole));
    *memory = sc_strdup(draft->arena,
                        sc_compare_memory_limit(&draft->job.memory_limit, *memory, typed, whole));
}

static void fill_options(ScJobDraft *draft, const ScJobDraft *submission)
{
    g_autoptr(ScRequest) request = parse_submission(submission, NULL);
    if (!request || draft->outdated || contradicts(draft, request)) {
        sc_draft_warn(draft, "the bsub line or script is left out, since it does not describe this "
                             "job as it is now");
        return;
    }
    compare_limits(draft, request, shows_all_options(submission));
    for (ScJobField field = 0; field < SC_JOB_FIELDS; field++) {
        gboolean known = draft->values[field] || field == SC_JOB_COMBINED ||
                         field == SC_JOB_GPU_COMBINED || field == SC_JOB_INTERACTIVE ||
                         (field == SC_JOB_TASKS && draft->job.tasks_known) ||
                         (field == SC_JOB_REQUESTED && draft->job.resreq_known &&
                          !draft->values[SC_JOB_COMBINED]);
        if (!known)
            sc_draft_set(draft, field, joined_values(request, option_names[field]));
    }
    const char *queue = sc_list_first(request->queues);
    if (draft->queue_may_be_cut && queue && g_str_has_prefix(queue, draft->values[SC_JOB_QUEUE]))
        sc_draft_set(draft, SC_JOB_QUEUE, queue);
    draft->job.tasks_known |= shows_all_options(submission);
    draft->job.resreq_known |= shows_all_options(submission);
}

void sc_draft_fill_from(ScJobDraft *draft, const ScJobDraft *submission)
{
    if (sc_draft_has_submission(submission))
        fill_options(draft, submission);
    SC_EACH (const char, message, submission->unread)
        sc_draft_warn(draft, "%s", message);
    if (draft->job.reasons.length || draft->job.allocation.length)
        return;
    SC_EACH (const ScPendingReason, reason, submission->job.reasons) {
        ScPendingReason *copy = SC_COPY(draft->arena, ScPendingReason, reason);
        copy->text = sc_strdup(draft->arena, reason->text);
        sc_list_add(draft->arena, &draft->job.reasons, copy);
    }
}

/* Builds a request from the fields in the bit set `fields`. Returns NULL if it has any error. */
static ScRequest *request_of(const ScJobDraft *draft, guint fields)
{
    g_autoptr(ScRequest) request = sc_request_new();
    request->joined_resreq = TRUE;
    if (draft->values[SC_JOB_COMBINED] && (fields & BIT(SC_JOB_COMBINED)))
        fields &= ~BIT(SC_JOB_REQUESTED);
    if (draft->values[SC_JOB_GPU_COMBINED] && (fields & BIT(SC_JOB_GPU_COMBINED)))
        fields &= ~BIT(SC_JOB_GPU);
    for (ScJobField field = 0; field < SC_JOB_FIELDS; field++) {
        const char *name = field == SC_JOB_INTERACTIVE ? draft->values[field] : option_names[field];
        if (draft->values[field] && (fields & BIT(field)))
            sc_request_add(request, sc_option_named(name), (ScSource){.text = draft->values[field]},
                           SC_FROM_COMMAND_LINE);
    }
    gboolean is_valid = sc_request_finalize(request, NULL) && !request->diags.errors;
    return is_valid ? g_steal_pointer(&request) : NULL;
}

/* LSF accepted the job, so an error comes from the paste or from slotcalc. Only the value that
 * causes it is left out. */
static ScRequest *request_of_readable(ScJobDraft *draft)
{
    guint kept = 0;
    for (ScJobField field = 0; field < SC_JOB_FIELDS; field++) {
        g_autoptr(ScRequest) attempt =
            draft->values[field] ? request_of(draft, kept | BIT(field)) : NULL;
        kept |= attempt ? BIT(field) : 0;
    }
    ScRequest *request = request_of(draft, kept);
    for (ScJobField field = 0; field < SC_JOB_FIELDS; field++) {
        if (!draft->values[field] || (kept & BIT(field)))
            continue;
        if (field != SC_JOB_NAME)
            sc_diag(&request->diags, SC_WARNING, SC_CODE_UNREAD_INPUT, SC_NOWHERE,
                    "the job's %s %s cannot be read and is left out", option_names[field],
                    sc_text_quote(request->arena, draft->values[field]));
        draft->values[field] = NULL;
        draft->job.tasks_known &= field != SC_JOB_TASKS;
        if (field == SC_JOB_COMBINED || field == SC_JOB_REQUESTED)
            draft->job.resreq_known = (kept & (BIT(SC_JOB_COMBINED) | BIT(SC_JOB_REQUESTED))) != 0;
    }
    return request;
}

static void separate_gpus(ScJobDraft *draft)
{
    const char **values = draft->values;
    ScShownRequest shown = {values[SC_JOB_REQUESTED], values[SC_JOB_COMBINED], values[SC_JOB_GPU],
                            values[SC_JOB_GPU_COMBINED]};
    sc_separate_gpu_request(draft->arena, &shown);
    values[SC_JOB_COMBINED] = shown.combined_resreq;
    values[SC_JOB_GPU] = shown.gpu;
    values[SC_JOB_GPU_COMBINED] = shown.combined_gpu;
}

/* LSF keeps these sections of a job when it merges, so a Combined string without one was cut short.
 */
static gboolean lacks_section(const char *combined, const char *requested)
{
    static const char *const sections[] = {"rusage[", "span[", "affinity["};
    for (gsize i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (strstr(requested, sections[i]) && !strstr(combined, sections[i]))
            return TRUE;
    }
    return FALSE;
}

static ScRequest *request_from_listing(ScJobDraft *draft)
{
    const char *combined = draft->values[SC_JOB_COMBINED];
    const char *requested = draft->values[SC_JOB_REQUESTED];
    if (combined && requested && lacks_section(combined, requested)) {
        draft->values[SC_JOB_COMBINED] = NULL;
        sc_draft_warn(draft, "the Combined requirement seems cut short and is left out");
    }
    const char *requested_gpu = draft->values[SC_JOB_GPU];
    separate_gpus(draft);
    ScRequest *request = request_of(draft, G_MAXUINT);
    gboolean is_whole = request != NULL;
    if (!is_whole)
        request = request_of_readable(draft);
    draft->job.resreq_merged = draft->values[SC_JOB_COMBINED] != NULL;
    if (draft->job.resreq_merged)
        draft->job.requested_resreq = draft->values[SC_JOB_REQUESTED];
    draft->job.requested_gpu = requested_gpu;
    /* The option that a record lacks may be in the part that was not read. */
    if (draft->unread.length || !is_whole)
        draft->job.shows = 0;
    if (draft->queue_may_be_cut)
        sc_diag(&request->diags, SC_WARNING, SC_CODE_UNREAD_INPUT, SC_NOWHERE,
                "the queue name %s may have been cut; bjobs -w shows the whole name",
                sc_text_quote(request->arena, draft->values[SC_JOB_QUEUE]));
    return request;
}

/* Whether an error in the options comes from the pasted text, and is not one that bsub saw: LSF has
 * accepted the job, or the line has a shell variable or a placeholder such as <N>. */
static gboolean errors_are_of_text(const ScJobDraft *draft)
{
    return draft->job.reasons.length || draft->was_accepted ||
           (!draft->job.refusal && draft->command &&
            g_regex_match_simple("(^|\\s)-\\w+\\s+(\"[^\"]*\\$|[^\\s'\"]*\\$|<[\\w-]+>)",
                                 draft->command, G_REGEX_RAW, 0));
}

/* Whether a script is shown, and the bsub line names a script as its command. */
static gboolean runs_script_as_command(const ScJobDraft *draft)
{
    return draft->directives.length && draft->command &&
           !sc_text_has_unquoted(draft->command, '<') &&
           g_regex_match_simple("\\.(sh|lsf|bsub|job)$", draft->command, G_REGEX_RAW, 0);
}

static ScRequest *request_from_submission(ScJobDraft *draft)
{
    g_autoptr(GError) error = NULL;
    ScRequest *request = parse_submission(draft, &error);
    if (request && request->diags.errors && errors_are_of_text(draft)) {
        SC_EACH (const ScDiag, diag, request->diags.list) {
            if (diag->severity == SC_ERROR)
                sc_fail(&error, SC_FAILURE_INPUT, "%s", diag->message);
        }
        g_clear_pointer(&request, sc_request_free);
    }
    if (request && runs_script_as_command(draft))
        sc_diag(&request->diags, SC_WARNING, SC_CODE_SCRIPT_AS_COMMAND, SC_NOWHERE,
                "the bsub line has no \"<\" before the script; without it, bsub reads #BSUB lines "
                "only where LSB_BSUB_PARSE_SCRIPT=Y")
            ->reading = "bsub has read the script's #BSUB lines";
    if (request) {
        draft->job.is_as_typed = TRUE;
        compare_limits(draft, request, shows_all_options(draft));
        draft->job.tasks_known = shows_all_options(draft) || request->has_tasks;
        draft->job.resreq_known = shows_all_options(draft) || sc_request_find(request, "-R");
        return request;
    }
    request = request_of(draft, 0);
    sc_diag(&request->diags, SC_WARNING, SC_CODE_UNREAD_INPUT, SC_NOWHERE,
            "the job's options cannot be read: %s", error->message);
    return request;
}

void sc_draft_set_request(ScJobDraft *draft, ScRequest *request)
{
    SC_EACH (const char, message, draft->unread)
        sc_diag(&request->diags, SC_WARNING, SC_CODE_UNREAD_INPUT, SC_NOWHERE, "%s", message);
    sc_arena_own(request->arena, draft, (GDestroyNotify)sc_draft_free);
    draft->job.request = request;
}

/* The table of GPUs cuts a host's name at this width. */
enum { HOST_WIDTH = 16 };

static guint gpus_under(const ScJobDraft *draft, const char *host)
{
    GHashTable *ids = g_hash_table_lookup(draft->gpu_ids, host);
    return ids ? g_hash_table_size(ids) : 0;
}

/* Sets the GPUs of each host in the job's allocation. */
static void count_gpus(ScJobDraft *draft)
{
    g_autoptr(GHashTable) counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SC_EACH (ScHostShare, share, draft->job.allocation) {
        share->gpus = gpus_under(draft, share->host);
        char *cut = g_strndup(share->host, HOST_WIDTH);
        guint under_cut_name = gpus_under(draft, cut);
        /* If several hosts have the same cut name, it is not known which of them a row is about. */
        if (!g_hash_table_add(counted, cut) && !share->gpus && under_cut_name) {
            SC_EACH (ScHostShare, other, draft->job.allocation)
                other->gpus = 0;
            return;
        }
        share->gpus = share->gpus ? share->gpus : under_cut_name;
    }
}

void sc_draft_finalize(ScJobDraft *draft)
{
    if (draft->gpu_ids)
        count_gpus(draft);
    sc_draft_set_request(draft, sc_draft_has_submission(draft) ? request_from_submission(draft)
                                                               : request_from_listing(draft));
}
