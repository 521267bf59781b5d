/* The benchmark's inputs. The same sizes give the same files, apart from the snapshot's time and
 * the name of the first user. `hosts` is a multiple of 1,000. */
#pragma once

#include <glib.h>

/* LSF's files and a snapshot, in `folder`, which is made. The hosts are busy and all differ a
 * little. For each 20 of them there are a queue, 10 limits and 40 users. */
void generate_cluster(const char *folder, int hosts);
/* Output of bjobs -u all -p -l on such a cluster. */
void generate_pending_jobs(const char *path, int hosts, int jobs);
/* A file for bsub -pack, with a new request on each line. */
void generate_pack(const char *path, int hosts, int jobs);
/* The cluster's lsb.acct. */
void generate_history(const char *path, int hosts, int jobs);
void generate_file(const char *path, const char *text);
