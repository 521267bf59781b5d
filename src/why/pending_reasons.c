#include "why/pending_reasons.h"

#include <string.h>

#define WHEN_OTHERS_END                                                                            \
    "it starts when other jobs end", .unless = "it is larger than the limit itself"
#define WHEN_HOSTS_ARE_FREE "it starts when hosts are free", .unless = "none is large enough"
#define WHEN_ENOUGH_IS_FREE "it starts when enough is free", .unless = "no host has that much"
#define WHEN_LOAD_FALLS                                                                            \
    "bhosts -l and bqueues -l show the thresholds; it starts when the host is within them",        \
        .unless = "it never is"
#define NOTHING "you do not need to do anything"
#define LOOK_AGAIN "look again in a few minutes"
#define ASK "ask the administrators if this lasts"
#define TELL "tell the administrators"

static const struct {
    const char *fragment;
    ScMeaning meaning;
} known_reasons[] = {
#define SC_REASON(fragment, kind, words, ...)                                                      \
    {fragment, {.cause = SC_CAUSE_##kind, .meaning = words, .advice = __VA_ARGS__}},
#include "why/pending_reasons.def"
#undef SC_REASON
};

enum { LETTERS = 32 }; /* characters whose codes differ by a multiple of this count as the same */

static guint32 bit_of(char letter)
{
    return 1U << (guchar)letter % LETTERS;
}

/* The first row whose fragment is in `words`, or NULL. A search for each fragment would be slow, so
 * those with two letters that never follow each other in `words` are ruled out first. */
static const ScMeaning *first_known(const char *words, gboolean with_loose)
{
    guint32 after[LETTERS] = {0};
    for (const char *at = words; *at; at++)
        after[(guchar)*at % LETTERS] |= bit_of(at[1]);
    for (gsize i = 0; i < G_N_ELEMENTS(known_reasons); i++) {
        const char *at = known_reasons[i].fragment;
        while (at[1] && after[(guchar)*at % LETTERS] & bit_of(at[1]))
            at++;
        if (!at[1] && (with_loose || !known_reasons[i].meaning.is_loose) &&
            strstr(words, known_reasons[i].fragment))
            return &known_reasons[i].meaning;
    }
    return NULL;
}

gboolean sc_holds_known_reason(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    return first_known(lower, FALSE) ||
           (strstr(lower, "limit defined") && strstr(lower, "has been reached"));
}

/* The value after "key: " in the parentheses that end a reason, or NULL. */
static const char *detail(ScArena *arena, const char *text, const char *key)
{
    const char *at = strstr(text, key);
    if (!at || at == text || !strchr("( ", at[-1]))
        return NULL;
    at += strlen(key);
    return g_strstrip(sc_strndup(arena, at, strcspn(at, ",)")));
}

/* The name in "(Resource: name" or "resource (name)". Free it with g_free. */
static char *named_resource(const char *text)
{
    static const char *const openings[] = {"(Resource:", "esource ("};
    for (gsize i = 0; i < G_N_ELEMENTS(openings); i++) {
        const char *at = strstr(text, openings[i]);
        if (at) {
            at += strlen(openings[i]);
            return g_strstrip(g_strndup(at, strcspn(at, ",)")));
        }
    }
    return NULL;
}

/* A site's own reason may mention GPUs without being about too few of them. */
static gboolean says_too_few_gpus(const char *text)
{
    return strstr(text, "GPU") && !strchr(text, '(') &&
           (strstr(text, "enough") || strstr(text, "available GPU"));
}

/* The same as sc_reason_resource. Free it with g_free. */
static char *counted_resource(const char *text)
{
    static const char *const others[] = {"", "slot", "slots", "job", "jobs", "swap", NULL};
    g_autofree char *name = named_resource(text);
    if (!name)
        return says_too_few_gpus(text) ? g_strdup(SC_GPUS) : NULL;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    if (g_str_equal(lower, SC_GPUS))
        return g_steal_pointer(&lower);
    gboolean is_other = g_strv_contains(others, lower) || sc_builtin_find(lower) ||
                        g_str_has_prefix(lower, "slots") || strchr(name, ' ');
    return is_other ? NULL : g_steal_pointer(&name);
}

const char *sc_reason_resource(ScArena *arena, const ScPendingReason *reason)
{
    g_autofree char *name = counted_resource(reason->text);
    return name ? sc_strdup(arena, name) : NULL;
}

const char *sc_reason_builtin(ScArena *arena, const ScPendingReason *reason)
{
    g_autofree char *name = named_resource(reason->text);
    const ScBuiltin *builtin = name ? sc_builtin_find(name) : NULL;
    return builtin ? sc_strdup(arena, builtin->name) : NULL;
}

gboolean sc_reason_is_of_limit(const ScPendingReason *reason)
{
    return strstr(reason->text, "limit defined") != NULL;
}

gboolean sc_reason_may_name(const char *text, const char *limit)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    const char *name = detail(scratch, text, "Limit Name:");
    return !name || g_str_equal(name, "N/A") || g_str_equal(name, limit);
}

static ScMeaning resource_meaning(const ScPendingReason *reason, const char *resource)
{
    gboolean gpus = g_str_equal(resource, SC_GPUS);
    if (sc_reason_is_of_limit(reason))
        return (ScMeaning){strstr(reason->text, "defined on host") ? SC_CAUSE_HOST_LIMIT
                                                                   : SC_CAUSE_LIMIT,
                           gpus ? "a limit on GPUs leaves too few for this job"
                                : "a limit on this resource leaves too little for this job",
                           WHEN_OTHERS_END, .names_resource = TRUE};
    if (gpus)
        return (ScMeaning){SC_CAUSE_RESERVATION,
                           "the hosts have too few free GPUs of the kind that the job asks for",
                           "it starts when enough are free", .unless = "no host has that many",
                           .names_resource = TRUE};
    return (ScMeaning){SC_CAUSE_RESERVATION,
                       "less of this licence or other resource is free than the job reserves",
                       "it starts when enough is free", .unless = "the cluster has too little",
                       .names_resource = TRUE};
}

ScMeaning sc_reason_meaning(const ScPendingReason *reason)
{
    g_autofree char *resource = counted_resource(reason->text);
    if (resource)
        return resource_meaning(reason, resource);
    g_autofree char *lower = g_ascii_strdown(reason->text, -1);
    gboolean allows_none = strstr(lower, "limit value: 0)") || strstr(lower, "limit value: 0,");
    /* A limit's own name could be mistaken for any fragment. */
    char *name = strstr(lower, "limit name:");
    if (name)
        *name = '\0';
    gboolean counts_jobs = strstr(lower, "jobs limit defined") ||
                           (strstr(lower, "limit defined") && strstr(lower, "(resource: jobs"));
    const char *words = lower;
    if (counts_jobs)
        words = allows_none ? "no jobs allowed" : "jobs limit defined";
    const ScMeaning *known = first_known(words, TRUE);
    return known ? *known : (ScMeaning){.cause = SC_CAUSE_UNKNOWN};
}

/* Whether `limit` is on what the reason names, such as "slots" or "mem", if it names anything. */
static gboolean limits_named(const char *text, const ScLimit *limit)
{
    g_autofree char *name = named_resource(text);
    if (!name)
        return limit->limited != SC_LIMITS_JOBS;
    if (g_ascii_strncasecmp(name, "slot", strlen("slot")) == 0)
        return limit->limited == SC_LIMITS_SLOTS || limit->limited == SC_LIMITS_SLOTS_PER_CPU;
    const char *resource = g_ascii_strcasecmp(name, "swap") == 0 ? "swp" : name;
    return limit->resource && g_ascii_strcasecmp(resource, limit->resource) == 0;
}

gboolean sc_reason_is_about(const ScPendingReason *reason, ScMeaning meaning, const ScCap *cap)
{
    const ScLimit *limit = cap->limit;
    gboolean on_hosts = meaning.cause == SC_CAUSE_HOST_LIMIT;
    if (limit->style == SC_STYLE_OPTION)
        return !on_hosts && limits_named(reason->text, limit);
    if (limit->from_pending_reason)
        return !on_hosts && strstr(reason->text, "Limit Value:") &&
               limits_named(reason->text, limit) && sc_reason_may_name(reason->text, limit->name);
    if (meaning.style)
        return limit->style == meaning.style &&
               (meaning.style != SC_STYLE_MAX_JOBS || meaning.is_of_group == (cap->group != NULL));
    SC_EACH (const ScLimit, folded, limit->folded) {
        if (sc_reason_may_name(reason->text, folded->name))
            return limits_named(reason->text, limit);
    }
    return limit->style == SC_STYLE_SECTION && limits_named(reason->text, limit) &&
           sc_reason_may_name(reason->text, limit->name) &&
           (!on_hosts || limit->host_names.names.length);
}

static gboolean names_hosts(ScArena *arena, const char *text)
{
    return detail(arena, text, "Host:") || detail(arena, text, "Hosts:") ||
           detail(arena, text, "Host Group:");
}

ScLimit *sc_reason_limit(ScArena *arena, const ScPendingReason *reason)
{
    ScCause cause = sc_reason_meaning(reason).cause;
    const char *resource = detail(arena, reason->text, "Resource:");
    const char *value = detail(arena, reason->text, "Limit Value:");
    gboolean on_slots = resource
                            ? g_ascii_strncasecmp(resource, "slot", 4) == 0 && strlen(resource) <= 5
                            : cause == SC_CAUSE_SLOT_LIMIT || strstr(reason->text, "(slot)");
    const char *counted = sc_reason_resource(arena, reason);
    gint64 amount = 0;
    if ((cause != SC_CAUSE_LIMIT && cause != SC_CAUSE_SLOT_LIMIT) || !(on_slots || counted) ||
        reason->hosts || names_hosts(arena, reason->text) || !value ||
        !sc_count_parse(value, &amount))
        return NULL;
    const char *name = detail(arena, reason->text, "Limit Name:");
    const char *queue = detail(arena, reason->text, "Queue:");
    ScLimit *limit = SC_NEW(arena, ScLimit);
    *limit = (ScLimit){.name = name && strcmp(name, "N/A") != 0 ? name : "the limit",
                       .location = "LSF's pending reason",
                       .from_pending_reason = TRUE,
                       .limited = counted ? SC_LIMITS_RESOURCE : SC_LIMITS_SLOTS,
                       .resource = counted,
                       .amount = {(double)amount, SC_BARE}};
    if (queue || strstr(reason->text, "queue"))
        sc_list_add(arena, &limit->consumers[SC_BY_QUEUE].names, queue ? queue : "all");
    if (strstr(reason->text, "user")) {
        sc_list_add(arena, &limit->consumers[SC_BY_USER].names, "all");
        limit->consumers[SC_BY_USER].each = !strstr(reason->text, "group");
    }
    return limit;
}
