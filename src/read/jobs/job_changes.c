/* Reads the events in which bhist -l tells of a bmod or a bswitch. bhist shows the first
 * submission, so these are applied to it. The wording is that of OpenLava. */
#include "read/jobs/readers.h"

#include "base/text.h"
#include "read/jobs/job_limits.h"
#include "read/jobs/listing_items.h"
#include "read/words.h"

typedef enum { SETS, REMOVES, SETS_MOST_TASKS } Action;

typedef struct {
    const char *phrase;
    ScJobField field;
    Action action;
} Change;

static const Change changes[] = {
    {"Job queue changes to :", SC_JOB_QUEUE, SETS},
    {"Resource requirement changes to :", SC_JOB_REQUESTED, SETS},
    {"No resource requirement", SC_JOB_REQUESTED, REMOVES},
    {"New minimal num of processors is :", SC_JOB_TASKS, SETS},
    {"New max num of processors is :", SC_JOB_TASKS, SETS_MOST_TASKS},
    {"Project name changes to :", SC_JOB_PROJECT, SETS},
    {"Dependances condition changes to :", SC_JOB_DEPENDENCY, SETS},
    {"No dependances condition", SC_JOB_DEPENDENCY, REMOVES},
    {"Host changes to default", SC_JOB_HOSTS, REMOVES},
    {"Job changes to exclusive", SC_JOB_EXCLUSIVE, SETS},
    {"Job changes to nonexclusive", SC_JOB_EXCLUSIVE, REMOVES},
    {"Run limit changes to :", SC_JOB_RUN_LIMIT, SETS},
    {"Memory limit changes to :", SC_JOB_MEMORY_LIMIT, SETS},
};

/* These do not bear on where or when a job can run. */
static const char *const harmless[] = {"Input file",
                                       "Output file",
                                       "Error file",
                                       "Job command",
                                       "Job name",
                                       "Job Description",
                                       "Job will send",
                                       "No mail",
                                       "Mail user",
                                       "Log shell",
                                       "New job priority",
                                       "Job priority",
                                       "CPU limit",
                                       "Core limit",
                                       "Stack limit",
                                       "Pre exec command",
                                       "Post exec command",
                                       "Job changes to rerunnable",
                                       NULL};

static void remove_value(ScJobDraft *draft, ScJobField field)
{
    draft->values[field] = NULL;
    if (field == SC_JOB_REQUESTED)
        draft->values[SC_JOB_COMBINED] = NULL;
    if (field == SC_JOB_RUN_LIMIT)
        draft->job.run_limit = (ScJobLimit){0};
    if (field == SC_JOB_MEMORY_LIMIT)
        draft->job.memory_limit = (ScJobLimit){0};
    draft->changed |= 1U << (guint)field;
}

static void apply(ScJobDraft *draft, const Change *change, const char *value)
{
    const char *before = draft->values[change->field];
    /* A limit reads "600 (minutes)" or "4096 (KB)". */
    const char *amount = g_strstrip(g_strdelimit(sc_strdup(draft->arena, value), "()", ' '));
    remove_value(draft, change->field);
    if (change->action == REMOVES)
        return;
    if (change->action == SETS_MOST_TASKS) {
        gint64 least = before ? g_ascii_strtoll(before, NULL, 10) : 1;
        if (least != g_ascii_strtoll(value, NULL, 10))
            value = sc_printf(draft->arena, SC_COUNT ",%s", least, value);
    }
    if (change->field == SC_JOB_RUN_LIMIT) {
        sc_draft_set_run_limit(draft, amount);
        draft->job.run_limit.origin = SC_LIMIT_TYPED;
    } else if (change->field == SC_JOB_MEMORY_LIMIT) {
        sc_draft_set_memory_limit(draft, amount);
        draft->job.memory_limit.origin = SC_LIMIT_TYPED;
    } else {
        sc_draft_set(draft, change->field, change->field == SC_JOB_EXCLUSIVE ? "-x" : value);
    }
}

/* Returns the first place in `text` where a change begins, or its end. */
static const char *find_change(const char *text, const Change **found)
{
    for (; *text; text++) {
        for (gsize i = 0; g_ascii_isalpha(*text) && i < G_N_ELEMENTS(changes); i++) {
            *found = &changes[i];
            if (sc_after_phrase(text, changes[i].phrase))
                return text;
        }
    }
    *found = NULL;
    return text;
}

/* A line holds several changes if one of them happened to fill LSF's width. */
static gboolean read_line(ScJobDraft *draft, const char *line)
{
    const Change *change = NULL;
    line = sc_skip_blanks(line);
    const char *start = find_change(line, &change);
    if (start != line && !sc_starts_with_any(line, harmless))
        return FALSE;
    while (change) {
        const Change *current = change;
        const char *value = sc_after_phrase(start, current->phrase);
        start = find_change(value, &change);
        g_autofree char *own = g_strndup(value, (gsize)(start - value));
        apply(draft, current, g_strstrip(g_strdelimit(own, ";", ' ')));
    }
    return TRUE;
}

static void forget_request(ScJobDraft *draft, const char *line)
{
    for (ScJobField field = 0; field < SC_JOB_NAME; field++) {
        if (field != SC_JOB_QUEUE)
            remove_value(draft, field);
    }
    draft->job.tasks_known = draft->job.resreq_known = FALSE;
    sc_draft_warn(draft,
                  "the job was changed after submission in a way that cannot be read, %s, so its "
                  "request is left out; bjobs -l shows the current one",
                  sc_text_quote(draft->arena, sc_skip_blanks(line)));
}

void sc_listing_read_changes(ScJobDraft *draft, const char *text)
{
    ScList lines = sc_text_split(draft->arena, text + strspn(text, ":; \n"), "\n");
    const char *unread = lines.length ? NULL : SC_CHANGE_EVENT;
    draft->outdated++;
    SC_EACH (const char, line, lines) {
        if (!read_line(draft, line) && !unread)
            unread = line;
    }
    if (unread)
        forget_request(draft, unread);
}

/* "Switched from <a> to <b> by ..." or "Switched to queue <b> by ...". */
void sc_listing_read_switch(ScJobDraft *draft, const char *text)
{
    const char *words = sc_without_blanks(draft->arena, text);
    const char *name = sc_after_phrase(words, "Switched to") ? words : strstr(words, ">to");
    name = name ? strchr(name, '<') : NULL;
    draft->values[SC_JOB_QUEUE] = NULL;
    if (name && strchr(name, '>'))
        sc_draft_set(draft, SC_JOB_QUEUE,
                     sc_strndup(draft->arena, name + 1, strcspn(name + 1, ">")));
    else
        sc_draft_warn(draft, "the job was moved to a queue whose name cannot be read");
}
