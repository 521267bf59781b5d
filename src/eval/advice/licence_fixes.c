/* Fixes for a licence, or another resource that the site defines, of which a job reserves too much.
 */
#include "eval/advice/families.h"

#include "eval/settings.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *resource;
    ScMethod method; /* SC_PER_DEFAULT leaves it as it is */
    gint64 most;     /* 0 leaves the amount as it is */
} Edit;

static void edit_use(ScArena *arena, ScUse *use, const void *data)
{
    const Edit *edit = data;
    const ScQuantity *amount = sc_list_first(use->amounts);
    if (strcmp(use->name.text, edit->resource) != 0 || use->amounts.length != 1)
        return;
    use->method = edit->method ? edit->method : use->method;
    if (edit->most && amount->amount.value > (double)edit->most)
        use->amounts = sc_list_of(
            arena, SC_MAKE(arena, ScQuantity, {(double)edit->most, SC_BARE}, SC_NOWHERE));
}

static ScList changes_for(const ScEvaluation *eval, ScArena *arena, Edit edit)
{
    ScResreq *copy = sc_resreq_copy(arena, eval->request->resreq);
    sc_edit_uses(arena, copy, edit_use, &edit);
    return sc_resreq_changes(arena, eval->request, copy);
}

/* The job's own reservation of the first of the site's resources that stops it; or NULL. */
static const ScUse *blocking_use(const ScEvaluation *eval)
{
    ScList simples = sc_resreq_simples(eval->arena, eval->request->resreq);
    SC_EACH (const ScReason, reason, eval->result->reasons) {
        const char *name = reason->figures.resource;
        if (!name || !sc_verdict_blocks(reason->effect) || sc_builtin_find(name))
            continue;
        SC_EACH (const ScSimple, simple, simples) {
            SC_EACH (const ScChoice, choice, simple->rusage) {
                const ScUse *use = sc_choice_find(choice, name);
                if (use && use->amounts.length == 1)
                    return use;
            }
        }
    }
    return NULL;
}

static ScAmount amount_of(const ScUse *use)
{
    return ((const ScQuantity *)sc_list_first(use->amounts))->amount;
}

void sc_count_licences_per_job(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScUse *use = blocking_use(eval);
    if (!use)
        return;
    const char *name = use->name.text;
    const ScResource *resource = g_hash_table_lookup(eval->state->resources, name);
    double amount = amount_of(use).value;
    /* Whoever writes 1/task means one for each task, and not one in all. */
    if ((resource && resource->per_host) || sc_is_older_gpu_resource(name) ||
        (use->method != SC_PER_DEFAULT && amount <= 1) ||
        sc_reservation_method(eval, name, use->method) == SC_PER_JOB)
        return;
    ScSuggestion *suggestion =
        sc_offer(variants, changes_for(eval, arena, (Edit){name, SC_PER_JOB, 0}),
                 SC_SAY(arena, sc_say_fix_per_job, .name = name));
    if (suggestion)
        sc_list_add(arena, &suggestion->remarks,
                    SC_SAY(arena, sc_say_remark_in_all, .name = name, .amount = amount));
}

static ScList with_amount(ScEvaluation *eval, ScArena *arena, gint64 amount)
{
    return changes_for(eval, arena, (Edit){blocking_use(eval)->name.text, .most = amount});
}

void sc_lower_licences(const ScVariants *variants)
{
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScUse *use = blocking_use(eval);
    if (!use || amount_of(use).unit != SC_BARE)
        return;
    double asked = amount_of(use).value;
    gint64 amount = sc_variant_largest(variants, with_amount,
                                       (ScRange){1, (gint64)MIN(ceil(asked) - 1, G_MAXINT32)});
    ScSuggestion *suggestion =
        amount ? sc_offer(variants, with_amount(eval, arena, amount),
                          SC_SAY(arena, sc_say_fix_amount, .name = use->name.text, .count = amount))
               : NULL;
    if (suggestion)
        sc_list_add(arena, &suggestion->remarks,
                    SC_SAY(arena,
                           variants->obstacle || variants->steps.length ? sc_say_remark_named_amount
                                                                        : sc_say_remark_amount,
                           .name = use->name.text, .count = amount, .amount = asked));
}
