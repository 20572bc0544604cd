/* One request, from its headers to its reply. One thread at a time owns it: its connection's, or a job's. */
#pragma once

#include "catenc/fit.h"
#include "catenc/json.h"
#include "config.h"

#include <stdatomic.h>

typedef struct {
    config settings;
    catenc_store *store;
    bool on_loopback;
    atomic_bool draining, aborting;
    atomic_size_t in_flight;
} service;

typedef enum {
    HEADER_CONTENT_TYPE,
    HEADER_CONTENT_LENGTH,
    HEADER_HOST,
    HEADER_AUTHORIZATION,
    HEADER_ORIGIN,
    HEADER_EXPECT,
    HEADER_CONTENT_ENCODING,
    HEADER_TRANSFER_ENCODING,
    HEADER_INFERENCE_LENGTH,
    HEADER_COUNT
} request_header;

enum { MOST_PARAMETERS = 24, MOST_REPLY_HEADERS = 4 };

typedef struct request {
    service *app;
    const struct route *route; /* NULL if none matches */
    struct MHD_Connection *connection;
    int socket;
    double started;

    /* What was asked. The texts belong to the connection. */
    const char *headers[HEADER_COUNT];
    catenc_parameter parameters[MOST_PARAMETERS];
    size_t parameter_count;
    catenc_ref ref;
    bool ref_has_suffix;
    catenc_text item; /* the {alias} or {file} of the path */
    catenc_buffer body;
    uint64_t received;

    /* Handling. The dispatcher frees what a handler leaves here. */
    enum { STAGE_RECEIVING, STAGE_IN_JOB, STAGE_REPLYING } stage;
    bool may_wait, outgrew_inline_reply;
    bool body_is_decoded;
    catenc_bytes text; /* the body, once it is decoded */
    catenc_reader *reader;
    const catenc_loaded *loaded;
    catenc_model *made;
    catenc_buffer scratch;
    struct request *next_job;

    /* The reply. */
    catenc_status outcome;
    unsigned status;
    uint64_t version; /* that was written, for the log */
    const char *content_type;
    catenc_buffer reply;
    size_t reply_header_count;
    struct {
        const char *name;
        char value[160];
    } reply_headers[MOST_REPLY_HEADERS];
    catenc_error error;
} request;

/* A query parameter's value, or NULL. */
const char *request_parameter(const request *call, const char *name);

/* Sets call->loaded to the version that call->ref means. */
catenc_status request_load_model(request *call);

/* Whether the client has gone, or the server can wait no longer. */
bool request_is_cancelled(void *call);
