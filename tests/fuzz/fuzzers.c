/* libFuzzer's entry points. The name of the program chooses the target. */
#include "targets.h"

#include "base/file.h"

#include <stdint.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

typedef struct {
    const char *name;
    Target *read, *judge;
} Row;

static Target run_whole;

static const Row targets[] = {
#define TARGET(name, longest, read, judge) {name, read, judge},
#include "targets.def"
};
static const Row *chosen;

static const Row *target_named(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(targets); i++) {
        if (g_strcmp0(name, targets[i].name) == 0)
            return &targets[i];
    }
    return NULL;
}

/* The file "target" names the target whose kind of input this is. */
static void run_whole(const Input *input)
{
    g_autofree char *name = sc_file_text("target", NULL);
    const Row *row = name ? target_named(g_strchomp(name)) : NULL;
    if (row && row->judge)
        row->judge(input);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    g_autofree char *name = g_path_get_basename(**argv);
    chosen = target_named(name);
    if (!chosen)
        g_error("no fuzz target is named %s", name);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL | G_LOG_LEVEL_WARNING);
    g_unsetenv("SLOTCALC_CLUSTER");
    g_unsetenv("LSF_ENVDIR");
    if (chosen->read == run_whole)
        load_example_clusters();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    chosen->read(sandbox_enter((const char *)data, size));
    sandbox_leave();
    return 0;
}
