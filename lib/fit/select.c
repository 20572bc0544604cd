#include "fit/select.h"

#include "fit/crosses.h"
#include "formats/reader.h"

typedef struct {
    selection *out;
    scan *scanned;
    choice *choices; /* one for each column that auto has judged */
    size_t choice_count, choices_capacity;
    size_t doubtful_columns;
    bool needs_another_scan;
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
    job->needs_another_scan |= !is_vouched_for && (counted->sampled || (!counted->spec && !feature_is_plain(spec)));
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

static catenc_status add_chosen(selecting *job, const feature_spec *from, const source *counted, column_verdict verdict,
                                bool must_encode, catenc_error *error) {
    const catenc_model *model = job->scanned->model;
    const candidate column = {.name = from->columns[0],
                              .counted = counted,
                              .is_numeric = verdict == HOLDS_NUMBERS,
                              .must_encode = must_encode,
                              .target = &model->target,
                              .rows = model->rows,
                              .learner = &job->scanned->spec->keys[KEY_LEARNER]};
    TRY_MEMORY(POOL_RESERVE(&job->scanned->memory, job->choices, job->choices_capacity, job->choice_count + 1), error);
    choice *chosen = &job->choices[job->choice_count++];
    TRY_MEMORY(choose_encoders(chosen, &column), error);
    for (size_t i = 0; i < chosen->count; i++) {
        CATENC_TRY(add_encoder(job, chosen->encoders[i], from, counted, error));
        feature_spec *added = &job->out->specs[job->out->count - 1];
        option_value *name = &added->options[SHARED_NAME];
        if (name->set && chosen->count > 1)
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
                           "No column is left to encode: each is constant, an identifier, ignored or the target. List "
                           "one in \"features\", with an encoder.");
    for (size_t i = 0; i < selected->count; i++)
        if (selected->specs[i].encoder != &encoder_passthrough)
            return CATENC_OK;
    if (spec->keys[KEY_FEATURES].set || spec->rest.encoder == &encoder_passthrough)
        return CATENC_OK;
    return CATENC_FAIL(error, CATENC_INVALID_VALUE,
                       "Every column holds numbers and would pass through: name those that are codes in "
                       "\"categorical\", or give categorical=* for all.");
}

static catenc_status scan_again(selecting *job, catenc_error *error) {
    selection *out = job->out;
    CATENC_TRY(scan_again_for(job->scanned, out->specs, out->count, error));
    for (size_t i = 0; i < out->count; i++)
        out->sources[i] = job->scanned->of_feature[i];
    return CATENC_OK;
}

static catenc_status add_cross(selecting *job, choice *const *pair, catenc_error *error) {
    catenc_model *model = job->scanned->model;
    catenc_text *columns = pool_alloc(&model->memory, 2, sizeof *columns);
    TRY_MEMORY(columns, error);
    columns[0] = pair[0]->column;
    columns[1] = pair[1]->column;
    feature_spec from = job->scanned->spec->rest;
    from.columns = columns;
    from.column_count = 2;
    from.options[SHARED_CROSS] = (option_value){.set = true, .stated = true, .texts = columns, .count = 2};
    /* Nothing has counted it yet. */
    return add_encoder(job, chosen_target_encoder(&model->target), &from, &(source){.sampled = true}, error);
}

/* Adds the proposed crosses of these choices, counts whatever is not counted yet, and drops the crosses that fail. */
static catenc_status add_crosses_and_count(selecting *job, size_t first_choice, catenc_error *error) {
    selection *out = job->out;
    const catenc_model *model = job->scanned->model;
    const size_t first_cross = out->count;
    uint32_t best[MOST_CROSSED_COLUMNS];
    choice *pairs[MOST_CROSSED_COLUMNS * MOST_CROSSED_COLUMNS][2];
    size_t pair_count = 0;
    const bool may_cross = first_choice < job->choice_count && job->scanned->spec->rest.declared_count == 0 &&
                           out->count + CATENC_COUNT(pairs) < LIMIT_FEATURES;
    const size_t columns =
        may_cross ? crosses_propose(best, job->choices + first_choice, job->choice_count - first_choice, model->rows)
                  : 0;
    for (size_t a = 0; a < columns; a++) {
        for (size_t b = a + 1; b < columns; b++) {
            pairs[pair_count][0] = &job->choices[first_choice + best[a]];
            pairs[pair_count][1] = &job->choices[first_choice + best[b]];
            CATENC_TRY(add_cross(job, pairs[pair_count++], error));
        }
    }
    if (job->needs_another_scan)
        CATENC_TRY(scan_again(job, error));
    out->count = first_cross;
    for (size_t i = 0; i < pair_count; i++) {
        column_evidence together;
        TRY_MEMORY(evidence_weigh(&together, &out->sources[first_cross + i]->counts, &model->target, false), error);
        if (!cross_is_worth_keeping(&together, &pairs[i][0]->evidence, &pairs[i][1]->evidence))
            continue;
        choice_say(pairs[i][0], "; it says more together with \"%.*s\", so the two are crossed too",
                   CATENC_SHOW(pairs[i][1]->column));
        out->specs[out->count] = out->specs[first_cross + i];
        out->sources[out->count++] = out->sources[first_cross + i];
    }
    return CATENC_OK;
}

static void write_reasons(catenc_buffer *out, const selecting *job) {
    for (size_t i = 0; i < job->choice_count; i++) {
        choice_say(&job->choices[i], ".");
        catenc_buffer_put(out, i ? ",{\"column\":" : "{\"column\":");
        catenc_json_put_text(out, job->choices[i].column);
        catenc_buffer_put(out, ",\"reason\":");
        catenc_json_put_string(out, job->choices[i].reason);
        catenc_buffer_put(out, "}");
    }
}

catenc_status select_features(selection *out, scan *scanned, catenc_buffer *reasons, catenc_error *error) {
    const fit_spec *spec = scanned->spec;
    selecting job = {.out = out, .scanned = scanned};
    *out = (selection){0};
    for (size_t i = 0; i < spec->feature_count; i++) {
        const feature_spec *listed = &spec->features[i];
        CATENC_TRY((listed->encoder == &encoder_auto ? add_undecided : add_feature)(&job, listed,
                                                                                    scanned->of_feature[i], error));
    }
    const size_t first_unlisted = out->count, first_unlisted_choice = job.choice_count;
    for (uint32_t column = scanned->named_columns; column < scanned->state_count; column++)
        CATENC_TRY(add_unlisted(&job, column, error));
    if (job.doubtful_columns > 0)
        return CATENC_INVALID_VALUE;
    CATENC_TRY(check_something_is_encoded(out, spec, error));
    CATENC_TRY(add_crosses_and_count(&job, first_unlisted_choice, error));
    if (reasons)
        write_reasons(reasons, &job);
    return feature_specs_name(out->specs, out->count, first_unlisted, &scanned->model->memory, error);
}
