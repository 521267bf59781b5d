#include "eval/size/gpus.h"

#include "base/error.h"
#include "eval/settings.h"
#include "eval/size/memory.h"

#include <math.h>
#include <string.h>

/* The use that counts whole GPUs, or NULL. The older ngpus_shared does not: jobs ask for 20 of it.
 */
static const ScUse *counted_use(ScEvaluation *eval, const ScChoice *choice)
{
    static const char *const counted[] = {SC_GPUS, "ngpus_excl_p", "ngpus_excl_t"};
    for (gsize i = 0; i < G_N_ELEMENTS(counted); i++) {
        const ScUse *use = sc_choice_find(choice, counted[i]);
        const ScQuantity *amount = use ? sc_list_first(use->amounts) : NULL;
        if (amount && amount->amount.value > 0)
            return use;
        if (use && !amount)
            SC_NOT_CHECKED(eval, sc_say_skip_gpus_without_amount, .name = counted[i]);
    }
    if (sc_choice_find(choice, "ngpus_shared"))
        SC_NOT_CHECKED(eval, sc_say_skip_shared_gpus);
    if (sc_choice_find(choice, "ngpus"))
        SC_NOT_CHECKED(eval, sc_say_skip_reserved_ngpus);
    return NULL;
}

void sc_count_gpus(ScEvaluation *eval, ScTermPlan *term)
{
    ScList choices = term->simple->rusage;
    ScRange total = {choices.length ? SC_OPEN : 0, 0};
    ScGpuCount count = {.each = total};
    SC_EACH (const ScChoice, choice, choices) {
        const ScUse *use = counted_use(eval, choice);
        if (!use) {
            total.min = count.each.min = 0;
            continue;
        }
        ScReservation gpus = sc_reservation_of(eval, choice, use->name.text);
        ScRange each = sc_exactly((gint64)ceil(MIN(gpus.amount, (double)SC_MAX_COUNT)));
        count.method =
            count.each.max == 0 || count.method == gpus.method ? gpus.method : SC_PER_DEFAULT;
        count.method_of_cluster = use->method == SC_PER_DEFAULT;
        count.each = sc_range_cover(count.each, each);
        total =
            sc_range_cover(total, sc_range_multiply(each, sc_reservation_times(term, gpus.method)));
        if (choices.length == 1 && strcmp(use->name.text, SC_GPUS) == 0) {
            count.need = &use->gpu;
            count.memory = sc_resource_amount(eval, "mem", use->gpu.memory, SC_IN_RESREQ);
        }
    }
    term->gpus = count;
    term->size.gpus = total;
}

void sc_narrow_gpu_count(ScTermPlan *term)
{
    ScRange total = term->size.gpus;
    ScRange *each = &term->gpus.each;
    if (each->min == each->max || term->gpus.method == SC_PER_DEFAULT)
        return;
    ScRange times = sc_reservation_times(term, term->gpus.method);
    each->max = CLAMP(total.max / MAX(times.min, 1), each->min, each->max);
    each->min = CLAMP(total.min / MAX(times.max, 1), each->min, each->max);
}
