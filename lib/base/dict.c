/* Open addressing. A text of up to 11 bytes sits in its slot, so most look-ups touch one cache line. */
#include "base/dict.h"

#include <sys/random.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { INLINE_BYTES = 11 };
#define LONG_TEXT 0xFF000000U

typedef struct dict_slot {
    uint64_t head;
    uint32_t tail; /* as in a dict_search, but 0 in an empty slot */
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

static inline uint32_t home_of(uint64_t head, uint32_t tail, size_t slot_count) {
    __extension__ const unsigned __int128 product = (unsigned __int128)(head ^ seeds[0]) * (tail ^ seeds[1]);
    const uint64_t mixed = ((uint64_t)product ^ (uint64_t)(product >> 64)) * 0x9E3779B97F4A7C15U;
    return (uint32_t)(((mixed >> 32) * slot_count) >> 32);
}

static inline dict_search search_for(catenc_text text, size_t slot_count) {
    const uint8_t *bytes = (const uint8_t *)text.data;
    const size_t length = text.length;
    uint64_t head = 0;
    uint32_t tail = (uint32_t)(length + 1) << 24;
    if (length > INLINE_BYTES) {
        head = hash_long(text);
        tail = LONG_TEXT;
    } else if (length >= 4) {
        /* Three loads that overlap as needed cover every byte and read none beyond. */
        head = load32(bytes) | (uint64_t)load32(bytes + (length < 8 ? length - 4 : 4)) << 32;
        tail |= load32(bytes + length - 4) >> 8;
    } else if (length > 0) {
        head = bytes[0] | (uint64_t)bytes[length / 2] << 8 | (uint64_t)bytes[length - 1] << 16;
    }
    return (dict_search){head, tail, home_of(head, tail, slot_count)};
}

static inline size_t place_after(size_t place, size_t slot_count) {
    return place + 1 < slot_count ? place + 1 : 0;
}

/* The next slot that is empty or matches. For a long text, that is only its hash. */
static inline dict_slot *probe(const dict *texts, dict_search key, size_t place) {
    while ((texts->slots[place].head != key.head || texts->slots[place].tail != key.tail) && texts->slots[place].tail)
        place = place_after(place, texts->slot_count);
    return &texts->slots[place];
}

/* The slot that holds the text, or the empty one where it belongs. */
static inline dict_slot *slot_for(const dict *texts, dict_search key, catenc_text text) {
    dict_slot *slot = probe(texts, key, key.place);
    while (slot->tail == LONG_TEXT && !catenc_text_equal(dict_text(texts, slot->id), text))
        slot = probe(texts, key, place_after((size_t)(slot - texts->slots), texts->slot_count));
    return slot;
}

static uint32_t id_in(const dict_slot *slot) {
    return slot->tail ? slot->id : DICT_NONE;
}

uint32_t dict_find(const dict *texts, catenc_text text) {
    return texts->count ? id_in(slot_for(texts, search_for(text, texts->slot_count), text)) : DICT_NONE;
}

void dict_begin_searches(dict_search *out, const dict *texts, const catenc_text *wanted, size_t count) {
    const dict table = *texts;
    for (size_t i = 0; i < count && table.count > 0; i++) {
        out[i] = search_for(wanted[i], table.slot_count);
        __builtin_prefetch(&table.slots[out[i].place]);
    }
}

/* Loads all the texts before it compares any, for the same reason. */
static void confirm_long_texts(uint32_t *ids, const dict *texts, const dict_search *begun, const catenc_text *wanted,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (ids[i] != DICT_NONE) {
            __builtin_prefetch(texts->bytes + texts->starts[ids[i]]);
            __builtin_prefetch(texts->bytes + texts->starts[ids[i] + 1]);
        }
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = id_in(slot_for(texts, begun[i], wanted[i]));
}

void dict_end_searches(uint32_t *ids, const dict *texts, const dict_search *begun, const catenc_text *wanted,
                       size_t count) {
    const dict table = *texts;
    bool any_long = false;
    if (table.count == 0) {
        memset(ids, 0xFF, count * sizeof *ids);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        ids[i] = id_in(probe(&table, begun[i], begun[i].place));
        any_long |= begun[i].tail == LONG_TEXT;
    }
    if (any_long)
        confirm_long_texts(ids, texts, begun, wanted, count);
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
        size_t place = home_of(texts->slots[i].head, texts->slots[i].tail, slot_count);
        while (slots[place].tail)
            place = place_after(place, slot_count);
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
    const dict_search key = search_for(text, texts->slot_count);
    dict_slot *slot = slot_for(texts, key, text);
    if (slot->tail)
        return slot->id;
    const size_t start = count ? texts->starts[count] : 0, end = start + text.length + 1;
    if (end > UINT32_MAX || !POOL_RESERVE(texts->memory, texts->starts, texts->starts_capacity, count + 2) ||
        !POOL_RESERVE(texts->memory, texts->bytes, texts->bytes_capacity, end))
        return DICT_NONE;
    if (text.length)
        memcpy(texts->bytes + start, text.data, text.length);
    texts->starts[count + 1] = (uint32_t)end;
    *slot = (dict_slot){key.head, key.tail, texts->count++};
    return slot->id;
}

void dict_clear(dict *texts) {
    pool_release(texts->memory, texts->slots);
    pool_release(texts->memory, texts->starts);
    pool_release(texts->memory, texts->bytes);
    *texts = (dict){.memory = texts->memory};
}
