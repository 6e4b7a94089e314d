/** Estimation of the resonances of the vocal tract by linear predictive coding (LPC). */

const ANALYSIS_RATE_HZ = 11_000;
const LPC_ORDER = 12;
const PRE_EMPHASIS = 0.95;
/** A small white-noise floor keeps the recursion stable for a pure tone. */
const NOISE_FLOOR_FRACTION = 1e-4;
const MIN_FORMANT_HZ = 200;
const MAX_FORMANT_HZ = 3200;
const SEARCH_STEP_HZ = 50;

/**
 * Estimate the formants of a short window of voiced speech.
 *
 * @param samples - About 30 ms of audio.
 * @param sampleRateHz - The rate of `samples`.
 * @returns The frequencies in hertz of the spectral envelope's peaks from 200 to 3,200 Hz, in ascending order.
 */
export function estimateFormantsHz(samples: Float32Array, sampleRateHz: number): number[] {
  const decimationFactor = Math.max(Math.round(sampleRateHz / ANALYSIS_RATE_HZ), 1);
  const coefficients = solveLevinsonDurbin(computeAutocorrelation(prepareFrame(samples, decimationFactor)));
  const radiansPerHz = (2 * Math.PI * decimationFactor) / sampleRateHz;
  const formantsHz = [];
  let previousPower = computeEnvelopePower(coefficients, (MIN_FORMANT_HZ - SEARCH_STEP_HZ) * radiansPerHz);
  let isRising = false;
  for (let frequencyHz = MIN_FORMANT_HZ; frequencyHz <= MAX_FORMANT_HZ; frequencyHz += SEARCH_STEP_HZ) {
    const power = computeEnvelopePower(coefficients, frequencyHz * radiansPerHz);
    if (isRising && power < previousPower) formantsHz.push(frequencyHz - SEARCH_STEP_HZ);
    isRising = power > previousPower;
    previousPower = power;
  }
  return formantsHz;
}

/** Decimate by averaging, and apply pre-emphasis and a Hann window. */
function prepareFrame(samples: Float32Array, decimationFactor: number): Float32Array {
  const frame = new Float32Array(Math.floor(samples.length / decimationFactor));
  let previousSum = 0;
  for (let index = 0; index < frame.length; index++) {
    let sum = 0;
    for (let offset = 0; offset < decimationFactor; offset++) sum += samples[index * decimationFactor + offset];
    frame[index] = (sum - PRE_EMPHASIS * previousSum) * Math.sin((Math.PI * index) / frame.length) ** 2;
    previousSum = sum;
  }
  return frame;
}

function computeAutocorrelation(frame: Float32Array): number[] {
  const autocorrelation = [];
  for (let lag = 0; lag <= LPC_ORDER; lag++) {
    let sum = 0;
    for (let index = lag; index < frame.length; index++) sum += frame[index] * frame[index - lag];
    autocorrelation.push(sum);
  }
  return autocorrelation;
}

/** Return the coefficients of the prediction error filter. The first is 1. */
function solveLevinsonDurbin(autocorrelation: number[]): number[] {
  let coefficients = [1];
  let errorPower = autocorrelation[0] * (1 + NOISE_FLOOR_FRACTION);
  for (let order = 1; order <= LPC_ORDER && errorPower > 0; order++) {
    const correlation = coefficients.reduce((sum, value, lag) => sum + value * autocorrelation[order - lag], 0);
    const reflection = -correlation / errorPower;
    const padded = [...coefficients, 0];
    coefficients = padded.map((value, lag) => value + reflection * padded[order - lag]);
    errorPower *= 1 - reflection ** 2;
  }
  return coefficients;
}

/** Evaluate 1 / |A(z)|² on the unit circle, by Horner's method. */
function computeEnvelopePower(coefficients: number[], angleRad: number): number {
  const cosine = Math.cos(angleRad);
  const sine = Math.sin(angleRad);
  let real = 0;
  let imaginary = 0;
  for (const coefficient of coefficients) {
    const nextReal = real * cosine - imaginary * sine + coefficient;
    imaginary = real * sine + imaginary * cosine;
    real = nextReal;
  }
  return 1 / (real ** 2 + imaginary ** 2);
}
