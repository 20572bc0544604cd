#include "base/decimal.h"
#include "base/unicode.h"
#include "formats/csv_survey.h"

#include <strings.h>

enum { SAMPLE_ROWS = 24 };

typedef struct {
    csv_position start;
    size_t cells, filled;
    size_t matches; /* cells that name a wanted column */
    bool starts_filled, has_number, after_gap;
} row_outline;

typedef struct {
    row_outline rows[SAMPLE_ROWS];
    size_t count;
} sample;

static bool outline_row(row_outline *out, const csv_rows *rows, const column_set *wanted, arena *scratch) {
    *out = (row_outline){rows->start, rows->count, rows->filled, .starts_filled = rows->cells[0].length > 0};
    for (size_t i = 0; i < rows->count; i++) {
        uint32_t column = NO_COLUMN;
        decimal number;
        if (!column_set_find(&column, wanted, rows->cells[i], scratch))
            return false;
        out->matches += column != NO_COLUMN;
        out->has_number |= decimal_parse(&number, rows->cells[i]);
    }
    return true;
}

static bool has_every_column(const sample *taken, const column_set *wanted) {
    return taken->count == 1 && taken->rows[0].matches > 0 && taken->rows[0].matches >= wanted->names.count;
}

static catenc_status take_sample(sample *out, const csv_layout *layout, const column_set *wanted, catenc_error *error) {
    csv_rows rows = {0};
    arena scratch = {0};
    bool after_gap = false;
    out->count = 0;
    csv_rows_start(&rows, layout->bytes, layout->delimiter, layout->header);
    catenc_status status = CATENC_OK;
    while (out->count < SAMPLE_ROWS && !has_every_column(out, wanted) &&
           (status = csv_rows_next(&rows, &scratch, error)) == CATENC_OK && !rows.at_end) {
        if (rows.filled > 0 && outline_row(&out->rows[out->count], &rows, wanted, &scratch))
            out->rows[out->count++].after_gap = after_gap;
        after_gap = rows.filled == 0;
        arena_reset(&scratch);
    }
    const bool out_of_memory = scratch.failed || status == CATENC_BUSY;
    csv_rows_close(&rows);
    arena_free(&scratch);
    TRY_MEMORY(!out_of_memory, error);
    return CATENC_OK;
}

/* Rows are passed over only if they are too sparse to be the header, and something marks the row that is. */
static bool is_header_below_titles(const sample *taken, size_t index) {
    const row_outline *header = &taken->rows[index];
    for (size_t i = 0; i < index; i++) {
        const row_outline *title = &taken->rows[i];
        const bool named = header->matches > title->matches;
        const bool set_apart = header->after_gap && !header->has_number && header->matches + title->matches == 0;
        const bool sparse =
            title->filled < header->filled && (title->starts_filled || title->filled + 1 < header->filled);
        if (!sparse || !(named || (set_apart && title->filled <= 2)))
            return false;
    }
    return true;
}

static size_t header_index(const sample *taken) {
    size_t best = 0;
    for (size_t i = 1; i < taken->count; i++)
        if (is_header_below_titles(taken, i))
            best = i;
    return best;
}

static bool is_rectangular_from(const sample *taken, size_t first) {
    for (size_t i = first; i < taken->count; i++)
        if (taken->rows[i].cells != taken->rows[first].cells)
            return false;
    return first < taken->count && taken->rows[first].cells > 1;
}

/* Wanted names count most, then rows as wide as the header, then the header's width. Last comes a table under a
 * line that may be a title: reading that as one column would hide the doubt. */
static uint64_t score(const sample *taken, size_t header) {
    const row_outline *row = &taken->rows[header];
    const bool table_below = row->matches == 0 && taken->count > header + 2 && is_rectangular_from(taken, header + 1);
    return (uint64_t)row->matches << 40 | (uint64_t)is_rectangular_from(taken, header) << 32 |
           (uint64_t)row->cells << 1 | table_below;
}

/* Excel's "sep=;" line. */
static bool take_stated_delimiter(csv_layout *layout) {
    const catenc_text text = layout->bytes.text;
    const size_t quote = text.data[0] == '"', length = 5 + 2 * quote;
    if (text.length <= length || strncasecmp(text.data + quote, "sep=", 4) != 0 ||
        (text.data[length] != '\n' && text.data[length] != '\r') || !text.data[quote + 4] ||
        !strchr(",;\t|", text.data[quote + 4]))
        return false;
    layout->delimiter = text.data[quote + 4];
    layout->header.at += length;
    return true;
}

catenc_status csv_find_layout(csv_layout *out, catenc_bytes bytes, const column_set *wanted, catenc_error *error) {
    csv_layout tried = {bytes, ',', {bytes.text.data, 1}};
    const char stated[] = {(char)(take_stated_delimiter(&tried) ? tried.delimiter : '\0'), '\0'};
    uint64_t best = 0;
    *out = tried;
    for (const char *delimiter = *stated ? stated : ",;\t"; *delimiter; delimiter++) {
        sample taken;
        tried.delimiter = *delimiter;
        CATENC_TRY(take_sample(&taken, &tried, wanted, error));
        const size_t header = header_index(&taken);
        if (taken.count > 0 && score(&taken, header) > best) {
            best = score(&taken, header);
            *out = (csv_layout){bytes, *delimiter, taken.rows[header].start};
        }
        if (has_every_column(&taken, wanted))
            break;
    }
    return CATENC_OK;
}
