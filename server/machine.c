#include "machine.h"

#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

/* A cgroup file's first number, over its second if it has one; infinite if it sets no limit. */
static double read_limit(const char *group, const char *file) {
    char path[PATH_MAX + 64], line[64] = "", *end = NULL;
    (void)snprintf(path, sizeof path, "/sys/fs/cgroup%s/%s", group, file);
    FILE *opened = fopen(path, "re");
    if (opened) {
        if (!fgets(line, sizeof line, opened))
            line[0] = '\0';
        (void)fclose(opened);
    }
    const double limit = strtod(line, &end), period = strtod(end, NULL);
    return limit > 0 ? limit / fmax(period, 1) : INFINITY;
}

/* The tightest limit of this process's cgroup (version 2) and those above it. */
static double tightest_limit(const char *file) {
    char line[PATH_MAX] = "";
    FILE *groups = fopen("/proc/self/cgroup", "re");
    while (groups && fgets(line, sizeof line, groups) && strncmp(line, "0::", 3) != 0)
        line[0] = '\0';
    if (groups)
        (void)fclose(groups);
    line[strcspn(line, "\n")] = '\0';
    double limit = read_limit("", file);
    for (char *slash = NULL; line[0] && (slash = strrchr(line, '/')); *slash = '\0')
        limit = fmin(limit, read_limit(line + 3, file));
    return limit;
}

uint64_t machine_cores(void) {
    cpu_set_t allowed;
    const double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    const double version_1 = read_limit("/cpu", "cpu.cfs_quota_us") / read_limit("/cpu", "cpu.cfs_period_us");
    return (uint64_t)ceil(fmin(cores, fmin(tightest_limit("cpu.max"), version_1)));
}

uint64_t machine_memory(void) {
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    return (uint64_t)fmin(physical, fmin(tightest_limit("memory.max"), read_limit("/memory", "memory.limit_in_bytes")));
}

unsigned machine_raise_connection_limit(void) {
    enum { MOST_FILES = 32768, OWN_FILES = 20 };
    struct rlimit files = {1024, 1024};
    (void)getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max < MOST_FILES ? files.rlim_max : MOST_FILES;
    (void)setrlimit(RLIMIT_NOFILE, &files);
    /* Where there are files to spare, each connection may also have one for a large body. */
    return (unsigned)(files.rlim_cur >= 4096 ? files.rlim_cur / 2 : files.rlim_cur - OWN_FILES);
}

double machine_now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}
