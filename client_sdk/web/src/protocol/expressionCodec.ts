/** Expressions as bit fields. docs/expression.md specifies the layout. A bundle is a concatenation of records. */
import type { QuantizedRange } from "../body/jointLimits.ts";
import { EgocastError } from "../errors.ts";
import type { Expression } from "../expression/expression.ts";
import { BLEND_SHAPE_NAMES, type Gaze } from "../expression/face.ts";
import {
  ANGLES_PER_BONE,
  ANGLES_PER_DIGIT,
  DIGIT_BONE_NAMES,
  DIGIT_COUNT,
  FINGER_COUNT,
  type HandPose,
} from "../expression/hand.ts";
import { addVectors, computeDistance, RADIANS_PER_DEGREE, scaleVector } from "../math.ts";
import { parseFiniteVector } from "../validation.ts";
import {
  computeByteLength,
  convertToSteps,
  convertToValue,
  createIntegerField,
  decodeBitFields,
  encodeBitFields,
} from "./bitFields.ts";
import { convertToTicks, MEMBER_ID_FIELD, TIMESTAMP_FIELD, unwrapTimestamp } from "./poseCodec.ts";

const STEP_TOLERANCE = 1e-6;
/** Over half a step, so that noise around the boundary between two codes is not a change. */
const MIN_HAND_CHANGE_STEPS = 0.6;
const MAX_FINGERTIP_OFFSET_M = 0.0024;
const BONE_LENGTHS_M = [0.044, 0.028, 0.023];
const HEADER_FIELDS = [MEMBER_ID_FIELD, TIMESTAMP_FIELD, createIntegerField(8)];
const HEADER_BYTES = computeByteLength(HEADER_FIELDS);

/** Each angle's bit width, minimum and step in degrees: a bone's flexion, and then its spread. */
const THUMB_FIELDS = [[7, -36, 1], [7, -50, 0.9], [6, -48, 2], [6, -54, 1.5], [6, -50, 2.5], [6, -60, 1.5]];
/** The spread of a finger's last bone has no bits, and is always 0. */
const FINGER_FIELDS = [[7, -40, 1.25], [6, -36, 1.2], [6, -18.2, 2.6], [5, -25.2, 1.8], [5, -20, 5], [0, 0, 0]];
const PINCH_STRENGTH_FIELD = createWeightField(4);
const HAND_FIELDS = [
  ...[THUMB_FIELDS, ...Array(FINGER_COUNT).fill(FINGER_FIELDS)].flat().map(createAngleField),
  createIntegerField(2),
  PINCH_STRENGTH_FIELD,
];
const HAND_ANGLE_COUNT = DIGIT_COUNT * ANGLES_PER_DIGIT;
const FACE_FIELDS = BLEND_SHAPE_NAMES.map((name) => createWeightField(getBlendShapeBitWidth(name)));
const GAZE_FIELDS = Array(2).fill(createAngleField([8, -51.2, 0.4]));
/** The parts in wire order. The part at index `i` is present if bit `i` of the flags is set. */
const PART_FIELDS: QuantizedRange[][] = [HAND_FIELDS, HAND_FIELDS, FACE_FIELDS, GAZE_FIELDS];
const PART_BYTES = PART_FIELDS.map(computeByteLength);

/** One expression of one member of a room. */
export interface ExpressionUpdate {
  /** The `id` of the member. */
  memberId: number;
  expression: Expression;
}

/**
 * Encode one record of at most 80 bytes.
 *
 * @param expression - A value outside the range of its field is clamped.
 * @param memberId - A client leaves it at 0, and the server replaces it.
 * @throws {@link EgocastError} "bad_input" if a part has the wrong length, or a value is not finite.
 */
export function encodeExpression(expression: Expression, memberId = 0): Uint8Array<ArrayBuffer> {
  const partBytes = [];
  let flags = 0;
  for (const [part, values] of convertToPartValues(expression).entries()) {
    if (!values) continue;
    flags |= 1 << part;
    partBytes.push(...encodeBitFields(values, PART_FIELDS[part]));
  }
  const header = encodeBitFields([memberId, convertToTicks(expression.timeS), flags], HEADER_FIELDS);
  return Uint8Array.from([...header, ...partBytes]);
}

/**
 * Decode a bundle of concatenated records.
 *
 * @param bundle - Zero or more records.
 * @param nearTimeS - A time on the encoder's clock, as for `decodePoses`.
 * @throws {@link EgocastError} "bad_input" if a record is truncated, or has an unknown flag.
 */
export function decodeExpressions(bundle: Uint8Array, nearTimeS: number): ExpressionUpdate[] {
  const updates = [];
  let offset = 0;
  const readFields = (fields: QuantizedRange[], byteLength: number) => {
    if (offset + byteLength > bundle.length) {
      throw new EgocastError("bad_input", `an expression is truncated in a bundle of ${bundle.length} bytes`);
    }
    const values = decodeBitFields(bundle.subarray(offset), fields);
    offset += byteLength;
    return values;
  };
  while (offset < bundle.length) {
    const [memberId, ticks, flags] = readFields(HEADER_FIELDS, HEADER_BYTES);
    if (flags >> PART_FIELDS.length) {
      throw new EgocastError("bad_input", `an expression has the flags ${flags}; only the lowest four bits may be set`);
    }
    const [leftValues, rightValues, face, gaze] = PART_FIELDS.map((fields, part) => {
      return flags & (1 << part) ? readFields(fields, PART_BYTES[part]) : undefined;
    });
    const expression = {
      timeS: unwrapTimestamp(ticks, nearTimeS),
      leftHand: leftValues && convertValuesToHand(leftValues),
      rightHand: rightValues && convertValuesToHand(rightValues),
      face,
      gaze: gaze as Gaze | undefined,
    };
    updates.push({ memberId, expression });
  }
  return updates;
}

/**
 * Return whether `current` must be sent to a receiver that has `previous`: a part has appeared or disappeared, or a
 * value is over one step from `previous` as encoded. The errors of a digit's angles add up, so 0.6 steps suffice for a
 * hand in which a fingertip is then 2.4 mm off.
 */
export function hasExpressionChanged(previous: Expression, current: Expression): boolean {
  const previousParts = convertToPartValues(previous);
  return convertToPartValues(current).some((values, part) => {
    const previousValues = previousParts[part];
    if (!values || !previousValues) return values !== previousValues;
    const fields = PART_FIELDS[part];
    const previousCodes = fields.map((field, index) => Math.round(convertToSteps(previousValues[index], field)));
    const codes = fields.map((field, index) => convertToSteps(values[index], field));
    const changeSteps = Math.max(...codes.map((code, index) => Math.abs(code - previousCodes[index])));
    if (changeSteps > 1 + STEP_TOLERANCE) return true;
    if (fields !== HAND_FIELDS || changeSteps <= MIN_HAND_CHANGE_STEPS) return false;
    return DIGIT_BONE_NAMES.some((_, digit) => {
      const offsetM = computeDistance(estimateFingertip(codes, digit), estimateFingertip(previousCodes, digit));
      return offsetM > MAX_FINGERTIP_OFFSET_M;
    });
  });
}

/** Estimate a tip's offset from its knuckle in meters, with the flexions in a plane and the spreads across it. */
function estimateFingertip(handCodes: number[], digit: number): number[] {
  let tip = [0, 0, 0];
  let flexionRad = 0;
  let spreadRad = 0;
  for (const [bone, lengthM] of BONE_LENGTHS_M.entries()) {
    const index = digit * ANGLES_PER_DIGIT + bone * ANGLES_PER_BONE;
    flexionRad += convertToValue(handCodes[index], HAND_FIELDS[index]);
    spreadRad += convertToValue(handCodes[index + 1], HAND_FIELDS[index + 1]);
    tip = addVectors(tip, scaleVector([Math.cos(flexionRad), Math.sin(flexionRad), spreadRad], lengthM));
  }
  return tip;
}

function convertToPartValues({ leftHand, rightHand, face, gaze }: Expression): (number[] | undefined)[] {
  return [
    leftHand && convertHandToValues(leftHand),
    rightHand && convertHandToValues(rightHand),
    face && parseFiniteVector(face, FACE_FIELDS.length, "face"),
    gaze && parseFiniteVector(gaze, GAZE_FIELDS.length, "gaze"),
  ];
}

/** Only the strongest pinch is sent. It is rounded down, so the receiver never closes it further than the sender. */
function convertHandToValues(hand: HandPose): number[] {
  const angles = parseFiniteVector(hand.angles, HAND_ANGLE_COUNT, "a hand's angles");
  const pinch = parseFiniteVector(hand.pinch, FINGER_COUNT, "a hand's pinch");
  const strength = Math.max(...pinch);
  const code = Math.floor(convertToSteps(strength, PINCH_STRENGTH_FIELD) + STEP_TOLERANCE);
  return [...angles, code ? pinch.indexOf(strength) : 0, code / convertToSteps(1, PINCH_STRENGTH_FIELD)];
}

function convertValuesToHand(values: number[]): HandPose {
  const [finger, strength] = values.slice(HAND_ANGLE_COUNT);
  return { angles: values.slice(0, HAND_ANGLE_COUNT), pinch: Array(FINGER_COUNT).fill(0).with(finger, strength) };
}

function createAngleField([bits, minDeg, stepDeg]: number[]): QuantizedRange {
  const maxDeg = minDeg + stepDeg * (2 ** bits - 1);
  return { bits, low: minDeg * RADIANS_PER_DEGREE, high: maxDeg * RADIANS_PER_DEGREE };
}

function createWeightField(bits: number): QuantizedRange {
  return { bits, low: 0, high: 1 };
}

function getBlendShapeBitWidth(name: string): number {
  if (name === "jawOpen") return 8;
  return name.startsWith("eyeLook") ? 4 : 5;
}
