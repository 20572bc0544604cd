/* A handler fills call->reply, or returns a status with call->error set. */
#pragma once

#include "body.h"
#include "reply.h"

typedef catenc_status handler(request *call);

/* handle_fit.c */
handler handle_fit, handle_fit_transform, handle_partial_fit, handle_merge, handle_import, handle_suggest;

/* handle_transform.c */
handler handle_transform, handle_inverse_transform, handle_invocations;

/* handle_models.c */
handler handle_list, handle_describe, handle_versions, handle_levels, handle_drift, handle_export, handle_delete,
    handle_set_alias, handle_delete_alias;

/* handle_inference.c */
handler handle_server_metadata, handle_model_metadata, handle_model_ready, handle_infer;

/* handle_service.c */
handler handle_live, handle_ready, handle_encoders, handle_metrics;

/* handle_static.c */
handler handle_openapi, handle_console_page, handle_console_file;
