/* Routes that encode or decode records. */
#include "handlers.h"
#include "metrics.h"

catenc_status output_from_query(catenc_output *out, request *call) {
    *out = (catenc_output){.body = &call->reply};
    return catenc_format_find(&out->format, request_parameter(call, "format"), request_parameter(call, "dtype"),
                              &call->error);
}

catenc_status reply_finish_output(request *call, catenc_output *output, const catenc_version *version) {
    call->content_type = catenc_format_content_type(output->format);
    request_add_count_header(call, "Catenc-Model", version->name, version->number);
    request_add_count_header(call, "Catenc-Unknown", NULL, output->unknown);
    return catenc_output_finish(output, version, &call->error);
}

catenc_status reply_transformed(request *call, catenc_output *output) {
    CATENC_TRY(catenc_transform(output, call->loaded->model, call->reader, &call->error));
    metrics_count_rows(call->ref.name, output);
    return reply_finish_output(call, output, &call->loaded->version);
}

catenc_status handle_transform(request *call) {
    catenc_output output;
    CATENC_TRY(output_from_query(&output, call));
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(request_open_records(call));
    return reply_transformed(call, &output);
}

catenc_status handle_invocations(request *call) {
    catenc_input input;
    call->ref = call->app->settings.default_model;
    if (!call->ref.name[0])
        return CATENC_FAIL(&call->error, CATENC_NOT_FOUND,
                           "/invocations has no model to serve: start catenc with --default-model.");
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(request_input(&input, call, true));
    CATENC_TRY(catenc_reader_open_mlflow(&call->reader, &input, &call->error));
    return reply_transformed(call, &(catenc_output){&catenc_format_predictions, .body = &call->reply});
}

catenc_status handle_inverse_transform(request *call) {
    catenc_input input;
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(request_input(&input, call, true));
    reply_begin_versioned(call);
    CATENC_TRY(catenc_inverse_transform(&call->reply, call->loaded->model, &input, &call->error));
    catenc_buffer_put(&call->reply, "}");
    return CATENC_OK;
}
