/* The Open Inference Protocol. */
#include "handlers.h"

catenc_status handle_server_metadata(request *call) {
    catenc_buffer_put(&call->reply, "{\"name\":\"catenc\",\"version\":\"" CATENC_VERSION
                                    "\",\"extensions\":[\"binary_tensor_data\"]}");
    return CATENC_OK;
}

catenc_status handle_model_metadata(request *call) {
    catenc_buffer *out = &call->reply;
    CATENC_TRY(request_load_model(call));
    const catenc_model *model = call->loaded->model;
    catenc_buffer_printf(out, "{\"name\":\"%s\",\"platform\":\"catenc\",\"versions\":", call->ref.name);
    CATENC_TRY(catenc_store_list_numbers(out, call->app->store, call->ref.name, &call->error));
    catenc_buffer_put(out, ",\"inputs\":[");
    for (size_t i = 0; i < catenc_model_input_count(model); i++) {
        bool is_number = false;
        catenc_buffer_put(out, i ? ",{\"name\":" : "{\"name\":");
        catenc_json_put_text(out, catenc_model_input(model, i, &is_number));
        catenc_buffer_printf(out, ",\"datatype\":\"%s\",\"shape\":[-1]}", is_number ? "FP64" : "BYTES");
    }
    catenc_buffer_printf(out, "],\"outputs\":[{\"name\":\"features\",\"datatype\":\"FP64\",\"shape\":[-1,%zu]}]}",
                         catenc_model_width(model));
    return CATENC_OK;
}

catenc_status handle_model_ready(request *call) {
    CATENC_TRY(request_load_model(call));
    catenc_buffer_printf(&call->reply, "{\"name\":\"%s\",\"ready\":true}", call->ref.name);
    return CATENC_OK;
}

catenc_status handle_infer(request *call) {
    const char *stated = call->headers[HEADER_INFERENCE_LENGTH];
    uint64_t header_length = 0;
    catenc_input input;
    catenc_inference asked;
    if (stated && !catenc_text_to_count(&header_length, catenc_text_of(stated)))
        return CATENC_FAIL(&call->error, CATENC_INVALID_TENSOR,
                           "Inference-Header-Content-Length must be a number of bytes.");
    CATENC_TRY(request_load_model(call));
    CATENC_TRY(body_input(&input, call, !stated));
    CATENC_TRY(catenc_reader_open_tensors(&call->reader, &asked, &input,
                                          stated ? header_length : input.bytes.text.length, &call->error));
    catenc_output output = {asked.binary_output ? &catenc_format_binary_tensor : &catenc_format_json_tensor,
                            &call->reply, .id = asked.id};
    CATENC_TRY(reply_transformed(call, &output));
    if (asked.binary_output)
        reply_add_count_header(call, "Inference-Header-Content-Length", NULL, output.header_length);
    return CATENC_OK;
}
