/* Finds names of hosts and host groups that are used but not defined. */
#include "site/config/checks.h"

#include "base/text.h"

/* A host whose name is close to an unknown one is usually just the next in a numbered series. */
static const char *host_meant(const ScConfigCheck *check, const char *name)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList names = sc_list_of_keys(scratch, check->state->host_groups);
    const char *group = sc_text_nearest(name, (const char *const *)names.items);
    if (group)
        return group;
    const char *meant = NULL;
    for (guint i = 0; i < check->state->host_count; i++) {
        const char *host = check->state->hosts[i].name;
        if (!sc_text_nearest(name, (const char *const[]){host, NULL}))
            continue;
        if (meant)
            return NULL;
        meant = host;
    }
    return meant;
}

/* The KEY = value line of a queue or a limit at which `problem` is; NULL if it is elsewhere. */
static const ScField *own_line(const ScConfigCheck *check, const ScReadError *problem)
{
    static const ScRecordKind kinds[] = {SC_REC_QUEUE, SC_REC_LIMIT};
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++) {
        SC_EACH (const ScRecord, record, check->cluster->records.by_kind[kinds[i]]) {
            SC_EACH (const ScField, field, record->fields) {
                if (field->line == problem->line && field->line != record->line &&
                    record->rank == SC_RANK_CONFIG && g_strcmp0(field->file, problem->file) == 0)
                    return field;
            }
        }
    }
    return NULL;
}

/* A name may have a preference, such as "+2" or "!", after it. */
static void correct_host(const ScConfigCheck *check, ScFinding *finding, const ScReadError *problem)
{
    static const char separators[] = "()~+!\"" SC_BLANKS;
    g_autofree char *name = g_strndup(problem->unknown_host, strcspn(problem->unknown_host, "+!"));
    const char *meant = host_meant(check, name);
    const ScField *field = meant ? own_line(check, problem) : NULL;
    sc_finding_offer(check->findings, finding, meant);
    for (const char *at = field ? field->value : ""; *at; at += strspn(at, separators)) {
        gsize length = strcspn(at, separators);
        if (length == strlen(name) && g_str_has_prefix(at, name)) {
            finding->keyword = field->key;
            finding->fix = sc_printf(check->arena, "%.*s%s%s", (int)(at - field->value),
                                     field->value, meant, at + length);
            return;
        }
        at += length;
    }
}

static void report(const ScConfigCheck *check, const ScReadError *problem, gboolean is_sure)
{
    gboolean may_join = check->state->dynamic_hosts;
    ScFinding *finding = sc_finding_add(
        check->findings, may_join || !is_sure ? SC_NOTE : SC_WARNING, SC_CODE_UNKNOWN_HOST,
        sc_file_line_text(check->arena, problem->file, problem->line), "%s%s", problem->message,
        may_join ? ", unless it is a dynamic host" : "");
    correct_host(check, finding, problem);
}

static gboolean is_listed(const ScConfigCheck *check, ScRecordKind kind, const char *key,
                          const char *name)
{
    SC_EACH (const ScRecord, record, check->cluster->records.by_kind[kind]) {
        const ScField *field = sc_record_field(record, key, check->minute);
        if (field && g_ascii_strcasecmp(field->value, name) == 0)
            return TRUE;
    }
    return FALSE;
}

/* Patterns, such as n* and n[1-9], may match no host. */
static gboolean is_unknown(const ScConfigCheck *check, const char *name)
{
    const ScClusterState *state = check->state;
    if (g_ascii_strcasecmp(name, "default") == 0 || strpbrk(name, "*[") ||
        sc_state_host(state, name) != SC_UNLISTED ||
        g_hash_table_contains(state->host_groups, name))
        return FALSE;
    /* The state leaves out the hosts that are only clients. */
    return !is_listed(check, SC_REC_CLUSTER_HOST, "HOSTNAME", name);
}

static gboolean is_type_or_model(const ScConfigCheck *check, const char *name)
{
    if (is_listed(check, SC_REC_HOST_TYPE, "TYPENAME", name) ||
        is_listed(check, SC_REC_HOST_MODEL, "MODELNAME", name))
        return TRUE;
    SC_EACH (const ScAlikeHosts, hosts, check->state->alike_hosts) {
        if ((hosts->spec->type && g_ascii_strcasecmp(hosts->spec->type, name) == 0) ||
            (hosts->spec->model && g_ascii_strcasecmp(hosts->spec->model, name) == 0))
            return TRUE;
    }
    return FALSE;
}

/* A row of lsb.hosts may also be for a host type or model, which lsf.shared defines. */
static void check_host_row(const ScConfigCheck *check, const ScField *field)
{
    if (!is_unknown(check, field->value) || is_type_or_model(check, field->value))
        return;
    ScReadError problem = {.file = field->file, .line = field->line, .unknown_host = field->value};
    problem.message = sc_printf(
        check->arena, "%s is not the name of a host, a host group, or a known type or model",
        sc_text_quote(check->arena, field->value));
    report(check, &problem, check->state->coverage[SC_REC_HOST_TYPE] == SC_COVERS_ALL);
}

void sc_check_host_names(const ScConfigCheck *check)
{
    const ScClusterState *state = check->state;
    SC_EACH (const ScReadError, problem, state->read_errors) {
        if (problem->unknown_host)
            report(check, problem, TRUE);
    }
    if (!state->hosts_listed || state->coverage[SC_REC_CLUSTER_HOST] != SC_COVERS_ALL ||
        !state->host_groups_known || state->from_hosts_option)
        return;
    SC_EACH (const ScRecord, record, check->cluster->records.by_kind[SC_REC_BATCH_HOST]) {
        const ScField *field = sc_record_field(record, "HOST_NAME", check->minute);
        if (field && record->rank == SC_RANK_CONFIG && sc_week_has(record->when, check->minute))
            check_host_row(check, field);
    }
}
