/* slotcalc why --reply: gathers the answers for the jobs of a ticket, and prints them as one text.
 */
#pragma once

#include "cli/options.h"

/* All zero but for `arena` and `with_owners` at the start. */
typedef struct {
    ScArena *arena;
    gboolean with_owners; /* the jobs belong to more than one user */
    ScList answers;       /* one for each set of jobs that are alike */
    GHashTable *by_text;
} ScReplies;

/* Warnings that are meant for the helpdesk go to stderr at once. */
void sc_replies_add(ScReplies *replies, const ScResult *result);
/* Prints the answers, and then the site's help_text. */
gboolean sc_replies_print(const ScReplies *replies, const ScOptions *options, GError **error);
