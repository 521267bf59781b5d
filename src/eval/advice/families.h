/* The fixes, with one file for each family. The table in fixes.c gives their order. */
#pragma once

#include "eval/advice/variant.h"

/* Tries changes to the job, on top of those of `variants`, and offers those that can run. */
typedef void ScFix(const ScVariants *variants);

/* In slip_fixes.c */
ScFix sc_correct_errors, sc_write_unit;

/* In queue_fixes.c */
ScFix sc_change_queue;

/* In size_fixes.c */
ScFix sc_change_tasks, sc_lower_processor_units, sc_change_span;

/* In option_fixes.c */
ScFix sc_change_memory, sc_leave_out_options;
/* The changes for those of the job's reasons that have only one cure within its queue. */
ScVariants sc_with_only_cures(ScEvaluation *eval);
