/* The server's own address: listening on it, and asking it whether it is ready. */
#pragma once

#include "config.h"

typedef struct {
    int socket;
    bool on_loopback;
    char url[128];
} listener;

/* Refuses an address beyond loopback unless there is a key or --no-auth. */
catenc_status network_listen(listener *out, const config *settings, catenc_error *error);

catenc_status network_check_ready(const config *settings, catenc_error *error);
