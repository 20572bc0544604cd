#include "store/folder.h"

#include "base/files.h"
#include "base/pool.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only the holder of the lock writes, so one name serves and a crash leaves at most one. */
#define UNFINISHED_FILE "writing.tmp"

enum { LARGEST_COPIED_FILE = 1 << 20 };

static catenc_status fail_errno(catenc_error *error, const char *action, const char *name) {
    const catenc_status status = file_status(errno);
    char text[128];
    catenc_error_set(error, "Cannot %s \"%s\" in the data folder: %s.", action, name,
                     strerror_r(errno, text, sizeof text));
    return status;
}

void version_file_name(char *out, uint64_t number) {
    (void)snprintf(out, FILE_NAME_SIZE, "%" PRIu64 ".json", number);
}

bool is_version_file(const char *file) {
    const size_t digits = strspn(file, "0123456789");
    return digits > 0 && strcmp(file + digits, ".json") == 0;
}

static bool view_file(file_view *out, int file) {
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return false;
    const size_t size = (size_t)facts.st_size;
    if (size > LARGEST_COPIED_FILE) {
        void *mapping = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
        if (mapping != MAP_FAILED)
            out->bytes = (catenc_bytes){{mapping, size}, true};
        return mapping != MAP_FAILED;
    }
    out->copy = malloc(size + 1);
    const ssize_t length = out->copy ? pread(file, out->copy, size, 0) : -1;
    out->bytes.text = (catenc_text){out->copy, length < 0 ? 0 : (size_t)length};
    return length >= 0;
}

catenc_status folder_read(file_view *out, int root, const char *name, const char *file, catenc_error *error) {
    char path[CATENC_NAME_SIZE + FILE_NAME_SIZE];
    (void)snprintf(path, sizeof path, "%s/%s", name, file);
    *out = (file_view){.bytes.text = catenc_text_of("")};
    const int opened = openat(root, path, O_RDONLY | O_CLOEXEC);
    if (opened < 0 && (errno == ENOENT || errno == ENOTDIR))
        return CATENC_FAIL(error, CATENC_NOT_FOUND, "Its file is gone.");
    const catenc_status status = opened >= 0 && view_file(out, opened) ? CATENC_OK : fail_errno(error, "read", path);
    if (opened >= 0)
        close(opened);
    return status;
}

void file_view_close(file_view *view) {
    if (view->bytes.mapped)
        munmap((void *)view->bytes.text.data, view->bytes.text.length);
    free(view->copy);
    *view = (file_view){0};
}

catenc_status folder_lock(locked_folder *out, int root, const char *name, bool create, catenc_error *error) {
    out->name = name;
    if (create && mkdirat(root, name, 0777) != 0 && errno != EEXIST)
        return fail_errno(error, "create", name);
    out->folder = openat(root, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (out->folder < 0 && errno == ENOENT)
        return CATENC_FAIL(error, CATENC_NOT_FOUND, "There is no model \"%s\".", name);
    if (out->folder < 0)
        return fail_errno(error, "open", name);
    /* A file, not the folder itself, because NFS locks only what is open for writing. */
    out->lock = openat(out->folder, "lock", O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    return out->lock >= 0 && flock(out->lock, LOCK_EX) == 0 ? CATENC_OK : fail_errno(error, "lock", name);
}

void folder_unlock(locked_folder *held) {
    if (held->lock >= 0)
        close(held->lock);
    if (held->folder >= 0)
        close(held->folder);
    *held = FOLDER_UNLOCKED;
}

catenc_status folder_sync(int folder, const char *name, catenc_error *error) {
    return fsync(folder) == 0 ? CATENC_OK : fail_errno(error, "sync", name);
}

catenc_status folder_write(bool *renamed, const locked_folder *held, const char *file, catenc_bytes bytes,
                           catenc_error *error) {
    const int opened = openat(held->folder, UNFINISHED_FILE, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    bool written = opened >= 0;
    for (catenc_text piece = {0}; written && bytes_next_piece(bytes, &piece);)
        written = file_write_all(opened, piece.data, piece.length);
    *renamed = written && fsync(opened) == 0 && renameat(held->folder, UNFINISHED_FILE, held->folder, file) == 0;
    const catenc_status status =
        *renamed ? folder_sync(held->folder, held->name, error) : fail_errno(error, "write", held->name);
    if (opened >= 0)
        close(opened);
    if (!*renamed)
        (void)unlinkat(held->folder, UNFINISHED_FILE, 0);
    return status;
}

catenc_status folder_list(int root, const char *name, bool (*visit)(const char *entry, void *context), void *context,
                          catenc_error *error) {
    const int opened = openat(root, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (opened < 0)
        return errno == ENOENT || errno == ENOTDIR ? CATENC_OK : fail_errno(error, "list", name);
    DIR *folder = fdopendir(opened);
    if (!folder) {
        close(opened);
        return fail_memory(error);
    }
    const struct dirent *entry = NULL;
    do {
        errno = 0;
        entry = readdir(folder);
    } while (entry && visit(entry->d_name, context));
    const catenc_status status = entry || errno == 0 ? CATENC_OK : fail_errno(error, "list", name);
    closedir(folder);
    return status;
}
