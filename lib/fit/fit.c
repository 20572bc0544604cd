/* fit, fit_transform and suggest: read the spec, scan the records, select the features, build them. */
#include "fit/build.h"
#include "fit/cross_fit.h"

typedef struct {
    catenc_model *model;
    fit_spec spec;
    scan scanned;
    selection selected;
} fitting;

/* What can be refused without reading a record. */
static catenc_status check_target_is_named(const fitting *job, catenc_error *error) {
    if (job->spec.keys[KEY_TARGET].set)
        return CATENC_OK;
    for (size_t i = 0; i < job->spec.feature_count; i++)
        CATENC_TRY(feature_locate(&job->spec.features[i], model_check_target(job->model, &job->spec.features[i], error),
                                  error));
    return job->spec.rest.encoder ? model_check_target(job->model, &job->spec.rest, error) : CATENC_OK;
}

static catenc_status scan_and_select(fitting *job, const catenc_fit_request *request, bool by_fold,
                                     catenc_error *error) {
    catenc_model *model = job->model;
    const option_value *keys = job->spec.keys;
    TRY_MEMORY(model, error);
    CATENC_TRY(fit_spec_read(&job->spec, request, &model->memory, error));
    CATENC_TRY(check_target_is_named(job, error));
    model->weight = keys[KEY_WEIGHT].text;
    TRY_MEMORY(model_set_missing_values(model, keys[KEY_MISSING_VALUES].texts, keys[KEY_MISSING_VALUES].count), error);
    CATENC_TRY(scan_start(&job->scanned, model, &job->spec, request->reader, by_fold, error));
    CATENC_TRY(scan_records(&job->scanned, error));
    return select_features(&job->selected, &job->scanned, request->reasons, error);
}

static catenc_status fit(fitting *job, catenc_output *output, const catenc_fit_request *request, catenc_error *error) {
    const selection *selected = &job->selected;
    catenc_model *model = job->model;
    CATENC_TRY(scan_and_select(job, request, output != NULL, error));
    CATENC_TRY(model_set_feature_count(model, selected->count, error));
    for (size_t i = 0; i < selected->count; i++) {
        model->features[i].spec = selected->specs[i];
        CATENC_TRY(feature_build(&model->features[i], model, &selected->sources[i]->counts, NULL, error));
    }
    CATENC_TRY(model_link(model, error));
    return output ? cross_fit(output, &job->scanned, selected->sources, error) : CATENC_OK;
}

catenc_status catenc_fit(catenc_model **out, catenc_output *output, const catenc_fit_request *request,
                         catenc_error *error) {
    fitting job = {.model = *out = model_new()};
    const catenc_status status = fit(&job, output, request, error);
    pool_clear(&job.scanned.memory);
    return status;
}

catenc_status catenc_suggest(catenc_buffer *features, const catenc_fit_request *request, catenc_error *error) {
    fitting job = {.model = model_new()};
    const catenc_status status = scan_and_select(&job, request, false, error);
    for (size_t i = 0; status == CATENC_OK && i < job.selected.count; i++) {
        feature_spec *spec = &job.selected.specs[i];
        spec->options[SHARED_NAME].stated = !catenc_text_equal(feature_name(spec), spec->columns[0]);
        catenc_buffer_put(features, i ? ",{" : "{");
        feature_spec_write(features, spec, true);
        catenc_buffer_put(features, "}");
    }
    pool_clear(&job.scanned.memory);
    catenc_model_free(job.model);
    return status;
}
