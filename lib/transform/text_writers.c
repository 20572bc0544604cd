/* The dense text formats: split, records, predictions and CSV. */
#include "base/number_text.h"
#include "transform/writer.h"

#include <math.h>

/* Repeats the text that ends at `end` until it stands `count` times. */
static char *repeat(char *start, const char *end, size_t count) {
    const size_t total = (size_t)(end - start) * count;
    for (size_t done = (size_t)(end - start); done < total; done *= 2)
        memcpy(start + done, start, done < total - done ? done : total - done);
    return start + total;
}

static char *write_zeros(char *out, size_t count) {
    static const char zeros[16] = "0,0,0,0,0,0,0,0,";
    for (size_t i = 0; i < count; i += 8)
        memcpy(out + 2 * i, zeros, sizeof zeros);
    return out + 2 * count;
}

static char *write_runs(char *out, const run *runs, size_t count, size_t width, const char *null_text) {
    size_t written = 0;
    for (const run *next = runs; next < runs + count; next++) {
        out = write_zeros(out, next->start - written);
        char *end = isnan(next->value) ? stpcpy(out, null_text) : out + number_print(out, next->value);
        *end++ = ',';
        out = repeat(out, end, next->count);
        written = next->start + next->count;
    }
    return write_zeros(out, width - written);
}

char *write_row_text(char *out, const encoding *encoded, const cell *cells, const char *null_text) {
    const feature *self = encoded->model->features;
    for (const cell *end = cells + encoded->model->feature_count; cells < end; cells++, self++) {
        if (cells->count != CELL_RENDERED) {
            out = write_runs(out, cells->count ? encoded->runs.items + cells->first : &(run){0}, cells->count,
                             self->width, null_text);
            continue;
        }
        const char *slot = self->texts + (size_t)cells->first * self->text_stride;
        uint16_t length = 0;
        memcpy(&length, slot, sizeof length);
        if (self->text_stride <= RENDERED_COPY_BYTES)
            memcpy(out, slot + sizeof length, RENDERED_COPY_BYTES);
        else
            memcpy(out, slot + sizeof length, length);
        out += length;
    }
    return out;
}

static inline catenc_status write_enclosed(writer *self, const cell *cells, const char *opening, const char *closing,
                                           const char *null_text, catenc_error *error) {
    char *const start = catenc_buffer_reserve(self->out, self->encoded->model->row_text_room);
    if (!start)
        return catenc_buffer_check(self->out, error);
    char *const first = stpcpy(start, opening);
    char *end = write_row_text(first, self->encoded, cells, null_text);
    end = stpcpy(end - (end > first), closing);
    self->out->length += (size_t)(end - start);
    return CATENC_OK;
}

static catenc_status write_list_row(writer *self, const cell *cells, catenc_error *error) {
    return self->output->rows ? write_enclosed(self, cells, ",[", "]", "null", error)
                              : write_enclosed(self, cells, "[", "]", "null", error);
}

catenc_status write_flat_row(writer *self, const cell *cells, catenc_error *error) {
    return write_enclosed(self, cells, self->output->rows && self->output->width ? "," : "", "", "null", error);
}

void write_model_head(catenc_buffer *out, catenc_output *output, const catenc_version *version) {
    (void)output;
    catenc_buffer_put(out, "{\"model\":\"");
    catenc_buffer_put(out, version->name);
    catenc_buffer_put(out, "\",\"version\":");
    catenc_buffer_put_count(out, version->number);
}

static void write_counts(const writer *self, bool of_unknown) {
    const encoding *encoded = self->encoded;
    for (size_t i = 0, written = 0; i < encoded->model->feature_count; i++) {
        const uint64_t count = of_unknown ? encoded->counts[i].unknown : encoded->counts[i].missing;
        if (count == 0)
            continue;
        catenc_json_separate(self->out, written++);
        catenc_json_put_text(self->out, feature_name(&encoded->model->features[i].spec));
        catenc_buffer_put(self->out, ":");
        catenc_buffer_put_count(self->out, count);
    }
}

void write_counts_and_close(writer *self) {
    catenc_buffer_put(self->out, "],\"unknown\":{");
    write_counts(self, true);
    catenc_buffer_put(self->out, "},\"missing\":{");
    write_counts(self, false);
    catenc_buffer_put(self->out, "}}");
}

static void begin_split(writer *self) {
    const catenc_text names = self->encoded->model->output_names_json;
    catenc_buffer_put(self->out, ",\"columns\":[");
    catenc_buffer_write(self->out, names.data, names.length);
    catenc_buffer_put(self->out, "],\"data\":[");
}

const catenc_format format_split = {
    .name = "split",
    .content_type = "application/json",
    .wants_text = true,
    .begin = begin_split,
    .write_row = write_list_row,
    .end = write_counts_and_close,
    .head = write_model_head,
};

/* side[0] holds each output's key with its colon, and ends it with a NUL. */
static void begin_records(writer *self) {
    const dict *names = &self->encoded->model->output_names;
    catenc_buffer_put(self->out, ",\"records\":[");
    for (uint32_t i = 0; i < names->count; i++) {
        catenc_json_put_text(&self->side[0], dict_text(names, i));
        catenc_buffer_write(&self->side[0], ":", 2);
    }
}

static catenc_status write_record(writer *self, const cell *cells, catenc_error *error) {
    const catenc_model *model = self->encoded->model;
    catenc_bytes keys;
    CATENC_TRY(catenc_buffer_view(&keys, &self->side[0], error));
    char *const start = catenc_buffer_reserve(self->out, keys.text.length + model->row_text_room);
    if (!start)
        return catenc_buffer_check(self->out, error);
    /* The values go to the far end of the room, and move forward as the keys are put between them. */
    const char *value = start + keys.text.length + 2, *key = keys.text.data;
    write_row_text(start + keys.text.length + 2, self->encoded, cells, "null");
    char *at = self->output->rows ? mempcpy(start, ",{", 2) : mempcpy(start, "{", 1);
    for (size_t i = 0; i < model->width; i++) {
        const size_t length = strlen(key);
        at = mempcpy(at, key, length);
        key += length + 1;
        while ((*at++ = *value++) != ',')
            continue;
    }
    at -= model->width > 0;
    *at++ = '}';
    self->out->length += (size_t)(at - start);
    return CATENC_OK;
}

const catenc_format format_records = {
    .name = "records",
    .content_type = "application/json",
    .wants_text = true,
    .begin = begin_records,
    .write_row = write_record,
    .end = write_counts_and_close,
    .head = write_model_head,
};

static void begin_predictions(writer *self) {
    catenc_buffer_put(self->out, "{\"predictions\":[");
}

static void end_predictions(writer *self) {
    catenc_buffer_put(self->out, "]}");
}

const catenc_format catenc_format_predictions = {
    .name = "predictions",
    .content_type = "application/json",
    .wants_text = true,
    .begin = begin_predictions,
    .write_row = write_list_row,
    .end = end_predictions,
};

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
    return write_enclosed(self, cells, "", "\n", self->output->width == 1 ? "\"\"" : "", error);
}

const catenc_format format_csv = {
    .name = "csv",
    .content_type = "text/csv; charset=utf-8",
    .wants_text = true,
    .begin = begin_csv,
    .write_row = write_csv_row,
};
