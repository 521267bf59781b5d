#include "resreq/names.h"

#include "base/text.h"

#include <string.h>

/* The row of a resource whose values have no unit. */
// clang-format off
#define PLAIN(name, kind) {name, SC_BUILTIN_##kind, SC_MEASURE_PLAIN}
static const ScBuiltin builtins[] = {
    {"mem", SC_BUILTIN_LOAD, SC_MEASURE_MEMORY},
    PLAIN("type", STRING),
    {"swp", SC_BUILTIN_LOAD, SC_MEASURE_MEMORY},
    {"tmp", SC_BUILTIN_LOAD, SC_MEASURE_DISK},
    PLAIN("hname", STRING), PLAIN("model", STRING), PLAIN("status", STRING),
    PLAIN("r15s", LOAD), PLAIN("r1m", LOAD), PLAIN("r15m", LOAD), PLAIN("ut", LOAD),
    PLAIN("pg", LOAD), PLAIN("ls", LOAD), PLAIN("io", LOAD), PLAIN("it", LOAD),
    {"maxmem", SC_BUILTIN_STATIC, SC_MEASURE_MEMORY},
    {"maxswp", SC_BUILTIN_STATIC, SC_MEASURE_MEMORY},
    {"maxtmp", SC_BUILTIN_STATIC, SC_MEASURE_DISK},
    PLAIN("cpuf", STATIC), PLAIN("rexpri", STATIC), PLAIN("ncpus", STATIC), PLAIN("ndisks", STATIC),
    PLAIN("nprocs", STATIC), PLAIN("ncores", STATIC), PLAIN("nthreads", STATIC),
    PLAIN("server", STATIC),
    PLAIN("slots", SLOTS), PLAIN("maxslots", SLOTS),
    PLAIN("ngpus", GPU), PLAIN("ngpus_physical", GPU),
};
// clang-format on

/* Common typos. They are listed one by one, because clusters define similar names such as vmem. */
static const char *const typos[][2] = {
    {"memory", "mem"},     {"men", "mem"},
    {"mme", "mem"},        {"emm", "mem"},
    {"meme", "mem"},       {"memm", "mem"},
    {"ram", "mem"},        {"temp", "tmp"},
    {"tpm", "tmp"},        {"hostname", "hname"},
    {"host", "hname"},     {"ncpu", "ncpus"},
    {"max_mem", "maxmem"}, {"tpye", "type"},
    {"modle", "model"},    {"ngpu_physical", "ngpus_physical"},
    {NULL, NULL},
};

const char *sc_builtin_canonical(const char *name)
{
    static const char *const aliases[][2] = {{"swap", "swp"},  {"idle", "it"}, {"login", "ls"},
                                             {"logins", "ls"}, {"cpu", "r1m"}, {NULL, NULL}};
    return sc_text_lookup(aliases, name, name);
}

const ScBuiltin *sc_builtin_find(const char *name)
{
    const char *canonical = sc_builtin_canonical(name);
    for (gsize i = 0; i < G_N_ELEMENTS(builtins); i++) {
        if (sc_text_is(builtins[i].name, canonical))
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

gboolean sc_is_older_gpu_resource(const char *name)
{
    static const char *const names[] = {"ngpus_excl_p", "ngpus_excl_t", "ngpus_shared", NULL};
    return g_strv_contains(names, name);
}

const char *sc_builtin_name(guint index)
{
    return index < G_N_ELEMENTS(builtins) ? builtins[index].name : NULL;
}

const char *sc_builtin_meant(const char *name)
{
    if (sc_builtin_find(name))
        return NULL;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const ScBuiltin *builtin = strlen(name) > 2 ? sc_builtin_find(lower) : NULL;
    return sc_text_lookup(typos, lower,
                          builtin && g_str_equal(builtin->name, lower) ? builtin->name : NULL);
}

gboolean sc_value_matches(const char *resource, const char *a, const char *b)
{
    if (strcmp(resource, "hname") != 0)
        return g_ascii_strcasecmp(a, b) == 0;
    for (; *a && g_ascii_tolower(*a) == g_ascii_tolower(*b); a++)
        b++;
    return (!*a && (!*b || *b == '.')) || (!*b && *a == '.');
}
