#include "eval/submit/submit.h"

#include "base/text.h"
#include "cluster/host_list.h"
#include "resreq/select.h"

#include <string.h>

enum { MOST_LISTED = 8 };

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

/* Where `word` stands in the value of `option`, which may be NULL. */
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

/* Queues and applications are looked up in the same way. */
typedef struct {
    const char *word, *option;
    ScRecordKind kind;
    ScCode code;
    const char *automatic; /* a name that LSF defines by itself when it needs to; or NULL */
} ConfigKind;

static const ConfigKind queues = {"queue", "-q", SC_REC_QUEUE, SC_CODE_UNKNOWN_QUEUE, "default"};
static const ConfigKind applications = {"application", "-app", SC_REC_APPLICATION,
                                        SC_CODE_UNKNOWN_APPLICATION, NULL};

static const ScQueueConfig *find_config(ScEvaluation *eval, const ConfigKind *kind, ScList configs,
                                        const char *name)
{
    const ScQueueConfig *config = name ? sc_queue_config_find(configs, name) : NULL;
    ScCoverage coverage = eval->state->coverage[kind->kind];
    if (config || !name || coverage == SC_COVERS_NONE || g_strcmp0(name, kind->automatic) == 0)
        return config;
    ScList names = {0};
    SC_EACH (const ScQueueConfig, known, configs)
        sc_list_add(eval->arena, &names, known->name);
    ScLocation location = location_in(sc_request_find(eval->request, kind->option), name);
    gboolean refused = coverage >= SC_COVERS_PROBABLY_ALL && location.source;
    const char *sentence = refused ? sc_say_no_such : sc_say_nothing_known_of;
    ScDiag *diag = SC_DIAGNOSE(eval, refused ? SC_ERROR : SC_WARNING, kind->code, location,
                               sentence, .kind = kind->word, .text = name);
    /* If there are none at all, their file may only be missing from a copied directory. */
    diag->unsure = coverage < SC_COVERS_ALL || !configs.length;
    diag->kinds = SC_KIND(kind->kind);
    if (names.length && names.length <= MOST_LISTED)
        diag->hint = SC_WORDS(eval, sc_say_expected, .names = names);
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
        SC_NOT_CHECKED(eval, sc_say_skip_host_group, .text = name);
        return;
    }
    const char *sentence = refused ? sc_say_no_such_host : sc_say_host_not_known;
    ScDiag *diag = SC_DIAGNOSE(eval, refused ? SC_ERROR : SC_WARNING, SC_CODE_UNKNOWN_HOST,
                               location, sentence, .text = name);
    diag->unsure = !state->host_groups_known;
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
    if (!known && eval->state->host_count && eval->result->diags.errors < MOST_LISTED)
        report_unknown_host(eval, name, location);
    /* A name that is not known here, or is of another cluster, might stand for any host. */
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

/* LSF defines the resources of GPUs, and a few others, by itself. */
static gboolean is_resource(const ScClusterState *state, const char *name)
{
    return sc_builtin_find(name) || g_hash_table_contains(state->resources, name) ||
           g_str_has_prefix(name, "ngpus") || g_str_has_prefix(name, "gpu_") ||
           g_str_has_prefix(name, "define_ncpus_") || strcmp(name, "mg") == 0;
}

gboolean sc_cluster_decides_name(const ScEvaluation *eval, const char *name)
{
    return g_hash_table_contains(eval->state->resources, name) ||
           (eval->state->coverage[SC_REC_RESOURCE] == SC_COVERS_ALL &&
            !is_resource(eval->state, name));
}

/* With `may_pass`, bsub may accept the name even if the cluster's files lack it. */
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
    const char *sentence = listed ? sc_say_no_such_resource : sc_say_resource_not_known;
    ScDiag *diag = SC_DIAGNOSE(eval, listed && !may_pass ? SC_ERROR : SC_WARNING,
                               SC_CODE_UNKNOWN_RESOURCE, location, sentence, .text = name);
    diag->kinds = SC_KIND(SC_REC_RESOURCE);
    if (location.extent.end - location.extent.start == strlen(name))
        sc_diag_offer(&eval->result->diags, diag, meant);
}

static void check_selected(const ScExpr *name, void *eval)
{
    check_resource(eval, name->text, name->location, name->kind == SC_EXPR_DEFINED);
}

static void check_resources(ScEvaluation *eval, ScList names)
{
    SC_EACH (const ScName, name, names)
        check_resource(eval, name->text, name->location, FALSE);
}

static void check_compute_unit_type(ScEvaluation *eval, const ScName *type)
{
    const ScClusterState *state = eval->state;
    if (!type->text || !state->settings.seen[SC_LSB_PARAMS] ||
        sc_list_has_string(state->compute_unit_types, type->text))
        return;
    ScDiag *diag = SC_DIAGNOSE(eval, SC_ERROR, SC_CODE_UNKNOWN_RESOURCE, type->location,
                               sc_say_no_such_compute_unit_type, .text = type->text);
    diag->unsure = TRUE;
    sc_diag_offer(&eval->result->diags, diag, nearest(state->compute_unit_types, type->text));
}

static gboolean is_defined(const ScEvaluation *eval, ScRecordKind kind, const char *key,
                           const char *name)
{
    SC_EACH (const ScRecord, record, eval->input.cluster->records.by_kind[kind]) {
        const ScField *field = sc_record_field(record, key, eval->minute);
        if (field && strcmp(field->value, name) == 0)
            return TRUE;
    }
    return FALSE;
}

static void check_tile_list(ScEvaluation *eval, const ScSpan *span)
{
    gboolean types = FALSE;
    gboolean models = FALSE;
    SC_EACH (const ScTile, tile, span->tiles) {
        gboolean is_type = is_defined(eval, SC_REC_HOST_TYPE, "TYPENAME", tile->name.text);
        gboolean is_model = is_defined(eval, SC_REC_HOST_MODEL, "MODELNAME", tile->name.text);
        types |= is_type && !is_model;
        models |= is_model && !is_type;
    }
    if (types && models)
        SC_DIAGNOSE(eval, SC_ERROR, SC_CODE_BAD_TILE_LIST, span->location, sc_say_mixed_tile_list);
}

static void check_simple(ScEvaluation *eval, const ScSimple *simple)
{
    /* License Scheduler defines its tokens in a file that slotcalc does not read. */
    gboolean has_tokens = sc_settings_get(&eval->state->settings, "LSF_LIC_SCHED_HOSTS") != NULL;
    if (simple->select)
        sc_select_resources(simple->select, check_selected, eval);
    SC_EACH (const ScOrderKey, key, simple->order)
        check_resource(eval, key->name.text, key->name.location, FALSE);
    SC_EACH (const ScChoice, choice, simple->rusage) {
        SC_EACH (const ScUse, use, choice->uses)
            check_resource(eval, use->name.text, use->name.location, has_tokens);
    }
    check_resources(eval, simple->same);
    if (simple->cu)
        check_compute_unit_type(eval, &simple->cu->type);
    if (simple->span)
        check_tile_list(eval, simple->span);
}

void sc_resolve_names(ScEvaluation *eval)
{
    const ScClusterState *state = eval->state;
    const char *application = sc_request_value(eval->request, "-app");
    if (!application)
        application = sc_settings_value(&state->settings, "DEFAULT_APPLICATION");
    eval->queue = find_config(eval, &queues, state->queues, eval->result->queue);
    eval->application = find_config(eval, &applications, state->applications, application);
    choose_hosts(eval);
    if (!eval->request->resreq)
        return;
    SC_EACH (const ScBranch, branch, eval->request->resreq->branches) {
        check_resources(eval, branch->same);
        SC_EACH (const ScTerm, term, branch->terms)
            check_simple(eval, term->simple);
    }
}
