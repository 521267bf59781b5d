/* Chooses among the files found: one cluster's, and one copy of each. */
#pragma once

#include "read/config/scan.h"

typedef struct {
    ScScan *scan;
    ScList found;         /* ScFoundFile */
    const char *home;     /* the directory of lsf.conf, or else the one that was searched */
    const ScRecord *conf; /* NULL if no lsf.conf was read */
    const char *cluster;  /* NULL if no file names one */
} ScConfigSearch;

/* A setting of lsf.conf; NULL if it is unset or empty. */
const ScField *sc_search_setting(const ScConfigSearch *search, const char *name);

/* Sets `search->cluster`. If several choices are equally good, this function and the next take the
 * first by name and add a read error. */
void sc_choose_cluster(ScConfigSearch *search);
/* NULL if there is no such file. */
const ScFoundFile *sc_choose_file(const ScConfigSearch *search, ScConfigFile file);
