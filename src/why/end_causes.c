/* The names are those of "Termination reasons displayed by bacct, bhist, and bjobs" in IBM's
 * manual. */
#include "why/end_causes.h"

static const char again[] = "submit it again; its options were not the cause";
static const char ask[] = "ask the cluster's administrators why, before you submit it again";
static const char requeued[] = "LSF runs it again from the start; \"bjobs\" shows the new run";

static const ScEndCause causes[] = {
    {"TERM_RUNLIMIT", "this job was killed at its run limit", .counted = SC_MINUTES},
    {"TERM_MEMLIMIT", "this job was killed at its memory limit", .counted = SC_MEGABYTES},
    {"TERM_CPULIMIT", "this job was killed at its limit on CPU time",
     .advice = "the CPU time of all its processes is added up; raise the limit with -c, or use a "
               "queue with a higher CPULIMIT"},
    {"TERM_SWAP", "this job was killed at its limit on virtual memory",
     .advice = "raise the limit with -v, or use a queue with a higher SWAPLIMIT"},
    {"TERM_PROCESSLIMIT", "this job was killed at its limit on the number of processes",
     .advice = "start fewer processes, or raise the limit with -p if the queue allows that"},
    {"TERM_THREADLIMIT", "this job was killed at its limit on the number of threads",
     .advice = "start fewer threads, or raise the limit with -T if the queue allows that"},
    {"TERM_DEADLINE", "this job was killed at its deadline",
     .advice = "give a later time in -t, or leave -t out"},
    {"TERM_WINDOW", "this job was killed when its queue's run window closed",
     .advice = "use a queue without a RUN_WINDOW, or one whose window is long enough"},
    {"TERM_OWNER", "this job was killed by its owner",
     .advice = "no limit was the cause: the owner, or a workflow tool that runs as the owner, "
               "used bkill or Ctrl-C"},
    {"TERM_FORCE_OWNER", "this job was killed by its owner, without time to clean up",
     .advice = "\"bkill -r\" does this; no limit was the cause"},
    {"TERM_BUCKET_KILL", "this job was killed together with others by \"bkill -b\"",
     .advice = "\"bhist -l\" shows who did that"},
    {"TERM_ADMIN", "this job was killed by an administrator", .advice = ask},
    {"TERM_FORCE_ADMIN", "this job was killed by an administrator, without time to clean up",
     .advice = ask},
    {"TERM_REQUEUE_OWNER", "this job was killed and requeued by its owner", .advice = requeued},
    {"TERM_REQUEUE_ADMIN", "this job was killed and requeued by an administrator",
     .advice = requeued},
    {"TERM_REQUEUE_RC", "this job was killed and requeued when the cloud took its host back",
     .advice = requeued},
    {"TERM_OTHER", "this job was killed and requeued when its chunk moved to another queue",
     .advice = requeued},
    {"TERM_PREEMPT", "this job was killed to make room for a job of higher priority",
     .advice = "submit it again, to a queue that cannot be preempted if there is one"},
    {"TERM_LOAD", "this job was killed because the load on its host passed a threshold",
     .advice = "if the job made that load itself, ask for all the cores and memory that it uses"},
    {"TERM_CHKPNT", "this job was stopped after a checkpoint",
     .advice = "\"brestart\" continues it from there"},
    {"TERM_EXTERNAL_SIGNAL", "this job was killed by a signal from outside LSF",
     .advice = "a person, a program or the host's kernel may have sent it; the administrators can "
               "look in the host's log"},
    {"TERM_CWD_NOTEXIST", "this job failed because its host could not use its working directory",
     .advice = "submit it from a directory that all hosts share, or name one with -cwd"},
    {"TERM_PRE_EXEC_FAIL", "this job was ended because its pre-execution command kept failing",
     .advice = "check the command of -E; if the job has none, tell the cluster's administrators"},
    {"TERM_ORPHAN_SYSTEM", "this job was ended because its dependency can never be satisfied",
     .advice = "find out how the job that -w names has ended, then submit both again"},
    {"TERM_DATA", "this job was ended because its files could not be staged",
     .advice = "check the files that -data or -stage names"},
    {"TERM_ZOMBIE", "this job ended while LSF could not reach its host", .advice = again},
    {"TERM_REMOVE_HUNG_JOB", "this job was removed by LSF because it seemed to hang",
     .advice = "its host may have failed, or it ran far past its run limit"},
    {"TERM_RC", "this job was killed when the cloud took its host back", .advice = again},
    {"TERM_MC_RECALL", "this job was recalled from the cluster that it was sent to", .advice = ask},
    {"TERM_CSM_ALLOC", "this job was ended because CSM could not allocate its hosts",
     .advice = ask},
    {"TERM_KUBE", "this job was killed through Kubernetes", .advice = ask},
    {"TERM_RMS", "this job was ended by an error of RMS", .advice = ask},
    {"TERM_SLURM", "this job was ended by the failure of a node under Slurm", .advice = again},
    {"TERM_UNKNOWN", "this job ended for a cause that LSF could not find",
     .advice = "look at the end of its error output"},
};

const ScEndCause *sc_end_cause(const char *name)
{
    for (gsize i = 0; name && i < G_N_ELEMENTS(causes); i++) {
        if (g_str_equal(causes[i].name, name))
            return &causes[i];
    }
    return NULL;
}

const char *sc_signal_meaning(gint64 signal)
{
    static const char *const meanings[] = {[1] = "SIGHUP, a closed terminal",
                                           [2] = "SIGINT, an interruption",
                                           [4] =
                                               "SIGILL, an instruction that this host's CPU lacks",
                                           [6] = "SIGABRT, the program stopped itself",
                                           [7] = "SIGBUS, a crash",
                                           [8] = "SIGFPE, an error in arithmetic",
                                           [9] = "SIGKILL",
                                           [11] = "SIGSEGV, a crash",
                                           [12] = "SIGUSR2",
                                           [13] = "SIGPIPE, a closed pipe",
                                           [15] = "SIGTERM",
                                           [24] = "SIGXCPU",
                                           [25] = "SIGXFSZ"};
    return signal > 0 && signal < (gint64)G_N_ELEMENTS(meanings) ? meanings[signal] : NULL;
}
