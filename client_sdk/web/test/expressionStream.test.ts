import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { ExpressionBuffer } from "../src/client/expressionBuffer.ts";
import { ExpressionSender } from "../src/client/expressionSender.ts";
import { Roster } from "../src/client/roster.ts";
import { decodeExpressions, faceFromArkit, type Expression } from "../src/index.ts";
import { assertClose, createMember } from "./fixtures.ts";

function createSender(context: TestContext) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const sent: Expression[] = [];
  const sender = new ExpressionSender((record) => sent.push(decodeExpressions(record, 0)[0].expression));
  return { sender, sent };
}

test("ExpressionSender sends a constant state four times", (context) => {
  const { sender, sent } = createSender(context);
  for (let frame = 0; frame < 200; frame++) {
    const noiseRad = 0.002 * (frame % 2);
    sender.submit({ timeS: frame / 100, gaze: [0.2 + noiseRad, 0] });
    context.mock.timers.tick(10);
  }
  assert.equal(sent.length, 4);
});

test("ExpressionSender detects a change in an array that the caller reuses", (context) => {
  const { sender, sent } = createSender(context);
  const face = faceFromArkit({});
  sender.submit({ timeS: 0, face });
  sender.submit({ timeS: 0.01, face: face.fill(1) });
  assert.deepEqual(sent.map((expression) => expression.face![0]), [0, 1]);
});

test("ExpressionSender sends the loss of a part", (context) => {
  const { sender, sent } = createSender(context);
  sender.submit({ timeS: 0, gaze: [0, 0] });
  sender.submit({ timeS: 0.01 });
  assert.deepEqual(sent.map(({ gaze }) => Boolean(gaze)), [true, false]);
});

test("ExpressionBuffer holds a state until 0.1 s before the next", () => {
  const buffer = new ExpressionBuffer();
  buffer.addExpression({ timeS: 1, gaze: [0, 0] });
  buffer.addExpression({ timeS: 5, gaze: [0.4, 0] });
  const yawsRad = [0, 4.9, 4.95, 60].map((timeS) => buffer.sampleExpression(timeS)!.gaze![0]);
  assertClose(yawsRad, [0, 0, 0.2, 0.4]);
});

test("ExpressionBuffer drops a reordered expression", () => {
  const buffer = new ExpressionBuffer();
  assert.deepEqual([2, 1, 2].map((timeS) => buffer.addExpression({ timeS })), [true, false, false]);
});

for (const [session, isRetained] of [["session", true], ["another session", false]] as const) {
  test(`Roster ${isRetained ? "retains" : "clears"} the expression when "${session}" replaces "session"`, () => {
    const roster = new Roster(() => {});
    roster.handleMessage({ type: "member", ...createMember({ id: 1, session: "session" }) });
    roster.handleExpression({ memberId: 1, expression: { timeS: 1, gaze: [0, 0] } });
    roster.handleMessage({ type: "member", ...createMember({ id: 2, session }) });
    assert.equal(Boolean(roster.participants.get("first")!.expressionAt(2)), isRetained);
  });
}
