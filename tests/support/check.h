/* cmocka, with the headers that it needs before it. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* For calls whose error is named `error`. */
#define assert_ok(call)                               \
    do {                                              \
        if ((call) != CATENC_OK)                      \
            fail_msg("%s: %s", #call, error.message); \
    } while (0)

/* xorshift64, so that property tests are the same on every run. */
static inline uint64_t next_test_random(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}
