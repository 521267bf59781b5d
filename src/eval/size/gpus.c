#include "eval/size/gpus.h"

#include "base/error.h"
#include "eval/size/memory.h"

#include <math.h>

/* The resources that count whole GPUs. The older ngpus_shared does not: jobs ask for 20 of it. */
static const char *const counted[] = {SC_GPUS, "ngpus_excl_p", "ngpus_excl_t"};

static ScReservation gpus_of(ScEvaluation *eval, const ScChoice *choice)
{
    ScReservation reservation = {0};
    for (gsize i = 0; i < G_N_ELEMENTS(counted) && reservation.amount == 0; i++)
        reservation = sc_reservation_of(eval, choice, counted[i]);
    return reservation;
}

static gint64 whole_gpus(double amount)
{
    return (gint64)ceil(MIN(amount, (double)SC_MAX_COUNT));
}

ScRange sc_term_gpus(ScEvaluation *eval, const ScTermPlan *term)
{
    ScRange total = {term->simple->rusage.length ? SC_OPEN : 0, 0};
    SC_EACH (const ScChoice, choice, term->simple->rusage) {
        ScReservation gpus = gpus_of(eval, choice);
        total = sc_range_cover(total, sc_range_multiply(sc_exactly(whole_gpus(gpus.amount)),
                                                        sc_reservation_times(term, gpus.method)));
    }
    return total;
}
