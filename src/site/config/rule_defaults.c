#include "site/config/rule_defaults.h"

#include "eval/choose_queue.h"
#include "eval/policy/site_rules.h"

static void check_default(ScCluster *cluster, const ScCluster *without_rules, ScSiteRule *rule)
{
    g_autoptr(ScRequest) empty = sc_request_new();
    g_autoptr(ScRequest) request = sc_request_fill(empty, rule->defaults);
    if (!request)
        return;
    const ScContext context = {0};
    g_autoptr(ScEvaluation) eval = sc_choose_queue(&(ScInput){
        .request = request, .cluster = without_rules, .context = &context, .verdict_only = TRUE});
    const ScDiag *diag = sc_unknown_name_in_default(eval->result, rule);
    if (!diag)
        return;
    sc_site_rule_mistake(cluster->arena, &cluster->site, rule, rule->default_line,
                         diag->hint ? sc_printf(cluster->arena, "%s; %s", diag->message, diag->hint)
                                    : diag->message);
    rule->defaults = (ScList){0};
}

void sc_check_rule_defaults(ScCluster *cluster)
{
    ScCluster without_rules = *cluster;
    without_rules.site = (ScSiteRules){0};
    SC_EACH (ScSiteRule, rule, cluster->site.rules) {
        if (rule->defaults.length)
            check_default(cluster, &without_rules, rule);
    }
}
