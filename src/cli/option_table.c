#include "cli/option_table.h"

#include <stddef.h>

const ScModeSpec sc_modes[SC_MODES] = {
    [SC_MODE_CHECK] =
        {.head = "usage: slotcalc [OPTIONS] [bsub] [BSUB-OPTIONS] [COMMAND... | SCRIPT | -]\n"
                 "       slotcalc [OPTIONS] sbatch|qsub|job submit ARGS...\n"
                 "       slotcalc [OPTIONS] -pack FILE\n"
                 "       slotcalc [OPTIONS] [BSUB-OPTIONS] --each SCRIPT...\n"
                 "\n"
                 "Counts the slots and memory of an LSF job, and says whether it can ever start.\n"
                 "Write slotcalc in place of bsub, or before it. Nothing is submitted.\n",
         .tail = "Exit status: 0 fits, waits or unchecked; 1 never; 2 rejected; 3 an error.\n"
                 "\n"
                 "Example:\n"
                 "  slotcalc --limit 16 -n 4 -R 'affinity[core(6)]'\n"},
    [SC_MODE_WHY] =
        {.name = "why",
         .summary = "explain a job that was refused, is pending or has ended",
         .head = "usage: slotcalc why [OPTIONS] [JOBID... | FILE... | -]\n"
                 "       slotcalc why [OPTIONS] [-u USER] [-q QUEUE]\n"
                 "\n"
                 "Explains jobs that were submitted, and says what to change. Give job numbers,\n"
                 "or a text such as a mail with the output of bjobs -l. With neither, it explains\n"
                 "your own pending jobs. No job is changed.\n",
         .tail = "Exit status: 0 fits, waits or unchecked; 1 never; 2 rejected; 3 an error.\n"
                 "\n"
                 "Examples:\n"
                 "  slotcalc why 5001\n"
                 "  slotcalc why --reply ticket.txt\n"},
    [SC_MODE_CONFIG] =
        {.name = "--check-config",
         .summary = "find faults in the cluster's configuration",
         .head = "usage: slotcalc [OPTIONS] --check-config\n"
                 "\n"
                 "Finds faults in LSF's configuration and in slotcalc.conf: wrong names and\n"
                 "keywords, queues and sizes that can never start, and limits without effect.\n",
         .tail = "Exit status: 1 on an error or a warning in the files; 3 if slotcalc could not\n"
                 "do its work; otherwise 0.\n"
                 "\n"
                 "Example:\n"
                 "  slotcalc --cluster /opt/lsf/conf --live --check-config\n"},
    [SC_MODE_REPLAY] =
        {.name = "--replay",
         .summary = "judge finished jobs again, and compare with what LSF did; with --what-if, try "
                    "a new configuration on them",
         .head = "usage: slotcalc [OPTIONS] [--what-if PATH] --replay FILE...\n"
                 "\n"
                 "Judges finished jobs again, and reports those that ran although slotcalc would\n"
                 "stop them, or that got other slots or hosts than it computes. A FILE is\n"
                 "lsb.acct, the output of bacct -l or bhist -l, or the report in a job's output.\n"
                 "The FILE - is standard input.\n",
         .tail = "Exit status: 1 if a job disagrees or is newly stuck; 3 an error; otherwise 0.\n"
                 "\n"
                 "Example:\n"
                 "  bacct -u all -l | slotcalc --replay -\n"},
    [SC_MODE_SNAPSHOT] =
        {.name = "snapshot",
         .summary = "save what LSF's query commands print",
         .head = "usage: slotcalc snapshot [--output FILE]\n"
                 "\n"
                 "Runs LSF's query commands, such as bhosts and bqueues, and prints their output.\n"
                 "With that text, slotcalc can check jobs without asking LSF.\n",
         .tail = "Example:\n"
                 "  slotcalc snapshot --output today.snapshot\n"
                 "  slotcalc --cluster today.snapshot -n 64\n"},
    [SC_MODE_ESUB] =
        {.name = "esub",
         .summary = "LSF's submission hook",
         .head = "usage: slotcalc esub [--check]\n"
                 "\n"
                 "LSF's submission hook, installed as the link esub.slotcalc. When a job can\n"
                 "never start, it warns the user or stops the job. Its settings are in\n"
                 "$LSF_ENVDIR/slotcalc.conf.\n",
         .tail = "See slotcalc-esub(8) and slotcalc.conf(5).\n"},
    [SC_MODE_QUEUES] =
        {.name = "--queues",
         .summary = "the largest job that you can run in each queue",
         .head = "usage: slotcalc [OPTIONS] --queues [BSUB-OPTIONS]\n"
                 "\n"
                 "Shows the most slots, memory, GPUs and run time that one job can have in each\n"
                 "queue. -q chooses queues. Options such as -P and -app hold for every job.\n",
         .tail = "Exit status: 3 if no queue is known, or on another error; otherwise 0.\n"
                 "\n"
                 "Examples:\n"
                 "  slotcalc --queues\n"
                 "  slotcalc --queues --explain -q long\n"},
};

enum {
    CHECK = 1 << SC_MODE_CHECK,
    WHY = 1 << SC_MODE_WHY,
    CONFIG = 1 << SC_MODE_CONFIG,
    REPLAY = 1 << SC_MODE_REPLAY,
    SNAPSHOT = 1 << SC_MODE_SNAPSHOT,
    ESUB = 1 << SC_MODE_ESUB,
    QUEUES = 1 << SC_MODE_QUEUES,
    EVERY = (1 << SC_MODES) - 1,
};

#define FLAG(field) SC_STORE_FLAG, offsetof(ScOptions, field)
#define TEXT(field) SC_STORE_TEXT, offsetof(ScOptions, field)

const ScOwnOption sc_own_options[] = {
    {"--cluster", "PATH", CHECK | WHY | QUEUES | CONFIG | REPLAY, SC_STORE_CLUSTER,
     .help = "LSF's configuration, or saved output of its commands; can be repeated (default: "
             "$SLOTCALC_CLUSTER, else $LSF_ENVDIR)",
     .heading = "What to check against"},
    {"--live", NULL, CHECK | WHY | QUEUES | CONFIG | REPLAY, FLAG(live),
     .help = "also run LSF's query commands, such as bhosts"},
    {"--hosts", "SPEC", CHECK | WHY | QUEUES | CONFIG | REPLAY, SC_STORE_CLUSTER,
     .help = "made-up hosts in place of the cluster's, such as "
             "count=10,sockets=2,cores=12,threads=2,mem=256G,gpus=4"},
    {"--limit", "N", CHECK | WHY | QUEUES | REPLAY, SC_STORE_CLUSTER,
     .help = "a limit on each user's slots"},
    {"--set", "KEY=VALUE", CHECK | WHY | QUEUES | CONFIG | REPLAY, SC_STORE_CLUSTER,
     .help = "a setting of lsf.conf or lsb.params; can be repeated"},
    {"--user", "NAME", CHECK | QUEUES, TEXT(user), .help = "whose job it is (default: yours)",
     .noun = "name"},
    {"--user", "NAME", WHY, TEXT(user), .help = "whose job it is, if the text does not say",
     .noun = "name"},
    {"--at", "TIME", CHECK | WHY | QUEUES, TEXT(at),
     .help = "time of the check, such as 2026-03-02T14:00 (default: now)"},

    {"-u", "USER", WHY, SC_STORE_NOTHING,
     .help = "the jobs of this user (default: yours); all for everyone's",
     .heading = "Which jobs to ask bjobs for"},
    {"-q", "QUEUE", WHY, SC_STORE_NOTHING, .help = "only the jobs in this queue"},

    {"--queues", NULL, QUEUES, SC_STORE_MODE, .help = "every queue, or those that -q names",
     .heading = "Which queues to show"},
    {"--replay", NULL, REPLAY, SC_STORE_MODE, .help = "the files of finished jobs follow",
     .heading = "Which jobs to judge"},
    {"--what-if", "PATH", REPLAY, TEXT(what_if),
     .help = "report the jobs that a proposed configuration would stop or free; a FILE may then be "
             "the output of bjobs -l",
     .noun = "directory or file"},

    {"--reply", NULL, WHY, FLAG(reply), .help = "an answer that a helpdesk can send to the user",
     .heading = "What to print"},
    {"--audit", NULL, WHY, FLAG(audit),
     .help = "the running jobs on which slotcalc and LSF disagree"},
    {"--each", NULL, CHECK, FLAG(each),
     .help = "one report on many scripts, with the same problems together"},
    {"--json", NULL, CHECK | WHY, FLAG(json), .help = "one JSON object for each job"},
    {"--print", "FIELD", CHECK | WHY, TEXT(field),
     .help = "only one value of the JSON, such as slots.min"},
    {"--explain", NULL, CHECK | WHY, FLAG(explain),
     .help = "also the rules and facts that the verdict rests on"},
    {"--json", NULL, QUEUES, FLAG(json), .help = "one JSON object for each queue"},
    {"--explain", NULL, QUEUES, FLAG(explain), .help = "also the limit that sets each figure"},
    {"--json", NULL, REPLAY, FLAG(json),
     .help = "one JSON object for each job that is reported, and then a summary"},
    {"--explain", NULL, REPLAY, FLAG(explain),
     .help = "also the full report on the first job of each cause; not with --what-if"},
    {"--json", NULL, CONFIG, FLAG(json), .help = "one JSON object with all findings"},
    {"--explain", NULL, CONFIG, FLAG(explain), .help = "also what each note assumes"},
    {"--color", "WHEN", CHECK | WHY | QUEUES | CONFIG | REPLAY, SC_STORE_COLOR,
     .help = "auto, always or never"},
    {"--output", "FILE", SNAPSHOT, TEXT(output), .help = "replace this file, instead of printing",
     .noun = "file name"},
    {"--check", NULL, ESUB, SC_STORE_NOTHING,
     .help = "the settings, what was and was not read, the order of the esubs and the age of the "
             "snapshot"},
    {"--check-config", NULL, CONFIG, SC_STORE_MODE,
     .help = "the faults, each with its file and line"},
    {"--list", "WHAT", CHECK, TEXT(list), .help = "the names of the queues, fields or options"},
    {"--help", NULL, EVERY, FLAG(help), .help = "this text"},
    {"--version", NULL, CHECK, FLAG(version), .help = "the version"},
    {0},
};
