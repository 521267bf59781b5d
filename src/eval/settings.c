#include "eval/settings.h"

#include <string.h>

static gboolean is_known(const ScEvaluation *eval, ScSettingFile file, const char *name)
{
    const ScSettings *settings = &eval->state->settings;
    return settings->seen[file] || sc_settings_get(settings, name);
}

static gboolean is_on(ScEvaluation *eval, ScSettingFile file, const char *name, ScRule rule,
                      gboolean likeliest)
{
    if (is_known(eval, file, name))
        return sc_settings_is_on(&eval->state->settings, name);
    return sc_reading(eval, rule) == 0 ? likeliest : !likeliest;
}

gboolean sc_charges_allocation(ScEvaluation *eval)
{
    if (eval->context->job && eval->context->job->charges_tasks)
        return FALSE;
    return eval->context->charges_allocation || eval->context->foreign_rules ||
           is_on(eval, SC_LSF_CONF, "LSB_ENABLE_HPC_ALLOCATION", SC_RULE_HPC_ALLOCATION, TRUE);
}

ScLevel sc_slot_level(ScEvaluation *eval)
{
    static const struct {
        const char *value;
        ScLevel level;
    } levels[] = {{"cores", SC_CORE}, {"threads", SC_THREAD}, {"procs", SC_SOCKET}};
    if (eval->context->foreign_rules)
        return SC_CORE;
    if (!is_known(eval, SC_LSF_CONF, "EGO_DEFINE_NCPUS"))
        return levels[sc_reading(eval, SC_RULE_NCPUS)].level;
    const char *value = sc_settings_value(&eval->state->settings, "EGO_DEFINE_NCPUS");
    for (gsize i = 0; value && i < G_N_ELEMENTS(levels); i++) {
        if (g_ascii_strcasecmp(value, levels[i].value) == 0)
            return levels[i].level;
    }
    return SC_CORE;
}

gboolean sc_schedules_by_slot(ScEvaluation *eval)
{
    return eval->context->foreign_rules ||
           is_on(eval, SC_LSB_PARAMS, "PARALLEL_SCHED_BY_SLOT", SC_RULE_BY_SLOT, FALSE);
}

ScMethod sc_reservation_method(ScEvaluation *eval, const char *resource, ScMethod written)
{
    if (written != SC_PER_DEFAULT)
        return written;
    const ScResource *own = g_hash_table_lookup(eval->state->resources, resource);
    const ScBuiltin *builtin = sc_builtin_find(resource);
    if (own && own->method != SC_PER_DEFAULT &&
        (!builtin || builtin->kind == SC_BUILTIN_GPU ||
         sc_reading(eval, SC_RULE_BUILTIN_METHOD) == 0))
        return own->method;
    if (!builtin && !sc_is_older_gpu_resource(resource)) {
        if (own && own->per_host && own->names_hosts && sc_reading(eval, SC_RULE_OWN_INSTANCE))
            return SC_PER_JOB;
        gboolean on_each_host =
            own && (own->per_host || (own->some_own && sc_reading(eval, SC_RULE_MIXED_INSTANCES)));
        if (!on_each_host)
            return sc_settings_is_on(&eval->state->settings, "RESOURCE_RESERVE_PER_TASK") &&
                           sc_reading(eval, SC_RULE_SHARED_PER_TASK)
                       ? SC_PER_TASK
                       : SC_PER_JOB;
    }
    if (!is_on(eval, SC_LSB_PARAMS, "RESOURCE_RESERVE_PER_TASK", SC_RULE_PER_TASK, FALSE))
        return SC_PER_HOST;
    return strcmp(resource, SC_GPUS) == 0 && sc_reading(eval, SC_RULE_GPUS_PER_TASK) ? SC_PER_HOST
                                                                                     : SC_PER_TASK;
}

gboolean sc_merges_gpu_keys(ScEvaluation *eval)
{
    if (!is_known(eval, SC_LSB_PARAMS, "GPU_REQ_MERGE"))
        return sc_reading(eval, SC_RULE_GPU_MERGE_SETTING) != 0;
    return sc_settings_is_on(&eval->state->settings, "GPU_REQ_MERGE") ||
           sc_reading(eval, SC_RULE_GPU_MERGE);
}

gboolean sc_bare_unit_is_known(const ScEvaluation *eval)
{
    return is_known(eval, SC_LSF_CONF, "LSF_UNIT_FOR_LIMITS");
}

ScUnit sc_bare_unit(ScEvaluation *eval, ScAmountUse use)
{
    static const ScUnit units[] = {SC_MB, SC_KB, SC_GB, SC_TB};
    if (eval->stated_unit != SC_BARE)
        return eval->stated_unit;
    const ScSetting *setting = sc_settings_get(&eval->state->settings, "LSF_UNIT_FOR_LIMITS");
    if (!setting && !sc_bare_unit_is_known(eval))
        return units[sc_reading(eval, SC_RULE_UNIT)];
    ScUnit unit = SC_BARE;
    if (setting && *setting->value && sc_unit_parse(setting->value, strlen(setting->value), &unit))
        return eval->stated_unit = unit;
    /* For -R, IBM's manual says KB while its examples mean MB. */
    if (use == SC_IN_RESREQ)
        return units[sc_reading(eval, SC_RULE_RESREQ_UNIT)];
    return use == SC_IN_MEMORY_LIMIT ? SC_KB : SC_MB;
}

double sc_resource_amount(ScEvaluation *eval, const char *resource, ScAmount amount,
                          ScAmountUse use)
{
    if (amount.unit != SC_BARE || amount.value == 0)
        return sc_amount_mb(amount, SC_MB);
    ScMeasure measure = sc_builtin_measure(resource);
    gboolean in_cluster_unit = measure == SC_MEASURE_MEMORY ||
                               (measure == SC_MEASURE_DISK &&
                                sc_settings_is_on(&eval->state->settings, "LSF_ENABLE_TMP_UNIT"));
    return sc_amount_mb(amount, in_cluster_unit ? sc_bare_unit(eval, use) : SC_MB);
}

static double amount_in_select(void *eval, const char *resource, ScAmount amount)
{
    sc_work_add(((ScEvaluation *)eval)->work, 1, 200);
    return sc_resource_amount(eval, resource, amount, SC_IN_RESREQ);
}

ScScale sc_select_scale(ScEvaluation *eval)
{
    return (ScScale){amount_in_select, eval};
}

/* Finds name=number, and a minus sign directly before a name. */
static void find_old_syntax(const ScExpr *expr, void *found)
{
    if (expr->kind == SC_EXPR_SIGNED)
        *(gboolean *)found |= strchr(expr->text, '-') && expr->operand->kind != SC_EXPR_NUMBER;
    for (guint i = 1; expr->kind == SC_EXPR_EQUALITY && i < expr->links.length; i++) {
        const ScLink *link = sc_expr_link(expr, i);
        *(gboolean *)found |= link->op_extent.end - link->op_extent.start == 1 &&
                              link->operand->kind == SC_EXPR_NUMBER;
    }
}

gboolean sc_select_in_old_syntax(ScEvaluation *eval, const ScExpr *expr)
{
    gboolean found = FALSE;
    if (!sc_settings_is_on(&eval->state->settings, "LSF_STRICT_RESREQ") &&
        !eval->context->foreign_rules)
        sc_expr_walk(expr, find_old_syntax, &found);
    return found && sc_reading(eval, SC_RULE_STRICT_SELECT);
}
