#include "base/unicode.h"

#include "base/utf8.h"

#include <ctype.h>
#include <strings.h>
#include <utf8proc.h>

int32_t text_next_character(catenc_text text, size_t *at) {
    const uint8_t *bytes = (const uint8_t *)text.data + *at;
    int32_t character = *bytes;
    utf8proc_ssize_t length = 1;
    if (character >= 0x80)
        length = utf8proc_iterate(bytes, (utf8proc_ssize_t)(text.length - *at), &character);
    *at += length > 0 ? (size_t)length : 1;
    return character;
}

/* Unicode's White_Space, and the two invisible characters that copying and joining files leave behind. */
static bool is_space(int32_t c) {
    if (c < 0x80)
        return c == ' ' || (c >= '\t' && c <= '\r');
    return c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200B) || c == 0x2028 || c == 0x2029 ||
           c == 0x202F || c == 0x205F || c == 0x3000 || c == 0xFEFF;
}

catenc_text text_trim(catenc_text text) {
    for (size_t at = 0; text.length > 0 && is_space(text_next_character(text, &at)); at = 0)
        text = (catenc_text){text.data + at, text.length - at};
    while (text.length > 0) {
        size_t last = text.length - 1;
        while (last > 0 && (text.data[last] & 0xC0) == 0x80)
            last--;
        size_t at = last;
        if (!is_space(text_next_character(text, &at)))
            break;
        text.length = last;
    }
    return text;
}

/* Ranges that NFC never changes or combines: Latin, Cyrillic, kana, Han, Hangul syllables and full-width forms. */
static bool is_stable(int32_t c) {
    return c < 0x300 || (c >= 0x400 && c <= 0x482) || (c >= 0x3001 && c <= 0x3029) || (c >= 0x3041 && c <= 0x3096) ||
           (c >= 0x30A0 && c <= 0x30FF) || (c >= 0x3400 && c <= 0x9FFF) || (c >= 0xAC00 && c <= 0xD7A3) ||
           (c >= 0xFF01 && c <= 0xFFEE);
}

/* utf8proc sorts a run of combining marks in quadratic time, and no language has runs like these. */
static bool has_endless_marks(catenc_text text) {
    enum { MOST_MARKS = 100 };
    size_t marks = 0;
    for (size_t at = 0; text.length > MOST_MARKS && at < text.length && marks <= MOST_MARKS;) {
        const utf8proc_category_t category = utf8proc_category(text_next_character(text, &at));
        marks = category == UTF8PROC_CATEGORY_MN || category == UTF8PROC_CATEGORY_MC ? marks + 1 : 0;
    }
    return marks > MOST_MARKS;
}

static bool normalise(catenc_text *out, catenc_text text, utf8proc_option_t extra, arena *scratch) {
    const utf8proc_option_t options = UTF8PROC_STABLE | UTF8PROC_COMPOSE | extra;
    const uint8_t *bytes = (const uint8_t *)text.data;
    utf8proc_ssize_t count = (utf8proc_ssize_t)text.length, room = 0;
    int32_t *characters = NULL;
    *out = text;
    if (has_endless_marks(text))
        return true;
    do {
        room = count;
        characters = arena_alloc(scratch, (size_t)(room + 1) * sizeof *characters);
        if (!characters)
            return false;
        count = utf8proc_decompose(bytes, (utf8proc_ssize_t)text.length, characters, room, options);
    } while (count > room);
    const utf8proc_ssize_t length = count < 0 ? count : utf8proc_reencode(characters, count, options);
    *out = length < 0 ? text : (catenc_text){(const char *)characters, (size_t)length};
    return true;
}

bool text_clean(catenc_text *out, catenc_text text, arena *scratch) {
    *out = text;
    if (text.length > 0 && text.data[0] > ' ' && text.data[text.length - 1] > ' ' && text_is_ascii(text))
        return true;
    *out = text = text_trim(text);
    for (size_t at = 0; at < text.length;)
        if (!is_stable(text_next_character(text, &at)))
            return normalise(out, text, 0, scratch);
    return true;
}

bool text_fold(catenc_text *out, catenc_text text, arena *scratch) {
    text = text_trim(text);
    char *lower = arena_alloc(scratch, text.length);
    if (!lower)
        return false;
    for (size_t i = 0; i < text.length; i++) {
        if (text.data[i] & 0x80)
            return normalise(out, text, UTF8PROC_CASEFOLD, scratch);
        lower[i] = (char)tolower(text.data[i]);
    }
    *out = (catenc_text){lower, text.length};
    return true;
}

bool text_is_any_of(catenc_text text, const char *const *words) {
    for (; *words; words++)
        if (strlen(*words) == text.length && strncasecmp(*words, text.data, text.length) == 0)
            return true;
    return false;
}
