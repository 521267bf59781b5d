/* The string of -gpu, GPU_REQ and LSB_GPU_REQ: a lone "-", or key=value items joined by ":". */
#pragma once

#include "resreq/gpu_keys.h"
#include "resreq/tree.h"

typedef struct {
    const ScSource *source;
    /* Each value as slotcalc takes it, and where it was written. `text` is NULL if it is absent. */
    ScName values[SC_GPU_KEYS];
    gboolean only_defaults; /* it is "-", or empty */
} ScGpuString;

/* `source` must live as long as `diags->arena`, which owns the result. It is not known which
 * spellings bsub refuses, so each mistake is a warning, and the string is taken as it was probably
 * meant. `error` is set if a number is past one of slotcalc's limits. */
const ScGpuString *sc_gpu_string_parse(const ScSource *source, ScDiags *diags, GError **error);
/* The items of `string` in the order of the keys, or "" if it has none. */
const char *sc_gpu_string_text(ScArena *arena, const ScGpuString *string);
/* The text of `string` as it was written, but with `value` for `key`. A NULL `value` removes the
 * key. `string` is NULL for a job without -gpu. */
const char *sc_gpu_string_with(ScArena *arena, const ScGpuString *string, ScGpuKey key,
                               const char *value);

/* The reservation of SC_GPUS that `string` stands for. The location of its amount is that of the
 * digits of num, and has no source if the count is the default. */
ScUse *sc_gpu_string_use(ScArena *arena, const ScGpuString *string);
