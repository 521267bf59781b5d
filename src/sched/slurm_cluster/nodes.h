/* Finds the nodes that --constraint, --nodelist, --exclude, --gres and --tmp leave to a job. */
#pragma once

#include "sched/case.h"

/* Sets the allowed hosts of the case's context. */
void sc_slurm_choose_nodes(ScForeignCase *in);
/* Why sbatch refuses a name of a node, a feature or a generic resource; or NULL. */
ScReason *sc_slurm_check_names(const ScForeignCase *in);
/* Why --nodelist names a node that is not in the job's partition; or NULL. */
ScReason *sc_slurm_check_membership(const ScForeignCase *in);
/* Why the nodes that are left cannot be those that the job asks for; or NULL. */
ScReason *sc_slurm_check_choice(const ScForeignCase *in);
/* Adds what is not known of these nodes to the result of a job that can run. */
void sc_slurm_note_nodes(const ScForeignCase *in, ScResult *result);
