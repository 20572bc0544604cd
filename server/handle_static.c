/* Files that are compiled into the binary. */
#include "handlers.h"

#define EMBED(name, path)                                                                            \
    __asm__(".pushsection .rodata\n.globl " #name "\n.hidden " #name "\n" #name ":\n.incbin \"" path \
            "\"\n.byte 0\n.popsection");                                                             \
    extern const char name[]

EMBED(embedded_openapi, "server/openapi.json");
EMBED(embedded_page, "server/console/index.html");
EMBED(embedded_script, "server/console/console.js");
EMBED(embedded_style, "server/console/console.css");

static catenc_status reply_with(request *call, const char *file, const char *content_type) {
    call->content_type = content_type;
    request_add_header(call, "Content-Security-Policy",
                       "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; base-uri 'none'; "
                       "form-action 'none'; frame-ancestors 'none'");
    request_add_header(call, "X-Content-Type-Options", "nosniff");
    request_add_header(call, "Cache-Control", "no-cache");
    catenc_buffer_put(&call->reply, file);
    return CATENC_OK;
}

catenc_status handle_openapi(request *call) {
    return reply_with(call, embedded_openapi, "application/json");
}

catenc_status handle_console_page(request *call) {
    return reply_with(call, embedded_page, "text/html; charset=utf-8");
}

catenc_status handle_console_script(request *call) {
    return reply_with(call, embedded_script, "text/javascript; charset=utf-8");
}

catenc_status handle_console_style(request *call) {
    return reply_with(call, embedded_style, "text/css; charset=utf-8");
}
