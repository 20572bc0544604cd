/* Contrasts between ordered levels. */
#include "encoders/encoder.h"

enum { REVERSE, FORWARD };

static void helmert(run_list *out, const level_shape *shape, size_t level) {
    if (shape->options[0].choice == FORWARD) {
        runs_add(out, 0, level, -1);
        runs_add(out, level, level < shape->width, (double)(shape->width - level));
    } else {
        runs_add(out, level - 1, level > 0, (double)level);
        runs_add(out, level, shape->width - level, -1);
    }
}

static void backward_difference(run_list *out, const level_shape *shape, size_t level) {
    const double levels = (double)shape->levels;
    for (size_t j = 0; j < shape->width; j++)
        runs_add(out, j, 1, ((double)j + 1 - (level <= j ? levels : 0)) / levels);
}

const encoder encoder_helmert = {
    .name = "helmert",
    .summary = "Compares each level with the mean of the levels before it, or after it.",
    .options = {{"direction", &option_choice, "reverse compares with the levels before, forward with those after.",
                 "\"reverse\"", .choices = (const char *const[]){"reverse", "forward", NULL}}},
    .shared = TAKES_LEVEL_OPTIONS,
    .width = one_fewer_than_levels,
    .invertible = true,
    .pattern = helmert,
};

/* The positive entries come first, one for each level below. */
static double count_positive(const level_shape *shape, const double *row) {
    double count = 0;
    for (size_t j = 0; j < shape->width; j++)
        count += row[j] > 0;
    return count;
}

const encoder encoder_backward_difference = {
    .name = "backward_difference",
    .summary = "Compares each level with the one before it.",
    .shared = TAKES_LEVEL_OPTIONS,
    .width = one_fewer_than_levels,
    .invertible = true,
    .pattern = backward_difference,
    .level_of = count_positive,
};
