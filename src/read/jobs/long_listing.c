/* Reads the header and the events of a job in bjobs -l and bjobs -UF. */
#include "read/jobs/readers.h"

#include "base/text.h"
#include "read/words.h"

#include <string.h>

static const struct {
    const char *label;
    ScJobField field;
} labels[] = {
    {"Job Name", SC_JOB_NAME},
    {"Project", SC_JOB_PROJECT},
    {"Application", SC_JOB_APPLICATION},
    {"User Group", SC_JOB_USER_GROUP},
    {"License Project", SC_JOB_LICENSE_PROJECT},
    {"Queue", SC_JOB_QUEUE},
    {"Service Class", SC_JOB_SERVICE_CLASS},
    {"Requested Resources", SC_JOB_REQUESTED},
    {"Dependency Condition", SC_JOB_DEPENDENCY},
    {"Reservation", SC_JOB_RESERVATION},
    {"Reservation ID", SC_JOB_RESERVATION},
    {"Advance Reservation", SC_JOB_RESERVATION},
};

/* "label <value>", or a label alone. */
typedef struct {
    const char *label, *value;
} Item;

/* Returns what follows `phrase`, or NULL. Blanks are ignored, since wrapping can remove one. */
static const char *after_phrase(const char *text, const char *phrase)
{
    for (; *phrase; phrase++) {
        if (*phrase == ' ')
            continue;
        text = sc_skip_blanks(text);
        if (*text++ != *phrase)
            return NULL;
    }
    return sc_skip_blanks(text);
}

static gboolean is_phrase(const char *text, const char *phrase)
{
    const char *after = after_phrase(text, phrase);
    return after && !*after;
}

/* A value may contain ">", so it ends only at a ">" before another label or the entry's end. */
static const char *value_end(const char *value)
{
    for (const char *at = strchr(value, '>'); at; at = strchr(at + 1, '>')) {
        const char *next = sc_skip_blanks(at + 1);
        if (!*next || (*next == ';' && (!next[1] || next[1] == ' ')))
            return at;
        const char *label = sc_skip_blanks(next + 1);
        if (*next == ',' && (!*label || g_ascii_isupper(*label) || g_ascii_isdigit(*label)))
            return at;
    }
    return value + strlen(value);
}

static gboolean next_item(ScArena *arena, const char **cursor, Item *item)
{
    const char *at = *cursor + strspn(*cursor, ",; \t");
    if (!*at)
        return FALSE;
    gsize length = strcspn(at, "<,;");
    *item = (Item){g_strchomp(sc_strndup(arena, at, length)), ""};
    at += length;
    if (*at == '<') {
        const char *end = value_end(++at);
        item->value = g_strstrip(sc_strndup(arena, at, (gsize)(end - at)));
        at = *end ? end + 1 : end;
    }
    *cursor = at;
    return TRUE;
}

static void read_labelled(ScJobDraft *draft, Item item)
{
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        if (is_phrase(item.label, labels[i].label))
            sc_draft_set(draft, labels[i].field, item.value);
    }
}

gboolean sc_listing_is_job_header(const char *text)
{
    const char *id = after_phrase(text, "Job <");
    return id && g_ascii_isdigit(*id) && after_phrase(id + strspn(id, G_CSET_DIGITS "[]"), ">,");
}

void sc_listing_read_job_header(ScJobMatcher *matcher, const char *text)
{
    text = after_phrase(text, "Job <");
    g_autofree char *id = g_strndup(text, strcspn(text, " \t>"));
    ScJobDraft *draft = sc_matcher_open_job(matcher, id);
    text = strchr(text, '>') + 1;
    for (Item item; next_item(draft->arena, &text, &item) && !is_phrase(item.label, "Command");) {
        if (is_phrase(item.label, "User"))
            draft->job.user = item.value;
        else if (is_phrase(item.label, "Status"))
            draft->job.state = item.value;
        else
            read_labelled(draft, item);
    }
}

const char *sc_listing_event(const char *text)
{
    static const char *const days[] = {"Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "};
    for (gsize i = 0; i < G_N_ELEMENTS(days); i++) {
        if (!g_str_has_prefix(text, days[i]))
            continue;
        const char *day = sc_next_word(sc_next_word(text));
        const char *colon = g_strrstr_len(day, (gssize)strspn(day, G_CSET_DIGITS ": "), ": ");
        return g_ascii_isdigit(*day) && colon ? sc_skip_blanks(colon + 1) : NULL;
    }
    return NULL;
}

/* If a paste was edited, joining its lines can put a blank inside a word. */
static const char *without_blanks(ScArena *arena, const char *text)
{
    return sc_list_join(arena, sc_text_split(arena, text, " \t"), "");
}

void sc_listing_read_gpu_details(ScJobDraft *draft, const char *text)
{
    if (g_str_has_prefix(text, "Combined:") || !draft->values[SC_JOB_GPU_COMBINED])
        sc_draft_set(draft, SC_JOB_GPU_COMBINED,
                     without_blanks(draft->arena, strchr(text, ':') + 1));
}

static void read_submission(ScJobDraft *draft, const char *text)
{
    ScArena *arena = draft->arena;
    /* A missing item means "not requested" only if the whole event was pasted. */
    gboolean whole = g_str_has_suffix(text, ";");
    draft->job.tasks_known |= whole;
    draft->job.resreq_known |= whole;
    for (Item item; next_item(arena, &text, &item);) {
        if (is_phrase(item.label, "Exclusive Execution"))
            sc_draft_set(draft, SC_JOB_EXCLUSIVE, "-x");
        if (is_phrase(item.label, "Specified Hosts"))
            sc_draft_set(draft, SC_JOB_HOSTS,
                         sc_list_join(arena, sc_text_split(arena, item.value, "<>, "), " "));
        /* The label stands alone after "-gpu -", but also where a paste was cut. */
        if (is_phrase(item.label, "Requested GPU") && (*item.value || *text))
            sc_draft_set(draft, SC_JOB_GPU, *item.value ? without_blanks(arena, item.value) : "-");
        if (after_phrase(item.label, "memory/swap limit enforced per-job/per-host"))
            sc_draft_set(draft, SC_JOB_HOST_LIMIT, "-hl");
        gsize length = strspn(item.label, G_CSET_DIGITS "-");
        draft->job.charges_tasks |= length && after_phrase(item.label + length, "Processor");
        if (length && (after_phrase(item.label + length, "Task") ||
                       after_phrase(item.label + length, "Processor")))
            sc_draft_set(draft, SC_JOB_TASKS,
                         g_strdelimit(sc_strndup(draft->arena, item.label, length), "-", ','));
        read_labelled(draft, item);
    }
}

static void read_start(ScJobDraft *draft, const char *text)
{
    gint64 tasks = 0;
    for (Item item; next_item(draft->arena, &text, &item);) {
        const char *started = after_phrase(item.label, "Started");
        const char *allocated = after_phrase(item.label, "Allocated");
        if (!started)
            started = after_phrase(item.label, "Dispatched");
        if (started)
            tasks = g_ascii_strtoll(started, NULL, 10);
        if (allocated)
            draft->job.charges_allocation =
                tasks > 0 && g_ascii_strtoll(allocated, NULL, 10) > tasks;
        if ((started || allocated) && *item.value) {
            sc_draft_clear_allocation(draft);
            sc_draft_allocate(draft, without_blanks(draft->arena, item.value));
        }
    }
}

/* bhist shows the original submission. After a bmod it no longer describes the job. */
static void forget_request(ScJobDraft *draft)
{
    for (ScJobField field = 0; field <= SC_JOB_HOSTS; field++)
        draft->values[field] = field == SC_JOB_QUEUE ? draft->values[field] : NULL;
    draft->job.tasks_known = draft->job.resreq_known = FALSE;
    sc_draft_warn(draft, "the job was changed after submission, so its first request is left out");
}

void sc_listing_read_event(ScJobDraft *draft, const char *text)
{
    text = sc_listing_event(text);
    /* An element's events may begin with its index. */
    if (*text == '[')
        text = sc_next_word(text);
    if (after_phrase(text, "Submitted from"))
        read_submission(draft, text);
    else if (after_phrase(text, "Started") || after_phrase(text, "Dispatched"))
        read_start(draft, text);
    else if (after_phrase(text, "Parameters of Job are changed"))
        forget_request(draft);
    else if (after_phrase(text, "Pending: Job has been requeued"))
        sc_draft_clear_allocation(draft);
}
