#include "support/service.h"

#include "admit.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

void test_service_restart(test_service *self) {
    catenc_error error;
    catenc_store_close(self->app.store);
    if (catenc_store_open(&self->app.store, self->folder, false, &error) != CATENC_OK)
        abort();
}

void test_service_open(test_service *out) {
    *out = (test_service){.app.settings.max_body = 1 << 30};
    /* Memory makes thousands of fsyncs quick; their order is tested, not their effect. */
    (void)snprintf(out->folder, sizeof out->folder, "%s/catenc-test-XXXXXX",
                   access("/dev/shm", W_OK) == 0 ? "/dev/shm" : "/tmp");
    if (!mkdtemp(out->folder))
        abort();
    test_service_restart(out);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk) {
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

void test_service_close(test_service *self) {
    catenc_store_close(self->app.store);
    nftw(self->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

catenc_status test_service_call(test_service *self, test_request asked, catenc_buffer *reply) {
    char path[256];
    request call = {&self->app,
                    .socket = -1,
                    .may_wait = true,
                    .headers[HEADER_AUTHORIZATION] = asked.authorization,
                    .parameters = {{"new_version", "true"}},
                    .parameter_count = asked.new_version};
    (void)snprintf(path, sizeof path, "%s", asked.path);
    CATENC_TRY(admit_request(&call, asked.method, path));
    catenc_buffer_put(&call.body, asked.body ? asked.body : "");
    dispatch_run(&call);
    if (reply)
        catenc_buffer_append(reply, &call.reply);
    catenc_buffer_free(&call.reply);
    return call.outcome;
}
