/* Options as data: one table drives checking, defaults, the encoder list and the description. */
#pragma once

#include "base/json_parse.h"

typedef struct option_type option_type;

extern const option_type option_boolean, option_integer, option_number;
extern const option_type option_choice, option_choice_or_number;
extern const option_type option_text, option_untrimmed_text, option_texts;
extern const option_type option_numbers, option_mapping, option_json;

typedef struct {
    const char *name;
    const option_type *type;
    const char *help;
    const char *fallback; /* the default as JSON, or NULL */
    double low, high;
    const char *const *choices; /* ends with NULL */
} option;

enum { CHOICE_IS_NUMBER = -1 };

typedef struct {
    bool set;    /* has a value */
    bool stated; /* and the user gave it */
    int choice;
    double number; /* also of a boolean */
    catenc_text text;
    catenc_text *texts; /* also a mapping's keys */
    double *numbers;    /* a mapping has `width` for each key */
    size_t count, width;
    const cJSON *json;
} option_value;

/* Reads `item`, or the default if it is NULL or null. The value's parts are allocated in `memory`. */
catenc_status option_read(option_value *out, const option *definition, const cJSON *item, pool *memory,
                          catenc_error *error);

void option_write_value(catenc_buffer *out, const option *definition, const option_value *value);
void option_describe(catenc_buffer *out, const option *definition);
bool option_takes_list(const option *definition);

/* `kind` is what the name should have been, such as "option". */
#define FAIL_UNKNOWN_NAME(error, kind, nearest)                                                      \
    CATENC_FAIL(error, CATENC_INVALID_SPEC, "There is no %s \"%.*s\": the nearest is \"%s\".", kind, \
                CATENC_SHOW((nearest).typed), (nearest).best)
