#include "transform/rows.h"

static void write_csv_name(catenc_buffer *out, catenc_text name) {
    /* A spreadsheet would run a cell that starts like a formula; the apostrophe keeps it text. */
    const bool like_formula = strchr("=+-@\t\r", name.data[0]);
    const bool quoted = strpbrk(name.data, ",;\t\"\r\n");
    catenc_buffer_put(out, quoted ? "\"" : "");
    catenc_buffer_put(out, like_formula ? "'" : "");
    for (const char *escape = ""; name.data; escape = "\"\"") {
        const catenc_text part = catenc_text_split(&name, catenc_text_of("\""));
        catenc_buffer_put(out, escape);
        catenc_buffer_write(out, part.data, part.length);
    }
    catenc_buffer_put(out, quoted ? "\"" : "");
}

static void begin_csv(writer *self) {
    const dict *names = &self->encoded->model->output_names;
    for (uint32_t i = 0; i < names->count; i++) {
        catenc_buffer_put(self->out, i ? "," : "");
        write_csv_name(self->out, dict_text(names, i));
    }
    catenc_buffer_put(self->out, "\n");
}

static catenc_status write_csv_row(writer *self, const cell *cells, catenc_error *error) {
    /* Readers skip a blank line, so a lone empty cell is quoted. */
    return row_write_enclosed(self, cells, "", "\n", self->output->width == 1 ? "\"\"" : "", error);
}

const catenc_format format_csv = {
    .name = "csv",
    .content_type = "text/csv; charset=utf-8",
    .wants_text = true,
    .begin = begin_csv,
    .write_row = write_csv_row,
};
