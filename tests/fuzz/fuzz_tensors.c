/* Open Inference Protocol requests. The first line is the JSON header, and the rest is binary tensors. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const catenc_input input = {.bytes.text = {(const char *)data, size}};
    const uint8_t *line_end = memchr(data, '\n', size);
    catenc_reader *reader = NULL;
    catenc_inference asked;
    catenc_error error;
    const catenc_status opened =
        catenc_reader_open_tensors(&reader, &asked, &input, line_end ? (size_t)(line_end - data) + 1 : size, &error);
    exercise_reader(opened, reader, &catenc_format_json_tensor, &error);
    return 0;
}
