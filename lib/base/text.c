#include "catenc/text.h"

#include <ctype.h>
#include <sys/param.h>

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
    const size_t width = MIN(b.length, LONGEST);
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (size_t i = 0; i < MIN(a.length, LONGEST); i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const bool differ = tolower((unsigned char)a.data[i]) != tolower((unsigned char)b.data[j - 1]);
            const size_t best = MIN(diagonal + differ, MIN(row[j], row[j - 1]) + 1);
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
