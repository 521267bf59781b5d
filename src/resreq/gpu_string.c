#include "resreq/gpu_string.h"

#include "base/error.h"
#include "base/text.h"

#include <string.h>

#define KEY_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z "_-"

typedef struct {
    ScArena *arena;
    ScDiags *diags;
    ScGpuString *string;
    ScList items;     /* strings: each item, corrected where that is possible */
    ScList corrected; /* ScDiag: those that `items` correct */
    GError *error;
} Reader;

#define WARN(reader, location, ...)                                                                \
    sc_diag((reader)->diags, SC_WARNING, SC_CODE_BAD_GPU, location, __VA_ARGS__)

/* `word` is what to write in the place of the underlined text, or NULL. */
static void correct(Reader *reader, ScDiag *diag, const char *word)
{
    if (diag->overflow)
        return;
    sc_diag_offer(reader->diags, diag, word);
    sc_list_add(reader->arena, &reader->corrected, diag);
}

static ScLocation trimmed(const ScSource *source, gsize start, gsize end)
{
    while (start < end && g_ascii_isspace(source->text[start]))
        start++;
    while (end > start && g_ascii_isspace(source->text[end - 1]))
        end--;
    return sc_location(source, start, end);
}

static void keep_item(Reader *reader, ScGpuKey key, const char *value, ScLocation location)
{
    ScName *kept = &reader->string->values[key];
    if (!kept->text) {
        *kept = (ScName){value, location};
        sc_list_add(reader->arena, &reader->items,
                    sc_printf(reader->arena, "%s=%s", sc_gpu_key_names[key], value));
        return;
    }
    ScDiag *diag =
        WARN(reader, location, "%s is given twice, which bsub may refuse", sc_gpu_key_names[key]);
    diag->hint = "give it once";
    if (strcmp(kept->text, value) != 0)
        diag->reading = sc_printf(reader->arena, "the first %s counts", sc_gpu_key_names[key]);
    else
        correct(reader, diag, NULL);
}

/* Keeps an item that cannot be corrected in the fix of other mistakes, as it was written. */
static void skip_item(Reader *reader, ScDiag *diag, ScLocation item)
{
    const char *text = sc_location_text(reader->arena, item);
    diag->reading = sc_printf(reader->arena, "LSF ignores %s", sc_text_quote(reader->arena, text));
    sc_list_add(reader->arena, &reader->items, text);
}

static void read_value(Reader *reader, ScGpuKey key, ScLocation location, ScLocation item)
{
    ScArena *arena = reader->arena;
    const char *written = sc_location_text(arena, location);
    const char *meant = sc_gpu_value_meant(arena, key, written);
    if (key == SC_GPU_NUM && !reader->error)
        sc_source_scan_count(arena, location.source, &(const char *){written}, &(gint64){0},
                             &reader->error);
    if (g_strcmp0(meant, written) != 0) {
        ScDiag *diag = WARN(reader, *written ? location : item, "%s takes %s; bsub may refuse this",
                            sc_gpu_key_names[key], sc_gpu_key_takes(arena, key));
        if (key == SC_GPU_NUM && strcmp(written, "0") == 0)
            diag->hint = "a job without GPUs needs no -gpu";
        else if (strchr(written, '$'))
            diag->hint = "variables are not expanded in a #BSUB line or a pack file";
        if (!meant) {
            skip_item(reader, diag, item);
            return;
        }
        correct(reader, diag, meant);
    }
    keep_item(reader, key, meant, location);
}

/* An item without "=": a value that lacks its key, or a key that lacks "=yes". */
static void read_lone_word(Reader *reader, ScLocation item)
{
    static const ScGpuKey by_value[] = {SC_GPU_NUM, SC_GPU_MODE, SC_GPU_GVENDOR, SC_GPU_GMEM};
    ScArena *arena = reader->arena;
    const char *word = sc_location_text(arena, item);
    ScGpuKey key = sc_gpu_key_meant(arena, word);
    const char *value =
        key < SC_GPU_KEYS && key != SC_GPU_GMODEL ? sc_gpu_value_meant(arena, key, "yes") : NULL;
    /* Slurm's form is gpu:2. There the next item has the number. */
    gboolean needless = key == SC_GPU_NUM && item.source->text[item.extent.end] == ':' &&
                        g_ascii_isdigit(item.source->text[item.extent.end + 1]);
    for (gsize i = 0; !value && i < G_N_ELEMENTS(by_value); i++)
        value = sc_gpu_value_meant(arena, key = by_value[i], word);
    ScDiag *diag = WARN(reader, item, "%s is not of the form keyword=value; bsub may refuse it",
                        sc_text_quote(arena, word));
    if (needless) {
        correct(reader, diag, NULL);
    } else if (!value) {
        skip_item(reader, diag, item);
    } else {
        correct(reader, diag, sc_printf(arena, "%s=%s", sc_gpu_key_names[key], value));
        keep_item(reader, key, value, item);
    }
}

static void read_item(Reader *reader, ScLocation item)
{
    const ScSource *source = item.source;
    const char *sign =
        memchr(source->text + item.extent.start, '=', item.extent.end - item.extent.start);
    if (!sign) {
        read_lone_word(reader, item);
        return;
    }
    gsize at = (gsize)(sign - source->text);
    ScLocation name = trimmed(source, item.extent.start, at);
    const char *word = sc_location_text(reader->arena, name);
    ScGpuKey key = sc_gpu_key_meant(reader->arena, word);
    if (g_strcmp0(word, sc_gpu_key_names[key]) != 0) {
        ScDiag *diag =
            WARN(reader, *word ? name : item, "unrecognized %s keyword %s, which bsub may refuse",
                 source->option, sc_text_quote(reader->arena, word));
        if (key == SC_GPU_KEYS) {
            skip_item(reader, diag, item);
            return;
        }
        correct(reader, diag, sc_gpu_key_names[key]);
    }
    ScLocation value = trimmed(source, at + 1, item.extent.end);
    if (value.extent.start > name.extent.end + 1)
        correct(reader,
                WARN(reader, sc_location(source, name.extent.end, value.extent.start),
                     "bsub may refuse blanks beside \"=\""),
                NULL);
    read_value(reader, key, value, item);
}

/* Where the item at `at` ends: at ":", or at a wrong separator before the next "keyword=". Sets
 * `*next` to the place after the separator. */
static gsize item_end(const char *text, gsize at, gsize end, gsize *next)
{
    while (at < end && text[at] != ':') {
        *next = at + strspn(text + at, ",;" SC_BLANKS);
        gsize key_length = *next > at ? strspn(text + *next, KEY_CHARACTERS) : 0;
        if (key_length && text[*next + key_length] == '=')
            return at;
        at = MAX(*next, at + 1);
    }
    *next = MIN(at, end) + 1;
    return MIN(at, end);
}

static void read_items(Reader *reader, ScLocation all)
{
    const ScSource *source = all.source;
    for (gsize at = all.extent.start, next = 0; at < all.extent.end; at = next) {
        at += strspn(source->text + at, SC_BLANKS);
        gsize end = item_end(source->text, at, all.extent.end, &next);
        ScLocation item = trimmed(source, MIN(at, end), end);
        if (item.extent.end > item.extent.start)
            read_item(reader, item);
        if (end < all.extent.end && source->text[end] != ':')
            correct(reader,
                    WARN(reader, sc_location(source, end, next),
                         "the items of %s are separated by \":\"; bsub may refuse this",
                         source->option),
                    ":");
    }
}

static gboolean has(const ScGpuString *string, ScGpuKey key, const char *value)
{
    return g_strcmp0(string->values[key].text, value) == 0;
}

static void check_combinations(Reader *reader)
{
    const ScGpuString *string = reader->string;
    const ScName *values = string->values;
    if (values[SC_GPU_GLINK].text && values[SC_GPU_NVLINK].text)
        WARN(reader, values[SC_GPU_NVLINK].location,
             "glink replaces nvlink; give only one of them");
    if (has(string, SC_GPU_MODE, "exclusive_process") && has(string, SC_GPU_GVENDOR, "amd"))
        WARN(reader, values[SC_GPU_MODE].location, "AMD GPUs have no mode exclusive_process")
            ->hint = "j_exclusive=yes keeps other jobs off them";
}

const ScGpuString *sc_gpu_string_parse(const ScSource *source, ScDiags *diags, GError **error)
{
    ScArena *arena = diags->arena;
    Reader reader = {arena, diags, .string = SC_MAKE(arena, ScGpuString, .source = source)};
    ScLocation all = trimmed(source, 0, strlen(source->text));
    const char *text = sc_location_text(arena, all);
    if (text[0] == '"' && g_str_has_suffix(text + 1, "\"")) {
        all = trimmed(source, all.extent.start + 1, all.extent.end - 1);
        text = sc_location_text(arena, all);
    }
    reader.string->only_defaults = !*text || strcmp(text, "-") == 0;
    if (!*text)
        correct(&reader,
                WARN(&reader, sc_location_whole(source),
                     "the value of %s is empty, which bsub may refuse; \"-\" asks for the defaults",
                     source->option),
                NULL);
    if (!reader.string->only_defaults)
        read_items(&reader, all);
    check_combinations(&reader);

    const char *fix = reader.items.length ? sc_list_join(arena, reader.items, ":") : "-";
    SC_EACH (ScDiag, diag, reader.corrected) {
        diag->fix = fix;
        diag->reading = sc_printf(arena, "%s means %s", source->option, sc_text_quote(arena, fix));
    }
    sc_pass_on_failure(error, &reader.error);
    return reader.string;
}

const char *sc_gpu_string_text(ScArena *arena, const ScGpuString *string)
{
    ScList items = {0};
    for (ScGpuKey key = SC_GPU_NUM; key < SC_GPU_KEYS; key++) {
        if (string->values[key].text)
            sc_list_add(arena, &items,
                        sc_printf(arena, "%s=%s", sc_gpu_key_names[key], string->values[key].text));
    }
    return sc_list_join(arena, items, ":");
}

const char *sc_gpu_string_with(ScArena *arena, const ScGpuString *string, ScGpuKey key,
                               const char *value)
{
    const char *prefix = sc_printf(arena, "%s=", sc_gpu_key_names[key]);
    const char *changed = value ? sc_printf(arena, "%s%s", prefix, value) : NULL;
    ScList written = {0};
    if (string && !string->only_defaults) {
        ScDiags diags = {.arena = arena};
        Reader reader = {arena, &diags, .string = SC_NEW(arena, ScGpuString)};
        read_items(&reader, sc_location_whole(string->source));
        g_clear_error(&reader.error);
        written = reader.items;
    }
    ScList items = {0};
    SC_EACH (const char, item, written) {
        const char *kept = g_str_has_prefix(item, prefix) ? g_steal_pointer(&changed) : item;
        if (kept)
            sc_list_add(arena, &items, kept);
    }
    if (changed)
        sc_list_add(arena, &items, changed);
    return items.length ? sc_list_join(arena, items, ":") : "-";
}

ScUse *sc_gpu_string_use(ScArena *arena, const ScGpuString *string)
{
    const ScName *num = &string->values[SC_GPU_NUM];
    ScQuantity *count = SC_MAKE(arena, ScQuantity, {1, SC_BARE}, num->location);
    ScUse *use =
        SC_MAKE(arena, ScUse, {SC_GPUS, num->location}, .amounts = sc_list_of(arena, count));
    const char *method = num->text;
    if (method && sc_number_scan(&method, &count->amount.value) && *method) {
        use->method = strcmp(method, "/task") == 0 ? SC_PER_TASK : SC_PER_HOST;
        count->location.extent.end =
            count->location.extent.start +
            (guint)strspn(sc_location_text(arena, num->location), G_CSET_DIGITS ".");
    }
    for (ScGpuKey key = SC_GPU_NUM; key < SC_GPU_KEYS; key++) {
        if (string->values[key].text)
            sc_gpu_need_add(arena, &use->gpu, key, string->values[key].text);
    }
    return use;
}
