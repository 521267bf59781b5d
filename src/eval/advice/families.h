/* The fixes, with one file for each family. The table in fixes.c gives their order. */
#pragma once

#include "eval/advice/variant.h"

/* Tries changes to the request of `variants`, and offers those that can run. */
typedef void ScFix(const ScVariants *variants);

/* In slip_fixes.c */
ScFix sc_write_unit, sc_divide_memory_total;
/* Applies the corrections of the errors and warnings. FALSE if an error remains. */
gboolean sc_correct_mistakes(ScVariants *variants);

/* In size_fixes.c */
/* The changes that give the job `value` tasks. */
ScChanger sc_with_tasks;
ScFix sc_change_tasks, sc_lower_processor_units, sc_change_span;

/* In memory_fixes.c */
ScFix sc_change_memory;
/* For a job that breaks a site rule: raises the lower of -M and rusage[mem] to the other. If that
 * is not enough, writes the amount in select[mem] too. */
ScFix sc_equalise_memory;
/* Lowers -M to what `reason` allows, and the reservation with it. */
void sc_lower_memory_limit(ScVariants *variants, const ScReason *reason);
/* The changes of -R that make the job ask for `mb` in the place of sc_memory_asked. */
ScList sc_reservation_change(ScEvaluation *eval, ScArena *arena, double mb);
/* `changes`, and -M set to `mb`. */
ScList sc_with_memory_limit(const ScEvaluation *eval, ScArena *arena, ScList changes, double mb);

/* In option_fixes.c */
ScFix sc_leave_out_options;
/* Where a site rule compares -W, -M, the tasks or ptile with a number, takes the nearest value. */
ScFix sc_meet_site_bounds;
/* Makes the changes for those of the job's reasons that have only one cure within its queue. */
ScVariants sc_with_only_cures(ScVariants variants);

/* In gpu_fixes.c */
/* Where the cluster counts GPUs for each task, adds /host to a count that does not say. */
ScFix sc_count_gpus_per_host;
/* Takes the count for the job's total, and divides it by the hosts or tasks that it applies to. */
ScFix sc_divide_gpu_total;
/* Divides the GPUs of a job on one host among several hosts. */
ScFix sc_spread_gpus;
ScFix sc_lower_gpus;

/* In gpu_kind_fixes.c */
/* Takes gmem for the size that a GPU is sold with, and lowers it to what the GPU reports. */
ScFix sc_use_real_gpu_memory;
ScFix sc_write_gpu_memory_unit, sc_lower_gpu_memory, sc_correct_gpu_model, sc_change_gpu_model;
/* If nothing else was found, changes the count, the model and the memory together. */
ScFix sc_take_gpus_of_a_host;

/* In licence_fixes.c */
ScFix sc_count_licences_per_job, sc_lower_licences;
