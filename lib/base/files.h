/* File calls that the buffer, the readers and the store share. */
#pragma once

#include "catenc/buffer.h"

/* Writes everything, or returns false with errno set. */
bool file_write_all(int file, const void *bytes, size_t length);

/* An unlinked file in $TMPDIR. False with errno set. */
bool temporary_file_open(int *out);
void temporary_file_close(int file, uint64_t size);

/* What errno means for a client. */
catenc_status file_status(int error_number);

/* Gives back the mapped pages between *released and `position`, so that a long read keeps little resident. */
void bytes_release_behind(catenc_bytes bytes, const char **released, const char *position);

/* Steps through large bytes: returns the next piece after `piece` (start from {0}), or false at the end. */
bool bytes_next_piece(catenc_bytes bytes, catenc_text *piece);
