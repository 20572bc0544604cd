/* Every write: take the name's lock, read its index, change it, and commit by replacing it. */
#include "store/store.h"

#include <fcntl.h>
#include <inttypes.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ALIASES = 1000 };

typedef struct {
    catenc_store *store;
    locked_folder held;
    name_index *index;
    bool committed; /* readers may have seen the new index, even if syncing it failed */
} change;

typedef catenc_status change_step(change *job, void *context, catenc_error *error);

static catenc_status run_change(catenc_store *store, const char *name, bool create, change_step *step, void *context,
                                catenc_error *error) {
    change job = {store, FOLDER_UNLOCKED, NULL, false};
    catenc_status status = folder_lock(&job.held, store->root, name, create, error);
    if (status == CATENC_OK)
        status = index_read(&job.index, store->root, name, error);
    if (status == CATENC_OK)
        status = step(&job, context, error);
    index_cache_forget(&store->indexes, name);
    folder_unlock(&job.held);
    pool_free_owner(job.index);
    return status;
}

static catenc_status commit_index(change *job, catenc_error *error) {
    return index_write(&job->committed, job->index, &job->held, error);
}

/* The stored version that makes this commit a retry: the newest, or for partial_fit any that came after its base. */
static const catenc_version *find_earlier_result(const name_index *index, const catenc_commit *commit) {
    for (size_t i = index->version_count; i-- > 0;) {
        const catenc_version *version = &index->versions[i];
        if (version->number > commit->extends && strcmp(version->fingerprint, commit->version.fingerprint) == 0)
            return version;
        if (!commit->extends)
            break;
    }
    return NULL;
}

static catenc_status check_may_add(const name_index *index, const catenc_commit *commit, catenc_error *error) {
    const uint64_t newest = index->version_count ? index->versions[index->version_count - 1].number : 0;
    if (commit->extends && commit->extends != newest)
        return CATENC_FAIL(error, CATENC_CONFLICT,
                           "Version %" PRIu64 " is no longer the newest: send these records to %s@%" PRIu64 ".",
                           commit->extends, index->name, newest);
    if (newest && !commit->extends && !commit->may_replace)
        return CATENC_FAIL(error, CATENC_CONFLICT,
                           "The model \"%s\" exists, and this would change what its clients get: add "
                           "?new_version=true, or use another name.",
                           index->name);
    return CATENC_OK;
}

static catenc_status add_version(change *job, catenc_commit *commit, catenc_error *error) {
    name_index *index = job->index;
    char file[FILE_NAME_SIZE];
    bool renamed = false;
    TRY_MEMORY(POOL_RESERVE(&index->memory, index->versions, index->versions_capacity, index->version_count + 1),
               error);
    if (!index->on_disk) {
        CATENC_TRY(folder_sync(job->store->root, ".", error));
        CATENC_TRY(index_write(&renamed, index, &job->held, error));
    }
    /* A file that the index does not list is from a crash or an older backup of the index, and is left alone. */
    do
        version_file_name(file, commit->version.number = index->next++);
    while (faccessat(job->held.folder, file, F_OK, 0) == 0);
    struct tm parts;
    (void)strftime(commit->version.created, sizeof commit->version.created, "%Y-%m-%dT%H:%M:%SZ",
                   gmtime_r(&(time_t){time(NULL)}, &parts));
    index->versions[index->version_count++] = commit->version;
    catenc_status status = folder_write(&renamed, &job->held, file, commit->file, error);
    if (status == CATENC_OK)
        status = commit_index(job, error);
    if (renamed && !job->committed)
        (void)unlinkat(job->held.folder, file, 0);
    return status;
}

static catenc_status commit_step(change *job, void *context, catenc_error *error) {
    catenc_commit *commit = context;
    const catenc_version *earlier = find_earlier_result(job->index, commit);
    commit->is_new = true;
    if (!earlier) {
        CATENC_TRY(check_may_add(job->index, commit, error));
        return add_version(job, commit, error);
    }
    file_view view;
    const catenc_status status = store_view_version(&view, job->store, earlier, error);
    file_view_close(&view);
    if (status == CATENC_DAMAGED_MODEL && earlier == &job->index->versions[job->index->version_count - 1])
        return add_version(job, commit, error); /* the same mappings, whole again */
    CATENC_TRY(status);
    commit->is_new = false;
    commit->version = *earlier;
    return folder_sync(job->held.folder, job->held.name, error);
}

catenc_status catenc_store_commit(catenc_store *store, catenc_commit *commit, catenc_error *error) {
    return run_change(store, commit->version.name, true, commit_step, commit, error);
}

static bool remove_version_file(const char *entry, void *folder) {
    if (is_version_file(entry))
        (void)unlinkat(*(int *)folder, entry, 0);
    return true;
}

static catenc_status delete_version(change *job, const catenc_version *version, catenc_error *error) {
    name_index *index = job->index;
    const size_t position = (size_t)(version - index->versions);
    char file[FILE_NAME_SIZE];
    for (size_t i = 0; i < index->alias_count; i++)
        if (index->aliases[i].number == version->number)
            return CATENC_FAIL(error, CATENC_CONFLICT,
                               "The alias \"%s\" points at this version: move or delete it first.",
                               index->aliases[i].name);
    version_file_name(file, version->number);
    memmove(&index->versions[position], version + 1, (--index->version_count - position) * sizeof *version);
    CATENC_TRY(commit_index(job, error));
    (void)unlinkat(job->held.folder, file, 0);
    return CATENC_OK;
}

/* Files go only once the index that no longer lists them is durable. The index stays, so no number is used again. */
static catenc_status delete_step(change *job, void *context, catenc_error *error) {
    const catenc_ref *ref = context;
    const catenc_version *version = NULL;
    CATENC_TRY(index_resolve(&version, job->index, ref, error));
    if (ref->numbered) {
        CATENC_TRY(delete_version(job, version, error));
    } else {
        job->index->version_count = job->index->alias_count = 0;
        CATENC_TRY(commit_index(job, error));
        (void)folder_list(job->held.folder, ".", remove_version_file, &job->held.folder, error);
    }
    model_cache_forget(&job->store->models, ref->name, ref->number);
    return CATENC_OK;
}

catenc_status catenc_store_delete(catenc_store *store, const catenc_ref *ref, catenc_error *error) {
    return run_change(store, ref->name, false, delete_step, (void *)ref, error);
}

static catenc_status set_alias_step(change *job, void *context, catenc_error *error) {
    const alias_entry *wanted = context;
    name_index *index = job->index;
    const catenc_version *version = NULL;
    CATENC_TRY(index_resolve(&version, index, &(catenc_ref){.numbered = true, .number = wanted->number}, error));
    /* Promoting a damaged version would break every client of the alias. */
    file_view view;
    const catenc_status status = store_view_version(&view, job->store, version, error);
    file_view_close(&view);
    CATENC_TRY(status);
    alias_entry *alias = index_find_alias(index, catenc_text_of(wanted->name));
    if (!alias && index->alias_count == MOST_ALIASES)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED,
                           "The model has reached the limit of 1,000 aliases: delete one.");
    TRY_MEMORY(alias || POOL_RESERVE(&index->memory, index->aliases, index->aliases_capacity, index->alias_count + 1),
               error);
    *(alias ? alias : &index->aliases[index->alias_count++]) = *wanted;
    return commit_index(job, error);
}

static catenc_status delete_alias_step(change *job, void *context, catenc_error *error) {
    const alias_entry *wanted = context;
    name_index *index = job->index;
    alias_entry *alias = index_find_alias(index, catenc_text_of(wanted->name));
    if (!alias)
        return CATENC_FAIL(error, CATENC_NOT_FOUND, "The model \"%s\" has no alias \"%s\".", index->name, wanted->name);
    *alias = index->aliases[--index->alias_count];
    return commit_index(job, error);
}

static catenc_status change_alias(catenc_store *store, const char *name, catenc_text alias, uint64_t number,
                                  change_step *step, catenc_error *error) {
    alias_entry wanted = {.number = number};
    CATENC_TRY(check_alias(alias, error));
    memcpy(wanted.name, alias.data, alias.length);
    return run_change(store, name, false, step, &wanted, error);
}

catenc_status catenc_store_set_alias(catenc_store *store, const char *name, catenc_text alias, uint64_t number,
                                     catenc_error *error) {
    return change_alias(store, name, alias, number, set_alias_step, error);
}

catenc_status catenc_store_delete_alias(catenc_store *store, const char *name, catenc_text alias, catenc_error *error) {
    return change_alias(store, name, alias, 0, delete_alias_step, error);
}
