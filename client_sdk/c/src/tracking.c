/* The geometry of wrists and hands. It follows the Python SDK's `wrist_from_grip` and `hand_from_joints`. */
#include <egocast/tracking.h>
#include <math.h>

enum { DIGIT_COUNT = 5, BONES_PER_DIGIT = 3, WRIST_JOINT = 1 };
enum { THUMB, INDEX_FINGER, MIDDLE_FINGER, RING_FINGER, LITTLE_FINGER };
enum { FLEXION, SPREAD };

static const int FIRST_JOINTS[DIGIT_COUNT] = {2, 7, 12, 17, 22}; /* The fingers' metacarpals are skipped. */
static const double PINCH_RANGE = 0.5;                           /* In palm lengths. */
static const double MIN_BONE_TO_PALM_RATIO = 0.01;
static const double THUMB_SPREAD_RAD = 40 * M_PI / 180;
static const double THUMB_ROLL_RAD = 60 * M_PI / 180;
static const double WRIST_BESIDE_GRIP_M = 0.025;
static const double WRIST_BEHIND_GRIP_M = 0.07;

typedef struct {
    double x, y, z;
} Vector;

typedef struct {
    Vector x, y, z;
} Frame;

static Vector combine_vectors(double a_weight, Vector a, double b_weight, Vector b) {
    return (Vector){a_weight * a.x + b_weight * b.x, a_weight * a.y + b_weight * b.y, a_weight * a.z + b_weight * b.z};
}

static Vector subtract_vectors(Vector a, Vector b) { return combine_vectors(1, a, -1, b); }

static double compute_dot_product(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static double compute_length(Vector a) { return sqrt(compute_dot_product(a, a)); }

static Vector normalize_vector(Vector a) { return combine_vectors(1 / compute_length(a), a, 0, a); }

static Vector compute_cross_product(Vector a, Vector b) {
    return (Vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/* Rotate the axis `from` toward the axis `to`, in their plane. */
static void rotate_axes(Vector *from, Vector *to, double angle) {
    Vector rotated = combine_vectors(cos(angle), *from, sin(angle), *to);
    *to = combine_vectors(-sin(angle), *from, cos(angle), *to);
    *from = rotated;
}

EgocastPlacement egocast_convert_grip_to_wrist(const EgocastPlacement *grip, EgocastSide side) {
    double sign = side == EGOCAST_LEFT ? -1 : 1;
    Vector axis = {grip->orientation_xyzw[0], grip->orientation_xyzw[1], grip->orientation_xyzw[2]};
    double w = grip->orientation_xyzw[3];

    Vector offset = {sign * WRIST_BESIDE_GRIP_M, WRIST_BEHIND_GRIP_M, 0};
    Vector tangent = compute_cross_product(axis, offset);
    offset = combine_vectors(1, offset, 2, combine_vectors(w, tangent, 1, compute_cross_product(axis, tangent)));

    /* The wrist's axes are the grip's, rotated by 180 degrees about this axis. */
    Vector half_turn_axis = {M_SQRT1_2, sign * M_SQRT1_2, 0};
    Vector wrist_axis = combine_vectors(w, half_turn_axis, 1, compute_cross_product(axis, half_turn_axis));
    return (EgocastPlacement){
        .has_position = grip->has_position && grip->has_orientation,
        .has_orientation = grip->has_orientation,
        .position = {grip->position[0] + offset.x, grip->position[1] + offset.y, grip->position[2] + offset.z},
        .orientation_xyzw = {wrist_axis.x, wrist_axis.y, wrist_axis.z, -compute_dot_product(axis, half_turn_axis)},
    };
}

/* Measure the bones between a digit's four `points`. Return false if one is shorter than `min_length`. */
static bool measure_digit(const Vector *points, Frame frame, bool is_finger, double min_length, double angles[][2]) {
    double lengths[BONES_PER_DIGIT];
    for (int bone = 0; bone < BONES_PER_DIGIT; bone++) {
        Vector direction = subtract_vectors(points[bone + 1], points[bone]);
        lengths[bone] = compute_length(direction);
        if (!(lengths[bone] > min_length)) return false;
        double x = compute_dot_product(direction, frame.x);
        double y = compute_dot_product(direction, frame.y);
        angles[bone][FLEXION] = atan2(-y, x);
        angles[bone][SPREAD] = atan2(compute_dot_product(direction, frame.z), hypot(x, y));
        rotate_axes(&frame.x, &frame.y, -angles[bone][FLEXION]);
        rotate_axes(&frame.x, &frame.z, angles[bone][SPREAD]);
    }
    if (is_finger) { /* The last joint is a hinge. Its spread moves to the previous joint, and the tip stays. */
        double lever_length = fmax(lengths[1] + lengths[2] * cos(angles[2][FLEXION]), lengths[1] / 2);
        angles[1][SPREAD] += lengths[2] * sin(angles[2][SPREAD]) / lever_length;
        angles[2][SPREAD] = 0;
    }
    return true;
}

EgocastHand egocast_measure_hand(double joints[EGOCAST_HAND_JOINT_COUNT][3], EgocastSide side) {
    Vector points[EGOCAST_HAND_JOINT_COUNT]; /* A right hand is mirrored, and measured as a left hand. */
    for (int joint = 0; joint < EGOCAST_HAND_JOINT_COUNT; joint++) {
        points[joint] =
            (Vector){(side == EGOCAST_LEFT ? 1 : -1) * joints[joint][0], joints[joint][1], joints[joint][2]};
    }
    Vector along_palm = subtract_vectors(points[FIRST_JOINTS[MIDDLE_FINGER]], points[WRIST_JOINT]);
    Vector across_palm = subtract_vectors(points[FIRST_JOINTS[INDEX_FINGER]], points[FIRST_JOINTS[LITTLE_FINGER]]);
    double palm_length = compute_length(along_palm);
    Frame palm_frame = {.x = normalize_vector(along_palm)};
    palm_frame.y = normalize_vector(compute_cross_product(across_palm, palm_frame.x));
    palm_frame.z = compute_cross_product(palm_frame.x, palm_frame.y);
    Frame thumb_frame = palm_frame;
    rotate_axes(&thumb_frame.x, &thumb_frame.z, THUMB_SPREAD_RAD);
    rotate_axes(&thumb_frame.y, &thumb_frame.z, THUMB_ROLL_RAD);

    EgocastHand hand = {.is_tracked = isfinite(palm_frame.z.x)};
    Vector thumb_tip = points[FIRST_JOINTS[THUMB] + BONES_PER_DIGIT];
    for (int digit = THUMB; digit < DIGIT_COUNT; digit++) {
        const Vector *digit_points = &points[FIRST_JOINTS[digit]];
        bool is_finger = digit != THUMB;
        hand.is_tracked &= measure_digit(digit_points, is_finger ? palm_frame : thumb_frame, is_finger,
                                         MIN_BONE_TO_PALM_RATIO * palm_length, &hand.angles[digit * BONES_PER_DIGIT]);
        if (is_finger) {
            double tip_distance = compute_length(subtract_vectors(digit_points[BONES_PER_DIGIT], thumb_tip));
            hand.pinch[digit - INDEX_FINGER] = fmax(1 - tip_distance / (PINCH_RANGE * palm_length), 0);
        }
    }
    return hand;
}
