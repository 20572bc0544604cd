#include "watchdog.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/queue.h>
#include <sys/socket.h>

#define SLOWEST_BYTES_PER_SECOND 500.0

struct watched {
    LIST_ENTRY(watched) link;
    int socket;
    _Atomic double deadline;
};

/* The lock also keeps a socket open while it is being shut down: removal comes before the close. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, watched) connections;
static atomic_size_t connection_count;

watched *watchdog_add(int socket, double deadline) {
    watched *connection = malloc(sizeof *connection);
    if (!connection)
        return NULL;
    connection->socket = socket;
    atomic_init(&connection->deadline, deadline);
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&connections, connection, link);
    connection_count++;
    pthread_mutex_unlock(&lock);
    return connection;
}

void watchdog_remove(watched *connection) {
    if (!connection)
        return;
    pthread_mutex_lock(&lock);
    LIST_REMOVE(connection, link);
    connection_count--;
    pthread_mutex_unlock(&lock);
    free(connection);
}

void watchdog_set_deadline(watched *connection, double deadline) {
    if (connection)
        atomic_store_explicit(&connection->deadline, deadline, memory_order_relaxed);
}

void watchdog_credit(watched *connection, size_t bytes, double latest) {
    if (connection)
        watchdog_set_deadline(connection,
                              fmin(connection->deadline + (double)bytes / SLOWEST_BYTES_PER_SECOND, latest));
}

void watchdog_sweep(double now) {
    pthread_mutex_lock(&lock);
    for (watched *connection = LIST_FIRST(&connections); connection; connection = LIST_NEXT(connection, link))
        if (connection->deadline < now)
            shutdown(connection->socket, SHUT_RDWR);
    pthread_mutex_unlock(&lock);
}

size_t watchdog_connections(void) {
    return connection_count;
}
