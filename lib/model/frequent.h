/* The most frequent values of a stream in fixed memory, by the Misra-Gries method. Start from {0}.
 * Counts are exact while there are at most FREQUENT_SLOTS distinct values, and otherwise lower bounds. */
#pragma once

#include "catenc/buffer.h"

enum { FREQUENT_SLOTS = 32, FREQUENT_TEXT_BYTES = 95 };

typedef struct frequent_values {
    size_t used;
    uint32_t hashes[FREQUENT_SLOTS];
    uint64_t counts[FREQUENT_SLOTS];
    struct frequent_text {
        uint8_t length;
        char bytes[FREQUENT_TEXT_BYTES];
    } texts[FREQUENT_SLOTS];
} frequent_values;

void frequent_add(frequent_values *values, catenc_text key);
void frequent_merge(frequent_values *into, const frequent_values *from);

/* A JSON list of the `most` most frequent. */
void frequent_write(catenc_buffer *out, const frequent_values *values, size_t most);
