/* A site's own rules, from slotcalc.conf: what its esub demands of a job, and what it fills in. */
#pragma once

#include "cluster/state.h"
#include "resreq/tree.h"

/* What a rule can ask about a job. The fields up to SC_OF_USER are names, and the rest numbers. */
typedef enum {
    SC_OF_QUEUE,
    SC_OF_APP,
    SC_OF_PROJECT,
    SC_OF_GROUP,
    SC_OF_USER,
    SC_OF_TASKS,
    SC_OF_SLOTS,
    SC_OF_HOSTS,
    SC_OF_PTILE,
    SC_OF_EXCLUSIVE,
    SC_OF_INTERACTIVE,
    SC_OF_RUNTIME,
    SC_OF_MEM,
    SC_OF_SELECT_MEM,
    SC_OF_MEM_LIMIT,
    SC_OF_GPUS,
    SC_RULE_FIELDS
} ScRuleField;

/* In the order of the enumeration, and ending in NULL. */
extern const char *const sc_rule_field_names[];

typedef struct {
    const ScExpr *expr; /* NULL if the rule has no such line */
    const char *text;
    gint64 line;
} ScRuleCondition;

typedef struct {
    const char *name, *file;
    gint64 line; /* of the heading */
    ScRuleCondition when, require;
    const char *message;            /* or NULL */
    gboolean only_warns;            /* level = warn */
    ScList defaults;                /* ScOption, of request/request.h */
    ScList default_queues;          /* strings: those of -q among the defaults */
    const ScResreq *default_resreq; /* of -R among the defaults */
    gint64 default_line;            /* 0 if it has none; set also if the line could not be read */
    /* It then demands nothing. Nobody knows which jobs get its defaults, if they could be read. */
    gboolean has_mistake;
} ScSiteRule;

typedef struct {
    ScList rules;    /* ScSiteRule, in the order of the files */
    ScList mistakes; /* ScReadError; a message about one rule begins with "rule NAME: " */
    ScList paths;    /* strings: the files that were read */
} ScSiteRules;

/* SC_RULE_FIELDS if `expr` is not the name of a field. */
ScRuleField sc_rule_field_of(const ScExpr *expr);
/* If `expr` compares a field that is a name with == or !=, returns the other side and sets `field`.
 * Otherwise returns NULL. */
const ScExpr *sc_compared_name(const ScExpr *expr, ScRuleField *field);
/* Records a mistake on a line of `rule`, and takes the rule out of force. */
void sc_site_rule_mistake(ScArena *arena, ScSiteRules *site, ScSiteRule *rule, gint64 line,
                          const char *message);
/* Finds the rules that name a queue, or compare with an application, which does not exist. */
void sc_site_rules_check_names(ScArena *arena, ScSiteRules *site, const ScClusterState *state);
