#include "read/alike.h"

#include <string.h>

enum { PADDING = 8 };

/* The length of the name; 0 unless the row starts with a plain one and goes on. */
static gsize split(const char *row, gsize length, ScModelRow *model)
{
    gsize name = 0;
    while (name < length && (g_ascii_isalnum(row[name]) ||
                             (name && (row[name] == '-' || row[name] == '_' || row[name] == '.'))))
        name++;
    gsize column = name;
    while (column + PADDING <= length && memcmp(row + column, "        ", PADDING) == 0)
        column += PADDING;
    while (column < length && (row[column] == ' ' || row[column] == '\t'))
        column++;
    *model = (ScModelRow){row + column, (guint)column, (guint)(length - column), NULL};
    return column > name && column < length ? name : 0;
}

static ScModelRow *slot_for(ScAlikeRows *rows, const ScModelRow *model)
{
    guint64 hash = model->length;
    guint64 word = 0;
    for (gsize at = 0; at < model->length; at += sizeof word) {
        if (model->length >= sizeof word)
            memcpy(&word, model->rest + MIN(at, model->length - sizeof word), sizeof word);
        else
            memcpy(&word, model->rest, model->length);
        hash = (hash ^ word) * G_GUINT64_CONSTANT(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return &rows->models[hash % SC_ALIKE_ROWS];
}

static gboolean is_alike(const ScModelRow *model, const ScModelRow *own, const ScRecord *head)
{
    return model && model->record && model->column == own->column && model->length == own->length &&
           model->record->when == head->when && model->record->file == head->file &&
           memcmp(model->rest, own->rest, own->length) == 0;
}

ScRecord *sc_alike_add(ScAlikeRows *rows, ScRecords *records, ScRecordKind kind, ScRecord head,
                       const char *row, gsize length)
{
    ScModelRow own;
    gsize name = split(row, length, &own);
    if (!name)
        return NULL;
    const ScModelRow *model = rows->latest;
    if (!is_alike(model, &own, &head) && !is_alike(model = slot_for(rows, &own), &own, &head))
        return NULL;
    rows->latest = model;
    ScField *field = SC_COPY(records->arena, ScField, sc_list_first(model->record->fields));
    field->value = sc_strndup(records->arena, row, name);
    field->line = head.line;
    head.model = model->record;
    head.initials = model->record->initials;
    head.fields.length = model->record->fields.length;
    head.fields.items = sc_arena_copy(records->arena, model->record->fields.items,
                                      (head.fields.length + 1) * sizeof(void *));
    head.fields.items[0] = field;
    return sc_records_add(records, kind, head);
}

void sc_alike_learn(ScAlikeRows *rows, const char *row, gsize length, const ScRecord *record)
{
    ScModelRow model;
    gsize name = split(row, length, &model);
    const ScField *first = sc_list_first(record->fields);
    model.record = record;
    if (name && first &&
        (strcmp(first->key, "HOST_NAME") == 0 || strcmp(first->key, "HOSTNAME") == 0) &&
        strlen(first->value) == name && memcmp(first->value, row, name) == 0)
        *slot_for(rows, &model) = model;
}
