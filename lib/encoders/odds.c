/* How much more common the positive class is than the rest. */
#include "encoders/encoder.h"

#include <math.h>

enum { FORMULA, REGULARIZATION };
enum { SHARES, ODDS };

static bool always(const option_value *options) {
    (void)options;
    return true;
}

static double not_zero(double probability) {
    return probability > 0 ? probability : 1e-6;
}

static double ratio(const column_summary *column, moments level) {
    (void)column;
    return level.mean / not_zero(1 - level.mean);
}

static double overall_ratio(const column_summary *column) {
    return ratio(column, column->all);
}

static double weight_of_evidence(const column_summary *column, moments level) {
    const moments all = column->all;
    const double r = column->options[REGULARIZATION].number;
    if (column->options[FORMULA].choice == ODDS)
        return log(not_zero(level.mean) / not_zero(1 - level.mean));
    if (level.n <= 1)
        return 0;
    return log((level.sum + r) / (all.sum + 2 * r)) - log((level.n - level.sum + r) / (all.n - all.sum + 2 * r));
}

static double no_evidence(const column_summary *column) {
    return column->options[FORMULA].choice == ODDS ? weight_of_evidence(column, column->all) : 0;
}

const encoder encoder_woe = {
    .name = "woe",
    .summary = "Weight of evidence: positive where the positive class is more common.",
    .options = {{"formula", &option_choice,
                 "shares compares the level's shares of the two classes; odds is its log odds.", "\"shares\"",
                 .choices = (const char *const[]){"shares", "odds", NULL}},
                {"regularization", &option_number, "For shares: rows added to each class of each level.", "1",
                 .high = 1e15}},
    .shared = TAKES_LEVEL_OPTIONS,
    .needs_target = true,
    .needs_classes = always,
    .estimate = weight_of_evidence,
    .neutral = no_evidence,
};

const encoder encoder_probability_ratio = {
    .name = "probability_ratio",
    .summary = "The odds of the positive class in the level.",
    .shared = TAKES_LEVEL_OPTIONS,
    .needs_target = true,
    .needs_classes = always,
    .estimate = ratio,
    .neutral = overall_ratio,
};
