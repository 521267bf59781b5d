#include "resreq/print.h"

#include <math.h>
#include <string.h>

/* Adds parentheses unless `expr` binds more tightly than `parent`, which may be NULL. */
static void append_expr(GString *out, const ScExpr *parent, const ScExpr *expr)
{
    static const char *const operators[] = {
        " || ", " && ", "==", "!=", "<", "<=", ">", ">=", " + ", " - ", " * ", " / "};
    gboolean enclose = parent && expr->kind <= parent->kind;
    g_string_append(out, enclose ? "(" : "");
    switch (expr->kind) {
    case SC_EXPR_NUMBER:
        sc_amount_append(out, expr->amount);
        break;
    case SC_EXPR_STRING:
        g_string_append_printf(out, strchr(expr->text, '\'') ? "\"%s\"" : "'%s'", expr->text);
        break;
    case SC_EXPR_NAME:
        g_string_append(out, expr->text);
        break;
    case SC_EXPR_DEFINED:
        g_string_append_printf(out, "defined(%s)", expr->text);
        break;
    case SC_EXPR_SIGNED:
        g_string_append(out, expr->text);
        append_expr(out, expr, expr->operand);
        break;
    default:
        for (guint i = 0; i < expr->links.length; i++) {
            const ScLink *link = sc_expr_link(expr, i);
            g_string_append(out, i ? operators[link->op] : "");
            append_expr(out, expr, link->operand);
        }
    }
    g_string_append(out, enclose ? ")" : "");
}

/* Starts an item of a section, after a colon unless it is the first. */
static GString *item(GString *out)
{
    return out->str[out->len - 1] == '[' ? out : g_string_append_c(out, ':');
}

static void append_count_item(GString *out, const char *keyword, gint64 value)
{
    if (value)
        g_string_append_printf(item(out), "%s=" SC_COUNT, keyword, value);
}

static void append_word_item(GString *out, const char *keyword, const char *value)
{
    if (value && *value)
        g_string_append_printf(item(out), "%s=%s", keyword, value);
}

static void append_names(GString *out, ScList names)
{
    SC_EACH (const ScName, name, names)
        g_string_append(item(out), name->text);
}

static void append_duration(GString *out, ScAmount seconds)
{
    gboolean whole_minutes = fmod(seconds.value, 60) == 0;
    sc_number_append(out, whole_minutes ? seconds.value / 60 : seconds.value);
    g_string_append(out, whole_minutes ? "" : "s");
}

static void append_values(GString *out, const char *prefix, ScList values, gboolean as_list,
                          void (*append)(GString *, ScAmount))
{
    if (!values.length)
        return;
    as_list = as_list || values.length > 1;
    g_string_append_printf(out, "%s=%s", prefix, as_list ? "(" : "");
    for (guint i = 0; i < values.length; i++) {
        g_string_append(out, i ? " " : "");
        append(out, ((const ScQuantity *)values.items[i])->amount);
    }
    g_string_append(out, as_list ? ")" : "");
}

static void append_choice(GString *out, const ScChoice *choice)
{
    gboolean phased = FALSE;
    for (guint i = 0; i < choice->uses.length; i++) {
        const ScUse *use = choice->uses.items[i];
        gboolean is_last = i + 1 == choice->uses.length;
        const ScUse *next = choice->uses.items[i + 1];
        g_string_append(out, use->name.text);
        append_values(out, "", use->amounts, FALSE, sc_amount_append);
        if (use->method != SC_PER_DEFAULT)
            g_string_append_printf(out, "/%s", sc_method_names[use->method - SC_PER_JOB]);
        SC_EACH (const char, qualifier, use->qualifiers)
            g_string_append(item(out), qualifier);
        phased = phased || use->amounts.length > 1;
        gboolean ends_group = is_last || next->timing != use->timing;
        if (ends_group && use->timing) {
            append_values(out, ":duration", use->timing->durations, phased, append_duration);
            append_values(out, ":decay", use->timing->decays, phased, sc_amount_append);
        }
        phased = phased && !ends_group;
        if (!is_last)
            g_string_append(out, ends_group ? ", " : ":");
    }
}

static void append_span(GString *out, const ScSpan *span)
{
    append_count_item(out, "hosts", span->hosts);
    if (span->ptile > 0) {
        append_count_item(out, "ptile", span->ptile);
    } else if (span->ptile || span->tiles.length) {
        g_string_append(item(out), span->ptile ? "ptile='!'" : "ptile=");
        SC_EACH (const ScTile, tile, span->tiles)
            g_string_append_printf(out, "%s%s:" SC_COUNT, out->str[out->len - 1] == '=' ? "" : ",",
                                   tile->name.text, tile->tasks);
    }
    append_count_item(out, "block", span->block);
    if (span->stripe && !span->stripe_max)
        g_string_append(item(out), "stripe");
    append_count_item(out, "stripe", span->stripe_max);
    if (span->gtile == SC_TILE_BY_HOST)
        g_string_append(item(out), "gtile='!'");
    else
        append_count_item(out, "gtile", span->gtile);
}

static void append_cu(GString *out, const ScCu *cu)
{
    append_word_item(out, "type", cu->type.text);
    append_word_item(out, "pref", cu->preference);
    append_count_item(out, "maxcus", cu->max_compute_units);
    if (cu->usable_slots >= 0)
        g_string_append_printf(item(out), "usablecuslots=" SC_COUNT, cu->usable_slots);
    if (cu->balance)
        g_string_append(item(out), "balance");
    if (cu->exclusive)
        g_string_append(item(out), "excl");
}

static void append_affinity(GString *out, const ScAffinity *affinity)
{
    g_string_append_printf(out, "%s(" SC_COUNT, sc_level_name(affinity->unit), affinity->number);
    if (affinity->same)
        g_string_append_printf(out, ",same=%s", sc_level_name(affinity->same));
    if (affinity->exclusive) {
        g_string_append_printf(out, ",exclusive=(%s", sc_level_name(affinity->exclusive));
        char separator = ',';
        for (guint bit = 0; sc_scope_names[bit]; bit++) {
            if (affinity->scopes & (1U << bit)) {
                g_string_append_printf(out, "%c%s", separator, sc_scope_names[bit]);
                separator = '|';
            }
        }
        g_string_append_c(out, ')');
    }
    g_string_append_c(out, ')');
    if (affinity->repeat > 1)
        g_string_append_printf(out, "*" SC_COUNT, affinity->repeat);
    append_word_item(out, "cpubind", sc_level_name(affinity->cpubind));
    append_word_item(out, "membind", affinity->membind);
    append_word_item(out, "distribute", affinity->distribute);
    if (affinity->pack_level)
        g_string_append_printf(out, "(%s=" SC_COUNT ")", sc_level_name(affinity->pack_level),
                               affinity->pack_count);
}

static void append_section(GString *out, const ScSimple *simple, ScSection section)
{
    g_string_append_printf(out, "%s[", sc_section_names[section]);
    switch (section) {
    case SC_SELECT:
        append_expr(out, NULL, simple->select);
        break;
    case SC_ORDER:
        SC_EACH (const ScOrderKey, key, simple->order)
            g_string_append_printf(item(out), "%s%s", sc_order_signs(key), key->name.text);
        break;
    case SC_RUSAGE:
        for (guint i = 0; i < simple->rusage.length; i++) {
            g_string_append(out, i ? " || " : "");
            append_choice(out, simple->rusage.items[i]);
        }
        break;
    case SC_SPAN:
        append_span(out, simple->span);
        break;
    case SC_SAME:
        append_names(out, simple->same);
        break;
    case SC_CU:
        append_cu(out, simple->cu);
        break;
    default:
        append_affinity(out, simple->affinity);
    }
    g_string_append_c(out, ']');
}

static void append_simple(GString *out, const ScSimple *simple, const char *if_empty)
{
    gsize start = out->len;
    for (ScSection section = SC_SELECT; section < SC_SECTIONS; section++) {
        if (sc_simple_has(simple, section)) {
            g_string_append(out, out->len > start ? " " : "");
            append_section(out, simple, section);
        }
    }
    g_string_append(out, out->len == start ? if_empty : "");
}

static void append_branch(GString *out, const ScBranch *branch, const char *if_empty)
{
    if (!branch->compound) {
        append_simple(out, ((const ScTerm *)sc_list_first(branch->terms))->simple, if_empty);
        return;
    }
    g_string_append(out, branch->same.length ? "{" : "");
    for (guint i = 0; i < branch->terms.length; i++) {
        const ScTerm *term = branch->terms.items[i];
        g_string_append(out, i ? " + " : "");
        if (term->count != SC_THE_REST)
            g_string_append_printf(out, SC_COUNT "*", term->count);
        g_string_append_c(out, '{');
        append_simple(out, term->simple, "-");
        g_string_append_c(out, '}');
    }
    if (branch->same.length) {
        g_string_append(out, "} same[");
        append_names(out, branch->same);
        g_string_append_c(out, ']');
    }
}

const char *sc_resreq_text(ScArena *arena, const ScResreq *resreq)
{
    GString *out = g_string_new(NULL);
    SC_EACH (const ScBranch, branch, resreq->branches) {
        if (resreq->branches.length == 1) {
            append_branch(out, branch, "");
            break;
        }
        append_branch(g_string_append(out, out->len ? " || {" : "{"), branch, "-");
        g_string_append_c(out, '}');
        if (branch->delay)
            g_string_append_printf(out, "@" SC_COUNT, branch->delay);
    }
    return sc_string_finish(arena, out);
}

const char *sc_simple_text(ScArena *arena, const ScSimple *simple)
{
    GString *out = g_string_new(NULL);
    append_simple(out, simple, "");
    return sc_string_finish(arena, out);
}

const char *sc_section_text(ScArena *arena, const ScSimple *simple, ScSection section)
{
    GString *out = g_string_new(NULL);
    if (sc_simple_has(simple, section))
        append_section(out, simple, section);
    return sc_string_finish(arena, out);
}

const char *sc_expr_text(ScArena *arena, const ScExpr *expr)
{
    GString *out = g_string_new(NULL);
    append_expr(out, NULL, expr);
    return sc_string_finish(arena, out);
}
