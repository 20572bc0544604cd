#include "formats/tensor_type.h"

#include "base/number_text.h"

#include <math.h>

static bool decode_boolean(field *out, uint64_t bits, size_t size, arena *scratch) {
    (void)size, (void)scratch;
    *out = text_field(catenc_text_of(bits ? "true" : "false"));
    return true;
}

static bool integer_field(field *out, bool negative, uint64_t magnitude, arena *scratch) {
    *out = (field){.number = negative ? -(double)magnitude : (double)magnitude, .kind = FIELD_NUMBER};
    if (magnitude < UINT64_C(1) << 53)
        return true;
    char *text = arena_alloc(scratch, NUMBER_TEXT_ROOM);
    if (!text)
        return false;
    *text = '-';
    *out = text_field((catenc_text){text, negative + number_print_count(text + negative, magnitude)});
    return true;
}

static bool decode_unsigned(field *out, uint64_t bits, size_t size, arena *scratch) {
    (void)size;
    return integer_field(out, false, bits, scratch);
}

static bool decode_signed(field *out, uint64_t bits, size_t size, arena *scratch) {
    const uint64_t sign = UINT64_C(1) << (size * 8 - 1);
    return integer_field(out, bits & sign, bits & sign ? 2 * sign - bits : bits, scratch);
}

static double half_value(uint64_t bits) {
    const int exponent = (int)(bits >> 10 & 31);
    const double fraction = (double)(bits & 1023);
    const double special = fraction == 0 ? INFINITY : NAN;
    const double size = exponent == 31 ? special : ldexp(exponent ? fraction + 1024 : 2 * fraction, exponent - 25);
    return bits >> 15 ? -size : size;
}

static bool decode_float(field *out, uint64_t bits, size_t size, arena *scratch) {
    (void)scratch;
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const double value = size == 8 ? wide.value : size == 4 ? narrow.value : half_value(bits);
    *out = isnan(value) ? (field){.kind = FIELD_NULL}
                        : (field){.number = value, .kind = size == 8 ? FIELD_NUMBER : FIELD_FLOAT32};
    return true;
}

static const tensor_type tensor_types[] = {
    {"BYTES", 0, NULL},
    {"BOOL", 1, decode_boolean},
    {"INT8", 1, decode_signed},
    {"INT16", 2, decode_signed},
    {"INT32", 4, decode_signed},
    {"INT64", 8, decode_signed},
    {"UINT8", 1, decode_unsigned},
    {"UINT16", 2, decode_unsigned},
    {"UINT32", 4, decode_unsigned},
    {"UINT64", 8, decode_unsigned},
    {"FP16", 2, decode_float},
    {"FP32", 4, decode_float},
    {"FP64", 8, decode_float},
};

const tensor_type *tensor_type_named(const char *name) {
    for (size_t i = 0; name && i < CATENC_COUNT(tensor_types); i++)
        if (strcmp(tensor_types[i].name, name) == 0)
            return &tensor_types[i];
    return NULL;
}

bool tensor_type_is_narrow_float(const tensor_type *type) {
    return type->decode == decode_float && type->size < sizeof(double);
}
