#include "expression.h"

#include <math.h>

enum { TICKS_PER_S = 10000, MEMBER_ID_BITS = 16, TIME_BITS = 24, FLAG_BITS = 8, MAX_RECORD_BYTES = 80 };
enum { MAX_FIELD_COUNT = 128, THUMB_BONE_COUNT = 3, BONES_PER_FINGER = 3, FINGER_COUNT = 4 };
enum { FACE_FLAG = 4, GAZE_FLAG = 8, PINCHED_FINGER_BITS = 2, PINCH_BITS = 4 };
enum { FIRST_EYE_LOOK = 10, LAST_EYE_LOOK = 17, JAW_OPEN = 24 };
enum { HAND_FIELD_COUNT = 2 * EGOCAST_HAND_BONE_COUNT + 2 };

/* Over half a step, so that noise around the boundary between two codes is not a change. */
static const double MIN_HAND_CHANGE_STEPS = 0.6;
static const double MAX_FINGERTIP_OFFSET_M = 0.0024;
static const double BONE_LENGTHS_M[BONES_PER_FINGER] = {0.044, 0.028, 0.023};

typedef struct {
    int bit_count;
    double min_deg;
    double step_deg;
} AngleField;

/* Each bone's flexion and spread. A finger's last bone has no spread. */
static const AngleField THUMB_FIELDS[THUMB_BONE_COUNT][2] = {
    {{7, -36, 1}, {7, -50, 0.9}}, {{6, -48, 2}, {6, -54, 1.5}}, {{6, -50, 2.5}, {6, -60, 1.5}}};
static const AngleField FINGER_FIELDS[BONES_PER_FINGER][2] = {
    {{7, -40, 1.25}, {6, -36, 1.2}}, {{6, -18.2, 2.6}, {5, -25.2, 1.8}}, {{5, -20, 5}, {0, 0, 1}}};
static const AngleField GAZE_FIELD = {8, -51.2, 0.4};

/* The fields of a record's parts, with codes that are clamped but not rounded. */
typedef struct {
    int flags;
    int field_count;
    int bit_counts[MAX_FIELD_COUNT];
    double codes[MAX_FIELD_COUNT];
} Fields;

static void append_field(Fields *fields, int bit_count, double code) {
    fields->bit_counts[fields->field_count] = bit_count;
    fields->codes[fields->field_count++] = fmin(fmax(code, 0), (1 << bit_count) - 1); /* NaN becomes 0. */
}

static void append_angle(Fields *fields, AngleField field, double angle_rad) {
    append_field(fields, field.bit_count, (angle_rad * 180 / G_PI - field.min_deg) / field.step_deg);
}

static const AngleField *get_bone_fields(int bone) {
    return bone < THUMB_BONE_COUNT ? THUMB_FIELDS[bone] : FINGER_FIELDS[bone % BONES_PER_FINGER];
}

static void append_hand(Fields *fields, const EgocastHand *hand) {
    for (int bone = 0; bone < EGOCAST_HAND_BONE_COUNT; bone++) {
        const AngleField *layout = get_bone_fields(bone);
        append_angle(fields, layout[0], hand->angles[bone][0]);
        append_angle(fields, layout[1], hand->angles[bone][1]);
    }
    int pinched_finger = 0;
    for (int finger = 1; finger < FINGER_COUNT; finger++) {
        if (hand->pinch[finger] > hand->pinch[pinched_finger]) pinched_finger = finger;
    }
    /* Rounding down ensures that the receiver never closes a pinch further than the sender did. */
    double strength = floor(hand->pinch[pinched_finger] * ((1 << PINCH_BITS) - 1) + 1e-4);
    append_field(fields, PINCHED_FINGER_BITS, strength > 0 ? pinched_finger : 0);
    append_field(fields, PINCH_BITS, strength);
}

static void append_face(Fields *fields, const double *weights) {
    for (int shape = 0; shape < EGOCAST_BLEND_SHAPE_COUNT; shape++) {
        bool is_eye_look = shape >= FIRST_EYE_LOOK && shape <= LAST_EYE_LOOK;
        int bit_count = shape == JAW_OPEN ? 8 : is_eye_look ? 4 : 5;
        append_field(fields, bit_count, weights[shape] * ((1 << bit_count) - 1));
    }
    append_field(fields, 1, 0); /* Padding to a whole byte. */
}

static Fields convert_to_fields(const EgocastExpression *expression) {
    Fields fields = {0};
    for (EgocastSide side = EGOCAST_LEFT; side <= EGOCAST_RIGHT; side++) {
        if (!expression->hands[side].is_tracked) continue;
        fields.flags |= 1 << side;
        append_hand(&fields, &expression->hands[side]);
    }
    if (expression->has_face) {
        fields.flags |= FACE_FLAG;
        append_face(&fields, expression->face);
    }
    if (expression->has_gaze) {
        fields.flags |= GAZE_FLAG;
        append_angle(&fields, GAZE_FIELD, expression->gaze[0]);
        append_angle(&fields, GAZE_FIELD, expression->gaze[1]);
    }
    return fields;
}

/* Write the lowest `bit_count` bits of `code` at `bit_offset`, and return the offset after them. */
static int write_bits(guint8 *record, int bit_offset, int bit_count, guint64 code) {
    for (int bit = bit_count - 1; bit >= 0; bit--, bit_offset++) {
        record[bit_offset / 8] |= (code >> bit & 1) << (7 - bit_offset % 8);
    }
    return bit_offset;
}

GBytes *egocast_encode_expression(const EgocastExpression *expression) {
    Fields fields = convert_to_fields(expression);
    guint8 record[MAX_RECORD_BYTES] = {0};
    int bit_offset = write_bits(record, MEMBER_ID_BITS, TIME_BITS, llround(expression->time_s * TICKS_PER_S));
    bit_offset = write_bits(record, bit_offset, FLAG_BITS, fields.flags);
    for (int field = 0; field < fields.field_count; field++) {
        bit_offset = write_bits(record, bit_offset, fields.bit_counts[field], llround(fields.codes[field]));
    }
    return g_bytes_new(record, bit_offset / 8);
}

/* Estimate a tip's offset from its knuckle, with the flexions in a plane and the spreads across it. */
static void estimate_fingertip(const double *hand_codes, int digit, double tip_m[3]) {
    double angles_rad[2] = {0, 0};
    for (int segment = 0; segment < BONES_PER_FINGER; segment++) {
        int bone = digit * BONES_PER_FINGER + segment;
        for (int axis = 0; axis < 2; axis++) {
            AngleField field = get_bone_fields(bone)[axis];
            angles_rad[axis] += (field.min_deg + hand_codes[2 * bone + axis] * field.step_deg) * G_PI / 180;
        }
        tip_m[0] += BONE_LENGTHS_M[segment] * cos(angles_rad[0]);
        tip_m[1] += BONE_LENGTHS_M[segment] * sin(angles_rad[0]);
        tip_m[2] += BONE_LENGTHS_M[segment] * angles_rad[1];
    }
}

static double compute_change_steps(const double *previous_codes, const double *codes, int field_count) {
    double change_steps = 0;
    for (int field = 0; field < field_count; field++) {
        change_steps = fmax(change_steps, fabs(codes[field] - previous_codes[field]));
    }
    return change_steps;
}

/* The errors of a digit's angles add up, so less than a step can move its tip too far. */
static bool has_fingertip_moved(const double *previous_codes, const double *codes) {
    if (compute_change_steps(previous_codes, codes, HAND_FIELD_COUNT) <= MIN_HAND_CHANGE_STEPS) return false;
    for (int digit = 0; digit <= FINGER_COUNT; digit++) {
        double previous_m[3] = {0};
        double tip_m[3] = {0};
        estimate_fingertip(previous_codes, digit, previous_m);
        estimate_fingertip(codes, digit, tip_m);
        double planar_m = hypot(tip_m[0] - previous_m[0], tip_m[1] - previous_m[1]);
        if (hypot(planar_m, tip_m[2] - previous_m[2]) > MAX_FINGERTIP_OFFSET_M) return true;
    }
    return false;
}

bool egocast_has_expression_changed(const EgocastExpression *previous, const EgocastExpression *current) {
    Fields previous_fields = convert_to_fields(previous);
    Fields fields = convert_to_fields(current);
    if (fields.flags != previous_fields.flags) return true;
    for (int field = 0; field < fields.field_count; field++) {
        previous_fields.codes[field] = round(previous_fields.codes[field]);
    }
    if (compute_change_steps(previous_fields.codes, fields.codes, fields.field_count) > 1 + 1e-6) return true;
    int hand_count = current->hands[EGOCAST_LEFT].is_tracked + current->hands[EGOCAST_RIGHT].is_tracked;
    for (int start = 0; start < hand_count * HAND_FIELD_COUNT; start += HAND_FIELD_COUNT) {
        if (has_fingertip_moved(previous_fields.codes + start, fields.codes + start)) return true;
    }
    return false;
}
