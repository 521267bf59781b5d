#include "resreq/names.h"

#include <string.h>

static const ScBuiltin builtins[] = {
    {"mem", SC_BUILTIN_LOAD, SC_MEASURE_MEMORY},
    {"type", SC_BUILTIN_STRING, SC_MEASURE_PLAIN},
    {"swp", SC_BUILTIN_LOAD, SC_MEASURE_MEMORY},
    {"tmp", SC_BUILTIN_LOAD, SC_MEASURE_DISK},
    {"hname", SC_BUILTIN_STRING, SC_MEASURE_PLAIN},
    {"model", SC_BUILTIN_STRING, SC_MEASURE_PLAIN},
    {"status", SC_BUILTIN_STRING, SC_MEASURE_PLAIN},
    {"r15s", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"r1m", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"r15m", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"ut", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"pg", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"ls", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"io", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"it", SC_BUILTIN_LOAD, SC_MEASURE_PLAIN},
    {"maxmem", SC_BUILTIN_STATIC, SC_MEASURE_MEMORY},
    {"maxswp", SC_BUILTIN_STATIC, SC_MEASURE_MEMORY},
    {"maxtmp", SC_BUILTIN_STATIC, SC_MEASURE_DISK},
    {"cpuf", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"rexpri", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"ncpus", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"ndisks", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"nprocs", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"ncores", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"nthreads", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"server", SC_BUILTIN_STATIC, SC_MEASURE_PLAIN},
    {"slots", SC_BUILTIN_SLOTS, SC_MEASURE_PLAIN},
    {"maxslots", SC_BUILTIN_SLOTS, SC_MEASURE_PLAIN},
    {"ngpus", SC_BUILTIN_GPU, SC_MEASURE_PLAIN},
    {"ngpus_physical", SC_BUILTIN_GPU, SC_MEASURE_PLAIN},
};

typedef struct {
    const char *written, *meant;
} Synonym;

static const Synonym aliases[] = {
    {"swap", "swp"}, {"idle", "it"}, {"login", "ls"}, {"logins", "ls"}, {"cpu", "r1m"},
};

/* Common typos. They are listed one by one, because clusters define similar names such as vmem. */
static const Synonym typos[] = {
    {"memory", "mem"},     {"men", "mem"},
    {"mme", "mem"},        {"emm", "mem"},
    {"meme", "mem"},       {"memm", "mem"},
    {"ram", "mem"},        {"temp", "tmp"},
    {"tpm", "tmp"},        {"hostname", "hname"},
    {"host", "hname"},     {"ncpu", "ncpus"},
    {"max_mem", "maxmem"}, {"tpye", "type"},
    {"modle", "model"},    {"ngpu_physical", "ngpus_physical"},
};

const char *sc_builtin_canonical(const char *name)
{
    for (gsize i = 0; i < G_N_ELEMENTS(aliases); i++) {
        if (strcmp(aliases[i].written, name) == 0)
            return aliases[i].meant;
    }
    return name;
}

const ScBuiltin *sc_builtin_find(const char *name)
{
    const char *canonical = sc_builtin_canonical(name);
    for (gsize i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (strcmp(builtins[i].name, canonical) == 0)
            return &builtins[i];
    }
    return NULL;
}

gboolean sc_builtin_is_string(const char *name)
{
    const ScBuiltin *builtin = sc_builtin_find(name);
    return builtin && builtin->kind == SC_BUILTIN_STRING;
}

ScMeasure sc_builtin_measure(const char *name)
{
    const ScBuiltin *builtin = sc_builtin_find(name);
    return builtin ? builtin->measure : SC_MEASURE_PLAIN;
}

const char *sc_builtin_name(guint index)
{
    return index < G_N_ELEMENTS(builtins) ? builtins[index].name : NULL;
}

const char *sc_builtin_meant(const char *name)
{
    if (sc_builtin_find(name))
        return NULL;
    for (gsize i = 0; i < G_N_ELEMENTS(typos); i++) {
        if (g_ascii_strcasecmp(typos[i].written, name) == 0)
            return typos[i].meant;
    }
    for (gsize i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (strlen(name) > 2 && g_ascii_strcasecmp(builtins[i].name, name) == 0)
            return builtins[i].name;
    }
    return NULL;
}

gboolean sc_value_matches(const char *resource, const char *a, const char *b)
{
    if (strcmp(resource, "hname") != 0)
        return g_ascii_strcasecmp(a, b) == 0;
    for (; *a && g_ascii_tolower(*a) == g_ascii_tolower(*b); a++)
        b++;
    return (!*a && (!*b || *b == '.')) || (!*b && *a == '.');
}
