/* The table of query commands. To read a new command, add a row here. */
#include "load/readers.h"

#include "read/commands/readers.h"
#include "sched/gridengine/readers.h"
#include "sched/jobs.h"
#include "sched/slurm/readers.h"
#include "sched/slurm_cluster/readers.h"
#include "sched/slurm_limits/sacctmgr.h"

/* The first row that recognises a line reads it, so the tables that share columns with those of
 * lshosts and bhosts come before them. A snapshot holds the output in the order of the rows.
 * -w keeps names whole, and -X lists each host of a condensed group. -alloc counts slots, which
 * limits are about, and not tasks. busers shows a user's groups only when it is asked for all. */
// clang-format off
const ScCommandReader sc_command_readers[] = {
    {"lsid",    "",      .header = "My cluster name is", .dispensable = TRUE},
    {"lsid",    NULL,    sc_starts_peer_name, .read = sc_read_peer_name},
    {"lsinfo",  "-w|",   .header = "RESOURCE_NAME TYPE ORDER", .read = sc_read_resources,
                         .same_as = SC_KIND(SC_REC_RESOURCE)},
    /* Many clusters have no GPUs, or do not know these options. */
    {"lshosts", "-gpu -w",
                         sc_starts_gpu_listing, sc_read_gpu_listing, .form = &sc_lshosts_gpu_form,
                         .dispensable = TRUE},
    {"lsload",  "-gpuload -w",
                         sc_starts_gpu_listing, sc_read_gpu_listing, .form = &sc_lsload_gpu_form,
                         .dispensable = TRUE},
    {"bhosts",  "-gpu -w",
                         sc_starts_gpu_listing, sc_read_gpu_listing, .form = &sc_bhosts_gpu_form,
                         .dispensable = TRUE},
    {"bhosts",  "-o 'HOST_NAME ngpus ngpus_excl_avail ngpus_shared_avail' -X", .dispensable = TRUE},
    {"bhosts",  NULL,    sc_starts_gpu_block, sc_read_gpu_blocks, .form = &sc_bhosts_gpu_form},
    {"bhosts",  NULL,    .starts = sc_starts_unused_host_table},
    {"lsload",  "-w",    .header = "HOST_NAME status r15s", .read = sc_read_load,
                         .dispensable = TRUE},
    {"lshosts", "-w",    sc_starts_listing, sc_read_listing, .form = &sc_lshosts_form,
                         .never_empty = TRUE},
    {"lshosts", "-o 'HOST_NAME nprocs ncores nthreads maxtmp'", .peers_lack = TRUE},
    {"bhosts",  "-w -X -alloc|-w -X|-w",
                         sc_starts_listing, sc_read_listing, .form = &sc_bhosts_form,
                         .never_empty = TRUE},
    {"bhosts",  NULL,    sc_starts_host_block, sc_read_host_blocks, .form = &sc_bhosts_form},
    {"bhosts",  "-aff",  sc_starts_tree, .read = sc_read_trees, .peers_lack = TRUE},
    {"lshosts", "-s",    .header = "RESOURCE VALUE LOCATION", .read = sc_read_shared_values,
                         .option = "-s", .dispensable = TRUE},
    {"bhosts",  "-s",    .header = "RESOURCE TOTAL RESERVED LOCATION", .read = sc_read_shared_use,
                         .option = "-s", .dispensable = TRUE},
    {"bmgroup", "-w",    sc_starts_groups, sc_read_groups, .form = &sc_bmgroup_form,
                         .same_as = SC_KIND(SC_REC_HOST_GROUP)},
    {"bqueues", NULL,    sc_starts_listing, sc_read_listing, .form = &sc_bqueues_form},
    {"bqueues", "-l -alloc|-l",
                         sc_starts_queue_block, sc_read_queue_blocks, .form = &sc_bqueues_form,
                         .never_empty = TRUE},
    {"bapp",    NULL,    sc_starts_listing, sc_read_listing, .form = &sc_bapp_forms[0]},
    {"bapp",    NULL,    sc_starts_listing, sc_read_listing, .form = &sc_bapp_forms[1]},
    {"bapp",    "-l",    sc_starts_queue_block, sc_read_queue_blocks, .form = &sc_bapp_block_form,
                         .same_as = SC_KIND(SC_REC_APPLICATION), .peers_lack = TRUE},
    {"bparams", "-a|-l", sc_starts_parameters, .read = sc_read_parameters,
                         .same_as = SC_KIND(SC_REC_PARAMETERS)},
    {"bugroup", "-w",    sc_starts_groups, sc_read_groups, .form = &sc_bugroup_form,
                         .same_as = SC_KIND(SC_REC_USER_GROUP)},
    {"busers",  "-w -alloc|-w",
                         sc_starts_listing, sc_read_users, .form = &sc_busers_form, .one_user = ""},
    {"busers",  .arguments = "-w -alloc all|-w all"},
    {"blimits", "-a -w|-w",
                         sc_starts_limit_table, sc_read_limit_table,
                         .one_user = "-u", .all_users = "", .peers_lack = TRUE},
    {"blimits", "-c",    sc_starts_limit_sections, sc_read_limit_sections, .option = "-c",
                         .same_as = SC_KIND(SC_REC_LIMIT), .peers_lack = TRUE},
    /* These are only recognised at prompts. read/jobs reads the output of the first two. */
    {.command = "bjobs"},
    {.command = "bhist"},
    {.command = "bresources"},
    /* Grid Engine and Slurm. */
    {"qhost",   NULL,    .header = "HOSTNAME ARCH NCPU", .read = sc_read_qhost},
    {"qconf",   NULL,    sc_starts_qconf_object, .read = sc_read_qconf_object},
    {"qconf",   NULL,    .header = "#name shortcut type", .read = sc_read_qconf_complexes,
                         .option = "-sc"},
    {"qconf",   NULL,    sc_starts_qconf_names, .read = sc_read_qconf_names},
    {"",        NULL,    sc_starts_sshare, .read = sc_read_sshare},
    {"sacctmgr", NULL,   sc_starts_sacctmgr, .read = sc_read_sacctmgr},
    {"scontrol", NULL,   sc_starts_scontrol_config, .read = sc_read_scontrol_config,
                         .option = "show config"},
    {"scontrol", NULL,   sc_starts_scontrol_block, .read = sc_read_scontrol_blocks,
                         .option = "node nodes partition partitions part -o --oneliner --all -d "
                                   "--details"},
    {"sinfo",   NULL,    sc_starts_sinfo, .read = sc_read_sinfo,
                         .option = "-N -Nl -lN -Nel -Ne -Nla -Nal -e -el -s --Node --long --all "
                                   "--exact --summarize"},
    {0},
};
// clang-format on

guint sc_read_output(ScRecords *records, const char *text, const char *name, ScRank rank)
{
    return sc_read_commands(sc_command_readers, records, text, name, rank);
}

gint64 sc_read_jobs(ScLineStream *stream, ScJobVisitor *visit, void *data, GString *rest,
                    GError **error)
{
    return sc_find_jobs(sc_command_readers, &sc_foreign_job_reader, stream, visit, NULL, data, rest,
                        error);
}

gint64 sc_read_history(ScLineStream *stream, ScJobVisitor *visit, ScDamageVisitor *note_damage,
                       void *data, GError **error)
{
    sc_stream_allow_nul(stream);
    return sc_find_jobs(sc_command_readers, &sc_foreign_job_reader, stream, visit, note_damage,
                        data, NULL, error);
}
