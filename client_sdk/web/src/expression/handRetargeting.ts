/** Retargeting of hand poses to one skeleton. The Python SDK's `HandSkeleton` has the same algorithm. */
import {
  addVectors,
  computeCrossProduct,
  computeDistance,
  computeDotProduct,
  convertRotvecToQuaternion,
  invertQuaternion,
  multiplyQuaternions,
  rotateVector,
  scaleVector,
  subtractVectors,
} from "../math.ts";
import {
  ANGLES_PER_BONE,
  ANGLES_PER_DIGIT,
  BONES_PER_DIGIT,
  computeBoneFrames,
  computeBoneVectors,
  INDEX_FINGER,
  measureDigitAngles,
  measurePalmGeometry,
  PINCH_RANGE,
  THUMB,
  TIP,
  type HandPose,
  type Side,
} from "./hand.ts";

/** The minimum distance of a fingertip from the plane of the wrist and the knuckles, in palm lengths. */
const PALM_CLEARANCE = 0.16;
const CLEARANCE_ITERATIONS = 8;
const CLEARANCE_GAIN = 0.8;
const PINCH_ITERATIONS = 8;
const PINCH_DAMPING = 0.02;
/** The pinch correction fades in up to this strength, so that it starts without a discontinuity. */
const FULL_CORRECTION_PINCH = 0.5;
const MIN_DISTANCE = 1e-9;
const FLEXION_AXIS = [0, 0, 1];
const IDENTITY = [0, 0, 0, 1];

/** The rotation of each of a digit's bones, in the palm's axes. */
type DigitFrames = number[][];

/** The rest geometry of one digit, in the palm's axes and in palm lengths. */
interface Digit {
  knuckle: number[];
  inverseRestFrames: DigitFrames;
  /** Each bone's vector in its own frame. */
  boneVectors: number[][];
}

/** The finger bones of one hand of an avatar, whatever their size, proportions and rest pose. */
export class HandSkeleton {
  private readonly side: Side;
  private readonly wristFromPalm: number[];
  private readonly digits: Digit[];

  /**
   * @param restPoints - 21 positions in the avatar's rest pose: the wrist, and three joints and the tip of each digit.
   * @param side - The hand.
   * @throws {@link EgocastError} "bad_input" if points coincide.
   */
  constructor(restPoints: ArrayLike<number>[], side: Side) {
    const { palmRotation, digitPoints } = measurePalmGeometry(restPoints, side);
    this.side = side;
    this.wristFromPalm = palmRotation;
    this.digits = digitPoints.map((points, digit) => {
      const inverseRestFrames = computeBoneFrames(measureDigitAngles(points, digit), digit).map(invertQuaternion);
      const palmVectors = computeBoneVectors(points);
      const boneVectors = palmVectors.map((vector, bone) => rotateVector(inverseRestFrames[bone], vector));
      return { knuckle: points[0], inverseRestFrames, boneVectors };
    });
  }

  /** Return the quaternion of each of the 15 bones relative to its parent. The identity is the rest pose. */
  computeRotations(hand: HandPose): number[][] {
    const frames = this.digits.map((_, digit) => this.solveDigitFrames(hand, digit));
    const strength = Math.max(...hand.pinch);
    if (strength > 0) this.closePinch(frames, INDEX_FINGER + hand.pinch.indexOf(strength), strength);

    const rotations = [];
    for (const [digit, { inverseRestFrames }] of this.digits.entries()) {
      let parentRotation = IDENTITY;
      for (let bone = 0; bone < BONES_PER_DIGIT; bone++) {
        const rotation = multiplyQuaternions(frames[digit][bone], inverseRestFrames[bone]);
        rotations.push(this.convertToWristAxes(multiplyQuaternions(invertQuaternion(parentRotation), rotation)));
        parentRotation = rotation;
      }
    }
    return rotations;
  }

  private convertToWristAxes(palmRotation: number[]): number[] {
    const [x, y, z] = rotateVector(this.wristFromPalm, palmRotation);
    const w = palmRotation[3];
    return this.side === "right" ? [x, -y, -z, w] : [x, y, z, w];
  }

  private computePoints(frames: DigitFrames, digit: number): number[][] {
    const { knuckle, boneVectors } = this.digits[digit];
    const points = [knuckle];
    for (let bone = 0; bone < BONES_PER_DIGIT; bone++) {
      points.push(addVectors(points[bone], rotateVector(frames[bone], boneVectors[bone])));
    }
    return points;
  }

  /** Compute a digit's frames, and reduce a finger's flexion while its tip is inside the palm. */
  private solveDigitFrames(hand: HandPose, digit: number): DigitFrames {
    const angles = hand.angles.slice(digit * ANGLES_PER_DIGIT, (digit + 1) * ANGLES_PER_DIGIT);
    let frames = computeBoneFrames(angles, digit);
    if (digit === THUMB) return frames;
    for (let iteration = 0; iteration < CLEARANCE_ITERATIONS; iteration++) {
      const [tipX, tipY] = this.computePoints(frames, digit)[TIP];
      const [knuckleX] = this.digits[digit].knuckle;
      const penetration = Math.min(tipY + PALM_CLEARANCE, knuckleX - tipX);
      if (penetration <= 0) break;
      for (let index = 0; index < angles.length; index += ANGLES_PER_BONE) {
        angles[index] *= 1 - CLEARANCE_GAIN * penetration;
      }
      frames = computeBoneFrames(angles, digit);
    }
    return frames;
  }

  /** Bend the thumb and `finger` by damped least squares, until their tips are as near as `strength` states. */
  private closePinch(frames: DigitFrames[], finger: number, strength: number): void {
    let targetDistance: number | undefined;
    for (let iteration = 0; iteration < PINCH_ITERATIONS; iteration++) {
      const thumbPoints = this.computePoints(frames[THUMB], THUMB);
      const fingerPoints = this.computePoints(frames[finger], finger);
      const distance = computeDistance(fingerPoints[TIP], thumbPoints[TIP]) + MIN_DISTANCE;
      const excess = Math.max(distance - (1 - strength) * PINCH_RANGE, 0);
      targetDistance ??= distance - excess * Math.min(strength / FULL_CORRECTION_PINCH, 1);
      if (Math.abs(distance - targetDistance) < MIN_DISTANCE) return;

      const towardFinger = scaleVector(subtractVectors(fingerPoints[TIP], thumbPoints[TIP]), 1 / distance);
      const thumbGradients = computeGradients(frames[THUMB], thumbPoints, towardFinger);
      const fingerGradients = computeGradients(frames[finger], fingerPoints, scaleVector(towardFinger, -1));
      const gradients = thumbGradients.concat(fingerGradients);
      const squaredNorm = gradients.reduce((sum, gradient) => sum + computeDotProduct(gradient, gradient), 0);
      const stepSize = (distance - targetDistance) / (squaredNorm + PINCH_DAMPING);
      frames[THUMB] = applyGradients(frames[THUMB], thumbGradients, stepSize);
      frames[finger] = applyGradients(frames[finger], fingerGradients, stepSize);
    }
  }
}

/**
 * Return the gradient of the tip's movement along `direction` with respect to each joint's rotation vector.
 * The first joint rotates freely, and the other two only about their flexion axes.
 */
function computeGradients(frames: DigitFrames, points: number[][], direction: number[]): number[][] {
  return frames.map((frame, bone) => {
    const gradient = computeCrossProduct(subtractVectors(points[TIP], points[bone]), direction);
    if (bone === 0) return gradient;
    const hingeAxis = rotateVector(frame, FLEXION_AXIS);
    return scaleVector(hingeAxis, computeDotProduct(hingeAxis, gradient));
  });
}

function applyGradients(frames: DigitFrames, gradients: number[][], stepSize: number): DigitFrames {
  let rotation = IDENTITY;
  return frames.map((frame, bone) => {
    rotation = multiplyQuaternions(rotation, convertRotvecToQuaternion(scaleVector(gradients[bone], stepSize)));
    return multiplyQuaternions(rotation, frame);
  });
}
