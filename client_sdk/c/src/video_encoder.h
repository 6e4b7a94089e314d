/* The part of the pipeline that turns raw frames into RTP packets with capture times. */
#pragma once

#include <egocast/sender.h>

typedef struct {
    int width;
    int height;
} EgocastImageSize;

/* Create a bin with one source pad of RTP packets, or return NULL and set `error`. */
GstElement *egocast_create_video_bin(const EgocastSenderConfig *config, GError **error);

/* Apply the server's `video` message to a bin whose stacked cameras have `full_size`. */
void egocast_configure_video_bin(GstElement *bin, const EgocastSenderConfig *config, EgocastImageSize full_size,
                                 double scale, bool is_capturing);

void egocast_push_video_frame(GstElement *bin, GstSample *sample, int fps, double capture_time_s);
