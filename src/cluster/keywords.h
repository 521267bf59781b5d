/* What each keyword of LSF's files can do to a verdict. keywords.def is the table. */
#pragma once

#include "base/rules.h"
#include "cluster/records.h"

typedef enum {
    SC_KEYWORD_EVALUATED,
    SC_KEYWORD_HARMLESS,
    SC_KEYWORD_LOOSENS,
    SC_KEYWORD_TIGHTENS,
    SC_KEYWORD_BOTH,
    SC_KEYWORD_UNKNOWN,
} ScKeywordClass;

/* Where a keyword stands: in a record of some ScRecordKind, or at one of these places. */
enum {
    SC_PLACE_SECTION = SC_RECORD_KINDS, /* after "Begin" */
    SC_PLACE_GLOBAL_SECTION,            /* the same, in lsb.globalpolicies */
    SC_PLACE_SETTING,                   /* for look-ups only: lsf.conf or lsb.params */
};

/* One row of the table. */
typedef struct {
    guint place;
    ScKeywordClass class;
    const char *names;  /* with blanks between them */
    const char *effect; /* what it can do, as the rest of a sentence; NULL if it does nothing */
    const char *option; /* it can stop only a job that has this option; NULL for any job */
    /* Each of these, if it is set, narrows the reasons that the keyword can undo. */
    ScKinds kinds;        /* those that used one of these SC_KIND bits */
    ScRule rule;          /* those that depend on this rule */
    gboolean only_starts; /* those that keep an accepted job from starting */
} ScKeywordRow;

/* A keyword or section that is set, is not evaluated, and is not harmless. */
typedef struct {
    const ScKeywordRow *row;
    guint place;
    const char *name, *value; /* `value` is NULL for a section */
    const char *location;
    /* The name of its queue or application, or the location of its limit. Otherwise NULL. */
    const char *subject;
    ScKinds kinds;    /* SC_KIND bits: the records that it may change */
    gboolean has_cap; /* its Limit section has an amount, so it is known which jobs that is for */
} ScSkippedKeyword;

/* `name` is in upper case. A name that is not in the table gets a row of SC_KEYWORD_UNKNOWN. */
const ScKeywordRow *sc_keyword_row(guint place, const char *name);
/* Whether the table lists the keywords of records of this kind. */
gboolean sc_keywords_listed(ScRecordKind kind);
/* The keyword of `place` that `name` may be a misspelling of, or NULL. */
const char *sc_keyword_nearest(ScArena *arena, guint place, const char *name);
/* If `name`, in any case, is not a setting but is close to one that slotcalc uses, that one. */
const char *sc_keyword_setting_meant(const char *name);
