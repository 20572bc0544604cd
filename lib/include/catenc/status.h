/* How calls fail: a status, and a sentence in an error that the caller owns. */
#pragma once

#include "catenc/text.h"

typedef enum {
    CATENC_OK,
    CATENC_INVALID_JSON,
    CATENC_INVALID_CSV,
    CATENC_INVALID_TEXT,
    CATENC_INVALID_SPEC,
    CATENC_INVALID_NAME,
    CATENC_INVALID_MODEL,
    CATENC_INVALID_TENSOR,
    CATENC_INVALID_REQUEST,
    CATENC_UNAUTHORIZED,
    CATENC_FORBIDDEN,
    CATENC_READ_ONLY,
    CATENC_NOT_FOUND,
    CATENC_METHOD_NOT_ALLOWED,
    CATENC_CONFLICT,
    CATENC_TOO_LARGE,
    CATENC_UNSUPPORTED_MEDIA_TYPE,
    CATENC_MISSING_COLUMN,
    CATENC_MISSING_VALUE,
    CATENC_UNKNOWN_CATEGORY,
    CATENC_INVALID_VALUE,
    CATENC_INVALID_TARGET,
    CATENC_NO_RECORDS,
    CATENC_NOT_INVERTIBLE,
    CATENC_LIMIT_EXCEEDED,
    CATENC_DAMAGED_MODEL,
    CATENC_INTERNAL,
    CATENC_BUSY,
    CATENC_STORAGE_FULL,
    CATENC_CANCELLED,
    CATENC_WOULD_BLOCK, /* repeat the call on a thread that may wait */
    CATENC_STATUS_COUNT
} catenc_status;

typedef struct {
    bool has_record;
    uint64_t record;
    char column[256]; /* empty if no column is at fault */
    char message[2048];
} catenc_error;

__attribute__((format(printf, 2, 3), cold)) void catenc_error_set(catenc_error *error, const char *format, ...);
__attribute__((format(printf, 2, 3), cold)) void catenc_error_prefix(catenc_error *error, const char *format, ...);
__attribute__((format(printf, 2, 3), cold)) void catenc_error_append(catenc_error *error, const char *format, ...);
void catenc_error_set_column(catenc_error *error, catenc_text column);

/* A macro, so that the compiler and the analyser see which status comes back. */
#define CATENC_FAIL(error, status, ...) (catenc_error_set(error, __VA_ARGS__), (status))

#define CATENC_FAIL_CANCELLED(error) CATENC_FAIL(error, CATENC_CANCELLED, "The request was cancelled.")

#define CATENC_TRY(call)                     \
    do {                                     \
        const catenc_status tried_ = (call); \
        if (tried_ != CATENC_OK)             \
            return tried_;                   \
    } while (0)
