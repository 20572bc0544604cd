/* Whether a key looks like a slip for a column's name. Both are folded. */
#pragma once

#include "catenc/text.h"

bool name_is_near(catenc_text key, catenc_text name);

/* Rules out nearly every pair in a few instructions. A slip leaves the digits as they are, which the high half hashes;
 * and it adds or drops at most two letters, each of which flips one bit of the low half. */
uint64_t name_signature(catenc_text name);

static inline bool signatures_are_near(uint64_t a, uint64_t b) {
    const uint64_t differing = a ^ b, without_one = differing & (differing - 1);
    return (differing >> 32 | (without_one & (without_one - 1))) == 0;
}
