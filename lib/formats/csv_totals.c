/* Whether the last row of a CSV file is a sum of the others. */
#include "base/unicode.h"
#include "formats/csv_survey.h"

#include <math.h>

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
    const bool complete = csv_visit_cells(layout, last, last.at + 1, add_to_sums, &stated) &&
                          csv_visit_cells(layout, layout->header, last.at, add_to_sums, &above);
    for (size_t i = 0; i < SUMMED_COLUMNS && above.labels == 0 && above.rows > 1; i++)
        *is_total |= fabs(stated.sums[i]) > 1 && fabs(stated.sums[i] - above.sums[i]) <= 1e-3 * fabs(stated.sums[i]);
    return complete;
}
