#include "sched/verdict/words.h"

#include "sched/schedulers.h"

#include <string.h>

static const char *replaced(ScArena *arena, const char *text, const char *old, const char *new)
{
    const char *found = strstr(text, old);
    return found ? sc_printf(arena, "%.*s%s%s", (int)(found - text), text, new, found + strlen(old))
                 : text;
}

/* A clause of select is named by the option that it came from. */
static const char *reworded(ScResult *result, const char *text)
{
    ScArena *arena = result->arena;
    const ScForeign *job = result->translation->original;
    text = sc_nouns_apply(arena, &job->nouns, text);
    SC_EACH (const ScComponent, component, job->components) {
        SC_EACH (const ScEquivalent, condition, component->conditions)
            text = replaced(arena, text, sc_printf(arena, "select[%s]", condition->value),
                            condition->original);
    }
    return job->environment
               ? replaced(arena, text, "the cluster allows",
                          sc_printf(arena, "parallel environment %s allows", job->environment))
               : text;
}

/* Made-up hosts have neither names nor features. */
static void list_unchecked_choices(ScResult *result, ScList equivalents)
{
    SC_EACH (const ScEquivalent, equivalent, equivalents) {
        if (equivalent->option[1] != 'q' &&
            (equivalent->names.length ||
             g_str_has_prefix(equivalent->value ? equivalent->value : "", "hname")))
            sc_list_add(result->arena, &result->not_checked,
                        sc_printf(result->arena, "which %ss %s leaves",
                                  result->translation->nouns->host, equivalent->original));
    }
}

static void reword_reason(ScResult *result, ScReason *reason)
{
    if (reason->code == SC_CODE_HELD)
        reason->message = "the job is held until it is released";
    reason->message = reworded(result, reason->message);
    reason->lsf_text = NULL;
    SC_EACH (ScFunnelStep, step, reason->funnel)
        step->label = reworded(result, step->label);
}

void sc_reword_result(ScResult *result, const ScCluster *cluster)
{
    ScArena *arena = result->arena;
    const ScForeign *job = result->translation->original;
    SC_EACH (ScReason, reason, result->reasons)
        reword_reason(result, reason);
    if (result->margin)
        reword_reason(result, (ScReason *)result->margin);
    if (result->open_cause && job->exclusive)
        result->open_cause = "the job gets every slot of each of its hosts";
    result->open_cause = sc_nouns_apply(arena, &job->nouns, result->open_cause);
    ScList unknown = result->not_checked;
    result->not_checked = (ScList){0};
    if (!result->sized || sc_verdict_blocks(result->verdict))
        return;
    /* The commands that they name are LSF's. */
    SC_EACH (const char, text, unknown) {
        const char *command = strstr(text, " (\"");
        text = sc_nouns_apply(arena, &job->nouns,
                              command ? sc_strndup(arena, text, (gsize)(command - text)) : text);
        if (g_str_has_suffix(text, " sizes"))
            text = sc_printf(arena, "%s (%s--hosts gives them)", text,
                             job->scheduler == &sc_grid_engine ? "\"qhost\" or " : "");
        sc_list_add(arena, &result->not_checked, text);
    }
    sc_list_add(arena, &result->not_checked,
                sc_printf(arena, "%s%s", job->scheduler->unknown_rules,
                          cluster->user_limits.length ? "" : " (--limit N gives one)"));
    if (cluster->made_up_hosts.length) {
        list_unchecked_choices(result, job->equivalents);
        SC_EACH (const ScComponent, component, job->components)
            list_unchecked_choices(result, component->conditions);
    }
    if (result->request->gpus)
        sc_list_add(arena, &result->not_checked, "GPUs");
}
