import assert from "node:assert/strict";
import { test } from "node:test";
import { EyeMotion } from "../src/animation/eyeMotion.ts";
import { GazeTargetSelector } from "../src/animation/gazeTargetSelector.ts";
import { HandTransition } from "../src/animation/handTransition.ts";
import { handFromController } from "../src/expression/hand.ts";
import { IdleMotion, type IdleMotionInput } from "../src/animation/idleMotion.ts";
import { ARM_JOINTS, getJointRotation, PELVIS_JOINT, type Pose } from "../src/body/pose.ts";
import { computeNorm, convertQuaternionToRotvec, rotateVector } from "../src/math.ts";
import { assertClose } from "./fixtures.ts";

const FRAME_RATE_HZ = 60;
const FRAME_INTERVAL_S = 1 / FRAME_RATE_HZ;

function simulateIdleMotion(durationS: number, input: Partial<IdleMotionInput>, motion = new IdleMotion()): Pose[] {
  const defaults = { timeS: 0, elapsedS: FRAME_INTERVAL_S, isSpeaking: false, voiceLevel: 0 };
  const restJoints = { restPelvis: [0, 0.9, 0], restHead: [0, 1.6, 0] };
  const updateMotion = () => motion.update({ ...defaults, ...restJoints, place: [0, 0, 0, 0], ...input }).pose;
  return Array.from({ length: durationS * FRAME_RATE_HZ }, updateMotion);
}

function getMaxElbowAngleRad(poses: Pose[]): number {
  const rotations = poses.flatMap((pose) => ARM_JOINTS.map(([, , elbow]) => getJointRotation(pose, elbow)));
  return Math.max(...rotations.map(convertQuaternionToRotvec).map(computeNorm));
}

test("IdleMotion stands at the place, and faces its −Z axis", () => {
  const pose = simulateIdleMotion(10, { place: [2, 1, -3, Math.PI / 2] }).at(-1)!;
  assertClose(pose.pelvis, [2, 1.9, -3], 0.03);
  assertClose(rotateVector(getJointRotation(pose, PELVIS_JOINT), [0, 0, 1]), [-1, 0, 0]);
});

test("IdleMotion gestures only during speech", () => {
  const motion = new IdleMotion();
  assert.ok(getMaxElbowAngleRad(simulateIdleMotion(20, {}, motion)) < 0.4);
  assert.ok(getMaxElbowAngleRad(simulateIdleMotion(20, { isSpeaking: true }, motion)) > 1);
  assert.ok(getMaxElbowAngleRad(simulateIdleMotion(3, {}, motion).slice(-1)) < 0.4);
});

test("EyeMotion blinks 10 to 40 times per minute", () => {
  const motion = new EyeMotion();
  let blinkCount = 0;
  for (let frame = 0; frame < 60 * FRAME_RATE_HZ; frame++) {
    const wasClosed = motion.blink === 1;
    motion.update(FRAME_INTERVAL_S, undefined);
    if (motion.blink === 1 && !wasClosed) blinkCount++;
  }
  assertClose([blinkCount], [25], 16);
});

test("EyeMotion converges on a target in front", () => {
  const motion = new EyeMotion();
  motion.update(0.3, [0.3, -0.1]);
  assertClose(motion.gaze, [0.3, -0.1], 0.03);
});

test("EyeMotion ignores a target behind the head", () => {
  const motion = new EyeMotion();
  motion.update(0.3, [2.5, 0]);
  assertClose(motion.gaze, [0, 0], 0.13);
});

test("GazeTargetSelector keeps the first speaker when a second starts", () => {
  const selector = new GazeTargetSelector<string>();
  const speakerSets = [["self", "second"], ["first", "second"], [], ["first"]];
  const targets = speakerSets.map((speakers) => selector.update(1, "self", ["self", "first", "second"], speakers));
  assert.deepEqual(targets, ["second", "second", "second", "first"]);
});

test("GazeTargetSelector drops a target who has left", () => {
  const selector = new GazeTargetSelector<string>();
  selector.update(0.1, "self", ["self", "other"], ["other"]);
  assert.equal(selector.update(0.1, "self", ["self"], []), undefined);
});

test("HandTransition opens a fist gradually when its tracking ends", () => {
  const transition = new HandTransition();
  const fist = handFromController(1, 1);
  const indexFlexionOffset = 6;
  assert.equal(transition.update(0, fist, undefined), fist);
  const flexionsRad = [0.05, 0.05].map((elapsedS) => {
    return transition.update(elapsedS, undefined, undefined)!.angles[indexFlexionOffset];
  });
  assert.ok(fist.angles[indexFlexionOffset] > flexionsRad[0]);
  assert.ok(flexionsRad[0] > flexionsRad[1]);
  assert.equal(transition.update(0.1, undefined, undefined), undefined);
});
