import { lerp } from "../math.ts";
import type { Gaze } from "./face.ts";
import type { HandPose } from "./hand.ts";

/** A state holds until this long before the next one, since nothing is sent while it does not change. */
const MAX_INTERPOLATION_S = 0.1;

/** The state of one participant's hands, face and gaze. Omit a part that is not tracked. */
export interface Expression {
  /** The capture time in seconds, on the clock of `nowS`. */
  timeS: number;
  leftHand?: HandPose;
  rightHand?: HandPose;
  /** 52 weights from 0 to 1, in the order of `BLEND_SHAPE_NAMES`. */
  face?: number[];
  gaze?: Gaze;
}

/** Return the state at `timeS`, which is before `later.timeS`. A part that only one has is as in `earlier`. */
export function interpolateExpressions(earlier: Expression, later: Expression, timeS: number): Expression {
  const startS = Math.max(earlier.timeS, later.timeS - MAX_INTERPOLATION_S);
  const fraction = Math.max(timeS - startS, 0) / (later.timeS - startS);
  return {
    timeS,
    leftHand: interpolateHands(earlier.leftHand, later.leftHand, fraction),
    rightHand: interpolateHands(earlier.rightHand, later.rightHand, fraction),
    face: earlier.face && interpolateValues(earlier.face, later.face, fraction),
    gaze: earlier.gaze && (interpolateValues(earlier.gaze, later.gaze, fraction) as Gaze),
  };
}

/** Interpolate from `earlier`, at `fraction` 0, to `later`. If either is undefined, the result is `earlier`. */
export function interpolateHands(earlier: HandPose | undefined, later: HandPose | undefined, fraction: number) {
  if (!earlier || !later) return earlier;
  return {
    angles: interpolateValues(earlier.angles, later.angles, fraction),
    pinch: interpolateValues(earlier.pinch, later.pinch, fraction),
  };
}

function interpolateValues(earlier: number[], later: number[] | undefined, fraction: number): number[] {
  return later ? earlier.map((value, index) => lerp(value, later[index], fraction)) : earlier;
}
