/* cJSON, made exact: long integers keep their digits, NaN is null, and text that it would cut short is refused. */
#pragma once

#include "base/arena.h"
#include "base/json_walk.h"
#include "catenc/json.h"

#include <endian.h>

/* Parses the value at the cursor, of at most `limit` bytes, and steps past it. The tree lives in the arena.
 * Integers past 2^53 come as strings. Never call cJSON_Delete on the result. */
catenc_status json_parse(const cJSON **out, json_cursor *cursor, size_t limit, arena *scratch, catenc_error *error);

/* Parses a text that holds one value and nothing else. */
catenc_status json_parse_all(const cJSON **out, catenc_text text, arena *scratch, catenc_error *error);

/* Decodes a key that json_next_member gave. */
catenc_status json_parse_key(const char **out, catenc_text key, const json_cursor *cursor, arena *scratch,
                             catenc_error *error);

/* Reads a finite number, given as a number or as text. `item` may be NULL. */
bool json_to_number(double *out, const cJSON *item);

/* For two texts of parsed trees. The arena pads them to whole words, so they can be compared without a call. */
static inline bool json_strings_equal(const char *a, const char *b) {
    for (uint64_t x = 0, y = 0;; a += sizeof x, b += sizeof y) {
        memcpy(&x, a, sizeof x);
        memcpy(&y, b, sizeof y);
        const uint64_t nuls = (le64toh(x) - 0x0101010101010101U) & ~le64toh(x) & 0x8080808080808080U;
        const uint64_t up_to_first_nul = nuls ^ (nuls - 1);
        if (le64toh(x ^ y) & up_to_first_nul)
            return false;
        if (nuls)
            return true;
    }
}

/* `object` may be NULL or of any type. */
static inline const cJSON *json_member(const cJSON *object, const char *name) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, name) : NULL;
}
