#include "fit/agreement.h"

#include <inttypes.h>

const feature *model_find_feature(const catenc_model *model, catenc_text name, size_t guess) {
    for (size_t i = 0; i < model->feature_count; i++) {
        const feature *self = &model->features[(guess + i) % model->feature_count];
        if (catenc_text_equal(feature_name(&self->spec), name))
            return self;
    }
    return NULL;
}

/* Two things are compared as the JSON that would describe them, which is also what the error shows. */
typedef struct {
    catenc_merge_part parts[2];
    catenc_buffer sides[2];
} comparison;

static catenc_status compare(comparison *job, const char *what, catenc_error *error) {
    catenc_bytes a, b;
    CATENC_TRY(catenc_buffer_view(&a, &job->sides[0], error));
    CATENC_TRY(catenc_buffer_view(&b, &job->sides[1], error));
    if (!catenc_text_equal(a.text, b.text))
        return CATENC_FAIL(error, CATENC_INVALID_VALUE,
                           "The models differ in \"%s\": %s@%" PRIu64 " has %.*s, but %s@%" PRIu64
                           " has %.*s. Fit every part with the same spec.",
                           what, job->parts[0].version->name, job->parts[0].version->number, CATENC_SHOW(a.text),
                           job->parts[1].version->name, job->parts[1].version->number, CATENC_SHOW(b.text));
    catenc_buffer_free(&job->sides[0]);
    catenc_buffer_free(&job->sides[1]);
    return CATENC_OK;
}

static catenc_status compare_features(comparison *job, const feature_spec *const *specs, catenc_error *error) {
    for (size_t side = 0; side < 2; side++)
        catenc_buffer_put(&job->sides[side], specs[side] ? specs[side]->encoder->name : "no such feature");
    CATENC_TRY(compare(job, "encoder", error));
    if (!specs[0] || !specs[1])
        return CATENC_OK;
    for (size_t side = 0; side < 2; side++)
        catenc_json_put_text(&job->sides[side], specs[side]->columns[0]);
    CATENC_TRY(compare(job, "column", error));
    for (size_t slot = 0; slot < OPTION_SLOTS; slot++) {
        /* An option that neither states may have been resolved from each part's own rows. */
        if (!specs[0]->options[slot].stated && !specs[1]->options[slot].stated)
            continue;
        const option *definition = encoder_option(specs[0]->encoder, slot);
        for (size_t side = 0; side < 2; side++) {
            if (specs[side]->options[slot].set)
                option_write_value(&job->sides[side], definition, &specs[side]->options[slot]);
            else
                catenc_buffer_put(&job->sides[side], "none");
        }
        CATENC_TRY(compare(job, definition->name, error));
    }
    return CATENC_OK;
}

static catenc_status compare_settings(comparison *job, catenc_error *error) {
    const bool both_know_negative =
        job->parts[0].model->target.class_count == 2 && job->parts[1].model->target.class_count == 2;
    for (size_t side = 0; side < 2; side++) {
        const target_spec *target = &job->parts[side].model->target;
        target_write(&job->sides[side], target);
        if (target->type == TARGET_BINARY && both_know_negative)
            catenc_buffer_printf(&job->sides[side], " against %s", target->classes[1].data);
    }
    CATENC_TRY(compare(job, "target", error));
    for (size_t side = 0; side < 2; side++)
        key_write(&job->sides[side], job->parts[side].model->weight, "");
    CATENC_TRY(compare(job, "weight", error));
    for (size_t side = 0; side < 2; side++)
        keys_write(&job->sides[side], &job->parts[side].model->missing_values.keys, 0,
                   job->parts[side].model->missing_values.keys.count);
    return compare(job, "missing_values", error);
}

static catenc_status compare_models(comparison *job, catenc_error *error) {
    CATENC_TRY(compare_settings(job, error));
    for (size_t side = 0; side < 2; side++) {
        const catenc_model *model = job->parts[side].model;
        for (size_t i = 0; i < model->feature_count; i++) {
            const feature_spec *own = &model->features[i].spec;
            const feature *match = model_find_feature(job->parts[!side].model, feature_name(own), i);
            const feature_spec *specs[] = {side ? NULL : own, side ? own : match ? &match->spec : NULL};
            if (side == 0 || !match)
                CATENC_TRY(feature_locate(own, compare_features(job, specs, error), error));
        }
    }
    return CATENC_OK;
}

catenc_status models_agree(catenc_merge_part first, catenc_merge_part other, catenc_error *error) {
    comparison job = {.parts = {first, other}};
    const catenc_status status = compare_models(&job, error);
    catenc_buffer_free(&job.sides[0]);
    catenc_buffer_free(&job.sides[1]);
    return status;
}
