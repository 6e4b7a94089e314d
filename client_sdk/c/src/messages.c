#include "messages.h"

#include <math.h>
#include <string.h>

static const guint8 SEI_HEADER[] = {0, 0, 0, 1, 6, 5}; /* The start code, an SEI, and unregistered user data. */
static const guint8 SEI_UUID[] = {0x8f, 0x1c, 0x6e, 0x2a, 0x5b, 0x47, 0x4d, 0x93,
                                  0xa6, 0xe1, 0xe9, 0x0c, 0xa5, 0x7d, 0x3b, 0x21};
static const guint8 STOP_BIT = 0x80;

static int append_bytes(void *array, const char *data, size_t size) {
    g_byte_array_append(array, (const guint8 *)data, size);
    return 0;
}

static void pack_string(msgpack_packer *packer, const char *text) {
    msgpack_pack_str_with_body(packer, text, strlen(text));
}

static void pack_placement(msgpack_packer *packer, const char *key, const EgocastPlacement *placement) {
    if (!placement->has_position) return;
    int orientation_size = placement->has_orientation ? G_N_ELEMENTS(placement->orientation_xyzw) : 0;
    pack_string(packer, key);
    msgpack_pack_array(packer, G_N_ELEMENTS(placement->position) + orientation_size);
    for (size_t axis = 0; axis < G_N_ELEMENTS(placement->position); axis++) {
        msgpack_pack_double(packer, placement->position[axis]);
    }
    for (int axis = 0; axis < orientation_size; axis++) msgpack_pack_double(packer, placement->orientation_xyzw[axis]);
}

GBytes *egocast_encode_tracking(const EgocastTracking *tracking) {
    msgpack_packer packer;
    msgpack_packer_init(&packer, g_byte_array_new(), append_bytes);
    const EgocastPlacement *left_wrist = &tracking->wrists[EGOCAST_LEFT];
    const EgocastPlacement *right_wrist = &tracking->wrists[EGOCAST_RIGHT];
    msgpack_pack_map(&packer, 1 + tracking->head.has_position + left_wrist->has_position + right_wrist->has_position);
    pack_string(&packer, "time_s");
    msgpack_pack_double(&packer, tracking->time_s);
    pack_placement(&packer, "head", &tracking->head);
    pack_placement(&packer, "left_wrist", left_wrist);
    pack_placement(&packer, "right_wrist", right_wrist);
    return g_byte_array_free_to_bytes(packer.data);
}

GBytes *egocast_encode_ping(double sent_s, double offset_s) {
    msgpack_packer packer;
    msgpack_packer_init(&packer, g_byte_array_new(), append_bytes);
    msgpack_pack_map(&packer, 3);
    pack_string(&packer, "type");
    pack_string(&packer, "ping");
    pack_string(&packer, "sent_s");
    msgpack_pack_double(&packer, sent_s);
    pack_string(&packer, "offset_s");
    if (isnan(offset_s)) {
        msgpack_pack_nil(&packer);
    } else {
        msgpack_pack_double(&packer, offset_s);
    }
    return g_byte_array_free_to_bytes(packer.data);
}

GBytes *egocast_encode_leave(void) {
    msgpack_packer packer;
    msgpack_packer_init(&packer, g_byte_array_new(), append_bytes);
    msgpack_pack_map(&packer, 1);
    pack_string(&packer, "type");
    pack_string(&packer, "leave");
    return g_byte_array_free_to_bytes(packer.data);
}

GBytes *egocast_encode_capture_time_sei(double capture_time_s) {
    g_autofree char *microseconds = g_strdup_printf("%lld", llround(capture_time_s * G_USEC_PER_SEC));
    guint8 payload_size = sizeof SEI_UUID + strlen(microseconds);
    GByteArray *sei = g_byte_array_new();
    g_byte_array_append(sei, SEI_HEADER, sizeof SEI_HEADER);
    g_byte_array_append(sei, &payload_size, 1);
    g_byte_array_append(sei, SEI_UUID, sizeof SEI_UUID);
    append_bytes(sei, microseconds, strlen(microseconds));
    g_byte_array_append(sei, &STOP_BIT, 1);
    return g_byte_array_free_to_bytes(sei);
}

static msgpack_object find_value(const msgpack_object *message, const char *key) {
    for (uint32_t index = 0; message->type == MSGPACK_OBJECT_MAP && index < message->via.map.size; index++) {
        const msgpack_object_kv *entry = &message->via.map.ptr[index];
        if (entry->key.type == MSGPACK_OBJECT_STR && entry->key.via.str.size == strlen(key) &&
            memcmp(entry->key.via.str.ptr, key, strlen(key)) == 0) {
            return entry->val;
        }
    }
    return (msgpack_object){.type = MSGPACK_OBJECT_NIL};
}

double egocast_read_number(const msgpack_object *message, const char *key, double fallback) {
    msgpack_object value = find_value(message, key);
    switch (value.type) {
    case MSGPACK_OBJECT_BOOLEAN: return value.via.boolean;
    case MSGPACK_OBJECT_POSITIVE_INTEGER: return value.via.u64;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER: return value.via.i64;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64: return value.via.f64;
    default: return fallback;
    }
}

char *egocast_read_string(const msgpack_object *message, const char *key) {
    msgpack_object value = find_value(message, key);
    return value.type == MSGPACK_OBJECT_STR ? g_strndup(value.via.str.ptr, value.via.str.size) : g_strdup("");
}
