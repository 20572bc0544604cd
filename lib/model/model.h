/* The inside of a model. Everything in it belongs to its pool. */
#pragma once

#include "catenc/model.h"
#include "encoders/encoder.h"
#include "model/names.h"

/* A code is a row of a feature's table: a level, or the neutral row after them, or one of these. */
#define CODE_NULL (UINT32_MAX - 1)
#define CODE_ERROR (UINT32_MAX - 2)

typedef struct {
    uint32_t width;
    uint32_t text_stride;
    char *texts;    /* for each code a uint16 length, then "1,0,0,"; NULL if rows are worked out when needed */
    double *values; /* `width` for each code; NULL likewise, unless they are fitted */

    /* The first level_count levels are the codes. After them come those in the rare group, and the missing value if
     * it is no level: partial_fit and merge need their statistics. */
    tally counts;
    uint32_t level_count;
    uint32_t *arrival;                   /* the levels in order of appearance, where a rare group hides it; else NULL */
    uint32_t missing_level, other_level; /* DICT_NONE if there is none */
    uint32_t missing_code, unknown_code;
    uint32_t *inputs; /* the model's input for each of the spec's columns */
    level_shape shape;
    feature_spec spec;
} feature;

struct catenc_model {
    pool memory;
    feature *features;
    size_t feature_count;
    size_t width;
    column_set inputs;
    vocabulary missing_values;
    target_spec target;
    catenc_text weight; /* the column; empty if there is none */
    uint64_t rows;
    double totals[1 + LIMIT_CLASSES];

    /* From model_prepare. */
    dict output_names;             /* empty if there are too many for a dense format */
    catenc_text output_names_json; /* quoted, between commas, with room for copy_with_overrun */
    size_t *output_name_lengths;   /* of each name there */
    size_t row_text_room;
    struct drift *drift;
};

catenc_model *model_new(void);

/* False when memory runs out. */
bool model_set_missing_values(catenc_model *model, const catenc_text *texts, size_t count);

/* Makes room for the features. */
catenc_status model_set_feature_count(catenc_model *model, size_t count, catenc_error *error);

/* Whether the model's target is what the encoder needs. */
catenc_status model_check_target(const catenc_model *model, const feature_spec *spec, catenc_error *error);

/* Once a feature has its spec and level_count: its width. */
catenc_status feature_set_shape(feature *self, const catenc_model *model, catenc_error *error);

/* Once it has its levels too: its reference, and the codes of missing and unknown values. */
catenc_status feature_resolve(feature *self, catenc_error *error);

/* Once every feature is resolved: the inputs and the width. */
catenc_status model_link(catenc_model *model, catenc_error *error);

/* Builds what transform needs: output names, rendered rows and other spellings. */
catenc_status model_prepare(catenc_model *model, catenc_error *error);

catenc_status model_name_outputs(unique_names *out, const catenc_model *model, catenc_error *error);

/* Reads and prepares a stored model file, whose checksum the caller has checked. */
catenc_status model_load(catenc_model **out, catenc_bytes file, catenc_error *error);

static inline bool feature_is_fitted(const feature *self) {
    return self->spec.encoder->table || self->spec.encoder->estimate;
}

static inline uint32_t feature_code(const feature *self, uint32_t level) {
    return level < self->level_count ? level : level == self->missing_level ? self->missing_code : self->other_level;
}

/* A short text is copied as this many bytes, which needs no call. Both sides must have that much room to spare. */
enum { SHORT_COPY_BYTES = 32 };

static inline char *copy_with_overrun(char *out, const char *text, size_t length) {
    if (length <= SHORT_COPY_BYTES)
        memcpy(out, text, SHORT_COPY_BYTES);
    else
        memcpy(out, text, length);
    return out + length;
}

/* Copies a code's rendered row, and returns its end. */
static inline char *feature_copy_text(char *out, const feature *self, uint32_t code) {
    const char *slot = self->texts + (size_t)code * self->text_stride;
    uint16_t length = 0;
    memcpy(&length, slot, sizeof length);
    return copy_with_overrun(out, slot + sizeof length, length);
}

/* Adds the runs of a code's row. */
void feature_add_runs(run_list *out, const feature *self, uint32_t code);

/* Puts the feature's name before an error's sentence, and passes the status on. */
catenc_status feature_locate(const feature_spec *spec, catenc_status status, catenc_error *error);
