/* The keys of a request for GPUs: which values each takes, and what they mean. */
#pragma once

#include "resreq/gpu.h"

typedef enum {
    SC_GPU_NUM,
    SC_GPU_MODE,
    SC_GPU_MPS,
    SC_GPU_J_EXCLUSIVE,
    /* The keys from here on need LSB_GPU_NEW_SYNTAX=extend. */
    SC_GPU_GMODEL,
    SC_GPU_GMEM,
    SC_GPU_GTILE,
    SC_GPU_GLINK,
    SC_GPU_NVLINK,
    SC_GPU_MIG,
    SC_GPU_GVENDOR,
    SC_GPU_AFF,
    SC_GPU_BLOCK,
    SC_GPU_GPACK,
    SC_GPU_KEYS
} ScGpuKey;

/* In the order of ScGpuKey, and ending in NULL. */
extern const char *const sc_gpu_key_names[];

/* The key that `word` is or was probably meant to be, or SC_GPU_KEYS. */
ScGpuKey sc_gpu_key_meant(ScArena *arena, const char *word);
/* What `key` takes, as the rest of a sentence: "yes or no". */
const char *sc_gpu_key_takes(ScArena *arena, ScGpuKey key);
/* Returns text equal to `value` if that is valid for `key`. Otherwise returns the valid value that
 * was probably meant, or NULL. */
const char *sc_gpu_value_meant(ScArena *arena, ScGpuKey key, const char *value);
/* Adds what a valid value demands to `need`. */
void sc_gpu_need_add(ScArena *arena, ScGpuNeed *need, ScGpuKey key, const char *value);
