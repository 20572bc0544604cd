/* libmicrohttpd: connections in, replies out. */
#pragma once

#include "request.h"

/* Serves on a socket that is listening. NULL on failure. */
struct MHD_Daemon *http_start(service *app, int listener);

/* Stops accepting, finishes the requests in flight, and stops. */
void http_stop(struct MHD_Daemon *daemon, service *app, int listener);
