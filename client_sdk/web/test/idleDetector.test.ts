import assert from "node:assert/strict";
import { test } from "node:test";
import { IdleDetector } from "../src/client/idleDetector.ts";

function recordChecks(checks: [packetCount: number, timeS: number][]): number[] {
  const detector = new IdleDetector();
  return checks.map(([packetCount, timeS]) => detector.recordPacketCount(packetCount, timeS));
}

test("the idle duration grows until a packet arrives", () => {
  assert.deepEqual(recordChecks([[7, 10], [7, 10.25], [7, 10.5], [8, 10.75], [8, 11]]), [0, 0.25, 0.5, 0, 0.25]);
});

test("a blocked page adds at most one second to the idle duration", () => {
  assert.deepEqual(recordChecks([[7, 10], [7, 70]]), [0, 1]);
});

test("the throttled timers of a hidden tab do not slow the idle duration", () => {
  assert.deepEqual(recordChecks([[7, 10], [7, 11], [7, 12]]), [0, 1, 2]);
});
