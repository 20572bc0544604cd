/* What a CSV file does not state about itself, worked out by looking ahead. */
#pragma once

#include "formats/columns.h"
#include "formats/csv_rows.h"
#include "formats/numeral.h"

typedef struct {
    catenc_bytes bytes;
    char delimiter;
    csv_position header;
} csv_layout;

/* Finds the delimiter, and the header below any title or sep= line. Faults in the text are left to the reader. */
catenc_status csv_find_layout(csv_layout *out, catenc_bytes bytes, const column_set *wanted, catenc_error *error);

/* These three return false when memory runs out. */

/* Visits the trimmed cells of the rows from `from` that start before `until`. A fault in the text ends the visit. */
typedef void cell_visitor(void *context, size_t column, catenc_text cell);
bool csv_visit_cells(const csv_layout *layout, csv_position from, const char *until, cell_visitor *visit,
                     void *context);

/* The decimal style of each of the first `width` columns, from the numbers in the file's first megabyte. */
bool csv_find_decimal_styles(decimal_style *out, size_t width, const csv_layout *layout);

/* Whether the row at `last` is labelled as a total and holds the sum of a column above it. */
bool csv_check_total_row(bool *is_total, const csv_layout *layout, csv_position last);
