/* Changes to a request to another scheduler: the changed request, and what its user must edit. */
#pragma once

#include "request/edit.h"
#include "sched/foreign.h"

typedef struct {
    const char *option;
    const char *before; /* the start of the value that stays, such as "h_rt="; may be "" */
    const char *value;  /* the rest of it; NULL leaves the option out */
} ScForeignChange;

/* Returns a finalized copy of `job` with `changes` (ScForeignChange), or NULL if it is past one of
 * slotcalc's limits. The copy must not outlive `job`. It has the errors of what the options ask
 * for, but not those of reading them. */
ScRequest *sc_foreign_vary(const ScForeign *job, ScList changes);
/* The option with its new value, as in "--time=10"; the option alone if it is left out. */
const char *sc_foreign_change_text(ScArena *arena, const ScForeign *job,
                                   const ScForeignChange *change);
/* Changes the lines of the script where that is possible, and otherwise the command line. */
ScEdit sc_foreign_edit(ScArena *arena, const ScForeign *job, ScList changes);
