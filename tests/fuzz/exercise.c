#include "fuzz/exercise.h"

#include "catenc/drift.h"
#include "catenc/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { REPLY_LIMIT = 1 << 20 };

static const char probe[] = "[{\"c\":\"a\",\"d\":\"x|y\",\"n\":1.5},{\"c\":\"1.0\",\"d\":null,\"n\":null},{}]";

__attribute__((constructor)) static void limit_memory(void) {
    catenc_memory_set_limit(16 << 20);
}

static void require(bool promise, const char *what) {
    if (!promise) {
        (void)fprintf(stderr, "broken: %s\n", what);
        abort();
    }
}

void check_status(catenc_status status, const catenc_error *error) {
    if (status == CATENC_OK)
        return;
    const catenc_text message = catenc_text_of(error->message);
    require(status < CATENC_DAMAGED_MODEL && message.length > 0 && catenc_text_valid_prefix(message) == message.length,
            error->message);
}

static void check_json_reply(catenc_status status, catenc_buffer *reply, const catenc_error *error) {
    check_status(status, error);
    require(status != CATENC_OK || is_valid_json(text_in(reply)), "a reply is JSON");
    catenc_buffer_free(reply);
}

const catenc_model *fuzz_model(void) {
    static const char fit[] = "{\"features\":[{\"column\":\"c\",\"encoder\":\"onehot\"},{\"column\":\"d\",\"encoder\":"
                              "\"multi_hot\"},{\"column\":\"n\",\"encoder\":\"passthrough\"},"
                              "{\"column\":\"n\",\"encoder\":\"label\"},{\"cross\":[\"c\",\"n\"],\"encoder\":\"count\"}"
                              ",{\"column\":\"c\",\"encoder\":\"hashing\",\"buckets\":2}],"
                              "\"records\":[{\"c\":\"a\",\"d\":\"x|y\",\"n\":1.5},{\"c\":\"1.0\",\"n\":2}]}";
    static catenc_model *model;
    catenc_error error;
    require(model || fit_and_load(&model, NULL, catenc_text_of(fit), &error) == CATENC_OK, "the fixed model fits");
    return model;
}

void exercise_reader(catenc_status opened, catenc_reader *reader, const catenc_format *format, catenc_error *error) {
    catenc_buffer reply = {.limit = REPLY_LIMIT};
    check_json_reply(opened == CATENC_OK
                         ? transform_reader(&(catenc_output){format, .body = &reply}, fuzz_model(), reader, error)
                         : opened,
                     &reply, error);
    catenc_reader_free(reader);
}

static void exercise_combining(const catenc_model *model) {
    const catenc_merge_part part = {model, &(catenc_version){.name = "part"}};
    catenc_fit_request request = {0};
    catenc_error error;
    require(catenc_reader_open(&request.reader, &(catenc_input){.bytes.text = catenc_text_of("c,d,n,y,w\nq,x,7,1,2\n")},
                               &error) == CATENC_OK,
            "CSV opens");
    for (int way = 0; way < 2; way++) {
        catenc_model *combined = NULL, *loaded = NULL;
        catenc_version version;
        catenc_status status = way ? catenc_merge(&combined, (const catenc_merge_part[]){part, part}, 2, &error)
                                   : catenc_partial_fit(&combined, model, &request, &error);
        check_status(status, &error);
        require(status != CATENC_OK || write_and_load(&loaded, combined, &version, &error) != CATENC_INVALID_MODEL,
                error.message);
        catenc_model_free(combined);
        catenc_model_free(loaded);
    }
    catenc_reader_free(request.reader);
}

void exercise_model(const catenc_model *model) {
    catenc_buffer reply = {.limit = REPLY_LIMIT}, decoded = reply;
    catenc_error error;
    if (transform_text(&reply, model, catenc_text_of(probe), "split", &error) == CATENC_OK)
        check_status(catenc_inverse_transform(&decoded, model, &(catenc_input){.bytes.text = text_in(&reply)}, &error),
                     &error);
    catenc_buffer_free(&reply);
    catenc_buffer_free(&decoded);
    check_json_reply(transform_text(&reply, model, catenc_text_of(probe), "sparse", &error), &reply, &error);
    check_json_reply(transform_text(&reply, model, catenc_text_of(probe), "records", &error), &reply, &error);
    check_json_reply(catenc_model_list_levels(&reply, model, NULL, 0, 20, &error), &reply, &error);
    catenc_buffer_put(&reply, "{");
    catenc_drift_report(&reply, model);
    const catenc_status described = catenc_model_describe(&reply, model, &error);
    catenc_buffer_put(&reply, "}");
    check_json_reply(described == CATENC_OK ? catenc_buffer_check(&reply, &error) : described, &reply, &error);
    exercise_combining(model);
}

void exercise_fit(catenc_text body) {
    catenc_buffer reply = {.limit = REPLY_LIMIT};
    catenc_output training = {.body = &reply};
    catenc_model *model = NULL;
    catenc_error error;
    catenc_format_find(&training.format, NULL, NULL, &error);
    const catenc_status status = fit_and_load(&model, &training, body, &error);
    require(status != CATENC_INVALID_MODEL, error.message);
    check_json_reply(status, &reply, &error);
    if (status == CATENC_OK)
        exercise_model(model);
    catenc_model_free(model);
}
