/* The state of one parse, shared by the scanner, the grammar and their helpers. */
#pragma once

#include "base/error.h"
#include "resreq/tree.h"

typedef struct {
    int kind;
    ScExtent extent;
} ScToken;

typedef struct {
    ScArena *arena;
    ScDiags *diags;
    const ScSource *source;
    gboolean joined; /* the text may be several -R run together */
    GError *error;   /* a limit was passed */
    ScResreq *result;
    gboolean fix_is_canonical; /* the fix for a diagnostic is the printed tree */

    /* Scanning */
    guint offset, end;
    ScExtent match;
    ScToken token, previous, earlier;
    ScSection inside; /* SC_SECTIONS between sections */
    ScExtent heading;
    char open[SC_MAX_NESTING]; /* brackets not yet closed, innermost last */
    guint depth;
    char *with_braces; /* the text with braces for its angle brackets, if it has any */
    ScExtent first_angle;
    gboolean explained; /* the scanner has already reported the error */

    /* The section being built */
    ScSimple *draft;
    guint keywords_seen;
    ScChoice *choice;
    guint group_start, untimed_from;
    ScTiming *timing;
} ScParser;

ScLocation sc_parser_location(const ScParser *p, ScExtent extent);
const char *sc_parser_text(ScParser *p, ScExtent extent);
const char *sc_parser_quote(ScParser *p, ScExtent extent);
ScName *sc_parser_name(ScParser *p, ScExtent extent);
/* Whether the text at `extent` is `word`, in any letter case. */
gboolean sc_parser_is(const ScParser *p, ScExtent extent, const char *word);

/* Each adds a diagnostic about the text at `extent`, from a printf format, and returns it. */
#define sc_parser_error(p, code, extent, ...)                                                      \
    sc_diag((p)->diags, SC_ERROR, code, sc_parser_location(p, extent), __VA_ARGS__)
#define sc_parser_warn(p, code, extent, ...)                                                       \
    sc_diag((p)->diags, SC_WARNING, code, sc_parser_location(p, extent), __VA_ARGS__)
/* Adds a diagnostic whose fix is to write `replacement`, unless that is NULL. Returns TRUE. */
gboolean sc_parser_fix(ScParser *p, ScSeverity severity, ScCode code, ScExtent extent,
                       const char *replacement, const char *format, ...) G_GNUC_PRINTF(6, 7);
void sc_parser_too_deep(ScParser *p);

/* The index in `keywords` of the word at `extent`, or -1. Warns of upper case. */
int sc_parser_find_keyword(ScParser *p, ScExtent extent, const char *const *keywords);
/* The same, but an unknown word is an error. `kind` says what sort of keyword was expected. */
int sc_parser_keyword(ScParser *p, ScExtent extent, const char *const *keywords, const char *kind);
/* Reads the whole number at `extent`. Returns `least` after an error. */
gint64 sc_parser_count(ScParser *p, ScExtent extent, gint64 least, const char *what);
ScQuantity *sc_parser_quantity(ScParser *p, ScExtent extent);
/* Marks the latest error as one that rests only on a rule that is not confirmed. Returns TRUE. */
gboolean sc_parser_doubt(ScParser *p);
