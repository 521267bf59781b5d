#include "read/jobs/gpu_allocation.h"

#include "base/text.h"
#include "read/words.h"

#include <string.h>

static gboolean is_number(const char *word)
{
    return *word && !word[strspn(word, G_CSET_DIGITS)];
}

/* bjobs lists a GPU once for each task that uses it, and in more than one block. */
static void add_gpu(ScJobDraft *draft, const char *host, const char *id)
{
    if (!draft->gpu_ids)
        draft->gpu_ids = sc_text_table(draft->arena);
    GHashTable *ids = g_hash_table_lookup(draft->gpu_ids, host);
    if (!ids) {
        ids = sc_text_table(draft->arena);
        g_hash_table_insert(draft->gpu_ids, sc_strdup(draft->arena, host), ids);
    }
    g_hash_table_add(ids, sc_strdup(draft->arena, id));
}

gboolean sc_read_gpu_row(ScJobDraft *draft, const char *text)
{
    if (sc_after_words(text, "HOST TASK"))
        return TRUE;
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList words = sc_text_split(scratch, text, " \t");
    /* The host, and then the task, are left out where they are those of the row above. */
    guint first = is_number(sc_list_first(words)) ? 0 : 1;
    guint model = first;
    while (model < words.length && is_number(words.items[model]))
        model++;
    if (model <= 2 * first || model - first > 2 || model == words.length)
        return FALSE;
    if (first)
        draft->gpu_host = sc_strdup(draft->arena, sc_list_first(words));
    if (draft->gpu_host)
        add_gpu(draft, draft->gpu_host, words.items[model - 1]);
    return TRUE;
}

/* Reads "a:gpus=0,1;b:gpus=0". */
static void read_ids(ScJobDraft *draft, const char *text)
{
    g_autoptr(ScArena) scratch = sc_arena_new();
    ScList entries = sc_text_split(scratch, text, "; \t");
    SC_EACH (char, entry, entries) {
        char *colon = strstr(entry, ":gpus=");
        if (!colon || colon == entry)
            continue;
        *colon = '\0';
        const char *list = colon + strlen(":gpus=");
        ScList ids = sc_text_split(scratch, list, ",");
        for (guint i = 0; !list[strspn(list, G_CSET_DIGITS ",")] && i < ids.length; i++)
            add_gpu(draft, entry, ids.items[i]);
    }
}

void sc_read_gpu_message(ScJobDraft *draft, const char *text)
{
    const char *start = strstr(text, ":gpus=");
    /* The column cuts a long message, so a list is whole only if its ";" is there. */
    const char *end = start ? strrchr(start, ';') : NULL;
    if (!end)
        return;
    while (start > text && !sc_is_blank(start[-1]))
        start--;
    read_ids(draft, sc_strndup(draft->arena, start, (gsize)(end - start)));
}
