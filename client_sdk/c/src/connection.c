#include "connection.h"

#include "join_request.h"
#include "messages.h"

enum { MAX_BUFFERED_BYTES = 4096, CLOSE_TIMEOUT_MS = 500, CLOSE_POLL_INTERVAL_MS = 10 };

static const char *const CHANNEL_NAMES[] = {"control", "tracking", "expression"};
static const char *const CHANNEL_OPTIONS[] = {
    "options,negotiated=true,id=0",
    "options,negotiated=true,id=1,ordered=false,max-retransmits=0",
    "options,negotiated=true,id=3,ordered=false,max-retransmits=0",
};
/* With these, the offer does not have to wait for the first frame. */
static const char VIDEO_CODEC[] = "application/x-rtp,media=video,encoding-name=H264,payload=96,clock-rate=90000,"
                                  "packetization-mode=(string)1,profile-level-id=(string)64001f";

static void enqueue_control_message(G_GNUC_UNUSED GstWebRTCDataChannel *channel, GBytes *message, GAsyncQueue *queue) {
    if (message) g_async_queue_push(queue, g_bytes_ref(message));
}

/* Wait for `promise`, and return its reply, which may be NULL. Set `error` if the reply is an error. */
static const GstStructure *wait_for_reply(GstPromise *promise, GError **error) {
    const GstStructure *reply =
        gst_promise_wait(promise) == GST_PROMISE_RESULT_REPLIED ? gst_promise_get_reply(promise) : NULL;
    g_autoptr(GError) cause = NULL;
    if (reply && gst_structure_get(reply, "error", G_TYPE_ERROR, &cause, NULL)) {
        g_set_error(error, EGOCAST_ERROR, EGOCAST_ERROR_RETRYABLE, "negotiation failed: %s", cause->message);
    }
    return reply;
}

static void add_video(EgocastConnection *connection) {
    gst_bin_add(GST_BIN(connection->pipeline), connection->video_bin);
    gst_element_link(connection->video_bin, connection->webrtc);
    GstWebRTCRTPTransceiver *transceiver = NULL;
    g_signal_emit_by_name(connection->webrtc, "get-transceiver", 0, &transceiver);
    g_autoptr(GstCaps) codec = gst_caps_from_string(VIDEO_CODEC);
    g_object_set(transceiver, "direction", GST_WEBRTC_RTP_TRANSCEIVER_DIRECTION_SENDONLY, "do-nack", TRUE,
                 "codec-preferences", codec, NULL);
    gst_object_unref(transceiver);
}

static void disable_upnp(GstElement *webrtc) {
    g_autoptr(GObject) ice = NULL;
    g_autoptr(GObject) agent = NULL;
    g_object_get(webrtc, "ice-agent", &ice, NULL);
    g_object_get(ice, "agent", &agent, NULL);
    g_object_set(agent, "upnp", FALSE, "ice-tcp", FALSE, NULL);
}

static bool create_channels(EgocastConnection *connection) {
    for (EgocastChannel channel = 0; channel < EGOCAST_CHANNEL_COUNT; channel++) {
        GstStructure *options = gst_structure_from_string(CHANNEL_OPTIONS[channel], NULL);
        g_signal_emit_by_name(connection->webrtc, "create-data-channel", CHANNEL_NAMES[channel], options,
                              &connection->channels[channel]);
        gst_structure_free(options);
        if (!connection->channels[channel]) return false;
    }
    g_signal_connect(connection->channels[EGOCAST_CONTROL], "on-message-data", G_CALLBACK(enqueue_control_message),
                     connection->control_messages);
    return true;
}

static bool create_offer(EgocastConnection *connection) {
    g_autoptr(GstPromise) promise = gst_promise_new();
    g_signal_emit_by_name(connection->webrtc, "create-offer", NULL, promise);
    const GstStructure *reply = wait_for_reply(promise, NULL);
    return reply && gst_structure_get(reply, "offer", GST_TYPE_WEBRTC_SESSION_DESCRIPTION, &connection->offer, NULL);
}

EgocastConnection *egocast_connection_new(GstElement *video_bin, GError **error) {
    EgocastConnection *connection = g_new0(EgocastConnection, 1);
    connection->control_messages = g_async_queue_new_full((GDestroyNotify)g_bytes_unref);
    connection->pipeline = gst_pipeline_new(NULL);
    connection->video_bin = video_bin;
    connection->webrtc = gst_element_factory_make("webrtcbin", NULL);
    if (connection->webrtc) {
        g_object_set(connection->webrtc, "bundle-policy", GST_WEBRTC_BUNDLE_POLICY_MAX_BUNDLE, NULL);
        disable_upnp(connection->webrtc);
        gst_bin_add(GST_BIN(connection->pipeline), connection->webrtc);
        if (video_bin) add_video(connection);
        bool is_playing = gst_element_set_state(connection->pipeline, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE;
        if (is_playing && create_channels(connection) && create_offer(connection)) return connection;
    } else if (video_bin) {
        gst_object_unref(gst_object_ref_sink(video_bin));
    }
    g_set_error(error, EGOCAST_ERROR, EGOCAST_ERROR_PERMANENT,
                "webrtcbin cannot start; install GStreamer's good, bad and nice plugins");
    egocast_connection_free(connection);
    return NULL;
}

static GstWebRTCDataChannelState get_channel_state(EgocastConnection *connection, EgocastChannel channel) {
    GstWebRTCDataChannelState state;
    g_object_get(connection->channels[channel], "ready-state", &state, NULL);
    return state;
}

/* webrtcbin sends no DTLS alert when it stops, so the server would otherwise wait for its heartbeat timeout. */
static void leave_room(EgocastConnection *connection) {
    if (!egocast_connection_send_message(connection, EGOCAST_CONTROL, egocast_encode_leave())) return;
    for (int waited_ms = 0; waited_ms < CLOSE_TIMEOUT_MS; waited_ms += CLOSE_POLL_INTERVAL_MS) {
        g_usleep(CLOSE_POLL_INTERVAL_MS * G_TIME_SPAN_MILLISECOND);
        if (get_channel_state(connection, EGOCAST_CONTROL) != GST_WEBRTC_DATA_CHANNEL_STATE_OPEN) return;
    }
}

void egocast_connection_free(EgocastConnection *connection) {
    if (connection->channels[EGOCAST_CONTROL]) leave_room(connection);
    gst_element_set_state(connection->pipeline, GST_STATE_NULL);
    for (EgocastChannel channel = 0; channel < EGOCAST_CHANNEL_COUNT; channel++) {
        g_clear_object(&connection->channels[channel]);
    }
    gst_object_unref(connection->pipeline);
    g_clear_pointer(&connection->offer, gst_webrtc_session_description_free);
    g_async_queue_unref(connection->control_messages);
    g_free(connection);
}

static bool set_description(GstElement *webrtc, const char *signal, GstWebRTCSessionDescription *description,
                            GError **error) {
    g_autoptr(GstPromise) promise = gst_promise_new();
    g_signal_emit_by_name(webrtc, signal, description, promise);
    wait_for_reply(promise, error);
    return *error == NULL;
}

bool egocast_connection_apply_answer(EgocastConnection *connection, const char *answer, const char *loopback_address,
                                     GError **error) {
    if (loopback_address) { /* libnice omits the loopback interface by default. */
        g_autoptr(GObject) ice = NULL;
        gboolean is_added;
        g_object_get(connection->webrtc, "ice-agent", &ice, NULL);
        g_signal_emit_by_name(ice, "add-local-ip-address", loopback_address, &is_added);
    }
    GstSDPMessage *sdp = NULL;
    gst_sdp_message_new_from_text(answer, &sdp);
    g_autoptr(GstWebRTCSessionDescription) description =
        gst_webrtc_session_description_new(GST_WEBRTC_SDP_TYPE_ANSWER, sdp);
    return set_description(connection->webrtc, "set-local-description", connection->offer, error) &&
           set_description(connection->webrtc, "set-remote-description", description, error);
}

bool egocast_connection_send_message(EgocastConnection *connection, EgocastChannel channel, GBytes *message) {
    guint64 buffered_bytes;
    g_object_get(connection->channels[channel], "buffered-amount", &buffered_bytes, NULL);
    bool is_sent = get_channel_state(connection, channel) == GST_WEBRTC_DATA_CHANNEL_STATE_OPEN &&
                   buffered_bytes < MAX_BUFFERED_BYTES &&
                   gst_webrtc_data_channel_send_data_full(connection->channels[channel], message, NULL);
    g_bytes_unref(message);
    return is_sent;
}

bool egocast_connection_check_state(EgocastConnection *connection, GError **error) {
    g_autoptr(GstBus) bus = gst_element_get_bus(connection->pipeline);
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR);
    if (message) {
        g_autoptr(GError) cause = NULL;
        g_autofree char *detail = NULL;
        gst_message_parse_error(message, &cause, &detail);
        g_set_error(error, EGOCAST_ERROR, EGOCAST_ERROR_RETRYABLE, "%s (%s)", cause->message, detail ? detail : "");
    } else if (get_channel_state(connection, EGOCAST_CONTROL) >= GST_WEBRTC_DATA_CHANNEL_STATE_CLOSING) {
        g_set_error(error, EGOCAST_ERROR, EGOCAST_ERROR_RETRYABLE, "the connection to the server was lost");
    }
    return *error == NULL;
}
