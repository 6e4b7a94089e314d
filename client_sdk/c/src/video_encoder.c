#include "video_encoder.h"

#include <gst/app/gstappsrc.h>
#include <math.h>

#include "messages.h"

/* The encoder's settings and default bitrates are those of the Python SDK's `H264Encoder`. */
static const char DEFAULT_ENCODER[] = "x264enc speed-preset=superfast tune=zerolatency pass=qual quantizer=23 "
                                      "vbv-buf-capacity=150 threads=1 aud=false key-int-max=1073741824 "
                                      "option-string=scenecut=0:psy=0:aq-mode=0:slice-max-size=1110";
static const double CAPTURE_BITS_PER_PIXEL = 0.11;
static const double MIN_CAPTURE_BITRATE = 300000;
static const double TRACKING_BITRATE = 168000;
static const double TRACKING_PIXEL_RATE = 192 * 384 * 30;

static GstStaticCaps capture_clock_caps = GST_STATIC_CAPS("timestamp/x-egocast");

static GstPadProbeReturn insert_capture_time(G_GNUC_UNUSED GstPad *pad, GstPadProbeInfo *probe,
                                             G_GNUC_UNUSED void *user_data) {
    g_autoptr(GstCaps) clock_caps = gst_static_caps_get(&capture_clock_caps);
    GstReferenceTimestampMeta *meta = gst_buffer_get_reference_timestamp_meta(probe->data, clock_caps);
    if (!meta) return GST_PAD_PROBE_OK; /* The server then estimates the time from the RTP timestamp. */
    g_autoptr(GBytes) sei = egocast_encode_capture_time_sei((double)meta->timestamp / GST_SECOND);
    GstBuffer *access_unit = gst_buffer_make_writable(probe->data);
    g_autoptr(GstBuffer) sei_buffer = gst_buffer_new_wrapped_bytes(sei);
    gst_buffer_prepend_memory(access_unit, gst_buffer_get_memory(sei_buffer, 0));
    probe->data = access_unit;
    return GST_PAD_PROBE_OK;
}

GstElement *egocast_create_video_bin(const EgocastSenderConfig *config, GError **error) {
    g_autofree char *description = g_strdup_printf(
        "appsrc name=source is-live=true do-timestamp=true format=time max-buffers=1 max-bytes=0 leaky-type=downstream "
        "! videoconvertscale method=bilinear2 add-borders=false ! capsfilter name=size ! %s name=encoder "
        "! video/x-h264,profile={high,main,constrained-baseline},stream-format=byte-stream,alignment=au "
        "! rtph264pay name=payloader config-interval=-1 aggregate-mode=zero-latency mtu=1200 "
        "! capsfilter caps=application/x-rtp,media=video,encoding-name=H264,payload=96,clock-rate=90000",
        config->encoder ? config->encoder : DEFAULT_ENCODER);
    GstElement *bin = gst_parse_bin_from_description_full(description, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
    if (!bin) return NULL;
    g_autoptr(GstElement) payloader = gst_bin_get_by_name(GST_BIN(bin), "payloader");
    g_autoptr(GstPad) pad = gst_element_get_static_pad(payloader, "sink");
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, insert_capture_time, NULL, NULL);
    return bin;
}

static int compute_default_bitrate(double pixel_rate, bool is_capturing) {
    if (is_capturing) return fmax(pixel_rate * CAPTURE_BITS_PER_PIXEL, MIN_CAPTURE_BITRATE);
    return TRACKING_BITRATE * sqrt(fmax(pixel_rate / TRACKING_PIXEL_RATE, 1));
}

void egocast_configure_video_bin(GstElement *bin, const EgocastSenderConfig *config, EgocastImageSize full_size,
                                 double scale, bool is_capturing) {
    int width = 2 * ceil(full_size.width * scale / 2);
    int height = 2 * ceil(full_size.height * scale / 2);
    int bitrate = config->max_bitrate;
    if (!bitrate) bitrate = compute_default_bitrate((double)width * height * config->fps, is_capturing);

    g_autoptr(GstElement) encoder = gst_bin_get_by_name(GST_BIN(bin), "encoder");
    if (config->set_bitrate) {
        config->set_bitrate(encoder, bitrate, config->user_data);
    } else if (g_object_class_find_property(G_OBJECT_GET_CLASS(encoder), "bitrate")) {
        g_object_set(encoder, "bitrate", bitrate / 1000, NULL);
    }
    g_autoptr(GstElement) size_filter = gst_bin_get_by_name(GST_BIN(bin), "size");
    g_autofree char *caps = g_strdup_printf("video/x-raw,format={I420,NV12},width=%d,height=%d", width, height);
    gst_util_set_object_arg(G_OBJECT(size_filter), "caps", caps);
}

void egocast_push_video_frame(GstElement *bin, GstSample *sample, int fps, double capture_time_s) {
    g_autoptr(GstCaps) clock_caps = gst_static_caps_get(&capture_clock_caps);
    g_autoptr(GstBuffer) buffer = gst_buffer_copy(gst_sample_get_buffer(sample)); /* It shares the pixels. */
    GST_BUFFER_PTS(buffer) = GST_CLOCK_TIME_NONE;
    GST_BUFFER_DTS(buffer) = GST_CLOCK_TIME_NONE;
    gst_buffer_add_reference_timestamp_meta(buffer, clock_caps, capture_time_s * GST_SECOND, GST_CLOCK_TIME_NONE);

    g_autoptr(GstCaps) caps = gst_caps_copy(gst_sample_get_caps(sample));
    gst_caps_set_simple(caps, "framerate", GST_TYPE_FRACTION, fps, 1, NULL); /* For the encoder's rate control. */
    g_autoptr(GstSample) stamped_sample = gst_sample_new(buffer, caps, NULL, NULL);
    g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(bin), "source");
    gst_app_src_push_sample(GST_APP_SRC(source), stamped_sample);
}
