/* The levels of a feature by their keys, and the other spellings that find them.
 *
 * A key is a clean text. The empty key is the missing level, OTHER_KEY the rare group, and a cross joins its parts
 * with NUL. No value can be mistaken for these, since values are UTF-8 without NUL. */
#pragma once

#include "base/arena.h"
#include "base/dict.h"
#include "catenc/buffer.h"

#define MISSING_KEY ((catenc_text){"", 0})
#define OTHER_KEY ((catenc_text){"\xFF", 1})
#define CROSS_SEPARATOR ((catenc_text){"\0", 1})

typedef struct vocabulary {
    dict keys;
    dict aliases;           /* the canonical spellings of keys that are not spelled that way */
    uint32_t *alias_levels; /* DICT_NONE where several keys share one */
    size_t alias_capacity;
    uint32_t indexed;   /* keys from here on are found by their exact text only */
    bool has_spellings; /* an indexed key is a number, a boolean or a cross */
    bool has_text;      /* an indexed key is not a number */
} vocabulary;

static inline vocabulary vocabulary_new(pool *memory) {
    return (vocabulary){.keys.memory = memory, .aliases.memory = memory};
}

static inline bool is_ordinary_key(catenc_text key) {
    return key.length > 0 && key.data[0] != OTHER_KEY.data[0];
}

/* Lets the keys added so far be found by the same number or boolean. These return false when memory runs out. */
bool vocabulary_index(vocabulary *levels);

/* The level that equals the key, or else the only one that is the same number or boolean, or else DICT_NONE. */
bool vocabulary_find(uint32_t *out, const vocabulary *levels, catenc_text key, arena *scratch);

/* The same, for a key that is known to equal none. */
bool vocabulary_find_alias(uint32_t *out, const vocabulary *levels, catenc_text key, arena *scratch);

/* The spelling that all texts of one number or boolean share; other text stays as it is. */
bool key_canonical(catenc_text *out, catenc_text key, arena *scratch);

/* As JSON: null for missing, a list for a cross, and `other` for the rare group. */
void key_write(catenc_buffer *out, catenc_text key, const char *other);

/* A JSON list of `count` ordinary texts. */
void keys_write(catenc_buffer *out, const dict *keys, size_t first, size_t count);
