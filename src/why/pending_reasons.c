#include "why/pending_reasons.h"

#include <string.h>

static const char wait_for_others[] =
    "it starts when other jobs end, unless it is larger than the limit itself";
static const char wait_for_hosts[] = "it starts when hosts are free, unless none is large enough";
static const char nothing[] = "you do not need to do anything";
static const char ask[] = "ask the administrators if this lasts";

/* Sites reword these, so each is known by a fragment in lower case. The first that matches counts.
 */
static const struct {
    const char *fragment;
    ScMeaning meaning;
} known_reasons[] = {
    {"new job is waiting", {SC_CAUSE_PASSING, "LSF has not looked at the job yet", nothing}},
    {"just started a job", {SC_CAUSE_PASSING, "the host pauses between jobs", nothing}},
    {"job array has reached",
     {SC_CAUSE_PASSING, "the array runs as many elements as its %N allows",
      "it starts when one ends; bmod -J %N raises that"}},
    {"job group has reached",
     {SC_CAUSE_PASSING, "its job group runs as many jobs as it may",
      "it starts when one ends; bjgroup shows the limit"}},
    {"jobs limit defined",
     {SC_CAUSE_PASSING, "a limit on the number of running jobs is full",
      "it starts when one of them ends"}},
    {"specified start time",
     {SC_CAUSE_OUTSIDE, "it was submitted with a start time",
      "wait, or remove that with bmod -bn"}},
    {"dependency condition",
     {SC_CAUSE_OUTSIDE, "it depends on other jobs",
      "bjdepinfo shows them; if one failed, bmod -wn removes the dependency"}},
    {"suspended by", {SC_CAUSE_OUTSIDE, "it is on hold", "bresume releases it"}},
    {"fairshare",
     {SC_CAUSE_OUTSIDE, "fairshare puts other users first", "bqueues -l shows the priorities"}},
    {"licens",
     {SC_CAUSE_LICENCE, "too few software licences are free",
      "it starts when enough are free, unless too few exist; blstat shows who holds them"}},
    {"inactivated by its time windows",
     {SC_CAUSE_OUTSIDE, "the queue is outside its hours", "bqueues -l shows its windows"}},
    {"inactivated by",
     {SC_CAUSE_OUTSIDE, "an administrator has stopped the queue",
      "ask them, or move the job with bswitch"}},
    {"run window is closed",
     {SC_CAUSE_OUTSIDE, "the queue would close before the job ends",
      "wait for its next window, or shorten the job with bmod -W"}},
    {"no longer satisfies",
     {SC_CAUSE_STUCK, "the limit on tasks changed after it was submitted",
      "change its size with bmod -n, or its queue with bswitch"}},
    {"resource limit defined on host",
     {SC_CAUSE_BUSY_HOSTS, "a limit on these hosts is full, or too small", wait_for_others}},
    {"limit defined",
     {SC_CAUSE_LIMIT, "a limit is full, or too small for this job", wait_for_others}},
    {"per-host job slot",
     {SC_CAUSE_BUSY_HOSTS, "the queue's slots on each host are taken, or too few",
      wait_for_others}},
    {"per-cpu job slot",
     {SC_CAUSE_BUSY_HOSTS, "the slots allowed for each CPU are taken, or too few",
      wait_for_others}},
    {"host's per-user job slot",
     {SC_CAUSE_BUSY_HOSTS, "your slots on each host are taken, or too few", wait_for_others}},
    {"per-user job slot",
     {SC_CAUSE_SLOT_LIMIT, "your slots in this queue are taken, or too few", wait_for_others}},
    {"queue has reached its job slot",
     {SC_CAUSE_SLOT_LIMIT, "the queue's slots are taken, or too few", wait_for_others}},
    {"queue has not enough job slots",
     {SC_CAUSE_SLOT_LIMIT, "too few of the queue's slots are left", wait_for_others}},
    {"user's groups has",
     {SC_CAUSE_SLOT_LIMIT, "the slots of one of your groups are taken, or too few",
      wait_for_others}},
    {"user has reached his/her",
     {SC_CAUSE_SLOT_LIMIT, "your slots are taken, or too few", wait_for_others}},
    {"user has not enough job slots",
     {SC_CAUSE_SLOT_LIMIT, "too few of your slots are left", wait_for_others}},
    {"job slot limit reached",
     {SC_CAUSE_BUSY_HOSTS, "all slots of the host are taken", wait_for_hosts}},
    {"not enough job slot",
     {SC_CAUSE_BUSY_HOSTS, "the host has too few free slots", wait_for_hosts}},
    {"not enough hosts to meet",
     {SC_CAUSE_BUSY_HOSTS, "too few hosts are free for its span",
      "it starts when more are, unless too few exist"}},
    {"spanning requirement",
     {SC_CAUSE_BUSY_HOSTS, "the host has fewer free slots than its span puts there",
      wait_for_hosts}},
    {"affinity resource requirement",
     {SC_CAUSE_BUSY_HOSTS, "the host has too few free cores for its affinity", wait_for_hosts}},
    {"exclusive execution",
     {SC_CAUSE_BUSY_HOSTS, "-x needs a host with no other job",
      "wait, or remove that with bmod -xn"}},
    {"running an exclusive job",
     {SC_CAUSE_BUSY_HOSTS, "another job has the host to itself", nothing}},
    {"reserv",
     {SC_CAUSE_BUSY_HOSTS, "the hosts have less free than the job's rusage reserves",
      "it starts when enough is free, unless no host has that much; check the unit"}},
    {"compute unit",
     {SC_CAUSE_BUSY_HOSTS, "no compute unit that suits its cu[] is free", wait_for_hosts}},
    {"load threshold", {SC_CAUSE_BUSY_HOSTS, "the host is too heavily loaded", nothing}},
    {"closed by lsf administrator",
     {SC_CAUSE_BUSY_HOSTS, "an administrator has closed the host", ask}},
    {"dispatch windows closed",
     {SC_CAUSE_BUSY_HOSTS, "the host is outside its hours", "bhosts -l shows its windows"}},
    {"load information unavailable", {SC_CAUSE_BUSY_HOSTS, "the host is down", ask}},
    {"queue's resource requirements not",
     {SC_CAUSE_UNFIT_HOSTS, "the host does not meet the queue's select[]",
      "another queue may suit the job"}},
    {"resource requirements not satisfied",
     {SC_CAUSE_UNFIT_HOSTS, "the host does not meet the job's select[], for now or for good",
      "lshosts -R with that string shows which hosts do"}},
    {"not the same type",
     {SC_CAUSE_UNFIT_HOSTS, "the host is of another type than the one it was submitted from",
      "add select[type==any] if the program runs there"}},
    {"not usable to the queue", {SC_CAUSE_UNFIT_HOSTS, "the host is not in this queue", nothing}},
    {"not specified in job submission",
     {SC_CAUSE_UNFIT_HOSTS, "-m leaves the host out", "bmod -mn allows all hosts"}},
    {"no suitable hosts",
     {SC_CAUSE_UNFIT_HOSTS, "no host suits the job, and often none ever will",
      "bjobs -p3 shows why, host by host"}},
};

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

/* The same as sc_reason_resource. Free it with g_free. */
static char *counted_resource(const char *text)
{
    static const char *const others[] = {"", "slot", "slots", "job", "jobs", "swap", NULL};
    g_autofree char *name = named_resource(text);
    if (!name)
        return strstr(text, "GPU") && !strchr(text, '(') ? g_strdup(SC_GPUS) : NULL;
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
        return (ScMeaning){strstr(reason->text, "defined on host") ? SC_CAUSE_BUSY_HOSTS
                                                                   : SC_CAUSE_LIMIT,
                           gpus ? "a limit on GPUs is full, or too small for this job"
                                : "a limit on this resource is full, or too small for this job",
                           wait_for_others};
    if (gpus)
        return (ScMeaning){SC_CAUSE_BUSY_HOSTS,
                           "the hosts have too few free GPUs of the kind that the job asks for",
                           "it starts when enough are free, unless no host has that many"};
    return (ScMeaning){SC_CAUSE_BUSY_HOSTS,
                       "less of this licence or other resource is free than the job reserves",
                       "it starts when enough is free, unless the cluster has too little"};
}

ScMeaning sc_reason_meaning(const ScPendingReason *reason)
{
    g_autofree char *resource = counted_resource(reason->text);
    if (resource)
        return resource_meaning(reason, resource);
    g_autofree char *lower = g_ascii_strdown(reason->text, -1);
    /* A limit's own name could be mistaken for any fragment. */
    char *name = strstr(lower, "limit name:");
    if (name)
        *name = '\0';
    gboolean counts_jobs = strstr(lower, "limit defined") && strstr(lower, "(resource: jobs");
    for (gsize i = 0; i < G_N_ELEMENTS(known_reasons); i++) {
        if (strstr(counts_jobs ? "jobs limit defined" : lower, known_reasons[i].fragment))
            return known_reasons[i].meaning;
    }
    return (ScMeaning){SC_CAUSE_UNKNOWN, NULL, NULL};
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
