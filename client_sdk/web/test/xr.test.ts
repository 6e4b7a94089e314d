import assert from "node:assert/strict";
import { test } from "node:test";
import vectors from "../../test_vectors.json" with { type: "json" };
import { expressionFromXr, handFromController, trackingFromXr, XrSender, type Tracking } from "../src/index.ts";
import { splitIntoVectors } from "../src/math.ts";
import { assertClose } from "./fixtures.ts";
import { createXrFrame, createXrPose, createXrSpace } from "./xrFixtures.ts";

const QUARTER_TURN_RAD = Math.PI / 2;

function createSender() {
  const samples: Tracking[] = [];
  const space = createXrSpace();
  const sender = new XrSender({ sendTracking: (tracking) => samples.push(tracking), sendExpression: () => {} });
  const sendHead = (position: number[], yawRad: number) => {
    sender.update(createXrFrame(createXrPose(position, yawRad)), space);
    return samples.at(-1)!.head!;
  };
  const resetSpace = (position: number[], yawRad: number) => {
    space.dispatchEvent(Object.assign(new Event("reset"), { transform: createXrPose(position, yawRad).transform }));
  };
  return { sendHead, resetSpace };
}

for (const isEmulated of [false, true]) {
  test(`trackingFromXr ${isEmulated ? "omits emulated" : "returns tracked"} poses`, () => {
    const pose = createXrPose([0, 1, 0], 0, isEmulated);
    const controller = { handedness: "left", gripSpace: pose };
    const hand = { handedness: "right", hand: new Map([["wrist", pose]]) };
    const { head, leftWrist, rightWrist } = trackingFromXr(createXrFrame(pose, [controller, hand]), createXrSpace());
    assert.deepEqual([head, leftWrist, rightWrist].map(Boolean), [!isEmulated, !isEmulated, !isEmulated]);
  });
}

test("XrSender keeps the head in position when the device moves the origin", () => {
  const { sendHead, resetSpace } = createSender();
  const before = sendHead([1, 1.6, 0], 0);
  resetSpace([1, 0, 2], QUARTER_TURN_RAD);
  const after = sendHead([2, 1.6, 0], -QUARTER_TURN_RAD);
  assertClose(after.position, before.position);
  assertClose(after.orientationXyzw, before.orientationXyzw);
});

test("XrSender applies a correction of the floor's height", () => {
  const { sendHead, resetSpace } = createSender();
  sendHead([1, 1.4, 0], 0);
  resetSpace([0, -0.2, 0], 0);
  assertClose(sendHead([1, 1.6, 0], 0).position, [1, 1.6, 0]);
});

test("XrSender returns the head to the origin when the user recenters", () => {
  const { sendHead, resetSpace } = createSender();
  sendHead([1, 1.6, 2], QUARTER_TURN_RAD);
  resetSpace([1, 0, 2], QUARTER_TURN_RAD);
  const { position, orientationXyzw } = sendHead([0, 1.6, 0], 0);
  assertClose([...position, ...orientationXyzw], [0, 1.6, 0, 0, 0, 0, 1]);
});

test("expressionFromXr reads a tracked hand's joints, and not its gamepad", () => {
  const [vector] = vectors.expression.hands;
  const joints = splitIntoVectors(vector.webxr_joints).map((position) => createXrPose(position));
  const source = { handedness: vector.side, hand: new Map(joints.entries()), gamepad: { buttons: [{ value: 1 }] } };
  const { leftHand } = expressionFromXr(createXrFrame({}, [source]), createXrSpace());
  assertClose(leftHand!.angles, vector.angles);
});

test("expressionFromXr omits a hand whose joints coincide", () => {
  const source = { handedness: "left", hand: new Map(Array(25).fill(createXrPose([0, 0, 0])).entries()) };
  assert.equal(expressionFromXr(createXrFrame({}, [source]), createXrSpace()).leftHand, undefined);
});

test("expressionFromXr reads a controller's trigger and grip", () => {
  const source = { handedness: "right", gamepad: { buttons: [{ value: 0.25 }, { value: 1 }] } };
  const { leftHand, rightHand } = expressionFromXr(createXrFrame({}, [source]), createXrSpace());
  assert.deepEqual([leftHand, rightHand], [undefined, handFromController(0.25, 1)]);
});
