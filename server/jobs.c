#include "jobs.h"

#include "catenc/memory.h"
#include "dispatch.h"

#include <malloc.h>
#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MOST_WORKERS = 256, LARGE_JOB_NICENESS = 5 };

typedef struct {
    const char *name;
    size_t most_queued;
    bool is_large, fits;
    pthread_cond_t has_work;
    request *first, *last;
    size_t queued, running, worker_count;
    pthread_t workers[MOST_WORKERS];
} lane;

/* One lock guards every lane: it is taken once for each job, never for each record. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool stopping;
static size_t workers_per_lane;
static void (*hand_back)(request *call);

/* Every connection may ask for a model that is not loaded yet, so the first lane is long. */
static lane lanes[LANE_COUNT] = {
    {"small_read", 16384, false, false, .has_work = PTHREAD_COND_INITIALIZER},
    {"large_read", 128, true, false, .has_work = PTHREAD_COND_INITIALIZER},
    {"small_write", 256, false, true, .has_work = PTHREAD_COND_INITIALIZER},
    {"large_write", 32, true, true, .has_work = PTHREAD_COND_INITIALIZER},
};

void jobs_start(size_t threads, void (*finished)(request *call)) {
    workers_per_lane = threads < 2 ? 2 : threads < MOST_WORKERS ? threads : MOST_WORKERS;
    hand_back = finished;
}

static void run(const lane *own, request *call) {
    call->may_wait = true;
    if (own->is_large && request_is_cancelled(call)) {
        call->outcome = CATENC_FAIL_CANCELLED(&call->error);
        return;
    }
    catenc_memory_begin_job();
    dispatch_run(call);
    catenc_memory_end_job();
    if (own->is_large && own->fits)
        malloc_trim(0);
}

static void *work(void *context) {
    lane *own = context;
    /* Small requests get the core first. */
    if (own->is_large)
        (void)setpriority(PRIO_PROCESS, (id_t)gettid(), getpriority(PRIO_PROCESS, 0) + LARGE_JOB_NICENESS);
    pthread_mutex_lock(&lock);
    while (own->first || !stopping) {
        request *call = own->first;
        if (!call) {
            pthread_cond_wait(&own->has_work, &lock);
            continue;
        }
        own->first = call->next_job;
        own->queued--;
        own->running++;
        pthread_mutex_unlock(&lock);
        run(own, call);
        hand_back(call);
        pthread_mutex_lock(&lock);
        own->running--;
    }
    pthread_mutex_unlock(&lock);
    return NULL;
}

catenc_status jobs_submit(request *call) {
    lane *chosen = &lanes[2 * (call->route->work == RUNS_FITTING) + dispatch_is_large(call)];
    pthread_mutex_lock(&lock);
    const bool all_busy = chosen->queued + chosen->running >= chosen->worker_count;
    if (!stopping && all_busy && chosen->worker_count < workers_per_lane)
        chosen->worker_count += pthread_create(&chosen->workers[chosen->worker_count], NULL, work, chosen) == 0;
    const bool accepted = !stopping && chosen->queued < chosen->most_queued && chosen->worker_count > 0;
    if (accepted) {
        call->next_job = NULL;
        *(chosen->first ? &chosen->last->next_job : &chosen->first) = call;
        chosen->last = call;
        chosen->queued++;
        pthread_cond_signal(&chosen->has_work);
    }
    pthread_mutex_unlock(&lock);
    if (!accepted)
        return CATENC_FAIL(&call->error, CATENC_BUSY, "Too many requests are waiting: try again shortly.");
    return CATENC_OK;
}

void jobs_stop(void) {
    pthread_mutex_lock(&lock);
    stopping = true;
    for (size_t i = 0; i < LANE_COUNT; i++)
        pthread_cond_broadcast(&lanes[i].has_work);
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < LANE_COUNT; i++)
        for (size_t worker = 0; worker < lanes[i].worker_count; worker++)
            pthread_join(lanes[i].workers[worker], NULL);
}

lane_figures jobs_figures(size_t index) {
    pthread_mutex_lock(&lock);
    const lane_figures figures = {lanes[index].name, lanes[index].queued, lanes[index].running};
    pthread_mutex_unlock(&lock);
    return figures;
}
