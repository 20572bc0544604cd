/* The loop of every transform: read a batch, encode it, write it. */
#include "formats/reader.h"
#include "transform/writer.h"

enum { HEAD_ROOM = 320 };

static const catenc_format *const named_formats[] = {&format_split,  &format_records, &format_csv,
                                                     &format_sparse, &format_npy,     &format_npy_float32};

catenc_status catenc_format_find(const catenc_format **out, const char *name, const char *dtype, catenc_error *error) {
    catenc_nearest nearest = {.typed = catenc_text_of(name ? name : format_split.name)};
    bool name_is_known = false;
    for (size_t i = 0; i < CATENC_COUNT(named_formats); i++) {
        *out = named_formats[i];
        const bool same_name = catenc_text_is(nearest.typed, (*out)->name);
        if (same_name && (!dtype || ((*out)->dtype && strcmp(dtype, (*out)->dtype) == 0)))
            return CATENC_OK;
        name_is_known |= same_name;
        catenc_nearest_offer(&nearest, (*out)->name);
    }
    if (name_is_known)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "\"dtype\" goes with format=npy, and must be float64 or float32.");
    return FAIL_UNKNOWN_NAME(error, "format", nearest);
}

const char *catenc_format_content_type(const catenc_format *format) {
    return format->content_type;
}

static catenc_status write_batches(writer *sink, encoding *job, catenc_reader *reader, catenc_error *error) {
    const catenc_format *format = sink->output->format;
    for (;;) {
        CATENC_TRY(reader_next(reader, error));
        if (job->records->rows == 0)
            return CATENC_OK;
        CATENC_TRY(encode_batch(job, error));
        for (size_t row = 0; row < job->records->rows; row++, sink->output->rows++)
            CATENC_TRY(format->write_row(sink, job->cells + row * job->model->feature_count, error));
        CATENC_TRY(catenc_buffer_check(sink->out, error));
    }
}

static catenc_status run_transform(writer *sink, encoding *job, catenc_reader *reader, pool *memory,
                                   catenc_error *error) {
    const catenc_model *model = job->model;
    catenc_output *output = sink->output;
    const catenc_format *format = output->format;
    if (model->width > LIMIT_DENSE_COLUMNS && !format->is_sparse)
        return CATENC_FAIL(
            error, CATENC_LIMIT_EXCEEDED,
            "The model has %zu output columns, past the limit of 65,536 for dense formats: use format=sparse.",
            model->width);
    CATENC_TRY(reader_start(
        reader,
        (column_request){job->training ? job->training->columns : &model->inputs, .fitting = job->training != NULL},
        error));
    const size_t cells = model->feature_count * job->records->capacity;
    job->cells = pool_resize(memory, NULL, cells, sizeof *job->cells + sizeof *job->levels);
    job->counts = pool_alloc(memory, model->feature_count, sizeof *job->counts);
    TRY_MEMORY(job->cells && job->counts && (job->training || drift_log_start(&job->drift, model, memory)), error);
    job->levels = (uint32_t *)(job->cells + cells);

    catenc_buffer_leave_room(sink->out, HEAD_ROOM);
    if (format->begin)
        format->begin(sink);
    CATENC_TRY(write_batches(sink, job, reader, error));
    if (format->end)
        format->end(sink);
    CATENC_TRY(catenc_buffer_finish(sink->out, error));
    for (size_t i = 0; i < model->feature_count; i++) {
        output->unknown += job->counts[i].unknown;
        output->missing += job->counts[i].missing;
    }
    if (!job->training)
        drift_log_commit(&job->drift, output->rows, job->counts);
    return CATENC_OK;
}

catenc_status transform_records(catenc_output *output, const catenc_model *model, catenc_reader *reader,
                                const training_hooks *training, catenc_error *error) {
    pool memory = {0};
    encoding job = {.model = model,
                    .records = &reader->records,
                    .training = training,
                    .wants_text = output->format->wants_text,
                    .runs.memory = &memory};
    const catenc_buffer side = {.limit = output->body->limit};
    writer sink = {
        .output = output, .out = output->body, .encoded = &job, .runs.memory = &memory, .side = {side, side}};
    *output = (catenc_output){output->format, output->body, output->id, .width = model->width};
    reader->records.missing_values = &model->missing_values;
    const catenc_status status = run_transform(&sink, &job, reader, &memory, error);
    catenc_buffer_free(&sink.side[0]);
    catenc_buffer_free(&sink.side[1]);
    pool_clear(&memory);
    return status;
}

catenc_status catenc_transform(catenc_output *output, const catenc_model *model, catenc_reader *reader,
                               catenc_error *error) {
    return transform_records(output, model, reader, NULL, error);
}

catenc_status catenc_output_finish(catenc_output *output, const catenc_version *version, catenc_error *error) {
    char room[4 * HEAD_ROOM];
    catenc_buffer head = catenc_buffer_over(room, sizeof room);
    if (output->format->head)
        output->format->head(&head, output, version);
    catenc_buffer_prepend(output->body, (catenc_text){room, head.length});
    return catenc_buffer_check(output->body, error);
}
