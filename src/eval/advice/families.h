/* The fixes, with one file for each family. The table in fixes.c gives their order. */
#pragma once

#include "eval/advice/variant.h"

/* Tries changes to the job, on top of those of `variants`, and offers those that can run. */
typedef void ScFix(const ScVariants *variants);

/* In slip_fixes.c */
ScFix sc_correct_errors, sc_write_unit;

/* In queue_fixes.c */
ScFix sc_change_queue;
/* Makes `moved` the variants that also move the job to `queue`. FALSE if it must not go there. */
gboolean sc_move_to_queue(const ScVariants *variants, const ScQueueConfig *queue,
                          ScVariants *moved);

/* In size_fixes.c */
ScFix sc_change_tasks, sc_lower_processor_units, sc_change_span;

/* In option_fixes.c */
ScFix sc_change_memory, sc_leave_out_options;
/* The changes for those of the job's reasons that have only one cure within its queue. */
ScVariants sc_with_only_cures(ScEvaluation *eval);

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

/* Tries `other` on the job with as many licences as the cluster can give it. */
void sc_lower_licences_and(const ScVariants *variants, ScFix *other);
