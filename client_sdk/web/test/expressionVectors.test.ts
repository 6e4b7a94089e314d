/** Hands, faces and their codec against the protocol's test vectors, which the Python SDK also passes. */
import assert from "node:assert/strict";
import { test } from "node:test";
import vectors from "../../test_vectors.json" with { type: "json" };
import {
  BLEND_SHAPE_NAMES,
  decodeExpressions,
  encodeExpression,
  faceFromArkit,
  faceFromOpenXr,
  gazeFromDirection,
  handFromController,
  handFromJoints,
  HandSkeleton,
  type Gaze,
  type Side,
} from "../src/index.ts";
import { convertQuaternionToRotvec, splitIntoVectors } from "../src/math.ts";
import { hasExpressionChanged } from "../src/protocol/expressionCodec.ts";
import { assertClose } from "./fixtures.ts";

const { records, hands, controllers, openxr_faces: openXrFaces, gazes } = vectors.expression;
const FULL_RECORD = Buffer.from(records.find(({ hex }) => hex.length === 2 * 80)!.hex, "hex");
const INVALID_CALLS: Record<string, () => unknown> = {
  "a truncated record": () => decodeExpressions(FULL_RECORD.subarray(0, -1), 0),
  "a record with an unknown flag": () => decodeExpressions(Uint8Array.of(0, 0, 0, 0, 0, 16), 0),
  "a face of the wrong length": () => encodeExpression({ timeS: 0, face: [0.5] }),
  "a gaze of NaN": () => encodeExpression({ timeS: 0, gaze: [NaN, 0] }),
  "a gaze that points backward": () => gazeFromDirection([0, 0, 1]),
  "an unknown blend shape": () => faceFromArkit({ ["jaw_open" as string]: 1 }),
  "63 OpenXR weights": () => faceFromOpenXr(new Float32Array(63)),
  "a hand of 20 joints": () => handFromJoints(Array(20).fill([0, 0, 0]), "left"),
  "a hand of coincident joints": () => handFromJoints(Array(25).fill([0, 0, 0]), "left"),
};

test("BLEND_SHAPE_NAMES matches the vector", () => {
  assert.deepEqual(BLEND_SHAPE_NAMES, vectors.expression.blend_shape_names);
});

for (const { name, previous, current, has_changed: hasChanged } of vectors.expression.hand_changes) {
  test(`hasExpressionChanged matches the vector "${name}"`, () => {
    assert.equal(hasExpressionChanged({ timeS: 0, leftHand: previous }, { timeS: 0, leftHand: current }), hasChanged);
  });
}

for (const vector of records) {
  test(`encodeExpression matches the vector "${vector.name}"`, () => {
    const expression = {
      timeS: vector.time_s,
      leftHand: vector.left_hand ?? undefined,
      rightHand: vector.right_hand ?? undefined,
      face: vector.face ?? undefined,
      gaze: (vector.gaze ?? undefined) as Gaze | undefined,
    };
    assert.equal(Buffer.from(encodeExpression(expression, vector.member_id)).toString("hex"), vector.hex);
  });

  test(`decodeExpressions inverts the vector "${vector.name}"`, () => {
    const [{ memberId, expression }] = decodeExpressions(Buffer.from(vector.hex, "hex"), vector.near_time_s);
    assertClose([expression.timeS], [vector.time_s]);
    assert.equal(Buffer.from(encodeExpression(expression, memberId)).toString("hex"), vector.hex);
  });
}

test("decodeExpressions splits a bundle of records with different sizes", () => {
  const updates = decodeExpressions(Buffer.from(records.map(({ hex }) => hex).join(""), "hex"), 0);
  assert.deepEqual(updates.map(({ memberId }) => memberId), records.map((vector) => vector.member_id));
});

for (const vector of hands) {
  const side = vector.side as Side;

  test(`handFromJoints matches the vector "${vector.name}"`, () => {
    const { angles, pinch } = handFromJoints(splitIntoVectors(vector.webxr_joints), side);
    assertClose([...angles, ...pinch], [...vector.angles, ...vector.pinch]);
  });

  test(`HandSkeleton matches the vector "${vector.name}"`, () => {
    const skeleton = new HandSkeleton(splitIntoVectors(vector.rest_points), side);
    const rotations = skeleton.computeRotations(handFromJoints(splitIntoVectors(vector.webxr_joints), side));
    assertClose(rotations.flatMap(convertQuaternionToRotvec), vector.rotvecs);
  });
}

test("handFromController matches the vectors", () => {
  for (const { trigger, grip, angles } of controllers) assertClose(handFromController(trigger, grip).angles, angles);
});

test("faceFromOpenXr matches the vectors", () => {
  for (const { weights, face } of openXrFaces) assertClose(faceFromOpenXr(weights), face);
});

test("gazeFromDirection matches the vectors", () => {
  for (const { direction, gaze } of gazes) assertClose(gazeFromDirection(direction), gaze);
});

for (const [description, call] of Object.entries(INVALID_CALLS)) {
  test(`${description} is rejected`, () => assert.throws(call, { code: "bad_input" }));
}
