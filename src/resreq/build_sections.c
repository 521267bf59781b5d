/* Joins sections into a simple requirement, and builds the order and same sections. */
#include "resreq/build.h"

#include "base/text.h"
#include "resreq/merge.h"

#include <string.h>

ScSimple *sc_build_draft(ScParser *p)
{
    if (!p->draft)
        p->draft = SC_NEW(p->arena, ScSimple);
    return p->draft;
}

static ScSimple *finish_draft(ScParser *p, ScSection section, ScExtent extent)
{
    ScSimple *simple = sc_build_draft(p);
    simple->written[section] = SC_MAKE(p->arena, ScLocation, p->source, extent);
    p->draft = NULL;
    p->keywords_seen = 0;
    return simple;
}

ScSimple *sc_build_section(ScParser *p, ScSection section, ScExtent extent)
{
    ScSimple *simple = finish_draft(p, section, extent);
    if (p->previous.extent.start == extent.start)
        sc_parser_fix(p, SC_WARNING, SC_CODE_EMPTY_SECTION, extent, "",
                      "the %s section is empty, which bsub may refuse", sc_section_names[section]);
    return simple;
}

void sc_build_select(ScParser *p, ScExpr *expr)
{
    sc_build_draft(p)->select = expr;
}

ScSimple *sc_build_bare_select(ScParser *p, ScExpr *expr, ScExtent extent)
{
    sc_build_select(p, expr);
    return finish_draft(p, SC_SELECT, extent);
}

static void report_repeat(ScParser *p, ScSection section, ScExtent extent)
{
    /* Several -R options may repeat any section except these three. */
    if (p->joined && section != SC_SPAN && section != SC_CU && section != SC_AFFINITY)
        return;
    if (section == SC_SELECT) {
        ScDiag *diag = sc_parser_error(p, SC_CODE_DUPLICATE_SECTION, extent,
                                       "one -R string cannot have two select sections");
        diag->hint = "join the two with &&";
        diag->lsf_text = "Error near \"select\" : duplicate section. Job not submitted.";
    } else {
        ScDiag *diag = sc_parser_warn(p, SC_CODE_DUPLICATE_SECTION, extent,
                                      "this string has a second %s section, which bsub may refuse",
                                      sc_section_names[section]);
        diag->reading = sc_printf(p->arena, "both %s sections count", sc_section_names[section]);
    }
    p->fix_is_canonical = TRUE;
}

ScSimple *sc_build_append(ScParser *p, ScSimple *sections, ScSimple *section)
{
    if (!sections || !section)
        return sections ? sections : section;
    for (ScSection kind = SC_SELECT; kind < SC_SECTIONS; kind++) {
        if (sections->written[kind] && section->written[kind])
            report_repeat(p, kind, section->written[kind]->extent);
    }
    sc_simple_absorb(p->arena, sections, section, p->diags, &p->error);
    return sections;
}

ScSimple *sc_build_lead(ScParser *p, ScSimple *lead, ScSimple *sections)
{
    ScSimple *simple = sc_build_append(p, lead, sections);
    return simple ? simple : SC_NEW(p->arena, ScSimple);
}

ScSimple *sc_build_append_and(ScParser *p, ScSimple *sections, ScExtent joint, ScSimple *section)
{
    ScDiag *diag = sc_parser_warn(p, SC_CODE_OPERATOR_BETWEEN_SECTIONS, joint,
                                  "sections are joined by a blank; most clusters refuse \"&&\"");
    const char *after = p->source->text + joint.end;
    gboolean blank_before = joint.start == 0 || p->source->text[joint.start - 1] == ' ';
    joint.end += (guint)strspn(after, SC_BLANKS);
    if (!diag->overflow)
        diag->fix =
            sc_location_replace(p->arena, sc_parser_location(p, joint), blank_before ? "" : " ");
    return sc_build_append(p, sections, section);
}

ScSimple *sc_build_append_or(ScParser *p, ScSimple *sections, ScExtent joint, ScSimple *section)
{
    if (!sections || !sections->written[SC_RUSAGE] || !section->written[SC_RUSAGE]) {
        ScDiag *diag = sc_parser_error(p, SC_CODE_MISSING_BRACES, joint,
                                       "each side of \"||\" between sections needs braces");
        diag->unsure = TRUE;
        const char *text = p->source->text;
        if (!diag->overflow && !strchr(text, '{'))
            diag->fix = sc_printf(p->arena, "{%s} || {%s}",
                                  g_strstrip(sc_strndup(p->arena, text, joint.start)),
                                  g_strstrip(sc_strdup(p->arena, text + joint.end)));
        return sections;
    }
    sc_parser_warn(p, SC_CODE_RUSAGE_CHOICES, joint,
                   "write the choices inside one rusage section, as in rusage[a || b]")
        ->reading = "rusage[a] || rusage[b] means rusage[a || b]";
    p->fix_is_canonical = TRUE;
    sc_list_extend(p->arena, &sections->rusage, section->rusage);
    return sections;
}

void sc_build_trailing_colon(ScParser *p, ScExtent colon)
{
    sc_parser_fix(p, SC_WARNING, SC_CODE_TRAILING_COLON, colon, "",
                  "nothing follows \":\", which bsub may refuse");
}

gboolean sc_build_repeats(ScParser *p, int index, ScExtent keyword)
{
    guint bit = 1U << (guint)index;
    gboolean repeats = (p->keywords_seen & bit) != 0;
    p->keywords_seen |= bit;
    if (repeats)
        sc_parser_warn(p, SC_CODE_REPEATED_ITEM, keyword,
                       "%s repeats an earlier item of this section", sc_parser_quote(p, keyword))
            ->reading = "if an item is repeated with different values, LSF may use either value";
    return repeats;
}

void sc_build_order_key(ScParser *p, const ScExtent *signs, ScExtent name)
{
    ScOrderKey *key = SC_MAKE(p->arena, ScOrderKey, .name = *sc_parser_name(p, name));
    sc_list_add(p->arena, &sc_build_draft(p)->order, key);
    if (!signs)
        return;
    const char *text = sc_parser_text(p, *signs);
    const char *bang = strchr(text, '!');
    const char *minus = strchr(text, '-');
    key->resort = bang != NULL;
    key->reversed = minus != NULL;
    if (bang != strrchr(text, '!') || minus != strrchr(text, '-') ||
        (bang && minus && minus < bang)) {
        sc_parser_fix(p, SC_ERROR, SC_CODE_SYNTAX, *signs, sc_order_signs(key),
                      "an order key can begin with \"!\", \"-\" or \"!-\" only");
        /* Only a second "!" is known to be refused. */
        if (bang == strrchr(text, '!'))
            sc_parser_doubt(p);
    }
}

void sc_build_same(ScParser *p, ScExtent name)
{
    sc_list_add(p->arena, &sc_build_draft(p)->same, sc_parser_name(p, name));
}
