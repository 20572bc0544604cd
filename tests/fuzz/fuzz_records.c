/* The JSON record walker, in its native and MLflow shapes. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const catenc_input input = {.bytes.text = {(const char *)data, size}, .syntax = CATENC_SYNTAX_JSON};
    catenc_reader *reader = NULL;
    catenc_buffer decoded = {.limit = 1 << 20};
    catenc_error error;
    const catenc_status opened = catenc_reader_open_mlflow(&reader, &input, &error);
    exercise_reader(opened, reader, &catenc_format_predictions, &error);
    check_status(catenc_inverse_transform(&decoded, fuzz_model(), &input, &error), &error);
    catenc_buffer_free(&decoded);
    exercise_fit(input.bytes.text);
    return 0;
}
