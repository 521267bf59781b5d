/* The benchmark's inputs. The same sizes always give the same files. */
#pragma once

#include <glib.h>

typedef struct {
    int hosts, queues, limits;
    gboolean all_differ; /* in their memory; otherwise there are eight models */
} Sizes;

/* LSF's files and a snapshot, in `folder`, which is made. */
void generate_cluster(const char *folder, Sizes sizes);
/* Mixed requests to such a cluster, one a line. */
void generate_pack(const char *path, Sizes sizes, int lines);
/* Output of bjobs -p -l. */
void generate_pending_jobs(const char *path, Sizes sizes, int jobs);
void generate_file(const char *path, const char *text);
