#include "eval/limits.h"

#include "eval/size.h"

/* The most slots that `plan` could have without passing `cap`, which its least size does not. */
static gint64 most_slots_within(ScPass *pass, const ScPlan *plan, gint64 cap)
{
    gint64 low = plan->size.tasks.min / plan->step;
    gint64 high = plan->size.tasks.max / plan->step;
    while (low < high) {
        gint64 middle = high - (high - low) / 2;
        if (sc_size_with(pass, plan, sc_exactly(middle * plan->step)).slots.min <= cap)
            low = middle;
        else
            high = middle - 1;
    }
    gint64 most = sc_size_with(pass, plan, sc_exactly(low * plan->step)).slots.max;
    return MIN(cap, most);
}

void sc_check_limits(ScPass *pass, ScPlan *plan)
{
    ScRange slots = plan->size.slots;
    gint64 cap = SC_OPEN;
    SC_EACH (const ScLimit, limit, pass->cluster->limits) {
        gboolean passed = slots.min > limit->slots;
        ScReason *reason = sc_reason_new(pass->arena, passed ? SC_NEVER : SC_FITS, "limit-slots",
                                         "this job needs %s%s, %s each user is allowed " SC_COUNT,
                                         slots.min < slots.max ? "at least " : "",
                                         sc_count_of(pass->arena, slots.min, "slot"),
                                         passed ? "but" : "and", limit->slots);
        reason->limit = limit->name;
        reason->need = (double)slots.min;
        reason->have = (double)limit->slots;
        const ScReason *margin = pass->result->margin;
        if (passed)
            sc_list_add(pass->arena, &plan->reasons, reason);
        else if (!margin || reason->have < margin->have ||
                 (reason->have == margin->have && reason->need < margin->need))
            pass->result->margin = reason;
        cap = MIN(cap, limit->slots);
    }
    if (slots.min <= cap)
        plan->grant = most_slots_within(pass, plan, cap);
}
