#include "cluster/site_rules.h"

#include "base/text.h"

const char *const sc_rule_field_names[] = {
    "queue", "app",        "project",   "group",     "user",        "tasks",
    "slots", "hosts",      "ptile",     "exclusive", "interactive", "runtime",
    "mem",   "select_mem", "mem_limit", "gpus",      NULL};
G_STATIC_ASSERT(G_N_ELEMENTS(sc_rule_field_names) == SC_RULE_FIELDS + 1);

ScRuleField sc_rule_field_of(const ScExpr *expr)
{
    gboolean is_name = expr->kind == SC_EXPR_NAME || expr->kind == SC_EXPR_DEFINED;
    for (ScRuleField field = 0; is_name && field < SC_RULE_FIELDS; field++) {
        if (g_ascii_strcasecmp(expr->text, sc_rule_field_names[field]) == 0)
            return field;
    }
    return SC_RULE_FIELDS;
}

const ScExpr *sc_compared_name(const ScExpr *expr, ScRuleField *field)
{
    for (guint side = 0; expr->kind == SC_EXPR_EQUALITY && expr->links.length == 2 && side < 2;
         side++) {
        *field = sc_rule_field_of(sc_expr_link(expr, side)->operand);
        if (*field <= SC_OF_USER)
            return sc_expr_link(expr, 1 - side)->operand;
    }
    return NULL;
}

void sc_site_rule_mistake(ScArena *arena, ScSiteRules *site, ScSiteRule *rule, gint64 line,
                          const char *message)
{
    rule->has_mistake = TRUE;
    sc_read_error_add(arena, &site->mistakes, (ScReadError){.file = rule->file, .line = line},
                      "rule %s: %s", rule->name, message);
}

typedef struct {
    ScArena *arena;
    ScSiteRules *site;
    const ScClusterState *state;
    ScSiteRule *rule;
    gint64 line;
} NameCheck;

/* `field` is the queue or the application. A name passes if not all of those are known. */
static gboolean check_name(const NameCheck *check, ScRuleField field, const char *name)
{
    gboolean is_queue = field == SC_OF_QUEUE;
    ScList configs = is_queue ? check->state->queues : check->state->applications;
    if (check->state->coverage[is_queue ? SC_REC_QUEUE : SC_REC_APPLICATION] != SC_COVERS_ALL ||
        sc_queue_config_find(configs, name))
        return TRUE;
    const char **names = SC_NEW_ARRAY(check->arena, const char *, configs.length + 1);
    guint count = 0;
    SC_EACH (const ScQueueConfig, config, configs)
        names[count++] = config->name;
    const char *meant = sc_text_nearest(name, names);
    sc_site_rule_mistake(
        check->arena, check->site, check->rule, check->line,
        sc_printf(check->arena, "the cluster has no %s %s%s", is_queue ? "queue" : "application",
                  sc_text_quote(check->arena, name),
                  meant ? sc_printf(check->arena, "; did you mean %s?", meant) : ""));
    return FALSE;
}

static void check_compared_name(const ScExpr *expr, void *check)
{
    ScRuleField field = SC_RULE_FIELDS;
    const ScExpr *value = sc_compared_name(expr, &field);
    if (value && *value->text && (field == SC_OF_QUEUE || field == SC_OF_APP))
        check_name(check, field, value->text);
}

static void check_condition(NameCheck *check, const ScRuleCondition *condition)
{
    check->line = condition->line;
    if (condition->expr)
        sc_expr_walk(condition->expr, check_compared_name, check);
}

void sc_site_rules_check_names(ScArena *arena, ScSiteRules *site, const ScClusterState *state)
{
    SC_EACH (ScSiteRule, rule, site->rules) {
        NameCheck check = {arena, site, state, rule, rule->default_line};
        SC_EACH (const char, name, rule->default_queues) {
            if (!check_name(&check, SC_OF_QUEUE, name))
                rule->defaults = (ScList){0};
        }
        check_condition(&check, &rule->when);
        check_condition(&check, &rule->require);
    }
}
