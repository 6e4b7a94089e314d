/* Sends a headset's cameras and tracking to an egocast room. docs/sdk-c.md is the manual. */
#pragma once

#include <egocast/tracking.h>
#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct EgocastSender EgocastSender;

typedef enum {
    EGOCAST_EVENT_CONNECTED,
    EGOCAST_EVENT_RECONNECTING, /* The message is the cause. Input is dropped until the next CONNECTED. */
    EGOCAST_EVENT_PROBLEM,      /* The server has dropped an input, or found a fault in the rig. */
    EGOCAST_EVENT_RECORDING,    /* The message names those who record the room, and is empty once nobody does. */
    EGOCAST_EVENT_CLOSED,       /* The message is a permanent error, such as an expired token. */
} EgocastEvent;

typedef struct {
    const char *url;      /* The server's base URL. */
    const char *token;    /* An access token with the headset role. */
    const char *rig_json; /* The content of rig.json. */
    int fps;              /* The cameras' nominal frame rate. 0 means 30. */
    int max_bitrate;      /* In bits per second. 0 selects the Python SDK's defaults. */
    /* A gst-launch description of one H.264 encoder element, without B-frames. NULL selects x264enc. */
    const char *encoder;
    /* Sets the bitrate of `encoder`, in bits per second. NULL sets a `bitrate` property in kbit/s, if it has one. */
    void (*set_bitrate)(GstElement *encoder, int bitrate, void *user_data);
    /* Called on the sender's thread, or on one of GStreamer's. It must not call `egocast_sender_free`. */
    void (*on_event)(EgocastEvent event, const char *message, void *user_data);
    void *user_data;
} EgocastSenderConfig;

/* Return the time of CLOCK_MONOTONIC in seconds. All capture times are on this clock. */
double egocast_get_time_s(void);

/* Start connecting on a new thread, and keep reconnecting. Call `gst_init` first. The strings are copied.
 * Return NULL and set `error` if `config` is invalid. */
EgocastSender *egocast_sender_new(const EgocastSenderConfig *config, GError **error);

/* Leave the room. No other call may be in progress. */
void egocast_sender_free(EgocastSender *sender);

/* Any thread may call the remaining functions. They do not wait for the network. */

/* Use `token` for later connections. */
void egocast_sender_set_token(EgocastSender *sender, const char *token);

/* Send one raw frame of the stacked cameras, front above back, in any format and size with the rig's aspect ratio.
 * The caller keeps its reference to `sample`. If the encoder is busy, the newest frame replaces an older one.
 * Return false and set `error` if the frame does not match the rig. */
bool egocast_sender_send_frame(EgocastSender *sender, GstSample *sample, double capture_time_s, GError **error);

/* Send the head and the wrists. Send a sample before the frame that has the same time. */
void egocast_sender_send_tracking(EgocastSender *sender, const EgocastTracking *tracking);

/* Set the state of the hands and the face. It is sent only while it changes. */
void egocast_sender_send_expression(EgocastSender *sender, const EgocastExpression *expression);

G_END_DECLS
