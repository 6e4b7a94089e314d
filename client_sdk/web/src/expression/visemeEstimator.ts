/** Mouth shapes from the acoustics of speech. No language model is involved, so it applies to any language. */
import { clamp, computeSmoothingFactor, lerp, unlerp } from "../math.ts";
import { estimateFormantsHz } from "./formants.ts";

/** The morph targets that a voice drives, which are those of Meta's visemes that acoustics alone can distinguish. */
export const VISEME_NAMES = [
  "viseme_aa",
  "viseme_E",
  "viseme_I",
  "viseme_O",
  "viseme_U",
  "viseme_SS",
  "viseme_CH",
  "viseme_nn",
] as const;
export type VisemeName = (typeof VISEME_NAMES)[number];

/** The duration of the audio that one update analyzes. */
export const ANALYSIS_WINDOW_S = 0.03;
/** The time constant of the weights' low-pass filter, which is also their delay. */
export const SMOOTHING_TIME_S = 0.025;

/** The first two formants of each vowel, between typical male and female values. */
const VOWEL_FORMANTS_HZ: [VisemeName, number, number][] = [
  ["viseme_aa", 800, 1300],
  ["viseme_E", 520, 1950],
  ["viseme_I", 310, 2400],
  ["viseme_O", 520, 920],
  ["viseme_U", 330, 850],
];
/** The standard deviation of a vowel's formants, as a natural logarithm of the frequency ratio. */
const FORMANT_LOG_DEVIATION = 0.17;
const MAX_FIRST_FORMANT_HZ = 1100;
/** Below this frequency, a second peak is a harmonic of a high voice and not a formant. */
const MIN_SECOND_FORMANT_HZ = 650;
/** The first two formants of a back vowel can merge. The next peak is then the third formant, which is above this. */
const MIN_THIRD_FORMANT_HZ = 2350;
const MAX_FRONT_VOWEL_FIRST_FORMANT_HZ = 480;
const MERGED_FORMANT_RATIO = 1.6;

/** Ranges of the RMS frequency, over which a sound changes from a vowel to each class of consonant. */
const FRICATIVE_RANGE_HZ = [1800, 3000];
const SIBILANT_RANGE_HZ = [3500, 5000];
const NASAL_RANGE_HZ = [700, 500];
/** A nasal differs from a close vowel by its lower loudness. */
const NASAL_LOUDNESS_RANGE = [0.8, 0.65];
/** A fricative is much quieter than a vowel that is articulated as strongly. */
const FRICATIVE_GAIN = 1.5;

const MIN_LEVEL_DB = -100;
/** Full mouth opening corresponds to the recent peak level, so it does not depend on the microphone's gain. */
const MIN_PEAK_DB = -34;
const PEAK_DECAY_DB_PER_S = 3;
const DYNAMIC_RANGE_DB = 30;
/** The gate is above the noise floor, which follows the minimum level. */
const MIN_GATE_DB = -58;
const GATE_MARGIN_DB = 6;
const MAX_NOISE_FLOOR_DB = -40;
const NOISE_FLOOR_RISE_DB_PER_S = 12;
const OPENING_EXPONENT = 1.5;
/** A smaller weight becomes 0, so the mouth closes completely and the GPU skips the morph target. */
const MIN_WEIGHT = 0.01;

/** Estimates viseme weights from consecutive windows of one voice. */
export class VisemeEstimator {
  /** The weight of each of `VISEME_NAMES`. Their sum is at most 1, and is 0 in silence. */
  readonly visemes = new Float32Array(VISEME_NAMES.length);
  /** The loudness relative to the recent peak, from 0 to 1. */
  level = 0;
  private peakDb = MIN_PEAK_DB;
  private noiseFloorDb = MIN_GATE_DB - GATE_MARGIN_DB;

  /**
   * Analyze one window.
   *
   * @param samples - `ANALYSIS_WINDOW_S` of audio, with a full scale of 1.
   * @param sampleRateHz - The rate of `samples`.
   * @param elapsedS - The time since the previous window.
   */
  update(samples: Float32Array, sampleRateHz: number, elapsedS: number): void {
    const { levelDb, rmsFrequencyHz } = measureWindow(samples, sampleRateHz);
    const loudness = this.normalizeLevel(levelDb, elapsedS);
    const targets = loudness > 0 ? computeVisemes(samples, sampleRateHz, rmsFrequencyHz, loudness) : {};
    const smoothingFactor = computeSmoothingFactor(elapsedS, SMOOTHING_TIME_S);
    this.level = approachWeight(this.level, loudness, smoothingFactor);
    for (const [index, name] of VISEME_NAMES.entries()) {
      this.visemes[index] = approachWeight(this.visemes[index], targets[name] ?? 0, smoothingFactor);
    }
  }

  private normalizeLevel(levelDb: number, elapsedS: number): number {
    this.peakDb = Math.max(levelDb, this.peakDb - PEAK_DECAY_DB_PER_S * elapsedS, MIN_PEAK_DB);
    const risenFloorDb = this.noiseFloorDb + NOISE_FLOOR_RISE_DB_PER_S * elapsedS;
    this.noiseFloorDb = clamp(Math.min(levelDb, risenFloorDb), MIN_GATE_DB - GATE_MARGIN_DB, MAX_NOISE_FLOOR_DB);
    const gateDb = Math.max(this.noiseFloorDb + GATE_MARGIN_DB, this.peakDb - DYNAMIC_RANGE_DB);
    return levelDb > gateDb ? unlerp(gateDb, this.peakDb, levelDb) : 0;
  }
}

function approachWeight(weight: number, target: number, smoothingFactor: number): number {
  const smoothed = lerp(weight, target, smoothingFactor);
  return smoothed < MIN_WEIGHT && target < MIN_WEIGHT ? 0 : smoothed;
}

/** The RMS frequency follows from the ratio of the first difference's power to the signal's. */
function measureWindow(samples: Float32Array, sampleRateHz: number): { levelDb: number; rmsFrequencyHz: number } {
  let sum = 0;
  let energy = 0;
  let differenceEnergy = 0;
  for (let index = 1; index < samples.length; index++) {
    sum += samples[index];
    energy += samples[index] ** 2;
    differenceEnergy += (samples[index] - samples[index - 1]) ** 2;
  }
  const variance = energy / samples.length - (sum / samples.length) ** 2;
  if (!(variance > 0)) return { levelDb: MIN_LEVEL_DB, rmsFrequencyHz: 0 };
  const halfAngleSine = Math.min(Math.sqrt(differenceEnergy / energy) / 2, 1);
  return { levelDb: 10 * Math.log10(variance), rmsFrequencyHz: (Math.asin(halfAngleSine) * sampleRateHz) / Math.PI };
}

function computeVisemes(samples: Float32Array, sampleRateHz: number, rmsFrequencyHz: number, loudness: number) {
  const computeFraction = ([start, end]: number[], value: number) => unlerp(start, end, value);
  const fricativeFraction = computeFraction(FRICATIVE_RANGE_HZ, rmsFrequencyHz);
  const sibilantFraction = computeFraction(SIBILANT_RANGE_HZ, rmsFrequencyHz);
  const lowFrequencyFraction = computeFraction(NASAL_RANGE_HZ, rmsFrequencyHz);
  const nasalFraction = lowFrequencyFraction * computeFraction(NASAL_LOUDNESS_RANGE, loudness);
  const fricativeWeight = fricativeFraction * Math.min(FRICATIVE_GAIN * loudness, 1);
  const opening = loudness ** OPENING_EXPONENT;
  const weights: Partial<Record<VisemeName, number>> = {
    viseme_SS: fricativeWeight * sibilantFraction,
    viseme_CH: fricativeWeight * (1 - sibilantFraction),
    viseme_nn: opening * nasalFraction,
  };
  const vowelWeight = opening * (1 - fricativeFraction - nasalFraction);
  if (vowelWeight <= 0) return weights;
  const probabilities = classifyVowel(estimateFormantsHz(samples, sampleRateHz));
  for (const [index, [name]] of VOWEL_FORMANTS_HZ.entries()) weights[name] = vowelWeight * probabilities[index];
  return weights;
}

/** Return the probability of each of `VOWEL_FORMANTS_HZ`. They are uniform if there is no plausible first formant. */
function classifyVowel(formantsHz: number[]): number[] {
  const [firstHz, ...higherHz] = formantsHz;
  if (!(firstHz <= MAX_FIRST_FORMANT_HZ)) return VOWEL_FORMANTS_HZ.map(() => 1 / VOWEL_FORMANTS_HZ.length);
  const nextHz = higherHz.find((frequencyHz) => frequencyHz >= MIN_SECOND_FORMANT_HZ) ?? MIN_THIRD_FORMANT_HZ;
  const isMerged = nextHz >= MIN_THIRD_FORMANT_HZ && firstHz > MAX_FRONT_VOWEL_FIRST_FORMANT_HZ;
  const secondHz = isMerged ? MERGED_FORMANT_RATIO * firstHz : nextHz;
  const likelihoods = VOWEL_FORMANTS_HZ.map(([, vowelFirstHz, vowelSecondHz]) => {
    const squaredDistance = Math.log(firstHz / vowelFirstHz) ** 2 + Math.log(secondHz / vowelSecondHz) ** 2;
    return Math.exp(-squaredDistance / (2 * FORMANT_LOG_DEVIATION ** 2));
  });
  const totalLikelihood = likelihoods.reduce((sum, likelihood) => sum + likelihood);
  return likelihoods.map((likelihood) => likelihood / totalLikelihood);
}
