#include "base/sealed.h"

#include "base/files.h"

#include <nettle/base16.h>
#include <nettle/sha2.h>
#include <stdio.h>

#define OPENING "{\"format\":1,\"checksum\":\""
#define CLOSING "\","

enum { OPENING_LENGTH = sizeof OPENING - 1, HEAD_LENGTH = OPENING_LENGTH + DIGEST_TEXT_SIZE - 1 + sizeof CLOSING - 1 };

void digest_of(char *out, catenc_bytes bytes) {
    struct sha256_ctx context;
    uint8_t digest[SHA256_DIGEST_SIZE];
    sha256_init(&context);
    for (catenc_text piece = {0}; bytes_next_piece(bytes, &piece);)
        sha256_update(&context, piece.length, (const uint8_t *)piece.data);
    sha256_digest(&context, sizeof digest, digest);
    base16_encode_update(out, sizeof digest, digest);
    out[DIGEST_TEXT_SIZE - 1] = '\0';
}

static void print_head(char *out, const char *checksum) {
    (void)snprintf(out, HEAD_LENGTH + 1, OPENING "%s" CLOSING, checksum);
}

void sealed_begin(catenc_buffer *file) {
    catenc_buffer_leave_room(file, HEAD_LENGTH);
}

catenc_status sealed_close(char *checksum, catenc_buffer *file, catenc_error *error) {
    char head[HEAD_LENGTH + 1];
    catenc_bytes rest;
    CATENC_TRY(catenc_buffer_view(&rest, file, error));
    digest_of(checksum, rest);
    print_head(head, checksum);
    catenc_buffer_prepend(file, (catenc_text){head, HEAD_LENGTH});
    return catenc_buffer_check(file, error);
}

bool sealed_is_whole(catenc_bytes file, const char *expected) {
    const char *data = file.text.data;
    char checksum[DIGEST_TEXT_SIZE], head[HEAD_LENGTH + 1];
    if (file.text.length < HEAD_LENGTH)
        return false;
    digest_of(checksum, (catenc_bytes){{data + HEAD_LENGTH, file.text.length - HEAD_LENGTH}, file.mapped});
    print_head(head, checksum);
    return memcmp(head, data, HEAD_LENGTH) == 0 && (!expected || strcmp(expected, checksum) == 0);
}
