/* What must hold for every row of the route table. */
#include "access.h"
#include "base/json_parse.h"
#include "handlers.h"
#include "support/check.h"
#include "support/library.h"
#include "support/service.h"

#include <ctype.h>

static catenc_status call_route(test_service *server, const route *each, const char *authorization) {
    char path[128], *out = path;
    for (const char *at = each->path; *at; at++) {
        *out++ = (char)(*at == '{' ? 'a' : *at);
        at = *at == '{' ? strchr(at, '}') : at;
    }
    *out = '\0';
    return test_service_call(server, (test_request){each->method, path, "{}", .authorization = authorization}, NULL);
}

static bool is_admitted(catenc_status status) {
    return status != CATENC_UNAUTHORIZED && status != CATENC_FORBIDDEN && status != CATENC_READ_ONLY &&
           status != CATENC_METHOD_NOT_ALLOWED;
}

static void test_each_route_asks_for_its_key(void **state) {
    static const char *const wrong[] = {NULL, "Bearer ", "Bearer al", "Bearer all!", "Basic all", "all"};
    test_service server;
    (void)state;
    test_service_open(&server);
    access_key_from(&server.app.settings.api_key, "all");
    access_key_from(&server.app.settings.read_key, "read");
    for (const route *each = routes; each < routes + route_count; each++) {
        for (size_t i = 0; i < CATENC_COUNT(wrong); i++)
            assert_int_equal(call_route(&server, each, wrong[i]) == CATENC_UNAUTHORIZED, each->access != ACCESS_OPEN);
        const catenc_status reading = call_route(&server, each, "Bearer read");
        assert_true(each->access == ACCESS_WRITE ? reading == CATENC_FORBIDDEN : is_admitted(reading));
        assert_true(is_admitted(call_route(&server, each, "bearer all")));
        server.app.settings.read_only = true;
        assert_int_equal(call_route(&server, each, "Bearer all") == CATENC_READ_ONLY, each->access == ACCESS_WRITE);
        server.app.settings.read_only = false;
    }
    test_service_close(&server);
}

/* Stated apart from the table, so that a wrong entry there fails here. */
static void test_access_follows_from_what_a_route_does(void **state) {
    (void)state;
    for (const route *each = routes; each < routes + route_count; each++) {
        const char *last = strrchr(each->path, '/');
        const bool writes = strstr("PUT DELETE", each->method) || strstr(last, "fit") || strstr(last, "merge") ||
                            strstr(last, "import");
        const bool is_open =
            strstr(each->path, "/health") || strstr("/readyz /ping /openapi.json /console/{file}", each->path);
        assert_int_equal(each->access, writes ? ACCESS_WRITE : is_open ? ACCESS_OPEN : ACCESS_READ);
    }
}

static bool documents_parameter(const cJSON *operation, const char *name) {
    const cJSON *parameter = NULL;
    cJSON_ArrayForEach (parameter, json_member(operation, "parameters")) {
        if (strcmp(strrchr(json_member(parameter, "$ref")->valuestring, '/') + 1, name) == 0)
            return true;
    }
    return false;
}

static void check_operation(const cJSON *paths, const route *each) {
    char method[8] = "";
    size_t parameters = 0;
    for (size_t i = 0; each->method[i]; i++)
        method[i] = (char)tolower(each->method[i]);
    const cJSON *operation = json_member(json_member(paths, each->path), method);
    if (!operation)
        fail_msg("openapi.json lacks %s %s", each->method, each->path);
    assert_int_equal(json_member(operation, "security") != NULL, each->access == ACCESS_OPEN);
    for (; each->parameters[parameters]; parameters++)
        assert_true(documents_parameter(operation, each->parameters[parameters]));
    for (size_t key = 0; each->takes_spec && catenc_fit_key(key); key++, parameters++)
        assert_true(documents_parameter(operation, catenc_fit_key(key)));
    for (const char *at = each->path; *at; at++)
        parameters += *at == '{';
    assert_int_equal(cJSON_GetArraySize(json_member(operation, "parameters")), parameters);
}

static void test_openapi_has_exactly_the_routes(void **state) {
    request call = {0};
    arena scratch = {0};
    catenc_error error;
    const cJSON *document = NULL, *path = NULL;
    int operations = 0;
    (void)state;
    handle_openapi(&call);
    assert_ok(json_parse_all(&document, text_in(&call.reply), &scratch, &error));
    for (const route *each = routes; each < routes + route_count; each++)
        check_operation(json_member(document, "paths"), each);
    cJSON_ArrayForEach (path, json_member(document, "paths")) {
        operations += cJSON_GetArraySize(path);
    }
    assert_int_equal(operations, route_count);
    arena_free(&scratch);
    catenc_buffer_free(&call.reply);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_each_route_asks_for_its_key),
                                       cmocka_unit_test(test_access_follows_from_what_a_route_does),
                                       cmocka_unit_test(test_openapi_has_exactly_the_routes)};
    return cmocka_run_group_tests_name("routes", tests, NULL, NULL);
}
