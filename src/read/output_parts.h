/* The readers that output.c chooses among. Its Recogniser says what each pair must do. */
#ifndef SC_READ_OUTPUT_PARTS_H
#define SC_READ_OUTPUT_PARTS_H

#include "read/output_form.h"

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

/* lshosts -T and bhosts -aff. */
gboolean sc_starts_tree(ScTranscript *in, const ScForm *form);
void sc_read_trees(ScTranscript *in, const ScForm *form);
/* Reads the tree of `host` if one without a name begins here, as in bhosts -l -aff. */
gboolean sc_read_nameless_tree(ScTranscript *in, const char *host);

#endif
