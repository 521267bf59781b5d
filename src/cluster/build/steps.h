/* The steps that build a state. Most are in the file of their name, here or in cluster/hosts.
 * build.c gives their order. */
#pragma once

#include "cluster/build/entry.h"

void sc_build_settings(ScBuilder *builder);
void sc_build_hosts(ScBuilder *builder);
void sc_build_host_specs(ScBuilder *builder);
void sc_build_host_groups(ScBuilder *builder);
void sc_build_host_pools(ScBuilder *builder);
void sc_build_cpu_factors(ScBuilder *builder);
void sc_build_batch_hosts(ScBuilder *builder);
void sc_build_host_gpus(ScBuilder *builder);
void sc_build_resources(ScBuilder *builder);
void sc_build_shown_resources(ScBuilder *builder);
void sc_build_users(ScBuilder *builder);
void sc_build_queues(ScBuilder *builder);
void sc_build_slot_pools(ScBuilder *builder);
void sc_build_limits(ScBuilder *builder);
void sc_build_keywords(ScBuilder *builder);
void sc_build_usage(ScBuilder *builder);
void sc_build_sources(ScBuilder *builder);
void sc_fold_limits(ScBuilder *builder);
void sc_build_alike_hosts(ScBuilder *builder);
