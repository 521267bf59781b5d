/* The flags of HPC Pack's "job submit". The attributes of job XML are options too. */
#include "sched/hpcpack/hpcpack.h"

#include "request/words.h"
#include "sched/option_helpers.h"

#include <string.h>

static const ScForeignSpec specs[] = {
    {"/emailaddress", "EmailAddress", SC_TAKES_VALUE, "-u"},
    {"/env", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"/estimatedprocessmemory", "EstimatedProcessMemory", SC_TAKES_VALUE, NULL},
    {"/exclusive", "IsExclusive", SC_MAY_TAKE_VALUE, NULL},
    {"/faildependenttasks", "FailDependentTasks", SC_MAY_TAKE_VALUE, NULL},
    {"/failontaskfailure", "FailOnTaskFailure", SC_MAY_TAKE_VALUE, NULL},
    {"/holduntil", "HoldUntil", SC_TAKES_VALUE, NULL},
    {"/id", NULL, SC_TAKES_VALUE | SC_CHANGES_SIZE, NULL},
    {"/jobenv", NULL, SC_TAKES_VALUE | SC_ALL_COUNT, NULL},
    {"/jobfile", NULL, SC_TAKES_VALUE, ""},
    {"/jobname", "Name", SC_TAKES_VALUE, NULL},
    {"/jobtemplate", "JobTemplate", SC_TAKES_VALUE, NULL},
    {"/license", "SoftwareLicense", SC_TAKES_VALUE, NULL},
    {"/nodegroup", "NodeGroups", SC_TAKES_VALUE, NULL},
    {"/nodegroupop", "NodeGroupOp", SC_TAKES_VALUE, NULL},
    {"/notifyoncompletion", "NotifyOnCompletion", SC_MAY_TAKE_VALUE, NULL},
    {"/notifyonstart", "NotifyOnStart", SC_MAY_TAKE_VALUE, NULL},
    {"/orderby", "OrderBy", SC_TAKES_VALUE, NULL},
    {"/parentjobids", "ParentJobIds", SC_TAKES_VALUE, NULL},
    {"/priority", "Priority", SC_TAKES_VALUE, NULL},
    {"/progress", "Progress", SC_TAKES_VALUE, NULL},
    {"/progressmsg", "ProgressMessage", SC_TAKES_VALUE, NULL},
    {"/projectname", "Project", SC_TAKES_VALUE, "-P"},
    {"/requestednodes", "RequestedNodes", SC_TAKES_VALUE, NULL},
    {"/rerunnable", NULL, SC_MAY_TAKE_VALUE, NULL},
    {"/runtime", "Runtime", SC_TAKES_VALUE, NULL},
    {"/rununtilcanceled", "RunUntilCanceled", SC_MAY_TAKE_VALUE, NULL},
    {"/singlenode", "SingleNode", SC_MAY_TAKE_VALUE, NULL},
    {"/stderr", NULL, SC_TAKES_VALUE, "-e"},
    {"/stdin", NULL, SC_TAKES_VALUE, "-i"},
    {"/stdout", NULL, SC_TAKES_VALUE, "-o"},
    {"/user", "UserName", SC_TAKES_VALUE, NULL},
    {"/validexitcodes", "JobValidExitCodes", SC_TAKES_VALUE, NULL},
    {"/workdir", NULL, SC_TAKES_VALUE, "-cwd"},
    {"MaxCores", "MaximumNumberOfProcessors", SC_TAKES_VALUE, NULL},
    {"MinCores", "MinimumNumberOfProcessors", SC_TAKES_VALUE, NULL},
    // clang-format off
    SC_VALUE("/askednodes"), SC_VALUE("/corespernode"), SC_VALUE("/customproperties"),
    SC_VALUE("/depend"), SC_VALUE("/failontaskfailurecount"), SC_VALUE("/memorypernode"),
    SC_VALUE("/name"), SC_VALUE("/numcores"), SC_VALUE("/numnodes"), SC_VALUE("/numprocessors"),
    SC_VALUE("/numsockets"), SC_VALUE("/parametric"), SC_VALUE("/password"),
    SC_VALUE("/requirednodes"), SC_VALUE("/scheduler"), SC_VALUE("/taskexecutionfailureretrylimit"),
    SC_VALUE("/type"), SC_VALUE("AskedNodes"), SC_VALUE("AutoCalculateMax"),
    SC_VALUE("AutoCalculateMin"), SC_VALUE("MaxCoresPerNode"), SC_VALUE("MaxMemory"),
    SC_VALUE("MaxNodes"), SC_VALUE("MaxSockets"), SC_VALUE("MinCoresPerNode"),
    SC_VALUE("MinMemory"), SC_VALUE("MinNodes"), SC_VALUE("MinSockets"), SC_VALUE("RuntimeSeconds"),
    SC_VALUE("UnitType"),
    // clang-format on
    {0},
};

/* FALSE at a flag that is unknown. */
static gboolean read_flag(ScForeign *job, const ScSource *word, ScOrigin origin)
{
    gsize length = strcspn(word->text, ":");
    g_autofree char *name = g_ascii_strdown(word->text, (gssize)length);
    *name = '/';
    const ScForeignSpec *spec = sc_foreign_spec(&sc_hpc_pack, name);
    if (!spec) {
        sc_refuse_unknown(job, word, length);
        return FALSE;
    }
    ScSource value = *word;
    value.text += length + (word->text[length] == ':');
    value.option = sc_printf(job->arena, "%s:", spec->name);
    /* Hide the password, because the user may share the report. */
    if (strcmp(spec->name, "/password") == 0)
        value.text = "...";
    if (!*value.text && (spec->flags & SC_TAKES_VALUE))
        sc_report_missing_value(job->request, word);
    else
        sc_foreign_add(job, spec, value, origin);
    return TRUE;
}

static guint read_words(ScForeign *job, ScList words, ScOrigin origin)
{
    for (guint index = 0; index < words.length; index++) {
        const ScSource *word = words.items[index];
        const char *text = word->text;
        gboolean is_path = *text == '/' && memchr(text + 1, '/', strcspn(text + 1, ":"));
        if ((*text != '/' && *text != '-') || !text[1] || is_path)
            return index;
        if (!read_flag(job, word, origin))
            break;
    }
    return words.length;
}

const ScScheduler sc_hpc_pack = {
    .id = "hpcpack",
    .name = "HPC Pack",
    .command = "job submit",
    .nouns = {"core", "node", "template", "core"},
    .unknown_rules = "the defaults and limits of the job template",
    .joiner = ":",
    .specs = specs,
    .read_words = read_words,
    .interpret = sc_hpc_pack_interpret,
    .is_windows_command = TRUE,
    .job_file_option = "/jobfile",
    .is_job_file = sc_job_xml_is,
    .read_job_file = sc_job_xml_read,
};
