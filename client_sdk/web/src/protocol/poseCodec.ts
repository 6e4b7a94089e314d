/** The fixed-size encoding of a pose. docs/protocol.md specifies the layout. */
import { JOINT_RANGES, type QuantizedRange } from "../body/jointLimits.ts";
import { getJointRotation, JOINT_COUNT, PELVIS_JOINT, type Pose } from "../body/pose.ts";
import { EgocastError } from "../errors.ts";
import { convertQuaternionToRotvec, convertRotvecToQuaternion, splitIntoVectors, VECTOR_SIZE } from "../math.ts";
import { computeByteLength, createIntegerField, decodeBitFields, encodeBitFields } from "./bitFields.ts";

const TICKS_PER_S = 10_000;
const MILLIMETERS_PER_METER = 1000;

export const MEMBER_ID_FIELD = createIntegerField(16);
export const TIMESTAMP_FIELD = createIntegerField(24);
const FROM_VIDEO_FIELD = createIntegerField(1);
const CONFIDENCE_FIELD = { bits: 5, low: 0, high: 1 };
const LARGEST_COMPONENT_INDEX_FIELD = createIntegerField(2);
const POSITION_FIELD = {
  bits: 20,
  low: -(2 ** 19) / MILLIMETERS_PER_METER,
  high: (2 ** 19 - 1) / MILLIMETERS_PER_METER,
};
const QUATERNION_COMPONENT_FIELD = { bits: 10, low: -Math.SQRT1_2, high: Math.SQRT1_2 };
const POSE_FIELDS: QuantizedRange[] = [
  MEMBER_ID_FIELD,
  TIMESTAMP_FIELD,
  FROM_VIDEO_FIELD,
  CONFIDENCE_FIELD,
  LARGEST_COMPONENT_INDEX_FIELD,
  ...Array(VECTOR_SIZE).fill(POSITION_FIELD),
  ...Array(VECTOR_SIZE).fill(QUATERNION_COMPONENT_FIELD),
  ...JOINT_RANGES.slice(PELVIS_JOINT + 1).flat(),
];
const TIMESTAMP_PERIOD_S = 2 ** TIMESTAMP_FIELD.bits / TICKS_PER_S;

/** The size of one encoded pose, in bytes. */
export const POSE_BYTES: number = computeByteLength(POSE_FIELDS);

/** One pose of one member of a room. */
export interface PoseUpdate {
  /** The `id` of the member. */
  memberId: number;
  pose: Pose;
  /** True if the pose was tracked in the video frame that was captured at the pose's time. */
  fromVideo: boolean;
}

/**
 * Decode a bundle of concatenated poses.
 *
 * @param bundle - A multiple of `POSE_BYTES` bytes.
 * @param nearTimeS - A time in seconds on the encoder's clock. Encoded timestamps wrap every 28 minutes, and each is
 *   unwrapped to the value nearest to this one.
 * @returns The updates, in the order of the bundle.
 * @throws {@link EgocastError} "bad_input" if the length of `bundle` is not a multiple of `POSE_BYTES`.
 */
export function decodePoses(bundle: Uint8Array, nearTimeS: number): PoseUpdate[] {
  if (bundle.length % POSE_BYTES) {
    throw new EgocastError("bad_input", `bundle has ${bundle.length} bytes; expected a multiple of ${POSE_BYTES}`);
  }
  const updates = [];
  for (let offset = 0; offset < bundle.length; offset += POSE_BYTES) {
    updates.push(decodePose(bundle.subarray(offset), nearTimeS));
  }
  return updates;
}

/**
 * Encode a pose, for an application that stores or forwards poses.
 *
 * @param update - The pose and its header. A value outside the range of its field is clamped.
 * @returns `POSE_BYTES` bytes.
 */
export function encodePose(update: PoseUpdate): Uint8Array {
  const { memberId, pose, fromVideo } = update;
  const ticks = convertToTicks(pose.timeS);
  const { largestIndex, smallestThree } = compressQuaternion(getJointRotation(pose, PELVIS_JOINT));
  const values = [memberId, ticks, Number(fromVideo), pose.confidence, largestIndex, ...pose.pelvis, ...smallestThree];
  for (let joint = PELVIS_JOINT + 1; joint < JOINT_COUNT; joint++) {
    values.push(...convertQuaternionToRotvec(getJointRotation(pose, joint)));
  }
  return encodeBitFields(values, POSE_FIELDS);
}

function decodePose(bytes: Uint8Array, nearTimeS: number): PoseUpdate {
  const [memberId, ticks, fromVideo, confidence, largestIndex, ...components] = decodeBitFields(bytes, POSE_FIELDS);
  const [pelvis, smallestThree, ...jointRotvecs] = splitIntoVectors(components);
  const pelvisRotation = decompressQuaternion(largestIndex, smallestThree);
  const rotationsXyzw = [...pelvisRotation, ...jointRotvecs.flatMap(convertRotvecToQuaternion)];
  const timeS = unwrapTimestamp(ticks, nearTimeS);
  return { memberId, fromVideo: fromVideo === 1, pose: { timeS, pelvis, rotationsXyzw, confidence } };
}

export function convertToTicks(timeS: number): number {
  return Math.round(timeS * TICKS_PER_S) & TIMESTAMP_FIELD.high;
}

export function unwrapTimestamp(ticks: number, nearTimeS: number): number {
  const wrappedTimeS = ticks / TICKS_PER_S;
  const wrapCount = Math.round((nearTimeS - wrappedTimeS) / TIMESTAMP_PERIOD_S);
  return wrappedTimeS + wrapCount * TIMESTAMP_PERIOD_S;
}

/** Apply the smallest-three encoding: make the component of largest magnitude positive, and omit it. */
function compressQuaternion(quaternion: number[]): { largestIndex: number; smallestThree: number[] } {
  const magnitudes = quaternion.map(Math.abs);
  const largestIndex = magnitudes.indexOf(Math.max(...magnitudes));
  const sign = Math.sign(quaternion[largestIndex]);
  const smallestThree = quaternion.filter((_, index) => index !== largestIndex).map((component) => sign * component);
  return { largestIndex, smallestThree };
}

function decompressQuaternion(largestIndex: number, smallestThree: number[]): number[] {
  const largestSquared = Math.max(1 - Math.hypot(...smallestThree) ** 2, 0);
  return smallestThree.toSpliced(largestIndex, 0, Math.sqrt(largestSquared));
}
