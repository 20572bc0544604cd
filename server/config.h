/* Flags, their environment twins, and the keys. */
#pragma once

#include "catenc/store.h"

#define CATENC_VERSION "0.1.0"

enum { KEY_DIGEST_SIZE = 32 };

/* Only a key's digest is kept, so that comparing takes the same time whatever is sent. */
typedef struct {
    bool set;
    uint8_t digest[KEY_DIGEST_SIZE];
} access_key;

typedef struct {
    enum { COMMAND_SERVE, COMMAND_HEALTH, COMMAND_HELP, COMMAND_VERSION } command;
    const char *host, *data_dir;
    uint64_t port, threads, max_body, max_memory, timeout;
    bool read_only, no_auth;
    catenc_ref default_model; /* its name is empty if there is none */
    access_key api_key, read_key;
} config;

catenc_status config_read(config *out, int argument_count, char **arguments, catenc_error *error);
void config_print_help(void);
