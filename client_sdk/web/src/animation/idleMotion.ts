import {
  ANKLE_JOINTS,
  ARM_JOINTS,
  CHEST_JOINT,
  HEAD_JOINT,
  HIP_JOINTS,
  JOINT_COUNT,
  NECK_JOINT,
  PELVIS_JOINT,
  SPINE_JOINT,
  type Pose,
} from "../body/pose.ts";
import type { HandPose } from "../expression/hand.ts";
import {
  addVectors,
  clamp,
  createAxisRotation,
  invertQuaternion,
  multiplyQuaternions,
  rotateVector,
  sampleUniform,
  subtractVectors,
} from "../math.ts";
import type { Place } from "../protocol/messages.ts";
import { ArmGestures } from "./armGestures.ts";
import { SecondOrderFilter } from "./secondOrderFilter.ts";

const IDENTITY = [0, 0, 0, 1];
const MAX_LEAN_RAD = 0.025;
const MAX_HEAD_ROLL_RAD = 0.05;
const MIN_STANCE_DURATION_S = 3;
const MAX_STANCE_DURATION_S = 9;
const STANCE_TIME_CONSTANT_S = 0.7;
/** The distance from the hips to the ankles, as a fraction of the height of the pelvis. */
const LEG_LENGTH_FRACTION = 0.83;

/** The chest, the neck and the head together rotate by this fraction of the target's angle. The eyes add the rest. */
const HEAD_TURN_FRACTION = 0.75;
const CHEST_TURN_FRACTION = 0.25;
const MAX_HEAD_YAW_RAD = 1.1;
const MAX_HEAD_PITCH_RAD = 0.35;
/** A target that is further than this from the body's forward axis is behind it, and is ignored. */
const MAX_TARGET_YAW_RAD = 2;
const HEAD_TIME_CONSTANT_S = 0.18;
const NOD_RAD = 0.12;

/** The gestures continue through a pause in the speech that is shorter than this. */
const GESTURE_HOLD_S = 1;
const SYLLABLE_TIME_CONSTANT_S = 0.07;
const PHRASE_TIME_CONSTANT_S = 0.3;

export interface IdleMotionInput {
  timeS: number;
  elapsedS: number;
  /** The body stands here, and faces −Z at a yaw of 0. */
  place: Place;
  /** The position of the avatar's pelvis in the T-pose, in meters. */
  restPelvis: number[];
  /** The position of the avatar's head joint in the T-pose, in meters. */
  restHead: number[];
  /** The point in the room that the head turns toward. */
  targetPosition?: number[];
  isSpeaking: boolean;
  /** The loudness of the voice, from 0 to 1. */
  voiceLevel: number;
}

/** Generates the pose of a standing person who shifts their weight, turns their head, and gestures during speech. */
export class IdleMotion {
  private readonly arms = [new ArmGestures(), new ArmGestures()];
  private readonly stanceFilter = new SecondOrderFilter([0, 0, 0], STANCE_TIME_CONSTANT_S);
  private readonly headFilter = new SecondOrderFilter([0, 0], HEAD_TIME_CONSTANT_S);
  private readonly syllableFilter = new SecondOrderFilter([0], SYLLABLE_TIME_CONSTANT_S);
  private readonly phraseFilter = new SecondOrderFilter([0], PHRASE_TIME_CONSTANT_S);
  private targetStance = [0, 0, 0];
  private remainingStanceS = 0;
  private silenceDurationS = Infinity;

  /** Advance by one frame, and return the body's pose in the room and the left and right hands. */
  update(input: IdleMotionInput): { pose: Pose; hands: HandPose[] } {
    const { timeS, elapsedS, place, restPelvis, voiceLevel } = input;
    const [syllableLevel] = this.syllableFilter.update([voiceLevel], elapsedS);
    const [phraseLevel] = this.phraseFilter.update([voiceLevel], elapsedS);
    const emphasis = syllableLevel - phraseLevel;
    const [sideLeanRad, forwardLeanRad, headRollRad] = this.updateStance(elapsedS);
    const [x, y, z, yawRad] = place;
    const origin = [x, y, z];
    const rootRotation = createAxisRotation("y", yawRad + Math.PI);

    const rotations: number[][] = Array(JOINT_COUNT).fill(IDENTITY);
    rotations[PELVIS_JOINT] = rootRotation;
    const pelvisOffset = poseLegs(rotations, restPelvis, sideLeanRad, forwardLeanRad);
    const [headYawRad, headPitchRad] = this.updateHeadDirection(input, origin, rootRotation);
    poseHead(rotations, headYawRad, headPitchRad - NOD_RAD * emphasis, headRollRad);
    const hands = this.poseArms(rotations, input, emphasis);
    const pelvis = addVectors(origin, rotateVector(rootRotation, addVectors(restPelvis, pelvisOffset)));
    return { pose: { timeS, pelvis, rotationsXyzw: ([] as number[]).concat(...rotations), confidence: 0 }, hands };
  }

  private updateStance(elapsedS: number): number[] {
    this.remainingStanceS -= elapsedS;
    if (this.remainingStanceS <= 0) {
      this.remainingStanceS = sampleUniform(MIN_STANCE_DURATION_S, MAX_STANCE_DURATION_S);
      const limitsRad = [MAX_LEAN_RAD, MAX_LEAN_RAD / 2, MAX_HEAD_ROLL_RAD];
      this.targetStance = limitsRad.map((limitRad) => sampleUniform(-limitRad, limitRad));
    }
    return this.stanceFilter.update(this.targetStance, elapsedS);
  }

  private updateHeadDirection(input: IdleMotionInput, origin: number[], rootRotation: number[]): number[] {
    const { targetPosition, restHead, elapsedS } = input;
    if (!targetPosition) return this.headFilter.update([0, 0], elapsedS);
    const localTarget = rotateVector(invertQuaternion(rootRotation), subtractVectors(targetPosition, origin));
    const [x, y, z] = subtractVectors(localTarget, restHead);
    const targetYawRad = Math.atan2(x, z);
    const fraction = Math.abs(targetYawRad) < MAX_TARGET_YAW_RAD ? HEAD_TURN_FRACTION : 0;
    const yawRad = clamp(fraction * targetYawRad, -MAX_HEAD_YAW_RAD, MAX_HEAD_YAW_RAD);
    const pitchRad = clamp(fraction * Math.atan2(y, Math.hypot(x, z)), -MAX_HEAD_PITCH_RAD, MAX_HEAD_PITCH_RAD);
    return this.headFilter.update([yawRad, pitchRad], elapsedS);
  }

  private poseArms(rotations: number[][], { elapsedS, isSpeaking }: IdleMotionInput, emphasis: number): HandPose[] {
    this.silenceDurationS = isSpeaking ? 0 : this.silenceDurationS + elapsedS;
    return this.arms.map((arm, side) => {
      const armPose = arm.update(elapsedS, this.silenceDurationS < GESTURE_HOLD_S, emphasis);
      for (const [index, [x, y, z, w]] of armPose.rotations.entries()) {
        rotations[ARM_JOINTS[side][index]] = side === 0 ? [x, y, z, w] : [x, -y, -z, w];
      }
      return armPose.hand;
    });
  }
}

/** Lean the legs as a parallelogram, and return the offset of the pelvis that keeps the feet stationary. */
function poseLegs(rotations: number[][], restPelvis: number[], sideLeanRad: number, forwardLeanRad: number): number[] {
  const sideRotation = createAxisRotation("z", -sideLeanRad);
  const hipRotation = multiplyQuaternions(sideRotation, createAxisRotation("x", forwardLeanRad));
  for (const joint of HIP_JOINTS) rotations[joint] = hipRotation;
  for (const joint of ANKLE_JOINTS) rotations[joint] = invertQuaternion(hipRotation);
  rotations[SPINE_JOINT] = createAxisRotation("z", sideLeanRad);
  const [, pelvisHeightM] = restPelvis;
  const legLengthM = LEG_LENGTH_FRACTION * pelvisHeightM;
  return [legLengthM * sideLeanRad, 0, legLengthM * forwardLeanRad];
}

/** The neck and the head share equally the rotation that the chest leaves. */
function poseHead(rotations: number[][], yawRad: number, pitchRad: number, rollRad: number): void {
  const chestYawRad = CHEST_TURN_FRACTION * yawRad;
  const halfRotation = [
    createAxisRotation("y", (yawRad - chestYawRad) / 2),
    createAxisRotation("x", -pitchRad / 2),
    createAxisRotation("z", rollRad / 2),
  ].reduce(multiplyQuaternions);
  rotations[CHEST_JOINT] = createAxisRotation("y", chestYawRad);
  rotations[NECK_JOINT] = halfRotation;
  rotations[HEAD_JOINT] = halfRotation;
}
