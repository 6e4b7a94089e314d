import { MILLISECONDS_PER_SECOND } from "../../src/time.ts";

export const MISSING_VALUE = "–";
/** A shorter duration is shown with one decimal. */
const MIN_ROUNDED_DURATION_S = 0.01;
const SECONDS_PER_MINUTE = 60;

export function formatDuration(durationS: number | undefined): string {
  if (durationS === undefined) return MISSING_VALUE;
  if (durationS >= 1) return `${durationS.toFixed(1)} s`;
  const decimalCount = durationS < MIN_ROUNDED_DURATION_S ? 1 : 0;
  return `${(MILLISECONDS_PER_SECOND * durationS).toFixed(decimalCount)} ms`;
}

/** Format `ageS` in whole seconds, or in whole minutes from two minutes. */
export function formatAge(ageS: number): string {
  if (ageS < 2 * SECONDS_PER_MINUTE) return `${Math.max(0, Math.round(ageS))} s`;
  return `${Math.floor(ageS / SECONDS_PER_MINUTE)} min`;
}

export function formatPercentage(fraction: number | null): string {
  return fraction === null ? MISSING_VALUE : `${(100 * fraction).toFixed(1)}%`;
}

export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${count} ${count === 1 ? singular : plural}`;
}
