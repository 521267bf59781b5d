/* Finds names of queues, applications, user groups and resources that are used but not defined.
 * A name is reported only if the file that would define it was read in full. */
#include "site/config/checks.h"

#include "base/text.h"
#include "eval/submit/submit.h"
#include "resreq/select.h"

#include <errno.h>
#include <grp.h>
#include <pwd.h>
#include <stdio.h>

typedef enum { QUEUE, APPLICATION, USER_GROUP, USER_OR_GROUP, RESOURCE } Noun;

static const struct {
    const char *word;
    ScRecordKind defined_by;
    ScCode code;
} nouns[] = {
    [QUEUE] = {"queue", SC_REC_QUEUE, SC_CODE_UNKNOWN_QUEUE},
    [APPLICATION] = {"application", SC_REC_APPLICATION, SC_CODE_UNKNOWN_APPLICATION},
    [USER_GROUP] = {"user group", SC_REC_USER_GROUP, SC_CODE_USER_GROUP},
    [USER_OR_GROUP] = {"user group", SC_REC_USER_GROUP, SC_CODE_USER_GROUP},
    [RESOURCE] = {"resource", SC_REC_RESOURCE, SC_CODE_UNKNOWN_RESOURCE},
};

/* Where a value has its names. */
typedef enum { WORDS, WORDS_IN_BRACKETS, FIRST_IN_BRACKETS } Form;

typedef struct {
    ScRecordKind kind;
    Noun noun;
    const char *key;
    Form form;
} NameList;

static const NameList lists[] = {
    {SC_REC_PARAMETERS, QUEUE, "DEFAULT_QUEUE", WORDS},
    {SC_REC_PARAMETERS, APPLICATION, "DEFAULT_APPLICATION", WORDS},
    {SC_REC_PARAMETERS, USER_GROUP, "DEFAULT_USER_GROUP", WORDS},
    {SC_REC_QUEUE, USER_OR_GROUP, "ADMINISTRATORS", WORDS},
    {SC_REC_QUEUE, QUEUE, "FAIRSHARE_QUEUES", WORDS},
    {SC_REC_QUEUE, QUEUE, "PREEMPTION", WORDS_IN_BRACKETS},
    {SC_REC_QUEUE, USER_OR_GROUP, "USERS", WORDS},
    {SC_REC_QUEUE, USER_OR_GROUP, "FAIRSHARE", FIRST_IN_BRACKETS},
    {SC_REC_QUEUE, RESOURCE, "RESRSV_LIMIT", FIRST_IN_BRACKETS},
    {SC_REC_LIMIT, QUEUE, "QUEUES", WORDS},
    {SC_REC_LIMIT, QUEUE, "PER_QUEUE", WORDS},
    {SC_REC_LIMIT, APPLICATION, "APPS", WORDS},
    {SC_REC_LIMIT, APPLICATION, "PER_APP", WORDS},
    {SC_REC_LIMIT, USER_OR_GROUP, "USERS", WORDS},
    {SC_REC_LIMIT, USER_OR_GROUP, "PER_USER", WORDS},
    {SC_REC_LIMIT, RESOURCE, "RESOURCE", FIRST_IN_BRACKETS},
    {SC_REC_USER, USER_OR_GROUP, "USER_NAME", WORDS},
    {SC_REC_HOST_PARTITION, USER_OR_GROUP, "USER_SHARES", FIRST_IN_BRACKETS},
    {SC_REC_RESERVATION_USAGE, RESOURCE, "RESOURCE", WORDS},
    {SC_REC_RESOURCE_MAP, RESOURCE, "RESOURCENAME", WORDS},
    {SC_REC_CLUSTER_HOST, RESOURCE, "RESOURCES", WORDS},
};

/* One use of a name: the value that has it, and where in that value it is. */
typedef struct {
    const ScField *field;
    gsize start, length;
    gboolean is_own_line; /* the field is written as KEY = value, and not as a cell of a table */
} Use;

static gboolean is_account_here(const char *name)
{
    char buffer[BUFSIZ];
    struct passwd user;
    struct passwd *found_user = NULL;
    struct group group;
    struct group *found_group = NULL;
    /* An error, such as a group that is too large for the buffer, leaves the name in doubt. */
    return getpwnam_r(name, &user, buffer, sizeof buffer, &found_user) == ERANGE || found_user ||
           getgrnam_r(name, &group, buffer, sizeof buffer, &found_group) == ERANGE || found_group;
}

/* The state also has resources that it knows only from their use on a host or in the map. */
static gboolean is_resource(const ScClusterState *state, const char *name)
{
    const ScResource *resource = g_hash_table_lookup(state->resources, name);
    return sc_lsf_defines_resource(name) ||
           (resource && (resource->declared || resource->origin != SC_RESOURCE_LOCAL));
}

static gboolean exists(const ScClusterState *state, Noun noun, const char *name)
{
    static const char *const reserved[] = {"all", "others", "default", "-", NULL};
    if (noun == RESOURCE)
        return is_resource(state, name) || g_str_equal(name, "-");
    if (g_strv_contains(reserved, name))
        return TRUE;
    if (noun == QUEUE || noun == APPLICATION)
        return sc_queue_config_find(noun == QUEUE ? state->queues : state->applications, name) !=
               NULL;
    return g_hash_table_contains(state->user_groups, name) ||
           (noun == USER_OR_GROUP &&
            (g_hash_table_contains(state->known_users, name) ||
             sc_list_has_string(state->administrators, name) || is_account_here(name)));
}

static const char *name_meant(const ScClusterState *state, Noun noun, const char *name)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList names = {0};
    if (noun == RESOURCE) {
        ScList all = sc_list_of_keys(scratch, state->resources);
        SC_EACH (const char, resource, all) {
            if (is_resource(state, resource))
                sc_list_add(scratch, &names, resource);
        }
        for (guint i = 0; sc_builtin_name(i); i++)
            sc_list_add(scratch, &names, sc_builtin_name(i));
    } else if (noun == QUEUE || noun == APPLICATION) {
        ScList configs = noun == QUEUE ? state->queues : state->applications;
        SC_EACH (const ScQueueConfig, config, configs)
            sc_list_add(scratch, &names, config->name);
    } else {
        SC_EACH (const ScUserGroup, group, state->user_group_list)
            sc_list_add(scratch, &names, group->name);
    }
    return sc_text_nearest(name, (const char *const *)names.items);
}

/* A user or a UNIX group may exist on the cluster and not on this machine. The daemons of License
 * Scheduler and of global policies may have resources that are in no file here. */
static gboolean may_exist_elsewhere(const ScClusterState *state, Noun noun)
{
    return noun == USER_OR_GROUP || (noun == RESOURCE && sc_has_resource_daemon(state));
}

static void check_name(const ScConfigCheck *check, Noun noun, Use use)
{
    const ScClusterState *state = check->state;
    const ScField *field = use.field;
    g_autofree char *name = g_strndup(field->value + use.start, use.length);
    if (state->coverage[nouns[noun].defined_by] != SC_COVERS_ALL || exists(state, noun, name))
        return;
    const gsize shortest_clear_miss = 4;
    const char *meant = name_meant(state, noun, name);
    gboolean unsure =
        may_exist_elsewhere(state, noun) && !(meant && use.length >= shortest_clear_miss);
    const char *rest = unsure ? " in the files that were read" : "";
    if (noun == USER_OR_GROUP)
        rest = " in lsb.users, and this machine has no such user or UNIX group";
    ScFinding *finding = sc_finding_add(
        check->findings, unsure ? SC_NOTE : SC_WARNING, nouns[noun].code,
        sc_file_line_text(check->arena, field->file, field->line), "%s: there is no %s %s%s",
        field->key, nouns[noun].word, sc_text_quote(check->arena, name), rest);
    sc_finding_offer(check->findings, finding, meant);
    if (meant && use.is_own_line) {
        finding->keyword = field->key;
        finding->fix = sc_printf(check->arena, "%.*s%s%s", (int)use.start, field->value, meant,
                                 field->value + use.start + use.length);
    }
}

/* A word may have "~" or "!" before its name, and "+2", "=4", "@" or "/" after it. */
static void check_list(const ScConfigCheck *check, const NameList *list, const ScRecord *record,
                       const ScField *field)
{
    static const char separators[] = "()[],\"~!" SC_BLANKS;
    gboolean in_brackets = FALSE;
    gboolean is_first = FALSE;
    for (const char *at = field->value; *at;) {
        gsize length = strcspn(at, separators);
        if (!length) {
            if (*at == '[' || *at == ']')
                in_brackets = is_first = *at == '[';
            at++;
            continue;
        }
        Use use = {field, (gsize)(at - field->value), MIN(length, strcspn(at, "+=@/")),
                   field->line != record->line};
        if (use.length &&
            (list->form == WORDS || (list->form == WORDS_IN_BRACKETS ? in_brackets : is_first)))
            check_name(check, list->noun, use);
        is_first = FALSE;
        at += length;
    }
}

void sc_check_listed_names(const ScConfigCheck *check)
{
    for (const NameList *list = lists; list < lists + G_N_ELEMENTS(lists); list++) {
        SC_EACH (const ScRecord, record, check->cluster->records.by_kind[list->kind]) {
            const ScField *field = sc_record_field(record, list->key, check->minute);
            if (field && record->rank == SC_RANK_CONFIG && sc_week_has(record->when, check->minute))
                check_list(check, list, record, field);
        }
    }
}

static void check_resource_at(const ScConfigCheck *check, const char *name, ScLocation location)
{
    const ScSource *source = location.source;
    if (!source || !g_str_has_prefix(source->text + location.extent.start, name))
        return;
    ScField field = {"RES_REQ", source->text, source->file, source->line, NULL};
    check_name(check, RESOURCE, (Use){&field, location.extent.start, strlen(name), TRUE});
}

static void check_selected(const ScExpr *name, void *check)
{
    if (name->kind != SC_EXPR_DEFINED)
        check_resource_at(check, name->text, name->location);
}

/* A queue that forwards or borrows may name the resources of another cluster. */
void sc_check_resreq_names(const ScConfigCheck *check, const ScQueueConfig *config)
{
    if (!config->resreq || config->forwards || (config->hosts && config->hosts->has_remote))
        return;
    ScList simples = sc_resreq_simples(check->arena, config->resreq);
    SC_EACH (const ScSimple, simple, simples) {
        if (simple->select)
            sc_select_resources(simple->select, check_selected, (void *)check);
        SC_EACH (const ScOrderKey, key, simple->order)
            check_resource_at(check, key->name.text, key->name.location);
        SC_EACH (const ScName, name, simple->same)
            check_resource_at(check, name->text, name->location);
        SC_EACH (const ScChoice, choice, simple->rusage) {
            SC_EACH (const ScUse, use, choice->uses)
                check_resource_at(check, use->name.text, use->name.location);
        }
    }
}
