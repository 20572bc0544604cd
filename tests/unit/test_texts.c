/* Cleaning and looking up texts. */
#include "base/dict.h"
#include "base/near_names.h"
#include "base/unicode.h"
#include "support/check.h"

#include <stdlib.h>
#include <utf8proc.h>

/* text_clean skips normalising for ranges that it holds to be stable; utf8proc must agree for each character. */
static void test_cleaning_is_nfc_for_every_character(void **state) {
    static const int32_t leads[] = {'a', 0x304B, 0xAC00, 0x1100};
    arena scratch = {0};
    (void)state;
    for (int32_t character = 1; character < 0x10000; character++) {
        for (size_t i = 0; i < CATENC_COUNT(leads) && utf8proc_codepoint_valid(character); i++) {
            uint8_t bytes[16] = {0};
            utf8proc_ssize_t length = utf8proc_encode_char(leads[i], bytes);
            length += utf8proc_encode_char(character, bytes + length);
            bytes[length] = '.';
            char *expected = (char *)utf8proc_NFC(bytes);
            catenc_text clean;
            arena_reset(&scratch);
            assert_true(text_clean(&clean, catenc_text_of((char *)bytes), &scratch));
            assert_true(catenc_text_is(clean, expected));
            free(expected);
        }
    }
    arena_free(&scratch);
}

static size_t valid_prefix_by_utf8proc(const uint8_t *bytes, size_t length) {
    size_t at = 0;
    int32_t character = 0;
    for (utf8proc_ssize_t step = 0; at < length; at += (size_t)step)
        if ((step = utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(length - at), &character)) < 0 || character == 0)
            break;
    return at;
}

/* Four bytes from the edges of UTF-8's ranges, at every place within and across the blocks that are checked at once. */
static void test_utf8_is_checked_as_utf8proc_does(void **state) {
    static const uint8_t edges[] = {0,    'a',  0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC1,
                                    0xC2, 0xDF, 0xE0, 0xED, 0xEF, 0xF0, 0xF4, 0xF5};
    const size_t count = CATENC_COUNT(edges);
    (void)state;
    for (size_t pick = 0; pick < count * count * count * count; pick++) {
        for (size_t place = 0; place < 34; place++) {
            uint8_t bytes[48];
            memset(bytes, 'x', sizeof bytes);
            for (size_t i = 0, rest = pick; i < 4; i++, rest /= count)
                bytes[place + i] = edges[rest % count];
            const size_t length = place + 1 + (pick + place) % 11;
            if (catenc_text_valid_prefix((catenc_text){(char *)bytes, length}) !=
                valid_prefix_by_utf8proc(bytes, length))
                fail_msg("bytes %zu at %zu of %zu", pick, place, length);
        }
    }
}

static void test_near_names(void **state) {
    static const struct {
        const char *key, *name;
        bool near;
    } cases[] = {{"user-id", "user_id", true}, {"colour", "color", true}, {"colr", "color", true},
                 {"dolor", "color", true},     {"col1", "col2", false},   {"color2", "color", false},
                 {"wage", "age", false},       {"size", "color", false},  {"都道府県名", "都道府県", true},
                 {"職業", "職種", false}};
    (void)state;
    for (size_t i = 0; i < CATENC_COUNT(cases); i++)
        assert_int_equal(name_is_near(catenc_text_of(cases[i].key), catenc_text_of(cases[i].name)), cases[i].near);
}

static void test_signatures_rule_out_no_near_names(void **state) {
    uint64_t random = 4;
    size_t near = 0, ruled_out = 0;
    (void)state;
    for (int i = 0; i < 100000; i++) {
        char bytes[2][6];
        catenc_text names[2];
        for (size_t side = 0; side < 2; side++) {
            names[side] = (catenc_text){bytes[side], 3 + next_test_random(&random) % 4};
            for (size_t at = 0; at < names[side].length; at++)
                bytes[side][at] = "aabc_12"[next_test_random(&random) % 7];
        }
        const bool passes = signatures_are_near(name_signature(names[0]), name_signature(names[1]));
        near += name_is_near(names[0], names[1]);
        ruled_out += !passes;
        assert_true(passes || !name_is_near(names[0], names[1]));
    }
    assert_true(near > 100 && ruled_out > 50000);
}

/* Short keys are packed into their slots, so every length and position must tell two texts apart. */
static void test_dict_tells_texts_apart_by_any_byte(void **state) {
    pool memory = {0};
    dict texts = {.memory = &memory};
    (void)state;
    for (int pass = 0; pass < 2; pass++) {
        uint32_t expected = 0;
        for (size_t length = 0; length < 40; length++) {
            for (size_t changed = 0; changed <= length; changed++, expected++) {
                char bytes[41] = {0};
                bytes[changed] = 'x';
                const catenc_text text = {bytes, length};
                assert_int_equal(dict_find(&texts, text), pass ? expected : DICT_NONE);
                dict_search search;
                uint32_t found = 0;
                dict_begin_searches(&search, &texts, &text, 1);
                dict_end_searches(&found, &texts, &search, &text, 1);
                assert_int_equal(found, pass ? expected : DICT_NONE);
                assert_int_equal(dict_add(&texts, text), expected);
                assert_true(catenc_text_equal(dict_text(&texts, expected), text));
            }
        }
    }
    pool_clear(&memory);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_cleaning_is_nfc_for_every_character),
                                       cmocka_unit_test(test_utf8_is_checked_as_utf8proc_does),
                                       cmocka_unit_test(test_near_names),
                                       cmocka_unit_test(test_signatures_rule_out_no_near_names),
                                       cmocka_unit_test(test_dict_tells_texts_apart_by_any_byte)};
    return cmocka_run_group_tests_name("texts", tests, NULL, NULL);
}
