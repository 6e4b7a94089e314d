/* The msgpack messages and the capture time SEI, which docs/protocol.md specifies. */
#pragma once

#include <egocast/tracking.h>
#include <glib.h>
#include <msgpack.h>

GBytes *egocast_encode_tracking(const EgocastTracking *tracking);

/* `offset_s` is NAN until the first pong. */
GBytes *egocast_encode_ping(double sent_s, double offset_s);

GBytes *egocast_encode_leave(void);

/* Encode the NAL unit with its start code. */
GBytes *egocast_encode_capture_time_sei(double capture_time_s);

/* Return the number at `key` of the map `message`. A boolean is 0 or 1, and anything else is `fallback`. */
double egocast_read_number(const msgpack_object *message, const char *key, double fallback);

/* Return a copy of the string at `key` of the map `message`. Anything else is the empty string. */
char *egocast_read_string(const msgpack_object *message, const char *key);
