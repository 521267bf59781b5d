#include "request/option_table.h"

#include "base/text.h"

#include <string.h>

static const ScOptionSpec specs[] = {
    {"-a", "appSpecific", SC_OPT_VALUE},
    {"-alloc_flags", "allocFlags", SC_OPT_VALUE},
    {"-app", "appName", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-ar", "autoResize", 0},
    {"-B", "notifyJobDispatch", 0},
    {"-b", "specifiedStartTime", SC_OPT_VALUE | SC_OPT_FIRST_WINS | SC_OPT_NUMERIC},
    {"-C", "coreLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-c", "cpuTimeLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-clusters", NULL, SC_OPT_VALUE},
    {"-cn_cu", "computeNodeComputeUnit", SC_OPT_VALUE},
    {"-cn_mem", "computeNodeMem", SC_OPT_VALUE},
    {"-core_isolation", "coreIsolation", SC_OPT_VALUE},
    {"-csm", NULL, SC_OPT_VALUE},
    {"-cwd", NULL, SC_OPT_VALUE},
    {"-D", "dataLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-data", NULL, SC_OPT_VALUE | SC_OPT_REPEATS},
    {"-datachk", "dataCheck", 0},
    {"-datagrp", "dataGroup", SC_OPT_VALUE},
    {"-E", "preExecCmd", SC_OPT_VALUE},
    {"-e", "errorAppendFile", SC_OPT_VALUE},
    {"-env", "envVariable", SC_OPT_VALUE},
    {"-eo", "errorOverwriteFile", SC_OPT_VALUE},
    {"-Ep", "psotExecCmd", SC_OPT_VALUE}, /* IBM's spelling */
    {"-eptl", "epLimitRemain", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-ext", "extSched", SC_OPT_VALUE},
    {"-extsched", NULL, SC_OPT_VALUE},
    {"-F", "fileLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-f", "file", SC_OPT_VALUE | SC_OPT_REPEATS},
    {"-freq", "frequency", SC_OPT_VALUE},
    {"-G", "userGroup", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-g", "jobGroupName", SC_OPT_VALUE},
    {"-gpu", NULL, SC_OPT_VALUE | SC_OPT_EVALUATED | SC_OPT_FIRST_WINS},
    {"-H", "hold", 0},
    {"-h", NULL, SC_OPT_SUBMITS_NOTHING},
    {"-help", NULL, SC_OPT_SUBMITS_NOTHING},
    {"-hl", "hostLimit", SC_OPT_EVALUATED},
    {"-hostfile", "hostFile", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-I", "interactive", SC_OPT_NOT_IN_PACK},
    {"-i", "inputFile", SC_OPT_VALUE},
    {"-Ip", "interactivePty", SC_OPT_NOT_IN_PACK},
    {"-IS", "interactiveSsh", SC_OPT_NOT_IN_PACK},
    {"-Is", "interactivePtyShell", SC_OPT_NOT_IN_PACK},
    {"-is", "inputHandleFile", SC_OPT_VALUE},
    {"-ISp", "interactiveSshPty", SC_OPT_NOT_IN_PACK},
    {"-ISs", "interactiveSshPtyShell", SC_OPT_NOT_IN_PACK},
    {"-IX", "interactiveXWin", SC_OPT_NOT_IN_PACK},
    {"-J", "jobName", SC_OPT_VALUE},
    {"-Jd", "jobDescription", SC_OPT_VALUE},
    {"-jobaff", NULL, SC_OPT_VALUE},
    {"-jsdl", NULL,
     SC_OPT_VALUE | SC_OPT_UNEVALUATED | SC_OPT_NOT_IN_PACK | SC_OPT_FILE_OF_OPTIONS},
    {"-jsdl_strict", NULL,
     SC_OPT_VALUE | SC_OPT_UNEVALUATED | SC_OPT_NOT_IN_PACK | SC_OPT_FILE_OF_OPTIONS},
    {"-jsm", "jobStepManager", SC_OPT_VALUE},
    {"-json", NULL, SC_OPT_VALUE | SC_OPT_FILE_OF_OPTIONS},
    {"-K", "jobWaitDone", SC_OPT_NOT_IN_PACK},
    {"-k", "checkPoint", SC_OPT_VALUE},
    {"-L", "loginShell", SC_OPT_VALUE},
    {"-ln_mem", "launchNodeMem", SC_OPT_VALUE},
    {"-ln_slots", "launchNodeSlots", SC_OPT_VALUE | SC_OPT_UNEVALUATED | SC_OPT_NUMERIC},
    {"-Lp", "licenseProjectName", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-M", "memLimit", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-m", "machines", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-mig", "migThreshold", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-N", "notifyJobDone", 0},
    {"-n", "numTasks", SC_OPT_VALUE | SC_OPT_FIRST_WINS | SC_OPT_EVALUATED},
    {"-Ne", "notifyJobExit", 0},
    {"-network", "networkReq", SC_OPT_VALUE},
    {"-nnodes", "numNodes", SC_OPT_VALUE | SC_OPT_UNEVALUATED | SC_OPT_NUMERIC},
    {"-notify", "notifyJobAny", SC_OPT_VALUE},
    {"-o", "outputAppendFile", SC_OPT_VALUE},
    {"-oo", "outputOverwriteFile", SC_OPT_VALUE},
    {"-outdir", "outputDir", SC_OPT_VALUE},
    {"-P", "projectName", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-p", "processLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-pack", NULL, SC_OPT_VALUE | SC_OPT_NOT_IN_PACK},
    {"-ptl", "pendTimeLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-Q", "exitCode", SC_OPT_VALUE},
    {"-q", "queueName", SC_OPT_VALUE | SC_OPT_EVALUATED},
    {"-R", "resReq", SC_OPT_VALUE | SC_OPT_REPEATS | SC_OPT_EVALUATED},
    {"-r", "rerun", 0},
    {"-rcacct", NULL, SC_OPT_VALUE},
    {"-rn", "rerunNever", 0},
    {"-rnc", "resizeNotifCmd", SC_OPT_VALUE},
    {"-S", "stackLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-s", "signal", SC_OPT_VALUE},
    {"-sla", "serviceClassName", SC_OPT_VALUE},
    {"-smt", NULL, SC_OPT_VALUE},
    {"-sp", "jobPriority", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-stage", NULL, SC_OPT_VALUE},
    {"-step_cgroup", "stepCgroup", SC_OPT_VALUE},
    {"-T", "threadLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-t", "specifiedTerminateTime", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-ti", "terminateIndepend", 0},
    {"-tty", NULL, 0},
    {"-U", "rsvId", SC_OPT_VALUE},
    {"-u", "mailUser", SC_OPT_VALUE},
    {"-ul", "userLimit", 0},
    {"-user", NULL, SC_OPT_VALUE | SC_OPT_EVALUATED}, /* not in the manual */
    {"-V", "version", SC_OPT_SUBMITS_NOTHING},
    {"-v", "swapLimit", SC_OPT_VALUE | SC_OPT_NUMERIC},
    {"-W", "runtimeLimit", SC_OPT_VALUE | SC_OPT_FIRST_WINS | SC_OPT_EVALUATED},
    {"-w", "dependency", SC_OPT_VALUE},
    {"-wa", "warningAction", SC_OPT_VALUE},
    {"-We", "estimatedRunTime", SC_OPT_VALUE},
    {"-wt", "warningTime", SC_OPT_VALUE},
    {"-x", "exclusive", SC_OPT_EVALUATED},
    {"-XF", "x11Forward", SC_OPT_NOT_IN_PACK},
    {"-yaml", NULL, SC_OPT_VALUE | SC_OPT_UNEVALUATED | SC_OPT_FILE_OF_OPTIONS},
    {"-Zs", "jobSpool", 0},
};

const ScOptionSpec *sc_option_match(const char *word)
{
    const ScOptionSpec *longest = NULL;
    for (const ScOptionSpec *spec = specs; spec < specs + G_N_ELEMENTS(specs); spec++) {
        /* The letter after "-" rules out most options. */
        if (!word[0] || word[1] != spec->name[1])
            continue;
        gsize length = strlen(spec->name);
        if (strncmp(word, spec->name, length) == 0 &&
            (!longest || length > strlen(longest->name)) &&
            (!word[length] || (spec->flags & SC_OPT_VALUE)))
            longest = spec;
    }
    return longest;
}

const ScOptionSpec *sc_option_named(const char *name)
{
    const ScOptionSpec *spec = sc_option_match(name);
    return spec && strcmp(spec->name, name) == 0 ? spec : NULL;
}

const ScOptionSpec *sc_option_for_json_key(const char *key)
{
    for (const ScOptionSpec *spec = specs; spec < specs + G_N_ELEMENTS(specs); spec++) {
        if (strcmp(spec->name + 1, key) == 0 || g_strcmp0(spec->json_key, key) == 0)
            return spec;
    }
    return NULL;
}

const char *sc_option_nearest(const char *word, gboolean json)
{
    const char *names[G_N_ELEMENTS(specs) + 1] = {NULL};
    gsize count = 0;
    for (const ScOptionSpec *spec = specs; spec < specs + G_N_ELEMENTS(specs); spec++) {
        const char *name = json ? spec->json_key : spec->name;
        /* Almost any short word is one typo away from some one-letter option. */
        if (name && (strlen(name) > 3 || g_ascii_strcasecmp(name, word) == 0))
            names[count++] = name;
    }
    return sc_text_nearest(word, names);
}

gboolean sc_option_takes_next(const char *word)
{
    const ScOptionSpec *spec = sc_option_named(word);
    return spec && (spec->flags & SC_OPT_VALUE);
}
