#include "catenc/text.h"

#include <ctype.h>
#include <utf8proc.h>

catenc_text catenc_text_split(catenc_text *rest, catenc_text separator) {
    const catenc_text whole = *rest;
    const char *found = memmem(whole.data, whole.length, separator.data, separator.length);
    if (!found) {
        *rest = (catenc_text){NULL, 0};
        return whole;
    }
    const size_t length = (size_t)(found - whole.data);
    *rest = (catenc_text){found + separator.length, whole.length - length - separator.length};
    return (catenc_text){whole.data, length};
}

/* Has a high bit set if any of the bytes is NUL or not ASCII. */
static uint64_t unusual_bits(const char *bytes, size_t size) {
    const uint64_t ones = 0x0101010101010101U >> (64 - 8 * size);
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return (word | (word - ones)) & ones << 7;
}

/* The last load overlaps the others, so that no loop runs over the odd bytes. */
static bool is_ascii(catenc_text text) {
    if (text.length < 8)
        return text.length >= 4 && !(unusual_bits(text.data, 4) | unusual_bits(text.data + text.length - 4, 4));
    uint64_t unusual = unusual_bits(text.data + text.length - 8, 8);
    for (size_t at = 0; at + 8 < text.length; at += 8)
        unusual |= unusual_bits(text.data + at, 8);
    return !unusual;
}

/* U+1000 to U+CFFF, which is most of Chinese, Japanese and Korean: any continuation bytes are valid there. */
static bool is_common_triple(const uint8_t *bytes) {
    return bytes[0] - 0xE1U < 12 && ((bytes[1] ^ 0x80) | (bytes[2] ^ 0x80)) < 0x40;
}

size_t catenc_text_valid_prefix(catenc_text text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    size_t at = is_ascii(text) ? text.length : 0;
    while (at < text.length) {
        while (at < text.length && bytes[at] - 1U < 0x7F)
            at++;
        const size_t start = at;
        while (at + 3 <= text.length && is_common_triple(bytes + at))
            at += 3;
        if (at > start || at == text.length)
            continue;
        utf8proc_int32_t code_point = 0;
        const utf8proc_ssize_t length = utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(text.length - at), &code_point);
        if (length < 0 || code_point == 0)
            break;
        at += (size_t)length;
    }
    return at;
}

bool catenc_text_to_count(uint64_t *out, catenc_text text) {
    uint64_t count = 0;
    for (size_t i = 0; i < text.length; i++) {
        count = count * 10 + (uint64_t)(text.data[i] - '0');
        if (text.data[i] < '0' || text.data[i] > '9' || count > UINT64_C(1) << 53)
            return false;
    }
    *out = count;
    return text.length > 0;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t edit_distance(catenc_text a, catenc_text b) {
    enum { LONGEST = 64 };
    const size_t width = smaller(b.length, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; i < smaller(a.length, LONGEST); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const bool differ = tolower((unsigned char)a.data[i]) != tolower((unsigned char)b.data[j - 1]);
            const size_t best = smaller(diagonal + differ, smaller(row[j], row[j - 1]) + 1);
            diagonal = row[j];
            row[j] = best;
        }
    }
    return row[width];
}

void catenc_nearest_offer(catenc_nearest *nearest, const char *candidate) {
    const size_t distance = edit_distance(nearest->typed, catenc_text_of(candidate));
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}
