/* The datatypes of the Open Inference Protocol. */
#pragma once

#include "formats/batch.h"

typedef struct {
    const char *name;
    size_t size; /* of an element; 0 for BYTES, whose elements state their lengths */
    /* Turns an element's bits into a field. False when memory runs out. */
    bool (*decode)(field *out, uint64_t bits, size_t size, arena *scratch);
} tensor_type;

/* NULL if the protocol has no such datatype. */
const tensor_type *tensor_type_named(const char *name);

bool tensor_type_is_narrow_float(const tensor_type *type);
