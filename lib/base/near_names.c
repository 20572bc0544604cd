#include "base/near_names.h"

#include "base/unicode.h"

#include <ctype.h>
#include <utf8proc.h>

enum { LONGEST_NEAR_NAME = 128 };

static size_t letters_and_digits(int32_t *out, catenc_text text) {
    size_t count = 0;
    for (size_t at = 0; at < text.length;) {
        const int32_t character = text_next_character(text, &at);
        if (character < 0x80 ? isalnum(character) : utf8proc_category(character) < UTF8PROC_CATEGORY_PC)
            out[count++] = character;
    }
    return count;
}

static bool is_digit(int32_t character) {
    return utf8proc_category(character) == UTF8PROC_CATEGORY_ND;
}

bool name_is_near(catenc_text key, catenc_text name) {
    if (key.length > LONGEST_NEAR_NAME || name.length > LONGEST_NEAR_NAME)
        return false;
    int32_t a[LONGEST_NEAR_NAME], b[LONGEST_NEAR_NAME];
    size_t a_end = letters_and_digits(a, key), b_end = letters_and_digits(b, name), start = 0;
    const size_t name_length = b_end;
    while (start < a_end && start < b_end && a[start] == b[start])
        start++;
    for (; a_end > start && b_end > start && a[a_end - 1] == b[b_end - 1]; b_end--)
        a_end--;
    if (a_end == start && b_end == start)
        return name_length > 0;
    if (name_length < 4 || a_end > start + 1 || b_end > start + 1)
        return false;
    return !(a_end > start && is_digit(a[start])) && !(b_end > start && is_digit(b[start]));
}

uint64_t name_signature(catenc_text name) {
    int32_t characters[LONGEST_NEAR_NAME];
    uint32_t digits = 0, letters = 0;
    for (size_t i = 0, count = name.length <= LONGEST_NEAR_NAME ? letters_and_digits(characters, name) : 0; i < count;
         i++) {
        if (is_digit(characters[i]))
            digits = digits * 31 + (uint32_t)characters[i];
        else
            letters ^= 1U << characters[i] % 32;
    }
    return (uint64_t)digits << 32 | letters;
}
