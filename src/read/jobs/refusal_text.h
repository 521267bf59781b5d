/* Finds LSF's refusal in text that may be wrapped, quoted, or part of a sentence. */
#pragma once

#include "request/job.h"
#include "why/refusals.h"

typedef struct {
    ScRefusal refusal;         /* its text, program and flags */
    const ScRefusalKind *kind; /* NULL if the words are not known */
    const char *start, *end;   /* in the text that was searched */
} ScFoundRefusal;

/* `text` is the latest few lines of a paragraph, with newlines between them. Only a refusal that
 * ends in the last of them is found. */
gboolean sc_find_refusal(ScArena *arena, const char *text, ScFoundRefusal *found);
