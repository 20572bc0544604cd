/* The files of the data folder: NAME/index.json, NAME/3.json and NAME/lock. */
#pragma once

#include "catenc/store.h"

enum { FILE_NAME_SIZE = 32 };
#define INDEX_FILE "index.json"

void version_file_name(char *out, uint64_t number);

/* A file's bytes, mapped or copied. */
typedef struct {
    catenc_bytes bytes;
    void *copy;
} file_view;

/* CATENC_NOT_FOUND if there is no such file. Close the view whatever this returns. */
catenc_status folder_read(file_view *out, int root, const char *name, const char *file, catenc_error *error);
void file_view_close(file_view *view);

/* One name's folder, held for writing. Start from FOLDER_UNLOCKED. */
typedef struct {
    const char *name;
    int folder, lock;
} locked_folder;

#define FOLDER_UNLOCKED ((locked_folder){NULL, -1, -1})

/* Waits for other threads and processes. Unlock whatever this returns. */
catenc_status folder_lock(locked_folder *out, int root, const char *name, bool create, catenc_error *error);
void folder_unlock(locked_folder *held);

/* Makes the file durable under its name, whole or not at all. *renamed says whether readers may have seen it. */
catenc_status folder_write(bool *renamed, const locked_folder *held, const char *file, catenc_bytes bytes,
                           catenc_error *error);

/* Makes durable what an earlier write renamed but could not sync, or was killed before it could. */
catenc_status folder_sync(int folder, const char *name, catenc_error *error);

/* Calls `visit` with the name of each entry, until it returns false. `name` is "." for the root. */
catenc_status folder_list(int root, const char *name, bool (*visit)(const char *entry, void *context), void *context,
                          catenc_error *error);

/* Whether a file's name is a version's. */
bool is_version_file(const char *file);
