/* Chooses among the files found: one cluster's, and one copy of each. */
#ifndef SC_READ_CONFIG_CHOOSE_H
#define SC_READ_CONFIG_CHOOSE_H

#include "read/config/scan.h"

typedef struct {
    ScScan *scan;
    ScList found;         /* ScFoundFile */
    const char *home;     /* the directory of lsf.conf, or else the one that was searched */
    const ScRecord *conf; /* NULL if no lsf.conf was read */
    const char *cluster;  /* NULL if no file names one */
} ScSearch;

/* A setting of lsf.conf; NULL if it is unset or empty. */
const ScField *sc_search_setting(const ScSearch *search, const char *name);

/* Sets `search->cluster`. Where the files leave a choice, each takes the first by name and records
 * a problem. */
void sc_choose_cluster(ScSearch *search);
/* NULL if there is no such file. */
const ScFoundFile *sc_choose_file(const ScSearch *search, ScConfigFile file);

#endif
