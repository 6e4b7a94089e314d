/* One WebRTC session with the server. The sender creates a new one for each reconnection. */
#pragma once

#include <gst/webrtc/webrtc.h>

#include "video_encoder.h"

typedef enum { EGOCAST_CONTROL, EGOCAST_TRACKING, EGOCAST_EXPRESSION, EGOCAST_CHANNEL_COUNT } EgocastChannel;

typedef struct {
    GstElement *pipeline;
    GstElement *webrtc;
    GstElement *video_bin; /* NULL for a rig without cameras. */
    GstWebRTCDataChannel *channels[EGOCAST_CHANNEL_COUNT];
    GAsyncQueue *control_messages; /* Each is a GBytes from the server. */
    GstWebRTCSessionDescription *offer;
} EgocastConnection;

/* Create the pipeline and its offer, or return NULL and set `error`. It takes `video_bin`, which may be NULL. */
EgocastConnection *egocast_connection_new(GstElement *video_bin, GError **error);

void egocast_connection_free(EgocastConnection *connection);

/* Start ICE. If `loopback_address` is not NULL, it is the only local address. */
bool egocast_connection_apply_answer(EgocastConnection *connection, const char *answer, const char *loopback_address,
                                     GError **error);

/* Send and free `message`. Return false if it was dropped, because the channel is not open or is congested. */
bool egocast_connection_send_message(EgocastConnection *connection, EgocastChannel channel, GBytes *message);

/* Return false and set `error` if the pipeline has failed or the server has closed the control channel. */
bool egocast_connection_check_state(EgocastConnection *connection, GError **error);
