/* Recently read indexes. They are read again after half a second, since inotify misses changes from other machines. */
#include "base/dict.h"
#include "store/store.h"

#include <time.h>

#define FRESH_NANOSECONDS 500000000

typedef struct recent_index {
    struct recent_index *next;
    name_index *index;
    int64_t read_at;
} recent_index;

static int64_t now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static recent_index **bucket_of(index_cache *cache, const char *name) {
    return &cache->buckets[text_stable_hash(catenc_text_of(name)) % CACHE_BUCKETS];
}

/* Drops the name's entry, and any that are too old to be used. */
static void prune(recent_index **link, const char *name, int64_t time) {
    while (*link) {
        recent_index *entry = *link;
        if (time - entry->read_at < FRESH_NANOSECONDS && strcmp(entry->index->name, name) != 0) {
            link = &entry->next;
            continue;
        }
        *link = entry->next;
        pool_free_owner(entry->index);
    }
}

static catenc_status resolve_in(catenc_version *out, const name_index *index, const catenc_ref *ref,
                                catenc_error *error) {
    const catenc_version *found = NULL;
    CATENC_TRY(index_resolve(&found, index, ref, error));
    *out = *found;
    return CATENC_OK;
}

/* An index that was read while this process wrote one may be out of date already, and is not kept. */
static bool keep(index_cache *cache, name_index *index, int64_t read_at, uint64_t writes) {
    recent_index **bucket = bucket_of(cache, index->name), *entry = pool_alloc(&index->memory, 1, sizeof *entry);
    pthread_mutex_lock(&cache->lock);
    const bool kept = entry && writes == cache->writes;
    if (kept) {
        prune(bucket, index->name, read_at);
        *entry = (recent_index){*bucket, index, read_at};
        *bucket = entry;
    }
    pthread_mutex_unlock(&cache->lock);
    return kept;
}

catenc_status store_resolve(catenc_version *out, catenc_store *store, const catenc_ref *ref, bool reread,
                            catenc_error *error) {
    index_cache *cache = &store->indexes;
    const int64_t time = now();
    catenc_status status = CATENC_NOT_FOUND;
    pthread_mutex_lock(&cache->lock);
    const uint64_t writes = cache->writes;
    for (const recent_index *entry = *bucket_of(cache, ref->name); entry && !reread; entry = entry->next)
        if (time - entry->read_at < FRESH_NANOSECONDS && strcmp(entry->index->name, ref->name) == 0)
            status = resolve_in(out, entry->index, ref, error);
    pthread_mutex_unlock(&cache->lock);
    if (status == CATENC_OK)
        return status;

    name_index *index = NULL;
    status = index_read(&index, store->root, ref->name, error);
    const bool is_worth_keeping = status == CATENC_OK && index->on_disk;
    if (status == CATENC_OK)
        status = resolve_in(out, index, ref, error);
    if (!is_worth_keeping || !keep(cache, index, time, writes))
        pool_free_owner(index);
    return status;
}

void index_cache_forget(index_cache *cache, const char *name) {
    pthread_mutex_lock(&cache->lock);
    cache->writes++;
    prune(bucket_of(cache, name), name, now());
    pthread_mutex_unlock(&cache->lock);
}

void index_cache_clear(index_cache *cache) {
    for (size_t i = 0; i < CACHE_BUCKETS; i++)
        prune(&cache->buckets[i], "", INT64_MAX);
}
