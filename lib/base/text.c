#include "catenc/text.h"

#include "base/limits.h"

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
    if (text.length < 4)
        return text.length == 0 || !(unusual_bits(text.data, 1) | unusual_bits(text.data + text.length / 2, 1) |
                                     unusual_bits(text.data + text.length - 1, 1));
    if (text.length < 8)
        return !(unusual_bits(text.data, 4) | unusual_bits(text.data + text.length - 4, 4));
    uint64_t unusual = unusual_bits(text.data, 8) | unusual_bits(text.data + text.length - 8, 8);
    for (size_t at = 8; at + 8 < text.length; at += 8)
        unusual |= unusual_bits(text.data + at, 8);
    return !unusual;
}

enum { BLOCK = 16, LOOK_BACK = 3 };
typedef uint8_t byte_block __attribute__((vector_size(BLOCK)));
typedef int8_t flag_block __attribute__((vector_size(BLOCK)));

static byte_block load_block(const char *at) {
    byte_block block;
    memcpy(&block, at, sizeof block);
    return block;
}

/* Unicode's table of well-formed UTF-8, for each byte of a block and the three before it. */
static flag_block find_ill_formed(const char *at) {
    const byte_block byte = load_block(at), before = load_block(at - 1);
    const flag_block continues = (byte & 0xC0) == 0x80;
    const flag_block must_continue = (before >= 0xC0) | (load_block(at - 2) >= 0xE0) | (load_block(at - 3) >= 0xF0);
    const flag_block never_occurs = (byte == 0) | ((byte & 0xFE) == 0xC0) | (byte >= 0xF5);
    const flag_block from_a0 = byte >= 0xA0, from_90 = byte >= 0x90;
    return (continues ^ must_continue) | never_occurs | ((before == 0xE0) & ~from_a0) | ((before == 0xED) & from_a0) |
           ((before == 0xF0) & ~from_90) | ((before == 0xF4) & from_90);
}

/* A block at either end is checked with spaces for what lies outside the text. */
static flag_block find_ill_formed_at_edge(catenc_text text, size_t at) {
    char padded[LOOK_BACK + BLOCK];
    const size_t back = smaller(at, LOOK_BACK);
    memset(padded, ' ', sizeof padded);
    memcpy(padded + LOOK_BACK - back, text.data + at - back, back + smaller(text.length - at, BLOCK));
    return find_ill_formed(padded + LOOK_BACK);
}

static bool is_utf8(catenc_text text) {
    flag_block faults = find_ill_formed_at_edge(text, 0);
    size_t at = BLOCK;
    for (; at + BLOCK <= text.length; at += BLOCK)
        faults |= find_ill_formed(text.data + at);
    if (at <= text.length)
        faults |= find_ill_formed_at_edge(text, at);
    return memcmp(&faults, &(flag_block){0}, sizeof faults) == 0;
}

/* Out of line, so that the test for ASCII is small enough to be inlined. */
__attribute__((noinline)) static size_t valid_prefix(catenc_text text) {
    size_t at = is_utf8(text) ? text.length : 0;
    for (utf8proc_int32_t code_point = 0; at < text.length;) {
        const utf8proc_ssize_t length =
            utf8proc_iterate((const uint8_t *)text.data + at, (utf8proc_ssize_t)(text.length - at), &code_point);
        if (length < 0 || code_point == 0)
            break;
        at += (size_t)length;
    }
    return at;
}

size_t catenc_text_valid_prefix(catenc_text text) {
    return is_ascii(text) ? text.length : valid_prefix(text);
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
