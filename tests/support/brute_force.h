/* Every way to deal a world's tasks to its hosts, by code that shares nothing with the placer. */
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
