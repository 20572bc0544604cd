/* How common the level is. Without a target the overall mean, and so the neutral value, is 0. */
#include "encoders/encoder.h"

static double share_of_rows(const column_summary *column, moments level) {
    return level.n / column->all.n;
}

static double number_of_rows(const column_summary *column, moments level) {
    (void)column;
    return level.n;
}

const encoder encoder_frequency = {
    .name = "frequency",
    .summary = "The share of the rows that have the level.",
    .shared = TAKES_LEVEL_OPTIONS,
    .estimate = share_of_rows,
};

const encoder encoder_count = {
    .name = "count",
    .summary = "The number of rows that have the level.",
    .shared = TAKES_LEVEL_OPTIONS,
    .estimate = number_of_rows,
};
