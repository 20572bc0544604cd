/* The forms in which texts are compared. Input is valid UTF-8; results point into it or into the arena. */
#pragma once

#include "base/arena.h"

/* Reads the character at *at and steps past it. */
int32_t text_next_character(catenc_text text, size_t *at);

catenc_text text_trim(catenc_text text);

/* Trimmed and in NFC. These return false when memory runs out. */
bool text_clean(catenc_text *out, catenc_text text, arena *scratch);

/* Clean, and without letter case. */
bool text_fold(catenc_text *out, catenc_text text, arena *scratch);

/* Whether the text is one of the ASCII words, in any letter case. The list ends with NULL. */
bool text_is_any_of(catenc_text text, const char *const *words);
