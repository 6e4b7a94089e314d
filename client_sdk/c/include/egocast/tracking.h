/* Head, wrist, hand and face tracking. Spaces are OpenXR's: right-handed, in meters, with Y up and the floor at 0. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { EGOCAST_HAND_JOINT_COUNT = 26, EGOCAST_HAND_BONE_COUNT = 15, EGOCAST_BLEND_SHAPE_COUNT = 52 };

typedef enum { EGOCAST_LEFT, EGOCAST_RIGHT } EgocastSide;

typedef struct {
    bool has_position;    /* If false, the part is not tracked. */
    bool has_orientation; /* The head requires it. A wrist's identity is the T-pose's hand, palm down. */
    double position[3];
    double orientation_xyzw[4];
} EgocastPlacement;

typedef struct {
    double time_s; /* On the clock of `egocast_get_time_s`. */
    EgocastPlacement head;
    EgocastPlacement wrists[2]; /* Indexed by `EgocastSide`. */
} EgocastTracking;

typedef struct {
    bool is_tracked;
    double angles[EGOCAST_HAND_BONE_COUNT][2]; /* Each bone's flexion and spread, in radians, from the thumb on. */
    double pinch[4];                           /* From 0 to 1, for the index, middle, ring and little fingers. */
} EgocastHand;

typedef struct {
    double time_s;
    EgocastHand hands[2]; /* Indexed by `EgocastSide`. */
    bool has_face;
    double face[EGOCAST_BLEND_SHAPE_COUNT]; /* ARKit's weights, in alphabetical order. */
    bool has_gaze;
    double gaze[2]; /* The yaw to the wearer's left and the upward pitch, relative to the head, in radians. */
} EgocastExpression;

/* Estimate the wrist of an average adult hand that holds a controller with the OpenXR grip pose `grip`. */
EgocastPlacement egocast_convert_grip_to_wrist(const EgocastPlacement *grip, EgocastSide side);

/* Measure a hand from the positions of XR_EXT_hand_tracking's joints. If joints coincide, it is not tracked. */
EgocastHand egocast_measure_hand(double joints[EGOCAST_HAND_JOINT_COUNT][3], EgocastSide side);

#ifdef __cplusplus
}
#endif
