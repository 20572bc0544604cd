#include "fit/order.h"

#include "base/decimal.h"

#include <stdlib.h>

/* `rank` orders most keys without a look at their text. */
typedef struct {
    uint64_t rank;
    uint32_t id;
} entry;

typedef struct {
    const dict *keys;
    bool as_numbers;
} ordering;

bool keys_are_numbers(const dict *keys) {
    decimal number;
    for (uint32_t id = 0; id < keys->count; id++)
        if (is_ordinary_key(dict_text(keys, id)) && !decimal_parse(&number, dict_text(keys, id)))
            return false;
    return true;
}

static uint64_t rank_of_number(double number) {
    const union {
        double value;
        uint64_t bits;
    } pun = {number + 0.0};
    return pun.bits >> 63 ? ~pun.bits : pun.bits | UINT64_C(1) << 63;
}

static uint64_t rank_of_key(catenc_text key, bool as_numbers) {
    decimal number;
    if (as_numbers && decimal_parse(&number, key))
        return rank_of_number(decimal_value(&number));
    uint64_t rank = 0;
    for (size_t i = 0; i < sizeof rank; i++)
        rank = rank << 8 | (i < key.length ? (unsigned char)key.data[i] : 0U);
    return rank;
}

static int compare_keys(const void *first, const void *second, void *context) {
    const ordering *by = context;
    const catenc_text a = dict_text(by->keys, ((const entry *)first)->id),
                      b = dict_text(by->keys, ((const entry *)second)->id);
    decimal x, y;
    int order = by->as_numbers && decimal_parse(&x, a) && decimal_parse(&y, b) ? decimal_compare(&x, &y) : 0;
    if (order == 0) /* UTF-8 bytes sort as their code points do */
        order = memcmp(a.data, b.data, a.length < b.length ? a.length : b.length);
    return order ? order : (a.length > b.length) - (a.length < b.length);
}

/* A stable radix sort, a byte at a time. `spare` is as long as `entries`. */
static void sort_by_rank(entry *entries, entry *spare, size_t count) {
    for (unsigned shift = 0; shift < 64; shift += 8) {
        entry *from = shift % 16 ? spare : entries, *to = shift % 16 ? entries : spare;
        size_t starts[257] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].rank >> shift & 255) + 1]++;
        for (size_t byte = 0; byte < 256; byte++)
            starts[byte + 1] += starts[byte];
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].rank >> shift & 255]++] = from[i];
    }
}

bool keys_sort(uint32_t *ids, size_t count, const dict *keys, bool as_numbers, const tally *by_rows) {
    pool memory = {.metered = true};
    entry *entries = pool_alloc(&memory, 2 * count, sizeof *entries);
    if (!entries)
        return false;
    for (size_t i = 0; i < count; i++)
        entries[i] = (entry){rank_of_key(dict_text(keys, ids[i]), as_numbers), ids[i]};
    sort_by_rank(entries, entries + count, count);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && entries[end].rank == entries[start].rank)
            end++;
        if (end - start > 1)
            qsort_r(entries + start, end - start, sizeof *entries, compare_keys, &(ordering){keys, as_numbers});
    }
    if (by_rows) {
        for (size_t i = 0; i < count; i++)
            entries[i].rank = ~rank_of_number(tally_statistics(by_rows, entries[i].id)[0]);
        sort_by_rank(entries, entries + count, count);
    }
    for (size_t i = 0; i < count; i++)
        ids[i] = entries[i].id;
    pool_clear(&memory);
    return true;
}

static int compare_ids(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

void ids_sort(uint32_t *ids, size_t count) {
    qsort(ids, count, sizeof *ids, compare_ids);
}
