/* The readers that output.c chooses among. Its Recogniser says what each pair must do. */
#ifndef SC_READ_COMMANDS_READERS_H
#define SC_READ_COMMANDS_READERS_H

#include "read/commands/form.h"

extern const ScForm sc_lshosts_form, sc_bhosts_form, sc_bqueues_form;

/* A table of any form, or the same as JSON. */
gboolean sc_starts_listing(ScTranscript *in, const ScForm *form);
void sc_read_listing(ScTranscript *in, const ScForm *form);
gboolean sc_starts_json(ScTranscript *in, const ScForm *form);
void sc_read_json(ScTranscript *in, const ScForm *form);

/* bhosts -l. */
gboolean sc_starts_host_block(ScTranscript *in, const ScForm *form);
void sc_read_host_blocks(ScTranscript *in, const ScForm *form);

/* bqueues -l. */
gboolean sc_starts_queue_block(ScTranscript *in, const ScForm *form);
void sc_read_queue_blocks(ScTranscript *in, const ScForm *form);

/* bapp -l is read as the blocks of a queue, with this form. */
extern const ScForm sc_bapp_block_form;

/* busers and the table of bapp are listings. */
extern const ScForm sc_busers_form, sc_bapp_forms[2];
void sc_read_users(ScTranscript *in, const ScForm *form);

/* bugroup and bmgroup. Their forms have no columns; the header is that of the members. */
extern const ScForm sc_bugroup_form, sc_bmgroup_form;
gboolean sc_starts_groups(ScTranscript *in, const ScForm *form);
void sc_read_groups(ScTranscript *in, const ScForm *form);

/* blimits and blimits -c. */
gboolean sc_starts_limit_table(ScTranscript *in, const ScForm *form);
void sc_read_limit_table(ScTranscript *in, const ScForm *form);
gboolean sc_starts_limit_sections(ScTranscript *in, const ScForm *form);
void sc_read_limit_sections(ScTranscript *in, const ScForm *form);

/* bparams, lsid, lsinfo and lsload. */
gboolean sc_starts_parameters(ScTranscript *in, const ScForm *form);
void sc_read_parameters(ScTranscript *in, const ScForm *form);
gboolean sc_starts_identity(ScTranscript *in, const ScForm *form);
gboolean sc_starts_resources(ScTranscript *in, const ScForm *form);
void sc_read_resources(ScTranscript *in, const ScForm *form);
gboolean sc_starts_load(ScTranscript *in, const ScForm *form);
void sc_read_load(ScTranscript *in, const ScForm *form);
/* The value, which does not last, if the current line is "KEY = value"; else NULL. */
const char *sc_read_assignment(ScTranscript *in, const char **key);

/* Grid Engine's qhost and qconf -sp; Slurm's sshare -l and sacctmgr show qos -P. */
gboolean sc_starts_qhost(ScTranscript *in, const ScForm *form);
void sc_read_qhost(ScTranscript *in, const ScForm *form);
gboolean sc_starts_environment(ScTranscript *in, const ScForm *form);
void sc_read_environment(ScTranscript *in, const ScForm *form);
gboolean sc_starts_shares(ScTranscript *in, const ScForm *form);
void sc_read_shares(ScTranscript *in, const ScForm *form);
gboolean sc_starts_qos(ScTranscript *in, const ScForm *form);
void sc_read_qos(ScTranscript *in, const ScForm *form);

/* lshosts -T and bhosts -aff. */
gboolean sc_starts_tree(ScTranscript *in, const ScForm *form);
void sc_read_trees(ScTranscript *in, const ScForm *form);
/* Reads the tree of `host` if one without a name begins here, as in bhosts -l -aff. */
gboolean sc_read_nameless_tree(ScTranscript *in, const char *host);

#endif
