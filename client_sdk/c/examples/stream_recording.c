/* Streams a recording in real time, as a headset would: stream_recording DIRECTORY [LOOP_COUNT].
 *
 * It reads EGOCAST_URL and EGOCAST_TOKEN. On a device, replace SOURCE's files with cameras, such as v4l2src, and the
 * rows of tracking.csv with openxr_tracking.c.
 */
#include <egocast/sender.h>
#include <glib/gstdio.h>
#include <gst/app/gstappsink.h>
#include <json-glib/json-glib.h>
#include <stdatomic.h>
#include <stdio.h>

static const char SOURCE[] = "filesrc location=front.mp4 ! decodebin ! queue ! stack.sink_0 "
                             "filesrc location=back.mp4 ! decodebin ! queue ! stack.sink_1 "
                             "compositor name=stack background=black sink_1::ypos=%d ! video/x-raw,format=I420 "
                             "! appsink name=sink sync=false max-buffers=4";
static const char TRACKING_HEADER[] = "time,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw";
static const char *const EVENT_NAMES[] = {"connected", "reconnecting", "problem", "recorded by", "closed"};
static const double SAME_TIME_TOLERANCE_S = 1e-3;

static atomic_bool has_connected;
static atomic_bool is_closed;

static void handle_event(EgocastEvent event, const char *message, G_GNUC_UNUSED void *user_data) {
    if (event != EGOCAST_EVENT_RECORDING || *message) g_print("%s: %s\n", EVENT_NAMES[event], message);
    if (event == EGOCAST_EVENT_CONNECTED) has_connected = true;
    if (event == EGOCAST_EVENT_CLOSED) is_closed = true;
}

static void exit_on_error(const GError *error) {
    if (!error) return;
    g_printerr("%s\n", error->message);
    exit(EXIT_FAILURE);
}

static char *read_file(const char *path) {
    g_autoptr(GError) error = NULL;
    char *content = NULL;
    g_file_get_contents(path, &content, NULL, &error);
    exit_on_error(error);
    return content;
}

static bool parse_tracking_row(const char *row, EgocastTracking *tracking) {
    *tracking = (EgocastTracking){.head = {.has_position = true, .has_orientation = true}};
    double *position = tracking->head.position;
    double *xyzw = tracking->head.orientation_xyzw;
    return row && sscanf(row, "%lf,%lf,%lf,%lf,%lf,%lf,%lf,%lf", &tracking->time_s, &position[0], &position[1],
                         &position[2], &xyzw[0], &xyzw[1], &xyzw[2], &xyzw[3]) == 8;
}

static void stream_once(EgocastSender *sender, char **tracking_rows, int front_height) {
    g_autoptr(GError) error = NULL;
    g_autofree char *description = g_strdup_printf(SOURCE, front_height);
    g_autoptr(GstElement) pipeline = gst_parse_launch(description, &error);
    exit_on_error(error);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    if (gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE) == GST_STATE_CHANGE_FAILURE) {
        exit_on_error(g_error_new_literal(G_FILE_ERROR, 0, "front.mp4 and back.mp4 cannot be decoded"));
    }

    double start_s = egocast_get_time_s();
    g_print("recording starts at: %.6f\n", start_s);
    for (GstSample *sample; !is_closed && (sample = gst_app_sink_pull_sample(GST_APP_SINK(sink)));) {
        double frame_time_s = (double)GST_BUFFER_PTS(gst_sample_get_buffer(sample)) / GST_SECOND;
        g_usleep(MAX(start_s + frame_time_s - egocast_get_time_s(), 0) * G_USEC_PER_SEC);
        EgocastTracking tracking;
        while (parse_tracking_row(*tracking_rows, &tracking) &&
               tracking.time_s < frame_time_s + SAME_TIME_TOLERANCE_S) {
            tracking.time_s += start_s;
            egocast_sender_send_tracking(sender, &tracking);
            tracking_rows++;
        }
        egocast_sender_send_frame(sender, sample, start_s + frame_time_s, &error);
        exit_on_error(error);
        gst_sample_unref(sample);
    }
    gst_element_set_state(pipeline, GST_STATE_NULL);
}

static int read_front_height(const char *rig_json) {
    g_autoptr(JsonNode) rig = json_from_string(rig_json, NULL);
    g_autoptr(JsonNode) matches = json_path_query("$.cameras.front.size[1]", rig, NULL);
    return json_array_get_int_element(json_node_get_array(matches), 0);
}

int main(int argument_count, char **arguments) {
    gst_init(&argument_count, &arguments);
    if (argument_count < 2 || g_chdir(arguments[1]) != 0) {
        g_printerr("usage: stream_recording DIRECTORY [LOOP_COUNT]\n");
        return EXIT_FAILURE;
    }
    int loop_count = argument_count > 2 ? atoi(arguments[2]) : 1;
    g_autofree char *rig_json = read_file("rig.json");
    g_autofree char *tracking_text = read_file("tracking.csv");
    if (!g_str_has_prefix(tracking_text, TRACKING_HEADER)) {
        g_printerr("the first columns of tracking.csv must be %s\n", TRACKING_HEADER);
        return EXIT_FAILURE;
    }
    g_auto(GStrv) tracking_lines = g_strsplit(tracking_text, "\n", -1);

    EgocastSenderConfig config = {
        .url = g_getenv("EGOCAST_URL"),
        .token = g_getenv("EGOCAST_TOKEN"),
        .rig_json = rig_json,
        .on_event = handle_event,
    };
    g_autoptr(GError) error = NULL;
    EgocastSender *sender = egocast_sender_new(&config, &error);
    exit_on_error(error);
    while (!has_connected && !is_closed) g_usleep(10 * G_TIME_SPAN_MILLISECOND);
    for (int loop = 0; loop < loop_count && !is_closed; loop++) {
        stream_once(sender, tracking_lines + 1, read_front_height(rig_json));
    }
    egocast_sender_free(sender);
    return is_closed ? EXIT_FAILURE : EXIT_SUCCESS;
}
