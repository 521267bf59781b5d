/* The resources that every LSF cluster has. */
#pragma once

#include <glib.h>

typedef enum {
    SC_BUILTIN_LOAD,   /* changes with the load, and can be reserved */
    SC_BUILTIN_STATIC, /* a fixed number */
    SC_BUILTIN_STRING,
    SC_BUILTIN_SLOTS,
    SC_BUILTIN_GPU,
} ScBuiltinKind;

/* Which setting gives the unit of a bare amount. */
typedef enum { SC_MEASURE_PLAIN, SC_MEASURE_MEMORY, SC_MEASURE_DISK } ScMeasure;

typedef struct {
    const char *name;
    ScBuiltinKind kind;
    ScMeasure measure;
} ScBuiltin;

/* Finds a resource by its name or an alias. Returns NULL for one that a cluster defines itself. */
const ScBuiltin *sc_builtin_find(const char *name);
/* `name`, with an alias resolved. */
const char *sc_builtin_canonical(const char *name);
gboolean sc_builtin_is_string(const char *name);
ScMeasure sc_builtin_measure(const char *name);
/* Whether it is one of the resources by which jobs reserved GPUs before LSF had -gpu. */
gboolean sc_is_older_gpu_resource(const char *name);
/* The name of the `index`-th, or NULL past the last. */
const char *sc_builtin_name(guint index);
/* The built-in name that `name` is very probably a typo for, or NULL. */
const char *sc_builtin_meant(const char *name);

/* Whether two values of a string resource may name the same thing: host names match in any letter
 * case, with or without their domain. */
gboolean sc_value_matches(const char *resource, const char *a, const char *b);
