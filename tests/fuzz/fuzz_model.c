/* The model file, past its checksum, which anyone can compute. */
#include "fuzz/exercise.h"
#include "model/model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    catenc_model *model = NULL;
    catenc_error error;
    const catenc_status status = model_load(&model, (catenc_bytes){.text = {(const char *)data, size}}, &error);
    check_status(status, &error);
    if (status == CATENC_OK)
        exercise_model(model);
    catenc_model_free(model);
    return 0;
}
