/* Fixes for mistakes in what the user wrote. */
#include "eval/advice/families.h"

#include "base/text.h"
#include "cluster/host_list.h"
#include "eval/settings.h"
#include "eval/size/memory.h"
#include "resreq/merge_levels.h"
#include "resreq/parse.h"
#include "resreq/print.h"

#include <math.h>
#include <string.h>

enum { MOST_CORRECTIONS = 6, MOST_HOSTS_EXCLUDED = 32 };

/* Adds a condition for each host that `name` stands for. FALSE if they are unknown or too many. */
static gboolean exclude(const ScEvaluation *eval, const char *name, ScList *conditions)
{
    const ScClusterState *state = eval->state;
    ScHostSet *hosts = sc_host_set_new(eval->arena, state->host_count);
    guint before = conditions->length;
    sc_host_list_add(state, hosts, name, &(gboolean){TRUE});
    for (guint host = 0; host < state->host_count && conditions->length <= MOST_HOSTS_EXCLUDED;
         host++) {
        if (sc_host_set_has(hosts, host) == SC_YES)
            sc_list_add(eval->arena, conditions,
                        sc_printf(eval->arena, "hname!='%s'", state->hosts[host].name));
    }
    return conditions->length > before && conditions->length <= MOST_HOSTS_EXCLUDED;
}

/* For -m "a ~b": keeps a in -m, and excludes b in select. None if that cannot be done. */
static ScList exclusions_in_select(const ScEvaluation *eval)
{
    ScArena *arena = eval->arena;
    const char *list = sc_request_value(eval->request, "-m");
    ScList words = sc_text_split(arena, list ? list : "", SC_BLANKS);
    ScList kept = {0};
    ScList conditions = {0};
    SC_EACH (const char, word, words) {
        if (strchr(SC_NOT_SIGNS, *word) && !exclude(eval, word + 1, &conditions))
            return (ScList){0};
        if (!strchr(SC_NOT_SIGNS, *word))
            sc_list_add(arena, &kept, word);
    }
    if (!conditions.length || !eval->request->resreq)
        return (ScList){0};
    ScResreq *copy = sc_resreq_copy(arena, eval->request->resreq);
    ScList simples = sc_resreq_simples(arena, copy);
    SC_EACH (ScSimple, simple, simples) {
        const char *old = simple->select ? sc_expr_text(arena, simple->select) : "";
        const char *text =
            sc_printf(arena,
                      simple->select && simple->select->kind == SC_EXPR_OR ? "select[(%s)%s%s]"
                                                                           : "select[%s%s%s]",
                      old, *old ? " && " : "", sc_list_join(arena, conditions, " && "));
        const ScResreq *parsed = sc_resreq_parse(SC_MAKE(arena, ScSource, .text = text),
                                                 &(ScDiags){.arena = arena}, NULL);
        if (!parsed)
            return (ScList){0};
        simple->select = sc_resreq_simple(parsed)->select;
    }
    const char *rest = sc_list_join(arena, kept, " ");
    gboolean is_any = !*rest || g_str_equal(rest, "all") || g_str_equal(rest, "others");
    return sc_changes_with(arena, sc_resreq_changes(arena, eval->request, copy), "-m",
                           is_any ? NULL : rest);
}

gboolean sc_correct_mistakes(ScVariants *variants)
{
    ScArena *arena = variants->eval->arena;
    ScList exclusions = exclusions_in_select(variants->eval);
    if (exclusions.length)
        sc_variants_after(variants, exclusions, SC_SAY(arena, sc_say_fix_exclude_hosts), variants);
    for (int round = 0; round < MOST_CORRECTIONS; round++) {
        ScList changes = sc_corrections(arena, variants->eval->result);
        ScList names = {0};
        SC_EACH (const ScChange, change, changes)
            sc_list_add_once(arena, &names, change->name);
        const ScStatement *step = variants->search->job->result->diags.errors
                                      ? SC_SAY(arena, sc_say_fix_corrected)
                                      : SC_SAY(arena, sc_say_fix_corrected_option,
                                               .name = sc_list_join(arena, names, " and "));
        if (!changes.length || !sc_variants_after(variants, changes, step, variants))
            break;
    }
    return !variants->eval->request->diags.errors;
}

static ScAmount with_unit(ScAmount amount, G_GNUC_UNUSED const char *at_least, const void *unit)
{
    return (ScAmount){amount.value, amount.unit == SC_BARE ? *(const ScUnit *)unit : amount.unit};
}

/* The user may have expected amounts of memory without a unit to be in another unit. */
void sc_write_unit(const ScVariants *variants)
{
    const double huge_mb = 1e6;
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScMemory *memory = &eval->result->memory;
    const ScQuantity *limit = eval->request->memory_limit;
    ScUnit unit = sc_bare_unit(eval, SC_IN_RESREQ);
    ScUnit meant = unit == SC_MB ? SC_KB : SC_MB;
    /* Only a huge number is likely to have been meant in KB. */
    gboolean is_huge = sc_memory_asked(eval) >= huge_mb;
    if (!eval->result->plans.length || (meant == SC_KB && !is_huge && memory->limit < huge_mb))
        return;
    ScList changes = {0};
    if (meant != SC_KB || is_huge)
        changes = sc_memory_edit_change(eval, arena, with_unit, &meant);
    if (limit && limit->amount.unit == SC_BARE)
        changes = sc_changes_with(
            arena, changes, "-M",
            sc_printf(arena, "%s%s%s", sc_number_text(arena, limit->amount.value),
                      sc_unit_name(meant), eval->request->hard_memory_limit ? "!" : ""));
    sc_offer(
        variants, changes,
        SC_SAY(arena, sc_say_fix_unit, .text = sc_unit_name(meant), .other = sc_unit_name(unit)));
}

/* The job's reservation of memory, if it has only one, and that does not say /task or /host. */
static gboolean reserves_by_default(const ScEvaluation *eval)
{
    const ScSimple *simple = sc_resreq_simple(eval->request->resreq);
    const ScUse *use = simple && simple->rusage.length == 1
                           ? sc_choice_find(sc_list_first(simple->rusage), "mem")
                           : NULL;
    return use && use->method == SC_PER_DEFAULT;
}

/* The user may have written the job's total where LSF counts for each task or host. */
void sc_divide_memory_total(const ScVariants *variants)
{
    const double least_likely_mb = 250;
    ScEvaluation *eval = variants->eval;
    ScArena *arena = eval->arena;
    const ScResult *result = eval->result;
    if (!result->sized || !reserves_by_default(eval) || result->memory.once)
        return;
    gboolean per_task = result->memory.task.max > 0;
    ScRange shares = per_task ? result->size.tasks : result->size.hosts;
    double total = sc_memory_asked(eval);
    double mb = ceil(total / (double)MAX(shares.min, 1));
    if (shares.min < 2 || (!per_task && shares.min != shares.max) || mb < least_likely_mb)
        return;
    ScList changes = sc_reservation_change(eval, arena, mb);
    /* -M is divided too only where it is sure to count for each task or host as well. */
    if (eval->request->memory_limit && result->memory.limit >= total &&
        sc_memory_limit_scope(eval) == (per_task ? SC_LIMITS_TASK : SC_LIMITS_HOST))
        changes =
            sc_with_memory_limit(eval, arena, changes, result->memory.limit / (double)shares.min);
    ScSuggestion *suggestion = sc_offer(
        variants, changes,
        SC_SAY(arena, sc_say_fix_memory_total, .amount = mb, .kind = per_task ? "task" : "host"));
    if (suggestion)
        sc_list_add(arena, &suggestion->remarks,
                    SC_SAY(arena, sc_say_remark_memory_in_all, .amount = total));
}
