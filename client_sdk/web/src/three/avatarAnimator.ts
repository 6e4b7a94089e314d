import { Matrix4, Quaternion, Vector3 } from "three";
import { EyeMotion } from "../animation/eyeMotion.ts";
import { HandTransition } from "../animation/handTransition.ts";
import { IdleMotion } from "../animation/idleMotion.ts";
import { CHEST_JOINT, COLLAR_JOINTS, HEAD_JOINT, NECK_JOINT, PELVIS_JOINT, type Pose } from "../body/pose.ts";
import type { Expression } from "../expression/expression.ts";
import { BLEND_SHAPE_NAMES, type Gaze } from "../expression/face.ts";
import { VISEME_NAMES, type VisemeName } from "../expression/visemeEstimator.ts";
import { clamp, sampleUniform } from "../math.ts";
import type { Place } from "../protocol/messages.ts";
import { FrameClock } from "../time.ts";
import { BLEND_SHAPE_INDICES } from "./faceRig.ts";
import type { ThreeAvatar } from "./threeAvatar.ts";

const MIN_BREATH_PERIOD_S = 3.6;
const MAX_BREATH_PERIOD_S = 4.6;
const BREATH_AMPLITUDE_RAD = 0.012;
const CHEST_CHILD_JOINTS = [NECK_JOINT, ...COLLAR_JOINTS];
/** The rotation of an eye at which its `eyeLook` blend shape has the weight 1. */
const FULL_EYE_LOOK_RAD = 0.6;
const RESTING_SMILE_WEIGHT = 0.12;
const SYMMETRIC_BLEND_SHAPE_INDICES = (["Left", "Right"] as const).map((side) => ({
  blink: BLEND_SHAPE_INDICES[`eyeBlink${side}`],
  lookUp: BLEND_SHAPE_INDICES[`eyeLookUp${side}`],
  lookDown: BLEND_SHAPE_INDICES[`eyeLookDown${side}`],
  smile: BLEND_SHAPE_INDICES[`mouthSmile${side}`],
}));
/** The visemes of these vowels mainly shape the lips, so each also adds this weight of `jawOpen`. */
const VOWEL_JAW_WEIGHTS: Partial<Record<VisemeName, number>> = {
  viseme_E: 0.26,
  viseme_I: 0.12,
  viseme_O: 0.25,
  viseme_U: 0.16,
};
const DEFAULT_PLACE: Place = [0, 0, 0, 0];
const X_AXIS = new Vector3(1, 0, 0);

const scratchPosition = new Vector3();
const scratchRotation = new Quaternion();
const scratchMatrix = new Matrix4();

/** The inputs of one frame. Each part of the avatar that has no input is generated. */
export interface AnimationInput {
  /** The time of the frame, in seconds. */
  timeS: number;
  /** The tracked body. Without it, the avatar stands at `place` with idle motion. */
  pose?: Pose;
  /** The default is the origin. At a yaw of 0, the avatar faces −Z. */
  place?: Place;
  /** The tracked hands, face and gaze. */
  expression?: Expression;
  /** The point to look at, in world coordinates. */
  gazeTarget?: Vector3;
  /** While true, details that are invisible from afar are omitted: breathing, and the shadows of hands and hair. */
  isDistant?: boolean;
  /** While true, an avatar without a `pose` gestures. */
  isSpeaking?: boolean;
  /** The `visemes` of a `VoiceAnalyzer`. */
  visemes?: ArrayLike<number>;
  /** The `level` of a `VoiceAnalyzer`, which adds emphasis to the gestures. */
  voiceLevel?: number;
}

/** Animates one avatar, and generates what is not tracked: idle motion, gestures, breathing, lips, blinks and gaze. */
export class AvatarAnimator {
  /** Assign another avatar of the same person to continue the motion without a discontinuity. */
  avatar: ThreeAvatar;
  /** The world position of the eyes after the last `update`. */
  readonly eyePosition = new Vector3();
  private readonly idleMotion = new IdleMotion();
  private readonly leftHandTransition = new HandTransition();
  private readonly rightHandTransition = new HandTransition();
  private readonly eyeMotion = new EyeMotion();
  private readonly clock = new FrameClock();
  private readonly faceWeights = new Float32Array(BLEND_SHAPE_NAMES.length);
  private readonly breathPeriodS = sampleUniform(MIN_BREATH_PERIOD_S, MAX_BREATH_PERIOD_S);
  private breathPhaseRad = sampleUniform(0, 2 * Math.PI);

  constructor(avatar: ThreeAvatar) {
    this.avatar = avatar;
  }

  /** Pose the avatar for one frame. */
  update(input: AnimationInput): void {
    const elapsedS = this.clock.advanceTo(input.timeS);
    const { pose, hands } = input.pose ? { pose: input.pose, hands: [] } : this.updateIdleMotion(input, elapsedS);
    const [idleLeftHand, idleRightHand] = hands;
    this.avatar.setDetailShadows(!input.isDistant);
    this.avatar.setPose(pose);
    this.avatar.setHand("left", this.leftHandTransition.update(elapsedS, input.expression?.leftHand, idleLeftHand));
    this.avatar.setHand("right", this.rightHandTransition.update(elapsedS, input.expression?.rightHand, idleRightHand));
    // Breathing would move a first-person avatar's hands away from the user's own.
    if (!this.avatar.firstPerson && !input.isDistant) this.applyBreathing(elapsedS);
    // This also updates the head's world matrix, which `computeGazeToward` reads.
    this.avatar.getEyePosition(this.eyePosition);
    this.eyeMotion.update(elapsedS, input.gazeTarget && this.computeGazeToward(input.gazeTarget));
    this.applyFace(input);
  }

  private updateIdleMotion(input: AnimationInput, elapsedS: number) {
    const { timeS, place = DEFAULT_PLACE, gazeTarget, isSpeaking = false, voiceLevel = 0 } = input;
    const { restJoints } = this.avatar;
    return this.idleMotion.update({
      timeS,
      elapsedS,
      place,
      restPelvis: restJoints[PELVIS_JOINT],
      restHead: restJoints[HEAD_JOINT],
      targetPosition: gazeTarget && this.avatar.worldToLocal(scratchPosition.copy(gazeTarget)).toArray(),
      isSpeaking,
      voiceLevel,
    });
  }

  /** Rotate the chest, and apply the inverse to its children, so that the head and the arms keep their orientation. */
  private applyBreathing(elapsedS: number): void {
    const { bones } = this.avatar;
    this.breathPhaseRad += (2 * Math.PI * elapsedS) / this.breathPeriodS;
    scratchRotation.setFromAxisAngle(X_AXIS, BREATH_AMPLITUDE_RAD * Math.sin(this.breathPhaseRad));
    bones[CHEST_JOINT].quaternion.multiply(scratchRotation);
    scratchRotation.invert();
    for (const joint of CHEST_CHILD_JOINTS) bones[joint].quaternion.premultiply(scratchRotation);
  }

  private computeGazeToward(target: Vector3): Gaze {
    const headFromWorld = scratchMatrix.copy(this.avatar.head.matrixWorld).invert();
    const { x, y, z } = scratchPosition.subVectors(target, this.eyePosition).transformDirection(headFromWorld);
    return [Math.atan2(x, z), Math.asin(clamp(y, -1, 1))];
  }

  private applyFace({ expression, visemes }: AnimationInput): void {
    const trackedFace = expression?.face;
    const gaze = expression?.gaze ?? (trackedFace && inferGaze(trackedFace)) ?? this.eyeMotion.gaze;
    this.avatar.setGaze(gaze);
    this.avatar.setFace(trackedFace ?? this.generateFace(gaze, visemes));
    this.avatar.setVisemes(trackedFace ? undefined : visemes);
  }

  /** The lids follow the pitch of the gaze while they are open. */
  private generateFace([, pitchRad]: Gaze, visemes: ArrayLike<number> = []): Float32Array {
    const { blink } = this.eyeMotion;
    const weights = this.faceWeights;
    const lidWeight = (1 - blink) * clamp(pitchRad / FULL_EYE_LOOK_RAD, -1, 1);
    for (const indices of SYMMETRIC_BLEND_SHAPE_INDICES) {
      weights[indices.blink] = blink;
      weights[indices.lookUp] = Math.max(lidWeight, 0);
      weights[indices.lookDown] = Math.max(-lidWeight, 0);
      weights[indices.smile] = RESTING_SMILE_WEIGHT;
    }
    const jawWeights = VISEME_NAMES.map((name, index) => (VOWEL_JAW_WEIGHTS[name] ?? 0) * (visemes[index] ?? 0));
    weights[BLEND_SHAPE_INDICES.jawOpen] = jawWeights.reduce((sum, weight) => sum + weight);
    return weights;
  }
}

/** Return the gaze that the `eyeLook` weights of `face` describe, or undefined if the device leaves them all at 0. */
function inferGaze(face: number[]): Gaze | undefined {
  const index = BLEND_SHAPE_INDICES;
  const left = face[index.eyeLookOutLeft] + face[index.eyeLookInRight];
  const right = face[index.eyeLookInLeft] + face[index.eyeLookOutRight];
  const up = face[index.eyeLookUpLeft] + face[index.eyeLookUpRight];
  const down = face[index.eyeLookDownLeft] + face[index.eyeLookDownRight];
  if (left + right + up + down === 0) return undefined;
  return [(FULL_EYE_LOOK_RAD * (left - right)) / 2, (FULL_EYE_LOOK_RAD * (up - down)) / 2];
}
