import {
  clamp,
  convertQuaternionToRotvec,
  convertRotvecToQuaternion,
  lerp,
  nlerpQuaternions,
  QUATERNION_SIZE,
} from "../math.ts";
import { JOINT_RANGES } from "./jointLimits.ts";

/** The number of joints in the skeleton. They are in SMPL's order. */
export const JOINT_COUNT = 24;
export const PELVIS_JOINT = 0;
export const SPINE_JOINT = 3;
export const CHEST_JOINT = 9;
export const NECK_JOINT = 12;
export const HEAD_JOINT = 15;
// Each pair is the left side and then the right side.
export const HIP_JOINTS = [1, 2];
export const ANKLE_JOINTS = [7, 8];
export const COLLAR_JOINTS = [13, 14];
export const WRIST_JOINTS = [20, 21];
/** The collar, the shoulder, the elbow and the wrist. */
export const ARM_JOINTS = [
  [13, 16, 18, 20],
  [14, 17, 19, 21],
];

/** The pose of one body at one time. It contains no bone lengths, so it applies to any avatar. */
export interface Pose {
  /** The capture time in seconds. A room returns it on the clock of `nowS`. */
  timeS: number;
  /** The position of the pelvis in the room: x, y and z in meters. */
  pelvis: number[];
  /** 24 concatenated quaternions. The first is the pelvis in the room, and each other is relative to its parent. */
  rotationsXyzw: number[];
  /** From 0, for a pose that no input supports, to 1. */
  confidence: number;
}

export function getJointRotation(pose: Pose, joint: number): number[] {
  const offset = QUATERNION_SIZE * joint;
  return pose.rotationsXyzw.slice(offset, offset + QUATERNION_SIZE);
}

/** Interpolate from `start`, at `fraction` 0, to `end`, at `fraction` 1. A larger `fraction` extrapolates. */
export function interpolatePoses(start: Pose, end: Pose, fraction: number): Pose {
  return {
    timeS: lerp(start.timeS, end.timeS, fraction),
    pelvis: start.pelvis.map((component, axis) => lerp(component, end.pelvis[axis], fraction)),
    rotationsXyzw: nlerpQuaternions(start.rotationsXyzw, end.rotationsXyzw, fraction),
    confidence: lerp(start.confidence, end.confidence, fraction),
  };
}

/** Return a copy of `pose` in which every joint except the pelvis is within its limits. */
export function clampToJointLimits(pose: Pose): Pose {
  const rotationsXyzw = JOINT_RANGES.flatMap((axisRanges, joint) => {
    const rotation = getJointRotation(pose, joint);
    if (joint === PELVIS_JOINT) return rotation;
    const rotvec = convertQuaternionToRotvec(rotation);
    const clampedRotvec = axisRanges.map(({ low, high }, axis) => clamp(rotvec[axis], low, high));
    return convertRotvecToQuaternion(clampedRotvec);
  });
  return { ...pose, rotationsXyzw };
}
