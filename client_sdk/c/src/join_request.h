/* POST /v1/join, and the errors that end a connection. */
#pragma once

#include <json-glib/json-glib.h>
#include <stdatomic.h>
#include <stdbool.h>

#define EGOCAST_ERROR g_quark_from_static_string("egocast-error")
typedef enum { EGOCAST_ERROR_RETRYABLE, EGOCAST_ERROR_PERMANENT } EgocastErrorCode;

/* Classify the `code` of a server's error. */
EgocastErrorCode egocast_classify_error(const char *code);

/* Post `body`, and return the SDP answer, or NULL with `error` set. Setting `is_cancelled` aborts within a second.
 * If the server is on this host's loopback interface, `loopback_address` receives that interface's address. */
char *egocast_post_join(const char *url, const char *token, JsonObject *body, atomic_bool *is_cancelled,
                        char **loopback_address, GError **error);
