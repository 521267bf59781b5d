#include "read/jobs/gpu_request.h"

#include "base/text.h"
#include "resreq/parse.h"
#include "resreq/print.h"

#include <string.h>

static gboolean is_added_clause(ScArena *arena, const ScExpr *clause)
{
    ScComparison test;
    return sc_expr_comparison(clause, &test) && g_str_equal(test.name->text, "ngpus") &&
           test.op == SC_OP_GT && g_str_equal(sc_expr_text(arena, test.value), "0");
}

static ScExpr *without_added_clause(ScArena *arena, ScExpr *select)
{
    if (!select || is_added_clause(arena, select))
        return NULL;
    if (select->kind != SC_EXPR_AND)
        return select;
    ScList kept = {0};
    SC_EACH (ScLink, link, select->links) {
        if ((link->operand = without_added_clause(arena, link->operand)))
            sc_list_add(arena, &kept, link);
    }
    select->links = kept;
    return kept.length > 1 ? select : kept.length ? sc_expr_link(select, 0)->operand : NULL;
}

/* Takes out what LSF has added for `count` GPUs. Returns FALSE if it reserves another number. */
static gboolean remove_gpus(ScArena *arena, ScSimple *simple, gint64 count, ScMethod *method)
{
    ScList choices = simple->rusage;
    ScList keys = simple->order;
    simple->rusage = simple->order = (ScList){0};
    simple->select = without_added_clause(arena, simple->select);
    SC_EACH (const ScOrderKey, key, keys) {
        if (!g_str_equal(key->name.text, "gpu_maxfactor"))
            sc_list_add(arena, &simple->order, key);
    }
    SC_EACH (ScChoice, choice, choices) {
        const ScUse *gpus = sc_choice_find(choice, SC_GPUS);
        const ScQuantity *amount = gpus ? sc_list_first(gpus->amounts) : NULL;
        if (!amount || amount->amount.value != (double)count)
            return FALSE;
        *method = gpus->method;
        ScList uses = choice->uses;
        choice->uses = (ScList){0};
        SC_EACH (const ScUse, use, uses) {
            if (use != gpus)
                sc_list_add(arena, &choice->uses, use);
        }
        if (choice->uses.length)
            sc_list_add(arena, &simple->rusage, choice);
    }
    return choices.length > 0;
}

/* `combined` without the `count` GPUs of -gpu; NULL if its GPUs are not just those. */
static const char *without_gpus(ScArena *arena, const char *combined, gint64 count,
                                ScMethod *method)
{
    ScDiags diags = {.arena = arena};
    ScList sources = sc_list_of(arena, SC_MAKE(arena, ScSource, .text = combined));
    const ScResreq *resreq = sc_resreq_parse_options(sources, TRUE, &diags, NULL);
    if (!resreq)
        return NULL;
    ScList simples = sc_resreq_simples(arena, resreq);
    SC_EACH (ScSimple, simple, simples) {
        if (!remove_gpus(arena, simple, count, method) ||
            (simples.length > 1 && !*sc_simple_text(arena, simple)))
            return NULL;
    }
    return sc_resreq_text(arena, resreq);
}

static gboolean names_gpus(const char *resreq)
{
    return resreq && strstr(resreq, SC_GPUS);
}

/* The combined -gpu has LSF's defaults filled in. A fix should not repeat them. */
static const char *without_defaults(ScArena *arena, const char *combined, const char *requested)
{
    static const char *const defaults[] = {"mode=shared", "mps=no", "j_exclusive=no",
                                           "gvendor=nvidia", NULL};
    ScList kept = {0};
    ScList items = sc_text_split(arena, combined, ":");
    SC_EACH (const char, item, items) {
        gboolean is_implied = g_str_equal(item, "j_exclusive=yes") &&
                              sc_list_has_string(items, "mode=exclusive_process");
        if (!(is_implied || g_strv_contains(defaults, item)) ||
            (requested && strstr(requested, item)))
            sc_list_add(arena, &kept, item);
    }
    return kept.length ? sc_list_join(arena, kept, ":") : "-";
}

void sc_separate_gpu_request(ScArena *arena, ScShownRequest *shown)
{
    if (shown->combined_gpu)
        shown->combined_gpu = without_defaults(arena, shown->combined_gpu, shown->gpu);
    const char **gpu = shown->combined_gpu ? &shown->combined_gpu : &shown->gpu;
    gboolean is_own = names_gpus(shown->resreq);
    if (!*gpu || (!is_own && !names_gpus(shown->combined_resreq)))
        return;
    const char *number = "";
    ScList others = {0};
    ScList items = sc_text_split(arena, *gpu, ":");
    SC_EACH (const char, item, items) {
        if (g_str_has_prefix(item, "num="))
            number = item + strlen("num=");
        else if (!g_str_equal(item, "-"))
            sc_list_add(arena, &others, item);
    }
    ScMethod method = SC_PER_DEFAULT;
    gint64 count = g_ascii_strtoll(number, NULL, 10);
    const char *rest = is_own ? NULL : without_gpus(arena, shown->combined_resreq, count, &method);
    if (rest) {
        shown->combined_resreq = rest;
        if (method == SC_PER_DEFAULT || strchr(number, '/'))
            return;
        /* The combined -R is the only place that shows what the number is for. */
        items = sc_list_of(
            arena, sc_printf(arena, "num=%s/%s", number, sc_method_names[method - SC_PER_JOB]));
        sc_list_extend(arena, &items, others);
        others = items;
    }
    shown->gpu = NULL;
    *gpu = others.length ? sc_list_join(arena, others, ":") : NULL;
}
