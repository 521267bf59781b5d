/* What every test program needs: CMocka, and a way to run commands as a user would. */
#pragma once

#include <glib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

typedef struct {
    int status; /* 128 + the signal, if one ended it */
    char *out, *err;
} Outcome;

void outcome_clear(Outcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

/* An empty directory with links to the project's `examples` and to tests/data as `data`. */
typedef struct {
    char *path;
} Scratch;

Scratch scratch_new(void);
void scratch_remove(Scratch *scratch);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scratch, scratch_remove)

/* Runs `command` with bash in `scratch`, with none of LSF's or slotcalc's variables set. */
Outcome run_shell(const Scratch *scratch, const char *command);

/* Runs `test` once for each file that matches one of `patterns`, with its path as the state. */
int run_for_each_file(const char *group, const char *const *patterns, CMUnitTestFunction test);
char **read_lines(const char *path);
