/* The route table. Whatever holds for a route is a column here, and is checked once, by the dispatcher. */
#pragma once

#include "request.h"

typedef enum { ACCESS_OPEN, ACCESS_READ, ACCESS_WRITE } route_access;

typedef enum {
    RUNS_INLINE,  /* on the HTTP thread, unless the body or the reply is large or the model must be loaded */
    RUNS_READING, /* as a job that only reads */
    RUNS_FITTING, /* as a job that fits or writes */
} route_work;

typedef struct route {
    const char *method;
    const char *path; /* {name}, {ref}, {version}, {alias} and {file} each stand for one segment */
    catenc_status (*handle)(request *call);
    route_access access;
    route_work work;
    const char *const *parameters; /* that it takes in the query; ends with NULL */
    bool takes_spec;               /* and the keys of the fit spec too */
} route;

enum { MOST_ROUTES = 48 };
extern const route routes[];
extern const size_t route_count;
