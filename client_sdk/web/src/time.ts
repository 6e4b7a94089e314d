export const MILLISECONDS_PER_SECOND = 1000;
const MAX_FRAME_INTERVAL_S = 1;

/**
 * Read the client clock. Every time that a room accepts or returns is on this clock.
 *
 * @returns `performance.now()`, the clock of `requestAnimationFrame`, in seconds.
 */
export function nowS(): number {
  return performance.now() / MILLISECONDS_PER_SECOND;
}

/** Call `callback` after `delayS` seconds. Returns a function that cancels the call. */
export function startTimer(delayS: number, callback: () => void): () => void {
  const timer = setTimeout(callback, delayS * MILLISECONDS_PER_SECOND);
  return () => clearTimeout(timer);
}

/** Resolve after `durationS` seconds. */
export function sleep(durationS: number): Promise<void> {
  return new Promise((resolve) => startTimer(durationS, resolve));
}

/** Measures the time between frames, for animations. */
export class FrameClock {
  private previousTimeS = NaN;

  /** Return the time since the previous call, in seconds. It is 0 at first, and at most 1 s after a suspension. */
  advanceTo(timeS: number): number {
    const elapsedS = timeS - this.previousTimeS;
    this.previousTimeS = timeS;
    return elapsedS > 0 ? Math.min(elapsedS, MAX_FRAME_INTERVAL_S) : 0;
  }
}
