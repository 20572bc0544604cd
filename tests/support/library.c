#include "support/library.h"

#include "model/model.h"

#include <stdlib.h>

catenc_text text_in(catenc_buffer *buffer) {
    catenc_bytes bytes;
    catenc_error error;
    if (catenc_buffer_view(&bytes, buffer, &error) != CATENC_OK)
        abort();
    return bytes.text;
}

static catenc_status accept_any(const cJSON *document, void *context, catenc_error *error) {
    (void)document, (void)context, (void)error;
    return CATENC_OK;
}

bool is_valid_json(catenc_text text) {
    catenc_error error;
    return catenc_json_read(text, accept_any, NULL, &error) != CATENC_INVALID_JSON &&
           catenc_text_valid_prefix(text) == text.length;
}

catenc_status write_and_load(catenc_model **out, const catenc_model *model, catenc_version *version,
                             catenc_error *error) {
    catenc_buffer file = {0};
    *out = NULL;
    catenc_status status = catenc_model_write(&file, version, model, error);
    if (status == CATENC_OK)
        status = model_load(out, (catenc_bytes){.text = text_in(&file)}, error);
    catenc_buffer_free(&file);
    return status;
}

catenc_status fit_and_load(catenc_model **out, catenc_output *training, catenc_text body, catenc_error *error) {
    catenc_fit_request request = {0};
    catenc_model *fitted = NULL;
    catenc_version version = {.name = "test"};
    *out = NULL;
    catenc_status status = catenc_reader_open(&request.reader, &(catenc_input){.bytes.text = body}, error);
    if (status == CATENC_OK)
        status = catenc_fit(&fitted, training, &request, error);
    if (status == CATENC_OK && training)
        status = catenc_output_finish(training, &version, error);
    if (status == CATENC_OK)
        status = write_and_load(out, fitted, &version, error);
    catenc_model_free(fitted);
    catenc_reader_free(request.reader);
    return status;
}

catenc_status transform_reader(catenc_output *output, const catenc_model *model, catenc_reader *reader,
                               catenc_error *error) {
    CATENC_TRY(catenc_transform(output, model, reader, error));
    return catenc_output_finish(output, &(catenc_version){.name = "test"}, error);
}

catenc_status transform_text(catenc_buffer *out, const catenc_model *model, catenc_text body, const char *format,
                             catenc_error *error) {
    catenc_output output = {.body = out};
    catenc_reader *reader = NULL;
    CATENC_TRY(catenc_format_find(&output.format, format, NULL, error));
    catenc_status status = catenc_reader_open(&reader, &(catenc_input){.bytes.text = body}, error);
    if (status == CATENC_OK)
        status = transform_reader(&output, model, reader, error);
    catenc_reader_free(reader);
    return status;
}
