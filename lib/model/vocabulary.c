#include "model/vocabulary.h"

#include "base/decimal.h"
#include "catenc/json.h"

#include <strings.h>

static const char *boolean_of(catenc_text text) {
    const char *word = text.length == 4 ? "true" : text.length == 5 ? "false" : NULL;
    return word && (text.data[0] | 0x20) == *word && strncasecmp(text.data, word, text.length) == 0 ? word : NULL;
}

static bool is_cross(catenc_text key) {
    return memchr(key.data, '\0', key.length) != NULL;
}

static char *write_canonical(char *out, catenc_text part) {
    decimal number;
    if (decimal_parse(&number, part))
        return out + decimal_canonical(out, &number);
    return mempcpy(out, boolean_of(part) ? boolean_of(part) : part.data, part.length);
}

bool key_canonical(catenc_text *out, catenc_text key, arena *scratch) {
    decimal number;
    size_t parts = 1;
    *out = key;
    if (is_cross(key))
        for (size_t i = 0; i < key.length; i++)
            parts += key.data[i] == '\0';
    else if (!decimal_parse(&number, key) && !boolean_of(key))
        return true;
    char *const start = arena_alloc(scratch, key.length + parts * DECIMAL_GROWTH), *at = start;
    if (!start)
        return false;
    while (key.data) {
        at = write_canonical(at, catenc_text_split(&key, CROSS_SEPARATOR));
        *at++ = '\0';
    }
    *out = (catenc_text){start, (size_t)(at - start) - 1};
    return true;
}

static bool index_key(vocabulary *levels, uint32_t level, arena *scratch) {
    const catenc_text key = dict_text(&levels->keys, level);
    catenc_text canonical;
    if (!key_canonical(&canonical, key, scratch))
        return false;
    levels->has_spellings |= canonical.data != key.data;
    levels->has_text |= canonical.data == key.data && is_ordinary_key(key);
    if (catenc_text_equal(canonical, key))
        return true;
    const uint32_t known = levels->aliases.count, alias = dict_add(&levels->aliases, canonical);
    if (alias == DICT_NONE ||
        !POOL_RESERVE(levels->keys.memory, levels->alias_levels, levels->alias_capacity, alias + 1))
        return false;
    levels->alias_levels[alias] = alias == known ? level : DICT_NONE;
    return true;
}

bool vocabulary_index(vocabulary *levels) {
    arena scratch = {0};
    for (; levels->indexed < levels->keys.count && index_key(levels, levels->indexed, &scratch); levels->indexed++)
        arena_reset(&scratch);
    arena_free(&scratch);
    return levels->indexed == levels->keys.count;
}

bool vocabulary_find(uint32_t *out, const vocabulary *levels, catenc_text key, arena *scratch) {
    *out = dict_find(&levels->keys, key);
    return *out != DICT_NONE || vocabulary_find_alias(out, levels, key, scratch);
}

bool vocabulary_find_alias(uint32_t *out, const vocabulary *levels, catenc_text key, arena *scratch) {
    catenc_text canonical;
    *out = DICT_NONE;
    if (!levels->has_spellings)
        return true;
    if (!key_canonical(&canonical, key, scratch))
        return false;
    if (canonical.data == key.data)
        return true;
    const uint32_t plain = dict_find(&levels->keys, canonical), alias = dict_find(&levels->aliases, canonical);
    if (plain < levels->indexed)
        *out = alias == DICT_NONE ? plain : DICT_NONE;
    else if (alias != DICT_NONE)
        *out = levels->alias_levels[alias];
    return true;
}

void key_write(catenc_buffer *out, catenc_text key, const char *other) {
    if (!is_ordinary_key(key)) {
        catenc_buffer_put(out, key.length ? other : "null");
    } else if (!is_cross(key)) {
        catenc_json_put_text(out, key);
    } else {
        for (const char *lead = "["; key.data; lead = ",") {
            catenc_buffer_put(out, lead);
            key_write(out, catenc_text_split(&key, CROSS_SEPARATOR), other);
        }
        catenc_buffer_put(out, "]");
    }
}

void keys_write(catenc_buffer *out, const dict *keys, size_t first, size_t count) {
    catenc_buffer_put(out, "[");
    for (size_t i = 0; i < count && out->status == CATENC_OK; i++) {
        catenc_json_separate(out, i);
        catenc_json_put_text(out, dict_text(keys, (uint32_t)(first + i)));
    }
    catenc_buffer_put(out, "]");
}
