/* Checks the cells of a row against a form, and stores them in a record. */
#include "read/commands/form.h"

#include "base/range.h"
#include "base/text.h"

const ScColumn *sc_form_column(const ScForm *form, const char *header, gsize length)
{
    for (const ScColumn *column = form->columns; column->header; column++) {
        if (strlen(column->header) == length &&
            g_ascii_strncasecmp(column->header, header, length) == 0)
            return column;
    }
    return NULL;
}

static const char *value_of(ScArena *arena, const ScColumn *column, const char *cell)
{
    if (*cell && (*cell != '-' || cell[1]))
        return column->read(arena, cell);
    if (column->flags & SC_COLUMN_NAME)
        return NULL;
    guint unset = SC_COLUMN_DASH_UNSET | (*cell ? 0U : SC_COLUMN_EMPTY_UNSET);
    return column->flags & unset ? SC_UNSET : "";
}

gboolean sc_row_put(ScArena *arena, ScRow *row, const ScColumn *column, const char *cell,
                    gint64 line)
{
    const char *value = value_of(arena, column, cell);
    if (!value) {
        if (!row->error)
            row->error =
                sc_printf(arena, "invalid %s %s", column->header, sc_text_quote(arena, cell));
        return FALSE;
    }
    if (column->flags & SC_COLUMN_NAME)
        row->name = value;
    if (*value && column->key && row->count < SC_MAX_COLUMNS)
        row->cells[row->count++] =
            (ScCell){column->key, value, line, (column->flags & SC_COLUMN_GPUS) != 0};
    return TRUE;
}

const char *sc_row_value(const ScRow *row, const char *key)
{
    for (const ScCell *cell = row->cells; cell < row->cells + row->count; cell++) {
        if (cell->key && sc_keys_equal(cell->key, key))
            return cell->value;
    }
    return "";
}

void sc_row_store(ScTranscript *in, const ScForm *form, ScRow *row, ScRecord *record)
{
    if (form->combine)
        form->combine(in->records->arena, row);
    record->name_truncated |= row->name_truncated;
    ScArena *arena = in->records->arena;
    ScField *fields = SC_NEW_ARRAY(arena, ScField, row->count);
    guint count = 0;
    ScRecord *gpus = NULL;
    for (const ScCell *cell = row->cells; cell < row->cells + row->count; cell++) {
        if (cell->is_about_gpus && !gpus) {
            gpus = sc_transcript_record(in, SC_REC_HOST_GPU, record->line);
            gpus->name_truncated = row->name_truncated;
            sc_transcript_put(in, gpus, "HOST_NAME", row->name ? row->name : "");
        }
        if (cell->key && cell->is_about_gpus)
            sc_transcript_field(in, gpus, cell->key, cell->value, cell->line);
        else if (cell->key)
            fields[count++] = (ScField){cell->key, cell->value, in->file, cell->line, NULL};
    }
    ScList added = sc_list_of_array(arena, fields, count, sizeof *fields);
    if (record->fields.length)
        sc_list_extend(arena, &record->fields, added);
    else
        record->fields = added;
}

const char *sc_cell_name(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    gboolean valid = g_ascii_isalnum(*cell) || *cell == '_';
    for (const char *c = cell; valid && *c; c++)
        valid = g_ascii_isalnum(*c) || strchr("-_.@+!", *c);
    return valid ? cell : NULL;
}

const char *sc_cell_text(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    return cell;
}

const char *sc_cell_count(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    gint64 count = 0;
    return sc_count_parse(cell, &count) ? cell : NULL;
}

const char *sc_cell_number(ScArena *arena G_GNUC_UNUSED, const char *cell)
{
    const char *end = cell + strspn(cell, "0123456789");
    if (*end == '.')
        end += 1 + strspn(end + 1, "0123456789");
    return g_ascii_isdigit(*cell) && !*end ? cell : NULL;
}

const char *sc_cell_size(ScArena *arena, const char *cell)
{
    ScAmount amount;
    if (!sc_amount_parse(cell, &amount))
        return NULL;
    return amount.unit == SC_BARE ? sc_printf(arena, "%sM", cell) : cell;
}
