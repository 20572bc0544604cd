/* Steps through the outer arrays and objects of a large document, so that cJSON gets one element at a time.
 * The walker only finds where values begin and end: it decodes nothing. */
#pragma once

#include "catenc/buffer.h"

typedef struct {
    catenc_bytes document;
    const char *at, *end;
    const char *released;
    size_t numeric_length; /* of the last value parsed, if it was mostly fractions; else 0 */
    bool just_opened;      /* no comma is due before the next item */
} json_cursor;

json_cursor json_cursor_over(catenc_bytes document);

/* The next character that is not white space, or -1 at the end. */
static inline int json_peek(json_cursor *cursor) {
    while (cursor->at < cursor->end &&
           (*cursor->at == ' ' || *cursor->at == '\n' || *cursor->at == '\r' || *cursor->at == '\t'))
        cursor->at++;
    return cursor->at < cursor->end ? (unsigned char)*cursor->at : -1;
}

/* Steps into the array or object if `bracket` is next. */
bool json_enter(json_cursor *cursor, char bracket);

/* Moves to the next item, or past the closing bracket with *found false. */
catenc_status json_next_element(bool *found, json_cursor *cursor, catenc_error *error);

/* Moves to the next member's value, or past the closing brace with key->data NULL. The key is as written. */
catenc_status json_next_member(catenc_text *key, json_cursor *cursor, catenc_error *error);

catenc_status json_skip(json_cursor *cursor, catenc_error *error);

/* Steps over a whole object and leaves a cursor at each named member; those not found have a NULL `at`. */
catenc_status json_find_members(json_cursor *values, const char *const *names, size_t count, json_cursor *cursor,
                                catenc_error *error);

/* Where the string whose quote is at `at` ends, or NULL. */
const char *json_string_end(const char *at, const char *end);

/* Where the value at `at` ends, or NULL. */
const char *json_value_end(const char *at, const char *end);

catenc_status json_expect_end(json_cursor *cursor, catenc_error *error);

/* Says what is wrong, and the line and byte of `position`. */
void json_explain(catenc_error *error, const json_cursor *cursor, const char *position, const char *problem);
#define JSON_FAIL(error, cursor, position, problem) \
    (json_explain(error, cursor, position, problem), CATENC_INVALID_JSON)
