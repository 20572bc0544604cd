/* Open addressing. A text of up to 11 bytes sits in its slot, so most look-ups touch one cache line. */
#include "base/dict.h"

#include <sys/random.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { INLINE_BYTES = 11, CACHED_TEXTS = 256 };
#define LONG_TEXT 0xFF000000U

typedef struct dict_slot {
    uint64_t head; /* the text's first bytes, or a long text's hash */
    uint32_t tail; /* its length + 1 and last bytes, or LONG_TEXT; 0 in an empty slot */
    uint32_t id;
} dict_slot;

/* Random, so that no input can be made to collide. It decides where slots are, and so never reaches an output. */
static uint64_t seeds[2] = {0x9E3779B97F4A7C15U, 0xC2B2AE3D27D4EB4FU};

__attribute__((constructor)) static void draw_seeds(void) {
    uint64_t drawn[2];
    if (getrandom(drawn, sizeof drawn, 0) == sizeof drawn)
        memcpy(seeds, drawn, sizeof seeds);
}

uint64_t text_stable_hash(catenc_text text) {
    return XXH3_64bits(text.data, text.length);
}

static uint32_t load32(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

__attribute__((noinline)) static uint64_t hash_long(catenc_text text) {
    return XXH3_64bits_withSeed(text.data, text.length, seeds[0]);
}

static inline dict_slot pack(catenc_text text) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    const size_t length = text.length;
    if (length > INLINE_BYTES)
        return (dict_slot){.head = hash_long(text), .tail = LONG_TEXT};
    dict_slot key = {.tail = (uint32_t)(length + 1) << 24};
    if (length >= 4) {
        /* Three loads that overlap as needed cover every byte and read none beyond. */
        key.head = load32(bytes) | (uint64_t)load32(bytes + (length < 8 ? length - 4 : 4)) << 32;
        key.tail |= load32(bytes + length - 4) >> 8;
    } else if (length > 0) {
        key.head = bytes[0] | (uint64_t)bytes[length / 2] << 8 | (uint64_t)bytes[length - 1] << 16;
    }
    return key;
}

static inline size_t home_of(dict_slot key, size_t slot_count) {
    __extension__ const unsigned __int128 product = (unsigned __int128)(key.head ^ seeds[0]) * (key.tail ^ seeds[1]);
    const uint64_t mixed = ((uint64_t)product ^ (uint64_t)(product >> 64)) * 0x9E3779B97F4A7C15U;
    return (size_t)(((mixed >> 32) * slot_count) >> 32);
}

/* The slot that holds the text, or the empty one where it belongs. */
static inline dict_slot *probe(const dict *texts, dict_slot key, size_t place, catenc_text text) {
    for (;; place = place + 1 < texts->slot_count ? place + 1 : 0) {
        dict_slot *slot = &texts->slots[place];
        if (slot->head == key.head && slot->tail == key.tail &&
            (key.tail != LONG_TEXT || catenc_text_equal(dict_text(texts, slot->id), text)))
            return slot;
        if (slot->tail == 0)
            return slot;
    }
}

static uint32_t id_in(const dict_slot *slot) {
    return slot->tail ? slot->id : DICT_NONE;
}

uint32_t dict_find(const dict *texts, catenc_text text) {
    if (texts->count == 0)
        return DICT_NONE;
    const dict_slot key = pack(text);
    return id_in(probe(texts, key, home_of(key, texts->slot_count), text));
}

void dict_prefetch(const dict *texts, catenc_text text) {
    if (texts->count > CACHED_TEXTS)
        __builtin_prefetch(&texts->slots[home_of(pack(text), texts->slot_count)]);
}

void dict_find_many(uint32_t *ids, const dict *texts, const catenc_text *wanted, size_t count) {
    if (texts->count == 0) {
        memset(ids, 0xFF, count * sizeof *ids);
        return;
    }
    dict_slot keys[DICT_MANY];
    for (size_t i = 0; i < count; i++) {
        keys[i] = pack(wanted[i]);
        keys[i].id = (uint32_t)home_of(keys[i], texts->slot_count);
        __builtin_prefetch(&texts->slots[keys[i].id]);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = id_in(probe(texts, keys[i], keys[i].id, wanted[i]));
}

bool dict_reserve(dict *texts, size_t count) {
    if (count * 2 < texts->slot_count)
        return true;
    /* Small tables are kept emptier: a collision costs them more than a cache miss does. */
    const size_t slot_count = count * (count < 1024 ? 4 : 2) + 1;
    dict_slot *slots = slot_count < DICT_NONE ? pool_alloc(texts->memory, slot_count, sizeof *slots) : NULL;
    if (!slots)
        return false;
    for (size_t i = 0; i < texts->slot_count; i++) {
        if (texts->slots[i].tail == 0)
            continue;
        size_t place = home_of(texts->slots[i], slot_count);
        while (slots[place].tail)
            place = place + 1 < slot_count ? place + 1 : 0;
        slots[place] = texts->slots[i];
    }
    pool_release(texts->memory, texts->slots);
    texts->slots = slots;
    texts->slot_count = slot_count;
    return true;
}

uint32_t dict_add(dict *texts, catenc_text text) {
    const size_t count = texts->count;
    if (count * 2 >= texts->slot_count && !dict_reserve(texts, count * 2 + 2))
        return DICT_NONE;
    dict_slot key = pack(text);
    dict_slot *slot = probe(texts, key, home_of(key, texts->slot_count), text);
    if (slot->tail)
        return slot->id;
    const size_t start = count ? texts->starts[count] : 0, end = start + text.length + 1;
    if (end > UINT32_MAX || !POOL_RESERVE(texts->memory, texts->starts, texts->starts_capacity, count + 2) ||
        !POOL_RESERVE(texts->memory, texts->bytes, texts->bytes_capacity, end))
        return DICT_NONE;
    if (text.length)
        memcpy(texts->bytes + start, text.data, text.length);
    texts->starts[count + 1] = (uint32_t)end;
    key.id = texts->count++;
    *slot = key;
    return key.id;
}

void dict_clear(dict *texts) {
    pool_release(texts->memory, texts->slots);
    pool_release(texts->memory, texts->starts);
    pool_release(texts->memory, texts->bytes);
    *texts = (dict){.memory = texts->memory};
}
