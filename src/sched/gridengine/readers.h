/* The readers of Grid Engine's output. */
#pragma once

#include "read/commands/command_reader.h"
#include "sched/derive.h"
#include "sched/record.h"

/* Its kinds of record. It may use the numbers 8 to 15. Those from qconf have qconf's own keys. */
#define SC_GRID_ENGINE_KINDS ((ScKinds)0xff00 << SC_FIRST_NON_LSF_KIND)
#define SC_REC_GRID_HOST SC_FOREIGN_KIND(8)   /* qhost, in the keys of SC_REC_HOST_SIZE */
#define SC_REC_ENVIRONMENT SC_FOREIGN_KIND(9) /* qconf -sp */
#define SC_REC_GRID_QUEUE SC_FOREIGN_KIND(10) /* qconf -sq */
#define SC_REC_GRID_EXEC SC_FOREIGN_KIND(11)  /* qconf -se */
#define SC_REC_GRID_GROUP SC_FOREIGN_KIND(12) /* qconf -shgrp */
/* A row of qconf -sc: name shortcut type relop requestable consumable default. */
#define SC_REC_GRID_COMPLEX SC_FOREIGN_KIND(13)
/* A whole list of names. Each is a field whose key is qconf's option: -sql, -spl or -srqs. The
 * first field has an empty value, so that a list without names is a record too. */
#define SC_REC_GRID_NAMES SC_FOREIGN_KIND(14)

/* For the table in load/readers.c. They are in gridengine_cluster. */
ScOutputReader sc_read_qhost;
ScOutputTest sc_starts_qconf_object, sc_starts_qconf_names;
ScOutputReader sc_read_qconf_object, sc_read_qconf_names, sc_read_qconf_complexes;

/* Each returns TRUE if the line belongs to a job. They are in gridengine_jobs. The ended jobs that
 * qacct -j lists. */
gboolean sc_read_qacct_line(ScForeignListing *in, const char *text);
/* The jobs of qstat and qstat -j. */
gboolean sc_read_qstat_line(ScForeignListing *in, const char *text);
/* If the line is a message with which qsub refuses a job, returns the cause in it; else NULL. */
const char *sc_qsub_refusal(const char *text);
