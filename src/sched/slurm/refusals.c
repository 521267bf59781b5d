/* The messages with which sbatch refuses a job, in plain words. */
#include "sched/slurm/reasons.h"

#include <string.h>

static const char see_nodes[] =
    "compare the job with \"scontrol show node\" and \"scontrol show partition\"";
static const char see_help[] = "correct that option; \"sbatch --help\" lists the options";
static const char try_later[] = "submit it again later, and tell the administrators if this lasts";
static const char convert[] = "run dos2unix on the script";

/* Each row has a part of the message, its meaning, and advice. The first that matches counts. */
#define REFUSAL(part, meaning, advice)                                                             \
    {                                                                                              \
        part, SC_SLURM_NEVER, meaning, advice, NULL                                                \
    }
static const ScSlurmReason refusals[] = {
    REFUSAL("does not look like a batch script", "the script does not begin with #!",
            "make #!/bin/bash its first line; if it is that already, dos2unix removes a byte-order "
            "mark"),
    REFUSAL("DOS line breaks", "the script has Windows line endings", convert),
    REFUSAL("Batch script is empty", "the script is empty", "check the name of the file"),
    REFUSAL("contains only whitespace", "the script is empty", "check the name of the file"),
    REFUSAL("Unable to open file",
            "sbatch took a word as the name of the script, and cannot read it",
            "check the name, and that the options before it have plain dashes"),
    REFUSAL("Invalid directive found", "a word in an #SBATCH line belongs to no option",
            "look for a blank inside a value, or a dash that was pasted from a web page"),
    REFUSAL("unrecognized option", "sbatch has no such option", see_help),
    REFUSAL("invalid option", "sbatch has no such option", see_help),
    REFUSAL("is ambiguous", "several options begin in that way", "write the whole name"),
    REFUSAL("requires an argument", "an option has no value", see_help),
    REFUSAL("Invalid numeric value", "an option needs a whole number",
            "write the number itself; variables are not expanded in an #SBATCH line"),
    REFUSAL("mutually exclusive", "it has options that cannot be used together",
            "keep one of them"),
    REFUSAL("Invalid --", "the value of that option has the wrong form",
            "\"man sbatch\" gives the form"),
    REFUSAL("unrecognized --", "that option does not take this word",
            "\"man sbatch\" lists the words"),
    REFUSAL("invalid number of nodes", "its smallest number of nodes is above its largest",
            "check -N, and that -w names no more nodes than -N allows"),
    REFUSAL("Memory specification can not", "no node has as much memory as it asks for", see_nodes),
    REFUSAL("CPU count per node can not", "no node has as many CPUs as it asks for on one node",
            see_nodes),
    REFUSAL("Temporary disk specification", "no node has as much disk space as --tmp asks for",
            see_nodes),
    REFUSAL("Memory required by task", "it asks for more memory than its partition allows",
            see_nodes),
    REFUSAL("More processors requested",
            "it asks for more CPUs than its nodes or its partition have", see_nodes),
    REFUSAL("Node count specification", "it asks for more or fewer nodes than its partition allows",
            see_nodes),
    REFUSAL("node configuration is not available",
            "its partition has no nodes with the CPUs, memory, GPUs and features that it asks for",
            see_nodes),
    REFUSAL("partition configuration not available", "it breaks a limit of its partition",
            see_nodes),
    REFUSAL("time limit is invalid", "it has no --time, or a longer one than its partition allows",
            "\"sinfo\" shows the time limits"),
    REFUSAL("nvalid partition", "the cluster has no such partition",
            "\"sinfo\" lists the partitions"),
    REFUSAL("No partition specified", "the cluster has no default partition", "name one with -p"),
    REFUSAL("Required partition not available", "its partition takes no jobs for now",
            "use another partition"),
    REFUSAL("not permitted to use this partition", "its user may not use that partition",
            "use another partition"),
    REFUSAL("Invalid feature", "no node has a feature that --constraint names",
            "\"sinfo -o %f\" lists the features"),
    REFUSAL("Invalid node name", "the cluster lacks a node that -w or -x names",
            "\"sinfo -N\" lists the nodes"),
    REFUSAL("Invalid generic resource",
            "the cluster has no such GPU or other resource, or the request has the wrong form",
            "\"sinfo -o %G\" lists these resources"),
    REFUSAL("Invalid license", "the cluster has no such licence, or too few",
            "\"scontrol show licenses\" lists them"),
    REFUSAL("Invalid account", "its user may not use that account, or not in that partition",
            "\"sacctmgr show assoc\" lists the accounts of each user"),
    REFUSAL("Invalid qos", "there is no such QOS, or its user may not use it",
            "\"sacctmgr show assoc\" lists the QOS of each user"),
    REFUSAL("Invalid job array", "the indices of --array have the wrong form, or are too high",
            "each must be below MaxArraySize, which \"scontrol show config\" shows"),
    REFUSAL("Job dependency problem",
            "--dependency has the wrong form, or names a job that Slurm no longer has",
            "check the job's number"),
    REFUSAL("reservation is invalid", "there is no such reservation",
            "\"scontrol show reservation\" lists them"),
    REFUSAL("Access denied to requested reservation", "its user may not use that reservation",
            "ask the administrators"),
    REFUSAL("violates accounting/QOS policy", "it breaks a limit of its QOS or its account",
            "\"sacctmgr show qos\" and \"sacctmgr show assoc\" show the limits"),
    REFUSAL("Unable to contact slurm controller", "sbatch could not reach Slurm", try_later),
    REFUSAL("Socket timed out", "Slurm did not answer in time",
            "look in squeue before you submit it again, since the job may have arrived"),
    REFUSAL("temporarily un", "Slurm takes no more jobs for now", try_later),
    REFUSAL("submission failed",
            "slotcalc does not know this message, which may be your site's own",
            "ask the administrators"),
};

const ScSlurmReason *sc_slurm_refusal(const char *message)
{
    const ScSlurmReason *limit = strchr(message, ' ') ? NULL : sc_slurm_reason(message);
    for (gsize i = 0; !limit && i < G_N_ELEMENTS(refusals); i++) {
        if (strstr(message, refusals[i].pattern))
            return &refusals[i];
    }
    return limit;
}
