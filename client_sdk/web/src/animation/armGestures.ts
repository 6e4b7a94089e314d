/** Conversational gestures of one arm. All angles are those of a left arm, in radians. */
import { handFromController, type HandPose } from "../expression/hand.ts";
import { createAxisRotation, multiplyQuaternions, sampleUniform } from "../math.ts";
import { SecondOrderFilter } from "./secondOrderFilter.ts";

/** Angles from an arm that hangs with its palm toward the thigh. A `fingerCurl` of 1 is the relaxed hand. */
type ArmPosture = [
  shoulderFlexion: number,
  abduction: number,
  internalRotation: number,
  elbowFlexion: number,
  supination: number,
  wristExtension: number,
  fingerCurl: number,
];

const REST_POSTURE: ArmPosture = [-0.04, 0.17, 0.15, 0.28, -0.1, 0, 1.2];
const GESTURE_POSTURES: ArmPosture[] = [
  [0.08, 0.2, -0.25, 1.35, 1.0, 0.15, 0.4], // The palm is up and to the side.
  [0.12, 0.22, 0.3, 1.5, 0.25, 0.2, 0.7], // The palm faces inward, in front of the chest.
  [0.25, 0.18, 0.05, 1.2, 1.2, 0.1, 0.5], // The palm is up and forward.
  [0.05, 0.24, 0.55, 1.3, 0.5, 0.05, 1.1], // The hand is relaxed, in front of the waist.
  [0.1, 0.22, 0.15, 1.7, -0.2, 0.3, 0.6], // The hand is raised.
];
const REST_PROBABILITY = 0.25;
const MIN_POSTURE_DURATION_S = 1;
const MAX_POSTURE_DURATION_S = 2.6;
const TRANSITION_TIME_CONSTANT_S = 0.2;
/** On a stressed syllable, a raised forearm and its hand move down by up to these angles. */
const ELBOW_BEAT_RAD = 0.25;
const WRIST_BEAT_RAD = 0.3;
const COLLAR_DROP_RAD = 0.1;
const RELAXED_HAND = handFromController(0, 0);

/** The rotations of an arm's joints, each relative to its parent, and the pose of its fingers. */
export interface ArmPose {
  rotations: [collar: number[], shoulder: number[], elbow: number[], wrist: number[]];
  hand: HandPose;
}

/** Moves one arm between random gestures during speech, and lowers it otherwise. */
export class ArmGestures {
  private readonly filter = new SecondOrderFilter(REST_POSTURE, TRANSITION_TIME_CONSTANT_S);
  private gesture = REST_POSTURE;
  private remainingDurationS = 0;

  /**
   * Advance by `elapsedS`, and return the pose.
   *
   * @param isGesturing - False lowers the arm.
   * @param emphasis - The voice's loudness relative to its recent mean, from about −0.5 to 0.5.
   */
  update(elapsedS: number, isGesturing: boolean, emphasis: number): ArmPose {
    this.remainingDurationS = isGesturing ? this.remainingDurationS - elapsedS : 0;
    if (this.remainingDurationS < 0) this.selectGesture();
    const posture = this.filter.update(isGesturing ? this.gesture : REST_POSTURE, elapsedS);
    return computeArmPose(posture as ArmPosture, emphasis);
  }

  private selectGesture(): void {
    const gestureIndex = Math.floor(sampleUniform(0, GESTURE_POSTURES.length));
    this.gesture = Math.random() < REST_PROBABILITY ? REST_POSTURE : GESTURE_POSTURES[gestureIndex];
    this.remainingDurationS = sampleUniform(MIN_POSTURE_DURATION_S, MAX_POSTURE_DURATION_S);
  }
}

/** In the T-pose, a left arm points along +X with its palm down, and the body faces +Z. */
function computeArmPose(posture: ArmPosture, emphasis: number): ArmPose {
  const [shoulderFlexion, abduction, internalRotation, elbowFlexion, supination, wristExtension, fingerCurl] = posture;
  const [, , , restElbowFlexion] = REST_POSTURE;
  const beat = emphasis * (elbowFlexion - restElbowFlexion);
  const collar = createAxisRotation("z", -COLLAR_DROP_RAD);
  const shoulder = [
    createAxisRotation("x", -shoulderFlexion),
    createAxisRotation("z", abduction + COLLAR_DROP_RAD - Math.PI / 2),
    createAxisRotation("x", internalRotation),
  ].reduce(multiplyQuaternions);
  // The elbow and the wrist share the forearm's twist, so that the skin of neither collapses.
  const halfTwist = createAxisRotation("x", -supination / 2);
  const elbow = multiplyQuaternions(createAxisRotation("y", ELBOW_BEAT_RAD * beat - elbowFlexion), halfTwist);
  const wrist = multiplyQuaternions(halfTwist, createAxisRotation("z", wristExtension + WRIST_BEAT_RAD * beat));
  const hand = { ...RELAXED_HAND, angles: RELAXED_HAND.angles.map((angleRad) => fingerCurl * angleRad) };
  return { rotations: [collar, shoulder, elbow, wrist], hand };
}
