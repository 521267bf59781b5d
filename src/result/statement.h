/* A statement is something that slotcalc has to say, kept as data: which sentence, and the names
 * and numbers that go into it. Evaluation makes statements. Only result/wording.c makes text. */
#pragma once

#include "cluster/state.h"

/* What the numbers of a statement count. SC_AMOUNTS is a resource that has no unit. */
typedef enum {
    SC_NO_FIGURES,
    SC_SLOTS,
    SC_TASKS,
    SC_HOSTS,
    SC_JOBS,
    SC_MINUTES,
    SC_MEGABYTES,
    SC_AMOUNTS
} ScCounted;

/* What the job needs, what it may have, and how much of that other jobs are using. */
typedef struct {
    ScCounted counted;
    double need, have, used;
    const char *resource;  /* NULL unless they are amounts of a resource */
    gboolean at_least;     /* the job may need more than `need` */
    gboolean are_licences; /* the resource is known to count licences */
} ScFigures;

/* A limit that applies to one job, as a cap on the whole job or on each of its hosts. */
typedef struct {
    const ScLimit *limit;
    gboolean on_each_host;
    double amount;            /* slots, jobs, MB or a count; or so many for each CPU; or percent */
    const char *group;        /* the user group that shares the limit, or NULL */
    const ScUsage *usage;     /* NULL if it is not known */
    const char *const *names; /* the job's user, queue, project and so on, by ScConsumerKind */
    ScRule rule; /* under whose other reading the cap does not exist; or SC_RULE_NONE */
} ScCap;

/* A sentence uses only the fields that it names. */
typedef struct ScStatement {
    const char *sentence; /* one of result/sentences.def, which explains the notation */
    const char *kind, *name, *queue, *text, *other, *location;
    gint64 count;
    ScRange range;
    double amount;
    ScFigures figures;
    const ScCap *cap;
    const struct ScStatement *part; /* a statement inside this one */
    ScList parts;                   /* ScStatement */
    ScList names;                   /* strings */
    gboolean in_reply;              /* it is worded for the reply of a helpdesk, not for a report */
} ScStatement;

/* A statement in an arena, as in SC_SAY(arena, sc_say_queue_closed, .queue = "hpc"). The strings
 * are not copied. */
#define SC_SAY(arena, ...) SC_COPY(arena, ScStatement, (&(ScStatement){.sentence = __VA_ARGS__}))

#define SC_SENTENCE(name, text) extern const char sc_say_##name[];
#include "result/sentences.def"
#undef SC_SENTENCE

/* Figures that are amounts of `resource`, or slots if that is NULL. */
ScFigures sc_figures_of(const char *resource, double need, double have);
/* Adds `statement` to `list`, unless the list has one that says the same. */
void sc_statements_add(ScArena *arena, ScList *list, const ScStatement *statement);
/* The statement that `rule` is true. */
const ScStatement *sc_rule_statement(ScArena *arena, ScRule rule);
