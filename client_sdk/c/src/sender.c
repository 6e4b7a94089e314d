/* The sender's thread: joining, the heartbeat, the control messages and reconnection. */
#include <egocast/sender.h>
#include <gst/video/video.h>
#include <math.h>

#include "connection.h"
#include "expression.h"
#include "join_request.h"
#include "messages.h"

enum { CLOCK_SAMPLE_COUNT = 16, INITIAL_PING_COUNT = 5, POLL_INTERVAL_US = 20000, DEFAULT_FPS = 30 };
enum { MAX_FPS = 1000, MAX_SIDE_PX = 1 << 14 };
static const double ASPECT_RATIO_TOLERANCE = 0.01;
static const double INITIAL_PING_INTERVAL_S = 0.05;
static const double PING_INTERVAL_S = 1;
static const double CONNECT_TIMEOUT_S = 10;
static const double IDLE_TIMEOUT_S = 3.5;
static const double INITIAL_BACKOFF_S = 0.25;
static const double MAX_BACKOFF_S = 5;
/* The times after a change at which an expression is sent again, so that a lost packet leaves no stale state. */
static const double REPEAT_DELAYS_S[] = {0.05, 0.15, 0.4};

struct EgocastSender {
    /* Constant. `config` borrows `encoder`, and its other strings are NULL. */
    EgocastSenderConfig config;
    char *url;
    char *encoder;
    char *session_id;
    JsonNode *rig;
    EgocastImageSize stacked_size;
    GThread *thread;
    atomic_bool is_closing;

    /* Used only by the sender's thread. */
    bool has_joined;
    int seat; /* -1 for none. */

    /* Guarded by `mutex`. */
    GMutex mutex;
    char *token;
    EgocastConnection *connection; /* NULL unless the handshake is complete. */
    EgocastExpression expression;
    EgocastExpression sent_expression;
    double expression_latency_s;
    double expression_change_s;
    size_t repeat_count;
};

/* The state of one connection's control channel. */
typedef struct {
    EgocastConnection *connection;
    double round_trips_s[CLOCK_SAMPLE_COUNT];
    double offsets_s[CLOCK_SAMPLE_COUNT];
    int pong_count;
    bool has_welcome;
    GHashTable *recorder_names; /* By member id. */
} Session;

double egocast_get_time_s(void) { return (double)g_get_monotonic_time() / G_USEC_PER_SEC; }

static void emit_event(EgocastSender *sender, EgocastEvent event, const char *message) {
    if (sender->config.on_event) sender->config.on_event(event, message, sender->config.user_data);
}

/* Expressions. The caller holds the mutex. */

static void send_current_expression(EgocastSender *sender, double time_s) {
    sender->sent_expression = sender->expression;
    sender->sent_expression.time_s = time_s;
    if (sender->connection) {
        GBytes *record = egocast_encode_expression(&sender->sent_expression);
        egocast_connection_send_message(sender->connection, EGOCAST_EXPRESSION, record);
    }
}

static void restart_expression_repeats(EgocastSender *sender) {
    sender->expression_change_s = egocast_get_time_s();
    sender->repeat_count = 0;
}

static void repeat_expression_if_due(EgocastSender *sender, double now_s) {
    if (sender->repeat_count == G_N_ELEMENTS(REPEAT_DELAYS_S)) return;
    if (now_s - sender->expression_change_s < REPEAT_DELAYS_S[sender->repeat_count]) return;
    sender->repeat_count++;
    send_current_expression(sender, now_s - sender->expression_latency_s);
}

/* Control messages */

/* Return the offset of the recent exchange with the shortest round trip, or NAN if there is none. */
static double estimate_clock_offset_s(const Session *session) {
    int best_index = 0;
    for (int index = 1; index < MIN(session->pong_count, CLOCK_SAMPLE_COUNT); index++) {
        if (session->round_trips_s[index] < session->round_trips_s[best_index]) best_index = index;
    }
    return session->pong_count ? session->offsets_s[best_index] : NAN;
}

static void handle_pong(Session *session, const msgpack_object *message) {
    double now_s = egocast_get_time_s();
    double sent_s = egocast_read_number(message, "sent_s", NAN);
    int index = session->pong_count++ % CLOCK_SAMPLE_COUNT;
    session->round_trips_s[index] = now_s - sent_s;
    session->offsets_s[index] = egocast_read_number(message, "server_s", NAN) - (sent_s + now_s) / 2;
}

static void emit_recorders(EgocastSender *sender, Session *session) {
    g_autoptr(GString) names = g_string_new(NULL);
    GHashTableIter iterator;
    void *name;
    g_hash_table_iter_init(&iterator, session->recorder_names);
    while (g_hash_table_iter_next(&iterator, NULL, &name)) {
        g_string_append_printf(names, "%s%s", names->len ? ", " : "", (char *)name);
    }
    emit_event(sender, EGOCAST_EVENT_RECORDING, names->str);
}

/* Handle a `member` or a `left` message. */
static void handle_roster_change(EgocastSender *sender, Session *session, const msgpack_object *message) {
    g_autofree char *session_id = egocast_read_string(message, "session");
    if (g_str_equal(session_id, sender->session_id)) sender->seat = egocast_read_number(message, "seat", -1);
    void *member_id = GINT_TO_POINTER((int)egocast_read_number(message, "id", 0));
    bool has_changed =
        egocast_read_number(message, "recording", false)
            ? g_hash_table_insert(session->recorder_names, member_id, egocast_read_string(message, "name"))
            : g_hash_table_remove(session->recorder_names, member_id);
    if (has_changed && session->has_welcome) emit_recorders(sender, session);
}

static void handle_error(EgocastSender *sender, const msgpack_object *message, GError **error) {
    g_autofree char *code = egocast_read_string(message, "code");
    g_autofree char *text = egocast_read_string(message, "message");
    if (egocast_read_number(message, "fatal", false)) {
        g_set_error_literal(error, EGOCAST_ERROR, egocast_classify_error(code), text);
    } else {
        emit_event(sender, EGOCAST_EVENT_PROBLEM, text);
    }
}

static void handle_control_message(EgocastSender *sender, Session *session, GBytes *data, GError **error) {
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    msgpack_unpack_next(&unpacked, g_bytes_get_data(data, NULL), g_bytes_get_size(data), NULL);
    const msgpack_object *message = &unpacked.data;
    g_autofree char *type = egocast_read_string(message, "type");
    if (g_str_equal(type, "pong")) {
        handle_pong(session, message);
    } else if (g_str_equal(type, "welcome")) {
        session->has_welcome = true;
        emit_recorders(sender, session);
    } else if (g_str_equal(type, "member") || g_str_equal(type, "left")) {
        handle_roster_change(sender, session, message);
    } else if (g_str_equal(type, "error")) {
        handle_error(sender, message, error);
    } else if (g_str_equal(type, "video") && session->connection->video_bin) {
        egocast_configure_video_bin(session->connection->video_bin, &sender->config, sender->stacked_size,
                                    egocast_read_number(message, "scale", 1),
                                    egocast_read_number(message, "capturing", true));
    }
    msgpack_unpacked_destroy(&unpacked);
}

/* Connections */

static bool join_room(EgocastSender *sender, EgocastConnection *connection, GError **error) {
    g_autofree char *offer = gst_sdp_message_as_text(connection->offer->sdp);
    g_autoptr(JsonObject) body = json_object_new();
    json_object_set_string_member(body, "offer", offer);
    json_object_set_member(body, "rig", json_node_copy(sender->rig));
    json_object_set_boolean_member(body, "watch", FALSE);
    json_object_set_string_member(body, "session", sender->session_id);
    json_object_set_boolean_member(body, "resume", sender->has_joined);
    if (sender->seat >= 0) json_object_set_int_member(body, "seat", sender->seat);

    g_mutex_lock(&sender->mutex);
    g_autofree char *token = g_strdup(sender->token);
    g_mutex_unlock(&sender->mutex);
    g_autofree char *loopback_address = NULL;
    g_autofree char *answer =
        egocast_post_join(sender->url, token, body, &sender->is_closing, &loopback_address, error);
    sender->has_joined |= answer != NULL;
    return answer && egocast_connection_apply_answer(connection, answer, loopback_address, error);
}

static EgocastConnection *create_connection(EgocastSender *sender, GError **error) {
    GstElement *video_bin = NULL;
    if (sender->stacked_size.width) {
        if (!(video_bin = egocast_create_video_bin(&sender->config, error))) return NULL;
        egocast_configure_video_bin(video_bin, &sender->config, sender->stacked_size, 1, true);
    }
    return egocast_connection_new(video_bin, error);
}

static void set_active_connection(EgocastSender *sender, EgocastConnection *connection) {
    g_mutex_lock(&sender->mutex);
    sender->connection = connection;
    restart_expression_repeats(sender);
    g_mutex_unlock(&sender->mutex);
}

/* Serve `connection` until the sender closes or `error` is set. Return whether the handshake was completed. */
static bool run_session(EgocastSender *sender, EgocastConnection *connection, GError **error) {
    g_autoptr(GHashTable) recorder_names = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    Session session = {.connection = connection, .recorder_names = recorder_names};
    bool is_connected = false;
    int ping_count = 0;
    double next_ping_s = 0;
    double deadline_s = egocast_get_time_s() + CONNECT_TIMEOUT_S;
    while (!sender->is_closing && !*error) {
        g_autoptr(GBytes) message = g_async_queue_timeout_pop(connection->control_messages, POLL_INTERVAL_US);
        double now_s = egocast_get_time_s();
        if (message) {
            deadline_s = now_s + IDLE_TIMEOUT_S;
            handle_control_message(sender, &session, message, error);
        } else if (egocast_connection_check_state(connection, error) && now_s > deadline_s) {
            g_set_error_literal(error, EGOCAST_ERROR, EGOCAST_ERROR_RETRYABLE,
                                is_connected ? "the server has stopped responding"
                                             : "the server answered, but its UDP media port cannot be reached");
        }
        if (now_s >= next_ping_s) {
            GBytes *ping = egocast_encode_ping(egocast_get_time_s(), estimate_clock_offset_s(&session));
            ping_count += egocast_connection_send_message(connection, EGOCAST_CONTROL, ping);
            next_ping_s = now_s + (ping_count <= INITIAL_PING_COUNT ? INITIAL_PING_INTERVAL_S : PING_INTERVAL_S);
        }
        if (!is_connected && session.has_welcome && session.pong_count) {
            is_connected = true;
            set_active_connection(sender, connection);
            emit_event(sender, EGOCAST_EVENT_CONNECTED, "");
        }
        g_mutex_lock(&sender->mutex);
        repeat_expression_if_due(sender, now_s);
        g_mutex_unlock(&sender->mutex);
    }
    set_active_connection(sender, NULL);
    return is_connected;
}

static void sleep_unless_closing(EgocastSender *sender, double duration_s) {
    double end_s = egocast_get_time_s() + duration_s;
    while (!sender->is_closing && egocast_get_time_s() < end_s) g_usleep(POLL_INTERVAL_US);
}

static void *run_reconnect_loop(void *data) {
    EgocastSender *sender = data;
    EgocastConnection *connection = NULL;
    double backoff_s = INITIAL_BACKOFF_S;
    while (!sender->is_closing) {
        g_autoptr(GError) error = NULL;
        /* The previous connection stays open until the next replaces it, so that the room sees no departure. */
        EgocastConnection *previous_connection = connection;
        connection = create_connection(sender, &error);
        bool has_joined = connection && join_room(sender, connection, &error);
        g_clear_pointer(&previous_connection, egocast_connection_free);
        if (has_joined && run_session(sender, connection, &error)) backoff_s = INITIAL_BACKOFF_S;
        if (sender->is_closing) break;
        bool is_retryable = g_error_matches(error, EGOCAST_ERROR, EGOCAST_ERROR_RETRYABLE);
        emit_event(sender, is_retryable ? EGOCAST_EVENT_RECONNECTING : EGOCAST_EVENT_CLOSED, error->message);
        if (!is_retryable) break;
        sleep_unless_closing(sender, g_random_double_range(backoff_s / 2, backoff_s));
        backoff_s = fmin(2 * backoff_s, MAX_BACKOFF_S);
    }
    g_clear_pointer(&connection, egocast_connection_free);
    return NULL;
}

/* Public API */

/* Compute the size of the rig's cameras, one above the other. The server validates the rest of the rig. */
static bool compute_stacked_size(JsonNode *rig, EgocastImageSize *size) {
    g_autoptr(JsonReader) reader = json_reader_new(rig);
    if (!json_reader_read_member(reader, "cameras") || !json_reader_is_object(reader)) return false;
    for (int camera = 0, camera_count = json_reader_count_members(reader); camera < camera_count; camera++) {
        gint64 sides[2];
        json_reader_read_element(reader, camera);
        json_reader_read_member(reader, "size");
        for (int axis = 0; axis < 2; axis++) {
            if (!json_reader_read_element(reader, axis)) return false;
            sides[axis] = json_reader_get_int_value(reader);
            if (sides[axis] <= 0 || sides[axis] > MAX_SIDE_PX) return false;
            json_reader_end_element(reader);
        }
        json_reader_end_member(reader);
        json_reader_end_element(reader);
        size->width = MAX(size->width, sides[0]);
        size->height += sides[1];
    }
    return true;
}

static const char *find_config_problem(const EgocastSenderConfig *config) {
    if (!config->url || !(g_str_has_prefix(config->url, "http://") || g_str_has_prefix(config->url, "https://"))) {
        return "url must start with http:// or https://";
    }
    if (!config->token || !config->rig_json) return "token and rig_json are required";
    if (config->fps < 0 || config->fps >= MAX_FPS) return "fps must be the cameras' frame rate, below 1000";
    return config->max_bitrate < 0 ? "max_bitrate must not be negative" : NULL;
}

EgocastSender *egocast_sender_new(const EgocastSenderConfig *config, GError **error) {
    const char *problem = find_config_problem(config);
    g_autoptr(JsonNode) rig = problem ? NULL : json_from_string(config->rig_json, NULL);
    EgocastImageSize stacked_size = {0};
    if (!problem && !(rig && compute_stacked_size(rig, &stacked_size))) {
        problem = "rig_json must be a JSON object whose `cameras` each have a `size`";
    }
    if (problem) {
        g_set_error_literal(error, EGOCAST_ERROR, EGOCAST_ERROR_PERMANENT, problem);
        return NULL;
    }
    EgocastSender *sender = g_new0(EgocastSender, 1);
    sender->url = g_strdup(config->url);
    sender->token = g_strdup(config->token);
    sender->encoder = g_strdup(config->encoder);
    sender->config = (EgocastSenderConfig){
        .fps = config->fps ? config->fps : DEFAULT_FPS,
        .max_bitrate = config->max_bitrate,
        .encoder = sender->encoder,
        .set_bitrate = config->set_bitrate,
        .on_event = config->on_event,
        .user_data = config->user_data,
    };
    sender->session_id = g_uuid_string_random();
    sender->rig = g_steal_pointer(&rig);
    sender->stacked_size = stacked_size;
    sender->seat = -1;
    g_mutex_init(&sender->mutex);
    sender->thread = g_thread_new("egocast-sender", run_reconnect_loop, sender);
    return sender;
}

void egocast_sender_free(EgocastSender *sender) {
    sender->is_closing = true;
    g_thread_join(sender->thread);
    g_mutex_clear(&sender->mutex);
    json_node_unref(sender->rig);
    g_free(sender->session_id);
    g_free(sender->encoder);
    g_free(sender->token);
    g_free(sender->url);
    g_free(sender);
}

void egocast_sender_set_token(EgocastSender *sender, const char *token) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sender->mutex);
    g_free(sender->token);
    sender->token = g_strdup(token);
}

/* The encoder's scaler would stretch a frame of another shape, and the server could not detect that. */
static bool validate_frame(EgocastImageSize expected, GstSample *sample, GError **error) {
    GstVideoInfo frame;
    GstCaps *caps = gst_sample_get_caps(sample);
    if (!gst_sample_get_buffer(sample) || !caps || !gst_video_info_from_caps(&frame, caps) ||
        GST_VIDEO_INFO_FORMAT(&frame) == GST_VIDEO_FORMAT_ENCODED) {
        g_set_error_literal(error, EGOCAST_ERROR, EGOCAST_ERROR_PERMANENT,
                            "sample needs a buffer and video/x-raw caps");
        return false;
    }
    double aspect_ratio_error = (double)frame.width * expected.height / frame.height / expected.width - 1;
    if (fabs(aspect_ratio_error) <= ASPECT_RATIO_TOLERANCE) return true;
    g_set_error(error, EGOCAST_ERROR, EGOCAST_ERROR_PERMANENT,
                "the frame is %dx%d, but by the rig it should be %dx%d (front above back), or have that aspect ratio",
                frame.width, frame.height, expected.width, expected.height);
    return false;
}

bool egocast_sender_send_frame(EgocastSender *sender, GstSample *sample, double capture_time_s, GError **error) {
    g_return_val_if_fail(capture_time_s >= 0, false);
    if (!validate_frame(sender->stacked_size, sample, error)) return false;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sender->mutex);
    if (sender->connection) {
        egocast_push_video_frame(sender->connection->video_bin, sample, sender->config.fps, capture_time_s);
    }
    return true;
}

void egocast_sender_send_tracking(EgocastSender *sender, const EgocastTracking *tracking) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sender->mutex);
    if (sender->connection) {
        egocast_connection_send_message(sender->connection, EGOCAST_TRACKING, egocast_encode_tracking(tracking));
    }
}

void egocast_sender_send_expression(EgocastSender *sender, const EgocastExpression *expression) {
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&sender->mutex);
    sender->expression = *expression;
    sender->expression_latency_s = egocast_get_time_s() - expression->time_s;
    if (egocast_has_expression_changed(&sender->sent_expression, expression)) {
        send_current_expression(sender, expression->time_s);
        restart_expression_repeats(sender);
    }
}
