#include "read/jobs/gpus.h"

#include "base/text.h"
#include "read/words.h"
#include "resreq/parse.h"
#include "resreq/print.h"

#include <string.h>

static gboolean is_number(const char *word)
{
    return *word && !word[strspn(word, G_CSET_DIGITS)];
}

/* bjobs lists a GPU once for each task that uses it, and in more than one block. */
static void add_gpu(ScJobDraft *draft, const char *host, const char *id)
{
    if (!draft->gpu_ids)
        draft->gpu_ids = sc_text_table(draft->arena);
    GHashTable *ids = g_hash_table_lookup(draft->gpu_ids, host);
    if (!ids) {
        ids = sc_text_table(draft->arena);
        g_hash_table_insert(draft->gpu_ids, sc_strdup(draft->arena, host), ids);
    }
    g_hash_table_add(ids, sc_strdup(draft->arena, id));
}

gboolean sc_read_gpu_row(ScJobDraft *draft, const char *text)
{
    if (sc_after_words(text, "HOST TASK"))
        return TRUE;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList words = sc_text_split(scratch, text, " \t");
    /* The host, and then the task, are left out where they are those of the row above. */
    guint first = is_number(sc_list_first(words)) ? 0 : 1;
    guint model = first;
    while (model < words.length && is_number(words.items[model]))
        model++;
    if (model <= 2 * first || model - first > 2 || model == words.length)
        return FALSE;
    if (first)
        draft->gpu_host = sc_strdup(draft->arena, sc_list_first(words));
    if (draft->gpu_host)
        add_gpu(draft, draft->gpu_host, words.items[model - 1]);
    return TRUE;
}

/* Reads "a:gpus=0,1;b:gpus=0". */
static void read_ids(ScJobDraft *draft, const char *text)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList entries = sc_text_split(scratch, text, "; \t");
    SC_EACH (char, entry, entries) {
        char *colon = strstr(entry, ":gpus=");
        if (!colon || colon == entry)
            continue;
        *colon = '\0';
        const char *list = colon + strlen(":gpus=");
        ScList ids = sc_text_split(scratch, list, ",");
        for (guint i = 0; !list[strspn(list, G_CSET_DIGITS ",")] && i < ids.length; i++)
            add_gpu(draft, entry, ids.items[i]);
    }
}

void sc_read_gpu_message(ScJobDraft *draft, const char *text)
{
    const char *start = strstr(text, ":gpus=");
    /* The column cuts a long message, so a list is whole only if its ";" is there. */
    const char *end = start ? strrchr(start, ';') : NULL;
    if (!end)
        return;
    while (start > text && !sc_is_blank(start[-1]))
        start--;
    read_ids(draft, sc_strndup(draft->arena, start, (gsize)(end - start)));
}

/* The table of GPUs cuts a host's name at this width. */
enum { HOST_WIDTH = 16 };

static guint gpus_under(const ScJobDraft *draft, const char *host)
{
    GHashTable *ids = g_hash_table_lookup(draft->gpu_ids, host);
    return ids ? g_hash_table_size(ids) : 0;
}

void sc_count_allocated_gpus(ScJobDraft *draft)
{
    g_autoptr(GHashTable) counted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    SC_EACH (ScHostShare, share, draft->job.allocation) {
        share->gpus = gpus_under(draft, share->host);
        char *cut = g_strndup(share->host, HOST_WIDTH);
        guint under_cut_name = gpus_under(draft, cut);
        /* If several hosts have the same cut name, it is not known which of them a row is about. */
        if (!g_hash_table_add(counted, cut) && !share->gpus && under_cut_name) {
            SC_EACH (ScHostShare, other, draft->job.allocation)
                other->gpus = 0;
            return;
        }
        share->gpus = share->gpus ? share->gpus : under_cut_name;
    }
}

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

void sc_separate_gpu_request(ScJobDraft *draft)
{
    ScArena *arena = draft->arena;
    const char **values = draft->values;
    ScJobField field = values[SC_JOB_GPU_COMBINED] ? SC_JOB_GPU_COMBINED : SC_JOB_GPU;
    if (field == SC_JOB_GPU_COMBINED)
        values[field] = without_defaults(arena, values[field], values[SC_JOB_GPU]);
    gboolean is_own = names_gpus(values[SC_JOB_REQUESTED]);
    if (!values[field] || (!is_own && !names_gpus(values[SC_JOB_COMBINED])))
        return;
    const char *number = "";
    ScList others = {0};
    ScList items = sc_text_split(arena, values[field], ":");
    SC_EACH (const char, item, items) {
        if (g_str_has_prefix(item, "num="))
            number = item + strlen("num=");
        else if (!g_str_equal(item, "-"))
            sc_list_add(arena, &others, item);
    }
    ScMethod method = SC_PER_DEFAULT;
    gint64 count = g_ascii_strtoll(number, NULL, 10);
    const char *rest = is_own ? NULL : without_gpus(arena, values[SC_JOB_COMBINED], count, &method);
    if (rest) {
        values[SC_JOB_COMBINED] = rest;
        if (method == SC_PER_DEFAULT || strchr(number, '/'))
            return;
        /* The combined -R is the only place that shows what the number is for. */
        items = sc_list_of(
            arena, sc_printf(arena, "num=%s/%s", number, sc_method_names[method - SC_PER_JOB]));
        sc_list_extend(arena, &items, others);
        others = items;
    }
    values[SC_JOB_GPU] = NULL;
    values[field] = others.length ? sc_list_join(arena, others, ":") : NULL;
}
