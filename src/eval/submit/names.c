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

static ScList keys_of(ScPass *pass, GHashTable *table)
{
    ScList keys = {0};
    GHashTableIter iter;
    void *key = NULL;
    for (g_hash_table_iter_init(&iter, table); g_hash_table_iter_next(&iter, &key, NULL);)
        sc_list_add(pass->arena, &keys, key);
    return keys;
}

/* Where `word` stands in the value of `option`. */
static ScSpot spot_in(const ScOption *option, const char *word)
{
    const char *text = option ? option->value.text : "";
    gsize length = strlen(word);
    for (const char *at = strstr(text, word); option && at && length; at = strstr(at + 1, word)) {
        if ((at == text || g_ascii_isspace(at[-1])) && (!at[length] || g_ascii_isspace(at[length])))
            return sc_spot(&option->value, (gsize)(at - text), (gsize)(at - text) + length);
    }
    return SC_NOWHERE;
}

static const ScProfile *find_profile(ScPass *pass, ScRecordKind kind, const char *name)
{
    const guint most_listed = 8;
    gboolean is_queue = kind == SC_REC_QUEUE;
    ScList profiles = is_queue ? pass->site->queues : pass->site->applications;
    const ScProfile *profile = sc_site_profile(profiles, name);
    ScCoverage coverage = pass->site->coverage[kind];
    /* LSF makes a queue of this name for itself when it needs one. */
    if (profile || coverage == SC_COVERS_NONE || (is_queue && strcmp(name, "default") == 0))
        return profile;
    ScList names = {0};
    SC_EACH (const ScProfile, known, profiles)
        sc_list_add(pass->arena, &names, known->name);
    ScSpot spot = spot_in(sc_request_find(pass->request, is_queue ? "-q" : "-app"), name);
    gboolean refused = coverage >= SC_COVERS_PROBABLY && spot.source;
    ScDiag *diag = sc_diag(&pass->result->diags, refused ? SC_FAULT : SC_WARNING,
                           is_queue ? "unknown-queue" : "unknown-application", spot,
                           refused ? "this cluster has no %s %s" : "nothing is known of %s %s",
                           is_queue ? "queue" : "application", sc_text_quote(pass->arena, name));
    /* With none at all, their file may only be missing from a copy. */
    diag->unsure = coverage < SC_COVERS_ALL || !profiles.length;
    diag->kinds = SC_KIND(kind);
    if (names.length && names.length <= most_listed)
        diag->hint = sc_printf(pass->arena, "expected %s",
                               sc_text_either(pass->arena, (const char *const *)names.items));
    sc_diag_offer(&pass->result->diags, diag, spot.source ? nearest(names, name) : NULL);
    return NULL;
}

static void report_unknown_host(ScPass *pass, const char *name, ScSpot spot)
{
    const ScSite *site = pass->site;
    ScList names = keys_of(pass, site->host_groups);
    for (guint host = 0; host < site->host_count; host++)
        sc_list_add(pass->arena, &names, site->hosts[host].name);
    const char *meant = nearest(names, name);
    gboolean refused = site->hosts_listed && site->coverage[SC_REC_HOST_GROUP] == SC_COVERS_ALL;
    if (!refused && !meant) {
        sc_pass_skip(pass, sc_printf(pass->arena,
                                     "which hosts %s stands for (\"bmgroup -w\" shows groups)",
                                     sc_text_quote(pass->arena, name)));
        return;
    }
    ScDiag *diag =
        sc_diag(&pass->result->diags, refused ? SC_FAULT : SC_WARNING, "unknown-host", spot,
                refused ? "this cluster has no host or host group %s"
                        : "%s is no known host, though it may be a group",
                sc_text_quote(pass->arena, name));
    diag->unsure = !site->groups_known;
    diag->kinds = SC_HOST_KINDS;
    diag->needs_host_list = TRUE;
    if (spot.source && strcmp(spot.source->option, "-m") == 0)
        sc_diag_offer(&pass->result->diags, diag, meant);
}

static void choose_host(ScPass *pass, ScHostSet *chosen, const char *name, ScSpot spot)
{
    gboolean known = TRUE;
    sc_host_list_add(pass->site, chosen, name, &known);
    if (!known && pass->site->host_count && pass->result->diags.faults < 8)
        report_unknown_host(pass, name, spot);
    /* A host on another cluster, or one that is unknown here, leaves the job's place open. */
    if (!known || strchr(name, '@'))
        sc_host_set_fill(chosen, SC_MAYBE);
}

static void choose_hosts(ScPass *pass)
{
    const ScRequest *request = pass->request;
    if (!request->hosts.length && !request->hostfile.length)
        return;
    ScHostSet *chosen = sc_host_set_new(pass->arena, pass->site->host_count);
    SC_EACH (const ScName, name, request->hosts)
        choose_host(pass, chosen, name->text, name->spot);
    SC_EACH (const ScHostShare, share, request->hostfile)
        choose_host(pass, chosen, share->host,
                    sc_spot_whole(&sc_request_find(request, "-hostfile")->value));
    pass->chosen_hosts = chosen;
}

static gboolean is_resource(const ScSite *site, const char *name)
{
    /* LSF defines those of GPUs, and a few others, by itself. */
    return sc_builtin_find(name) || g_hash_table_contains(site->resources, name) ||
           g_str_has_prefix(name, "ngpus") || g_str_has_prefix(name, "gpu_") ||
           g_str_has_prefix(name, "define_ncpus_") || strcmp(name, "mg") == 0;
}

gboolean sc_resource_is_settled(const ScPass *pass, const char *name)
{
    return g_hash_table_contains(pass->site->resources, name) ||
           (pass->site->coverage[SC_REC_RESOURCE] == SC_COVERS_ALL &&
            !is_resource(pass->site, name));
}

static void check_resource(ScPass *pass, const char *name, ScSpot spot, gboolean may_pass)
{
    const ScSite *site = pass->site;
    gboolean listed = site->coverage[SC_REC_RESOURCE] == SC_COVERS_ALL;
    if (is_resource(site, name) || (!listed && !g_hash_table_size(site->resources)))
        return;
    ScList names = keys_of(pass, site->resources);
    for (guint i = 0; listed && sc_builtin_name(i); i++)
        sc_list_add(pass->arena, &names, sc_builtin_name(i));
    const char *meant =
        listed && sc_builtin_meant(name) ? sc_builtin_meant(name) : nearest(names, name);
    if (!listed && !meant)
        return;
    ScDiag *diag = sc_diag(
        &pass->result->diags, listed && !may_pass ? SC_FAULT : SC_WARNING, "unknown-resource", spot,
        listed ? "this cluster has no resource %s" : "no known host has the resource %s",
        sc_text_quote(pass->arena, name));
    diag->kinds = SC_KIND(SC_REC_RESOURCE);
    if (spot.extent.end - spot.extent.start == strlen(name))
        sc_diag_offer(&pass->result->diags, diag, meant);
}

static void check_selected(const ScExpr *name, void *pass)
{
    check_resource(pass, name->text, name->spot, name->kind == SC_EXPR_DEFINED);
}

static void check_unit_type(ScPass *pass, const ScName *type)
{
    const ScSite *site = pass->site;
    if (!type->text || !site->settings.seen[SC_LSB_PARAMS] ||
        sc_list_has_string(site->unit_types, type->text))
        return;
    ScDiag *diag = sc_diag(&pass->result->diags, SC_FAULT, "unknown-resource", type->spot,
                           "this cluster has no compute units of type %s",
                           sc_text_quote(pass->arena, type->text));
    diag->unsure = TRUE;
    sc_diag_offer(&pass->result->diags, diag, nearest(site->unit_types, type->text));
}

static void check_names(ScPass *pass, ScList names)
{
    SC_EACH (const ScName, name, names)
        check_resource(pass, name->text, name->spot, FALSE);
}

static gboolean lists_kind(const ScPass *pass, ScRecordKind kind, const char *key, const char *name)
{
    SC_EACH (const ScRecord, record, pass->cluster->facts.records[kind]) {
        const ScField *field = sc_record_field(record, key, pass->minute);
        if (field && strcmp(field->value, name) == 0)
            return TRUE;
    }
    return FALSE;
}

static void check_tiles(ScPass *pass, const ScSpan *span)
{
    gboolean types = FALSE;
    gboolean models = FALSE;
    SC_EACH (const ScTile, tile, span->tiles) {
        gboolean is_type = lists_kind(pass, SC_REC_HOST_TYPE, "TYPENAME", tile->name.text);
        gboolean is_model = lists_kind(pass, SC_REC_HOST_MODEL, "MODELNAME", tile->name.text);
        types |= is_type && !is_model;
        models |= is_model && !is_type;
    }
    if (types && models)
        sc_diag(&pass->result->diags, SC_FAULT, "bad-tile-list", span->spot,
                "a ptile list cannot mix host types and models");
}

static void check_simple(ScPass *pass, const ScSimple *simple)
{
    /* License Scheduler's tokens are in no file that is read here. */
    gboolean has_tokens = sc_settings_get(&pass->site->settings, "LSF_LIC_SCHED_HOSTS") != NULL;
    if (simple->select)
        sc_select_resources(simple->select, check_selected, pass);
    SC_EACH (const ScOrderKey, key, simple->order)
        check_resource(pass, key->name.text, key->name.spot, FALSE);
    SC_EACH (const ScChoice, choice, simple->rusage) {
        SC_EACH (const ScUse, use, choice->uses)
            check_resource(pass, use->name.text, use->name.spot, has_tokens);
    }
    check_names(pass, simple->same);
    if (simple->cu)
        check_unit_type(pass, &simple->cu->type);
    if (simple->span)
        check_tiles(pass, simple->span);
}

void sc_resolve_names(ScPass *pass, const char *queue)
{
    const char *application = sc_request_value(pass->request, "-app");
    application =
        application ? application : sc_settings_value(&pass->site->settings, "DEFAULT_APPLICATION");
    pass->queue = queue ? find_profile(pass, SC_REC_QUEUE, queue) : NULL;
    pass->application = application ? find_profile(pass, SC_REC_APPLICATION, application) : NULL;
    choose_hosts(pass);
    if (!pass->request->resreq)
        return;
    SC_EACH (const ScBranch, branch, pass->request->resreq->branches) {
        check_names(pass, branch->same);
        SC_EACH (const ScTerm, term, branch->terms)
            check_simple(pass, term->simple);
    }
}
