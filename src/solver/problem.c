#include "solver/problem.h"

gint64 sc_charge_least(const ScCharge *charge, gint64 tasks)
{
    if (!tasks)
        return 0;
    gint64 plain = sc_multiply(charge->per_task, tasks);
    gint64 units =
        charge->unit_slots ? sc_divide_up(sc_multiply(tasks, charge->units), charge->tasks) : 0;
    gint64 exclusive = sc_multiply(units, charge->unit_slots);
    return MAX(plain, MAX(exclusive, charge->whole));
}

gint64 sc_charge_most(const ScCharge *charge, gint64 tasks)
{
    gint64 least = sc_charge_least(charge, tasks);
    gint64 spread = sc_multiply(charge->most_per_task, tasks);
    return MAX(least, MIN(charge->most, spread));
}

gint64 sc_charge_tasks_within(const ScCharge *charge, gint64 slots)
{
    if (slots == SC_OPEN || charge->whole > slots)
        return slots == SC_OPEN ? SC_OPEN : 0;
    gint64 in_units = charge->unit_slots
                          ? sc_multiply(slots / charge->unit_slots, charge->tasks) / charge->units
                          : SC_OPEN;
    return MIN(slots / charge->per_task, in_units);
}

/* Parts may share an exclusive unit or host, so only their plain charges surely add up. */
ScRange sc_bin_charge(const ScPuzzle *puzzle, const ScBin *bin, const gint64 *tasks)
{
    gint64 plain = 0;
    gint64 largest = 0;
    gint64 spread = 0;
    gint64 ceiling = 0;
    for (guint i = 0; i < puzzle->part_count; i++) {
        const ScCharge *charge = &bin->fits[i].charge;
        if (!tasks[i])
            continue;
        gint64 least = sc_charge_least(charge, tasks[i]);
        plain = sc_add(plain, sc_multiply(charge->per_task, tasks[i]));
        largest = MAX(largest, least);
        spread = sc_add(spread, sc_charge_most(charge, tasks[i]));
        ceiling = MAX(ceiling, charge->most);
    }
    gint64 least = MAX(plain, largest);
    return (ScRange){least, MAX(least, MIN(spread, ceiling))};
}

double sc_bin_takes(const ScPuzzle *puzzle, const ScBin *bin, const gint64 *tasks, int measure)
{
    if (measure == SC_TALLY_SLOTS)
        return (double)sc_bin_charge(puzzle, bin, tasks).min;
    double amount = 0;
    for (guint i = 0; i < puzzle->part_count; i++) {
        const ScPart *part = &puzzle->parts[i];
        if (tasks[i] && measure == SC_TALLY_HOSTS)
            return 1;
        if (tasks[i])
            amount += part->per_host[measure] + part->per_task[measure] * (double)tasks[i];
    }
    return amount;
}

gboolean sc_bin_holds(const ScPuzzle *puzzle, const ScBin *bin, const gint64 *tasks)
{
    gint64 threads = 0;
    guint present = 0;
    for (guint i = 0; i < puzzle->part_count; i++) {
        if (tasks[i] > bin->fits[i].tasks)
            return FALSE;
        threads = sc_add(threads, sc_multiply(tasks[i], bin->fits[i].threads));
        present += tasks[i] > 0;
    }
    if (present < 2)
        return TRUE;
    for (int resource = 0; resource < SC_MOST_RESOURCES; resource++) {
        if (sc_exceeds(sc_bin_takes(puzzle, bin, tasks, resource), bin->room[resource]))
            return FALSE;
    }
    return threads <= bin->threads && sc_bin_charge(puzzle, bin, tasks).min <= bin->slots;
}

gboolean sc_tally_counts(const ScTally *tally, guint bin)
{
    return !tally->pool || tally->pool[bin];
}

double sc_tally_once(const ScPuzzle *puzzle, const ScTally *tally)
{
    double amount = 0;
    for (guint i = 0; i < puzzle->part_count && tally->measure >= 0 && !tally->pool; i++)
        amount += puzzle->parts[i].tasks.min > 0 ? puzzle->parts[i].per_job[tally->measure] : 0;
    return amount;
}

gboolean sc_exceeds(double need, double have)
{
    return need > have + 1e-6 + have * 1e-12;
}

gboolean sc_part_has_unit_rules(const ScPart *part)
{
    return part->max_units || part->usable_tasks > 1 || part->balance;
}
