import assert from "node:assert/strict";
import { test } from "node:test";
import { parsePastedCredential } from "../apps/credentials.ts";
import { createChartData } from "../apps/ops/chartData.ts";
import { formatDuration } from "../apps/ops/format.ts";
import { findBestAzimuthRad } from "../apps/viewer/scene/framing.ts";
import { layOutTags } from "../apps/viewer/scene/tagLayout.ts";

const TAG = { left: 100, top: 200, width: 80, height: 24 };

for (const [text, expected] of [
  ["https://host/#ticket=a-b_c", { ticket: "a-b_c" }],
  ["Open <https://host/ops#token=a.b.c> now", { token: "a.b.c" }],
  [' "a.b\n.c" ', { token: "a.b.c" }],
] as const) {
  test(`parsePastedCredential parses ${JSON.stringify(text)}`, () => {
    assert.deepEqual(parsePastedCredential(text), expected);
  });
}

test("createChartData inserts null for a missing sample and for a missing stage", () => {
  const stages = { decode: { p50_s: 2, p95_s: 4 } };
  const samples = [
    { time_s: 0, stages },
    { time_s: 10, stages },
    { time_s: 12, stages: {} },
  ];
  assert.deepEqual(createChartData({ interval_s: 2, duration_s: 900, samples }, "decode"), [
    [0, 2, 10, 12],
    [2, null, 2, null],
    [4, null, 4, null],
  ]);
});

test("formatDuration uses seconds from one second", () => {
  assert.deepEqual([0.0012, 0.25, 2.5].map(formatDuration), ["1.2 ms", "250 ms", "2.5 s"]);
});

test("layOutTags stacks three overlapping tags and hides the fourth", () => {
  const tops = layOutTags([TAG, TAG, TAG, TAG], 400).map((box) => box?.top);
  assert.deepEqual(tops, [200, 173, 146, undefined]);
});

test("layOutTags raises a tag above a head that it would cover", () => {
  assert.equal(layOutTags([TAG], 400, [{ left: 120, top: 205, width: 15, height: 15 }])[0]?.top, 178);
});

test("layOutTags moves a tag inside the view", () => {
  assert.equal(layOutTags([TAG], 150)[0]?.left, 67);
});

test("findBestAzimuthRad faces a single subject", () => {
  assert.equal(findBestAzimuthRad([{ x: 0, z: 0, headingRad: Math.PI }]), Math.PI);
});

test("findBestAzimuthRad separates a subject from the one behind it", () => {
  const subjects = [0, -1].map((z) => ({ x: 0, z, headingRad: 0 }));
  assert.ok(Math.abs(Math.sin(findBestAzimuthRad(subjects))) > 0.7);
});

test("findBestAzimuthRad shows the face of the other subject, and not the user's", () => {
  const local = { x: 0, z: 0, headingRad: Math.PI, isLocal: true };
  const other = { x: 0, z: -2, headingRad: 0 };
  assert.ok(Math.cos(findBestAzimuthRad([local, other])) > 0.8);
});
