/* Threads for work that would hold up an HTTP thread's other connections.
 *
 * Jobs queue in four lanes, so that no small one waits behind a large one, nor a transform behind a fit. */
#pragma once

#include "request.h"

enum { LANE_COUNT = 4 };

/* `finished` is called on the job's thread, and hands the request back. */
void jobs_start(size_t threads, void (*finished)(request *call));

/* CATENC_BUSY if its lane is full. */
catenc_status jobs_submit(request *call);

/* Runs what is queued, and ends the threads. */
void jobs_stop(void);

typedef struct {
    const char *lane;
    size_t queued, running;
} lane_figures;

lane_figures jobs_figures(size_t index);
