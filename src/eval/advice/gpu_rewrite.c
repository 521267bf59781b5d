#include "eval/advice/gpu_rewrite.h"

#include "eval/advice/variant.h"

#include <string.h>

gint64 sc_gpu_use_count(const ScUse *use)
{
    const ScQuantity *count = sc_list_first(use->amounts);
    return count ? (gint64)MIN(count->amount.value, G_MAXINT32) : 0;
}

static const ScUse *largest_in(ScArena *arena, const ScResreq *resreq)
{
    const ScUse *largest = NULL;
    ScList simples = resreq ? sc_resreq_simples(arena, resreq) : (ScList){0};
    SC_EACH (const ScSimple, simple, simples) {
        SC_EACH (const ScChoice, choice, simple->rusage) {
            const ScUse *use = sc_choice_find(choice, SC_GPUS);
            if (use && sc_gpu_use_count(use) > (largest ? sc_gpu_use_count(largest) : 0))
                largest = use;
        }
    }
    return largest;
}

const ScUse *sc_largest_gpu_use(const ScEvaluation *eval)
{
    return largest_in(eval->arena, eval->result->effective);
}

static gint64 edited_count(const ScGpuEdit *edit, const ScUse *use)
{
    gint64 count = edit->count ? edit->count : sc_gpu_use_count(use);
    return edit->most ? MIN(count, edit->most) : count;
}

/* Changes a key that `use` has already. An empty `value` removes it, and NULL leaves it alone. */
static void edit_qualifier(ScArena *arena, ScUse *use, ScGpuKey key, const char *value)
{
    const char *prefix = sc_printf(arena, "%s=", sc_gpu_key_names[key]);
    ScList qualifiers = {0};
    SC_EACH (const char, qualifier, use->qualifiers) {
        if (!value || !g_str_has_prefix(qualifier, prefix))
            sc_list_add(arena, &qualifiers, qualifier);
        else if (*value)
            sc_list_add(arena, &qualifiers, sc_printf(arena, "%s%s", prefix, value));
    }
    use->qualifiers = qualifiers;
}

static void edit_use(ScArena *arena, ScUse *use, const void *data)
{
    const ScGpuEdit *edit = data;
    if (strcmp(use->name.text, SC_GPUS) != 0 || use->amounts.length != 1)
        return;
    ScAmount count = {(double)edited_count(edit, use), SC_BARE};
    use->amounts = sc_list_of(arena, SC_MAKE(arena, ScQuantity, count, SC_NOWHERE));
    use->method = edit->method ? edit->method : use->method;
    edit_qualifier(arena, use, SC_GPU_GMODEL, edit->model);
    edit_qualifier(arena, use, SC_GPU_GMEM, edit->memory);
}

/* The job's -R with the reservation of GPUs that a RES_REQ adds to it, if there is one. */
static ScResreq *own_resreq(const ScEvaluation *eval, ScArena *arena)
{
    ScResreq *copy = sc_resreq_copy(arena, eval->request->resreq);
    ScSimple *simple = sc_resreq_simple(copy);
    const ScUse *use = largest_in(arena, eval->result->effective);
    if (eval->gpus || !use || !simple || simple->rusage.length > 1 || largest_in(arena, copy))
        return copy;
    const ScChoice *written = sc_list_first(simple->rusage);
    ScChoice *choice = SC_NEW(arena, ScChoice);
    if (written)
        sc_list_extend(arena, &choice->uses, written->uses);
    sc_list_add(arena, &choice->uses, use);
    simple->rusage = sc_list_of(arena, choice);
    return copy;
}

static ScList resreq_changes(const ScEvaluation *eval, ScArena *arena, const ScGpuEdit *edit)
{
    ScResreq *resreq = own_resreq(eval, arena);
    sc_edit_uses(arena, resreq, edit_use, edit);
    if (edit->tile && sc_resreq_simple(resreq))
        sc_edit_tile(arena, sc_resreq_simple(resreq), edit->tile);
    return sc_resreq_changes(arena, eval->request, resreq);
}

static const ScGpuString *with_key(ScArena *arena, const ScGpuString *string, ScGpuKey key,
                                   const char *value)
{
    const char *text = sc_gpu_string_with(arena, string, key, value);
    return sc_gpu_string_parse(SC_MAKE(arena, ScSource, .text = text), &(ScDiags){.arena = arena},
                               NULL);
}

/* The job's -gpu, with the keys in force that it lacks. */
static const ScGpuString *written_out(const ScEvaluation *eval, ScArena *arena)
{
    const ScGpuString *string = eval->request->gpus;
    for (ScGpuKey key = SC_GPU_NUM; key < SC_GPU_KEYS; key++) {
        const char *value = eval->gpus->values[key].text;
        if (value && !(string && string->values[key].text))
            string = with_key(arena, string, key, value);
    }
    return string;
}

static const char *num_value(ScArena *arena, gint64 count, ScMethod method)
{
    return method ? sc_printf(arena, SC_COUNT "/%s", count, sc_method_names[method - SC_PER_JOB])
                  : sc_printf(arena, SC_COUNT, count);
}

/* Without GPU_REQ_MERGE a job's -gpu replaces the whole of GPU_REQ, so it must repeat its keys. */
static const ScGpuString *edited_option(const ScEvaluation *eval, ScArena *arena,
                                        const ScGpuEdit *edit)
{
    const ScUse *use = largest_in(arena, eval->result->effective);
    const ScGpuString *string = sc_settings_is_on(&eval->state->settings, "GPU_REQ_MERGE")
                                    ? eval->request->gpus
                                    : written_out(eval, arena);
    if (use && (edit->count || edit->most))
        string = with_key(
            arena, string, SC_GPU_NUM,
            num_value(arena, edited_count(edit, use), edit->method ? edit->method : use->method));
    if (edit->model)
        string = with_key(arena, string, SC_GPU_GMODEL, *edit->model ? edit->model : NULL);
    if (edit->memory)
        string = with_key(arena, string, SC_GPU_GMEM, edit->memory);
    /* A -gpu that has lost its only key would be "-", which brings in those of GPU_REQ. */
    if (use && string && string->only_defaults && edit->model)
        string = with_key(arena, string, SC_GPU_NUM,
                          num_value(arena, sc_gpu_use_count(use), use->method));
    return string;
}

static ScList with_option(const ScEvaluation *eval, ScArena *arena, ScList changes,
                          const ScGpuString *string)
{
    const char *text = string ? string->source->text : "-";
    return g_strcmp0(text, sc_request_value(eval->request, "-gpu")) != 0
               ? sc_changes_with(arena, changes, "-gpu", text)
               : changes;
}

ScList sc_gpu_changes(const ScEvaluation *eval, ScArena *arena, ScGpuEdit edit)
{
    ScList changes = resreq_changes(eval, arena, &edit);
    return eval->gpus ? with_option(eval, arena, changes, edited_option(eval, arena, &edit))
                      : changes;
}

ScList sc_keep_queue_gpus(const ScEvaluation *eval, ScArena *arena)
{
    const ScQueueConfig *queue = eval->queue;
    if (queue && queue->gpus && eval->gpus)
        return with_option(eval, arena, (ScList){0}, written_out(eval, arena));
    if (queue && largest_in(arena, queue->resreq))
        return resreq_changes(eval, arena, &(ScGpuEdit){0});
    return (ScList){0};
}
