/* Whether bytes are text. Every byte of input passes through here, by way of catenc_text_valid_prefix. */
#pragma once

#include "catenc/text.h"

/* And without NUL. */
bool text_is_ascii(catenc_text text);

/* What to tell someone whose text stops being UTF-8 at this byte. */
const char *text_fault_advice(char byte);
