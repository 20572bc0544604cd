/* The server's dispatcher and a real store, without sockets or threads. */
#pragma once

#include "dispatch.h"

typedef struct {
    service app;
    char folder[64];
} test_service;

/* On a new temporary folder, which closing removes. */
void test_service_open(test_service *out);
void test_service_close(test_service *self);

/* Empties the caches, as a restart does. */
void test_service_restart(test_service *self);

typedef struct {
    const char *method, *path, *body;
    const char *authorization;
    bool new_version;
} test_request;

/* Runs a request as a job would. A reply is appended to `reply` if that is not NULL. */
catenc_status test_service_call(test_service *self, test_request asked, catenc_buffer *reply);
