/* From the bytes that were sent to UTF-8: zlib and iconv. */
#include "base/files.h"
#include "base/unicode.h"
#include "catenc/reader.h"

#include <ctype.h>
#include <errno.h>
#include <iconv.h>

#define ZLIB_CONST
#include <zlib.h>

enum { STEP_BYTES = 64 << 10 };

static catenc_status replace_body(catenc_buffer *body, catenc_buffer *converted, catenc_status status) {
    catenc_buffer_free(status == CATENC_OK ? body : converted);
    if (status == CATENC_OK)
        *body = *converted;
    return status;
}

static catenc_status inflate_all(catenc_buffer *out, z_stream *stream, catenc_bytes packed, catenc_error *error) {
    int result = Z_OK;
    for (catenc_text piece = {0}; bytes_next_piece(packed, &piece);) {
        stream->next_in = (const Bytef *)piece.data;
        stream->avail_in = (uInt)piece.length;
        do {
            if (result == Z_STREAM_END) /* files joined with cat are valid gzip */
                inflateReset(stream);
            stream->next_out = (Bytef *)catenc_buffer_reserve(out, STEP_BYTES);
            stream->avail_out = STEP_BYTES;
            CATENC_TRY(catenc_buffer_check(out, error));
            result = inflate(stream, Z_NO_FLUSH);
            out->length += STEP_BYTES - stream->avail_out;
            TRY_MEMORY(result != Z_MEM_ERROR, error);
            if (result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR)
                return CATENC_FAIL(error, CATENC_INVALID_TEXT, "The body is not valid gzip, as Content-Encoding says.");
        } while (stream->avail_in > 0 || (stream->avail_out == 0 && result != Z_STREAM_END));
    }
    if (result != Z_STREAM_END)
        return CATENC_FAIL(error, CATENC_INVALID_TEXT, "The gzip body is cut short: send the whole file.");
    return catenc_buffer_check(out, error);
}

catenc_status catenc_body_inflate(catenc_buffer *body, catenc_error *error) {
    catenc_bytes packed;
    CATENC_TRY(catenc_buffer_view(&packed, body, error));
    z_stream stream = {0};
    TRY_MEMORY(inflateInit2(&stream, 32 + MAX_WBITS) == Z_OK, error);
    catenc_buffer inflated = {.limit = body->limit};
    const catenc_status status = inflate_all(&inflated, &stream, packed, error);
    inflateEnd(&stream);
    return replace_body(body, &inflated, status);
}

static catenc_status convert_all(catenc_buffer *out, iconv_t converter, catenc_bytes bytes, const char *charset,
                                 catenc_error *error) {
    char *in = (char *)bytes.text.data;
    const char *released = NULL;
    for (size_t left = bytes.text.length; left > 0;) {
        char *room = catenc_buffer_reserve(out, STEP_BYTES);
        size_t space = STEP_BYTES;
        CATENC_TRY(catenc_buffer_check(out, error));
        const bool stuck = iconv(converter, &in, &left, &room, &space) == (size_t)-1 && errno != E2BIG;
        out->length += STEP_BYTES - space;
        bytes_release_behind(bytes, &released, in);
        if (stuck) {
            catenc_bytes done;
            CATENC_TRY(catenc_buffer_view(&done, out, error));
            size_t line = 1;
            for (size_t i = 0; i < done.text.length; i++)
                line += done.text.data[i] == '\n';
            return CATENC_FAIL(error, CATENC_INVALID_TEXT, "Line %zu is not %s text: check charset= in Content-Type.",
                               line, charset);
        }
    }
    return catenc_buffer_check(out, error);
}

/* Windows writes supersets of these under the old names, and iconv's strict tables would refuse or change them. */
static const char *iconv_name(const char *charset) {
    static const char *const japanese[] = {"shift_jis", "shift-jis", "sjis", "x-sjis", NULL};
    static const char *const korean[] = {"euc-kr", "euc_kr", "euckr", "ks_c_5601-1987", "windows-949", NULL};
    const catenc_text name = catenc_text_of(charset);
    return text_is_any_of(name, japanese) ? "CP932" : text_is_any_of(name, korean) ? "CP949" : charset;
}

static catenc_status convert(catenc_buffer *body, catenc_bytes bytes, const char *charset, catenc_error *error) {
    /* iconv would take options such as //IGNORE after a slash, and a name of punctuation for the locale's charset. */
    const bool is_name = isalnum((unsigned char)*charset) && !strchr(charset, '/');
    iconv_t converter = iconv_open("UTF-8", is_name ? iconv_name(charset) : "UNKNOWN");
    if ((intptr_t)converter == -1)
        return CATENC_FAIL(error, CATENC_UNSUPPORTED_MEDIA_TYPE,
                           "The charset \"%s\" is unknown: use one such as utf-8, shift_jis, euc-kr or utf-16.",
                           charset);
    catenc_buffer converted = {.limit = body->limit};
    const catenc_status status = convert_all(&converted, converter, bytes, charset, error);
    iconv_close(converter);
    return replace_body(body, &converted, status);
}

static bool starts_with(catenc_text text, const char *prefix, size_t length) {
    return text.length >= length && memcmp(text.data, prefix, length) == 0;
}

catenc_status catenc_body_decode(catenc_bytes *out, catenc_buffer *body, const char *charset, catenc_error *error) {
    static const char *const utf8[] = {"", "utf-8", "utf8", "utf-8-sig", NULL};
    CATENC_TRY(catenc_buffer_view(out, body, error));
    if (starts_with(out->text, "\x1F\x8B", 2))
        return CATENC_FAIL(error, CATENC_INVALID_TEXT, "The body is gzip: add the header \"Content-Encoding: gzip\".");
    if (starts_with(out->text, "PK\3\4", 4) || starts_with(out->text, "PAR1\x15", 5))
        return CATENC_FAIL(error, CATENC_UNSUPPORTED_MEDIA_TYPE,
                           "The body is an Excel, zip or Parquet file: save it as CSV and send that.");
    if (starts_with(out->text, "\xFF\xFE", 2) || starts_with(out->text, "\xFE\xFF", 2))
        charset = starts_with(out->text, "\xFF\xFE\0\0", 4) ? "UTF-32" : "UTF-16";
    if (!starts_with(out->text, "\xEF\xBB\xBF", 3) && !text_is_any_of(catenc_text_of(charset), utf8)) {
        CATENC_TRY(convert(body, *out, charset, error));
        CATENC_TRY(catenc_buffer_view(out, body, error));
    }
    catenc_text_take(&out->text, "\xEF\xBB\xBF");
    return CATENC_OK;
}
