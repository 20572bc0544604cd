/* Sixteen bytes at a time, in the compiler's portable vectors. Comparing a block gives flags of 0 or -1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { BLOCK_BYTES = 16 };
typedef uint8_t byte_block __attribute__((vector_size(BLOCK_BYTES)));
typedef int8_t flag_block __attribute__((vector_size(BLOCK_BYTES)));
typedef uint64_t block_halves __attribute__((vector_size(BLOCK_BYTES)));

static inline byte_block block_at(const char *at) {
    byte_block block;
    memcpy(&block, at, sizeof block);
    return block;
}

static inline bool flags_any(flag_block flags) {
    return (((block_halves)flags)[0] | ((block_halves)flags)[1]) != 0;
}

static inline bool flags_are_odd(flag_block flags) {
    return __builtin_parityll((((block_halves)flags)[0] ^ ((block_halves)flags)[1]) & 0x0101010101010101U);
}
