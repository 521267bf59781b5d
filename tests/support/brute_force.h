/* Tries every way to put the tasks of a world on its hosts. It shares no code with the solver. */
#pragma once

#include "world.h"

typedef struct {
    gboolean any, within_limits;
    ScRange slots, hosts, memory, gpus;
    gint64 grant;
} Truth;

Truth enumerate(const World *world);
