#include "base/decimal.h"
#include "encoders/encoder.h"

#include <murmurhash.h>
#include <nettle/md5.h>

enum { BUCKETS, HASH, SIGNED };
enum { MURMUR3, MD5 };

static size_t buckets_of(const level_shape *shape) {
    return (size_t)shape->options[BUCKETS].number;
}

/* 12.0 in a CSV file is 12 in JSON. Other texts, such as 007, stay as the reference libraries would hash them. */
static catenc_text without_trailing_zeros(catenc_text value) {
    decimal number;
    if (!decimal_parse(&number, value) || !number.has_point || number.has_exponent || number.whole.length == 0)
        return value;
    while (value.data[value.length - 1] == '0')
        value.length--;
    value.length -= value.data[value.length - 1] == '.';
    return catenc_text_is(value, "-0") ? catenc_text_of("0") : value;
}

static uint64_t md5_bucket(catenc_text value, uint64_t buckets) {
    struct md5_ctx context;
    uint8_t digest[MD5_DIGEST_SIZE];
    md5_init(&context);
    md5_update(&context, value.length, (const uint8_t *)value.data);
    md5_digest(&context, sizeof digest, digest);
    uint64_t remainder = 0;
    for (size_t i = 0; i < sizeof digest; i++) {
        remainder = remainder << 8 | digest[i];
        remainder = i % 4 == 3 ? remainder % buckets : remainder;
    }
    return remainder;
}

/* False when memory runs out. */
static bool hash_value(run *out, const option_value *options, catenc_text column, catenc_text value, arena *scratch) {
    const uint32_t buckets = (uint32_t)options[BUCKETS].number;
    if (options[HASH].choice == MD5) {
        *out = (run){(uint32_t)md5_bucket(value, buckets), 1, 1};
        return true;
    }
    const size_t length = column.length + 1 + value.length;
    char *token = arena_alloc(scratch, length);
    if (!token)
        return false;
    memcpy(mempcpy(mempcpy(token, column.data, column.length), "=", 1), value.data, value.length);
    uint32_t hash = 0;
    lmmh_x86_32(token, (unsigned)length, 0, &hash);
    const bool negative = hash >> 31;
    *out = (run){(negative ? -hash : hash) % buckets, 1, negative && options[SIGNED].number != 0 ? -1 : 1};
    return true;
}

static catenc_status hash_values(run *out, const feature_spec *spec, column_values values, size_t part,
                                 catenc_error *error) {
    for (size_t row = 0; row < values.records->rows; row++) {
        catenc_text value;
        CATENC_TRY(value_category(&value, values, row, error));
        out[row] = (run){0};
        TRY_MEMORY(value.length == 0 || hash_value(&out[row], own_options(spec), spec->columns[part],
                                                   without_trailing_zeros(value), &values.records->scratch),
                   error);
    }
    return CATENC_OK;
}

static const char *check_sign(const feature_spec *spec) {
    const option_value *options = own_options(spec);
    return options[SIGNED].number != 0 && options[HASH].choice == MD5 ? "\"signed\" needs the hash \"murmur3\"." : NULL;
}

const encoder encoder_hashing = {
    .name = "hashing",
    .summary = "Counts values in a fixed number of buckets, and so keeps no levels.",
    .options = {{"buckets", &option_integer, "The number of outputs.", "32", .low = 1, .high = LIMIT_SPARSE_COLUMNS},
                {"hash", &option_choice, "murmur3 is scikit-learn's, md5 is category_encoders'.", "\"murmur3\"",
                 .choices = (const char *const[]){"murmur3", "md5", NULL}},
                {"signed", &option_boolean, "Whether half of the values count as -1, so that collisions cancel.",
                 .fallback = "false"}},
    .shared = TAKES(SHARED_COLUMNS),
    .default_missing = MISSING_NEUTRAL,
    .check = check_sign,
    .width = buckets_of,
    .encode = hash_values,
};
