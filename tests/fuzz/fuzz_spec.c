/* The fit spec: the input is the members that stand before a fixed set of records. */
#include "fuzz/exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    catenc_buffer body = {0};
    catenc_buffer_put(&body, "{");
    catenc_buffer_write(&body, data, size);
    catenc_buffer_put(&body, ",\"columns\":[\"c\",\"d\",\"n\",\"y\",\"k\",\"w\"],\"data\":[[\"a\",\"x|y\",1.5,1,\"p\","
                             "1],[\"b\",\"y\",2,0,\"q\",2],"
                             "[null,\"\",null,1,\"r\",0.5],[\"a\",\"z\",1e9,0,\"p\",0],[\"1.0\",\"x\",-3,1,\"q\",3],["
                             "\"a\",\"x\",2,1,\"r\",1]]}");
    exercise_fit(text_in(&body));
    catenc_buffer_free(&body);
    return 0;
}
