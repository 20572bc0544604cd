/* The forms in which texts are compared. Input is valid UTF-8; results point into it or into the arena. */
#pragma once

#include "base/arena.h"

catenc_text text_trim(catenc_text text);

/* Trimmed and in NFC. These return false when memory runs out. */
bool text_clean(catenc_text *out, catenc_text text, arena *scratch);

/* Clean, and without letter case. */
bool text_fold(catenc_text *out, catenc_text text, arena *scratch);

/* Whether a key looks like a slip for a column's name. Both are folded. */
bool text_is_near(catenc_text key, catenc_text name);

/* Whether the text is one of the ASCII words, in any letter case. The list ends with NULL. */
bool text_is_any_of(catenc_text text, const char *const *words);
