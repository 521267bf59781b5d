/* An arena owns the many small objects of one request, cluster or result and frees them at once. */
#pragma once

#include <glib.h>

typedef struct ScArena ScArena;

ScArena *sc_arena_new(void);
void sc_arena_free(ScArena *arena);
/* Adds an owner in the same thread. The arena lasts until each owner has called sc_arena_free. */
ScArena *sc_arena_share(ScArena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScArena, sc_arena_free)
/* The bytes that it has taken, without the objects of sc_arena_own. */
gsize sc_arena_size(const ScArena *arena);

/* Zeroed memory that lives as long as the arena. */
void *sc_arena_alloc(ScArena *arena, gsize size) G_GNUC_MALLOC;
void *sc_arena_copy(ScArena *arena, const void *data, gsize size);
#define SC_NEW(arena, Type) ((Type *)sc_arena_alloc(arena, sizeof(Type)))
#define SC_NEW_ARRAY(arena, Type, n) ((Type *)sc_arena_alloc(arena, sizeof(Type) * (gsize)(n)))
#define SC_COPY(arena, Type, original) ((Type *)sc_arena_copy(arena, original, sizeof(Type)))

/* A new object. The remaining arguments initialize it, as between braces. */
#define SC_MAKE(arena, Type, ...) SC_COPY(arena, Type, (&(Type){__VA_ARGS__}))

/* Calls `destroy` on `object` when the arena is freed. Returns `object`. */
void *sc_arena_own(ScArena *arena, void *object, GDestroyNotify destroy);

char *sc_strndup(ScArena *arena, const char *text, gsize length);
/* Returns NULL if `text` is NULL. */
char *sc_strdup(ScArena *arena, const char *text);
char *sc_printf(ScArena *arena, const char *format, ...) G_GNUC_PRINTF(2, 3);
char *sc_vprintf(ScArena *arena, const char *format, va_list arguments) G_GNUC_PRINTF(2, 0);
/* Frees `string` and returns its text. */
char *sc_string_finish(ScArena *arena, GString *string);

/* A list of non-NULL pointers stored in an arena. All zero is the empty list. A copy of the struct
 * shares its storage, so only one of the two may grow. */
typedef struct {
    void **items;
    guint length;
} ScList;

void sc_list_add(ScArena *arena, ScList *list, const void *item);
/* Adds a new object, which is made as by SC_MAKE. */
#define SC_ADD(arena, list, Type, ...) sc_list_add(arena, list, SC_MAKE(arena, Type, __VA_ARGS__))
void sc_list_extend(ScArena *arena, ScList *list, ScList more);
/* A new list of one item. */
ScList sc_list_of(ScArena *arena, const void *item);
/* A new list that points to each item of an array. */
ScList sc_list_of_array(ScArena *arena, const void *array, guint count, gsize item_size);
/* A new list of the keys of a table, in no particular order. */
ScList sc_list_of_keys(ScArena *arena, GHashTable *table);
/* NULL for an empty list. */
static inline void *sc_list_first(ScList list)
{
    return list.length ? list.items[0] : NULL;
}

static inline void *sc_list_last(ScList list)
{
    return list.length ? list.items[list.length - 1] : NULL;
}

/* For lists of strings. */
gboolean sc_list_has_string(ScList list, const char *text);
void sc_list_add_once(ScArena *arena, ScList *list, const char *text);
char *sc_list_join(ScArena *arena, ScList list, const char *separator);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a name
#define SC_EACH(Type, name, list)                                                                  \
    for (Type * name, **name##_cursor = (Type **)(list).items;                                     \
         name##_cursor && ((name) = *name##_cursor) != NULL; name##_cursor++)
// NOLINTEND(bugprone-macro-parentheses)
