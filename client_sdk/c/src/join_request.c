#include "join_request.h"

#include <curl/curl.h>

enum { REQUEST_TIMEOUT_S = 20, MAX_RESPONSE_BYTES = 1 << 20, HTTP_CREATED = 201 };

EgocastErrorCode egocast_classify_error(const char *code) {
    const char *const retryable_codes[] = {"disconnected", "full", "internal", NULL};
    return g_strv_contains(retryable_codes, code) ? EGOCAST_ERROR_RETRYABLE : EGOCAST_ERROR_PERMANENT;
}

static size_t append_response(char *data, size_t item_size, size_t item_count, void *response) {
    size_t size = item_size * item_count;
    return g_string_append_len(response, data, size)->len <= MAX_RESPONSE_BYTES ? size : 0;
}

static int check_cancellation(void *is_cancelled, G_GNUC_UNUSED curl_off_t download_total,
                              G_GNUC_UNUSED curl_off_t downloaded, G_GNUC_UNUSED curl_off_t upload_total,
                              G_GNUC_UNUSED curl_off_t uploaded) {
    return atomic_load((atomic_bool *)is_cancelled);
}

static char *parse_response(long status, const char *response, GError **error) {
    g_autoptr(JsonNode) root = json_from_string(response, NULL);
    JsonObject *body = root && JSON_NODE_HOLDS_OBJECT(root) ? json_node_get_object(root) : NULL;
    const char *answer = body ? json_object_get_string_member_with_default(body, "answer", NULL) : NULL;
    if (status == HTTP_CREATED && answer) return g_strdup(answer);
    const char *code = body ? json_object_get_string_member_with_default(body, "code", NULL) : NULL;
    if (code) {
        const char *message = json_object_get_string_member_with_default(body, "message", code);
        g_set_error_literal(error, EGOCAST_ERROR, egocast_classify_error(code), message);
    } else { /* A proxy or a captive portal has responded. */
        g_set_error(error, EGOCAST_ERROR, EGOCAST_ERROR_RETRYABLE, "HTTP %ld is not an egocast response", status);
    }
    return NULL;
}

char *egocast_post_join(const char *url, const char *token, JsonObject *body, atomic_bool *is_cancelled,
                        char **loopback_address, GError **error) {
    g_autoptr(JsonNode) root = json_node_init_object(json_node_alloc(), body);
    g_autofree char *body_text = json_to_string(root, FALSE);
    g_autofree char *join_url = g_strconcat(url, g_str_has_suffix(url, "/") ? "" : "/", "v1/join", NULL);
    g_autoptr(GString) response = g_string_new(NULL);
    struct curl_slist *headers = curl_slist_append(NULL, "Content-Type: application/json");

    CURL *request = curl_easy_init();
    curl_easy_setopt(request, CURLOPT_URL, join_url);
    curl_easy_setopt(request, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(request, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(request, CURLOPT_XOAUTH2_BEARER, token);
    curl_easy_setopt(request, CURLOPT_POSTFIELDS, body_text);
    curl_easy_setopt(request, CURLOPT_WRITEFUNCTION, append_response);
    curl_easy_setopt(request, CURLOPT_WRITEDATA, response);
    curl_easy_setopt(request, CURLOPT_TIMEOUT, (long)REQUEST_TIMEOUT_S);
    curl_easy_setopt(request, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(request, CURLOPT_NOPROGRESS, 0L);
    curl_easy_setopt(request, CURLOPT_XFERINFOFUNCTION, check_cancellation);
    curl_easy_setopt(request, CURLOPT_XFERINFODATA, is_cancelled);

    char *answer = NULL;
    CURLcode result = curl_easy_perform(request);
    if (result == CURLE_OK) {
        long status = 0;
        char *local_address = "";
        curl_easy_getinfo(request, CURLINFO_RESPONSE_CODE, &status);
        curl_easy_getinfo(request, CURLINFO_LOCAL_IP, &local_address);
        answer = parse_response(status, response->str, error);
        g_autofree char *candidate_suffix = g_strdup_printf(" %s ", local_address);
        bool is_loopback = g_str_has_prefix(local_address, "127.") || g_str_equal(local_address, "::1");
        if (answer && is_loopback && strstr(answer, candidate_suffix)) *loopback_address = g_strdup(local_address);
    } else {
        g_set_error(error, EGOCAST_ERROR, EGOCAST_ERROR_RETRYABLE, "%s: %s", url, curl_easy_strerror(result));
    }
    curl_easy_cleanup(request);
    curl_slist_free_all(headers);
    return answer;
}
