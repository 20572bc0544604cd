#include "catenc/memory.h"
#include "http.h"
#include "log.h"
#include "machine.h"
#include "network.h"
#include "watchdog.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>

/* Call before any thread starts, so that all inherit the mask and only the main thread takes these signals. */
static sigset_t block_stop_signals(void) {
    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGTERM);
    sigaddset(&stop, SIGINT);
    sigprocmask(SIG_BLOCK, &stop, NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN); /* the write fails instead, as on a full disk */
    return stop;
}

/* Bodies of up to 16 MiB stay in memory, and come and go all the time: reusing their pages saves a fault for each. */
static void tune_allocator(void) {
    mallopt(M_MMAP_THRESHOLD, 17 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
}

static catenc_status serve(service *app, catenc_error *error) {
    const config *settings = &app->settings;
    const sigset_t stop = block_stop_signals();
    listener bound;
    tune_allocator();
    catenc_memory_set_limit(settings->max_memory);
    CATENC_TRY(network_listen(&bound, settings, error));
    CATENC_TRY(catenc_store_open(&app->store, settings->data_dir, settings->read_only, error));
    app->on_loopback = bound.on_loopback;
    struct MHD_Daemon *daemon = http_start(app, bound.socket);
    if (!daemon)
        return CATENC_FAIL(error, CATENC_INTERNAL, "Cannot start the HTTP threads.");
    log_event("listening", bound.url);
    while (sigtimedwait(&stop, NULL, &(struct timespec){.tv_sec = 1}) < 0)
        watchdog_sweep(machine_now());
    log_event("stopping", NULL);
    http_stop(daemon, app, bound.socket);
    return CATENC_OK;
}

static catenc_status run(service *app, catenc_error *error) {
    switch (app->settings.command) {
    case COMMAND_HELP:
        config_print_help();
        return CATENC_OK;
    case COMMAND_VERSION:
        puts("catenc " CATENC_VERSION);
        return CATENC_OK;
    case COMMAND_HEALTH:
        return network_check_ready(&app->settings, error);
    default:
        return serve(app, error);
    }
}

int main(int argument_count, char **arguments) {
    static service app;
    catenc_error error;
    catenc_status status = config_read(&app.settings, argument_count, arguments, &error);
    if (status == CATENC_OK)
        status = run(&app, &error);
    catenc_store_close(app.store);
    if (status != CATENC_OK)
        (void)fprintf(stderr, "catenc: %s\n", error.message);
    return status == CATENC_OK ? 0 : status == CATENC_INVALID_SPEC ? 2 : 1;
}
