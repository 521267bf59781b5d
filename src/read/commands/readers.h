/* The recognisers and readers of the output of LSF's commands, for the table in load/readers.c. */
#pragma once

#include "read/commands/form.h"

/* output.c: reads every part of `text` that one of the `readers` recognises, and returns how many
 * parts that was. `name` is the file name to show. Neither string is needed after the call. */
guint sc_read_commands(const ScCommandReader *readers, ScRecords *records, const char *text,
                       const char *name, ScRank rank);

/* listing.c and json.c: output with one row, or one JSON record, for each host, queue or user. */
ScOutputTest sc_starts_listing, sc_starts_json;
ScOutputReader sc_read_listing, sc_read_json;

/* hosts.c: lshosts, bhosts and bhosts -l. */
extern const ScForm sc_lshosts_form, sc_bhosts_form;
ScOutputTest sc_starts_host_block, sc_starts_unused_host_table;
ScOutputReader sc_read_host_blocks;
ScOutputTest sc_starts_gpu_block;
ScOutputReader sc_read_gpu_blocks;

/* gpus.c: lshosts -gpu, bhosts -gpu, lsload -gpu and lsload -gpuload. */
extern const ScForm sc_lshosts_gpu_form, sc_bhosts_gpu_form, sc_lsload_gpu_form;
ScOutputTest sc_starts_gpu_listing;
ScOutputReader sc_read_gpu_listing;
/* If lines about GPUs begin here in the block of the host `name`, reads them into `record`, which
 * is made if it is NULL. */
gboolean sc_read_gpu_details(ScTranscript *in, const char *name, ScRecord **record);

/* topology.c: lshosts -T and bhosts -aff. */
ScOutputTest sc_starts_tree;
ScOutputReader sc_read_trees;
/* Reads the tree of `host` if a tree without a name begins here, as it does in bhosts -l -aff. */
gboolean sc_read_nameless_tree(ScTranscript *in, const char *host);

/* queues.c and queue_block.c: bqueues, bqueues -l and bapp -l. */
extern const ScForm sc_bqueues_form, sc_bapp_block_form;
ScOutputTest sc_starts_queue_block;
ScOutputReader sc_read_queue_blocks;

/* users_and_groups.c: busers, bugroup, bmgroup and the table of bapp. */
extern const ScForm sc_busers_form, sc_bugroup_form, sc_bmgroup_form, sc_bapp_forms[2];
ScOutputTest sc_starts_groups;
ScOutputReader sc_read_users, sc_read_groups;

/* limits.c: blimits and blimits -c. */
ScOutputTest sc_starts_limit_table, sc_starts_limit_sections;
ScOutputReader sc_read_limit_table, sc_read_limit_sections;

/* shared_resources.c: lshosts -s and lsload -s; bhosts -s. */
ScOutputReader sc_read_shared_values, sc_read_shared_use;

/* system.c: lsid, bparams, lsinfo and lsload. */
ScOutputTest sc_starts_peer_name, sc_starts_parameters;
ScOutputReader sc_read_peer_name, sc_read_parameters, sc_read_resources, sc_read_load;
/* If the current line is "KEY = value", returns the value, which is valid until the position
 * changes. Otherwise returns NULL. */
const char *sc_read_assignment(ScTranscript *in, const char **key);

/* Like sc_read_listing, but may leave out the rows whose names are not in `wanted`, unless that is
 * NULL. The names must not be truncated, and all other columns must hold figures. */
void sc_read_listing_of(ScTranscript *in, const ScForm *form, GHashTable *wanted);
