/// <reference types="webxr" preserve="true" />
/** Conversion of WebXR's viewer, controller and hand poses to tracking samples. */
import type { Side } from "../expression/hand.ts";
import { multiplyQuaternions, rotateVector } from "../math.ts";
import type { Placement, Tracking } from "../protocol/messages.ts";
import { nowS } from "../time.ts";

/** A tracking sample in which every tracked part has an orientation. */
export type XrTracking = Tracking & Partial<Record<"leftWrist" | "rightWrist", Required<Placement>>>;

const { SQRT1_2 } = Math;
/** In grip space, +Y points to the wrist and −Z to the thumb. +X leaves the left palm and enters the right palm. */
const GRIP_FROM_WRIST = { left: [SQRT1_2, -SQRT1_2, 0, 0], right: [SQRT1_2, SQRT1_2, 0, 0] };
const WRIST_POSITION_IN_GRIP_M = { left: [-0.025, 0.07, 0], right: [0.025, 0.07, 0] };
/** In the space of a tracked hand's wrist joint, −Z points to the fingers and −Y out of the palm. */
const XR_JOINT_FROM_WRIST = { left: [0, SQRT1_2, 0, SQRT1_2], right: [0, -SQRT1_2, 0, SQRT1_2] };

/**
 * Estimate the wrist pose of an average adult hand that holds a controller.
 *
 * @param grip - The pose of the controller's grip space, in meters.
 * @param side - The hand that holds the controller.
 * @returns The wrist pose, in the same reference space as `grip`.
 */
export function wristFromGrip(grip: Required<Placement>, side: Side): Required<Placement> {
  const offsetM = rotateVector(grip.orientationXyzw, WRIST_POSITION_IN_GRIP_M[side]);
  return {
    position: offsetM.map((component, axis) => grip.position[axis] + component),
    orientationXyzw: multiplyQuaternions(grip.orientationXyzw, GRIP_FROM_WRIST[side]),
  };
}

/**
 * Read the head and wrist poses of a WebXR frame, from tracked hands or from controllers.
 *
 * @param frame - The frame that the XR animation callback received.
 * @param space - A reference space whose floor is at y = 0, such as "local-floor".
 * @returns A sample for `Room.sendTracking`, with the current time. A part is undefined if it is untracked, or if the
 *   device only estimates its position (`emulatedPosition`).
 */
export function trackingFromXr(frame: XRFrame, space: XRReferenceSpace): XrTracking {
  const viewerPose = frame.getViewerPose(space);
  return {
    timeS: nowS(),
    head: isTracked(viewerPose) ? convertXrTransform(viewerPose.transform) : undefined,
    leftWrist: findWrist(frame, space, "left"),
    rightWrist: findWrist(frame, space, "right"),
  };
}

export function isTracked<Result extends XRPose>(pose: Result | null | undefined): pose is Result {
  return Boolean(pose) && !pose!.emulatedPosition;
}

export function convertXrTransform({ position, orientation }: XRRigidTransform): Required<Placement> {
  return {
    position: [position.x, position.y, position.z],
    orientationXyzw: [orientation.x, orientation.y, orientation.z, orientation.w],
  };
}

function convertWristJointPose(pose: XRPose, side: Side): Required<Placement> {
  const { position, orientationXyzw } = convertXrTransform(pose.transform);
  return { position, orientationXyzw: multiplyQuaternions(orientationXyzw, XR_JOINT_FROM_WRIST[side]) };
}

function findWrist(frame: XRFrame, space: XRReferenceSpace, side: Side): Required<Placement> | undefined {
  for (const { handedness, hand, gripSpace } of frame.session.inputSources) {
    if (handedness !== side) continue;
    const wristJoint = hand?.get("wrist");
    if (wristJoint) {
      const jointPose = frame.getJointPose?.(wristJoint, space);
      if (isTracked(jointPose)) return convertWristJointPose(jointPose, side);
    } else if (gripSpace) {
      const gripPose = frame.getPose(gripSpace, space);
      if (isTracked(gripPose)) return wristFromGrip(convertXrTransform(gripPose.transform), side);
    }
  }
  return undefined;
}
