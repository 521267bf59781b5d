/* Checks the resources that -R names against those that the cluster has. */
#include "base/text.h"
#include "eval/submit/submit.h"
#include "resreq/select.h"

#include <string.h>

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
    ScList names = sc_list_of_keys(eval->arena, state->resources);
    for (guint i = 0; listed && sc_builtin_name(i); i++)
        sc_list_add(eval->arena, &names, sc_builtin_name(i));
    const char *meant = listed && sc_builtin_meant(name)
                            ? sc_builtin_meant(name)
                            : sc_text_nearest(name, (const char *const *)names.items);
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
    sc_diag_offer(
        &eval->result->diags, diag,
        sc_text_nearest(type->text, (const char *const *)state->compute_unit_types.items));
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

void sc_check_resource_names(ScEvaluation *eval)
{
    if (!eval->request->resreq)
        return;
    SC_EACH (const ScBranch, branch, eval->request->resreq->branches) {
        check_resources(eval, branch->same);
        SC_EACH (const ScTerm, term, branch->terms)
            check_simple(eval, term->simple);
    }
}
