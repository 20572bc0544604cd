/* The two looks ahead that read a CSV file's numbers. Faults in the text end a look; the reader reports them. */
#include "base/unicode.h"
#include "formats/csv_survey.h"

#include <math.h>

enum { SURVEY_BYTES = 1 << 20, SAW_POINT = 1, SAW_COMMA = 2 };

typedef void cell_visitor(void *context, size_t column, catenc_text cell);

/* Visits the cells of the rows from `from` that start before `until`. False if memory ran out. */
static bool visit_cells(const csv_layout *layout, csv_position from, const char *until, cell_visitor *visit,
                        void *context) {
    csv_rows rows = {0};
    arena scratch = {0};
    catenc_error ignored;
    csv_rows_start(&rows, layout->bytes, layout->delimiter, from);
    catenc_status status = CATENC_OK;
    while (rows.next.at < until && (status = csv_rows_next(&rows, &scratch, &ignored)) == CATENC_OK && !rows.at_end) {
        for (size_t i = 0; i < rows.count && rows.start.at != layout->header.at; i++)
            visit(context, i, text_trim(rows.cells[i]));
        arena_reset(&scratch);
    }
    csv_rows_close(&rows);
    arena_free(&scratch);
    return status != CATENC_BUSY;
}

typedef struct {
    decimal_style *seen; /* holds SAW_ bits until the look ends */
    size_t width;
} evidence;

static void note_evidence(void *context, size_t column, catenc_text cell) {
    const evidence *found = context;
    const char mark = numeral_evidence(cell);
    if (mark && column < found->width)
        found->seen[column] |= mark == '.' ? SAW_POINT : SAW_COMMA;
}

static decimal_style style_from(unsigned in_column, unsigned in_file, char delimiter) {
    /* Between commas, "1,2" is as likely to be a list as a number. */
    if (delimiter == ',')
        return (in_column ? in_column : in_file) == SAW_POINT ? DECIMAL_POINT : DECIMAL_LIKELY_POINT;
    const unsigned seen = in_column ? in_column : in_file;
    if (seen == SAW_POINT)
        return DECIMAL_POINT;
    if (seen == SAW_COMMA && (in_column || delimiter == ';'))
        return DECIMAL_COMMA;
    return seen || delimiter == ';' ? DECIMAL_UNDECIDED : DECIMAL_LIKELY_POINT;
}

bool csv_find_decimal_styles(decimal_style *out, size_t width, const csv_layout *layout) {
    const size_t left = (size_t)(layout->bytes.text.data + layout->bytes.text.length - layout->header.at);
    unsigned in_file = 0;
    memset(out, 0, width * sizeof *out);
    const bool complete =
        visit_cells(layout, layout->header, layout->header.at + (left < SURVEY_BYTES ? left : SURVEY_BYTES),
                    note_evidence, &(evidence){out, width});
    for (size_t i = 0; i < width; i++)
        in_file |= out[i];
    for (size_t i = 0; i < width; i++)
        out[i] = style_from(out[i], in_file, layout->delimiter);
    return complete;
}

enum { SUMMED_COLUMNS = 64 };

typedef struct {
    double sums[SUMMED_COLUMNS];
    size_t labels, rows;
    decimal_style style;
} column_sums;

static bool is_total_label(catenc_text cell) {
    static const char *const labels[] = {"total",  "totals", "total:", "grand total", "sum",  "summe",
                                         "gesamt", "合計",   "総計",   "합계",        "총계", NULL};
    return text_is_any_of(cell, labels);
}

/* Spares nearly every file a second reading of its last row. */
static bool starts_with_total_label(const csv_layout *layout, const char *at) {
    enum { LONGEST_LABEL = 16 };
    const char *end = layout->bytes.text.data + layout->bytes.text.length,
               stops[] = {layout->delimiter, '"', ' ', '\0'};
    size_t length = 0;
    while (at < end && strchr(stops, *at))
        at++;
    while (at + length < end && length < LONGEST_LABEL && at[length] != layout->delimiter && at[length] != '"')
        length++;
    return is_total_label(text_trim((catenc_text){at, catenc_text_valid_prefix((catenc_text){at, length})}));
}

static void add_to_sums(void *context, size_t column, catenc_text cell) {
    column_sums *totals = context;
    numeral number;
    if (!numeral_read_plain(&number, cell))
        number = numeral_read(cell, totals->style);
    totals->rows += column == 0;
    totals->labels += is_total_label(cell);
    if (number.kind == NUMERAL_NUMBER && column < SUMMED_COLUMNS)
        totals->sums[column] += number.value;
}

bool csv_check_total_row(bool *is_total, const csv_layout *layout, csv_position last) {
    *is_total = false;
    if (!starts_with_total_label(layout, last.at))
        return true;
    column_sums stated = {.style = layout->delimiter == ';' ? DECIMAL_COMMA : DECIMAL_POINT}, above = stated;
    const bool complete = visit_cells(layout, last, last.at + 1, add_to_sums, &stated) &&
                          visit_cells(layout, layout->header, last.at, add_to_sums, &above);
    for (size_t i = 0; i < SUMMED_COLUMNS && above.labels == 0 && above.rows > 1; i++)
        *is_total |= fabs(stated.sums[i]) > 1 && fabs(stated.sums[i] - above.sums[i]) <= 1e-3 * fabs(stated.sums[i]);
    return complete;
}
