/* Parses -R strings into trees, with diagnostics and fixes. */
#pragma once

#include "resreq/tree.h"

/* Parses one string. `source` must live as long as `diags->arena`, which owns the tree. Returns
 * NULL with errors in `diags` if bsub would refuse the string, or with `error` set if it is past
 * one of slotcalc's limits. If an error has a fix, that fix parses without errors. */
ScResreq *sc_resreq_parse(const ScSource *source, ScDiags *diags, GError **error);

/* Parses, joins and checks the values of a job's -R options (ScSource). With none, the result is an
 * empty requirement. Fails as sc_resreq_parse does. With `joined`, each value may be several -R
 * that bsub has run together, so a section may repeat in it. */
ScResreq *sc_resreq_parse_options(ScList sources, gboolean joined, ScDiags *diags, GError **error);
