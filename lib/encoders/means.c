/* The level's target mean, plain or with m imagined rows at the overall mean. */
#include "encoders/encoder.h"

#define M_OPTION \
    { "m", &option_number, "How many rows at the overall mean each level starts with.", "1", .high = 1e15 }
#define TARGET_ENCODER .shared = TAKES_LEVEL_OPTIONS, .needs_target = true

static double mean(const column_summary *column, moments level) {
    (void)column;
    return level.mean;
}

static double m_estimate(const column_summary *column, moments level) {
    const double m = column->options[0].number;
    return level.n > 0 ? (level.sum + m * column->all.mean) / (level.n + m) : column->all.mean;
}

static double mean_unless_single(const column_summary *column, moments level) {
    return level.n > 1 ? level.mean : column->all.mean;
}

static double m_estimate_unless_single(const column_summary *column, moments level) {
    return level.n > 1 ? m_estimate(column, level) : column->all.mean;
}

/* A weight counts as that many copies of the row, of which one is left out. */
static double mean_of_other_rows(const column_summary *column, const training_row *row) {
    const double left_out = row->weight < 1 ? row->weight : 1;
    return row->level.n > 1 ? (row->level.sum - left_out * row->value) / (row->level.n - left_out) : column->all.mean;
}

static double m_estimate_of_earlier_rows(const column_summary *column, const training_row *row) {
    return m_estimate(column, row->earlier);
}

const encoder encoder_mean = {
    .name = "mean",
    .summary = "The level's target mean, without smoothing.",
    TARGET_ENCODER,
    .estimate = mean,
};

const encoder encoder_m_estimate = {
    .name = "m_estimate",
    .summary = "The level's target mean, with m rows at the overall mean added.",
    .options = {M_OPTION},
    TARGET_ENCODER,
    .estimate = m_estimate,
};

const encoder encoder_leave_one_out = {
    .name = "leave_one_out",
    .summary = "The target mean of the level's other rows. Its training output reveals the target to a tree.",
    TARGET_ENCODER,
    .estimate = mean_unless_single,
    .training = mean_of_other_rows,
};

const encoder encoder_catboost = {
    .name = "catboost",
    .summary = "As m_estimate, but each training row sees only the rows before it.",
    .options = {M_OPTION},
    TARGET_ENCODER,
    .estimate = m_estimate_unless_single,
    .training = m_estimate_of_earlier_rows,
};
