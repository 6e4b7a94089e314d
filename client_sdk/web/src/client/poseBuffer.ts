import { clampToJointLimits, interpolatePoses, type Pose } from "../body/pose.ts";
import { clamp, computeDistance, lerp } from "../math.ts";

const MAX_HISTORY_LENGTH = 64;
const LATENCY_SMOOTHING_FACTOR = 0.1;
const DELAY_QUANTILE = 0.95;
const DELAY_MARGIN_S = 0.005;
/** A longer interval between two poses is a pause in the stream, and the default interval replaces it. */
const MAX_FRAME_INTERVAL_S = 0.5;
const DEFAULT_FRAME_INTERVAL_S = 1 / 30;
/** While the delay changes, the playback speed differs from 1 by at most this fraction. */
const MAX_DELAY_SLEW_RATE = 0.1;
const MAX_EXTRAPOLATION_S = 0.05;
const EXTRAPOLATION_DECAY_S = 0.25;
/** A pelvis that moves further than this distance and speed allow has teleported, and is not interpolated. */
const TELEPORT_DISTANCE_M = 0.5;
const TELEPORT_SPEED_M_PER_S = 10;

/** A jitter buffer of one participant's recent poses. The Python SDK's `PoseBuffer` has the same algorithm. */
export class PoseBuffer {
  /** The smoothed time from capture to arrival, in seconds. */
  latencyS?: number;
  private poses: Pose[] = [];
  /** The age of each pose when the next arrived, which is the minimum delay that avoids an underrun. */
  private readonly requiredDelaysS: number[] = [];
  private delayRamp = { startTimeS: 0, startDelayS: 0, targetDelayS: 0 };

  /** The newest pose, as it was received. */
  get latest(): Pose | undefined {
    return this.poses.at(-1);
  }

  /** Add a pose that arrived at `arrivalS`. Returns false, and drops it, unless it is newer than `latest`. */
  addPose(pose: Pose, arrivalS: number): boolean {
    const previous = this.latest;
    const intervalS = previous ? pose.timeS - previous.timeS : Infinity;
    if (intervalS <= 0) return false;

    const ageS = Math.max(arrivalS - pose.timeS, 0);
    this.latencyS = lerp(this.latencyS ?? ageS, ageS, LATENCY_SMOOTHING_FACTOR);
    const frameIntervalS = intervalS < MAX_FRAME_INTERVAL_S ? intervalS : DEFAULT_FRAME_INTERVAL_S;
    this.updateTargetDelay(ageS + frameIntervalS, arrivalS);

    if (previous && isTeleport(previous, pose)) this.poses = [];
    appendToHistory(this.poses, pose);
    return true;
  }

  /** Return the delay at `timeS` that recently avoided an underrun for 95% of the poses. It changes continuously. */
  getPlayoutDelayS(timeS: number): number {
    const { startTimeS, startDelayS, targetDelayS } = this.delayRamp;
    const maxChangeS = MAX_DELAY_SLEW_RATE * Math.max(timeS - startTimeS, 0);
    return clamp(targetDelayS, startDelayS - maxChangeS, startDelayS + maxChangeS);
  }

  /** Return the pose at a capture time. After the newest pose, it extrapolates for 50 ms and then returns to it. */
  samplePose(timeS: number): Pose | undefined {
    const { latest } = this;
    if (!latest) return undefined;
    const underrunS = timeS - latest.timeS;
    if (underrunS <= 0) return this.interpolateHistory(timeS);

    const decayFraction = (underrunS - MAX_EXTRAPOLATION_S) / EXTRAPOLATION_DECAY_S;
    const extrapolationS = Math.min(underrunS, MAX_EXTRAPOLATION_S * (1 - decayFraction));
    if (extrapolationS <= 0) return latest;
    const earlier = this.interpolateHistory(latest.timeS - MAX_EXTRAPOLATION_S);
    const extrapolated = interpolatePoses(earlier, latest, 1 + extrapolationS / MAX_EXTRAPOLATION_S);
    return { ...clampToJointLimits(extrapolated), timeS, confidence: latest.confidence };
  }

  private updateTargetDelay(requiredDelayS: number, arrivalS: number): void {
    appendToHistory(this.requiredDelaysS, requiredDelayS);
    const sortedDelaysS = new Float64Array(this.requiredDelaysS).sort();
    const quantileIndex = Math.floor(DELAY_QUANTILE * sortedDelaysS.length);
    const targetDelayS = sortedDelaysS[quantileIndex] + DELAY_MARGIN_S;
    const startDelayS = this.latest ? this.getPlayoutDelayS(arrivalS) : targetDelayS;
    this.delayRamp = { startTimeS: arrivalS, startDelayS, targetDelayS };
  }

  private interpolateHistory(timeS: number): Pose {
    const index = this.poses.findLastIndex((pose) => pose.timeS < timeS);
    if (index < 0) return this.poses[0];
    const start = this.poses[index];
    const end = this.poses[index + 1];
    return interpolatePoses(start, end, (timeS - start.timeS) / (end.timeS - start.timeS));
  }
}

function appendToHistory<Item>(history: Item[], item: Item): void {
  history.push(item);
  if (history.length > MAX_HISTORY_LENGTH) history.shift();
}

function isTeleport(previous: Pose, pose: Pose): boolean {
  const maxDistanceM = TELEPORT_DISTANCE_M + TELEPORT_SPEED_M_PER_S * (pose.timeS - previous.timeS);
  return computeDistance(pose.pelvis, previous.pelvis) > maxDistanceM;
}
