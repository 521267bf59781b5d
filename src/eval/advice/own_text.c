#include "eval/advice/own_text.h"

#include "base/text.h"
#include "resreq/parse.h"
#include "resreq/print.h"

#include <string.h>

/* Text to put in the place of a part of one -R. */
typedef struct {
    ScLocation place;
    const char *text;
} Patch;

typedef struct {
    ScArena *arena;
    const ScRequest *request;
    const ScResreq *edited;
    ScList sources; /* ScSource: the values of -R */
    ScList patches; /* Patch */
} Writer;

/* The ScSource of each occurrence of an option, up to the origin `last`. */
static ScList values_of(ScArena *arena, const ScRequest *request, const char *name, ScOrigin last)
{
    ScList values = {0};
    SC_EACH (const ScOption, option, request->options) {
        if (g_str_equal(option->spec->name, name) && option->origin <= last)
            sc_list_add(arena, &values, &option->value);
    }
    return values;
}

/* Adds the ScLocation of each item in `place`, such as "rusage", "mem=4G" and "tmp=1G". */
static void add_items(ScArena *arena, ScLocation place, ScList *items)
{
    static const char separators[] = "[]{}:,|&*+";
    const char *text = place.source->text;
    for (gsize at = place.extent.start; at < place.extent.end; at++) {
        gsize start = at + strspn(text + at, SC_BLANKS);
        gsize end = at = MIN(start + strcspn(text + start, separators), place.extent.end);
        while (end > start && g_ascii_isspace(text[end - 1]))
            end--;
        if (end > start)
            SC_ADD(arena, items, ScLocation, place.source, {(guint)start, (guint)end});
    }
}

/* With `in_section`, the name of the section is not among the items. */
static ScList items_in(ScArena *arena, ScList places, gboolean in_section)
{
    ScList all = {0};
    SC_EACH (const ScLocation, place, places) {
        ScList items = {0};
        add_items(arena, *place, &items);
        gboolean named = in_section && strchr(sc_location_text(arena, *place), '[');
        for (guint i = named ? 1 : 0; i < items.length; i++)
            sc_list_add(arena, &all, items.items[i]);
    }
    return all;
}

static ScList whole_of(ScArena *arena, const ScSource *source)
{
    ScLocation whole = sc_location_whole(source);
    return sc_list_of(arena, SC_COPY(arena, ScLocation, &whole));
}

/* Replaces in `places` only the items in which the printed texts `before` and `after` differ. FALSE
 * if the three do not have the same number of items. */
static gboolean patch_items(Writer *writer, ScList places, const char *before, const char *after,
                            gboolean in_section)
{
    ScArena *arena = writer->arena;
    ScList written = items_in(arena, places, in_section);
    ScList old =
        items_in(arena, whole_of(arena, SC_MAKE(arena, ScSource, .text = before)), in_section);
    ScList new =
        items_in(arena, whole_of(arena, SC_MAKE(arena, ScSource, .text = after)), in_section);
    if (written.length != old.length || old.length != new.length)
        return FALSE;
    for (guint i = 0; i < old.length; i++) {
        const char *text = sc_location_text(arena, *(ScLocation *)new.items[i]);
        if (!g_str_equal(text, sc_location_text(arena, *(ScLocation *)old.items[i])))
            SC_ADD(arena, &writer->patches, Patch, *(ScLocation *)written.items[i], text);
    }
    return TRUE;
}

/* Where a section is written. Each of several -R may have a part of it. */
static ScList places_of(const Writer *writer, const ScSimple *simple, ScSection section)
{
    ScList places = {0};
    SC_EACH (const ScSource, source, writer->sources) {
        if (writer->sources.length > 1) {
            const ScResreq *alone =
                sc_resreq_parse(source, &(ScDiags){.arena = writer->arena}, NULL);
            simple = alone ? sc_resreq_simple(alone) : NULL;
        }
        if (simple && simple->written[section] && simple->written[section]->source == source)
            sc_list_add(writer->arena, &places, simple->written[section]);
    }
    return places;
}

static void patch_section(Writer *writer, const ScSimple *old, const ScSimple *new,
                          ScSection section, gboolean by_item)
{
    ScArena *arena = writer->arena;
    const char *before = sc_section_text(arena, old, section);
    const char *after = sc_section_text(arena, new, section);
    if (g_str_equal(before, after))
        return;
    ScList places = places_of(writer, old, section);
    if (by_item && places.length && patch_items(writer, places, before, after, TRUE))
        return;
    SC_EACH (const ScLocation, place, places) {
        ScLocation wider = *place;
        gboolean is_kept = *after && place == sc_list_first(places);
        wider.extent.end +=
            is_kept ? 0 : (guint)strspn(place->source->text + place->extent.end, " ");
        SC_ADD(arena, &writer->patches, Patch, wider, is_kept ? after : "");
    }
    const ScSource *last = sc_list_last(writer->sources);
    if (!places.length)
        SC_ADD(arena, &writer->patches, Patch,
               sc_location(last, strlen(last->text), strlen(last->text)),
               sc_printf(arena, " %s", after));
}

static void patch_sections(Writer *writer, gboolean by_item)
{
    ScList old = sc_resreq_simples(writer->arena, writer->request->resreq);
    ScList new = sc_resreq_simples(writer->arena, writer->edited);
    for (guint i = 0; i < MIN(old.length, new.length); i++) {
        for (ScSection section = SC_SELECT; section < SC_SECTIONS; section++)
            patch_section(writer, old.items[i], new.items[i], section, by_item);
    }
}

static int last_first(const void *a, const void *b, G_GNUC_UNUSED void *unused)
{
    return (int)(*(Patch *const *)b)->place.extent.start -
           (int)(*(Patch *const *)a)->place.extent.start;
}

static char *patched(const Writer *writer, const ScSource *source)
{
    GString *text = g_string_new(source->text);
    gsize untouched = text->len;
    SC_EACH (const Patch, patch, writer->patches) {
        ScExtent extent = patch->place.extent;
        if (patch->place.source != source || extent.end > untouched)
            continue;
        g_string_erase(text, extent.start, extent.end - extent.start);
        g_string_insert(text, extent.start, patch->text);
        untouched = extent.start;
    }
    return sc_strdup(writer->arena, sc_string_finish(writer->arena, text));
}

/* Uses up the patches. Returns no changes unless they give a requirement that prints as `wanted`.
 */
static ScList apply_patches(Writer *writer, const char *wanted)
{
    ScArena *arena = writer->arena;
    ScList changes = {0};
    ScList sources = {0};
    g_qsort_with_data(writer->patches.items, (int)writer->patches.length, sizeof(void *),
                      last_first, NULL);
    SC_EACH (const ScSource, source, writer->sources) {
        char *text = patched(writer, source);
        if (!g_str_equal(text, source->text))
            SC_ADD(arena, &changes, ScChange, "-R", *g_strstrip(text) ? text : NULL, source);
        if (*text)
            SC_ADD(arena, &sources, ScSource, .text = text, .option = "-R");
    }
    writer->patches = (ScList){0};
    const ScResreq *parsed = sc_resreq_parse_options(sources, writer->request->joined_resreq,
                                                     &(ScDiags){.arena = arena}, NULL);
    return parsed && g_str_equal(sc_resreq_text(arena, parsed), wanted) ? changes : (ScList){0};
}

/* Tries to replace single items, then whole sections, then the counts of a compound. If none of
 * these gives the edited requirement, it is printed anew. */
ScList sc_resreq_changes(ScArena *arena, const ScRequest *request, const ScResreq *edited)
{
    const char *before = sc_resreq_text(arena, request->resreq);
    const char *after = sc_resreq_text(arena, edited);
    Writer writer = {arena, request, edited,
                     .sources = values_of(arena, request, "-R", SC_FROM_SITE_RULE)};
    ScList changes = {0};
    if (g_str_equal(before, after))
        return changes;
    for (int by_item = TRUE; by_item >= FALSE && writer.sources.length && !changes.length;
         by_item--) {
        patch_sections(&writer, by_item);
        changes = apply_patches(&writer, after);
    }
    if (!changes.length && writer.sources.length == 1 &&
        patch_items(&writer, whole_of(arena, sc_list_first(writer.sources)), before, after, FALSE))
        changes = apply_patches(&writer, after);
    if (!changes.length)
        SC_ADD(arena, &changes, ScChange, "-R", *after ? after : NULL, NULL);
    return changes;
}

/* A fix changes or removes occurrences of an option, and never adds a second one. */
static void add_changes(ScArena *arena, ScList *changes, const char *name, ScList old, ScList new)
{
    const ScSource *first = sc_list_first(new);
    if (new.length < 2) {
        if (old.length != new.length ||
            (first && !g_str_equal(first->text, ((const ScSource *)old.items[0])->text)))
            SC_ADD(arena, changes, ScChange, name, first ? sc_strdup(arena, first->text) : NULL,
                   NULL);
        return;
    }
    guint next = 0;
    for (guint i = 0; i < old.length; i++) {
        const ScSource *source = old.items[i];
        const char *text = next < new.length ? ((const ScSource *)new.items[next])->text : NULL;
        gboolean is_same = g_strcmp0(text, source->text) == 0;
        gboolean is_removed = !is_same && old.length - i > new.length - next;
        if (!is_same)
            SC_ADD(arena, changes, ScChange, name, is_removed ? NULL : sc_strdup(arena, text),
                   source);
        next += !is_removed;
    }
}

ScList sc_changes_between(ScArena *arena, const ScRequest *request, const ScRequest *varied)
{
    ScList names = sc_list_of(arena, "-q");
    ScList changes = {0};
    SC_EACH (const ScOption, option, varied->options)
        sc_list_add_once(arena, &names, option->spec->name);
    /* A variant has the options of a -json file in the place of that file. */
    SC_EACH (const ScOption, option, request->options) {
        if (!g_str_equal(option->spec->name, "-json"))
            sc_list_add_once(arena, &names, option->spec->name);
    }
    SC_EACH (const char, name, names) {
        ScList old = values_of(arena, request, name, SC_FROM_ENVIRONMENT);
        ScList new = values_of(arena, varied, name, SC_FROM_ENVIRONMENT);
        /* The fix has changed a -R that a site rule had added, so the user must now write it. */
        if (new.length > MAX(old.length, 1) && g_str_equal(name, "-R"))
            SC_ADD(arena, &changes, ScChange, name, sc_resreq_text(arena, varied->resreq), NULL);
        else
            add_changes(arena, &changes, name, old, new);
    }
    return changes;
}
