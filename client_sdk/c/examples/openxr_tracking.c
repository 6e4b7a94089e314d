/* Where OpenXR's poses go in. This file is compiled by the tests, but has not been run with an OpenXR runtime. */
#define XR_USE_TIMESPEC
#include <time.h>

#include <egocast/sender.h>
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

typedef struct {
    XrInstance instance;
    XrSpace stage_space; /* XR_REFERENCE_SPACE_TYPE_STAGE, whose origin is on the floor. */
    XrSpace view_space;  /* XR_REFERENCE_SPACE_TYPE_VIEW. */
    XrSpace grip_spaces[2];
    XrHandTrackerEXT hand_trackers[2];
    PFN_xrLocateHandJointsEXT locate_hand_joints;          /* From XR_EXT_hand_tracking. */
    PFN_xrConvertTimespecTimeToTimeKHR convert_to_xr_time; /* From XR_KHR_convert_timespec_time. */
} OpenXrInput;

static EgocastPlacement convert_pose(XrPosef pose, XrSpaceLocationFlags flags) {
    return (EgocastPlacement){
        .has_position = flags & XR_SPACE_LOCATION_POSITION_TRACKED_BIT,
        .has_orientation = flags & XR_SPACE_LOCATION_ORIENTATION_TRACKED_BIT,
        .position = {pose.position.x, pose.position.y, pose.position.z},
        .orientation_xyzw = {pose.orientation.x, pose.orientation.y, pose.orientation.z, pose.orientation.w},
    };
}

static EgocastPlacement locate_space(const OpenXrInput *input, XrSpace space, XrTime time) {
    XrSpaceLocation location = {.type = XR_TYPE_SPACE_LOCATION};
    if (XR_FAILED(xrLocateSpace(space, input->stage_space, time, &location))) return (EgocastPlacement){0};
    return convert_pose(location.pose, location.locationFlags);
}

/* Return false if the hand is not tracked, as while it holds a controller. */
static bool locate_hand(const OpenXrInput *input, EgocastSide side, XrTime time, EgocastPlacement *wrist,
                        EgocastHand *hand) {
    XrHandJointLocationEXT joints[XR_HAND_JOINT_COUNT_EXT];
    XrHandJointLocationsEXT locations = {
        .type = XR_TYPE_HAND_JOINT_LOCATIONS_EXT, .jointCount = XR_HAND_JOINT_COUNT_EXT, .jointLocations = joints};
    XrHandJointsLocateInfoEXT query = {
        .type = XR_TYPE_HAND_JOINTS_LOCATE_INFO_EXT, .baseSpace = input->stage_space, .time = time};
    if (XR_FAILED(input->locate_hand_joints(input->hand_trackers[side], &query, &locations)) || !locations.isActive) {
        return false;
    }
    double positions[EGOCAST_HAND_JOINT_COUNT][3];
    for (int joint = 0; joint < EGOCAST_HAND_JOINT_COUNT; joint++) {
        positions[joint][0] = joints[joint].pose.position.x;
        positions[joint][1] = joints[joint].pose.position.y;
        positions[joint][2] = joints[joint].pose.position.z;
    }
    *hand = egocast_measure_hand(positions, side);
    *wrist = convert_pose(joints[XR_HAND_JOINT_WRIST_EXT].pose, joints[XR_HAND_JOINT_WRIST_EXT].locationFlags);
    wrist->has_orientation = false; /* OpenXR's wrist has other axes than the avatar's. The position is sufficient. */
    return true;
}

/* Call this for each camera frame. `capture_time` is the middle of its exposure, on CLOCK_MONOTONIC. */
bool send_headset_frame(EgocastSender *sender, const OpenXrInput *input, GstSample *frame, struct timespec capture_time,
                        GError **error) {
    double time_s = capture_time.tv_sec + capture_time.tv_nsec * 1e-9;
    XrTime time = 0;
    input->convert_to_xr_time(input->instance, &capture_time, &time);

    EgocastTracking tracking = {.time_s = time_s, .head = locate_space(input, input->view_space, time)};
    EgocastExpression expression = {.time_s = time_s};
    for (EgocastSide side = EGOCAST_LEFT; side <= EGOCAST_RIGHT; side++) {
        if (!locate_hand(input, side, time, &tracking.wrists[side], &expression.hands[side])) {
            EgocastPlacement grip = locate_space(input, input->grip_spaces[side], time);
            tracking.wrists[side] = egocast_convert_grip_to_wrist(&grip, side);
        }
    }
    egocast_sender_send_tracking(sender, &tracking);
    egocast_sender_send_expression(sender, &expression);
    return egocast_sender_send_frame(sender, frame, time_s, error);
}
