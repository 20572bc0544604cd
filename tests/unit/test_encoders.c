/* What must hold for every encoder. Registering one is enough to have it tested here. */
#include "model/model.h"
#include "support/check.h"
#include "support/library.h"

enum { ROWS = 90, LEVELS = 11 };

typedef struct {
    const encoder *type;
    catenc_model *model;
    catenc_buffer records;
    unsigned values[ROWS];
} fixture;

/* Levels are digits, so that every encoder, passthrough too, can take them. */
static int fit_encoder(void **state) {
    static fixture made;
    catenc_buffer body = {0};
    catenc_error error;
    uint64_t random = 7;
    made = (fixture){.type = *state};
    for (size_t row = 0; row < ROWS; row++) {
        made.values[row] = (unsigned)(row < LEVELS ? row : next_test_random(&random) % LEVELS);
        catenc_buffer_printf(&made.records, "%s{\"c\":\"%u\",\"y\":%d}", row ? "," : "", made.values[row],
                             next_test_random(&random) % LEVELS < made.values[row]);
    }
    const char *required = made.type->maps_levels                    ? ",\"mapping\":{\"1\":[0.5,2],\"3\":[-1,0]}"
                           : strcmp(made.type->name, "ordinal") == 0 ? ",\"levels\":[10,9,8,7,6,5,4,3,2,1,0]"
                                                                     : "";
    catenc_buffer_printf(&body,
                         "{\"target\":\"y\",\"features\":[{\"column\":\"c\",\"encoder\":\"%s\"%s}],\"records\":[",
                         made.type->name, required);
    catenc_buffer_append(&body, &made.records);
    catenc_buffer_put(&body, "]}");
    assert_ok(fit_and_load(&made.model, NULL, text_in(&body), &error));
    catenc_buffer_free(&body);
    *state = &made;
    return 0;
}

static int free_fixture(void **state) {
    fixture *made = *state;
    catenc_model_free(made->model);
    catenc_buffer_free(&made->records);
    return 0;
}

static void transform_rows(catenc_buffer *out, const catenc_model *model, const fixture *made, size_t first,
                           size_t count, const char *format) {
    catenc_buffer body = {0};
    catenc_error error;
    for (size_t row = first; row < first + count; row++)
        catenc_buffer_printf(&body, "{\"c\":%u}\n", made->values[row]);
    assert_ok(transform_text(out, model, text_in(&body), format, &error));
    catenc_buffer_free(&body);
}

static void check_rule_is_complete(const encoder *type) {
    assert_true(strlen(type->summary) > 10);
    assert_int_equal(!!type->pattern + !!type->table + !!type->estimate + !!type->encode, type != &encoder_auto);
    for (size_t slot = 0; slot < OPTION_SLOTS; slot++)
        assert_true(!encoder_option(type, slot) || strlen(encoder_option(type, slot)->help) > 10);
}

static void check_batch_equals_one_by_one(const fixture *made) {
    enum { NPY_HEAD = 128 };
    const size_t row_bytes = made->model->width * sizeof(double);
    catenc_buffer all = {0};
    transform_rows(&all, made->model, made, 0, ROWS, "npy");
    assert_int_equal(text_in(&all).length, NPY_HEAD + ROWS * row_bytes);
    for (size_t row = 0; row < ROWS; row++) {
        catenc_buffer one = {0};
        transform_rows(&one, made->model, made, row, 1, "npy");
        assert_memory_equal(text_in(&one).data + NPY_HEAD, text_in(&all).data + NPY_HEAD + row * row_bytes, row_bytes);
        catenc_buffer_free(&one);
    }
    catenc_buffer_free(&all);
}

static void check_file_round_trip(const fixture *made) {
    catenc_model *copy = NULL, *second_copy = NULL;
    catenc_version first, second;
    catenc_buffer before = {0}, after = {0};
    catenc_error error;
    assert_ok(write_and_load(&copy, made->model, &first, &error));
    assert_ok(write_and_load(&second_copy, copy, &second, &error));
    assert_string_equal(first.checksum, second.checksum);
    transform_rows(&before, made->model, made, 0, ROWS, "records");
    transform_rows(&after, second_copy, made, 0, ROWS, "records");
    assert_true(is_valid_json(text_in(&before)) && catenc_text_equal(text_in(&before), text_in(&after)));
    catenc_buffer_free(&before);
    catenc_buffer_free(&after);
    catenc_model_free(copy);
    catenc_model_free(second_copy);
}

static void check_inverse(const fixture *made) {
    catenc_buffer encoded = {0}, decoded = {0}, expected = {0};
    catenc_error error;
    transform_rows(&encoded, made->model, made, 0, ROWS, "split");
    const catenc_status status =
        catenc_inverse_transform(&decoded, made->model, &(catenc_input){.bytes.text = text_in(&encoded)}, &error);
    assert_int_equal(status, made->type->invertible ? CATENC_OK : CATENC_NOT_INVERTIBLE);
    for (size_t row = 0; row < ROWS; row++)
        catenc_buffer_printf(&expected, made->type->encode ? "%s{\"c\":%u}" : "%s{\"c\":\"%u\"}",
                             row ? "," : "\"records\":[", made->values[row]);
    catenc_buffer_put(&expected, "]");
    assert_true(status != CATENC_OK || catenc_text_equal(text_in(&decoded), text_in(&expected)));
    catenc_buffer_free(&encoded);
    catenc_buffer_free(&decoded);
    catenc_buffer_free(&expected);
}

static void test_encoder(void **state) {
    const fixture *made = *state;
    check_rule_is_complete(made->type);
    assert_true(made->model->width > 0);
    assert_int_equal(made->model->output_names.count, made->model->width);
    check_batch_equals_one_by_one(made);
    check_file_round_trip(made);
    if (made->type != &encoder_auto)
        check_inverse(made);
}

int main(void) {
    struct CMUnitTest tests[64];
    size_t count = 0;
    for (; encoder_registry[count] && count < CATENC_COUNT(tests); count++)
        tests[count] = (struct CMUnitTest){encoder_registry[count]->name, test_encoder, fit_encoder, free_fixture,
                                           (void *)encoder_registry[count]};
    return _cmocka_run_group_tests("encoders", tests, count, NULL, NULL);
}
