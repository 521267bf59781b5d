/* The functions that targets.def names. */
#pragma once

#include "sandbox.h"

#include "cluster/cluster.h"
#include "esub/changes.h"
#include "request/request.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef void Target(const Input *input);

/* parsers.c: these only read. */
Target read_resreq, read_bsub, read_foreign, read_values, read_hook, read_ticket, read_history,
    read_output, read_config;

/* The steps of reading that whole.c takes too. Those that give a pointer give NULL on an error. */
ScRequest *request_of(const char *const *words);
gboolean is_pack(const Input *input);
gboolean is_foreign(const Input *input);
ScChangedJob hook_job(ScArena *arena, const Input *input);
const char *config_path(void);
ScCluster *cluster_of_config(const Input *input);

/* whole.c: these also evaluate, and inspect the reports. */
Target judge_resreq, judge_bsub, judge_foreign, judge_values, judge_hook, judge_jobs, judge_output,
    judge_config;
/* Call it once, before any of those. */
void load_example_clusters(void);
