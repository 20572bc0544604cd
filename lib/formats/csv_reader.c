/* Records as CSV: the header, and which rows count. */
#include "formats/csv_survey.h"
#include "formats/reader.h"

#include <inttypes.h>

typedef struct {
    catenc_reader base;
    csv_layout layout;
    csv_rows rows;
    size_t width;     /* cells in the header */
    size_t named;     /* cells up to the header's last name */
    size_t row_width; /* cells in every row, once the first is read */
    bool *nameless;   /* columns that must stay empty, since their values would be lost */
    bool any_nameless;
    csv_position last; /* of the last row with a value */
    const char *keep_empty_until;
    decimal_style *styles; /* by column of the job, then by cell of the header */
    size_t column_count;
    bool surveyed, ended;
} csv_reader;

static catenc_status bind_header(csv_reader *reader, catenc_error *error) {
    catenc_reader *base = &reader->base;
    const csv_rows *rows = &reader->rows;
    const char **keys = arena_alloc(&base->records.scratch, rows->count * sizeof *keys);
    reader->nameless = arena_alloc(&base->lasting, rows->count);
    TRY_MEMORY(keys && reader->nameless, error);
    reader->width = rows->count;
    reader->named = 0;
    reader->any_nameless = false;
    for (size_t i = 0; i < rows->count; i++) {
        TRY_MEMORY((keys[i] = arena_copy_text(&base->records.scratch, rows->cells[i])), error);
        /* Unnamed columns in front are pandas' index. */
        reader->nameless[i] = !*keys[i] && reader->named > 0 && base->bound.request.growing;
        reader->any_nameless |= reader->nameless[i];
        reader->named = *keys[i] ? i + 1 : reader->named;
    }
    const catenc_status status = reader_bind(base, keys, rows->count, true, error);
    if (status != CATENC_OK) {
        catenc_error_prefix(error, "CSV line %" PRIu64 ": ", rows->start.line);
        return status;
    }
    reader->column_count = base->records.columns->names.count;
    reader->styles = arena_alloc(&base->lasting, (reader->column_count + reader->width) * sizeof *reader->styles);
    TRY_MEMORY(reader->styles, error);
    return CATENC_OK;
}

static catenc_status start(catenc_reader *base, catenc_error *error) {
    csv_reader *reader = (csv_reader *)base;
    csv_rows *rows = &reader->rows;
    if (!reader->layout.delimiter)
        CATENC_TRY(csv_find_layout(&reader->layout, base->input.bytes, base->records.columns, error));
    csv_rows_start(rows, base->input.bytes, reader->layout.delimiter, reader->layout.header);
    do
        CATENC_TRY(csv_rows_next(rows, &base->records.scratch, error));
    while (rows->filled == 0 && !rows->at_end);
    if (rows->at_end)
        return CATENC_FAIL(error, CATENC_NO_RECORDS, "The CSV has no header and no rows.");
    const catenc_text text = base->input.bytes.text;
    if (rows->next.at == text.data + text.length && rows->start.line == 1 && !strchr("\r\n", rows->next.at[-1]))
        return CATENC_FAIL(error, CATENC_INVALID_CSV,
                           "The body is one line, and neither JSON nor CSV with a header and rows. With curl, send a "
                           "file as --data-binary @file, since -d removes its line breaks.");
    reader->row_width = 0;
    reader->last.at = reader->keep_empty_until = NULL;
    reader->surveyed = reader->ended = false;
    return bind_header(reader, error);
}

static catenc_status check_cells(csv_reader *reader, catenc_error *error) {
    const csv_rows *rows = &reader->rows;
    /* Rows may differ from the header in their empty columns at the end, if they all do. */
    if (reader->row_width == 0)
        reader->row_width = rows->count >= reader->named ? rows->count : reader->width;
    bool fits = rows->count == reader->row_width || rows->count == reader->width;
    for (size_t i = reader->width; fits && i < rows->count; i++)
        fits = rows->cells[i].length == 0;
    if (!fits)
        return CATENC_FAIL(error, CATENC_INVALID_CSV,
                           "The row has %zu cells but the header on line %" PRIu64 " has %zu: quote values that hold "
                           "the separator, and remove titles and notes.",
                           rows->count, reader->layout.header.line, reader->width);
    for (size_t i = 0; reader->any_nameless && i < rows->count && i < reader->width; i++)
        if (reader->nameless[i] && rows->cells[i].length > 0)
            return CATENC_FAIL(error, CATENC_INVALID_CSV,
                               "Column %zu has a value but no name in the header on line %" PRIu64 ": name it, or "
                               "remove the line if it is a title.",
                               i + 1, reader->layout.header.line);
    return CATENC_OK;
}

/* The length of the separator, white space or "" at this place, or 0. */
static size_t empty_bytes_at(const csv_reader *reader, const char *at, const char *end) {
    if (*at != '"')
        return *at == reader->layout.delimiter || (*at && strchr(" \t\r\n", *at));
    return reader->width > 1 && end - at >= 2 && at[1] == '"' && (end - at == 2 || at[2] != '"') ? 2 : 0;
}

/* An empty row counts as a record of missing values if data follows: dropping it would shift every later row.
 * A blank line is such a row only where there is one column. */
static bool keeps_empty_row(csv_reader *reader) {
    const csv_rows *rows = &reader->rows;
    if (rows->count == 0 && reader->width > 1)
        return false;
    if (!reader->keep_empty_until || rows->start.at >= reader->keep_empty_until) {
        const char *end = rows->bytes.text.data + rows->bytes.text.length, *at = rows->next.at;
        for (size_t step = 1; at < end && step > 0; at += step)
            step = empty_bytes_at(reader, at, end);
        reader->keep_empty_until = at;
        reader->ended = at == end;
    }
    /* pandas writes a lone missing value as "". */
    return !reader->ended || (rows->count == 1 && reader->width == 1);
}

static catenc_status finish(csv_reader *reader, catenc_error *error) {
    const csv_position last = reader->last;
    reader->ended = true;
    reader->last.at = NULL;
    bool is_total = false;
    TRY_MEMORY(!last.at || csv_check_total_row(&is_total, &reader->layout, last), error);
    if (is_total)
        return CATENC_FAIL(error, CATENC_INVALID_CSV, "Line %" PRIu64 " is a row of totals, not a record: remove it.",
                           last.line);
    return CATENC_OK;
}

static void add_row(csv_reader *reader) {
    const record_slots slots = reader_slots(&reader->base);
    const catenc_text *cells = reader->rows.cells;
    for (size_t i = 0, named = reader->named, count = reader->rows.count; i < named; i++) {
        field *slot = slot_of_key(slots, i);
        if (slot)
            *slot = text_field(i < count ? cells[i] : catenc_text_of(""));
    }
    reader->base.records.rows++;
}

static catenc_status read_row(csv_reader *reader, catenc_error *error) {
    catenc_reader *base = &reader->base;
    const csv_rows *rows = &reader->rows;
    base->records.lines[base->records.rows] = rows->next.line;
    CATENC_TRY(csv_rows_next(&reader->rows, &base->records.scratch, error));
    bool keep = !rows->at_end;
    if (rows->filled > 0) {
        CATENC_TRY(check_cells(reader, error));
        reader->last = rows->start;
    } else if (keep) {
        keep = keeps_empty_row(reader);
    }
    if (keep)
        add_row(reader);
    return CATENC_OK;
}

static catenc_status fill(catenc_reader *base, catenc_error *error) {
    csv_reader *reader = (csv_reader *)base;
    while (!reader->ended && !reader->rows.at_end && reader_has_room(base, base->records.rows)) {
        const catenc_status status = read_row(reader, error);
        const size_t cell = reader->rows.count;
        if (status == CATENC_INVALID_TEXT && cell < reader->width && base->bound.targets[cell] != NO_COLUMN)
            catenc_error_set_column(error, dict_text(&base->records.columns->names, base->bound.targets[cell]));
        CATENC_TRY(reader_locate(base, base->records.rows, status, error));
    }
    return reader->ended || reader->rows.at_end ? finish(reader, error) : CATENC_OK;
}

static decimal_style decimal_style_of(catenc_reader *base, uint32_t column) {
    csv_reader *reader = (csv_reader *)base;
    if (!reader->surveyed) {
        decimal_style *by_cell = reader->styles + reader->column_count;
        base->records.out_of_memory |= !csv_find_decimal_styles(by_cell, reader->width, &reader->layout);
        for (size_t i = 0; i < reader->width; i++)
            if (base->bound.targets[i] != NO_COLUMN)
                reader->styles[base->bound.targets[i]] = by_cell[i];
        reader->surveyed = true;
    }
    return reader->styles[column];
}

static void close_rows(catenc_reader *base) {
    csv_rows_close(&((csv_reader *)base)->rows);
}

catenc_status csv_reader_open(catenc_reader **out, const catenc_input *input, catenc_error *error) {
    static const reader_type csv_type = {start, fill, decimal_style_of, close_rows, CATENC_INVALID_CSV};
    TRY_MEMORY(reader_new(out, &csv_type, sizeof(csv_reader), input), error);
    return CATENC_OK;
}
