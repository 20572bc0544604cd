/* Closes connections that make too little progress. libmicrohttpd's own timeout measures only idleness, so a client
 * that sends a byte now and then would keep its connection for ever. */
#pragma once

#include <stddef.h>

typedef struct watched watched;

/* NULL when memory runs out; the other calls take that. */
watched *watchdog_add(int socket, double deadline);
void watchdog_remove(watched *connection);

void watchdog_set_deadline(watched *connection, double deadline);

/* Moves the deadline on by the time that these bytes have earned, up to `latest`. */
void watchdog_credit(watched *connection, size_t bytes, double latest);

void watchdog_sweep(double now);
size_t watchdog_connections(void);
