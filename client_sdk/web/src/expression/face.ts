/** Facial expressions as ARKit's 52 blend shape weights, and gaze as two angles. */
import { EgocastError } from "../errors.ts";
import { clamp } from "../math.ts";
import { parseFiniteVector } from "../validation.ts";

const OPENXR_WEIGHT_COUNT = 70;
/** Each ARKit blend shape is the mean of these weights, which are values of OpenXR's `XrFaceExpression2FB`. */
const OPENXR_INDICES = {
  browDownLeft: [0],
  browDownRight: [1],
  browInnerUp: [22, 23],
  browOuterUpLeft: [57],
  browOuterUpRight: [58],
  cheekPuff: [2, 3],
  cheekSquintLeft: [4],
  cheekSquintRight: [5],
  eyeBlinkLeft: [12],
  eyeBlinkRight: [13],
  eyeLookDownLeft: [14],
  eyeLookDownRight: [15],
  eyeLookInLeft: [18],
  eyeLookInRight: [17],
  eyeLookOutLeft: [16],
  eyeLookOutRight: [19],
  eyeLookUpLeft: [20],
  eyeLookUpRight: [21],
  eyeSquintLeft: [28],
  eyeSquintRight: [29],
  eyeWideLeft: [59],
  eyeWideRight: [60],
  jawForward: [27],
  jawLeft: [25],
  jawOpen: [24],
  jawRight: [26],
  mouthClose: [50],
  mouthDimpleLeft: [10],
  mouthDimpleRight: [11],
  mouthFrownLeft: [30],
  mouthFrownRight: [31],
  mouthFunnel: [34, 35, 36, 37],
  mouthLeft: [53],
  mouthLowerDownLeft: [51],
  mouthLowerDownRight: [52],
  mouthPressLeft: [38],
  mouthPressRight: [39],
  mouthPucker: [40, 41],
  mouthRight: [54],
  mouthRollLower: [44, 46],
  mouthRollUpper: [45, 47],
  mouthShrugLower: [8],
  mouthShrugUpper: [9],
  mouthSmileLeft: [32],
  mouthSmileRight: [33],
  mouthStretchLeft: [42],
  mouthStretchRight: [43],
  mouthUpperUpLeft: [61],
  mouthUpperUpRight: [62],
  noseSneerLeft: [55],
  noseSneerRight: [56],
  tongueOut: [68],
};

export type BlendShapeName = keyof typeof OPENXR_INDICES;

/** ARKit's 52 blend shapes, in the order of `Expression.face`. Left and right are the wearer's. */
export const BLEND_SHAPE_NAMES = Object.keys(OPENXR_INDICES) as readonly BlendShapeName[];

/** A gaze direction relative to the head: the yaw toward the wearer's left, and the upward pitch. */
export type Gaze = [yawRad: number, pitchRad: number];

/**
 * Convert named ARKit weights, such as the blend shapes of MediaPipe's face landmarker, to `Expression.face`.
 *
 * @param weights - Values from 0 to 1. A missing name has the weight 0.
 * @throws {@link EgocastError} "bad_input" if a name is unknown, or a weight is not finite.
 */
export function faceFromArkit(weights: Partial<Record<BlendShapeName, number>>): number[] {
  const unknownName = Object.keys(weights).find((name) => !Object.hasOwn(OPENXR_INDICES, name));
  if (unknownName !== undefined) {
    throw new EgocastError("bad_input", `"${unknownName}" is not an ARKit blend shape, such as "jawOpen"`);
  }
  const values = BLEND_SHAPE_NAMES.map((name) => weights[name] ?? 0);
  return parseWeights(values, BLEND_SHAPE_NAMES.length, "the face's weights");
}

/**
 * Convert the weights of OpenXR's `XR_FB_face_tracking2` to `Expression.face`.
 *
 * @param weights - 70 values from 0 to 1, indexed by `XrFaceExpression2FB`.
 * @throws {@link EgocastError} "bad_input" if `weights` is not 70 finite numbers.
 */
export function faceFromOpenXr(weights: ArrayLike<number>): number[] {
  const values = parseWeights(weights, OPENXR_WEIGHT_COUNT, "OpenXR's face weights");
  return Object.values(OPENXR_INDICES).map((indices) => {
    return indices.reduce((sum, index) => sum + values[index], 0) / indices.length;
  });
}

/**
 * Convert a gaze direction to `Expression.gaze`.
 *
 * @param direction - A vector in the headset's axes: +X is right, +Y is up and −Z is forward.
 * @throws {@link EgocastError} "bad_input" if `direction` is not three finite numbers, or does not point forward.
 */
export function gazeFromDirection(direction: ArrayLike<number>): Gaze {
  const [x, y, z] = parseFiniteVector(direction, 3, "the gaze direction");
  if (z >= 0) throw new EgocastError("bad_input", `the gaze direction has z = ${z}; the headset's forward axis is -Z`);
  return [Math.atan2(-x, -z), Math.atan2(y, Math.hypot(x, z))];
}

function parseWeights(weights: ArrayLike<number>, length: number, description: string): number[] {
  return parseFiniteVector(weights, length, description).map((weight) => clamp(weight, 0, 1));
}
