/* Cuts the header or an event of a long listing into its items. */
#pragma once

#include "base/arena.h"

/* "label <value>", or a label alone. */
typedef struct {
    const char *label, *value;
    gboolean cut; /* the text ends inside the value */
} ScListingItem;

typedef struct {
    ScArena *arena;
    const char *rest;
    /* If the paste has lost its "<" and ">", this returns what follows the label with which its
     * argument begins, or NULL for an unknown one. Otherwise it is NULL. */
    const char *(*after_label)(const char *text);
} ScListingItems;

gboolean sc_next_listing_item(ScListingItems *items, ScListingItem *item);
/* Returns what follows `phrase`, or NULL. Blanks are ignored, since wrapping can remove one. */
const char *sc_after_phrase(const char *text, const char *phrase);
gboolean sc_is_phrase(const char *text, const char *phrase);
const char *sc_without_blanks(ScArena *arena, const char *text);
