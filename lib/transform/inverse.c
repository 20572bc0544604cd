/* From encoded rows back to records. */
#include "catenc/transform.h"
#include "model/model.h"

#include <math.h>

/* Where a source column can be read from. */
typedef struct decoder {
    const feature *source;
    size_t offset, part;
    struct decoder *fallback;
} decoder;

typedef struct {
    const catenc_model *model;
    catenc_buffer *out;
    decoder **by_input;
    double *row, *expected;
    run_list runs;
    pool memory;
    arena scratch;
} inversion;

/* Wide enough for rows that have been through float32, and too narrow to confuse whole numbers. */
static bool is_close(double value, double expected) {
    return fabs(value - expected) <= fmin(1e-6 * fmax(1, fabs(expected)), 0.25);
}

static bool is_row_of(inversion *job, const feature *self, const double *row, uint32_t level) {
    job->runs.count = 0;
    feature_add_runs(&job->runs, self, level);
    const run *runs = job->runs.items;
    /* The edges of the runs rule out nearly every wrong level without a look at the whole row. */
    for (size_t i = 0; i < job->runs.count; i++) {
        const size_t end = runs[i].start + runs[i].count;
        const bool zero_follows = end < self->width && (i + 1 == job->runs.count || runs[i + 1].start > end);
        if (!is_close(row[runs[i].start], runs[i].value) || !is_close(row[end - 1], runs[i].value) ||
            (zero_follows && !is_close(row[end], 0)))
            return false;
    }
    runs_expand(job->expected, self->width, runs, job->runs.count);
    for (size_t j = 0; j < self->width; j++)
        if (!is_close(row[j], job->expected[j]))
            return false;
    return true;
}

static catenc_text decode_key(inversion *job, const feature *self, const double *row) {
    uint32_t level = 0, end = self->level_count;
    if (self->spec.encoder->level_of) {
        const double guess = round(self->spec.encoder->level_of(&self->shape, row));
        level = guess >= 0 && guess < end ? (uint32_t)guess : end;
        end = level < end ? level + 1 : end;
    }
    for (; level < end; level++)
        if (is_row_of(job, self, row, level))
            return tally_key(&self->counts, level);
    return MISSING_KEY;
}

static void write_value(inversion *job, const decoder *from) {
    for (; from; from = from->fallback) {
        const double *row = job->row + from->offset;
        if (from->source->spec.encoder->encode) {
            catenc_json_put_number(job->out, *row);
            return;
        }
        catenc_text rest = decode_key(job, from->source, row), key = rest;
        const bool is_tuple = is_ordinary_key(key);
        for (size_t part = 0; is_tuple && part <= from->part; part++)
            key = catenc_text_split(&rest, CROSS_SEPARATOR);
        if (key.length > 0 && (is_ordinary_key(key) || !from->fallback)) {
            key_write(job->out, key, "\"other\"");
            return;
        }
    }
    catenc_buffer_put(job->out, "null");
}

static catenc_status find_decoders(inversion *job, catenc_error *error) {
    const catenc_model *model = job->model;
    bool any = false;
    job->by_input = pool_alloc(&job->memory, model->inputs.names.count, sizeof(decoder *));
    TRY_MEMORY(job->by_input, error);
    for (size_t i = 0, offset = 0; i < model->feature_count; offset += model->features[i++].width) {
        const feature *self = &model->features[i];
        for (size_t part = 0; self->spec.encoder->invertible && part < self->spec.column_count; part++) {
            decoder *added = pool_alloc(&job->memory, 1, sizeof *added), **link = &job->by_input[self->inputs[part]];
            TRY_MEMORY(added, error);
            /* The number itself says more than its bin or its level. */
            while (*link && !self->spec.encoder->encode)
                link = &(*link)->fallback;
            *added = (decoder){self, offset, part, *link};
            *link = added;
            any = true;
        }
    }
    if (!any)
        return CATENC_FAIL(error, CATENC_NOT_INVERTIBLE,
                           "None of the model's features can be decoded: their outputs do not identify a level.");
    if (model->width > LIMIT_DENSE_COLUMNS)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED,
                           "The model has more output columns than the limit of 65,536 for dense rows.");
    job->row = pool_alloc(&job->memory, model->width, sizeof *job->row);
    job->expected = pool_alloc(&job->memory, model->width, sizeof *job->expected);
    TRY_MEMORY(job->row && job->expected, error);
    return CATENC_OK;
}

/* Rows under other column names would decode to the wrong records. */
static catenc_status check_columns(inversion *job, json_cursor columns, catenc_error *error) {
    const dict *names = &job->model->output_names;
    const cJSON *list = NULL;
    CATENC_TRY(json_parse(&list, &columns, LIMIT_SETTING_BYTES, &job->scratch, error));
    const cJSON *name = list->child;
    uint32_t same = 0;
    for (; same < names->count && name && cJSON_IsString(name) &&
           catenc_text_is(dict_text(names, same), name->valuestring);
         same++)
        name = name->next;
    if (name || same < names->count)
        return CATENC_FAIL(
            error, CATENC_INVALID_VALUE,
            "\"columns\" differs from the model's at position %u: send the columns in the model's order.", same);
    return CATENC_OK;
}

static catenc_status invert_row(inversion *job, json_cursor *cursor, catenc_error *error) {
    const catenc_model *model = job->model;
    const cJSON *list = NULL;
    arena_reset(&job->scratch);
    CATENC_TRY(json_parse(&list, cursor, LIMIT_RECORD_BYTES, &job->scratch, error));
    bool valid = cJSON_IsArray(list) && (size_t)cJSON_GetArraySize(list) == model->width;
    size_t j = 0;
    for (const cJSON *item = list->child; valid && item; item = item->next, j++) {
        job->row[j] = NAN;
        valid = item->type == cJSON_NULL || json_to_number(&job->row[j], item);
    }
    if (!valid)
        return CATENC_FAIL(error, CATENC_INVALID_VALUE, "A row must be a list of %zu numbers or nulls.", model->width);
    catenc_buffer_put(job->out, "{");
    for (uint32_t input = 0, written = 0; input < model->inputs.names.count; input++) {
        if (!job->by_input[input])
            continue;
        catenc_json_separate(job->out, written++);
        catenc_json_put_text(job->out, dict_text(&model->inputs.names, input));
        catenc_buffer_put(job->out, ":");
        write_value(job, job->by_input[input]);
    }
    catenc_buffer_put(job->out, "}");
    TRY_MEMORY(!job->runs.failed, error);
    return CATENC_OK;
}

static catenc_status invert(inversion *job, const catenc_input *input, catenc_error *error) {
    enum { DATA, COLUMNS, MEMBERS, ROWS_BETWEEN_CANCEL_CHECKS = 1024 };
    static const char *const names[] = {"data", "columns"};
    json_cursor cursor = json_cursor_over(input->bytes), members[MEMBERS];
    CATENC_TRY(find_decoders(job, error));
    CATENC_TRY(json_find_members(members, names, MEMBERS, &cursor, error));
    CATENC_TRY(json_expect_end(&cursor, error));
    if (!members[DATA].at || !json_enter(&members[DATA], '['))
        return CATENC_FAIL(error, CATENC_INVALID_JSON,
                           "The body must be {\"data\": [[...]]}, with rows as transform gives them.");
    if (members[COLUMNS].at)
        CATENC_TRY(check_columns(job, members[COLUMNS], error));
    catenc_buffer_put(job->out, "\"records\":[");
    for (uint64_t record = 0;; record++) {
        bool found = false;
        CATENC_TRY(json_next_element(&found, &members[DATA], error));
        if (!found)
            break;
        if ((record + 1) % ROWS_BETWEEN_CANCEL_CHECKS == 0 && input->cancelled && input->cancelled(input->context))
            return CATENC_FAIL_CANCELLED(error);
        catenc_json_separate(job->out, record);
        const catenc_status status = invert_row(job, &members[DATA], error);
        if (status != CATENC_OK) {
            error_locate(error, (place){record, 0}, (catenc_text){0});
            return status;
        }
        CATENC_TRY(catenc_buffer_check(job->out, error));
    }
    catenc_buffer_put(job->out, "]");
    return CATENC_OK;
}

catenc_status catenc_inverse_transform(catenc_buffer *out, const catenc_model *model, const catenc_input *input,
                                       catenc_error *error) {
    inversion job = {model, out, .runs.memory = &job.memory};
    const catenc_status status = invert(&job, input, error);
    pool_clear(&job.memory);
    arena_free(&job.scratch);
    return status;
}
