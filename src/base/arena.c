#include "base/arena.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    FIRST_BLOCK = 2048,
    LARGEST_SMALL_BLOCK = 128 * 1024,
    HUGE_PAGE = 2 * 1024 * 1024,
    ALIGNMENT = 8,
    FIRST_LIST_ROOM = 4,
    USUAL_TEXT = 256
};

typedef struct Block {
    struct Block *previous;
} Block;

typedef struct Owned {
    struct Owned *previous;
    void *object;
    GDestroyNotify destroy;
} Owned;

/* ASan sees only whole blocks, unless it is told of the objects in them and of gaps between. */
#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { GAP = ALIGNMENT };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
enum { GAP = 0 };
#endif

static void *expose(char *memory, gsize size)
{
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

struct ScArena {
    char *next;
    gsize room;
    gsize block_size;
    Block *blocks;
    Owned *owned;
};

ScArena *sc_arena_new(void)
{
    ScArena *arena = g_malloc(sizeof *arena + FIRST_BLOCK);
    *arena = (ScArena){.next = (char *)(arena + 1), .room = FIRST_BLOCK, .block_size = FIRST_BLOCK};
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
    return arena;
}

void sc_arena_free(ScArena *arena)
{
    if (!arena)
        return;
    for (Owned *owned = arena->owned; owned; owned = owned->previous)
        owned->destroy(owned->object);
    while (arena->blocks) {
        Block *block = arena->blocks;
        arena->blocks = block->previous;
        free(block);
    }
    g_free(arena);
}

/* `size` includes the block's own head. Faulting small pages in would take a third of the time of
 * loading a large cluster. */
static char *add_block(ScArena *arena, gsize size)
{
    void *memory = NULL;
    if (size < HUGE_PAGE)
        memory = malloc(MAX(size, sizeof(Block)));
    else if (posix_memalign(&memory, HUGE_PAGE, size) == 0)
        (void)madvise(memory, size, MADV_HUGEPAGE);
    if (!memory)
        g_error("out of memory");
    Block *block = memory;
    block->previous = arena->blocks;
    arena->blocks = block;
    ASAN_POISON_MEMORY_REGION(block + 1, size - sizeof *block);
    return (char *)(block + 1);
}

/* Not zeroed. */
static void *take(ScArena *arena, gsize wanted)
{
    gsize size = (wanted + GAP + ALIGNMENT - 1) & ~(gsize)(ALIGNMENT - 1);
    if (G_UNLIKELY(size > arena->room)) {
        gsize next_size =
            arena->block_size < LARGEST_SMALL_BLOCK ? arena->block_size * 2 : HUGE_PAGE;
        if (size > next_size - sizeof(Block))
            return expose(add_block(arena, size + sizeof(Block)), wanted);
        arena->block_size = next_size;
        arena->next = add_block(arena, next_size);
        arena->room = next_size - sizeof(Block);
    }
    char *memory = arena->next;
    arena->next += size;
    arena->room -= size;
    return expose(memory, wanted);
}

void *sc_arena_alloc(ScArena *arena, gsize size)
{
    return memset(take(arena, size), 0, size);
}

void *sc_arena_copy(ScArena *arena, const void *data, gsize size)
{
    void *copy = take(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

void *sc_arena_own(ScArena *arena, void *object, GDestroyNotify destroy)
{
    Owned *owned = SC_NEW(arena, Owned);
    *owned = (Owned){arena->owned, object, destroy};
    arena->owned = owned;
    return object;
}

char *sc_strndup(ScArena *arena, const char *text, gsize length)
{
    char *copy = take(arena, length + 1);
    copy[length] = '\0';
    return memcpy(copy, text, length);
}

char *sc_strdup(ScArena *arena, const char *text)
{
    return text ? sc_strndup(arena, text, strlen(text)) : NULL;
}

char *sc_vprintf(ScArena *arena, const char *format, va_list arguments)
{
    char text[USUAL_TEXT];
    va_list again;
    va_copy(again, arguments);
    int length = g_vsnprintf(text, sizeof text, format, again);
    va_end(again);
    return length >= 0 && length < USUAL_TEXT
               ? sc_strndup(arena, text, (gsize)length)
               : sc_arena_own(arena, g_strdup_vprintf(format, arguments), g_free);
}

char *sc_printf(ScArena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = sc_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

char *sc_string_finish(ScArena *arena, GString *string)
{
    return sc_arena_own(arena, g_string_free(string, FALSE), g_free);
}

void sc_list_add(ScArena *arena, ScList *list, const void *item)
{
    /* The room is the next power of two, with one place kept for the closing NULL. */
    guint used = list->length + 1;
    if (!list->items) {
        list->items = SC_NEW_ARRAY(arena, void *, FIRST_LIST_ROOM);
    } else if (used >= FIRST_LIST_ROOM && (used & (used - 1)) == 0) {
        void **items = SC_NEW_ARRAY(arena, void *, (gsize)used * 2);
        list->items = memcpy(items, list->items, used * sizeof *items);
    }
    list->items[list->length++] = (void *)item;
}

void sc_list_extend(ScArena *arena, ScList *list, ScList more)
{
    for (guint i = 0; i < more.length; i++)
        sc_list_add(arena, list, more.items[i]);
}

gboolean sc_list_has_string(ScList list, const char *text)
{
    return list.items && g_strv_contains((const char *const *)list.items, text);
}

void sc_list_add_once(ScArena *arena, ScList *list, const char *text)
{
    if (!sc_list_has_string(*list, text))
        sc_list_add(arena, list, text);
}

char *sc_list_join(ScArena *arena, ScList list, const char *separator)
{
    if (!list.items)
        return sc_strdup(arena, "");
    return sc_arena_own(arena, g_strjoinv(separator, (char **)list.items), g_free);
}
