/* partial_fit and merge: the statistics of several pieces, added up level by level. */
#include "fit/agreement.h"
#include "fit/build.h"
#include "fit/scan.h"

/* Adds a piece's levels, matching them to the earlier pieces' as transform would. */
static bool add_piece(tally *sum, const tally *piece, const uint32_t *arrival, const target_spec *target) {
    arena scratch = {0};
    bool added = vocabulary_index(&sum->levels);
    for (uint32_t i = 0; added && i < tally_size(piece); i++) {
        const uint32_t from = arrival ? arrival[i] : i;
        const catenc_text key = tally_key(piece, from);
        uint32_t level = DICT_NONE;
        if (catenc_text_equal(key, OTHER_KEY))
            continue;
        arena_reset(&scratch);
        added = vocabulary_find(&level, &sum->levels, key, &scratch) &&
                (level != DICT_NONE || (level = tally_add(sum, key)) != DICT_NONE);
        if (added)
            statistics_merge(tally_statistics(sum, level), tally_statistics(piece, from), target);
    }
    arena_free(&scratch);
    return added;
}

/* A model with the settings and features of `first`, but no rows yet. */
static catenc_status start_like(catenc_model *model, const catenc_model *first, catenc_error *error) {
    TRY_MEMORY(model, error);
    model->target = first->target;
    model->weight = first->weight;
    model->missing_values = first->missing_values;
    CATENC_TRY(model_set_feature_count(model, first->feature_count, error));
    for (size_t i = 0; i < first->feature_count; i++) {
        feature_spec *spec = &model->features[i].spec;
        *spec = first->features[i].spec;
        spec->options[SHARED_UNKNOWN].set = spec->options[SHARED_UNKNOWN].stated;
    }
    return CATENC_OK;
}

static void add_totals(catenc_model *model, const catenc_model *piece) {
    model->rows += piece->rows;
    statistics_merge(model->totals, piece->totals, &model->target);
}

static catenc_status merge_feature(catenc_model *model, size_t index, const catenc_merge_part *parts, size_t count,
                                   tally *sum, catenc_error *error) {
    feature *self = &model->features[index];
    option_value *options = self->spec.options;
    options[SHARED_REFERENCE].set = options[SHARED_REFERENCE].stated;
    for (size_t i = 0; i < count; i++) {
        const feature *piece = model_find_feature(parts[i].model, feature_name(&self->spec), index);
        TRY_MEMORY(add_piece(sum, &piece->counts, piece->arrival, &model->target), error);
        for (size_t slot = 0; slot < OPTION_SLOTS; slot++)
            if (piece->spec.options[slot].stated)
                options[slot] = piece->spec.options[slot];
    }
    return feature_build(self, model, sum, NULL, error);
}

catenc_status catenc_merge(catenc_model **out, const catenc_merge_part *parts, size_t count, catenc_error *error) {
    catenc_model *model = *out = model_new();
    CATENC_TRY(start_like(model, parts[0].model, error));
    for (size_t i = 0; i < count; i++) {
        CATENC_TRY(models_agree(parts[0], parts[i], error));
        add_totals(model, parts[i].model);
        if (parts[i].model->target.class_count < model->target.class_count)
            model->target = parts[i].model->target; /* one class against the rest */
    }
    for (size_t index = 0; index < model->feature_count; index++) {
        tally sum = tally_new(&model->memory, statistics_size(&model->target));
        CATENC_TRY(merge_feature(model, index, parts, count, &sum, error));
        tally_clear(&sum);
    }
    return model_link(model, error);
}

/* The base fixes the spec. A client may repeat the names of its target and weight. */
static catenc_status take_base_spec(fit_spec *spec, catenc_model *model, const catenc_fit_request *request,
                                    catenc_error *error) {
    CATENC_TRY(fit_spec_read(spec, request, &model->memory, error));
    for (size_t key = 0; key < KEY_COUNT; key++) {
        const catenc_text fixed = key == KEY_TARGET   ? model->target.column
                                  : key == KEY_WEIGHT ? model->weight
                                                      : MISSING_KEY;
        if (spec->keys[key].stated && (fixed.length == 0 || !catenc_text_equal(fixed, spec->keys[key].text)))
            return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                               "partial_fit keeps the spec of the version that it extends: remove \"%s\".",
                               catenc_fit_key(key));
        spec->keys[key] = (option_value){.set = fixed.length > 0, .text = fixed};
    }
    spec->rest.encoder = NULL;
    spec->feature_count = model->feature_count;
    TRY_MEMORY((spec->features = pool_alloc(&model->memory, spec->feature_count, sizeof *spec->features)), error);
    for (size_t i = 0; i < spec->feature_count; i++)
        spec->features[i] = model->features[i].spec;
    return CATENC_OK;
}

static catenc_status extend(catenc_model *model, const catenc_model *base, scan *scanned,
                            const catenc_fit_request *request, catenc_error *error) {
    fit_spec spec;
    CATENC_TRY(start_like(model, base, error));
    CATENC_TRY(take_base_spec(&spec, model, request, error));
    CATENC_TRY(scan_start(scanned, model, &spec, request->reader, false, error));
    CATENC_TRY(scan_records(scanned, error));
    add_totals(model, base);
    for (size_t i = 0; i < model->feature_count; i++) {
        const feature *old = &base->features[i];
        tally sum = tally_new(&scanned->memory, statistics_size(&model->target));
        TRY_MEMORY(add_piece(&sum, &old->counts, old->arrival, &model->target) &&
                       add_piece(&sum, &scanned->of_feature[i]->counts, NULL, &model->target),
                   error);
        CATENC_TRY(feature_build(&model->features[i], model, &sum, old, error));
        tally_clear(&sum);
    }
    return model_link(model, error);
}

catenc_status catenc_partial_fit(catenc_model **out, const catenc_model *base, const catenc_fit_request *request,
                                 catenc_error *error) {
    scan scanned = {0};
    const catenc_status status = extend(*out = model_new(), base, &scanned, request, error);
    pool_clear(&scanned.memory);
    return status;
}
