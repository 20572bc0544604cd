/* The inside of the store.
 *
 * Writers exclude each other, across threads and processes, by a name's flock. Readers take no file lock: they see an
 * index whole, before or after a rename. Each of the two caches has one mutex, which is never held during a file call
 * or a metered allocation, and never together with the other. */
#pragma once

#include "store/index.h"

#include <pthread.h>

enum { CACHE_BUCKETS = 4096 };

typedef struct {
    pthread_mutex_t lock;
    uint64_t writes;
    struct recent_index *buckets[CACHE_BUCKETS];
} index_cache;

typedef struct {
    pthread_mutex_t lock;
    pthread_cond_t loaded;
    struct cached_model *buckets[CACHE_BUCKETS];
    struct cached_model *newest, *oldest;
    catenc_cache_figures figures;
} model_cache;

struct catenc_store {
    int root;
    index_cache indexes;
    model_cache models;
};

/* Resolves a ref from an index that is at most half a second old; from a fresh one if `reread`, or on a miss. */
catenc_status store_resolve(catenc_version *out, catenc_store *store, const catenc_ref *ref, bool reread,
                            catenc_error *error);

/* After a write: the next look-up reads the index again. */
void index_cache_forget(index_cache *cache, const char *name);
void index_cache_clear(index_cache *cache);

/* Drops a name's versions, or only this one if `number` is not 0. Those in use go when they are released. */
void model_cache_forget(model_cache *cache, const char *name, uint64_t number);

/* Frees the unused model that has gone longest without use. */
bool model_cache_evict(void *cache);

/* Opens a version's file; CATENC_DAMAGED_MODEL unless it matches its checksum. Close the view whatever this returns. */
catenc_status store_view_version(file_view *out, const catenc_store *store, const catenc_version *version,
                                 catenc_error *error);
catenc_status fail_damaged_version(const catenc_version *version, catenc_error *error);

/* A file that has gone may be of a version that was just deleted: then *current is what the ref means now. */
catenc_status store_check_still_meant(catenc_version *current, catenc_store *store, const catenc_ref *ref,
                                      const catenc_version *damaged, catenc_error *error);
