/* The level's position as one number. */
#include "encoders/encoder.h"

#define START_OPTION(first) \
    { "start", &option_integer, "The number of the first level.", first, .low = -1e15, .high = 1e15 }

static void position(run_list *out, const level_shape *shape, size_t level) {
    runs_add(out, 0, 1, shape->options[0].number + (double)level);
}

static double level_of(const level_shape *shape, const double *row) {
    return row[0] - shape->options[0].number;
}

static const char *check_order_is_given(const feature_spec *spec) {
    const bool given = spec->options[SHARED_LEVELS].set || spec->options[SHARED_BINS].set;
    return given ? NULL : "ordinal needs \"levels\", from lowest to highest. For any order, use label.";
}

const encoder encoder_label = {
    .name = "label",
    .summary = "The level's position, as one whole number.",
    .options = {START_OPTION("0")},
    .shared = TAKES_LEVEL_OPTIONS,
    .invertible = true,
    .pattern = position,
    .neutral_fill = -1,
    .level_of = level_of,
};

const encoder encoder_ordinal = {
    .name = "ordinal",
    .summary = "The level's rank in an order that you give.",
    .options = {START_OPTION("1")},
    .shared = TAKES_LEVEL_OPTIONS,
    .default_missing = MISSING_NEUTRAL, /* last would mean highest */
    .check = check_order_is_given,
    .invertible = true,
    .pattern = position,
    .neutral_fill = -1,
    .level_of = level_of,
};
