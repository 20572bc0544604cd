/* The level's target mean, shrunk towards the overall mean. */
#include "encoders/encoder.h"

#include <math.h>

enum { SMOOTHING, MIDPOINT, STEEPNESS, SCALE };
enum { MEAN_SCALE, LOGIT_SCALE };

/* One split of the column's variance into what lies within levels and what lies between them. */
static double share_by_variance_split(const column_summary *column, moments level) {
    const double rows = column->all.n, levels = column->levels;
    if (levels <= 1 || levels >= rows)
        return 0;
    const double within = column->within / fmax(rows - levels, 1);
    const double between = (column->between - (levels - 1) * within) / (rows - column->count_squares / rows);
    return between > 0 ? level.n * between / (level.n * between + within) : 0;
}

static double share_as_sklearn(const column_summary *column, moments level) {
    const double signal = level.n * column->all.squares / column->all.n;
    return signal > 0 ? signal / (signal + level.squares / level.n) : 0;
}

static double share_by_sigmoid(const column_summary *column, moments level) {
    return 1 / (1 + exp(-(level.n - column->options[MIDPOINT].number) / column->options[STEEPNESS].number));
}

static bool is_logit(const option_value *options) {
    return options[SCALE].choice == LOGIT_SCALE;
}

static double scaled(const column_summary *column, double value) {
    const double clipped = fmin(fmax(value, 1e-4), 1 - 1e-4);
    return is_logit(column->options) ? log(clipped / (1 - clipped)) : value;
}

static double shrunk_mean(const column_summary *column, moments level) {
    static double (*const rules[])(const column_summary *, moments) = {share_by_variance_split, share_as_sklearn,
                                                                       share_by_sigmoid};
    const option_value *smoothing = &column->options[SMOOTHING];
    const double share = smoothing->choice == CHOICE_IS_NUMBER ? level.n / (level.n + smoothing->number)
                                                               : rules[smoothing->choice](column, level);
    return scaled(column, blend(share, level.mean, column->all.mean));
}

static double overall_mean(const column_summary *column) {
    return scaled(column, column->all.mean);
}

const encoder encoder_target = {
    .name = "target",
    .summary = "The level's target mean, shrunk towards the overall mean as far as its rows warrant.",
    .options = {{"smoothing", &option_choice_or_number,
                 "The rule for shrinking, or a number of rows at the overall mean.", "\"auto\"", .high = 1e15,
                 .choices = (const char *const[]){"auto", "sklearn", "sigmoid", NULL}},
                {"midpoint", &option_number, "For sigmoid: the rows at which a level's own mean counts half.", "20",
                 .low = -1e15, .high = 1e15},
                {"steepness", &option_number, "For sigmoid: larger is more gradual.", "10", .low = 1e-9, .high = 1e15},
                {"scale", &option_choice, "logit gives log odds, for a target with classes.", "\"mean\"",
                 .choices = (const char *const[]){"mean", "logit", NULL}}},
    .shared = TAKES_LEVEL_OPTIONS,
    .needs_target = true,
    .needs_classes = is_logit,
    .estimate = shrunk_mean,
    .neutral = overall_mean,
};
