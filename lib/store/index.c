#include "store/index.h"

#include "base/json_parse.h"
#include "base/sealed.h"

#include <inttypes.h>
#include <stdlib.h>

static bool copy_member(char *out, size_t size, const cJSON *object, const char *name) {
    const char *text = cJSON_GetStringValue(json_member(object, name));
    return text && strlen(text) == size - 1 && memcpy(out, text, size);
}

static catenc_status fail_damaged(const char *name, const char *how, catenc_error *error) {
    return CATENC_FAIL(error, CATENC_DAMAGED_MODEL,
                       "The index of the model \"%s\" %s: restore its folder from a backup, or see \"Recovery\" in the "
                       "operations manual.",
                       name, how);
}

static catenc_status parse_index(const cJSON *document, void *context, catenc_error *error) {
    name_index *index = context;
    const cJSON *versions = json_member(document, "versions"), *aliases = json_member(document, "aliases"),
                *item = NULL;
    TRY_MEMORY(
        POOL_RESERVE(&index->memory, index->versions, index->versions_capacity, (size_t)cJSON_GetArraySize(versions)) &&
            POOL_RESERVE(&index->memory, index->aliases, index->aliases_capacity, (size_t)cJSON_GetArraySize(aliases)),
        error);
    bool valid = catenc_json_to_count(&index->next, json_member(document, "next"));
    cJSON_ArrayForEach (item, versions) {
        catenc_version *version = &index->versions[index->version_count++];
        memcpy(version->name, index->name, sizeof version->name);
        valid = valid && catenc_json_to_count(&version->number, json_member(item, "version")) &&
                catenc_json_to_count(&version->rows, json_member(item, "rows")) &&
                copy_member(version->created, sizeof version->created, item, "created") &&
                copy_member(version->fingerprint, sizeof version->fingerprint, item, "fingerprint") &&
                copy_member(version->checksum, sizeof version->checksum, item, "checksum");
    }
    cJSON_ArrayForEach (item, aliases) {
        alias_entry *alias = &index->aliases[index->alias_count++];
        valid = valid && item->string && is_valid_name(catenc_text_of(item->string)) &&
                catenc_json_to_count(&alias->number, item);
        if (valid)
            memcpy(alias->name, item->string, strlen(item->string));
    }
    return valid ? CATENC_OK : fail_damaged(index->name, "is not valid", error);
}

static bool find_version_file(const char *entry, void *found) {
    *(bool *)found = is_version_file(entry);
    return !*(bool *)found;
}

static catenc_status read_index_file(name_index *index, int root, catenc_error *error) {
    file_view view;
    catenc_status status = folder_read(&view, root, index->name, INDEX_FILE, error);
    index->on_disk = status == CATENC_OK;
    if (index->on_disk)
        status = sealed_is_whole(view.bytes, NULL) ? catenc_json_read(view.bytes.text, parse_index, index, error)
                                                   : CATENC_INVALID_JSON;
    file_view_close(&view);
    return status == CATENC_INVALID_JSON ? fail_damaged(index->name, "is damaged", error) : status;
}

catenc_status index_read(name_index **out, int root, const char *name, catenc_error *error) {
    name_index *index = *out = pool_new_owner(sizeof *index, false);
    TRY_MEMORY(index, error);
    memcpy(index->name, name, strlen(name));
    index->next = 1;
    catenc_status status = read_index_file(index, root, error);
    if (status != CATENC_NOT_FOUND)
        return status;
    /* An index is written before the first version, so versions without one mean that it was lost, or has just come. */
    bool has_versions = false;
    CATENC_TRY(folder_list(root, name, find_version_file, &has_versions, error));
    status = has_versions ? read_index_file(index, root, error) : CATENC_OK;
    return status == CATENC_NOT_FOUND ? fail_damaged(name, "is gone", error) : status;
}

void catenc_version_write(catenc_buffer *out, const catenc_version *version) {
    catenc_buffer_printf(out, "\"version\":%" PRIu64 ",\"created\":\"%s\",\"fingerprint\":\"%s\",\"rows\":%" PRIu64,
                         version->number, version->created, version->fingerprint, version->rows);
}

void index_write_members(catenc_buffer *out, const name_index *index) {
    catenc_buffer_put(out, "\"versions\":[");
    for (size_t i = 0; i < index->version_count; i++) {
        catenc_buffer_put(out, i ? ",{" : "{");
        catenc_version_write(out, &index->versions[i]);
        catenc_buffer_printf(out, ",\"checksum\":\"%s\"}", index->versions[i].checksum);
    }
    catenc_buffer_put(out, "],\"aliases\":{");
    for (size_t i = 0; i < index->alias_count; i++)
        catenc_buffer_printf(out, "%s\"%s\":%" PRIu64, i ? "," : "", index->aliases[i].name, index->aliases[i].number);
    catenc_buffer_put(out, "}");
}

static catenc_status render_index(catenc_bytes *out, catenc_buffer *file, const name_index *index,
                                  catenc_error *error) {
    char checksum[DIGEST_TEXT_SIZE];
    sealed_begin(file);
    catenc_buffer_printf(file, "\"next\":%" PRIu64 ",", index->next);
    index_write_members(file, index);
    catenc_buffer_put(file, "}\n");
    CATENC_TRY(sealed_close(checksum, file, error));
    return catenc_buffer_view(out, file, error);
}

catenc_status index_write(bool *renamed, const name_index *index, const locked_folder *held, catenc_error *error) {
    catenc_buffer file = {0};
    catenc_bytes bytes;
    *renamed = false;
    catenc_status status = render_index(&bytes, &file, index, error);
    if (status == CATENC_OK)
        status = folder_write(renamed, held, INDEX_FILE, bytes, error);
    catenc_buffer_free(&file);
    return status;
}

alias_entry *index_find_alias(const name_index *index, catenc_text alias) {
    for (size_t i = 0; i < index->alias_count; i++)
        if (catenc_text_is(alias, index->aliases[i].name))
            return &index->aliases[i];
    return NULL;
}

static int compare_numbers(const void *number, const void *version) {
    const uint64_t a = *(const uint64_t *)number, b = ((const catenc_version *)version)->number;
    return (a > b) - (a < b);
}

catenc_status index_resolve(const catenc_version **out, const name_index *index, const catenc_ref *ref,
                            catenc_error *error) {
    if (index->version_count == 0)
        return CATENC_FAIL(error, CATENC_NOT_FOUND, "There is no model \"%s\".", index->name);
    const alias_entry *alias = ref->alias[0] ? index_find_alias(index, catenc_text_of(ref->alias)) : NULL;
    if (ref->alias[0] && !alias)
        return CATENC_FAIL(error, CATENC_NOT_FOUND, "The model \"%s\" has no alias \"%s\".", index->name, ref->alias);
    const uint64_t newest = index->versions[index->version_count - 1].number;
    const uint64_t number = alias ? alias->number : ref->numbered ? ref->number : newest;
    *out = bsearch(&number, index->versions, index->version_count, sizeof *index->versions, compare_numbers);
    if (!*out)
        return CATENC_FAIL(error, CATENC_NOT_FOUND,
                           "The model \"%s\" has no version %" PRIu64 "; its newest is %" PRIu64 ".", index->name,
                           number, newest);
    return CATENC_OK;
}
