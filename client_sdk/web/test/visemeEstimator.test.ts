import assert from "node:assert/strict";
import { test } from "node:test";
import { ANALYSIS_WINDOW_S, VISEME_NAMES, VisemeEstimator } from "../src/expression/visemeEstimator.ts";

const SAMPLE_RATE_HZ = 48_000;
const FRAME_INTERVAL_S = 1 / 60;
const FORMANT_BANDWIDTH_HZ = 90;
/** The formants of an adult male voice. */
const VOWEL_FORMANTS_HZ = {
  viseme_aa: [730, 1150, 2450],
  viseme_E: [500, 1840, 2500],
  viseme_I: [280, 2250, 3000],
  viseme_O: [500, 850, 2450],
  viseme_U: [310, 850, 2250],
};
const VOICES = [
  { pitchHz: 110, formantScale: 1 },
  { pitchHz: 190, formantScale: 1.15 },
];

function applyResonator(input: Float32Array, frequencyHz: number, bandwidthHz: number): Float32Array {
  const radius = Math.exp((-Math.PI * bandwidthHz) / SAMPLE_RATE_HZ);
  const feedback = 2 * radius * Math.cos((2 * Math.PI * frequencyHz) / SAMPLE_RATE_HZ);
  const output = new Float32Array(input.length);
  for (let index = 2; index < input.length; index++) {
    output[index] = input[index] + feedback * output[index - 1] - radius ** 2 * output[index - 2];
  }
  return output;
}

function scaleToLevel(samples: Float32Array, levelDb: number): Float32Array {
  const rms = Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length);
  return samples.map((sample) => (sample * 10 ** (levelDb / 20)) / rms);
}

/** Filter 0.5 s of a sawtooth wave with a cascade of resonators. */
function synthesizeVowel(formantsHz: number[], pitchHz = 110, levelDb = -20): Float32Array {
  const getSawtooth = (_: unknown, index: number) => (((index * pitchHz) / SAMPLE_RATE_HZ) % 1) - 0.5;
  let samples: Float32Array = Float32Array.from({ length: SAMPLE_RATE_HZ / 2 }, getSawtooth);
  for (const frequencyHz of formantsHz) samples = applyResonator(samples, frequencyHz, FORMANT_BANDWIDTH_HZ);
  return scaleToLevel(samples, levelDb);
}

function createNoise(durationS: number): Float32Array {
  return Float32Array.from({ length: durationS * SAMPLE_RATE_HZ }, () => Math.random() - 0.5);
}

function analyzeAudio(samples: Float32Array, estimator = new VisemeEstimator()): VisemeEstimator {
  const windowLength = ANALYSIS_WINDOW_S * SAMPLE_RATE_HZ;
  for (let offset = 0; offset + windowLength <= samples.length; offset += FRAME_INTERVAL_S * SAMPLE_RATE_HZ) {
    estimator.update(samples.subarray(offset, offset + windowLength), SAMPLE_RATE_HZ, FRAME_INTERVAL_S);
  }
  return estimator;
}

function getStrongestViseme({ visemes }: VisemeEstimator): string {
  return VISEME_NAMES[visemes.indexOf(Math.max(...visemes))];
}

for (const [expectedViseme, formantsHz] of Object.entries(VOWEL_FORMANTS_HZ)) {
  for (const { pitchHz, formantScale } of VOICES) {
    test(`VisemeEstimator recognizes ${expectedViseme} at a pitch of ${pitchHz} Hz`, () => {
      const vowel = synthesizeVowel(formantsHz.map((frequencyHz) => formantScale * frequencyHz), pitchHz);
      assert.equal(getStrongestViseme(analyzeAudio(vowel)), expectedViseme);
    });
  }
}

test("VisemeEstimator recognizes a sibilant", () => {
  const sibilant = scaleToLevel(applyResonator(createNoise(0.5), 6000, 1500), -30);
  assert.equal(getStrongestViseme(analyzeAudio(sibilant)), "viseme_SS");
});

for (const levelDb of [-6, -32]) {
  test(`VisemeEstimator opens the mouth for a vowel at ${levelDb} dBFS`, () => {
    const { visemes } = analyzeAudio(synthesizeVowel(VOWEL_FORMANTS_HZ.viseme_aa, 110, levelDb));
    assert.ok(visemes[VISEME_NAMES.indexOf("viseme_aa")] > 0.7, `the weights are ${visemes}`);
  });
}

test("VisemeEstimator closes the mouth within 0.15 s of silence", () => {
  const estimator = analyzeAudio(synthesizeVowel(VOWEL_FORMANTS_HZ.viseme_aa));
  analyzeAudio(new Float32Array(0.15 * SAMPLE_RATE_HZ), estimator);
  assert.equal(Math.max(...estimator.visemes), 0);
});

test("VisemeEstimator keeps the mouth closed in stationary background noise", () => {
  assert.equal(Math.max(...analyzeAudio(scaleToLevel(createNoise(3), -42)).visemes), 0);
});
