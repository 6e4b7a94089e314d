import type { Gaze } from "../expression/face.ts";
import { clamp, computeSmoothingFactor, lerp, sampleUniform, smoothstep, unlerp } from "../math.ts";

const MIN_BLINK_INTERVAL_S = 1.5;
const MAX_BLINK_INTERVAL_S = 6;
/** The times from the start of a blink until the lids are closed, start to open, and are open. */
const BLINK_CLOSED_S = 0.06;
const BLINK_OPENING_S = 0.1;
const BLINK_END_S = 0.22;

const MAX_YAW_RAD = 0.5;
const MAX_PITCH_RAD = 0.3;
/** The eyes ignore a target that is further than this from the head's forward axis. */
const MAX_TARGET_ANGLE_RAD = 1.1;
const SACCADE_TIME_CONSTANT_S = 0.025;
const MIN_FIXATION_S = 0.4;
const MAX_FIXATION_S = 2;
/** The maximum offset of a fixation: within a face if there is a target, and wider if there is none. */
const TARGET_JITTER_RAD = 0.025;
const FREE_JITTER_RAD = 0.12;

/** Generates blinks, and a gaze that moves between fixations near a target. */
export class EyeMotion {
  readonly gaze: Gaze = [0, 0];
  /** The closure of both eyelids, from 0 to 1. */
  blink = 0;
  /** It is negative until the next blink starts. */
  private blinkTimeS = -sampleUniform(0, MAX_BLINK_INTERVAL_S);
  private remainingFixationS = 0;
  private fixationOffset = [0, 0];

  /** Advance by `elapsedS`. `target` is the direction of the point to look at, relative to the head. */
  update(elapsedS: number, target: Gaze | undefined): void {
    this.updateBlink(elapsedS);
    this.updateGaze(elapsedS, target && Math.hypot(...target) < MAX_TARGET_ANGLE_RAD ? target : undefined);
  }

  private updateBlink(elapsedS: number): void {
    this.blinkTimeS += elapsedS;
    if (this.blinkTimeS > BLINK_END_S) this.blinkTimeS = -sampleUniform(MIN_BLINK_INTERVAL_S, MAX_BLINK_INTERVAL_S);
    const closingFraction = unlerp(0, BLINK_CLOSED_S, this.blinkTimeS);
    this.blink = smoothstep(closingFraction - unlerp(BLINK_OPENING_S, BLINK_END_S, this.blinkTimeS));
  }

  private updateGaze(elapsedS: number, target: Gaze | undefined): void {
    this.remainingFixationS -= elapsedS;
    if (this.remainingFixationS <= 0) {
      this.remainingFixationS = sampleUniform(MIN_FIXATION_S, MAX_FIXATION_S);
      this.fixationOffset = [sampleUniform(-1, 1), sampleUniform(-0.5, 0.5)];
    }
    const jitterRad = target ? TARGET_JITTER_RAD : FREE_JITTER_RAD;
    const smoothingFactor = computeSmoothingFactor(elapsedS, SACCADE_TIME_CONSTANT_S);
    for (const [axis, limitRad] of [MAX_YAW_RAD, MAX_PITCH_RAD].entries()) {
      const angleRad = (target?.[axis] ?? 0) + jitterRad * this.fixationOffset[axis];
      this.gaze[axis] = lerp(this.gaze[axis], clamp(angleRad, -limitRad, limitRad), smoothingFactor);
    }
  }
}
