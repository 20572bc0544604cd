#include "fault/inject.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static fault_kind armed;
static long countdown, live_allocations;
static bool lasts, has_fired;
static char trace[4096];

void fault_arm(fault_kind kind, long skipped, bool lasting) {
    armed = kind;
    countdown = skipped;
    lasts = lasting;
    has_fired = false;
    trace[0] = '\0';
}

bool fault_disarm(void) {
    armed = FAULT_NONE;
    return has_fired;
}

long fault_live_allocations(void) {
    return live_allocations;
}

int fault_open_files(void) {
    int count = 0;
    for (int file = 0; file < 64; file++)
        count += fcntl(file, F_GETFD) >= 0;
    return count;
}

const char *fault_trace(void) {
    return trace;
}

static bool fails(fault_kind kind, int error_number) {
    if (kind != armed || countdown-- > 0 || (has_fired && !lasts))
        return false;
    errno = error_number;
    return has_fired = true;
}

static void note(const char *call, const char *subject) {
    const size_t used = strlen(trace);
    (void)snprintf(trace + used, sizeof trace - used, "%s(%s) ", call, subject);
}

static const char *kind_of(int file) {
    struct stat facts;
    return fstatat(file, "", &facts, AT_EMPTY_PATH) == 0 && S_ISDIR(facts.st_mode) ? "folder" : "file";
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker chooses these names
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

void *__wrap_realloc(void *memory, size_t size) {
    if (fails(FAULT_ALLOCATION, ENOMEM))
        return NULL;
    live_allocations += !memory;
    return __real_realloc(memory, size);
}

void *__wrap_malloc(size_t size) {
    return __wrap_realloc(NULL, size);
}

void *__wrap_calloc(size_t count, size_t size) {
    void *memory = __wrap_malloc(count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

void __wrap_free(void *memory) {
    live_allocations -= memory != NULL;
    __real_free(memory);
}

#define WRAP(type, name, parameters, arguments, failure, error_number, noting) \
    type __real_##name parameters;                                             \
    type __wrap_##name parameters {                                            \
        if (fails(FAULT_FILE_CALL, error_number))                              \
            return failure;                                                    \
        (noting);                                                              \
        return __real_##name arguments;                                        \
    }

WRAP(int, openat, (int folder, const char *path, int flags, unsigned mode), (folder, path, flags, mode), -1, EMFILE,
     (void)0)
WRAP(int, mkdirat, (int folder, const char *path, mode_t mode), (folder, path, mode), -1, ENOSPC, (void)0)
WRAP(int, flock, (int file, int operation), (file, operation), -1, ENOLCK, (void)0)
WRAP(int, fstat, (int file, struct stat *facts), (file, facts), -1, EIO, (void)0)
WRAP(ssize_t, pread, (int file, void *bytes, size_t size, off_t at), (file, bytes, size, at), -1, EIO, (void)0)
WRAP(DIR *, fdopendir, (int file), (file), NULL, ENOMEM, (void)0)
WRAP(struct dirent *, readdir, (DIR * folder), (folder), NULL, EIO, (void)0)
WRAP(ssize_t, write, (int file, const void *bytes, size_t size), (file, bytes, size), -1, ENOSPC, note("write", "file"))
WRAP(int, fsync, (int file), (file), -1, EIO, note("fsync", kind_of(file)))
WRAP(int, renameat, (int from, const char *old, int to, const char *name), (from, old, to, name), -1, ENOSPC,
     note("rename", name))
WRAP(int, unlinkat, (int folder, const char *name, int flags), (folder, name, flags), -1, EIO, note("unlink", name))
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
