#include "sched/slurm/reasons.h"

#include <fnmatch.h>
#include <string.h>

static const char nothing[] = "you do not need to do anything";
static const char another_ends[] = "it starts when one of them ends";
static const char if_alone[] =
    "it starts when other jobs end, unless it is larger than the limit itself";
static const char ask_less[] = "cancel it and ask for less, or use another partition or QOS";
static const char ask_admins[] = "ask the administrators if this lasts";

/* The first that matches counts. */
static const ScSlurmReason reasons[] = {
    {"None", SC_SLURM_TURN, "Slurm has not looked at the job yet", nothing, NULL},
    {"Priority", SC_SLURM_TURN, "jobs of higher priority are ahead of it", nothing, NULL},
    {"Resources", SC_SLURM_TURN, "the nodes that it needs are in use", nothing, NULL},
    {"Cleaning", SC_SLURM_TURN, "Slurm is still clearing up its last run", nothing, NULL},
    {"Prolog", SC_SLURM_TURN, "its nodes are being made ready", nothing, NULL},
    {"JobArrayTaskLimit", SC_SLURM_TURN, "the array runs as many elements as its %N allows",
     another_ends, NULL},
    {"*Submit*", SC_SLURM_TURN, "a limit on the number of submitted jobs is full",
     "submit it when others have ended", NULL},
    {"*Max*Jobs*", SC_SLURM_TURN, "a limit on the number of running jobs is full", another_ends,
     NULL},
    {"*Grp*JobsLimit", SC_SLURM_TURN, "a limit on the number of running jobs is full", another_ends,
     NULL},
    {"DependencyNeverSatisfied", SC_SLURM_NEVER,
     "a job that it depends on did not end as the dependency requires",
     "cancel it, or clear that with scontrol update JobId=... Dependency=", NULL},
    {"Dependency", SC_SLURM_OUTSIDE, "it waits for another job", "it can start when that has ended",
     NULL},
    {"BeginTime", SC_SLURM_OUTSIDE, "it was submitted with a start time", nothing, NULL},
    {"JobHeldUser", SC_SLURM_OUTSIDE, "its owner has put it on hold", "scontrol release frees it",
     NULL},
    {"JobHeldAdmin", SC_SLURM_OUTSIDE, "an administrator has put it on hold",
     "ask them to release it", NULL},
    {"*requeued*held*", SC_SLURM_OUTSIDE, "it failed to launch and was put on hold",
     "scontrol release frees it", NULL},
    {"Licenses", SC_SLURM_OUTSIDE, "the licences that it needs are in use", nothing, NULL},
    {"Reservation", SC_SLURM_OUTSIDE, "its reservation has not begun", nothing, NULL},
    {"ReqNodeNotAvail*", SC_SLURM_OUTSIDE,
     "nodes that it needs are down or reserved, perhaps for maintenance",
     "a shorter --time may let it run before that", NULL},
    {"Nodes r*", SC_SLURM_OUTSIDE, "nodes that it needs are down or kept for another partition",
     ask_admins, NULL},
    {"NodeDown", SC_SLURM_OUTSIDE, "a node that it needs is down", ask_admins, NULL},
    {"PartitionDown", SC_SLURM_OUTSIDE, "its partition starts no jobs for now", ask_admins, NULL},
    {"PartitionInactive", SC_SLURM_OUTSIDE, "its partition starts no jobs for now", ask_admins,
     NULL},
    {"PartitionTimeLimit", SC_SLURM_NEVER, "it asks for more time than its partition allows a job",
     "lower that with scontrol update JobId=... TimeLimit=..., or use another partition", NULL},
    {"PartitionNodeLimit", SC_SLURM_PROBABLY,
     "it asks for more or fewer nodes than its partition allows a job", ask_less, NULL},
    {"PartitionConfig", SC_SLURM_PROBABLY, "its partition has no nodes that can hold it", ask_less,
     NULL},
    {"MaxMemPerLimit", SC_SLURM_NEVER,
     "it asks for more memory than its partition allows a CPU or a node", ask_less, NULL},
    {"BadConstraints", SC_SLURM_NEVER, "no nodes can meet its request",
     "cancel it, and check its features, CPUs and memory", NULL},
    {"AccountNotAllowed", SC_SLURM_NEVER, "its partition does not take its account",
     "use another account or partition", NULL},
    {"QOSNotAllowed", SC_SLURM_NEVER, "its partition does not take its QOS",
     "use another QOS or partition", NULL},
    {"InvalidAccount", SC_SLURM_PROBABLY, "its account is not valid", "use another account", NULL},
    {"InvalidQOS", SC_SLURM_PROBABLY, "its QOS is not valid", "use another QOS", NULL},
    {"QOSMin*", SC_SLURM_NEVER, "it asks for less than the least that its QOS takes",
     "ask for more, or use another QOS", NULL},
    {"QOSMaxWall*PerJob*", SC_SLURM_NEVER, "it asks for more time than its QOS allows a job",
     ask_less, NULL},
    {"*MinutesPerJob*", SC_SLURM_NEVER, "its size times its time is more than one job is allowed",
     ask_less, NULL},
    {"QOSMaxCpuPerJob*", SC_SLURM_NEVER, "it asks for more CPUs than its QOS allows a job",
     ask_less, NULL},
    {"QOSMaxNodePerJob*", SC_SLURM_NEVER, "it asks for more nodes than its QOS allows a job",
     ask_less, NULL},
    {"QOSMaxMemoryPerJob*", SC_SLURM_NEVER, "it asks for more memory than its QOS allows a job",
     ask_less, NULL},
    {"QOSMax*PerJob*", SC_SLURM_NEVER, "it asks for more of a resource than its QOS allows a job",
     ask_less, NULL},
    {"*Max*PerNode", SC_SLURM_NEVER, "it asks for more on one node than a job is allowed", ask_less,
     NULL},
    {"AssocMaxWall*PerJob*", SC_SLURM_NEVER,
     "it asks for more time than its user or account is allowed for a job", ask_less, NULL},
    {"AssocMaxCpuPerJob*", SC_SLURM_NEVER,
     "it asks for more CPUs than its user or account is allowed for a job", ask_less, NULL},
    {"AssocMaxNodePerJob*", SC_SLURM_NEVER,
     "it asks for more nodes than its user or account is allowed for a job", ask_less, NULL},
    {"AssocMax*PerJob*", SC_SLURM_NEVER,
     "it asks for more of a resource than its user or account is allowed for a job", ask_less,
     NULL},
    {"*RunMin*", SC_SLURM_SHARED, "a limit on the time that running jobs have left is full",
     if_alone, NULL},
    {"*Grp*Minutes*", SC_SLURM_UNCLEAR, "a budget of time is used up, or too small for it",
     "ask the administrators when that is renewed", NULL},
    {"*GrpWall*", SC_SLURM_UNCLEAR, "a budget of time is used up, or too small for it",
     "ask the administrators when that is renewed", NULL},
    {"QOSMax*PerUser*", SC_SLURM_SHARED, "its user has reached the QOS's limit for each user",
     if_alone, "MaxTRESPU"},
    {"Max*PerAccount", SC_SLURM_SHARED, "its account has reached the QOS's limit for each account",
     if_alone, "MaxTRESPA"},
    {"QOSGrp*", SC_SLURM_SHARED, "all jobs of its QOS together have reached a limit", if_alone,
     "GrpTRES"},
    {"AssocGrp*", SC_SLURM_SHARED, "all jobs of its user or account together have reached a limit",
     if_alone, NULL},
};

const ScSlurmReason *sc_slurm_reason(const char *code)
{
    /* squeue cuts a reason to the width of its column. Shorter starts than this are ambiguous. */
    const gsize shortest_cut = 6;
    const ScSlurmReason *continued = NULL;
    guint continuations = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(reasons); i++) {
        if (fnmatch(reasons[i].pattern, code, 0) == 0)
            return &reasons[i];
        if (g_str_has_prefix(reasons[i].pattern, code)) {
            continued = &reasons[i];
            continuations++;
        }
    }
    /* Many reasons about limits begin alike, and the table has only patterns for them. */
    gboolean is_limit = g_str_has_prefix(code, "QOSM") || g_str_has_prefix(code, "Assoc") ||
                        g_str_has_prefix(code, "Max");
    return continuations == 1 && strlen(code) >= shortest_cut && !is_limit ? continued : NULL;
}
