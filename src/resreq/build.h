/* The functions that the grammar calls to build the tree. Each checks what it builds, and continues
 * after an error so that one run can report several. An absent token is NULL or an empty extent. */
#pragma once

#include "resreq/parser.h"

/* Braces as they were written, before they are sorted into branches and terms. */
typedef enum { SC_BLOCK_LEAF, SC_BLOCK_BRACES, SC_BLOCK_SUM, SC_BLOCK_EITHER } ScBlockKind;

typedef struct ScBlock {
    ScBlockKind kind;
    ScExtent extent;
    ScSimple *simple;      /* a leaf's requirement; the sections after braces */
    ScExtent trailer;      /* of those sections */
    struct ScBlock *inner; /* of braces */
    gint64 count;          /* before braces, or SC_THE_REST */
    ScExtent delay;        /* after braces */
    ScList parts;          /* ScBlock, of a sum or of alternatives */
} ScBlock;

/* build_blocks.c */
ScBlock *sc_build_leaf(ScParser *p, ScSimple *simple, ScExtent extent);
ScBlock *sc_build_braces(ScParser *p, const ScExtent *count, ScBlock *inner, ScExtent extent);
ScBlock *sc_build_trailer(ScParser *p, ScBlock *braces, ScSimple *sections, ScExtent extent,
                          ScExtent delay);
ScBlock *sc_build_join(ScParser *p, ScBlockKind kind, ScBlock *left, ScBlock *right);
void sc_build_request(ScParser *p, ScBlock *body);

/* build_sections.c */
ScSimple *sc_build_draft(ScParser *p);
ScSimple *sc_build_section(ScParser *p, ScSection section, ScExtent extent);
void sc_build_select(ScParser *p, ScExpr *expr);
ScSimple *sc_build_bare_select(ScParser *p, ScExpr *expr, ScExtent extent);
ScSimple *sc_build_lead(ScParser *p, ScSimple *lead, ScSimple *sections);
ScSimple *sc_build_append(ScParser *p, ScSimple *sections, ScSimple *section);
ScSimple *sc_build_append_and(ScParser *p, ScSimple *sections, ScExtent joint, ScSimple *section);
ScSimple *sc_build_append_or(ScParser *p, ScSimple *sections, ScExtent joint, ScSimple *section);
void sc_build_trailing_colon(ScParser *p, ScExtent colon);
void sc_build_order_key(ScParser *p, const ScExtent *signs, ScExtent name);
void sc_build_same(ScParser *p, ScExtent name);
/* Warns and returns TRUE if the current section already has the keyword numbered `index`. */
gboolean sc_build_repeats(ScParser *p, int index, ScExtent keyword);

/* build_select.c */
ScExpr *sc_build_any_host(ScParser *p, ScExtent dash);
ScExpr *sc_build_chain(ScParser *p, ScExpr *left, ScOp op, ScExtent op_extent, ScExpr *right);
ScExpr *sc_build_signed(ScParser *p, ScExtent signs, ScExpr *operand);
ScExpr *sc_build_number(ScParser *p, ScExtent extent);
ScExpr *sc_build_string(ScParser *p, ScExtent extent);
ScExpr *sc_build_word(ScParser *p, ScExtent extent);
ScExpr *sc_build_name(ScParser *p, ScExtent extent);
ScExpr *sc_build_call(ScParser *p, ScExtent function, ScExtent argument, ScExtent extent);
ScExpr *sc_build_parentheses(ScExpr *expr, ScExtent extent);

/* build_rusage.c */
ScList sc_build_extents(ScParser *p, ScList extents, ScExtent extent);
void sc_build_use(ScParser *p, ScExtent name, ScList values, const ScExtent *method);
void sc_build_gpu_word(ScParser *p, ScExtent name, ScExtent value);
void sc_build_group_end(ScParser *p);
void sc_build_choice_end(ScParser *p);

/* build_layout.c */
void sc_build_span_item(ScParser *p, ScExtent keyword, const ScExtent *value);
void sc_build_span_tiles(ScParser *p, ScExtent keyword, ScExtent tiles);
void sc_build_tile_by_host(ScParser *p, ScExtent bang);
void sc_build_tile(ScParser *p, ScExtent name, ScExtent tasks);
void sc_build_cu_item(ScParser *p, ScExtent keyword, const ScExtent *value);

/* build_affinity.c */
void sc_build_unit(ScParser *p, ScExtent level, const ScExtent *number, ScExtent repeat);
void sc_build_unit_same(ScParser *p, ScExtent keyword, ScExtent level);
void sc_build_unit_exclusive(ScParser *p, ScExtent keyword, ScExtent level, ScExtent scopes);
void sc_build_scope(ScParser *p, ScExtent scope);
void sc_build_binding(ScParser *p, ScExtent keyword, ScExtent value);
void sc_build_pack(ScParser *p, ScExtent keyword, ScExtent policy, ScExtent level, ScExtent count);
