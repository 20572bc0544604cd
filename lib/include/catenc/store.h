/* Named, numbered, immutable versions in a folder that several processes may share. Any thread may call these. */
#pragma once

#include "catenc/model.h"

typedef struct catenc_store catenc_store;

/* name, name@3 or name@alias. */
typedef struct {
    char name[CATENC_NAME_SIZE];
    char alias[CATENC_NAME_SIZE]; /* empty if there is none */
    bool numbered;
    uint64_t number;
} catenc_ref;

catenc_status catenc_ref_parse(catenc_ref *out, catenc_text text, catenc_error *error);

/* Only one store may be open in a process, since its cache answers for the memory limit. */
catenc_status catenc_store_open(catenc_store **out, const char *folder, bool read_only, catenc_error *error);
void catenc_store_close(catenc_store *store);

/* A loaded version, kept in memory until it is released. */
typedef struct {
    const catenc_model *model;
    catenc_version version;
} catenc_loaded;

/* Unless `may_wait`, a version that is not in memory gives CATENC_WOULD_BLOCK. */
catenc_status catenc_store_acquire(const catenc_loaded **out, catenc_store *store, const catenc_ref *ref, bool may_wait,
                                   catenc_error *error);
void catenc_store_release(catenc_store *store, const catenc_loaded *loaded);

/* Appends a version's file, once it has matched its checksum. */
catenc_status catenc_store_export(catenc_buffer *out, catenc_version *version, catenc_store *store,
                                  const catenc_ref *ref, catenc_error *error);

typedef struct {
    catenc_version version; /* give all but `number` and `created` */
    catenc_bytes file;
    bool may_replace; /* a name that exists may get another version */
    uint64_t extends; /* the version that must still be the newest, or 0 */
    bool is_new;      /* set to false if the result was stored before */
} catenc_commit;

/* These return once the change is durable. */
catenc_status catenc_store_commit(catenc_store *store, catenc_commit *commit, catenc_error *error);
catenc_status catenc_store_delete(catenc_store *store, const catenc_ref *ref, catenc_error *error);
catenc_status catenc_store_set_alias(catenc_store *store, const char *name, catenc_text alias, uint64_t number,
                                     catenc_error *error);
catenc_status catenc_store_delete_alias(catenc_store *store, const char *name, catenc_text alias, catenc_error *error);

/* Writes "version", "created", "fingerprint" and "rows". */
void catenc_version_write(catenc_buffer *out, const catenc_version *version);

/* These write whole JSON replies. */
catenc_status catenc_store_list(catenc_buffer *out, catenc_store *store, catenc_error *error);
catenc_status catenc_store_list_versions(catenc_buffer *out, catenc_store *store, const char *name,
                                         catenc_error *error);

/* The live version numbers as a JSON list of texts. */
catenc_status catenc_store_list_numbers(catenc_buffer *out, catenc_store *store, const char *name, catenc_error *error);

typedef struct {
    uint64_t models, bytes, hits, loads, evictions;
} catenc_cache_figures;

catenc_cache_figures catenc_store_cache_figures(catenc_store *store);

/* Acquires up to `most` of the loaded versions, the latest used first, and returns how many. */
size_t catenc_store_acquire_loaded(const catenc_loaded **out, size_t most, catenc_store *store);
