/* The digits of the level's position, counted from 1 so that zeros can mean unknown. */
#include "encoders/encoder.h"

#include <math.h>

/* Only base_n has the option. */
static size_t base_of(const level_shape *shape) {
    return shape->options[0].set ? (size_t)shape->options[0].number : 2;
}

static size_t digits_needed(const level_shape *shape) {
    size_t width = 0;
    for (size_t rest = shape->levels; rest > 0; rest /= base_of(shape))
        width++;
    return width;
}

static void add_digits(run_list *out, size_t number, size_t base, size_t end) {
    if (number == 0)
        return;
    add_digits(out, number / base, base, end - 1);
    runs_add(out, end - 1, number % base != 0, (double)(number % base));
}

static void digits(run_list *out, const level_shape *shape, size_t level) {
    add_digits(out, level + 1, base_of(shape), shape->width);
}

static void gray_digits(run_list *out, const level_shape *shape, size_t level) {
    add_digits(out, (level + 1) ^ ((level + 1) >> 1), 2, shape->width);
}

static double level_of_digits(const level_shape *shape, const double *row) {
    double number = 0;
    for (size_t j = 0; j < shape->width; j++)
        number = number * (double)base_of(shape) + round(row[j]);
    return number - 1;
}

static double level_of_gray_digits(const level_shape *shape, const double *row) {
    double number = 0;
    bool bit = false;
    for (size_t j = 0; j < shape->width; j++) {
        bit ^= row[j] > 0.5;
        number = number * 2 + bit;
    }
    return number - 1;
}

#define DIGIT_ENCODER .shared = TAKES_LEVEL_OPTIONS, .width = digits_needed, .invertible = true

const encoder encoder_binary = {
    .name = "binary",
    .summary = "The binary digits of the level's position.",
    DIGIT_ENCODER,
    .pattern = digits,
    .level_of = level_of_digits,
};

const encoder encoder_base_n = {
    .name = "base_n",
    .summary = "The digits of the level's position in any base.",
    .options = {{"base", &option_integer, "The base of the digits.", "2", .low = 2, .high = 1e9}},
    DIGIT_ENCODER,
    .pattern = digits,
    .level_of = level_of_digits,
};

const encoder encoder_gray = {
    .name = "gray",
    .summary = "Binary digits in which neighbouring levels differ in one place.",
    DIGIT_ENCODER,
    .pattern = gray_digits,
    .level_of = level_of_gray_digits,
};
