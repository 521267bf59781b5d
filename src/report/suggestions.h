/* Writes the suggested fixes of a result, so that each can be pasted into a shell or a script. */
#pragma once

#include "report/page.h"
#include "request/edit.h"
#include "result/result.h"

/* Writes a title and all the fixes. */
void sc_report_suggestions(ScPage *page, const ScResult *result);
/* Writes one fix from column `indent`, without its remarks: the commands for a submitted job, else
 * the lines to change in a script, else the options. `with_places` adds file names and lines. */
void sc_report_fix(ScPage *page, gsize indent, const ScResult *result,
                   const ScSuggestion *suggestion, gboolean with_places);
/* The same for an edit that is `of_script`. */
void sc_report_edit(ScPage *page, gsize indent, const ScEdit *edit, gboolean with_places);
/* What a fix gives up and what was not checked, such as "15 slots, after a wait"; or "". */
const char *sc_fix_remark(ScArena *arena, const ScResult *result, const ScSuggestion *suggestion);
/* Writes that on lines of its own, unless it is empty. */
void sc_report_fix_remark(ScPage *page, const ScResult *result, const ScSuggestion *suggestion);
