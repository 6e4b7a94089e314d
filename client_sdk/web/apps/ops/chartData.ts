import type { ServiceHistory } from "./statusTypes.ts";

/** A longer time between two samples, in sampling intervals, means that a sample is missing. */
const MAX_SAMPLE_SPACING = 1.5;

/** Columns of equal length, in seconds. A null value interrupts a line. */
export type ChartData = [timesS: number[], mediansS: (number | null)[], p95sS: (number | null)[]];

/** Return the durations of one `stage`, with a null row wherever the history lacks samples. */
export function createChartData(history: ServiceHistory | undefined, stage: string): ChartData {
  const data: ChartData = [[], [], []];
  if (!history) return data;
  const [timesS, mediansS, p95sS] = data;

  function appendRow(timeS: number, percentiles?: { p50_s: number; p95_s: number }): void {
    timesS.push(timeS);
    mediansS.push(percentiles?.p50_s ?? null);
    p95sS.push(percentiles?.p95_s ?? null);
  }

  for (const sample of history.samples) {
    const previousTimeS = timesS.at(-1) ?? sample.time_s;
    const followsGap = sample.time_s - previousTimeS > MAX_SAMPLE_SPACING * history.interval_s;
    if (followsGap) appendRow(previousTimeS + history.interval_s);
    appendRow(sample.time_s, sample.stages[stage]);
  }
  return data;
}
