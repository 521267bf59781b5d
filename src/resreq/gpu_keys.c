#include "resreq/gpu_keys.h"

#include "base/error.h"
#include "base/text.h"
#include "resreq/tree.h"

#include <math.h>
#include <string.h>

const char *const sc_gpu_key_names[] = {"num",     "mode",  "mps",   "j_exclusive", "gmodel",
                                        "gmem",    "gtile", "glink", "nvlink",      "mig",
                                        "gvendor", "aff",   "block", "gpack",       NULL};

static const char *const yes_or_no[] = {"yes", "no", NULL};
static const char *const only_yes[] = {"yes", NULL};
static const char *const modes[] = {"shared", "exclusive_process", NULL};
static const char *const vendors[] = {"nvidia", "amd", NULL};

/* The one of `words` that `word` is, is a synonym of, or is a typo of; or NULL. */
static const char *word_meant(ScArena *arena, const char *word, const char *const *words,
                              const char *const synonyms[][2])
{
    char *lower = sc_arena_own(arena, g_ascii_strdown(word, -1), g_free);
    const char *synonym = sc_text_lookup(synonyms, g_strdelimit(lower, "- ", '_'), lower);
    if (g_strv_contains(words, synonym))
        return synonym;
    return synonym == lower ? sc_text_nearest(lower, words) : NULL;
}

static const char *listed_value(ScArena *arena, const char *value, const char *const *words)
{
    static const char *const synonyms[][2] = {{"y", "yes"},
                                              {"true", "yes"},
                                              {"on", "yes"},
                                              {"1", "yes"},
                                              {"n", "no"},
                                              {"false", "no"},
                                              {"off", "no"},
                                              {"0", "no"},
                                              {"default", "shared"},
                                              {"excl", "exclusive_process"},
                                              {"exclusive", "exclusive_process"},
                                              {"exclusive_thread", "exclusive_process"},
                                              {"node", "host"},
                                              {NULL, NULL}};
    return word_meant(arena, value, words, synonyms);
}

static const char *count_meant(ScArena *arena, const char *value)
{
    static const char *const methods[] = {"task", "host", NULL};
    double count = 0;
    if (!sc_number_scan(&value, &count) || count == 0 || count > (double)SC_MAX_COUNT)
        return NULL;
    const char *number = sc_number_text(arena, ceil(count));
    if (!*value)
        return number;
    const char *method = listed_value(arena, value + strspn(value, "/ "), methods);
    return method ? sc_printf(arena, "%s/%s", number, method) : NULL;
}

static const char *mps_meant(ScArena *arena, const char *value)
{
    static const char *const kinds[] = {"yes", "no", "per_socket", "per_gpu", NULL};
    static const char *const additions[] = {"shared", "share", "nocvd", NULL};
    ScList words = sc_text_split(arena, value, ", ");
    for (guint i = 0; i < words.length; i++) {
        words.items[i] = (char *)listed_value(arena, words.items[i], i ? additions : kinds);
        if (!words.items[i] || (i && strcmp(words.items[0], "no") == 0))
            return NULL;
    }
    return words.length ? sc_list_join(arena, words, ",") : NULL;
}

static const char *memory_meant(ScArena *arena, const char *value)
{
    ScAmount amount = {0};
    if (sc_amount_parse(value, &amount))
        return amount.value <= SC_MAX_AMOUNT ? value : NULL;
    if (!sc_number_scan(&value, &amount.value) || amount.value > SC_MAX_AMOUNT)
        return NULL;
    value += strspn(value, " ");
    if (!sc_unit_parse(value, strlen(value), &amount.unit))
        amount.unit = sc_unit_guess(value, strlen(value));
    return amount.unit == SC_BARE ? NULL : sc_memory_argument(arena, sc_amount_mb(amount, SC_MB));
}

/* The length of the name in a value of gmodel. A size may follow it, after "-" or "#". */
static gsize model_length(const char *value, ScAmount *size)
{
    const char *mark = strchr(value, '#') ? strrchr(value, '#') : strrchr(value, '-');
    if (mark && sc_amount_parse(mark + 1, size) && (size->unit != SC_BARE || *mark == '#'))
        return (gsize)(mark - value);
    *size = (ScAmount){0};
    return strlen(value);
}

/* LSF leaves the blanks out of the name of a model, and writes "_" for "-" and "/". */
static const char *model_meant(ScArena *arena, const char *value)
{
    gsize length = model_length(value, &(ScAmount){0});
    char *name = g_strdelimit(sc_strndup(arena, value, length), "-/", '_');
    name = sc_list_join(arena, sc_text_split(arena, name, SC_BLANKS "'\""), "");
    if (!*name || name[strspn(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_.()")])
        return NULL;
    return sc_printf(arena, "%s%s", name, value + length);
}

static const char *tile_meant(G_GNUC_UNUSED ScArena *arena, const char *value)
{
    gint64 count = 0;
    gboolean evenly = strcmp(value, "!") == 0 || strcmp(value, "'!'") == 0;
    return evenly || (sc_count_parse(value, &count) && count > 0) ? value : NULL;
}

static const char *mig_meant(G_GNUC_UNUSED ScArena *arena, const char *value)
{
    static const char *const sizes[] = {"1",   "2",   "3",   "4",   "7",   "1/1", "2/1",
                                        "2/2", "3/1", "3/2", "3/3", "4/1", "4/2", "4/4",
                                        "7/1", "7/2", "7/3", "7/4", "7/7", NULL};
    return g_strv_contains(sizes, value) ? value : NULL;
}

/* A key takes either one of `words`, or what `meant` accepts and `takes` describes. */
static const struct {
    const char *const *words;
    const char *(*meant)(ScArena *arena, const char *value);
    const char *takes;
} keys[SC_GPU_KEYS] = {
    [SC_GPU_NUM] = {NULL, count_meant, "a whole number above 0, as in 2, 2/host or 2/task"},
    [SC_GPU_MODE] = {.words = modes},
    [SC_GPU_MPS] = {NULL, mps_meant,
                    "no, yes, per_socket or per_gpu, as in yes or yes,shared,nocvd"},
    [SC_GPU_J_EXCLUSIVE] = {.words = yes_or_no},
    [SC_GPU_GMODEL] = {NULL, model_meant,
                       "a model as \"lshosts -gpu -w\" spells it, as in TeslaK80 or TeslaK80-12G"},
    [SC_GPU_GMEM] = {NULL, memory_meant, "an amount of memory, such as 16G"},
    [SC_GPU_GTILE] = {NULL, tile_meant, "the number of GPUs on each socket, or '!'"},
    [SC_GPU_GLINK] = {.words = only_yes},
    [SC_GPU_NVLINK] = {.words = only_yes},
    [SC_GPU_MIG] = {NULL, mig_meant, "a MIG size: 1, 2, 3, 4 or 7, or a pair such as 3/2"},
    [SC_GPU_GVENDOR] = {.words = vendors},
    [SC_GPU_AFF] = {.words = yes_or_no},
    [SC_GPU_BLOCK] = {.words = yes_or_no},
    [SC_GPU_GPACK] = {.words = yes_or_no},
};

ScGpuKey sc_gpu_key_meant(ScArena *arena, const char *word)
{
    static const char *const synonyms[][2] = {
        {"n", "num"},          {"number", "num"},   {"count", "num"},
        {"gpu", "num"},        {"gpus", "num"},     {"ngpus", "num"},
        {SC_GPUS, "num"},      {"mem", "gmem"},     {"memory", "gmem"},
        {"model", "gmodel"},   {"type", "gmodel"},  {"exclusive", "j_exclusive"},
        {"vendor", "gvendor"}, {"affinity", "aff"}, {"gmode", "mode"},
        {NULL, NULL}};
    const char *name = word_meant(arena, word, sc_gpu_key_names, synonyms);
    ScGpuKey key = SC_GPU_NUM;
    while (key < SC_GPU_KEYS && g_strcmp0(name, sc_gpu_key_names[key]) != 0)
        key++;
    return key;
}

const char *sc_gpu_key_takes(ScArena *arena, ScGpuKey key)
{
    return keys[key].words ? sc_text_either(arena, keys[key].words) : keys[key].takes;
}

const char *sc_gpu_value_meant(ScArena *arena, ScGpuKey key, const char *value)
{
    return keys[key].words ? listed_value(arena, value, keys[key].words)
                           : keys[key].meant(arena, value);
}

void sc_gpu_need_add(ScArena *arena, ScGpuNeed *need, ScGpuKey key, const char *value)
{
    gboolean yes = strcmp(value, "yes") == 0;
    switch (key) {
    case SC_GPU_MODE:
        need->exclusive |= strcmp(value, "shared") != 0;
        break;
    case SC_GPU_J_EXCLUSIVE:
        need->exclusive |= yes;
        break;
    case SC_GPU_GMODEL:
        need->model = sc_strndup(arena, value, model_length(value, &need->model_memory));
        break;
    case SC_GPU_GMEM:
        sc_amount_parse(value, &need->memory);
        break;
    case SC_GPU_GTILE:
        if (!sc_count_parse(value, &need->tile))
            need->tile = SC_TILE_BY_HOST;
        break;
    case SC_GPU_GLINK:
    case SC_GPU_NVLINK:
        need->link = TRUE;
        break;
    case SC_GPU_MIG:
        need->mig = value;
        break;
    case SC_GPU_GVENDOR:
        need->vendor = strcmp(value, "amd") == 0 ? SC_AMD : SC_NVIDIA;
        break;
    case SC_GPU_AFF:
    case SC_GPU_BLOCK:
        need->unbound |= yes == (key == SC_GPU_BLOCK);
        break;
    default:
        break;
    }
}
