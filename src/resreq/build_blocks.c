/* Turns braces into alternatives and compound terms, and refuses the nesting that LSF refuses. */
#include "resreq/build.h"

ScBlock *sc_build_leaf(ScParser *p, ScSimple *simple, ScExtent extent)
{
    return SC_MAKE(p->arena, ScBlock, SC_BLOCK_LEAF, extent, simple, .count = SC_THE_REST);
}

ScBlock *sc_build_braces(ScParser *p, const ScExtent *count, ScBlock *inner, ScExtent extent)
{
    ScBlock *braces =
        SC_MAKE(p->arena, ScBlock, SC_BLOCK_BRACES, extent, .inner = inner, .count = SC_THE_REST);
    if (count) {
        gsize length = strspn(p->source->text + count->start, G_CSET_DIGITS ".");
        ScExtent digits = {count->start, count->start + (guint)length};
        braces->count = sc_parser_count(p, digits, 0, "a term's count");
        if (sc_parser_is(p, digits, "0"))
            sc_parser_warn(p, SC_CODE_EMPTY_TERM, digits, "the count is 0, which bsub may refuse")
                ->reading = "a term with a count of 0 is dropped";
    }
    if (inner->extent.start == inner->extent.end)
        sc_parser_fix(p, SC_WARNING, SC_CODE_EMPTY_TERM, (ScExtent){extent.end - 1, extent.end},
                      "-}", "these braces are empty, which bsub may refuse");
    return braces;
}

ScBlock *sc_build_trailer(ScParser *p, ScBlock *braces, ScSimple *sections, ScExtent extent,
                          ScExtent delay)
{
    while (extent.start < extent.end && g_ascii_isspace(p->source->text[extent.start]))
        extent.start++;
    braces->simple = sections;
    braces->trailer = extent;
    braces->delay = delay;
    return braces;
}

ScBlock *sc_build_join(ScParser *p, ScBlockKind kind, ScBlock *left, ScBlock *right)
{
    ScBlock *joined = left;
    if (left->kind != kind) {
        joined = SC_MAKE(p->arena, ScBlock, kind, left->extent, .count = SC_THE_REST);
        sc_list_add(p->arena, &joined->parts, left);
    }
    sc_list_add(p->arena, &joined->parts, right);
    joined->extent.end = right->extent.end;
    return joined;
}

static gboolean is_plain_braces(const ScBlock *block)
{
    return block->kind == SC_BLOCK_BRACES && block->count == SC_THE_REST;
}

static gboolean is_compound(const ScBlock *block)
{
    return block->kind == SC_BLOCK_SUM ||
           (block->kind == SC_BLOCK_BRACES && !is_plain_braces(block));
}

static void refuse_delay(ScParser *p, const ScBlock *block)
{
    if (block->delay.end)
        sc_parser_error(p, SC_CODE_BAD_DELAY, block->delay,
                        "only the second and later alternatives can have a delay (@N)");
}

static void refuse_trailer(ScParser *p, const ScBlock *block)
{
    if (!block->simple)
        return;
    ScDiag *diag = sc_parser_error(p, SC_CODE_MISPLACED_SECTION, block->trailer,
                                   "a section cannot follow these braces");
    diag->hint = block->simple->same.length
                     ? "to apply same[] to all terms, put one pair of braces around them all"
                     : "move it inside each pair of braces";
}

static void add_term(ScParser *p, ScBranch *branch, const ScBlock *block, gboolean last)
{
    branch->compound = TRUE;
    refuse_delay(p, block);
    refuse_trailer(p, block);
    if (block->count == SC_THE_REST && !last)
        sc_parser_error(p, SC_CODE_MISSING_COUNT, block->extent,
                        "every term except the last needs a count, as in 2*{...}");
    if (block->inner->kind != SC_BLOCK_LEAF)
        sc_parser_error(p, SC_CODE_NESTED_BRACES, block->inner->extent,
                        "a term cannot contain other terms or alternatives");
    else
        SC_ADD(p->arena, &branch->terms, ScTerm, block->count, block->inner->simple);
}

static gboolean is_only_same(const ScSimple *sections)
{
    for (ScSection section = SC_SELECT; section < SC_SECTIONS; section++) {
        if (section != SC_SAME && sections->written[section])
            return FALSE;
    }
    return TRUE;
}

static void fill_branch(ScParser *p, ScBranch *branch, const ScBlock *block)
{
    if (block->kind == SC_BLOCK_LEAF) {
        SC_ADD(p->arena, &branch->terms, ScTerm, SC_THE_REST, block->simple);
    } else if (block->kind == SC_BLOCK_EITHER) {
        sc_parser_error(p, SC_CODE_NESTED_BRACES, block->extent,
                        "an alternative cannot contain other alternatives");
    } else if (block->kind == SC_BLOCK_SUM) {
        SC_EACH (const ScBlock, part, block->parts)
            add_term(p, branch, part, part == sc_list_last(block->parts));
    } else if (is_compound(block)) {
        add_term(p, branch, block, TRUE);
    } else {
        refuse_delay(p, block);
        if (block->simple && is_compound(block->inner) && is_only_same(block->simple))
            branch->same = block->simple->same;
        else
            refuse_trailer(p, block);
        fill_branch(p, branch, block->inner);
    }
}

static ScBranch *add_branch(ScParser *p, const ScBlock *content, ScExtent extent)
{
    ScBranch *branch = SC_MAKE(p->arena, ScBranch, .location = sc_parser_location(p, extent));
    fill_branch(p, branch, content);
    sc_list_add(p->arena, &p->result->branches, branch);
    return branch;
}

static void add_alternative(ScParser *p, const ScBlock *block, gint64 *latest_delay)
{
    if (!is_plain_braces(block) || block->simple) {
        ScExtent extent = {block->extent.start, MAX(block->extent.end, block->trailer.end)};
        ScDiag *diag = sc_parser_error(p, SC_CODE_MISSING_BRACES, extent,
                                       "the whole alternative must be inside one pair of braces");
        sc_diag_replace(p->diags, diag, sc_printf(p->arena, "{%s}", sc_parser_text(p, extent)));
        return;
    }
    ScBranch *branch = add_branch(p, block->inner, block->extent);
    if (p->result->branches.length == 1) {
        refuse_delay(p, block);
    } else if (block->delay.end) {
        branch->delay = sc_parser_count(p, block->delay, 1, "a delay");
        if (branch->delay < *latest_delay)
            sc_parser_error(p, SC_CODE_BAD_DELAY, block->delay,
                            "a delay cannot be shorter than the one before it");
        *latest_delay = branch->delay;
    }
}

void sc_build_request(ScParser *p, ScBlock *body)
{
    p->result = SC_NEW(p->arena, ScResreq);
    if (body->kind != SC_BLOCK_EITHER) {
        add_branch(p, body, body->extent);
        return;
    }
    gint64 latest_delay = 0;
    SC_EACH (const ScBlock, part, body->parts)
        add_alternative(p, part, &latest_delay);
}
