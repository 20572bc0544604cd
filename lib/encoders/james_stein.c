#include "encoders/encoder.h"

#include <math.h>

static double overall_variance(const column_summary *column) {
    return column->all.squares / (column->all.n - 1);
}

static double independent(const column_summary *column, moments level) {
    const double variance = level.n > 1 ? level.squares / (level.n - 1) : 0;
    return variance / (variance + overall_variance(column)) * (column->levels - 3) / (column->levels - 1);
}

static double pooled(const column_summary *column, moments level) {
    (void)level;
    return (column->levels - 3) * overall_variance(column) * column->levels / (column->all.n * column->spread);
}

static double beta(const column_summary *column, moments level) {
    return column->all.n / (level.n + column->all.n);
}

static double james_stein(const column_summary *column, moments level) {
    static double (*const models[])(const column_summary *, moments) = {independent, pooled, beta};
    if (column->levels >= column->all.n || column->all.squares == 0)
        return column->all.mean;
    /* fmax turns 0/0 into 0. */
    const double shrinkage = fmin(fmax(models[column->options[0].choice](column, level), 0), 1);
    return blend(1 - shrinkage, level.mean, column->all.mean);
}

const encoder encoder_james_stein = {
    .name = "james_stein",
    .summary = "The level's target mean, shrunk by the James-Stein rule.",
    .options = {{"model", &option_choice, "How the variance of a level's mean is estimated.", "\"independent\"",
                 .choices = (const char *const[]){"independent", "pooled", "beta", NULL}}},
    .shared = TAKES_LEVEL_OPTIONS,
    .needs_target = true,
    .estimate = james_stein,
};
