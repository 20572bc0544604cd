/* The wrapper of every stored file: {"format":1,"checksum":"<SHA-256>", then the rest of a JSON object. */
#pragma once

#include "catenc/buffer.h"

enum { DIGEST_TEXT_SIZE = 65, STORED_FORMAT = 1 };

/* SHA-256, in hex with a NUL. */
void digest_of(char *out, catenc_bytes bytes);

/* Call on an empty buffer, write the rest of the object, and then close, which gives its checksum. */
void sealed_begin(catenc_buffer *file);
catenc_status sealed_close(char *checksum, catenc_buffer *file, catenc_error *error);

/* Whether the file matches its own checksum and, unless that is NULL, the expected one. */
bool sealed_is_whole(catenc_bytes file, const char *expected);
