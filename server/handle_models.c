/* Routes that show stored models, or change which are served. */
#include "catenc/drift.h"
#include "handlers.h"

#include <inttypes.h>

enum { DEFAULT_LEVELS_SHOWN = 1000 };

catenc_status handle_list(request *call) {
    return catenc_store_list(&call->reply, call->app->store, &call->error);
}

catenc_status handle_describe(request *call) {
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(reply_begin_description(call, call->loaded->model, NULL));
    reply_finish_description(call, &call->loaded->version);
    return CATENC_OK;
}

catenc_status handle_versions(request *call) {
    return catenc_store_list_versions(&call->reply, call->app->store, call->ref.name, &call->error);
}

static catenc_status read_count(uint64_t *count, request *call, const char *name) {
    const char *text = request_parameter(call, name);
    if (text && !catenc_text_to_count(count, catenc_text_of(text)))
        return CATENC_FAIL(&call->error, CATENC_INVALID_SPEC, "\"%s\" must be a whole number, from 0 up.", name);
    return CATENC_OK;
}

catenc_status handle_levels(request *call) {
    uint64_t offset = 0, limit = DEFAULT_LEVELS_SHOWN;
    CATENC_TRY(read_count(&offset, call, "offset"));
    CATENC_TRY(read_count(&limit, call, "limit"));
    CATENC_TRY(request_load_model(call));
    call->reply.limit = call->app->settings.max_body;
    return catenc_model_list_levels(&call->reply, call->loaded->model, request_parameter(call, "feature"), offset,
                                    limit, &call->error);
}

catenc_status handle_drift(request *call) {
    CATENC_TRY(request_load_model(call));
    reply_begin_versioned(call);
    catenc_drift_report(&call->reply, call->loaded->model);
    catenc_buffer_put(&call->reply, "}");
    return CATENC_OK;
}

catenc_status handle_export(request *call) {
    catenc_version version;
    CATENC_TRY(catenc_store_export(&call->reply, &version, call->app->store, &call->ref, &call->error));
    reply_add_count_header(call, "Catenc-Model", version.name, version.number);
    return CATENC_OK;
}

catenc_status handle_delete(request *call) {
    if (call->ref_has_suffix && !call->ref.numbered)
        return CATENC_FAIL(
            &call->error, CATENC_INVALID_NAME,
            "Delete a version by its number, as in %s@1; an alias at /aliases/ALIAS; or the whole model by its name.",
            call->ref.name);
    call->status = 204;
    return catenc_store_delete(call->app->store, &call->ref, &call->error);
}

static catenc_status read_version(const cJSON *body, void *number, catenc_error *error) {
    const cJSON *member = cJSON_IsObject(body) ? body->child : NULL;
    if (!member || member->next || strcmp(member->string, "version") != 0 || !catenc_json_to_count(number, member))
        return CATENC_FAIL(error, CATENC_INVALID_SPEC,
                           "The body must be the \"version\" to point at, such as {\"version\": 2}.");
    return CATENC_OK;
}

catenc_status handle_set_alias(request *call) {
    CATENC_TRY(body_read_json(call, read_version, &call->version));
    catenc_buffer_printf(&call->reply, "{\"model\":\"%s\",\"alias\":", call->ref.name);
    catenc_json_put_text(&call->reply, call->item);
    catenc_buffer_printf(&call->reply, ",\"version\":%" PRIu64 "}", call->version);
    CATENC_TRY(catenc_buffer_finish(&call->reply, &call->error));
    return catenc_store_set_alias(call->app->store, call->ref.name, call->item, call->version, &call->error);
}

catenc_status handle_delete_alias(request *call) {
    call->status = 204;
    return catenc_store_delete_alias(call->app->store, call->ref.name, call->item, &call->error);
}
