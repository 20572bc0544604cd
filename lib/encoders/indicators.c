/* A column for each level. */
#include "encoders/encoder.h"

static void indicator(run_list *out, const level_shape *shape, size_t level) {
    if (level != shape->reference)
        runs_add(out, level - (level > shape->reference), 1, 1);
}

static void effect(run_list *out, const level_shape *shape, size_t level) {
    indicator(out, shape, level);
    if (level == shape->reference)
        runs_add(out, 0, shape->width, -1);
}

static void ones_up_to_level(run_list *out, const level_shape *shape, size_t level) {
    (void)shape;
    runs_add(out, 0, level + 1, 1);
}

const encoder encoder_onehot = {
    .name = "onehot",
    .summary = "One indicator column for each level.",
    .shared = TAKES_LEVEL_OPTIONS,
    .width = one_for_each_level,
    .names_by_level = true,
    .invertible = true,
    .pattern = indicator,
};

const encoder encoder_dummy = {
    .name = "dummy",
    .summary = "One indicator for each level but the reference, which is all zeros.",
    .shared = TAKES_LEVEL_OPTIONS | TAKES(SHARED_REFERENCE),
    .default_unknown = UNKNOWN_ERROR, /* zeros would mean the reference */
    .width = one_fewer_than_levels,
    .names_by_level = true,
    .invertible = true,
    .pattern = indicator,
};

const encoder encoder_effect = {
    .name = "effect",
    .summary = "As dummy, but the reference is all -1, so that coefficients are deviations from the mean.",
    .shared = TAKES_LEVEL_OPTIONS | TAKES(SHARED_REFERENCE),
    .width = one_fewer_than_levels,
    .names_by_level = true,
    .invertible = true,
    .pattern = effect,
};

const encoder encoder_rank_hot = {
    .name = "rank_hot",
    .summary = "A thermometer: ones up to and including the level's own column.",
    .shared = TAKES_LEVEL_OPTIONS,
    .default_missing = MISSING_NEUTRAL, /* last would mean highest */
    .width = one_for_each_level,
    .invertible = true,
    .pattern = ones_up_to_level,
};

const encoder encoder_multi_hot = {
    .name = "multi_hot",
    .summary = "One indicator for each item of a JSON array or a separated text.",
    .options = {{"separator", &option_untrimmed_text, "What stands between the items of a text.", .fallback = "\"|\""}},
    .shared = TAKES_ITEM_OPTIONS,
    .width = one_for_each_level,
    .names_by_level = true,
    .splits_items = true,
    .pattern = indicator,
};
