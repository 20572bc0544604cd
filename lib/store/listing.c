/* The lists of models and of versions. They read the folder afresh, and load no model. */
#include "catenc/json.h"
#include "store/store.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct {
    pool memory;
    char (*names)[CATENC_NAME_SIZE];
    size_t count, capacity;
    bool failed;
} name_list;

static bool add_name(const char *entry, void *context) {
    name_list *list = context;
    if (!is_valid_name(catenc_text_of(entry)))
        return true;
    list->failed = !POOL_RESERVE(&list->memory, list->names, list->capacity, list->count + 1);
    if (!list->failed)
        memcpy(list->names[list->count++], entry, strlen(entry));
    return !list->failed;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

/* A model whose index is damaged is listed with its error, so that it is not taken for absent. */
static catenc_status write_model(size_t *written, catenc_buffer *out, int root, const char *name, catenc_error *error) {
    name_index *index = NULL;
    const catenc_status status = index_read(&index, root, name, error);
    const bool is_damaged = status == CATENC_DAMAGED_MODEL || status == CATENC_INTERNAL;
    if (is_damaged || (status == CATENC_OK && index->version_count > 0)) {
        catenc_buffer_printf(out, "%s{\"name\":\"%s\",", (*written)++ ? "," : "", name);
        if (is_damaged) {
            catenc_buffer_printf(out, "\"version\":null,\"created\":null,\"code\":\"%s\",\"error\":",
                                 status == CATENC_INTERNAL ? "internal" : "damaged_model");
            catenc_json_put_string(out, error->message);
        } else {
            catenc_version_write(out, &index->versions[index->version_count - 1]);
        }
        catenc_buffer_put(out, "}");
    }
    pool_free_owner(index);
    return is_damaged ? CATENC_OK : status;
}

static catenc_status write_models(catenc_buffer *out, name_list *list, int root, catenc_error *error) {
    CATENC_TRY(folder_list(root, ".", add_name, list, error));
    TRY_MEMORY(!list->failed, error);
    if (list->count > 0)
        qsort(list->names, list->count, sizeof *list->names, compare_names);
    catenc_buffer_put(out, "{\"models\":[");
    for (size_t i = 0, written = 0; i < list->count; i++)
        CATENC_TRY(write_model(&written, out, root, list->names[i], error));
    catenc_buffer_put(out, "]}");
    return CATENC_OK;
}

catenc_status catenc_store_list(catenc_buffer *out, catenc_store *store, catenc_error *error) {
    name_list list = {0};
    const catenc_status status = write_models(out, &list, store->root, error);
    pool_clear(&list.memory);
    return status;
}

static catenc_status write_index(catenc_buffer *out, const catenc_store *store, const char *name,
                                 void (*write)(catenc_buffer *, const name_index *), catenc_error *error) {
    name_index *index = NULL;
    const catenc_version *newest = NULL;
    catenc_status status = index_read(&index, store->root, name, error);
    if (status == CATENC_OK &&
        (status = index_resolve(&newest, index, &(catenc_ref){.numbered = false}, error)) == CATENC_OK)
        write(out, index);
    pool_free_owner(index);
    return status;
}

static void write_versions(catenc_buffer *out, const name_index *index) {
    catenc_buffer_printf(out, "{\"model\":\"%s\",", index->name);
    index_write_members(out, index);
    catenc_buffer_put(out, "}");
}

catenc_status catenc_store_list_versions(catenc_buffer *out, catenc_store *store, const char *name,
                                         catenc_error *error) {
    return write_index(out, store, name, write_versions, error);
}

static void write_numbers(catenc_buffer *out, const name_index *index) {
    for (size_t i = 0; i < index->version_count; i++)
        catenc_buffer_printf(out, "%s\"%" PRIu64 "\"", i ? "," : "[", index->versions[i].number);
    catenc_buffer_put(out, "]");
}

catenc_status catenc_store_list_numbers(catenc_buffer *out, catenc_store *store, const char *name,
                                        catenc_error *error) {
    return write_index(out, store, name, write_numbers, error);
}
