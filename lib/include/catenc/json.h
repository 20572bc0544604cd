/* Writing JSON values, and reading small JSON documents. */
#pragma once

#include "catenc/buffer.h"

#include <cjson/cJSON.h>

void catenc_json_put_text(catenc_buffer *out, catenc_text text);
void catenc_json_put_string(catenc_buffer *out, const char *string);

/* The shortest text that reads back as the same double; NaN is null. */
void catenc_json_put_number(catenc_buffer *out, double value);

/* Writes the comma that goes before every item but the first. */
static inline void catenc_json_separate(catenc_buffer *out, size_t index) {
    if (index > 0)
        catenc_buffer_put(out, ",");
}

/* Parses a whole document and lends it to `use`. */
typedef catenc_status catenc_json_user(const cJSON *document, void *context, catenc_error *error);
catenc_status catenc_json_read(catenc_text text, catenc_json_user *use, void *context, catenc_error *error);

/* Reads a whole number from 0 to 2^53, given as a number or as text. `item` may be NULL. */
bool catenc_json_to_count(uint64_t *out, const cJSON *item);
