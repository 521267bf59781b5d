/* Builds the rusage section, which reserves resources. */
#include "resreq/build.h"

#include "resreq/gpu_keys.h"

#include <math.h>
#include <string.h>

enum { DURATION, DECAY, THRESHOLD, GMEM };
static const char *const modifiers[] = {"duration", "decay", "threshold", "gmem", NULL};

ScList sc_build_extents(ScParser *p, ScList extents, ScExtent extent)
{
    sc_list_add(p->arena, &extents, SC_COPY(p->arena, ScExtent, &extent));
    return extents;
}

static ScChoice *current_choice(ScParser *p)
{
    if (!p->choice)
        p->choice = SC_NEW(p->arena, ScChoice);
    return p->choice;
}

/* Returns the resource that a modifier such as duration belongs to, or NULL after an error. */
static ScUse *modified_use(ScParser *p, ScExtent modifier)
{
    if (current_choice(p)->uses.length > p->group_start)
        return sc_list_last(p->choice->uses);
    ScDiag *diag =
        sc_parser_error(p, SC_CODE_BAD_RUSAGE, modifier, "%s must follow a resource and \":\"",
                        sc_parser_quote(p, modifier));
    /* The manuals do not say that bsub refuses "mem=1,duration=5". A site may have a resource of
     * its own called gmem. */
    diag->unsure =
        p->group_start > 0 || g_str_has_prefix(p->source->text + modifier.start, modifiers[GMEM]);
    const char *comma = g_strrstr_len(p->source->text, modifier.start, ",");
    if (comma && p->group_start > 0 && !diag->overflow) {
        gsize at = (gsize)(comma - p->source->text);
        diag->fix = sc_location_replace(p->arena, sc_location(p->source, at, modifier.start), ":");
    }
    return NULL;
}

/* The use of SC_GPUS that a key such as gmem describes: the latest in the group, or else `last`. */
static ScUse *gpu_use(ScParser *p, ScUse *last, ScExtent key)
{
    for (guint i = p->choice->uses.length; i > p->group_start; i--) {
        ScUse *use = p->choice->uses.items[i - 1];
        if (strcmp(use->name.text, SC_GPUS) == 0)
            return use;
    }
    sc_parser_warn(p, SC_CODE_BAD_GPU, key, "%s must follow " SC_GPUS "=N and \":\"",
                   sc_parser_quote(p, key))
        ->hint = "or give it in -gpu";
    return last;
}

static ScQuantity *read_duration(ScParser *p, ScExtent extent)
{
    ScQuantity *duration = SC_MAKE(p->arena, ScQuantity, .location = sc_parser_location(p, extent));
    const char *suffix = sc_parser_text(p, extent);
    double number = 0;
    gboolean numeric = sc_number_scan(&suffix, &number);
    char letter = g_ascii_tolower(*suffix);
    double seconds = sc_seconds_in(letter, 60);
    duration->amount.value = MIN(number * seconds, SC_MAX_AMOUNT);
    gboolean known_suffix = !letter || (!suffix[1] && strchr("smh", letter));
    if (numeric && known_suffix && number == floor(number))
        return duration;

    const char *minutes = sc_number_text(p->arena, ceil(duration->amount.value / 60));
    ScDiag *diag = sc_diag(p->diags, numeric && known_suffix ? SC_WARNING : SC_ERROR,
                           SC_CODE_BAD_DURATION, duration->location,
                           "a duration is a whole number of minutes, or has the suffix s, m or h");
    if (numeric && (!letter || (strchr("smhd", letter) && !strpbrk(suffix, G_CSET_DIGITS))))
        sc_diag_replace(p->diags, diag, minutes);
    duration->amount.value = ceil(duration->amount.value);
    return duration;
}

static ScQuantity *read_decay(ScParser *p, ScExtent extent)
{
    ScQuantity *decay = sc_parser_quantity(p, extent);
    if (decay->amount.unit != SC_BARE || (decay->amount.value != 0 && decay->amount.value != 1)) {
        sc_parser_warn(p, SC_CODE_BAD_DECAY, extent, "decay is 0 or 1; %s is taken as 0",
                       sc_parser_quote(p, extent));
        decay->amount = (ScAmount){0, SC_BARE};
    }
    return decay;
}

static void give_timing(ScParser *p)
{
    for (; p->untimed_from < current_choice(p)->uses.length; p->untimed_from++)
        ((ScUse *)p->choice->uses.items[p->untimed_from])->timing = p->timing;
}

/* The resources of a group share one duration and decay. But real jobs also give each resource its
 * own, as in a=1:duration=5:b=1:duration=9. */
static void add_timing(ScParser *p, int modifier, ScExtent keyword, ScList values)
{
    gboolean taken =
        p->timing && (modifier == DURATION ? p->timing->durations : p->timing->decays).length > 0;
    if (!p->timing || (taken && p->untimed_from < p->choice->uses.length))
        p->timing = SC_NEW(p->arena, ScTiming);
    else if (taken)
        sc_parser_warn(p, SC_CODE_REPEATED_ITEM, keyword, "%s is given twice; the last is taken",
                       sc_parser_quote(p, keyword));
    ScList *list = modifier == DURATION ? &p->timing->durations : &p->timing->decays;
    *list = (ScList){0};
    SC_EACH (const ScExtent, value, values)
        sc_list_add(p->arena, list, (modifier == DURATION ? read_duration : read_decay)(p, *value));
    give_timing(p);
}

static void add_modifier(ScParser *p, int modifier, ScExtent keyword, ScList values)
{
    ScUse *use = modified_use(p, keyword);
    if (!use)
        return;
    if (modifier == DURATION || modifier == DECAY) {
        add_timing(p, modifier, keyword, values);
        return;
    }
    if (values.length > 1)
        sc_parser_error(p, SC_CODE_BAD_RUSAGE, keyword, "%s takes one amount", modifiers[modifier]);
    GString *text = g_string_append_c(g_string_new(modifiers[modifier]), '=');
    ScAmount amount = sc_parser_quantity(p, *(ScExtent *)values.items[0])->amount;
    sc_amount_append(text, amount);
    if (modifier == GMEM)
        gpu_use(p, use, keyword)->gpu.memory = amount;
    sc_list_add(p->arena, &use->qualifiers, sc_string_finish(p->arena, text));
}

static void check_resource(ScParser *p, const ScUse *use)
{
    ScExtent name = use->name.location.extent;
    const ScBuiltin *builtin = sc_builtin_find(use->name.text);
    if (builtin && strcmp(builtin->name, "slots") == 0) {
        sc_parser_error(p, SC_CODE_NOT_CONSUMABLE, name, "slots cannot be reserved in rusage")
            ->hint = "ask for them with -n";
    } else if (builtin && builtin->kind != SC_BUILTIN_LOAD && builtin->kind != SC_BUILTIN_GPU) {
        /* Only strict mode is known to refuse these. */
        ScDiag *diag =
            sc_parser_error(p, SC_CODE_NOT_CONSUMABLE, name,
                            "%s describes a host and cannot be reserved", sc_parser_quote(p, name));
        diag->hint = strcmp(builtin->name, "ncpus") == 0 ? "ask for CPUs with -n"
                                                         : "test it in select[...] instead";
        diag->unsure = TRUE;
    } else if (strpbrk(use->name.text, "-.")) {
        sc_parser_warn(p, SC_CODE_SUSPECT_NAME, name,
                       "a resource's name cannot contain \"-\" or \".\", so bsub may refuse %s",
                       sc_parser_quote(p, name));
    }
    if (sc_choice_find(current_choice(p), use->name.text)) {
        ScDiag *diag = sc_parser_error(p, SC_CODE_DUPLICATE_RESOURCE, name, "%s is reserved twice",
                                       sc_parser_quote(p, name));
        diag->hint = "give it once, with the whole amount";
        /* An older manual forbids this, but published pipelines use such strings. */
        diag->unsure = TRUE;
    }
}

void sc_build_use(ScParser *p, ScExtent name, ScList values, const ScExtent *method)
{
    gboolean has_method = method && method->end > method->start;
    int modifier = sc_parser_find_keyword(p, name, modifiers);
    if (modifier >= 0) {
        if (values.length && !has_method)
            add_modifier(p, modifier, name, values);
        else
            sc_parser_error(p, SC_CODE_BAD_RUSAGE, has_method ? *method : name,
                            "%s takes a plain number", modifiers[modifier]);
        return;
    }
    ScUse *use = SC_MAKE(p->arena, ScUse, .name = *sc_parser_name(p, name));
    use->name.text = sc_builtin_canonical(use->name.text);
    check_resource(p, use);
    SC_EACH (const ScExtent, value, values)
        sc_list_add(p->arena, &use->amounts, sc_parser_quantity(p, *value));
    /* An unknown method gives -1, and so SC_PER_DEFAULT. */
    if (has_method)
        use->method = (ScMethod)(SC_PER_JOB + sc_parser_keyword(p, *method, sc_method_names,
                                                                "reservation method"));
    sc_list_add(p->arena, &current_choice(p)->uses, use);
}

void sc_build_gpu_word(ScParser *p, ScExtent name, ScExtent value)
{
    int index = sc_parser_find_keyword(p, name, sc_gpu_key_names);
    if (index < SC_GPU_GMODEL) {
        sc_parser_error(p, SC_CODE_BAD_RUSAGE, name, "%s belongs to the -gpu option, not to rusage",
                        sc_parser_quote(p, name));
        return;
    }
    ScUse *use = modified_use(p, name);
    if (!use)
        return;
    const char *text = sc_parser_text(p, value);
    ScGpuKey key = (ScGpuKey)index;
    const char *meant = sc_gpu_value_meant(p->arena, key, text);
    if (g_strcmp0(meant, text) != 0)
        sc_diag_offer(p->diags,
                      sc_parser_warn(p, SC_CODE_BAD_GPU, value, "%s takes %s; bsub may refuse this",
                                     sc_gpu_key_names[key], sc_gpu_key_takes(p->arena, key)),
                      meant);
    if ((key == SC_GPU_GLINK || key == SC_GPU_NVLINK) && use->gpu.link)
        sc_parser_warn(p, SC_CODE_BAD_GPU, name, "glink replaces nvlink; give only one of them");
    if (meant)
        sc_gpu_need_add(p->arena, &gpu_use(p, use, name)->gpu, key, meant);
    sc_list_add(p->arena, &use->qualifiers,
                sc_printf(p->arena, "%s=%s", sc_gpu_key_names[key], text));
}

static void check_phases(ScParser *p, const ScUse *use)
{
    ScExtent name = use->name.location.extent;
    guint durations = use->timing ? use->timing->durations.length : 0;
    if (strcmp(use->name.text, "mem") != 0) {
        sc_parser_error(p, SC_CODE_BAD_PHASES, name, "only mem can be reserved in phases");
        return;
    }
    if (durations + 1 < use->amounts.length)
        sc_parser_error(p, SC_CODE_BAD_PHASES, name, "%u phases need at least %s, but have %u",
                        use->amounts.length,
                        sc_count_of(p->arena, use->amounts.length - 1, "duration"), durations);
    for (guint i = 1; i < use->amounts.length; i++) {
        const ScQuantity *before = use->amounts.items[i - 1];
        const ScQuantity *phase = use->amounts.items[i];
        gboolean comparable = (before->amount.unit == SC_BARE) == (phase->amount.unit == SC_BARE);
        if (comparable && sc_amount_mb(phase->amount, SC_MB) > sc_amount_mb(before->amount, SC_MB))
            sc_parser_error(p, SC_CODE_BAD_PHASES, phase->location.extent,
                            "a phase cannot reserve more than the one before it");
    }
}

void sc_build_group_end(ScParser *p)
{
    give_timing(p);
    for (; p->group_start < p->choice->uses.length; p->group_start++) {
        const ScUse *use = p->choice->uses.items[p->group_start];
        if (use->amounts.length > 1)
            check_phases(p, use);
    }
    p->timing = NULL;
}

void sc_build_choice_end(ScParser *p)
{
    if (p->choice->uses.length)
        sc_list_add(p->arena, &sc_build_draft(p)->rusage, p->choice);
    p->choice = NULL;
    p->group_start = p->untimed_from = 0;
}
