/* Finds what cJSON lets through: bytes that are not UTF-8, and escapes at which it would cut a string. */
#pragma once

#include "base/json_walk.h"

/* Moves the cursor to `end` if the text up to there is sound. */
catenc_status json_accept_text(json_cursor *cursor, const char *end, catenc_error *error);

/* What to tell someone whose JSON cannot be read at this character. */
const char *json_syntax_advice(char found);
