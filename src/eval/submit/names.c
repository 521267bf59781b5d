/* The names in a request against those of the cluster. */
#include "eval/submit/checks.h"

#include "base/text.h"
#include "cluster/host_list.h"
#include "resreq/names.h"
#include "resreq/select.h"

#include <string.h>

static const char *nearest(ScList candidates, const char *word)
{
    return sc_text_nearest(word, (const char *const *)candidates.items);
}

static ScList keys_of(ScEvaluation *eval, GHashTable *table)
{
    ScList keys = {0};
    GHashTableIter iter;
    void *key = NULL;
    for (g_hash_table_iter_init(&iter, table); g_hash_table_iter_next(&iter, &key, NULL);)
        sc_list_add(eval->arena, &keys, key);
    return keys;
}

/* Where `word` stands in the value of `option`. */
static ScLocation location_in(const ScOption *option, const char *word)
{
    const char *text = option ? option->value.text : "";
    gsize length = strlen(word);
    for (const char *at = strstr(text, word); option && at && length; at = strstr(at + 1, word)) {
        if ((at == text || g_ascii_isspace(at[-1])) && (!at[length] || g_ascii_isspace(at[length])))
            return sc_location(&option->value, (gsize)(at - text), (gsize)(at - text) + length);
    }
    return SC_NOWHERE;
}

static const ScQueueConfig *find_profile(ScEvaluation *eval, ScRecordKind kind, const char *name)
{
    const guint most_listed = 8;
    gboolean is_queue = kind == SC_REC_QUEUE;
    ScList profiles = is_queue ? eval->state->queues : eval->state->applications;
    const ScQueueConfig *profile = sc_queue_config_find(profiles, name);
    ScCoverage coverage = eval->state->coverage[kind];
    /* LSF makes a queue of this name for itself when it needs one. */
    if (profile || coverage == SC_COVERS_NONE || (is_queue && strcmp(name, "default") == 0))
        return profile;
    ScList names = {0};
    SC_EACH (const ScQueueConfig, known, profiles)
        sc_list_add(eval->arena, &names, known->name);
    ScLocation location =
        location_in(sc_request_find(eval->request, is_queue ? "-q" : "-app"), name);
    gboolean refused = coverage >= SC_COVERS_PROBABLY && location.source;
    ScDiag *diag = sc_diag(&eval->result->diags, refused ? SC_ERROR : SC_WARNING,
                           is_queue ? SC_CODE_UNKNOWN_QUEUE : SC_CODE_UNKNOWN_APPLICATION, location,
                           refused ? "this cluster has no %s %s" : "nothing is known of %s %s",
                           is_queue ? "queue" : "application", sc_text_quote(eval->arena, name));
    /* With none at all, their file may only be missing from a copy. */
    diag->unsure = coverage < SC_COVERS_ALL || !profiles.length;
    diag->kinds = SC_KIND(kind);
    if (names.length && names.length <= most_listed)
        diag->hint = sc_printf(eval->arena, "expected %s",
                               sc_text_either(eval->arena, (const char *const *)names.items));
    sc_diag_offer(&eval->result->diags, diag, location.source ? nearest(names, name) : NULL);
    return NULL;
}

static void report_unknown_host(ScEvaluation *eval, const char *name, ScLocation location)
{
    const ScClusterState *state = eval->state;
    ScList names = keys_of(eval, state->host_groups);
    for (guint host = 0; host < state->host_count; host++)
        sc_list_add(eval->arena, &names, state->hosts[host].name);
    const char *meant = nearest(names, name);
    gboolean refused = state->hosts_listed && state->coverage[SC_REC_HOST_GROUP] == SC_COVERS_ALL;
    if (!refused && !meant) {
        sc_pass_skip(eval, sc_printf(eval->arena,
                                     "which hosts %s stands for (\"bmgroup -w\" shows groups)",
                                     sc_text_quote(eval->arena, name)));
        return;
    }
    ScDiag *diag = sc_diag(&eval->result->diags, refused ? SC_ERROR : SC_WARNING,
                           SC_CODE_UNKNOWN_HOST, location,
                           refused ? "this cluster has no host or host group %s"
                                   : "%s is no known host, though it may be a group",
                           sc_text_quote(eval->arena, name));
    diag->unsure = !state->groups_known;
    diag->kinds = SC_HOST_KINDS;
    diag->needs_host_list = TRUE;
    if (location.source && strcmp(location.source->option, "-m") == 0)
        sc_diag_offer(&eval->result->diags, diag, meant);
}

static void choose_host(ScEvaluation *eval, ScHostSet *chosen, const char *name,
                        ScLocation location)
{
    gboolean known = TRUE;
    sc_host_list_add(eval->state, chosen, name, &known);
    if (!known && eval->state->host_count && eval->result->diags.errors < 8)
        report_unknown_host(eval, name, location);
    /* A host on another cluster, or one that is unknown here, leaves the job's place open. */
    if (!known || strchr(name, '@'))
        sc_host_set_fill(chosen, SC_MAYBE);
}

static void choose_hosts(ScEvaluation *eval)
{
    const ScRequest *request = eval->request;
    if (!request->hosts.length && !request->hostfile.length)
        return;
    ScHostSet *chosen = sc_host_set_new(eval->arena, eval->state->host_count);
    SC_EACH (const ScName, name, request->hosts)
        choose_host(eval, chosen, name->text, name->location);
    SC_EACH (const ScHostShare, share, request->hostfile)
        choose_host(eval, chosen, share->host,
                    sc_location_whole(&sc_request_find(request, "-hostfile")->value));
    eval->chosen_hosts = chosen;
}

static gboolean is_resource(const ScClusterState *state, const char *name)
{
    /* LSF defines those of GPUs, and a few others, by itself. */
    return sc_builtin_find(name) || g_hash_table_contains(state->resources, name) ||
           g_str_has_prefix(name, "ngpus") || g_str_has_prefix(name, "gpu_") ||
           g_str_has_prefix(name, "define_ncpus_") || strcmp(name, "mg") == 0;
}

gboolean sc_resource_is_settled(const ScEvaluation *eval, const char *name)
{
    return g_hash_table_contains(eval->state->resources, name) ||
           (eval->state->coverage[SC_REC_RESOURCE] == SC_COVERS_ALL &&
            !is_resource(eval->state, name));
}

static void check_resource(ScEvaluation *eval, const char *name, ScLocation location,
                           gboolean may_pass)
{
    const ScClusterState *state = eval->state;
    gboolean listed = state->coverage[SC_REC_RESOURCE] == SC_COVERS_ALL;
    if (is_resource(state, name) || (!listed && !g_hash_table_size(state->resources)))
        return;
    ScList names = keys_of(eval, state->resources);
    for (guint i = 0; listed && sc_builtin_name(i); i++)
        sc_list_add(eval->arena, &names, sc_builtin_name(i));
    const char *meant =
        listed && sc_builtin_meant(name) ? sc_builtin_meant(name) : nearest(names, name);
    if (!listed && !meant)
        return;
    ScDiag *diag = sc_diag(
        &eval->result->diags, listed && !may_pass ? SC_ERROR : SC_WARNING, SC_CODE_UNKNOWN_RESOURCE,
        location, listed ? "this cluster has no resource %s" : "no known host has the resource %s",
        sc_text_quote(eval->arena, name));
    diag->kinds = SC_KIND(SC_REC_RESOURCE);
    if (location.extent.end - location.extent.start == strlen(name))
        sc_diag_offer(&eval->result->diags, diag, meant);
}

static void check_selected(const ScExpr *name, void *eval)
{
    check_resource(eval, name->text, name->location, name->kind == SC_EXPR_DEFINED);
}

static void check_unit_type(ScEvaluation *eval, const ScName *type)
{
    const ScClusterState *state = eval->state;
    if (!type->text || !state->settings.seen[SC_LSB_PARAMS] ||
        sc_list_has_string(state->compute_unit_types, type->text))
        return;
    ScDiag *diag = sc_diag(&eval->result->diags, SC_ERROR, SC_CODE_UNKNOWN_RESOURCE, type->location,
                           "this cluster has no compute units of type %s",
                           sc_text_quote(eval->arena, type->text));
    diag->unsure = TRUE;
    sc_diag_offer(&eval->result->diags, diag, nearest(state->compute_unit_types, type->text));
}

static void check_names(ScEvaluation *eval, ScList names)
{
    SC_EACH (const ScName, name, names)
        check_resource(eval, name->text, name->location, FALSE);
}

static gboolean lists_kind(const ScEvaluation *eval, ScRecordKind kind, const char *key,
                           const char *name)
{
    SC_EACH (const ScRecord, record, eval->cluster->records.by_kind[kind]) {
        const ScField *field = sc_record_field(record, key, eval->minute);
        if (field && strcmp(field->value, name) == 0)
            return TRUE;
    }
    return FALSE;
}

static void check_tiles(ScEvaluation *eval, const ScSpan *span)
{
    gboolean types = FALSE;
    gboolean models = FALSE;
    SC_EACH (const ScTile, tile, span->tiles) {
        gboolean is_type = lists_kind(eval, SC_REC_HOST_TYPE, "TYPENAME", tile->name.text);
        gboolean is_model = lists_kind(eval, SC_REC_HOST_MODEL, "MODELNAME", tile->name.text);
        types |= is_type && !is_model;
        models |= is_model && !is_type;
    }
    if (types && models)
        sc_diag(&eval->result->diags, SC_ERROR, SC_CODE_BAD_TILE_LIST, span->location,
                "a ptile list cannot mix host types and models");
}

static void check_simple(ScEvaluation *eval, const ScSimple *simple)
{
    /* License Scheduler's tokens are in no file that is read here. */
    gboolean has_tokens = sc_settings_get(&eval->state->settings, "LSF_LIC_SCHED_HOSTS") != NULL;
    if (simple->select)
        sc_select_resources(simple->select, check_selected, eval);
    SC_EACH (const ScOrderKey, key, simple->order)
        check_resource(eval, key->name.text, key->name.location, FALSE);
    SC_EACH (const ScChoice, choice, simple->rusage) {
        SC_EACH (const ScUse, use, choice->uses)
            check_resource(eval, use->name.text, use->name.location, has_tokens);
    }
    check_names(eval, simple->same);
    if (simple->cu)
        check_unit_type(eval, &simple->cu->type);
    if (simple->span)
        check_tiles(eval, simple->span);
}

void sc_resolve_names(ScEvaluation *eval, const char *queue)
{
    const char *application = sc_request_value(eval->request, "-app");
    application = application ? application
                              : sc_settings_value(&eval->state->settings, "DEFAULT_APPLICATION");
    eval->queue = queue ? find_profile(eval, SC_REC_QUEUE, queue) : NULL;
    eval->application = application ? find_profile(eval, SC_REC_APPLICATION, application) : NULL;
    choose_hosts(eval);
    if (!eval->request->resreq)
        return;
    SC_EACH (const ScBranch, branch, eval->request->resreq->branches) {
        check_names(eval, branch->same);
        SC_EACH (const ScTerm, term, branch->terms)
            check_simple(eval, term->simple);
    }
}
