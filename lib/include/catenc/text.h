/* Borrowed text as pointer and length. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const char *data;
    size_t length;
} catenc_text;

#define CATENC_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The two arguments of "%.*s", cut so that a long value cannot crowd out the rest of a message. */
#define CATENC_SHOW(text) (int)catenc_text_cut(text, 80).length, (text).data

/* At most `length` bytes, ending between two characters. */
static inline catenc_text catenc_text_cut(catenc_text text, size_t length) {
    if (text.length <= length)
        return text;
    while (length > 0 && (text.data[length] & 0xC0) == 0x80)
        length--;
    return (catenc_text){text.data, length};
}

static inline catenc_text catenc_text_of(const char *string) {
    return (catenc_text){string, strlen(string)};
}

static inline bool catenc_text_equal(catenc_text a, catenc_text b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static inline bool catenc_text_is(catenc_text text, const char *string) {
    return catenc_text_equal(text, catenc_text_of(string));
}

/* Steps past the prefix if the text starts with it. */
static inline bool catenc_text_take(catenc_text *text, const char *prefix) {
    const size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->data, prefix, length) != 0)
        return false;
    *text = (catenc_text){text->data + length, text->length - length};
    return true;
}

/* Cuts `rest` at its first separator and returns what stood before. After the last part, rest->data is NULL. */
catenc_text catenc_text_split(catenc_text *rest, catenc_text separator);

/* The length of the longest prefix that is UTF-8 without NUL. */
size_t catenc_text_valid_prefix(catenc_text text);

/* Reads digits only, up to 2^53. */
bool catenc_text_to_count(uint64_t *out, catenc_text text);

/* Finds the valid name nearest to a mistyped one: set `typed`, offer each candidate, then read `best`. */
typedef struct {
    catenc_text typed;
    const char *best;
    size_t distance;
} catenc_nearest;

void catenc_nearest_offer(catenc_nearest *nearest, const char *candidate);
