/* Checks the resources that -R names against those that the cluster has. */
#include "base/text.h"
#include "eval/submit/submit.h"
#include "resreq/parse.h"
#include "resreq/print.h"
#include "resreq/select.h"

#include <string.h>

gboolean sc_lsf_defines_resource(const char *name)
{
    return sc_builtin_find(name) || g_str_has_prefix(name, "ngpus") ||
           g_str_has_prefix(name, "gpu_") || g_str_has_prefix(name, "define_ncpus_") ||
           strcmp(name, "mg") == 0;
}

static gboolean is_resource(const ScClusterState *state, const char *name)
{
    return sc_lsf_defines_resource(name) || g_hash_table_contains(state->resources, name);
}

gboolean sc_cluster_decides_name(const ScEvaluation *eval, const char *name)
{
    return g_hash_table_contains(eval->state->resources, name) ||
           (eval->state->coverage[SC_REC_RESOURCE] == SC_COVERS_ALL &&
            !is_resource(eval->state, name));
}

gboolean sc_has_resource_daemon(const ScClusterState *state)
{
    static const char *const daemons[] = {"LSF_LIC_SCHED_HOSTS", "LSB_GPD_CLUSTER", "LSB_GPD_PORT"};
    for (gsize i = 0; i < G_N_ELEMENTS(daemons); i++) {
        if (sc_settings_get(&state->settings, daemons[i]))
            return TRUE;
    }
    return FALSE;
}

/* Whether LSF may know resources from a file or a daemon that slotcalc did not read. */
static gboolean may_have_other_resources(const ScEvaluation *eval)
{
    const ScClusterState *state = eval->state;
    return sc_has_resource_daemon(state) || !state->settings.seen[SC_LSF_CONF] ||
           state->coverage[SC_REC_GLOBAL_RESOURCE] != SC_COVERS_ALL ||
           (eval->queue && (eval->queue->forwards || eval->queue->borrows));
}

static gboolean can_be_reserved(const ScClusterState *state, const char *name)
{
    const ScBuiltin *builtin = sc_builtin_find(name);
    const ScResource *resource = g_hash_table_lookup(state->resources, name);
    if (builtin)
        return builtin->kind == SC_BUILTIN_LOAD || builtin->kind == SC_BUILTIN_GPU;
    return resource && resource->consumable;
}

/* With MAY_PASS, bsub may accept the name even if the cluster's files lack it. */
enum { MAY_PASS = 1, IN_RUSAGE = 2 };

static void check_resource(ScEvaluation *eval, const char *name, ScLocation location, guint how)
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
    if (meant && (how & IN_RUSAGE) && !can_be_reserved(state, meant))
        meant = NULL;
    if (!listed && !meant)
        return;
    const char *sentence = listed ? sc_say_no_such_resource : sc_say_resource_not_known;
    ScDiag *diag = SC_DIAGNOSE(eval, listed && !(how & MAY_PASS) ? SC_ERROR : SC_WARNING,
                               SC_CODE_UNKNOWN_RESOURCE, location, sentence, .text = name);
    diag->kinds = SC_RESOURCE_KINDS;
    diag->unsure = may_have_other_resources(eval);
    if (location.extent.end - location.extent.start == strlen(name))
        sc_diag_offer(&eval->result->diags, diag, meant);
}

static void check_selected(const ScExpr *name, void *eval)
{
    check_resource(eval, name->text, name->location, name->kind == SC_EXPR_DEFINED ? MAY_PASS : 0);
}

static void check_resources(ScEvaluation *eval, ScList names)
{
    SC_EACH (const ScName, name, names)
        check_resource(eval, name->text, name->location, 0);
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

/* Moves the resources that cannot be reserved from the rusage of `simple` to its select. Returns
 * the text of the result, or NULL if one of them is a string, whose value rusage cannot give. */
static const char *moved_to_select(ScEvaluation *eval, ScSimple *simple)
{
    ScArena *arena = eval->arena;
    ScChoice *choice = sc_list_first(simple->rusage);
    ScList tests = {0};
    ScList kept = {0};
    if (simple->select)
        sc_list_add(arena, &tests,
                    sc_printf(arena, simple->select->kind == SC_EXPR_OR ? "(%s)" : "%s",
                              sc_expr_text(arena, simple->select)));
    SC_EACH (const ScUse, use, choice->uses) {
        const ScResource *resource = g_hash_table_lookup(eval->state->resources, use->name.text);
        const ScQuantity *amount = sc_list_first(use->amounts);
        if (!resource || resource->consumable)
            sc_list_add(arena, &kept, use);
        else if (resource->type == SC_RESOURCE_STRING)
            return NULL;
        else if (resource->type == SC_RESOURCE_BOOLEAN || !amount)
            sc_list_add(arena, &tests, resource->name);
        else
            sc_list_add(arena, &tests,
                        sc_printf(arena, "%s>=%s", resource->name,
                                  sc_number_text(arena, amount->amount.value)));
    }
    choice->uses = kept;
    simple->rusage = kept.length ? simple->rusage : (ScList){0};
    simple->select = NULL;
    return g_strchomp(sc_printf(arena, "select[%s] %s", sc_list_join(arena, tests, " && "),
                                sc_simple_text(arena, simple)));
}

/* The corrected text of one -R. NULL if it has braces or choices, which select cannot express. */
static const char *corrected(ScEvaluation *eval, const ScSource *source)
{
    ScResreq *own = source ? sc_resreq_parse(source, &(ScDiags){.arena = eval->arena}, NULL) : NULL;
    ScSimple *simple = own ? sc_resreq_simple(own) : NULL;
    return simple && simple->rusage.length == 1 ? moved_to_select(eval, simple) : NULL;
}

static void check_consumable(ScEvaluation *eval, const ScUse *use)
{
    static const char *const sentences[] = {[SC_RESOURCE_BOOLEAN] = sc_say_boolean_not_consumable,
                                            [SC_RESOURCE_NUMERIC] = sc_say_number_not_consumable,
                                            [SC_RESOURCE_STRING] = sc_say_string_not_consumable};
    const ScResource *resource = g_hash_table_lookup(eval->state->resources, use->name.text);
    if (!resource || resource->consumable || sc_builtin_find(resource->name) ||
        eval->context->foreign_rules)
        return;
    ScDiag *diag = SC_DIAGNOSE(eval, SC_ERROR, SC_CODE_NOT_CONSUMABLE, use->name.location,
                               sentences[resource->type], .text = resource->name);
    diag->hint = SC_WORDS(eval, sc_say_hint_test_in_select);
    diag->fix = diag->overflow ? NULL : corrected(eval, use->name.location.source);
    diag->lsf_text = sc_say_lsf_not_consumable;
    diag->kinds = SC_RESOURCE_KINDS;
    diag->unsure = !resource->declared;
    if (!sc_settings_is_on(&eval->state->settings, "LSF_STRICT_RESREQ"))
        diag->rule = SC_RULE_NOT_CONSUMABLE;
}

static void check_simple(ScEvaluation *eval, const ScSimple *simple)
{
    /* The daemon of License Scheduler may have tokens that are in no file here. */
    gboolean has_tokens = sc_settings_get(&eval->state->settings, "LSF_LIC_SCHED_HOSTS") != NULL;
    if (simple->select)
        sc_select_resources(simple->select, check_selected, eval);
    SC_EACH (const ScOrderKey, key, simple->order)
        check_resource(eval, key->name.text, key->name.location, 0);
    SC_EACH (const ScChoice, choice, simple->rusage) {
        SC_EACH (const ScUse, use, choice->uses) {
            check_resource(eval, use->name.text, use->name.location,
                           IN_RUSAGE | (has_tokens ? MAY_PASS : 0));
            check_consumable(eval, use);
        }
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
