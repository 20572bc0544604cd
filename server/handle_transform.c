/* Routes that encode or decode records. */
#include "handlers.h"

catenc_status handle_transform(request *call) {
    catenc_output output;
    CATENC_TRY(reply_begin_output(&output, call));
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(body_open_records(call));
    return reply_transformed(call, &output);
}

catenc_status handle_invocations(request *call) {
    catenc_input input;
    call->ref = call->app->settings.default_model;
    if (!call->ref.name[0])
        return CATENC_FAIL(&call->error, CATENC_NOT_FOUND,
                           "/invocations has no model to serve: start catenc with --default-model.");
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(body_input(&input, call, true));
    CATENC_TRY(catenc_reader_open_mlflow(&call->reader, &input, &call->error));
    return reply_transformed(call, &(catenc_output){&catenc_format_predictions, .body = &call->reply});
}

catenc_status handle_inverse_transform(request *call) {
    catenc_input input;
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(body_input(&input, call, true));
    reply_begin_versioned(call);
    CATENC_TRY(catenc_inverse_transform(&call->reply, call->loaded->model, &input, &call->error));
    catenc_buffer_put(&call->reply, "}");
    return CATENC_OK;
}
