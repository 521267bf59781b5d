/* slotcalc's own options, which have two dashes and may stand among bsub's. */
#pragma once

#include "cli/option_table.h"

/* `arguments` leaves out the program's name. Clear `options` whatever the outcome. */
gboolean sc_options_parse(ScOptions *options, char **arguments, GError **error);
/* Reads the cluster and looks up the user. `text` is NULL, or more saved output about the cluster,
 * which messages call `name`. */
gboolean sc_options_load(ScOptions *options, const char *text, const char *name, GError **error);
/* The same for a command that judges only jobs of the user whom `request` is for. */
gboolean sc_options_load_for(ScOptions *options, const ScRequest *request, GError **error);
/* Whether the output is a report, and neither JSON nor a single field. */
gboolean sc_options_want_report(const ScOptions *options);
void sc_options_clear(ScOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScOptions, sc_options_clear)
