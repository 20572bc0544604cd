/* The limits that the manual states. */
#pragma once

/* From 2^53 on, neighbouring integers are one double. */
#define EXACT_INTEGERS 0x1p53

enum {
    LIMIT_RECORD_BYTES = 4 << 20,
    LIMIT_SETTING_BYTES = 64 << 20,
    LIMIT_VALUE_BYTES = 16 << 10,
    LIMIT_FEATURES = 10000,
    LIMIT_INPUT_COLUMNS = 100000,
    LIMIT_CLASSES = 100,
    LIMIT_FOLDS = 100,
    LIMIT_DENSE_COLUMNS = 1 << 16,
    LIMIT_SPARSE_COLUMNS = 1 << 24,
};
