/* Files that are compiled into the binary. */
#include "handlers.h"

#define EMBED(name, path)                                                                            \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n.incbin \"" path \
            "\"\n.byte 0\n.popsection");                                                             \
    extern const char(name)[]

EMBED(embedded_openapi, "server/openapi.json");
EMBED(embedded_page, "server/console/index.html");
EMBED(embedded_style, "server/console/style.css");
EMBED(embedded_main, "server/console/main.js");
EMBED(embedded_api, "server/console/api.js");
EMBED(embedded_dom, "server/console/dom.js");
EMBED(embedded_fit, "server/console/fit.js");
EMBED(embedded_model, "server/console/model.js");

static const struct {
    const char *name, *text;
} console_files[] = {
    {"style.css", embedded_style}, {"main.js", embedded_main}, {"api.js", embedded_api},
    {"dom.js", embedded_dom},      {"fit.js", embedded_fit},   {"model.js", embedded_model},
};

static catenc_status reply_with(request *call, const char *file, const char *content_type) {
    call->content_type = content_type;
    reply_add_header(
        call, "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'");
    reply_add_header(call, "X-Content-Type-Options", "nosniff");
    reply_add_header(call, "Cache-Control", "no-cache");
    catenc_buffer_put(&call->reply, file);
    return CATENC_OK;
}

catenc_status handle_openapi(request *call) {
    return reply_with(call, embedded_openapi, "application/json");
}

catenc_status handle_console_page(request *call) {
    return reply_with(call, embedded_page, "text/html; charset=utf-8");
}

catenc_status handle_console_file(request *call) {
    for (size_t i = 0; i < CATENC_COUNT(console_files); i++)
        if (catenc_text_is(call->item, console_files[i].name))
            return reply_with(call, console_files[i].text,
                              strstr(console_files[i].name, ".css") ? "text/css; charset=utf-8"
                                                                    : "text/javascript; charset=utf-8");
    return CATENC_FAIL(&call->error, CATENC_NOT_FOUND, "The console has no such file.");
}
