#include "encoders/encoder.h"

enum { MAPPING, DEFAULT };

static size_t mapped_width(const level_shape *shape) {
    return shape->options[MAPPING].width;
}

static void mapped_rows(double *rows, const level_shape *shape) {
    const option_value *mapping = &shape->options[MAPPING], *fallback = &shape->options[DEFAULT];
    for (size_t i = 0; i < (shape->levels + 1) * shape->width; i++)
        rows[i] = fallback->numbers[i % fallback->count];
    for (size_t i = 0; i < mapping->count; i++) {
        const size_t level = dict_find(shape->keys, mapping->texts[i]);
        if (level < shape->levels)
            memcpy(rows + level * shape->width, mapping->numbers + i * shape->width, shape->width * sizeof *rows);
    }
}

static const char *check_mapping(const feature_spec *spec) {
    const option_value *options = own_options(spec);
    if (!options[MAPPING].set)
        return "lookup needs a \"mapping\", such as {\"a\": 0.5}.";
    const bool fits = options[DEFAULT].count == 1 || options[DEFAULT].count == options[MAPPING].width;
    return fits ? NULL : "\"default\" must be one number, or a list as long as those of \"mapping\".";
}

const encoder encoder_lookup = {
    .name = "lookup",
    .summary = "Your own numbers for each level: the way to bring a mapping that was fitted elsewhere.",
    .options = {{"mapping", &option_mapping,
                 .help = "A number or a list of numbers for each level; the key \"\" is for missing."},
                {"default", &option_numbers, "The number, or list, for any other value.", .fallback = "0"}},
    .shared = TAKES(SHARED_UNKNOWN),
    .check = check_mapping,
    .width = mapped_width,
    .maps_levels = true,
    .table = mapped_rows,
};
