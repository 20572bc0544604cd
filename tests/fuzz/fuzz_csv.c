/* The layer over libcsv: delimiter, header, empty rows and decimal marks. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const catenc_input input = {.bytes.text = {(const char *)data, size}, .syntax = CATENC_SYNTAX_CSV};
    catenc_reader *reader = NULL;
    catenc_error error;
    const catenc_status opened = catenc_reader_open(&reader, &input, &error);
    exercise_reader(opened, reader, &catenc_format_predictions, &error);
    exercise_fit(input.bytes.text);
    return 0;
}
