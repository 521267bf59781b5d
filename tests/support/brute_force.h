/* Tries every way to put the tasks of a world on its hosts. It shares no code with the solver. */
#ifndef TESTS_SUPPORT_BRUTE_FORCE_H
#define TESTS_SUPPORT_BRUTE_FORCE_H

#include "world.h"

typedef struct {
    gboolean any, within_limits, inexact_charge;
    ScRange slots, hosts, memory;
    gint64 grant;
} Truth;

Truth enumerate(const World *world);

#endif
