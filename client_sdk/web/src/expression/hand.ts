/**
 * Hand poses as joint angles, which apply to a hand of any size.
 *
 * All geometry is that of a left hand, and a right hand is mirrored along X first. A hand's 21 points are the wrist,
 * and then three joints and the tip of the thumb and of the index, middle, ring and little fingers.
 */
import { EgocastError } from "../errors.ts";
import {
  clamp,
  computeCrossProduct,
  computeDistance,
  computeNorm,
  convertAxesToQuaternion,
  createAxisRotation,
  invertQuaternion,
  lerp,
  multiplyQuaternions,
  RADIANS_PER_DEGREE,
  rotateVector,
  scaleVector,
  subtractVectors,
  VECTOR_SIZE,
} from "../math.ts";
import { parseFiniteVector } from "../validation.ts";

export type Side = "left" | "right";
export const SIDES: readonly Side[] = ["left", "right"];

export const DIGIT_COUNT = 5;
export const FINGER_COUNT = 4;
export const BONES_PER_DIGIT = 3;
/** Each bone has a flexion and then a spread. */
export const ANGLES_PER_BONE = 2;
export const ANGLES_PER_DIGIT = BONES_PER_DIGIT * ANGLES_PER_BONE;
export const THUMB = 0;
export const INDEX_FINGER = 1;
const MIDDLE_FINGER = 2;
const LITTLE_FINGER = 4;
/** The index of the tip in a digit's points. */
export const TIP = BONES_PER_DIGIT;
/** The distance between two tips, in palm lengths, at which the pinch strength reaches 0. */
export const PINCH_RANGE = 0.5;

/** The VRM 1.0 names of each digit's bones, without the prefix "left" or "right". */
export const DIGIT_BONE_NAMES = [
  ["ThumbMetacarpal", "ThumbProximal", "ThumbDistal"],
  ...["Index", "Middle", "Ring", "Little"].map((name) => [`${name}Proximal`, `${name}Intermediate`, `${name}Distal`]),
];

/** The index of the wrist and of each digit's first point, by point count. The extra points are metacarpals. */
const POINT_LAYOUTS: Record<number, { wristIndex: number; digitIndices: number[] }> = {
  21: { wristIndex: 0, digitIndices: [1, 5, 9, 13, 17] },
  25: { wristIndex: 0, digitIndices: [1, 6, 11, 16, 21] },
  26: { wristIndex: 1, digitIndices: [2, 7, 12, 17, 22] },
};
const MIN_BONE_TO_PALM_RATIO = 0.01;
const PALM_FROM_FINGER = [0, 0, 0, 1];
const PALM_FROM_THUMB = multiplyQuaternions(
  createAxisRotation("y", -40 * RADIANS_PER_DEGREE),
  createAxisRotation("x", 60 * RADIANS_PER_DEGREE),
);

/** The flexion and the spread of each bone, with one row for each digit. */
const RELAXED_ANGLES_DEG = [
  [30, 24, 10, -18, 15, -3],
  [14, 3, 20, 0, 10, 0],
  [18, 0, 25, 0, 12, 0],
  [21, -3, 28, 0, 14, 0],
  [23, -7, 30, 0, 15, 0],
];
const FIST_ANGLES_DEG = [
  [44, 25, 25, -22, 32, -30],
  [80, -3, 95, 0, 55, 0],
  [84, 0, 95, 0, 55, 0],
  [86, 3, 95, 0, 55, 0],
  [88, 6, 90, 0, 55, 0],
];

/** The pose of one hand's fingers. `handFromJoints` and `handFromController` create it. */
export interface HandPose {
  /**
   * 30 angles in radians: the flexion toward the palm and the spread toward the thumb's side of each of the 15 bones,
   * from the thumb to the little finger. Each bone is relative to its parent.
   */
  angles: number[];
  /** For each finger, 1 if its tip coincides with the thumb's, falling to 0 at half the palm's length. */
  pinch: number[];
}

/** A left hand in the palm's axes: X is toward the middle knuckle, Y out of the back and Z toward the thumb's side. */
export interface PalmGeometry {
  /** The rotation from the palm's axes to those of the mirrored input points. */
  palmRotation: number[];
  /** The four points of each digit, relative to the wrist, in units of the distance to the middle knuckle. */
  digitPoints: number[][][];
}

/**
 * Convert a device's hand joints to a pose.
 *
 * @param joints - Positions in any right-handed space and any unit: WebXR's 25 joints, OpenXR's 26, or MediaPipe's 21.
 * @param side - The hand that the joints belong to.
 * @throws {@link EgocastError} "bad_input" for another number of joints, or if they coincide or are not finite.
 */
export function handFromJoints(joints: ArrayLike<number>[], side: Side): HandPose {
  const { digitPoints } = measurePalmGeometry(joints, side);
  const [thumbTip, ...fingerTips] = digitPoints.map((points) => points[TIP]);
  return {
    angles: digitPoints.flatMap(measureDigitAngles),
    pinch: fingerTips.map((tip) => Math.max(1 - computeDistance(tip, thumbTip) / PINCH_RANGE, 0)),
  };
}

/**
 * Create the pose of a hand that holds a controller, from a relaxed hand at 0 to a fist at 1.
 *
 * @param trigger - The trigger's value, which curls the index finger.
 * @param grip - The grip button's value, which curls the other digits.
 * @throws {@link EgocastError} "bad_input" if a value is not finite.
 */
export function handFromController(trigger: number, grip: number): HandPose {
  parseFiniteVector([trigger, grip], 2, "trigger and grip");
  const angles = RELAXED_ANGLES_DEG.flatMap((relaxedAnglesDeg, digit) => {
    const curl = clamp(digit === INDEX_FINGER ? trigger : grip, 0, 1);
    const anglesDeg = relaxedAnglesDeg.map((angleDeg, index) => lerp(angleDeg, FIST_ANGLES_DEG[digit][index], curl));
    return anglesDeg.map((angleDeg) => angleDeg * RADIANS_PER_DEGREE);
  });
  return { angles, pinch: Array(FINGER_COUNT).fill(0) };
}

/** Validate the `joints` of `handFromJoints`, and express them in the palm's axes. */
export function measurePalmGeometry(joints: ArrayLike<number>[], side: Side): PalmGeometry {
  const offsets = parseDigitOffsets(joints, side);
  const knuckles = offsets.map(([knuckle]) => knuckle);
  const palmLength = computeNorm(knuckles[MIDDLE_FINGER]);
  const xAxis = scaleVector(knuckles[MIDDLE_FINGER], 1 / palmLength);
  const normal = computeCrossProduct(subtractVectors(knuckles[INDEX_FINGER], knuckles[LITTLE_FINGER]), xAxis);
  const lengths = [normal, ...offsets.flatMap(computeBoneVectors)].map(computeNorm);
  if (!(Math.min(...lengths) > MIN_BONE_TO_PALM_RATIO * palmLength)) {
    throw new EgocastError("bad_input", `joints of the ${side} hand coincide; omit a hand while it is not tracked`);
  }
  const yAxis = scaleVector(normal, 1 / computeNorm(normal));
  const palmRotation = convertAxesToQuaternion(xAxis, yAxis, computeCrossProduct(xAxis, yAxis));
  const inverseRotation = invertQuaternion(palmRotation);
  const convertOffset = (offset: number[]) => scaleVector(rotateVector(inverseRotation, offset), 1 / palmLength);
  return { palmRotation, digitPoints: offsets.map((points) => points.map(convertOffset)) };
}

/** Return the vector from each of a digit's `points` to the next. */
export function computeBoneVectors(points: number[][]): number[][] {
  return points.slice(1).map((point, bone) => subtractVectors(point, points[bone]));
}

/** Convert the six `angles` of a digit to each bone's rotation in the palm's axes. A bone points along its X axis. */
export function computeBoneFrames(angles: number[], digit: number): number[][] {
  const frames = [];
  let frame = getDigitRootFrame(digit);
  for (let offset = 0; offset < ANGLES_PER_DIGIT; offset += ANGLES_PER_BONE) {
    frame = applyJointAngles(frame, angles[offset], angles[offset + 1]);
    frames.push(frame);
  }
  return frames;
}

/** Return the six angles of a digit whose four `points` are in the palm's axes. */
export function measureDigitAngles(points: number[][], digit: number): number[] {
  const boneVectors = computeBoneVectors(points);
  const angles = [];
  let frame = getDigitRootFrame(digit);
  for (const boneVector of boneVectors) {
    const [x, y, z] = rotateVector(invertQuaternion(frame), boneVector);
    const flexionRad = Math.atan2(-y, x);
    const spreadRad = Math.atan2(z, Math.hypot(x, y));
    angles.push(flexionRad, spreadRad);
    frame = applyJointAngles(frame, flexionRad, spreadRad);
  }
  return digit === THUMB ? angles : removeDistalSpread(angles, boneVectors);
}

/** A finger's last joint is a hinge. Its spread moves to the previous joint, scaled to preserve the tip's position. */
function removeDistalSpread(angles: number[], boneVectors: number[][]): number[] {
  const [proximalFlexion, proximalSpread, middleFlexion, middleSpread, distalFlexion, distalSpread] = angles;
  const [, middleLength, distalLength] = boneVectors.map(computeNorm);
  const leverLength = Math.max(middleLength + distalLength * Math.cos(distalFlexion), middleLength / 2);
  const addedSpread = (distalLength * Math.sin(distalSpread)) / leverLength;
  return [proximalFlexion, proximalSpread, middleFlexion, middleSpread + addedSpread, distalFlexion, 0];
}

function getDigitRootFrame(digit: number): number[] {
  return digit === THUMB ? PALM_FROM_THUMB : PALM_FROM_FINGER;
}

function applyJointAngles(parentFrame: number[], flexionRad: number, spreadRad: number): number[] {
  const flexedFrame = multiplyQuaternions(parentFrame, createAxisRotation("z", -flexionRad));
  return multiplyQuaternions(flexedFrame, createAxisRotation("y", -spreadRad));
}

/** Return the four points of each digit relative to the wrist, mirrored if they are a right hand's. */
function parseDigitOffsets(joints: ArrayLike<number>[], side: Side): number[][][] {
  if (!SIDES.includes(side)) throw new EgocastError("bad_input", `side is "${side}"; it must be "left" or "right"`);
  const layout = POINT_LAYOUTS[joints.length];
  if (!layout) {
    throw new EgocastError("bad_input", `the ${side} hand has ${joints.length} joints; expected 21, 25 or 26`);
  }
  const points = joints.map((joint) => {
    const [x, y, z] = parseFiniteVector(joint, VECTOR_SIZE, "a hand joint");
    return [side === "right" ? -x : x, y, z];
  });
  const offsets = points.map((point) => subtractVectors(point, points[layout.wristIndex]));
  return layout.digitIndices.map((index) => offsets.slice(index, index + TIP + 1));
}
