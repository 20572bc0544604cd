/* For every N, fails the Nth allocation or file call of a request. Each run must end in the right reply or a clean
 * error, with nothing leaked, and with the store in its old or its new state. */
#include "catenc/memory.h"
#include "fault/inject.h"
#include "support/check.h"
#include "support/library.h"
#include "support/service.h"

#include <stdio.h>

#define RECORDS                                                                                                       \
    "\"records\":[{\"c\":\"a\",\"d\":\"x|y\",\"n\":1.5,\"y\":1},{\"c\":\"b\",\"d\":\"e\\u0301\",\"n\":NaN,\"y\":0},{" \
    "\"C\":12345678901234567890,\"n\":3,\"y\":1},{\"c\":\"a\",\"d\":\"y\",\"n\":4,\"y\":0}]"
#define FEATURES                                                                                                       \
    "\"target\":\"y\",\"missing_values\":[\"?\"],\"features\":[{\"column\":\"c\",\"encoder\":\"dummy\",\"min_count\":" \
    "2,\"order\":\"appearance\"},{\"cross\":[\"c\",\"d\"],\"encoder\":\"target\"},{\"column\":\"d\",\"encoder\":"      \
    "\"multi_hot\"},{\"column\":\"n\",\"encoder\":\"catboost\",\"bins\":[2]},{\"column\":\"c\",\"encoder\":"           \
    "\"lookup\",\"mapping\":{\"a\":1}},{\"column\":\"d\",\"encoder\":\"hashing\",\"buckets\":2}]"

static const char first_fit[] = "{" FEATURES "," RECORDS "}",
                  second_fit[] = "{" FEATURES ",\"encoder\":\"auto\",\"weight\":\"y\"," RECORDS "}";
static const char auto_fit[] = "{\"target\":\"y\"," RECORDS "}",
                  csv[] = "Title\n\nc;d;n;y\na;x;1,5;1\nz;y;2,25;0\nz;x;1.000;1\n";
static char exported[1 << 14];
static long faults_injected;

static test_request scenarios[] = {
    {"POST", "/v1/models/new/fit", .body = auto_fit},
    {"POST", "/v1/models/new/fit", .body = csv},
    {"POST", "/v1/models/m/fit_transform", first_fit, .new_version = true},
    {"POST", "/v1/models/m/fit", .body = second_fit},
    {"POST", "/v1/models/m@2/partial_fit", .body = csv},
    {"POST", "/v1/models/new/merge", .body = "{\"models\":[\"m@1\",\"m@1\"]}"},
    {"POST", "/v1/models/m/import", exported, .new_version = true},
    {"PUT", "/v1/models/m/aliases/prod", .body = "{\"version\":2}"},
    {"DELETE", "/v1/models/m/aliases/prod", .body = NULL},
    {"DELETE", "/v1/models/m@2", .body = NULL},
    {"DELETE", "/v1/models/m", .body = NULL},
    {"POST", "/v1/models/m@prod/transform", .body = csv},
    {"POST", "/v1/suggest", .body = auto_fit},
    {"GET", "/v1/models/m@1/export", .body = NULL},
    {"GET", "/v1/models/m/versions", .body = NULL},
};

static void start(test_service *server) {
    catenc_buffer file = {0};
    test_service_open(server);
    assert_int_equal(test_service_call(server, (test_request){"POST", "/v1/models/m/fit", .body = first_fit}, NULL),
                     CATENC_OK);
    assert_int_equal(
        test_service_call(server, (test_request){"POST", "/v1/models/m/fit", second_fit, .new_version = true}, NULL),
        CATENC_OK);
    assert_int_equal(
        test_service_call(server, (test_request){"PUT", "/v1/models/m/aliases/prod", .body = "{\"version\":1}"}, NULL),
        CATENC_OK);
    assert_int_equal(test_service_call(server, (test_request){"GET", "/v1/models/m@1/export", .body = NULL}, &file),
                     CATENC_OK);
    (void)snprintf(exported, sizeof exported, "%.*s", (int)text_in(&file).length, text_in(&file).data);
    catenc_buffer_free(&file);
    test_service_restart(server);
}

/* Everything that a restarted server would serve. */
static void snapshot(catenc_buffer *out, test_service *server) {
    static const char *const refs[] = {"m", "m@1", "m@2", "m@3", "m@prod", "new"};
    test_service_restart(server);
    for (size_t i = 0; i < CATENC_COUNT(refs); i++) {
        char path[64];
        (void)snprintf(path, sizeof path, "/v1/models/%s/export", refs[i]);
        const catenc_status status = test_service_call(server, (test_request){"GET", path, .body = NULL}, out);
        assert_true(status == CATENC_OK || status == CATENC_NOT_FOUND);
        catenc_buffer_put(out, "\n");
    }
}

static void blank_times(catenc_text reply) {
    static const char key[] = "\"created\":\"";
    for (char *at = (char *)reply.data;
         (at = memmem(at, (size_t)(reply.data + reply.length - at), key, sizeof key - 1));)
        memset(at += sizeof key - 1, '0', CATENC_TIME_SIZE - 1);
}

typedef struct {
    catenc_buffer reply, state;
    catenc_status status;
    bool fired;
} outcome;

static void run_once(outcome *out, test_request asked, fault_kind kind, long skipped, bool lasting) {
    test_service server;
    *out = (outcome){.reply = {0}};
    /* The test's own buffers get their memory first, so that they neither fail nor count as a leak. */
    catenc_buffer_reserve(&out->reply, 1 << 15);
    catenc_buffer_reserve(&out->state, 1 << 17);
    const long allocations = fault_live_allocations();
    const int files = fault_open_files();
    start(&server);
    fault_arm(kind, skipped, lasting);
    out->status = test_service_call(&server, asked, &out->reply);
    out->fired = fault_disarm();
    snapshot(&out->state, &server);
    test_service_close(&server);
    assert_int_equal(fault_live_allocations(), allocations);
    assert_int_equal(fault_open_files(), files);
    assert_int_equal(catenc_memory_used(), 0);
    blank_times((catenc_text){out->reply.data, out->reply.length});
}

static bool same(const catenc_buffer *a, const catenc_buffer *b) {
    return catenc_text_equal((catenc_text){a->data, a->length}, (catenc_text){b->data, b->length});
}

static void free_outcome(outcome *result) {
    catenc_buffer_free(&result->reply);
    catenc_buffer_free(&result->state);
}

static void check_outcome(const outcome *got, const outcome *before, const outcome *after, fault_kind kind,
                          long skipped) {
    const bool is_clean_error =
        got->status == CATENC_BUSY ||
        (kind == FAULT_FILE_CALL && (got->status == CATENC_STORAGE_FULL || got->status == CATENC_INTERNAL));
    /* Only a failed sync of the last rename leaves the new state behind an error. */
    const bool may_be_new = got->status == CATENC_INTERNAL;
    if (got->status == CATENC_OK ? !same(&got->reply, &after->reply) || !same(&got->state, &after->state)
                                 : !is_clean_error || !(same(&got->state, &before->state) ||
                                                        (may_be_new && same(&got->state, &after->state))))
        fail_msg("failing %s %ld gave status %d and %.*s", kind == FAULT_ALLOCATION ? "allocation" : "file call",
                 skipped, got->status, (int)got->reply.length, got->reply.data);
}

static void test_scenario(void **state) {
    const test_request asked = *(test_request *)*state;
    outcome before, after, got;
    run_once(&before, (test_request){"GET", "/healthz", .body = NULL}, FAULT_NONE, 0, false);
    run_once(&after, asked, FAULT_NONE, 0, false);
    assert_int_equal(after.status, CATENC_OK);
    for (int round = 0; round < 3; round++) {
        const fault_kind kind = round == 0 ? FAULT_ALLOCATION : FAULT_FILE_CALL;
        got.fired = true;
        for (long skipped = 0; got.fired; skipped++) {
            run_once(&got, asked, kind, skipped, round == 2);
            check_outcome(&got, &before, &after, kind, skipped);
            faults_injected += got.fired;
            free_outcome(&got);
        }
    }
    free_outcome(&before);
    free_outcome(&after);
}

/* kill -9 cannot reveal a missing fsync, so the order itself is checked. */
static void test_order_of_write_fsync_and_rename(void **state) {
#define DURABLE(file) "write(file) fsync(file) rename(" file ") fsync(folder) "
    static const struct {
        test_request asked;
        const char *trace;
    } cases[] = {{{"POST", "/v1/models/new/fit", .body = auto_fit},
                  "fsync(folder) " DURABLE("index.json") DURABLE("1.json") DURABLE("index.json")},
                 {{"POST", "/v1/models/m/fit", auto_fit, .new_version = true}, DURABLE("3.json") DURABLE("index.json")},
                 {{"POST", "/v1/models/m/fit", .body = auto_fit}, "fsync(folder) "},
                 {{"PUT", "/v1/models/m/aliases/prod", .body = "{\"version\":2}"}, DURABLE("index.json")},
                 {{"DELETE", "/v1/models/m@1", .body = NULL}, DURABLE("index.json") "unlink(1.json) "}};
    test_service server;
    (void)state;
    start(&server);
    for (size_t i = 0; i < CATENC_COUNT(cases); i++) {
        fault_arm(FAULT_NONE, 0, false);
        assert_int_equal(test_service_call(&server, cases[i].asked, NULL), CATENC_OK);
        assert_string_equal(fault_trace(), cases[i].trace);
    }
    test_service_close(&server);
}

int main(void) {
    struct CMUnitTest tests[CATENC_COUNT(scenarios) + 1] = {cmocka_unit_test(test_order_of_write_fsync_and_rename)};
    for (size_t i = 0; i < CATENC_COUNT(scenarios); i++)
        tests[i + 1] = (struct CMUnitTest){scenarios[i].path, test_scenario, .initial_state = &scenarios[i]};
    const int failed = cmocka_run_group_tests_name("faults", tests, NULL, NULL);
    printf("%ld faults injected\n", faults_injected);
    return failed;
}
