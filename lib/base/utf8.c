#include "base/utf8.h"

#include "base/blocks.h"

#include <sys/param.h>
#include <utf8proc.h>

enum { LOOK_BACK = 3 };

/* Has a high bit set if any of the bytes is NUL or not ASCII. */
static uint64_t unusual_bits(const char *bytes, size_t size) {
    const uint64_t ones = 0x0101010101010101U >> (64 - 8 * size);
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return (word | (word - ones)) & ones << 7;
}

/* The last load overlaps the others, so that no loop runs over the odd bytes. */
bool text_is_ascii(catenc_text text) {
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

/* Unicode's table of well-formed UTF-8, for each byte of a block and the three before it. */
static flag_block find_ill_formed(const char *at) {
    const byte_block byte = block_at(at), before = block_at(at - 1);
    const flag_block continues = (byte & 0xC0) == 0x80;
    const flag_block must_continue = (before >= 0xC0) | (block_at(at - 2) >= 0xE0) | (block_at(at - 3) >= 0xF0);
    const flag_block never_occurs = (byte == 0) | ((byte & 0xFE) == 0xC0) | (byte >= 0xF5);
    const flag_block from_a0 = byte >= 0xA0, from_90 = byte >= 0x90;
    return (continues ^ must_continue) | never_occurs | ((before == 0xE0) & ~from_a0) | ((before == 0xED) & from_a0) |
           ((before == 0xF0) & ~from_90) | ((before == 0xF4) & from_90);
}

/* A block at either end is checked with spaces for what lies outside the text. */
static flag_block find_ill_formed_at_edge(catenc_text text, size_t at) {
    char padded[LOOK_BACK + BLOCK_BYTES];
    const size_t back = MIN(at, LOOK_BACK);
    memset(padded, ' ', sizeof padded);
    memcpy(padded + LOOK_BACK - back, text.data + at - back, back + MIN(text.length - at, BLOCK_BYTES));
    return find_ill_formed(padded + LOOK_BACK);
}

static bool is_utf8(catenc_text text) {
    flag_block faults = find_ill_formed_at_edge(text, 0);
    size_t at = BLOCK_BYTES;
    for (; at + BLOCK_BYTES <= text.length; at += BLOCK_BYTES)
        faults |= find_ill_formed(text.data + at);
    if (at <= text.length)
        faults |= find_ill_formed_at_edge(text, at);
    return !flags_any(faults);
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
    return text_is_ascii(text) ? text.length : valid_prefix(text);
}

const char *text_fault_advice(char byte) {
    return byte ? "the text is not UTF-8: name its encoding in Content-Type, as in \"text/csv; charset=shift_jis\""
                : "the text holds a NUL byte: remove it or, if the file is UTF-16, add charset=utf-16 to Content-Type";
}
