#include "model/frequent.h"

#include "base/ranking.h"
#include "model/vocabulary.h"

/* Takes the same amount from every count, which frees the slots of the rarest values. */
static void lower_counts(frequent_values *values, uint64_t amount) {
    for (size_t i = values->used; i-- > 0;) {
        values->counts[i] -= amount;
        if (values->counts[i] == 0 && i != --values->used) {
            values->hashes[i] = values->hashes[values->used];
            values->counts[i] = values->counts[values->used];
            values->texts[i] = values->texts[values->used];
        }
    }
}

static void add(frequent_values *values, uint32_t hash, catenc_text text, uint64_t count) {
    /* One pass without branches, which the compiler turns into a few vector instructions. */
    uint32_t candidates = 0;
    for (size_t i = 0; i < FREQUENT_SLOTS; i++)
        candidates += values->hashes[i] == hash;
    for (size_t i = 0; candidates && i < values->used; i++) {
        if (values->hashes[i] == hash &&
            catenc_text_equal(text, (catenc_text){values->texts[i].bytes, values->texts[i].length})) {
            values->counts[i] += count;
            return;
        }
    }
    if (values->used == FREQUENT_SLOTS) {
        uint64_t least = count;
        for (size_t i = 0; i < FREQUENT_SLOTS; i++)
            least = values->counts[i] < least ? values->counts[i] : least;
        lower_counts(values, least);
        count -= least;
    }
    if (count > 0) {
        const size_t slot = values->used++;
        values->hashes[slot] = hash;
        values->counts[slot] = count;
        values->texts[slot].length = (uint8_t)text.length;
        memcpy(values->texts[slot].bytes, text.data, text.length);
    }
}

void frequent_add(frequent_values *values, catenc_text key) {
    add(values, (uint32_t)text_stable_hash(key), catenc_text_cut(key, FREQUENT_TEXT_BYTES), 1);
}

void frequent_merge(frequent_values *into, const frequent_values *from) {
    for (size_t i = 0; i < from->used; i++)
        add(into, from->hashes[i], (catenc_text){from->texts[i].bytes, from->texts[i].length}, from->counts[i]);
}

void frequent_write(catenc_buffer *out, const frequent_values *values, size_t most) {
    ranking ranked = {.most = most};
    for (uint32_t i = 0; i < values->used; i++)
        ranking_offer(&ranked, i, (double)values->counts[i]);
    catenc_buffer_put(out, "[");
    for (size_t rank = 0; rank < ranked.count; rank++) {
        const uint32_t best = ranked.ids[rank];
        catenc_buffer_put(out, rank ? ",{\"value\":" : "{\"value\":");
        key_write(out, (catenc_text){values->texts[best].bytes, values->texts[best].length}, "");
        catenc_buffer_put(out, ",\"count\":");
        catenc_buffer_put_count(out, values->counts[best]);
        catenc_buffer_put(out, "}");
    }
    catenc_buffer_put(out, "]");
}
