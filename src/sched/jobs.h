/* Finds the jobs of Slurm and Grid Engine in a text: in the output of scontrol show job, squeue and
 * qacct -j, and in sbatch or qsub lines and scripts. */
#pragma once

#include "read/tickets/jobs.h"

extern const ScForeignJobReader sc_foreign_job_reader;
