/* From a method and path to a route, before any of the body is read. */
#pragma once

#include "request.h"

/* Finds the route and checks access, names and parameters. Decodes `path` in place. */
catenc_status admit_request(request *call, const char *method, char *path);

/* Undoes percent-encoding in place. False if the result is not UTF-8 without NUL. */
bool url_decode(char *text);
