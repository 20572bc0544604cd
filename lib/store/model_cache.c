/* Loaded versions: counted while in use, loaded once however many ask, and evicted longest unused first. */
#include "model/model.h"
#include "store/store.h"

#include <stdlib.h>

typedef struct cached_model {
    catenc_loaded loaded; /* the model is NULL while it loads */
    struct cached_model *next_in_bucket, *newer, *older;
    size_t users;
    bool listed;
} cached_model;

static cached_model **bucket_of(model_cache *cache, const catenc_version *version) {
    return &cache->buckets[(text_stable_hash(catenc_text_of(version->name)) + version->number) % CACHE_BUCKETS];
}

static cached_model *find(model_cache *cache, const catenc_version *version) {
    cached_model *entry = *bucket_of(cache, version);
    /* The checksum tells a restored folder's version from the one that had its number before. */
    while (entry &&
           (entry->loaded.version.number != version->number || strcmp(entry->loaded.version.name, version->name) != 0 ||
            memcmp(entry->loaded.version.checksum, version->checksum, sizeof version->checksum) != 0))
        entry = entry->next_in_bucket;
    return entry;
}

static void leave_queue(model_cache *cache, const cached_model *entry) {
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
}

static void join_queue(model_cache *cache, cached_model *entry) {
    entry->newer = NULL;
    entry->older = cache->newest;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

static void unlist(model_cache *cache, cached_model *entry) {
    cached_model **link = bucket_of(cache, &entry->loaded.version);
    if (!entry->listed)
        return;
    while (*link != entry)
        link = &(*link)->next_in_bucket;
    *link = entry->next_in_bucket;
    leave_queue(cache, entry);
    entry->listed = false;
    if (entry->loaded.model) {
        cache->figures.models--;
        cache->figures.bytes -= entry->loaded.model->memory.bytes;
    }
}

static void destroy(cached_model *entry) {
    if (entry)
        catenc_model_free((catenc_model *)entry->loaded.model);
    free(entry);
}

bool model_cache_evict(void *context) {
    model_cache *cache = context;
    pthread_mutex_lock(&cache->lock);
    cached_model *entry = cache->oldest;
    while (entry && entry->users > 0)
        entry = entry->newer;
    if (entry) {
        unlist(cache, entry);
        cache->figures.evictions++;
    }
    pthread_mutex_unlock(&cache->lock);
    const bool evicted = entry != NULL;
    destroy(entry);
    return evicted;
}

void model_cache_forget(model_cache *cache, const char *name, uint64_t number) {
    pthread_mutex_lock(&cache->lock);
    for (cached_model *entry = cache->oldest, *next = NULL; entry; entry = next) {
        const catenc_version *version = &entry->loaded.version;
        next = entry->newer;
        if (strcmp(version->name, name) != 0 || (number && version->number != number))
            continue;
        unlist(cache, entry);
        if (entry->users == 0)
            destroy(entry);
    }
    pthread_mutex_unlock(&cache->lock);
}

void catenc_store_release(catenc_store *store, const catenc_loaded *loaded) {
    cached_model *entry = (cached_model *)loaded;
    if (!entry)
        return;
    pthread_mutex_lock(&store->models.lock);
    const bool is_last = --entry->users == 0 && !entry->listed;
    pthread_mutex_unlock(&store->models.lock);
    if (is_last)
        destroy(entry);
}

static catenc_status load(cached_model *entry, catenc_store *store, catenc_error *error) {
    model_cache *cache = &store->models;
    const catenc_version *version = &entry->loaded.version;
    catenc_model *model = NULL;
    file_view view;
    catenc_status status = store_view_version(&view, store, version, error);
    if (status == CATENC_OK)
        status = model_load(&model, view.bytes, error);
    file_view_close(&view);
    if (status != CATENC_OK)
        catenc_model_free(model);

    pthread_mutex_lock(&cache->lock);
    if (status != CATENC_OK)
        unlist(cache, entry);
    else
        entry->loaded.model = model;
    if (entry->listed) {
        cache->figures.models++;
        cache->figures.bytes += entry->loaded.model->memory.bytes;
    }
    cache->figures.loads++;
    pthread_cond_broadcast(&cache->loaded);
    pthread_mutex_unlock(&cache->lock);
    return status == CATENC_INVALID_MODEL ? fail_damaged_version(version, error) : status;
}

static catenc_status acquire(const catenc_loaded **out, catenc_store *store, const catenc_version *version,
                             bool may_wait, catenc_error *error) {
    model_cache *cache = &store->models;
    pthread_mutex_lock(&cache->lock);
    cached_model *entry = NULL;
    while ((entry = find(cache, version)) && !entry->loaded.model && may_wait)
        pthread_cond_wait(&cache->loaded, &cache->lock);
    const bool is_hit = entry && entry->loaded.model;
    if (is_hit) {
        leave_queue(cache, entry);
        cache->figures.hits++;
    } else if ((entry = may_wait ? malloc(sizeof *entry) : NULL)) {
        *entry = (cached_model){{NULL, *version}, *bucket_of(cache, version), .listed = true};
        *bucket_of(cache, version) = entry;
    }
    if (entry) {
        entry->users++;
        join_queue(cache, entry);
    }
    pthread_mutex_unlock(&cache->lock);
    if (!entry)
        return may_wait ? fail_memory(error) : CATENC_WOULD_BLOCK;
    const catenc_status status = is_hit ? CATENC_OK : load(entry, store, error);
    if (status == CATENC_OK)
        *out = &entry->loaded;
    else
        catenc_store_release(store, &entry->loaded);
    return status;
}

catenc_status catenc_store_acquire(const catenc_loaded **out, catenc_store *store, const catenc_ref *ref, bool may_wait,
                                   catenc_error *error) {
    catenc_version version, current;
    *out = NULL;
    CATENC_TRY(store_resolve(&version, store, ref, false, error));
    for (;; version = current) {
        const catenc_status status = acquire(out, store, &version, may_wait, error);
        if (status != CATENC_DAMAGED_MODEL)
            return status;
        CATENC_TRY(store_check_still_meant(&current, store, ref, &version, error));
    }
}

catenc_cache_figures catenc_store_cache_figures(catenc_store *store) {
    pthread_mutex_lock(&store->models.lock);
    const catenc_cache_figures figures = store->models.figures;
    pthread_mutex_unlock(&store->models.lock);
    return figures;
}

size_t catenc_store_acquire_loaded(const catenc_loaded **out, size_t most, catenc_store *store) {
    size_t count = 0;
    pthread_mutex_lock(&store->models.lock);
    for (cached_model *entry = store->models.newest; entry && count < most; entry = entry->older) {
        if (entry->loaded.model) {
            entry->users++;
            out[count++] = &entry->loaded;
        }
    }
    pthread_mutex_unlock(&store->models.lock);
    return count;
}
