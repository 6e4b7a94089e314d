/** The SDK against the protocol's test vectors, which the Python SDK also passes. */
import assert from "node:assert/strict";
import { test } from "node:test";
import vectors from "../../test_vectors.json" with { type: "json" };
import { PoseBuffer } from "../src/client/poseBuffer.ts";
import { Roster } from "../src/client/roster.ts";
import { decodePoses, encodePose, Participant, wristFromGrip, type Placement, type Pose } from "../src/index.ts";
import { computeDotProduct, QUATERNION_SIZE, VECTOR_SIZE } from "../src/math.ts";
import { decodeMessage, encodeAppMessage, encodeMute, encodePing, encodeTracking } from "../src/protocol/messages.ts";
import { assertClose } from "./fixtures.ts";

interface PoseVector {
  time_s: number;
  pelvis: number[];
  rotations_xyzw: number[];
  confidence: number;
}

function parsePose(vector: PoseVector): Pose {
  const { time_s: timeS, pelvis, rotations_xyzw: rotationsXyzw, confidence } = vector;
  return { timeS, pelvis, rotationsXyzw, confidence };
}

function parsePlacement(values: number[]): Required<Placement> {
  return { position: values.slice(0, VECTOR_SIZE), orientationXyzw: values.slice(VECTOR_SIZE) };
}

/** A quaternion and its negation are the same rotation. */
function assertRotationsClose(actual: number[], expected: number[]): void {
  assert.equal(actual.length, expected.length);
  for (let offset = 0; offset < actual.length; offset += QUATERNION_SIZE) {
    const actualRotation = actual.slice(offset, offset + QUATERNION_SIZE);
    const expectedRotation = expected.slice(offset, offset + QUATERNION_SIZE);
    const sign = Math.sign(computeDotProduct(actualRotation, expectedRotation));
    assertClose(actualRotation.map((component) => sign * component), expectedRotation);
  }
}

function assertPosesClose(actual: Pose, expected: Pose): void {
  assertClose([actual.timeS, actual.confidence], [expected.timeS, expected.confidence]);
  assertClose(actual.pelvis, expected.pelvis);
  assertRotationsClose(actual.rotationsXyzw, expected.rotationsXyzw);
}

function parseHex(hex: string): Buffer {
  return Buffer.from(hex, "hex");
}

function formatHex(bytes: Uint8Array): string {
  return Buffer.from(bytes).toString("hex");
}

test("decodePoses matches the vectors", () => {
  for (const vector of vectors.poses) {
    const [{ pose, ...header }] = decodePoses(parseHex(vector.hex), vector.near_time_s);
    assert.deepEqual(header, { memberId: vector.member_id, fromVideo: vector.from_video });
    assertPosesClose(pose, parsePose(vector));
  }
});

test("decodePoses rejects a truncated bundle", () => {
  const truncated = parseHex(vectors.poses[0].hex).subarray(1);
  assert.throws(() => decodePoses(truncated, 0), { code: "bad_input" });
});

test("encodePose matches the vectors", () => {
  for (const vector of vectors.poses) {
    const update = { memberId: vector.member_id, fromVideo: vector.from_video, pose: parsePose(vector) };
    assert.equal(formatHex(encodePose(update)), vector.hex);
  }
});

test("encodeTracking matches the vectors", () => {
  for (const { message, hex } of vectors.tracking) {
    const parts = [message.head, message.left_wrist, message.right_wrist];
    const [head, leftWrist, rightWrist] = parts.map((values) => values && parsePlacement(values));
    assert.equal(formatHex(encodeTracking({ timeS: message.time_s, head, leftWrist, rightWrist })), hex);
  }
});

test("the control message encoders match the vectors", () => {
  const encoders: Record<string, (...fields: any[]) => Uint8Array> = {
    ping: encodePing,
    mute: encodeMute,
    app: encodeAppMessage,
  };
  for (const { message, hex } of vectors.client_messages) {
    const { type, ...fields } = message;
    assert.equal(formatHex(encoders[type](...Object.values(fields))), hex);
  }
});

test("wristFromGrip matches the vectors", () => {
  for (const { grip, side, wrist } of vectors.grips) {
    const actual = wristFromGrip(parsePlacement(grip), side as "left" | "right");
    const expected = parsePlacement(wrist);
    assertClose(actual.position, expected.position);
    assertRotationsClose(actual.orientationXyzw, expected.orientationXyzw);
  }
});

test("Roster emits the events of the server message vectors", () => {
  const events: string[] = [];
  const roster = new Roster((name, ...[subject]) => {
    if (subject instanceof Participant) events.push(`${name} ${subject.identity}`);
  });
  for (const vector of vectors.server_messages) {
    const message = decodeMessage(parseHex(vector.hex));
    assert.deepEqual(message, vector.message);
    roster.handleMessage(message);
    assert.deepEqual(events.splice(0), vector.events);
  }
});

test("PoseBuffer matches the playout vectors", () => {
  const buffer = new PoseBuffer();
  for (const { hex, arrival_s: arrivalS } of vectors.playout.arrivals) {
    const [{ pose }] = decodePoses(parseHex(hex), arrivalS);
    buffer.addPose(pose, arrivalS);
  }
  for (const expected of vectors.playout.shown) {
    const delayS = buffer.getPlayoutDelayS(expected.display_time_s);
    assertClose([delayS], [expected.delay_s]);
    assertPosesClose(buffer.samplePose(expected.display_time_s - delayS)!, parsePose(expected));
  }
});
