/* Routes that make a model. Each finishes its reply before it commits, so that a refusal changes nothing. */
#include "dispatch.h"
#include "handlers.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

enum { MOST_MERGED = 10000 };

static catenc_status begin_commit(catenc_commit *out, request *call) {
    const char *wanted = request_parameter(call, "new_version");
    *out = (catenc_commit){.may_replace = wanted && (strcasecmp(wanted, "true") == 0 || strcmp(wanted, "1") == 0)};
    memcpy(out->version.name, call->ref.name, sizeof out->version.name);
    if (wanted && !out->may_replace && strcasecmp(wanted, "false") != 0 && strcmp(wanted, "0") != 0)
        return CATENC_FAIL(&call->error, CATENC_INVALID_SPEC, "\"new_version\" must be true or false.");
    return CATENC_OK;
}

/* Stores the model file that call->scratch holds. */
static catenc_status commit_file(request *call, catenc_commit *commit) {
    if (dispatch_is_large(call) && request_is_cancelled(call))
        return CATENC_FAIL_CANCELLED(&call->error);
    CATENC_TRY(catenc_buffer_view(&commit->file, &call->scratch, &call->error));
    CATENC_TRY(catenc_store_commit(call->app->store, commit, &call->error));
    call->status = commit->is_new ? 201 : 200;
    call->version = commit->version.number;
    reply_add_header(call, "Location", "/v1/models/%s@%" PRIu64, call->ref.name, call->version);
    return CATENC_OK;
}

static catenc_status commit_model(request *call, catenc_commit *commit) {
    catenc_buffer_free(&call->scratch);
    CATENC_TRY(catenc_model_write(&call->scratch, &commit->version, call->made, &call->error));
    return commit_file(call, commit);
}

/* call->scratch holds auto's reasons, if there are any. */
static catenc_status commit_and_describe(request *call, catenc_commit *commit) {
    CATENC_TRY(reply_begin_description(call, call->made, &call->scratch));
    CATENC_TRY(commit_model(call, commit));
    reply_finish_description(call, &commit->version);
    return CATENC_OK;
}

typedef struct {
    catenc_fit_request asked;
    catenc_parameter spec_keys[MOST_PARAMETERS];
} fit_input;

static catenc_status open_fit_input(fit_input *out, request *call) {
    CATENC_TRY(body_open_records(call));
    out->asked = (catenc_fit_request){call->reader, out->spec_keys, 0, &call->scratch};
    for (size_t key = 0; catenc_fit_key(key); key++) {
        const char *value = request_parameter(call, catenc_fit_key(key));
        if (value)
            out->spec_keys[out->asked.parameter_count++] = (catenc_parameter){catenc_fit_key(key), value};
    }
    return CATENC_OK;
}

catenc_status handle_fit(request *call) {
    catenc_commit commit;
    fit_input input;
    CATENC_TRY(begin_commit(&commit, call));
    CATENC_TRY(open_fit_input(&input, call));
    CATENC_TRY(catenc_fit(&call->made, NULL, &input.asked, &call->error));
    return commit_and_describe(call, &commit);
}

catenc_status handle_fit_transform(request *call) {
    catenc_commit commit;
    catenc_output output;
    fit_input input;
    CATENC_TRY(begin_commit(&commit, call));
    CATENC_TRY(reply_begin_output(&output, call));
    CATENC_TRY(open_fit_input(&input, call));
    CATENC_TRY(catenc_fit(&call->made, &output, &input.asked, &call->error));
    CATENC_TRY(commit_model(call, &commit));
    return reply_finish_output(call, &output, &commit.version);
}

catenc_status handle_partial_fit(request *call) {
    catenc_commit commit;
    fit_input input;
    if (!call->ref.numbered)
        return CATENC_FAIL(
            &call->error, CATENC_INVALID_NAME,
            "partial_fit needs the number of the version to extend, as in %s@1, so that a retry counts no row twice.",
            call->ref.name);
    CATENC_TRY(begin_commit(&commit, call));
    commit.extends = call->ref.number;
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(open_fit_input(&input, call));
    CATENC_TRY(catenc_partial_fit(&call->made, call->loaded->model, &input.asked, &call->error));
    return commit_and_describe(call, &commit);
}

typedef struct {
    request *call;
    catenc_merge_part *parts;
    const catenc_loaded **held;
    size_t count;
} merge_input;

static catenc_status load_parts(const cJSON *body, void *context, catenc_error *error) {
    merge_input *input = context;
    const cJSON *list = cJSON_IsObject(body) ? body->child : NULL, *item = NULL;
    if (!list || list->next || strcmp(list->string, "models") != 0 || !cJSON_IsArray(list) || !list->child)
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "The body must list the versions in \"models\", as in {\"models\": [\"a@1\", \"b@4\"]}.");
    const size_t count = (size_t)cJSON_GetArraySize(list);
    if (count > MOST_MERGED)
        return CATENC_FAIL(error, CATENC_LIMIT_EXCEEDED,
                           "There are more models than the limit of 10,000: merge them in rounds.");
    input->parts = calloc(count, sizeof *input->parts);
    input->held = calloc(count, sizeof(const catenc_loaded *));
    if (!input->parts || !input->held)
        return CATENC_FAIL(error, CATENC_BUSY, "The system is out of memory: try again shortly.");
    cJSON_ArrayForEach (item, list) {
        catenc_ref ref = {.numbered = false};
        const catenc_loaded **loaded = &input->held[input->count];
        if (cJSON_IsString(item))
            CATENC_TRY(catenc_ref_parse(&ref, catenc_text_of(item->valuestring), error));
        if (!ref.numbered)
            return CATENC_FAIL(
                error, CATENC_INVALID_SPEC,
                "Give each model with its version number, as in \"a@1\", so that a retry merges the same rows.");
        CATENC_TRY(catenc_store_acquire(loaded, input->call->app->store, &ref, true, error));
        input->parts[input->count++] = (catenc_merge_part){(*loaded)->model, &(*loaded)->version};
    }
    return CATENC_OK;
}

static catenc_status merge(request *call, merge_input *input) {
    catenc_commit commit;
    CATENC_TRY(begin_commit(&commit, call));
    CATENC_TRY(body_read_json(call, load_parts, input));
    CATENC_TRY(catenc_merge(&call->made, input->parts, input->count, &call->error));
    return commit_and_describe(call, &commit);
}

catenc_status handle_merge(request *call) {
    merge_input input = {.call = call};
    const catenc_status status = merge(call, &input);
    for (size_t i = 0; i < input.count; i++)
        catenc_store_release(call->app->store, input.held[i]);
    free(input.parts);
    free(input.held);
    return status;
}

catenc_status handle_import(request *call) {
    catenc_commit commit;
    catenc_input input;
    CATENC_TRY(begin_commit(&commit, call));
    CATENC_TRY(body_input(&input, call, true));
    CATENC_TRY(catenc_model_import(&call->made, &call->scratch, &commit.version, input.bytes, &call->error));
    CATENC_TRY(reply_begin_description(call, call->made, NULL));
    CATENC_TRY(commit_file(call, &commit));
    reply_finish_description(call, &commit.version);
    return CATENC_OK;
}

catenc_status handle_suggest(request *call) {
    fit_input input;
    CATENC_TRY(open_fit_input(&input, call));
    catenc_buffer_put(&call->reply, "{\"features\":[");
    CATENC_TRY(catenc_suggest(&call->reply, &input.asked, &call->error));
    catenc_buffer_put(&call->reply, "],\"reasons\":[");
    catenc_buffer_append(&call->reply, &call->scratch);
    catenc_buffer_put(&call->reply, "]}");
    return CATENC_OK;
}
