#include "base/arena.h"

#include <string.h>
#include <sys/mman.h>

/* The largest usual block has the size of one of the kernel's huge pages. */
enum { FIRST_BLOCK = 2048, LARGEST_BLOCK = 2 * 1024 * 1024, ALIGNMENT = 8, FIRST_LIST_ROOM = 4 };

typedef struct Block {
    struct Block *previous;
    gsize size; /* with this header */
} Block;

typedef struct Owned {
    struct Owned *previous;
    void *object;
    GDestroyNotify destroy;
} Owned;

/* AddressSanitizer sees only whole blocks, so it is told where the objects in them lie. */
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

struct ScArena {
    char *next;
    gsize room;
    gsize block_size;
    gsize size; /* of all blocks */
    Block *blocks;
    Owned *owned;
    guint other_owners;
};

ScArena *sc_arena_new(void)
{
    return g_new0(ScArena, 1);
}

ScArena *sc_arena_share(ScArena *arena)
{
    arena->other_owners++;
    return arena;
}

static void free_block(Block *block)
{
    ASAN_UNPOISON_MEMORY_REGION(block, block->size);
    if (block->size == LARGEST_BLOCK)
        munmap(block, block->size);
    else
        g_free(block);
}

void sc_arena_free(ScArena *arena)
{
    if (!arena)
        return;
    if (arena->other_owners) {
        arena->other_owners--;
        return;
    }
    for (Owned *owned = arena->owned; owned; owned = owned->previous)
        owned->destroy(owned->object);
    while (arena->blocks) {
        Block *block = arena->blocks;
        arena->blocks = block->previous;
        free_block(block);
    }
    g_free(arena);
}

/* An arena that has grown large will fill its next block too. Getting that as one huge page takes
 * much less time than a page fault for every 4 KiB. A kernel may ignore the advice. */
static Block *map_block(void)
{
    void *block =
        mmap(NULL, LARGEST_BLOCK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        g_error("out of memory");
    madvise(block, LARGEST_BLOCK, MADV_HUGEPAGE);
    return block;
}

/* Adds a block of zeros with room for at least `size` bytes. */
static void add_block(ScArena *arena, gsize size)
{
    arena->block_size = CLAMP(arena->block_size * 2, FIRST_BLOCK, LARGEST_BLOCK);
    size = MAX(arena->block_size, sizeof(Block) + size);
    Block *block = size == LARGEST_BLOCK ? map_block() : g_malloc0(size);
    *block = (Block){arena->blocks, size};
    arena->blocks = block;
    arena->size += size;
    arena->next = (char *)(block + 1);
    arena->room = size - sizeof *block;
    ASAN_POISON_MEMORY_REGION(arena->next, arena->room);
}

void *sc_arena_alloc(ScArena *arena, gsize size)
{
    gsize padded = (size + GAP + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!arena->next || padded > arena->room)
        add_block(arena, padded);
    char *memory = arena->next;
    arena->next += padded;
    arena->room -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

gsize sc_arena_size(const ScArena *arena)
{
    return arena->size;
}

void *sc_arena_copy(ScArena *arena, const void *data, gsize size)
{
    void *copy = sc_arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

void *sc_arena_own(ScArena *arena, void *object, GDestroyNotify destroy)
{
    arena->owned = SC_MAKE(arena, Owned, arena->owned, object, destroy);
    return object;
}

char *sc_strndup(ScArena *arena, const char *text, gsize length)
{
    return memcpy(sc_arena_alloc(arena, length + 1), text, length);
}

char *sc_strdup(ScArena *arena, const char *text)
{
    return text ? sc_strndup(arena, text, strlen(text)) : NULL;
}

char *sc_vprintf(ScArena *arena, const char *format, va_list arguments)
{
    return sc_arena_own(arena, g_strdup_vprintf(format, arguments), g_free);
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
    /* The capacity is always a power of two, and includes the closing NULL. */
    guint used = list->length + 1;
    if (!list->items) {
        list->items = SC_NEW_ARRAY(arena, void *, FIRST_LIST_ROOM);
    } else if (used >= FIRST_LIST_ROOM && (used & (used - 1)) == 0) {
        void **items = SC_NEW_ARRAY(arena, void *, (gsize)used * 2);
        list->items = memcpy(items, list->items, used * sizeof *items);
    }
    list->items[list->length++] = (void *)item;
}

ScList sc_list_of_array(ScArena *arena, const void *array, guint count, gsize item_size)
{
    if (!count)
        return (ScList){0};
    gsize room = MAX(FIRST_LIST_ROOM, (gsize)1 << g_bit_storage(count));
    ScList list = {SC_NEW_ARRAY(arena, void *, room), count};
    for (guint i = 0; i < count; i++)
        list.items[i] = (char *)array + i * item_size;
    return list;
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

ScList sc_list_of(ScArena *arena, const void *item)
{
    ScList list = {0};
    sc_list_add(arena, &list, item);
    return list;
}

ScList sc_list_of_keys(ScArena *arena, GHashTable *table)
{
    ScList keys = {0};
    GHashTableIter iter;
    void *key = NULL;
    for (g_hash_table_iter_init(&iter, table); g_hash_table_iter_next(&iter, &key, NULL);)
        sc_list_add(arena, &keys, key);
    return keys;
}
