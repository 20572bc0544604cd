/* Opening the store, and everything that only reads it. */
#include "store/store.h"

#include "base/files.h"
#include "base/sealed.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Like mkdir -p, and durable: a model is no safer than the folders above it. */
static void create_folders(const char *folder) {
    char path[PATH_MAX];
    for (size_t end = 1; end <= strlen(folder); end++) {
        if (folder[end] && folder[end] != '/')
            continue;
        (void)snprintf(path, sizeof path, "%.*s", (int)end, folder);
        if (access(path, F_OK) == 0 || mkdir(path, 0777) != 0)
            continue;
        (void)snprintf(path, sizeof path, "%.*s/..", (int)end, folder);
        const int parent = open(path, O_RDONLY | O_CLOEXEC);
        if (parent >= 0) {
            (void)fsync(parent);
            close(parent);
        }
    }
}

catenc_status catenc_store_open(catenc_store **out, const char *folder, bool read_only, catenc_error *error) {
    catenc_store *store = *out = calloc(1, sizeof *store);
    TRY_MEMORY(store, error);
    pthread_mutex_init(&store->indexes.lock, NULL);
    pthread_mutex_init(&store->models.lock, NULL);
    pthread_cond_init(&store->models.loaded, NULL);
    pool_set_reclaimer(model_cache_evict, &store->models);
    create_folders(folder);
    store->root = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (store->root < 0)
        return CATENC_FAIL(error, CATENC_INTERNAL, "Cannot create or open the data folder \"%s\": %s.", folder,
                           strerror(errno));
    if (!read_only && access(folder, W_OK) != 0)
        return CATENC_FAIL(error, CATENC_INTERNAL,
                           "Cannot write to the data folder \"%s\" (%s): change its owner, or pass --read-only.",
                           folder, strerror(errno));
    return CATENC_OK;
}

void catenc_store_close(catenc_store *store) {
    if (!store)
        return;
    pool_set_reclaimer(NULL, NULL);
    while (model_cache_evict(&store->models))
        continue;
    index_cache_clear(&store->indexes);
    if (store->root >= 0)
        close(store->root);
    free(store);
}

catenc_status fail_damaged_version(const catenc_version *version, catenc_error *error) {
    return CATENC_FAIL(error, CATENC_DAMAGED_MODEL,
                       "The file of %s@%" PRIu64
                       " is damaged or gone: restore it from a backup, or delete that version.",
                       version->name, version->number);
}

catenc_status store_view_version(file_view *out, const catenc_store *store, const catenc_version *version,
                                 catenc_error *error) {
    char file[FILE_NAME_SIZE];
    version_file_name(file, version->number);
    const catenc_status status = folder_read(out, store->root, version->name, file, error);
    if (status == CATENC_NOT_FOUND || (status == CATENC_OK && !sealed_is_whole(out->bytes, version->checksum)))
        return fail_damaged_version(version, error);
    return status;
}

catenc_status store_check_still_meant(catenc_version *current, catenc_store *store, const catenc_ref *ref,
                                      const catenc_version *damaged, catenc_error *error) {
    CATENC_TRY(store_resolve(current, store, ref, true, error));
    return current->number == damaged->number ? fail_damaged_version(damaged, error) : CATENC_OK;
}

catenc_status catenc_store_export(catenc_buffer *out, catenc_version *version, catenc_store *store,
                                  const catenc_ref *ref, catenc_error *error) {
    CATENC_TRY(store_resolve(version, store, ref, false, error));
    for (;;) {
        const catenc_version tried = *version;
        file_view view;
        const catenc_status status = store_view_version(&view, store, version, error);
        for (catenc_text piece = {0}; status == CATENC_OK && bytes_next_piece(view.bytes, &piece);)
            catenc_buffer_write(out, piece.data, piece.length);
        file_view_close(&view);
        if (status != CATENC_DAMAGED_MODEL)
            return status;
        CATENC_TRY(store_check_still_meant(version, store, ref, &tried, error));
    }
}
