import { useLayoutEffect, useRef, useState } from "preact/hooks";
import uPlot from "uplot";
import { MILLISECONDS_PER_SECOND } from "../../src/time.ts";
import { createChartData } from "./chartData.ts";
import { formatDuration } from "./format.ts";
import type { ServiceHistory } from "./statusTypes.ts";

const STAGE_TITLES = {
  capture_to_viewer: "Capture to viewer",
  uplink: "Uplink",
  decode: "Decode",
  queue: "Queue",
  inference: "Inference",
  fan_out: "Fan-out",
};
const WINDOW_LABELS = new Map([
  [120, "2 min"],
  [900, "15 min"],
]);
const DEFAULT_WINDOW_S = 900;
const CHART_HEIGHT_PX = 130;
const MIN_AXIS_RANGE_S = 0.001;
/** An older sample is not shown as the current value. The history is normally up to 7 s behind. */
const MAX_CURRENT_SAMPLE_AGE_S = 10;
const MEDIAN_COLOR = "#7db8ff";
const P95_COLOR = "#d5a6ff";
const AXIS_STYLE = {
  stroke: "#a9b1b3",
  font: "11px Inter, system-ui, sans-serif",
  grid: { stroke: "rgb(255 255 255 / 0.07)", width: 1 },
  ticks: { show: false },
};

interface Props {
  history?: ServiceHistory;
  /** The Unix time of the charts' right edge. */
  endTimeS: number;
}

export function LatencyCharts({ history, endTimeS }: Props) {
  const [windowS, setWindowS] = useState(DEFAULT_WINDOW_S);
  return (
    <section aria-labelledby="latency-title">
      <div class="section-header">
        <h2 id="latency-title">Latency</h2>
        <p class="caption">
          <span class="p50">Median</span> and <span class="p95">95th percentile</span>
        </p>
        <div class="segments" role="group" aria-label="Time range">
          {[...WINDOW_LABELS].map(([durationS, label]) => (
            <button aria-pressed={durationS === windowS} onClick={() => setWindowS(durationS)}>
              {label}
            </button>
          ))}
        </div>
      </div>
      <div id="charts">
        {Object.entries(STAGE_TITLES).map(([stage, title]) => (
          <LatencyChart {...{ stage, title, history, windowS }} endTimeS={Math.floor(endTimeS)} />
        ))}
      </div>
    </section>
  );
}

/** The caption shows the sample under the pointer, or else the current one. */
function LatencyChart(props: Props & { stage: string; title: string; windowS: number }) {
  const { stage, title, history, windowS, endTimeS } = props;
  const containerRef = useRef<HTMLDivElement>(null);
  const plotRef = useRef<uPlot>(null);
  const [cursorTimeS, setCursorTimeS] = useState<number | undefined>(undefined);

  useLayoutEffect(() => {
    const container = containerRef.current!;
    const plot = new uPlot(createPlotOptions(container.clientWidth, setCursorTimeS), [[], [], []], container);
    const observer = new ResizeObserver(() => plot.setSize({ width: container.clientWidth, height: CHART_HEIGHT_PX }));
    observer.observe(container);
    plotRef.current = plot;
    return () => {
      observer.disconnect();
      plot.destroy();
    };
  }, []);

  useLayoutEffect(() => {
    plotRef.current!.setData(createChartData(history, stage), false);
    plotRef.current!.setScale("x", { min: endTimeS - windowS, max: endTimeS });
  }, [history, windowS, endTimeS]);

  const sample = history?.samples.findLast(({ time_s }) =>
    cursorTimeS === undefined ? endTimeS - time_s <= MAX_CURRENT_SAMPLE_AGE_S : time_s === cursorTimeS,
  );
  return (
    <figure class="card" data-stage={stage}>
      <figcaption>
        <b>{title}</b>
        <span class="p50">{formatDuration(sample?.stages[stage]?.p50_s)}</span>
        <span class="p95">{formatDuration(sample?.stages[stage]?.p95_s)}</span>
      </figcaption>
      <div ref={containerRef} role="img" aria-label={`${title} over the last ${WINDOW_LABELS.get(windowS)}`} />
    </figure>
  );
}

function createPlotOptions(widthPx: number, onCursorMove: (timeS: number | undefined) => void): uPlot.Options {
  const handleCursorMove = ({ cursor, data }: uPlot) => onCursorMove(data[0][cursor.idx ?? -1]);
  return {
    width: widthPx,
    height: CHART_HEIGHT_PX,
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: "latency" } },
    hooks: { setCursor: [handleCursorMove] },
    scales: { y: { range: (_plot, _min, max) => uPlot.rangeNum(0, Math.max(max ?? 0, MIN_AXIS_RANGE_S), 0.1, true) } },
    axes: [
      { ...AXIS_STYLE, size: 22, space: 70, values: formatTimeTicks },
      { ...AXIS_STYLE, size: 54, space: 26, values: (_plot, ticksS) => ticksS.map(formatDurationTick) },
    ],
    series: [
      {},
      { stroke: MEDIAN_COLOR, width: 1.5, fill: `${MEDIAN_COLOR}22`, points: { size: 3 } },
      { stroke: P95_COLOR, width: 1.5, points: { size: 3 } },
    ],
  };
}

function formatTimeTicks(_plot: uPlot, ticksS: number[]): string[] {
  const hasSeconds = ticksS.some((tickS) => tickS % 60 !== 0);
  const format = new Intl.DateTimeFormat([], { timeStyle: hasSeconds ? "medium" : "short", hourCycle: "h23" });
  return ticksS.map((tickS) => format.format(tickS * MILLISECONDS_PER_SECOND));
}

function formatDurationTick(tickS: number): string {
  return tickS >= 1 ? `${tickS} s` : `${Number((tickS * MILLISECONDS_PER_SECOND).toFixed(2))} ms`;
}
