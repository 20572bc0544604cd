#include "store/index.h"

#include <ctype.h>

bool is_valid_name(catenc_text text) {
    for (size_t i = 0; i < text.length; i++) {
        const char c = text.data[i];
        if (!isalnum((unsigned char)c) && (i == 0 || (c != '.' && c != '_' && c != '-')))
            return false;
    }
    return text.length > 0 && text.length < CATENC_NAME_SIZE;
}

catenc_status check_alias(catenc_text text, catenc_error *error) {
    if (catenc_text_is(text, "latest"))
        return CATENC_FAIL(error, CATENC_INVALID_NAME,
                           "\"latest\" always means the newest version: choose another alias.");
    if (!is_valid_name(text) || !isalpha((unsigned char)text.data[0]))
        return CATENC_FAIL(
            error, CATENC_INVALID_NAME,
            "\"%.*s\" is no alias: start with a letter, and use up to 64 letters, digits, dots, dashes or underscores.",
            CATENC_SHOW(text));
    return CATENC_OK;
}

catenc_status catenc_ref_parse(catenc_ref *out, catenc_text text, catenc_error *error) {
    const catenc_text name = catenc_text_split(&text, catenc_text_of("@"));
    *out = (catenc_ref){.numbered = false};
    if (!is_valid_name(name))
        return CATENC_FAIL(error, CATENC_INVALID_NAME,
                           "\"%.*s\" is no model name: start with a letter or digit, and use up to 64 letters, digits, "
                           "dots, dashes or underscores.",
                           CATENC_SHOW(name));
    memcpy(out->name, name.data, name.length);
    if (!text.data)
        return CATENC_OK;
    out->numbered = catenc_text_to_count(&out->number, text);
    if (!out->numbered && !catenc_text_is(text, "latest")) {
        CATENC_TRY(check_alias(text, error));
        memcpy(out->alias, text.data, text.length);
    }
    return CATENC_OK;
}
