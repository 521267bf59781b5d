/* Reads the [rule NAME] groups of slotcalc.conf. esub/settings.c reads the rest of that file. */
#pragma once

#include "cluster/cluster.h"

/* Adds the rules of `directory`/slotcalc.conf, if there is one and it was not read before. It never
 * fails: all that is wrong goes to the cluster's `site.mistakes`. */
void sc_read_site_rules(ScCluster *cluster, const char *directory);
void sc_read_site_rules_file(ScCluster *cluster, const char *path);
/* Whether a line that begins with "[" is meant as the heading of a rule, even if it is misspelt. */
gboolean sc_is_rule_heading(ScArena *arena, const char *line);
/* Both change `text`, a value in slotcalc.conf, and return what is left of it. */
char *sc_conf_without_quotes(char *text);
char *sc_conf_without_comment(char *text);
