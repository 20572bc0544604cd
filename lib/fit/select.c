#include "fit/select.h"

#include "fit/choose.h"
#include "formats/reader.h"

typedef struct {
    selection *out;
    scan *scanned;
    catenc_buffer *reasons;
    size_t doubtful_columns;
} selecting;

static catenc_status add_feature(selecting *job, const feature_spec *spec, const source *counted, catenc_error *error) {
    selection *out = job->out;
    pool *memory = &job->scanned->memory;
    if (out->count == LIMIT_FEATURES)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED, "There would be more features than the limit of 10,000.");
    TRY_MEMORY(POOL_RESERVE(memory, out->specs, out->capacity, out->count + 1) &&
                   (out->count < out->sources_capacity ||
                    pool_grow(memory, &out->sources, &out->sources_capacity, out->count + 1, sizeof(source *))),
               error);
    /* A source without a spec has counted plain values only. The profile vouches for numbers that pass through. */
    const bool was_checked = counted->spec || spec->options[SHARED_MISSING].choice != MISSING_ERROR;
    const bool is_vouched_for = spec->encoder == &encoder_passthrough && was_checked && counted->shape &&
                                profile_verdict(counted->shape) == HOLDS_NUMBERS;
    out->needs_another_scan |= !is_vouched_for && (counted->sampled || (!counted->spec && !feature_is_plain(spec)));
    out->specs[out->count] = *spec;
    out->sources[out->count++] = counted;
    return CATENC_OK;
}

static catenc_status add_encoder(selecting *job, const char *json, const feature_spec *from, const source *counted,
                                 catenc_error *error) {
    pool *memory = &job->scanned->model->memory;
    const cJSON *item = NULL;
    feature_spec spec;
    CATENC_TRY(json_parse_all(&item, catenc_text_of(json), &job->scanned->reader->records.scratch, error));
    CATENC_TRY(feature_spec_read(&spec, item, false, memory, error));
    CATENC_TRY(feature_spec_inherit(&spec, from, memory, error));
    return add_feature(job, &spec, counted, error);
}

static void write_reason(const selecting *job, catenc_text column, const char *reason) {
    if (!job->reasons)
        return;
    catenc_buffer_put(job->reasons, catenc_buffer_size(job->reasons) ? ",{\"column\":" : "{\"column\":");
    catenc_json_put_text(job->reasons, column);
    catenc_buffer_put(job->reasons, ",\"reason\":");
    catenc_json_put_string(job->reasons, reason);
    catenc_buffer_put(job->reasons, "}");
}

static catenc_status add_chosen(selecting *job, const feature_spec *from, const source *counted, column_verdict verdict,
                                bool must_encode, catenc_error *error) {
    const catenc_model *model = job->scanned->model;
    const candidate column = {from->columns[0],
                              counted,
                              verdict == HOLDS_NUMBERS,
                              must_encode,
                              &model->target,
                              model->rows,
                              &job->scanned->spec->keys[KEY_LEARNER]};
    choice chosen;
    TRY_MEMORY(choose_encoders(&chosen, &column), error);
    write_reason(job, column.name, chosen.reason);
    for (size_t i = 0; i < chosen.count; i++) {
        CATENC_TRY(add_encoder(job, chosen.encoders[i], from, counted, error));
        feature_spec *added = &job->out->specs[job->out->count - 1];
        option_value *name = &added->options[SHARED_NAME];
        if (name->set && chosen.count > 1)
            TRY_MEMORY(name_join(&name->text, name->text, catenc_text_of(added->encoder->name),
                                 &job->scanned->reader->records.scratch) &&
                           pool_copy_text(&job->scanned->model->memory, &name->text, name->text),
                       error);
    }
    return CATENC_OK;
}

/* For a feature that is `auto`, or that `encoder` stands for. */
static catenc_status add_undecided(selecting *job, const feature_spec *spec, const source *counted,
                                   catenc_error *error) {
    const bool must_encode = !counted->shape || job->scanned->states[counted->inputs[0]].categorical;
    const column_verdict verdict = must_encode ? HOLDS_CATEGORIES : profile_verdict(counted->shape);
    if (verdict == HOLDS_EITHER)
        profile_explain(error, counted->shape, spec->columns[0], job->doubtful_columns++ == 0);
    if (job->doubtful_columns > 0)
        return CATENC_OK;
    if (spec->encoder == &encoder_auto)
        return add_chosen(job, spec, counted, verdict, must_encode, error);
    if (verdict == HOLDS_CATEGORIES || spec->encoder == &encoder_passthrough)
        return add_feature(job, spec, counted, error);
    return add_encoder(job, "\"passthrough\"", &(feature_spec){.columns = spec->columns, .column_count = 1}, counted,
                       error);
}

static catenc_status add_unlisted(selecting *job, uint32_t column, catenc_error *error) {
    scan *scanned = job->scanned;
    feature_spec spec = scanned->spec->rest;
    catenc_text *name = pool_alloc(&scanned->model->memory, 1, sizeof *name);
    TRY_MEMORY(name && pool_copy_text(&scanned->model->memory, name, dict_text(&scanned->columns.names, column)),
               error);
    spec.columns = name;
    spec.column_count = 1;
    return add_undecided(job, &spec, scanned->states[column].plain, error);
}

static catenc_status check_something_is_encoded(const selection *selected, const fit_spec *spec, catenc_error *error) {
    if (selected->count == 0)
        return CATENC_FAIL(error, CATENC_INVALID_VALUE,
                           "No column is left to encode: each is constant, an identifier, ignored or the target. Name "
                           "one in \"categorical\" or \"features\".");
    for (size_t i = 0; i < selected->count; i++)
        if (selected->specs[i].encoder != &encoder_passthrough)
            return CATENC_OK;
    if (spec->keys[KEY_FEATURES].set || spec->rest.encoder == &encoder_passthrough)
        return CATENC_OK;
    return CATENC_FAIL(error, CATENC_INVALID_VALUE,
                       "Every column holds numbers and would pass through: name those that are codes in "
                       "\"categorical\", or give categorical=* for all.");
}

catenc_status select_features(selection *out, scan *scanned, catenc_buffer *reasons, catenc_error *error) {
    const fit_spec *spec = scanned->spec;
    selecting job = {out, scanned, reasons, 0};
    *out = (selection){0};
    for (size_t i = 0; i < spec->feature_count; i++) {
        const feature_spec *listed = &spec->features[i];
        CATENC_TRY((listed->encoder == &encoder_auto ? add_undecided : add_feature)(&job, listed,
                                                                                    scanned->of_feature[i], error));
    }
    const size_t first_unlisted = out->count;
    for (uint32_t column = scanned->named_columns; column < scanned->state_count; column++)
        CATENC_TRY(add_unlisted(&job, column, error));
    if (job.doubtful_columns > 0)
        return CATENC_INVALID_VALUE;
    CATENC_TRY(check_something_is_encoded(out, spec, error));
    return feature_specs_name(out->specs, out->count, first_unlisted, &scanned->model->memory, error);
}
