/* One entry of "features": a column, an encoder and its options. */
#pragma once

#include "model/option.h"

typedef struct encoder encoder;

/* The options that the model itself acts on. Each encoder says which of them it takes. */
typedef enum {
    SHARED_NAME,
    SHARED_CROSS,
    SHARED_COLUMNS,
    SHARED_ORDER,
    SHARED_LEVELS,
    SHARED_BINS,
    SHARED_MIN_COUNT,
    SHARED_MAX_LEVELS,
    SHARED_MISSING,
    SHARED_UNKNOWN,
    SHARED_REFERENCE,
    SHARED_COUNT
} shared_option;

enum { MOST_OWN_OPTIONS = 4, OPTION_SLOTS = SHARED_COUNT + MOST_OWN_OPTIONS };

enum { ORDER_SORTED, ORDER_APPEARANCE, ORDER_FREQUENCY };
enum { MISSING_LEVEL, MISSING_NEUTRAL, MISSING_NULL, MISSING_ERROR };
enum { UNKNOWN_NEUTRAL, UNKNOWN_NULL, UNKNOWN_ERROR, UNKNOWN_OTHER };

typedef struct {
    const encoder *encoder;
    const catenc_text *columns; /* one, or those of `cross` or `columns` */
    size_t column_count;
    option_value options[OPTION_SLOTS]; /* the shared ones, then the encoder's own */
    const catenc_text *declared;        /* the levels that `levels`, `bins` or a mapping fix */
    size_t declared_count;
} feature_spec;

static inline const option_value *own_options(const feature_spec *spec) {
    return spec->options + SHARED_COUNT;
}

static inline catenc_text feature_name(const feature_spec *spec) {
    return spec->options[SHARED_NAME].text;
}

/* The option in a slot, or NULL if the encoder takes none there. */
const option *encoder_option(const encoder *type, size_t slot);

/* Reads an object, or a bare name: a column's if `needs_column`, and otherwise an encoder's. */
catenc_status feature_spec_read(feature_spec *out, const cJSON *item, bool needs_column, pool *memory,
                                catenc_error *error);

/* Takes over the columns of `from`, and those of its stated shared options that this encoder has. */
catenc_status feature_spec_inherit(feature_spec *spec, const feature_spec *from, pool *memory, catenc_error *error);

/* Writes the members, without braces: all that have a value, or only the stated ones. */
void feature_spec_write(catenc_buffer *out, const feature_spec *spec, bool stated_only);

/* Gives each feature that has no name its default. Those from `first_chosen` on get a suffix if theirs is taken. */
catenc_status feature_specs_name(feature_spec *specs, size_t count, size_t first_chosen, pool *memory,
                                 catenc_error *error);
