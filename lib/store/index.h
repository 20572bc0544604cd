/* One name's index: its next number, live versions and aliases. Replacing this file is what commits a write. */
#pragma once

#include "base/pool.h"
#include "store/folder.h"

typedef struct {
    char name[CATENC_NAME_SIZE];
    uint64_t number;
} alias_entry;

typedef struct {
    pool memory;
    char name[CATENC_NAME_SIZE];
    bool on_disk;
    uint64_t next;
    catenc_version *versions; /* ascending */
    size_t version_count, versions_capacity;
    alias_entry *aliases;
    size_t alias_count, aliases_capacity;
} name_index;

/* A name that was never written has an empty index. Free *out with pool_free_owner whatever this returns. */
catenc_status index_read(name_index **out, int root, const char *name, catenc_error *error);
catenc_status index_write(bool *renamed, const name_index *index, const locked_folder *held, catenc_error *error);

catenc_status index_resolve(const catenc_version **out, const name_index *index, const catenc_ref *ref,
                            catenc_error *error);
alias_entry *index_find_alias(const name_index *index, catenc_text alias);

/* Writes "versions" and "aliases". */
void index_write_members(catenc_buffer *out, const name_index *index);

bool is_valid_name(catenc_text text);
catenc_status check_alias(catenc_text text, catenc_error *error);
