/* The tree of a resource requirement string (bsub -R). All nodes live in an arena. */
#pragma once

#include "base/amount.h"
#include "base/diag.h"
#include "base/range.h"
#include "resreq/gpu.h"
#include "resreq/names.h"

typedef struct {
    const char *text;
    ScLocation location;
} ScName;

typedef struct {
    ScAmount amount;
    ScLocation location;
} ScQuantity;

/* select */

typedef enum {
    SC_OP_OR,
    SC_OP_AND,
    SC_OP_EQ,
    SC_OP_NE,
    SC_OP_LT,
    SC_OP_LE,
    SC_OP_GT,
    SC_OP_GE,
    SC_OP_ADD,
    SC_OP_SUBTRACT,
    SC_OP_MULTIPLY,
    SC_OP_DIVIDE,
} ScOp;

/* Loosest binding first. The kinds up to SC_EXPR_PRODUCT are chains. */
typedef enum {
    SC_EXPR_OR,
    SC_EXPR_AND,
    SC_EXPR_EQUALITY,
    SC_EXPR_RELATION,
    SC_EXPR_SUM,
    SC_EXPR_PRODUCT,
    SC_EXPR_SIGNED,
    SC_EXPR_NUMBER,
    SC_EXPR_STRING,
    SC_EXPR_NAME,
    SC_EXPR_DEFINED,
} ScExprKind;

/* A chain such as a + b - c is one node with a list of operands. Only parentheses add depth. */
typedef struct ScExpr {
    ScExprKind kind;
    gboolean parenthesised;
    ScLocation location;
    const char *text;         /* a name or string; the run of "!" and "-" of SC_EXPR_SIGNED */
    const ScBuiltin *builtin; /* that the name stands for, or NULL */
    ScAmount amount;          /* SC_EXPR_NUMBER */
    struct ScExpr *operand;   /* SC_EXPR_SIGNED */
    ScList links;             /* ScLink; the operator of the first means nothing */
} ScExpr;

typedef struct {
    ScOp op;
    ScExtent op_extent;
    ScExpr *operand;
} ScLink;

/* order */

typedef struct {
    ScName name;
    gboolean resort, reversed;
} ScOrderKey;

/* rusage */

typedef enum { SC_PER_DEFAULT, SC_PER_JOB, SC_PER_HOST, SC_PER_TASK } ScMethod;

typedef struct {
    ScList durations; /* ScQuantity, in seconds */
    ScList decays;    /* ScQuantity */
} ScTiming;

typedef struct {
    ScName name;
    ScList amounts; /* ScQuantity: none, one, or one for each phase */
    ScMethod method;
    ScList qualifiers; /* strings such as "threshold=5" and "gmem=10GB" */
    ScTiming *timing;  /* shared by the uses of a group; may be NULL */
    ScGpuNeed gpu;     /* of SC_GPUS only */
} ScUse;

typedef struct {
    ScList uses; /* ScUse */
} ScChoice;

/* span */

/* The value of ptile or gtile written as '!'. */
#define SC_TILE_BY_HOST (-1)

typedef struct {
    ScName name; /* a host type or model */
    gint64 tasks;
} ScTile;

/* A number is 0 where its keyword is absent. */
typedef struct {
    gint64 hosts, ptile, block, gtile, stripe_max;
    gboolean stripe;
    ScList tiles;        /* ScTile */
    gboolean ambiguous;  /* one keyword was given two values */
    ScLocation location; /* of the last layout keyword with its value */

    /* The exact layout of another scheduler's request. If set, it is used instead of ptile. */
    ScRange allowed_hosts;
    gint64 allowed_tile;
    gboolean whole_tiles;
} ScSpan;

/* cu */

typedef struct {
    ScName type;
    const char *preference;
    gint64 max_compute_units; /* 0 when absent */
    gint64 usable_slots;      /* -1 when absent */
    gboolean balance, exclusive, ambiguous;
    ScLocation location;
} ScCu;

/* affinity */

typedef enum { SC_NO_LEVEL, SC_THREAD, SC_CORE, SC_SOCKET, SC_NUMA } ScLevel;
enum { SC_IN_TASK = 1, SC_IN_JOB = 2, SC_ALL_JOBS = 4 };

typedef struct {
    ScLevel unit;
    gint64 number, repeat; /* unit(number)*repeat */
    ScLevel same, exclusive;
    guint scopes; /* of `exclusive`; 0 when left out */
    ScLevel cpubind;
    const char *membind, *distribute;
    ScLevel pack_level; /* distribute=pack(pack_level=pack_count) */
    gint64 pack_count;
    gboolean ambiguous;
    ScLocation location;
} ScAffinity;

/* The string as a whole */

typedef enum {
    SC_SELECT,
    SC_ORDER,
    SC_RUSAGE,
    SC_SPAN,
    SC_SAME,
    SC_CU,
    SC_AFFINITY,
    SC_SECTIONS
} ScSection;

/* A simple requirement. An absent section is NULL or empty. */
typedef struct {
    ScExpr *select;
    ScList order;  /* ScOrderKey */
    ScList rusage; /* ScChoice */
    ScSpan *span;
    ScList same; /* ScName */
    ScCu *cu;
    ScAffinity *affinity;
    ScLocation *written[SC_SECTIONS]; /* where each section was written */
} ScSimple;

/* The count of a term that takes whatever tasks the others leave. */
#define SC_THE_REST (-1)

typedef struct {
    gint64 count;
    ScSimple *simple;
} ScTerm;

/* One alternative. If it is not compound, it has one term, whose count is SC_THE_REST. */
typedef struct {
    ScList terms; /* ScTerm */
    gboolean compound;
    ScList same;  /* ScName, binding all terms */
    gint64 delay; /* minutes; 0 when absent */
    ScLocation location;
} ScBranch;

/* Several branches are alternatives. */
typedef struct {
    ScList branches; /* ScBranch */
} ScResreq;

/* Keywords in the order of their enumerations, each list ending in NULL. */
extern const char *const sc_section_names[];
extern const char *const sc_level_names[];  /* from SC_THREAD, then the aliases */
extern const char *const sc_method_names[]; /* from SC_PER_JOB */
extern const char *const sc_scope_names[];  /* by bit */

const char *sc_level_name(ScLevel level);
/* The signs that are written before the key: "", "!", "-" or "!-". */
const char *sc_order_signs(const ScOrderKey *key);

ScResreq *sc_resreq_of_simple(ScArena *arena, ScSimple *simple);
/* NULL if `resreq` is compound or alternative. */
ScSimple *sc_resreq_simple(const ScResreq *resreq);
/* Every ScSimple of every branch. */
ScList sc_resreq_simples(ScArena *arena, const ScResreq *resreq);
gboolean sc_simple_has(const ScSimple *simple, ScSection section);
const ScUse *sc_choice_find(const ScChoice *choice, const char *resource);
gboolean sc_simple_uses(const ScSimple *simple, const char *resource);
gboolean sc_simple_has_phases(const ScSimple *simple);
gboolean sc_names_have(ScList names, const char *text);
/* Adds those of `more` (ScName) that `names` lacks. */
void sc_names_unite(ScArena *arena, ScList *names, ScList more);
guint sc_span_layouts(const ScSpan *span);

gboolean sc_expr_is_chain(const ScExpr *expr);
const ScLink *sc_expr_link(const ScExpr *expr, guint index);
/* Appends the operands of `expr`'s outermost run of &&, or `expr` itself, to `clauses`. */
void sc_expr_clauses(ScArena *arena, const ScExpr *expr, ScList *clauses);
/* Calls `visit` on `expr` and on everything beneath it. */
void sc_expr_walk(const ScExpr *expr, void (*visit)(const ScExpr *expr, void *data), void *data);

/* A single comparison of a name with something, turned so that the name is on the left. */
typedef struct {
    const ScExpr *name, *value;
    ScOp op;
} ScComparison;

gboolean sc_expr_comparison(const ScExpr *expr, ScComparison *comparison);
