/* Reads the header and the events of a job in bjobs -l, bjobs -UF, bhist -l and bacct -l. */
#include "read/jobs/readers.h"

#include "base/text.h"
#include "read/jobs/ending.h"
#include "read/jobs/listing_items.h"
#include "read/words.h"

#include <string.h>

/* A label comes before the shorter ones with which it begins. */
static const struct {
    const char *label;
    ScJobField field;
    gboolean is_name; /* its value has no blanks, apart from those that wrapping has put in */
} labels[] = {
    {"Job Name", SC_JOB_NAME, FALSE},
    {"Project", SC_JOB_PROJECT, FALSE},
    {"Application", SC_JOB_APPLICATION, TRUE},
    {"User Group", SC_JOB_USER_GROUP, TRUE},
    {"License Project", SC_JOB_LICENSE_PROJECT, TRUE},
    {"Queue", SC_JOB_QUEUE, TRUE},
    {"to Queue", SC_JOB_QUEUE, TRUE},
    {"Service Class", SC_JOB_SERVICE_CLASS, TRUE},
    {"Requested Resources", SC_JOB_REQUESTED, FALSE},
    {"Requested GPU", SC_JOB_GPU, TRUE},
    {"Specified Hosts", SC_JOB_HOSTS, FALSE},
    {"Dependency Condition", SC_JOB_DEPENDENCY, FALSE},
    {"Reservation ID", SC_JOB_RESERVATION, TRUE},
    {"Reservation", SC_JOB_RESERVATION, TRUE},
    {"Advance Reservation", SC_JOB_RESERVATION, TRUE},
    {"Effective RES_REQ", SC_JOB_COMBINED, FALSE},
};

/* Returns what follows the number in "6 Task(s)" or "2-8 Processors". */
static const char *after_count(const char *text)
{
    return text + strspn(text, G_CSET_DIGITS "- ");
}

/* Returns what follows "Started", "Dispatched" or "Allocated", or NULL. */
static const char *after_start(const char *text)
{
    const char *rest = sc_after_phrase(text, "Started");
    rest = rest ? rest : sc_after_phrase(text, "Dispatched");
    return rest ? rest : sc_after_phrase(text, "Allocated");
}

static const char *after_start_label(const char *text)
{
    static const char *const endings[] = {"Task(s) on Host(s)", "Slot(s) on Host(s)",
                                          "Hosts/Processors"};
    const char *hosts = sc_after_words(text, "on");
    hosts = hosts ? hosts : sc_after_words(text, "to");
    for (gsize i = 0; i < G_N_ELEMENTS(endings); i++) {
        const char *rest = sc_after_phrase(after_count(hosts ? hosts : text), endings[i]);
        if (rest)
            return rest;
    }
    return hosts;
}

static const char *after_label(const char *text)
{
    static const char *const others[] = {"User", "Status", "Command"};
    const char *rest = after_start(text) ? after_start_label(after_start(text)) : NULL;
    for (gsize i = 0; !rest && i < G_N_ELEMENTS(labels); i++)
        rest = sc_after_phrase(text, labels[i].label);
    for (gsize i = 0; !rest && i < G_N_ELEMENTS(others); i++)
        rest = sc_after_phrase(text, others[i]);
    return rest;
}

/* The first item always has a value, so it shows whether the paste has kept its brackets. */
static ScListingItems items_of(ScJobDraft *draft, const char *text)
{
    gboolean has_brackets =
        text[strspn(text, ", ") + strcspn(text + strspn(text, ", "), "<,")] == '<';
    return (ScListingItems){draft->arena, text, has_brackets ? NULL : after_label};
}

/* A web page may have taken the value for a tag of HTML, or the paste may end inside it. */
static void note_lost(ScJobDraft *draft, const char *label, ScJobField field)
{
    sc_draft_warn(draft, "the value of \"%s\" is missing or cut short, and is left out", label);
    if (field == SC_JOB_REQUESTED || field == SC_JOB_GPU)
        draft->job.resreq_known = FALSE;
}

static void read_labelled(ScListingItems *items, ScJobDraft *draft, ScListingItem item)
{
    ScArena *arena = draft->arena;
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
        ScJobField field = labels[i].field;
        if (!sc_is_phrase(item.label, labels[i].label) ||
            (field == SC_JOB_COMBINED && draft->values[field]))
            continue;
        /* The label stands alone after "-gpu -". */
        if (field == SC_JOB_GPU && !*item.value && *items->rest && !items->after_label)
            sc_draft_set(draft, field, "-");
        else if (field != SC_JOB_NAME &&
                 (item.cut || (!*item.value && (items->after_label || !*items->rest))))
            note_lost(draft, labels[i].label, field);
        else if (field == SC_JOB_HOSTS)
            sc_draft_set(draft, field,
                         sc_list_join(arena, sc_text_split(arena, item.value, "<>, "), " "));
        else
            sc_draft_set(draft, field,
                         labels[i].is_name ? sc_without_blanks(arena, item.value) : item.value);
    }
}

/* Whether the ticket's author has put "..." or the like in the place of items. */
static gboolean has_omission(ScJobDraft *draft, const char *text)
{
    if (!strstr(text, "..") && !strstr(text, "snip"))
        return FALSE;
    ScListingItems items = items_of(draft, text);
    for (ScListingItem item; sc_next_listing_item(&items, &item);) {
        if (strstr(item.label, "..") || strstr(item.label, "snip") ||
            (!*item.label && (strstr(item.value, "..") || strstr(item.value, "snip"))))
            return TRUE;
    }
    return FALSE;
}

/* If `text` begins like a header, returns the place of its id; otherwise NULL. */
static const char *header_id(const char *text)
{
    const char *id = sc_after_phrase(text, "Job");
    if (!id)
        return NULL;
    id = sc_after_phrase(id, "Id") ? sc_after_phrase(id, "Id") : id;
    gboolean has_brackets = *id == '<';
    id = sc_skip_blanks(id + has_brackets);
    const char *rest = id + strspn(id, G_CSET_DIGITS "[]");
    if (has_brackets)
        return g_ascii_isdigit(*id) && sc_after_phrase(rest, ">,") ? id : NULL;
    /* Without brackets, a sentence could begin in the same way. */
    rest = sc_after_phrase(rest, ",");
    return rest && (g_str_has_prefix(rest, "User ") || g_str_has_prefix(rest, "Job Name ")) ? id
                                                                                            : NULL;
}

gboolean sc_listing_is_job_header(const char *text)
{
    return header_id(text) != NULL;
}

gboolean sc_listing_has_job_id(const char *header)
{
    const char *id = header_id(header);
    return id && g_ascii_isdigit(*id);
}

static const char *interactive_option(const char *label)
{
    const char *rest = sc_after_phrase(label, "Interactive pseudo-terminal");
    if (!rest)
        return "-I";
    return sc_after_phrase(rest, "shell") ? "-Is" : "-Ip";
}

void sc_listing_read_job_header(ScJobMatcher *matcher, const char *text)
{
    text = header_id(text);
    g_autofree char *id = g_strndup(text, strspn(text, G_CSET_DIGITS "[]"));
    ScJobDraft *draft = sc_matcher_open_job(matcher, id);
    ScListingItems items = items_of(draft, strchr(text, ','));
    draft->changed = 0;
    for (ScListingItem item;
         sc_next_listing_item(&items, &item) && !sc_is_phrase(item.label, "Command");) {
        const char *word = sc_without_blanks(draft->arena, item.value);
        gboolean is_whole = *word && !item.cut;
        if (sc_is_phrase(item.label, "User") && is_whole)
            draft->job.user = word;
        else if (sc_is_phrase(item.label, "Status") && is_whole)
            draft->job.state = sc_arena_own(draft->arena, g_ascii_strup(word, -1), g_free);
        else if (sc_after_phrase(item.label, "Interactive"))
            sc_draft_set(draft, SC_JOB_INTERACTIVE, interactive_option(item.label));
        else
            read_labelled(&items, draft, item);
    }
    /* The command comes after these options. */
    if (strstr(sc_without_blanks(draft->arena, text), ",Command<") && !has_omission(draft, text))
        draft->job.shows |= SC_SHOWS_PROJECT | SC_SHOWS_APPLICATION | SC_SHOWS_USER_GROUP;
}

/* A time stamp in another form, such as one with a time zone, is known by the words after it. */
static const char *after_other_stamp(const char *text)
{
    enum { LONGEST_STAMP = 40 };
    static const char *const events[] = {"Submitted from host", "Started on ",   "Dispatched to ",
                                         "Switched from ",      SC_CHANGE_EVENT, NULL};
    const char *end = g_strstr_len(text, LONGEST_STAMP, ": ");
    const char *clock = end ? memchr(text, ':', (gsize)(end - text)) : NULL;
    if (!clock || !g_ascii_isdigit(clock[1]) || text + strcspn(text, "<>,;") < end)
        return NULL;
    end = sc_skip_blanks(end + 1);
    gboolean has_count = after_start(end) && after_start_label(after_start(end)) &&
                         g_ascii_isdigit(*after_start(end));
    return has_count || sc_starts_with_any(end, events) ? end : NULL;
}

const char *sc_listing_event(const char *text)
{
    static const char *const days[] = {"Mon ", "Tue ", "Wed ", "Thu ", "Fri ", "Sat ", "Sun "};
    for (gsize i = 0; i < G_N_ELEMENTS(days); i++) {
        if (g_ascii_strncasecmp(text, days[i], strlen(days[i])) != 0)
            continue;
        const char *day = sc_next_word(sc_next_word(text));
        const char *colon = g_strrstr_len(day, (gssize)strspn(day, G_CSET_DIGITS ": "), ": ");
        if (g_ascii_isdigit(*day) && colon)
            return sc_skip_blanks(colon + 1);
    }
    return after_other_stamp(text);
}

void sc_listing_read_gpu_details(ScJobDraft *draft, const char *text)
{
    if (sc_after_prefix(text, "Combined:") || !draft->values[SC_JOB_GPU_COMBINED])
        sc_draft_set(draft, SC_JOB_GPU_COMBINED,
                     sc_without_blanks(draft->arena, strchr(text, ':') + 1));
}

static void read_task_count(ScJobDraft *draft, const char *label)
{
    const char *noun = after_count(label);
    gboolean in_processors = sc_after_phrase(noun, "Processor") != NULL;
    if (!g_ascii_isdigit(*label) || !(in_processors || sc_after_phrase(noun, "Task")))
        return;
    char *count = g_strdelimit(sc_strndup(draft->arena, label, (gsize)(noun - label)), "-", ',');
    sc_draft_set(draft, SC_JOB_TASKS, sc_without_blanks(draft->arena, count));
    draft->job.charges_tasks = in_processors;
}

/* An edit, such as a lost comma or bracket, can hide an item inside another one. */
static void note_hidden_items(ScJobDraft *draft, const char *text)
{
    if (!draft->values[SC_JOB_TASKS] &&
        (strstr(text, " Task(s)") || strstr(text, " Processors Requested"))) {
        sc_draft_warn(draft, "the number of tasks cannot be read and is left out");
        draft->job.tasks_known = FALSE;
    }
    for (gsize i = 0; draft->unread.length == 0 && i < G_N_ELEMENTS(labels); i++) {
        const char *at = draft->values[labels[i].field] ? NULL : strstr(text, labels[i].label);
        gboolean is_option = labels[i].field == SC_JOB_REQUESTED || labels[i].field == SC_JOB_GPU ||
                             labels[i].field == SC_JOB_HOSTS ||
                             labels[i].field == SC_JOB_DEPENDENCY;
        at = at && is_option ? sc_after_prefix(at + strlen(labels[i].label), " <") : NULL;
        if (at && !strchr("->", *sc_skip_blanks(at)))
            note_lost(draft, labels[i].label, labels[i].field);
    }
}

static void read_submission(ScJobDraft *draft, const char *text)
{
    /* A missing item means "not requested" only if the whole event was pasted. */
    gboolean whole = g_str_has_suffix(text, ";") && !has_omission(draft, text);
    draft->job.tasks_known |= whole;
    draft->job.resreq_known |= whole;
    if (whole)
        draft->job.shows |= SC_SHOWS_EXCLUSIVE | SC_SHOWS_RESREQ | SC_SHOWS_GPUS;
    else
        sc_draft_warn(
            draft,
            "the line \"Submitted from host\" is cut short, so options of the job may be missing");
    ScListingItems items = items_of(draft, text);
    for (ScListingItem item; sc_next_listing_item(&items, &item);) {
        if (sc_is_phrase(item.label, "Exclusive Execution"))
            sc_draft_set(draft, SC_JOB_EXCLUSIVE, "-x");
        if (sc_is_phrase(item.label, "memory/swap limit enforced per-job/per-host"))
            sc_draft_set(draft, SC_JOB_HOST_LIMIT, "-hl");
        read_task_count(draft, item.label);
        read_labelled(&items, draft, item);
    }
    note_hidden_items(draft, text);
}

/* Returns the number in a label such as "Started on 4 Hosts/Processors", or 0. */
static gint64 count_in(ScArena *arena, const char *label)
{
    const char *digits = strpbrk(sc_without_blanks(arena, label), G_CSET_DIGITS);
    return digits ? g_ascii_strtoll(digits, NULL, 10) : 0;
}

static void read_hosts(const ScListingItems *items, ScJobDraft *draft, ScListingItem item)
{
    gint64 count = count_in(draft->arena, item.label);
    sc_draft_clear_allocation(draft);
    sc_draft_allocate(draft, items->after_label ? item.value
                                                : sc_without_blanks(draft->arena, item.value));
    if (!item.cut && (!count || count == sc_job_slots(&draft->job)))
        return;
    sc_draft_clear_allocation(draft);
    sc_draft_warn(draft, "the list of hosts after %s is not whole, and is left out",
                  sc_text_quote(draft->arena, item.label));
}

static void read_start(ScJobDraft *draft, const char *text)
{
    gint64 tasks = 0;
    ScListingItems items = items_of(draft, text);
    for (ScListingItem item; sc_next_listing_item(&items, &item);) {
        if (!after_start(item.label)) {
            read_labelled(&items, draft, item);
            continue;
        }
        gint64 count = count_in(draft->arena, item.label);
        if (sc_after_phrase(item.label, "Allocated"))
            draft->job.charges_allocation = tasks > 0 && count > tasks;
        else if (*item.value || *items.rest)
            tasks = count;
        if (*item.value)
            read_hosts(&items, draft, item);
    }
    /* bacct does not show -n, and a queue may have a default for it. */
    if (!draft->values[SC_JOB_TASKS] && tasks > (draft->job.tasks_known ? 1 : 0))
        sc_draft_set(draft, SC_JOB_TASKS, sc_printf(draft->arena, SC_COUNT, tasks));
}

/* bjobs lists a job's limits above its scheduling parameters. */
void sc_listing_note_parameters(ScJobDraft *draft)
{
    draft->job.shows |= SC_SHOWS_RUN_LIMIT | SC_SHOWS_MEMORY_LIMIT;
}

void sc_listing_note_accounting(ScJobDraft *draft)
{
    draft->job.shows &= SC_SHOWS_PROJECT | SC_SHOWS_APPLICATION;
    draft->job.tasks_known &= draft->values[SC_JOB_TASKS] || sc_job_slots(&draft->job) == 1;
    draft->job.resreq_known &= draft->values[SC_JOB_REQUESTED] || draft->values[SC_JOB_COMBINED];
}

const char *sc_listing_event_words(const char *text)
{
    text = sc_listing_event(text);
    /* An element's events may begin with its index. */
    return text && *text == '[' ? sc_next_word(text) : text;
}

void sc_listing_read_event(ScJobDraft *draft, GTimeZone *zone, const char *text)
{
    const char *dated = text;
    text = sc_listing_event_words(text);
    if (!text)
        return;
    sc_ending_read_event(draft, zone, dated, text);
    if (sc_after_phrase(text, "Submitted from"))
        read_submission(draft, text);
    else if (after_start(text))
        read_start(draft, text);
    else if (sc_after_phrase(text, SC_CHANGE_EVENT))
        sc_listing_read_changes(draft, sc_after_phrase(text, SC_CHANGE_EVENT));
    else if (sc_after_phrase(text, "Switched"))
        sc_listing_read_switch(draft, text);
    else if (sc_after_phrase(text, "Pending: Job has been requeued"))
        sc_draft_clear_allocation(draft);
}
