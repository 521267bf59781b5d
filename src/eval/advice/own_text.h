/* Writes a fix in the user's own text: what it does not change stays as it was written. */
#pragma once

#include "request/request.h"

/* The changes (ScChange) that turn the -R of `request` into `edited`, which was made from it by
 * sc_resreq_copy; none if the two mean the same. */
ScList sc_resreq_changes(ScArena *arena, const ScRequest *request, const ScResreq *edited);
/* The changes that turn `request` into `varied`, with copies of the new values. */
ScList sc_changes_between(ScArena *arena, const ScRequest *request, const ScRequest *varied);
