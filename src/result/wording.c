#include "result/wording.h"

#include "base/text.h"
#include "cluster/capacity.h"
#include "cluster/members.h"

#include <string.h>

typedef struct {
    ScArena *arena;
    const ScVocabulary *vocabulary;
    const ScStatement *statement;
    const char *form; /* what follows the colon in the placeholder being filled; otherwise "" */
} Writer;

static const char *noun(const Writer *writer, const char *word)
{
    return sc_vocabulary_noun(writer->vocabulary, word);
}

const char *sc_counted_noun(ScCounted counted)
{
    static const char *const nouns[SC_AMOUNTS + 1] = {
        [SC_SLOTS] = "slot", [SC_TASKS] = "task", [SC_HOSTS] = "host", [SC_JOBS] = "job"};
    return nouns[counted];
}

const char *sc_figure_text(ScArena *arena, ScCounted counted, double value)
{
    if (counted == SC_MINUTES)
        return sc_minutes_text(arena, (gint64)value);
    return (counted == SC_MEGABYTES ? sc_memory_text : sc_number_text)(arena, value);
}

static const char *figure(const Writer *writer, double value)
{
    const ScFigures *figures = &writer->statement->figures;
    const char *number = sc_figure_text(writer->arena, figures->counted, value);
    /* Two sizes that differ must not be rounded to the same text. */
    if (figures->counted == SC_MEGABYTES && figures->need >= figures->have + 1 &&
        g_str_equal(sc_memory_text(writer->arena, figures->need),
                    sc_memory_text(writer->arena, figures->have)))
        number = sc_printf(writer->arena, "%.0f MB", value);
    if (!*writer->form)
        return number;
    if (!figures->resource)
        return sc_count_of(writer->arena, (gint64)value,
                           noun(writer, sc_counted_noun(figures->counted)));
    if (g_str_equal(figures->resource, SC_GPUS))
        return sc_printf(writer->arena, "%s GPU%s", number, value == 1 ? "" : "s");
    if (figures->are_licences && !g_str_has_prefix(figures->resource, "licen"))
        number = sc_printf(writer->arena, "%s licence%s", number, value == 1 ? "" : "s");
    const ScCapacity *capacity = sc_capacity_named(figures->resource);
    return sc_printf(writer->arena, "%s of %s", number,
                     capacity ? capacity->word : figures->resource);
}

static const char *write_need(const Writer *writer)
{
    const ScFigures *figures = &writer->statement->figures;
    return sc_printf(writer->arena, "%s%s", figures->at_least ? "at least " : "",
                     figure(writer, figures->need));
}

static const char *write_have(const Writer *writer)
{
    return figure(writer, writer->statement->figures.have);
}

static const char *write_used(const Writer *writer)
{
    return figure(writer, writer->statement->figures.used);
}

static const char *counted_text(const Writer *writer, ScRange range)
{
    const char *form = writer->form;
    const char *bar = strchr(form, '|');
    if (bar)
        return range.max == 1 ? sc_strndup(writer->arena, form, (gsize)(bar - form)) : bar + 1;
    if (!*form)
        return sc_range_text(writer->arena, range);
    return sc_range_of(writer->arena, range,
                       g_str_equal(form, "kind") ? writer->statement->kind : noun(writer, form));
}

static const char *write_count(const Writer *writer)
{
    return counted_text(writer, sc_exactly(writer->statement->count));
}

static const char *write_range(const Writer *writer)
{
    return counted_text(writer, writer->statement->range);
}

static const char *write_amount(const Writer *writer)
{
    return sc_figure_text(writer->arena, *writer->form ? SC_MEGABYTES : SC_AMOUNTS,
                          writer->statement->amount);
}

static const char *joined(const Writer *writer, ScList texts)
{
    static const struct {
        const char *form, *separator;
    } separators[] = {{"", ", "}, {";", "; "}, {"but", " but "}};
    for (gsize i = 0; i < G_N_ELEMENTS(separators); i++) {
        if (g_str_equal(writer->form, separators[i].form))
            return sc_list_join(writer->arena, texts, separators[i].separator);
    }
    return texts.length ? sc_text_either(writer->arena, (const char *const *)texts.items) : "";
}

static const char *write_names(const Writer *writer)
{
    return joined(writer, writer->statement->names);
}

static const char *write_parts(const Writer *writer)
{
    return joined(writer,
                  sc_wording_list(writer->arena, writer->vocabulary, writer->statement->parts));
}

static const char *write_part(const Writer *writer)
{
    return sc_wording(writer->arena, writer->vocabulary, writer->statement->part);
}

static const char *write_lsf_only(const Writer *writer)
{
    return writer->vocabulary == &sc_lsf_vocabulary ? writer->form : "";
}

static const char *write_report_only(const Writer *writer)
{
    return writer->statement->in_reply ? "" : writer->form;
}

static const char *write_at(const Writer *writer)
{
    const ScStatement *statement = writer->statement;
    return statement->in_reply || !statement->location
               ? ""
               : sc_printf(writer->arena, " (%s)", statement->location);
}

static const char *write_we(const Writer *writer)
{
    gboolean is_plural = writer->statement->in_reply;
    const char *subject = is_plural ? "we" : "slotcalc";
    if (!*writer->form)
        return subject;
    return sc_printf(writer->arena, "%s %s", subject,
                     counted_text(writer, sc_exactly(is_plural ? 2 : 1)));
}

static const char *write_input(const Writer *writer)
{
    return writer->statement->in_reply ? "what you sent" : "the text";
}

static const char *consumer_text(const Writer *writer, const ScConsumer *consumer)
{
    const gsize longest = 40;
    const char *text = sc_list_join(writer->arena, consumer->names, " ");
    return strlen(text) > longest ? sc_text_quote(writer->arena, text) : text;
}

static gboolean names_only_this_user(const ScCap *cap)
{
    ScList users = cap->limit->consumers[SC_BY_USER].names;
    return users.length == 1 && g_strcmp0(sc_list_first(users), cap->names[SC_BY_USER]) == 0;
}

/* Whose jobs the cap counts, or NULL if it counts everyone's together. */
static const char *cap_subject(const Writer *writer)
{
    static const char *const kinds[] = {[SC_BY_PROJECT] = "project",
                                        [SC_BY_APP] = "application",
                                        [SC_BY_LICENSE_PROJECT] = "licence project"};
    const ScCap *cap = writer->statement->cap;
    const ScConsumer *users = &cap->limit->consumers[SC_BY_USER];
    if (cap->limit->subject)
        return cap->limit->subject;
    if (cap->group)
        return sc_printf(writer->arena, "group %s", cap->group);
    if (names_only_this_user(cap))
        return sc_printf(writer->arena, "user %s", cap->names[SC_BY_USER]);
    if (users->each)
        return "each user";
    if (users->names.length && !sc_list_is_all(users->names))
        return sc_printf(writer->arena, users->names.length > 1 ? "the pool of %s" : "group %s",
                         consumer_text(writer, users));
    for (ScConsumerKind kind = SC_BY_PROJECT; kind < SC_CONSUMERS; kind++) {
        if (cap->limit->consumers[kind].names.length)
            return sc_printf(writer->arena, "%s %s", kinds[kind], cap->names[kind]);
    }
    return NULL;
}

static const char *write_allows(const Writer *writer)
{
    const ScCap *cap = writer->statement->cap;
    const char *subject = cap_subject(writer);
    const char *owner = cap->limit->owner;
    if (cap->limit->from_pending_reason && !subject)
        owner = "the limit that LSF names";
    else if (cap->limit->style != SC_STYLE_SLOT_POOL &&
             cap->limit->consumers[SC_BY_QUEUE].names.length && cap->names[SC_BY_QUEUE])
        owner = sc_printf(writer->arena, "%s %s", noun(writer, "queue"), cap->names[SC_BY_QUEUE]);
    if (!subject)
        return sc_printf(writer->arena, "%s allows", owner ? owner : "the cluster");
    return owner ? sc_printf(writer->arena, "%s allows %s", owner, subject)
                 : sc_printf(writer->arena, "%s is allowed", subject);
}

static const char *write_where(const Writer *writer)
{
    const ScCap *cap = writer->statement->cap;
    const ScLimit *limit = cap->limit;
    if (cap->on_each_host)
        return sc_printf(writer->arena, " on each %s%s", noun(writer, "host"),
                         limit->hosts ? " that the limit covers" : "");
    if (limit->hosts)
        return sc_printf(writer->arena, " on %s", consumer_text(writer, &limit->host_names));
    return cap_subject(writer) || limit->from_pending_reason || limit->owner ? "" : " in all";
}

static const char *write_holds(const Writer *writer)
{
    const ScCap *cap = writer->statement->cap;
    if (cap->group)
        return sc_printf(writer->arena, "group %s holds", cap->group);
    if (cap->limit->consumers[SC_BY_USER].each || names_only_this_user(cap))
        return "you hold";
    if (sc_limit_counts_queue(cap->limit))
        return sc_printf(writer->arena, "the jobs of queue %s hold", cap->names[SC_BY_QUEUE]);
    return "other jobs hold";
}

static const char *string_text(const Writer *writer, const char *text)
{
    if (!text || !*writer->form)
        return text;
    if (g_str_equal(writer->form, "quoted"))
        return sc_text_quote(writer->arena, text);
    SC_EACH (const ScReplacement, clause, writer->vocabulary->clauses) {
        if (g_str_equal(clause->lsf, text))
            return clause->own;
    }
    return sc_printf(writer->arena, "select[%s]", text);
}

/* A placeholder is filled by a function, or else by the string at an offset in the statement. */
static const struct {
    const char *name;
    const char *(*write)(const Writer *writer);
    gsize offset;
} placeholders[] = {
    {"kind", NULL, offsetof(ScStatement, kind)},
    {"name", NULL, offsetof(ScStatement, name)},
    {"queue", NULL, offsetof(ScStatement, queue)},
    {"text", NULL, offsetof(ScStatement, text)},
    {"other", NULL, offsetof(ScStatement, other)},
    {"location", NULL, offsetof(ScStatement, location)},
    {"count", write_count, 0},
    {"range", write_range, 0},
    {"amount", write_amount, 0},
    {"need", write_need, 0},
    {"have", write_have, 0},
    {"used", write_used, 0},
    {"names", write_names, 0},
    {"part", write_part, 0},
    {"parts", write_parts, 0},
    {"allows", write_allows, 0},
    {"where", write_where, 0},
    {"holds", write_holds, 0},
    {"lsf", write_lsf_only, 0},
    {"report", write_report_only, 0},
    {"at", write_at, 0},
    {"we", write_we, 0},
    {"input", write_input, 0},
};

/* `inside` is what stands between the braces. An unknown name is left in braces, for a test to
 * find. */
static const char *fill(Writer *writer, char *inside)
{
    char *colon = strchr(inside, ':');
    writer->form = colon ? colon + 1 : "";
    if (colon)
        *colon = '\0';
    for (gsize i = 0; i < G_N_ELEMENTS(placeholders); i++) {
        if (!g_str_equal(placeholders[i].name, inside))
            continue;
        if (placeholders[i].write)
            return placeholders[i].write(writer);
        return string_text(
            writer, G_STRUCT_MEMBER(const char *, writer->statement, placeholders[i].offset));
    }
    return sc_printf(writer->arena, "{%s}", inside);
}

const char *sc_wording(ScArena *arena, const ScVocabulary *vocabulary, const ScStatement *statement)
{
    if (!statement)
        return NULL;
    const char *rest = statement->sentence;
    SC_EACH (const ScReplacement, sentence, vocabulary->sentences)
        rest = sentence->lsf == statement->sentence ? sentence->own : rest;
    Writer writer = {arena, vocabulary, statement, ""};
    GString *out = g_string_new(NULL);
    for (const char *open; (open = strpbrk(rest, "{<")) != NULL;) {
        gsize length = strcspn(open + 1, *open == '{' ? "}" : ">");
        char *inside = sc_strndup(arena, open + 1, length);
        const char *value = *open == '{' ? fill(&writer, inside) : noun(&writer, inside);
        g_string_append(g_string_append_len(out, rest, open - rest), value ? value : "");
        rest = open + 1 + length + (open[1 + length] != '\0');
    }
    return sc_string_finish(arena, g_string_append(out, rest));
}

ScList sc_wording_list(ScArena *arena, const ScVocabulary *vocabulary, ScList statements)
{
    ScList texts = {0};
    SC_EACH (const ScStatement, statement, statements)
        sc_list_add(arena, &texts, sc_wording(arena, vocabulary, statement));
    return texts;
}
