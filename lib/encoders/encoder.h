/* An encoder is only a rule. Levels, statistics, missing and unknown values, files and formats are handled for it.
 *
 * It sets one of four hooks:
 *   pattern   the row follows from the level's position alone, and is worked out when needed;
 *   table     the rows are worked out at fit, and stored;
 *   estimate  one number for each level (and class) from its statistics, worked out at fit, and stored;
 *   encode    there are no levels, and the row follows from the value. */
#pragma once

#include "model/feature_spec.h"
#include "model/runs.h"
#include "model/statistics.h"
#include "model/values.h"

#define TAKES(shared_option) (1U << (shared_option))
#define TAKES_ITEM_OPTIONS                                                                             \
    (TAKES(SHARED_ORDER) | TAKES(SHARED_LEVELS) | TAKES(SHARED_MIN_COUNT) | TAKES(SHARED_MAX_LEVELS) | \
     TAKES(SHARED_UNKNOWN))
#define TAKES_LEVEL_OPTIONS (TAKES_ITEM_OPTIONS | TAKES(SHARED_BINS) | TAKES(SHARED_CROSS))

/* A feature's levels, as far as positions go. */
typedef struct {
    const option_value *options; /* the encoder's own */
    size_t levels;
    size_t reference; /* SIZE_MAX if the encoder has none */
    size_t width;
    const dict *keys;
} level_shape;

/* What an estimate may know of the whole column. Sums run over the levels that have rows. */
typedef struct {
    const option_value *options;
    moments all;
    double levels;        /* K */
    double within;        /* sum of SS */
    double between;       /* sum of n (mean - overall mean)^2 */
    double spread;        /* sum of (mean - overall mean)^2 */
    double count_squares; /* sum of n^2 */
} column_summary;

/* A record of the training data, for encoders with a rule of their own against leakage. */
typedef struct {
    moments level;   /* all rows of its level */
    moments earlier; /* those before it */
    double value, weight;
} training_row;

struct encoder {
    const char *name, *summary;
    option options[MOST_OWN_OPTIONS];
    unsigned shared; /* TAKES() of the shared options besides name and missing */
    int default_missing, default_unknown;
    const char *(*check)(const feature_spec *spec); /* a sentence if the options do not fit together */

    size_t (*width)(const level_shape *shape); /* NULL for one output (for each class) */
    size_t most_levels;                        /* 0 for any number */
    bool names_by_level;
    bool maps_levels;  /* the first option is a mapping: its keys are the levels, and other values are unknown */
    bool splits_items; /* the first option separates the items of a value, each of which is a level */
    bool invertible;

    void (*pattern)(run_list *out, const level_shape *shape, size_t level);
    double neutral_fill;
    /* The level that a row most likely stands for. Needed only where there are far more levels than outputs. */
    double (*level_of)(const level_shape *shape, const double *row);

    void (*table)(double *rows, const level_shape *shape); /* zeroed rows for the levels, then the neutral row */

    bool needs_target;
    bool (*needs_classes)(const option_value *options);
    double (*estimate)(const column_summary *column, moments level);
    double (*neutral)(const column_summary *column);                           /* NULL for the overall mean */
    double (*training)(const column_summary *column, const training_row *row); /* NULL for cross fitting */

    /* Gives each row the one output that a column of the feature adds to, or a run of none if its value is missing. */
    catenc_status (*encode)(run *out, const feature_spec *spec, column_values values, size_t part, catenc_error *error);
};

extern const encoder encoder_auto, encoder_passthrough;

/* Ends with NULL. */
extern const encoder *const encoder_registry[];

catenc_status encoder_find(const encoder **out, const char *name, catenc_error *error);

/* Whether each record has exactly one level, and not none or several. */
static inline bool encoder_has_one_level(const encoder *type) {
    return !type->encode && !type->splits_items;
}

/* Widths and hooks that several encoders share. */

static inline size_t one_for_each_level(const level_shape *shape) {
    return shape->levels;
}

static inline size_t one_fewer_than_levels(const level_shape *shape) {
    return shape->levels ? shape->levels - 1 : 0;
}

static inline double blend(double level_share, double level_mean, double overall_mean) {
    return level_share * level_mean + (1 - level_share) * overall_mean;
}
