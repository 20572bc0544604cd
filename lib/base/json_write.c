#include "base/number_text.h"
#include "catenc/json.h"

#include <math.h>

void catenc_json_put_text(catenc_buffer *out, catenc_text text) {
    static const char hex[] = "0123456789abcdef";
    char *const start = catenc_buffer_reserve(out, text.length * 6 + 2), *at = start;
    if (!start)
        return;
    *at++ = '"';
    for (size_t i = 0; i < text.length; i++) {
        const unsigned char byte = (unsigned char)text.data[i];
        if (byte < ' ') {
            at = stpcpy(at, "\\u00");
            *at++ = hex[byte >> 4];
            *at++ = hex[byte & 15];
            continue;
        }
        if (byte == '"' || byte == '\\')
            *at++ = '\\';
        *at++ = (char)byte;
    }
    *at++ = '"';
    out->length += (size_t)(at - start);
}

void catenc_json_put_string(catenc_buffer *out, const char *string) {
    catenc_json_put_text(out, catenc_text_of(string));
}

void catenc_json_put_number(catenc_buffer *out, double value) {
    if (!isfinite(value)) {
        catenc_buffer_put(out, "null");
        return;
    }
    char *room = catenc_buffer_reserve(out, NUMBER_TEXT_ROOM);
    if (room)
        out->length += number_print(room, value);
}
