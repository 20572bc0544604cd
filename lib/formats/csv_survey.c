#include "formats/csv_survey.h"

#include "base/unicode.h"

bool csv_visit_cells(const csv_layout *layout, csv_position from, const char *until, cell_visitor *visit,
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
