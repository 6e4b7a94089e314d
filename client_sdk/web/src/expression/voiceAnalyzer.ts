import { clamp } from "../math.ts";
import { FrameClock, MILLISECONDS_PER_SECOND } from "../time.ts";
import { ANALYSIS_WINDOW_S, SMOOTHING_TIME_S, VisemeEstimator } from "./visemeEstimator.ts";

/** 0.34 s at 48 kHz, which covers the output latency of a Bluetooth device. */
const HISTORY_SAMPLE_COUNT = 16_384;
/** A frame becomes visible about this long after its animation callback. */
const DISPLAY_LATENCY_S = 1 / 60;

/** Derives the loudness and the visemes of one voice, once per rendered frame. */
export class VoiceAnalyzer {
  private readonly context: AudioContext;
  private readonly analyser: AnalyserNode;
  private readonly history = new Float32Array(HISTORY_SAMPLE_COUNT);
  private readonly estimator = new VisemeEstimator();
  private readonly clock = new FrameClock();
  private source?: AudioNode;
  private track: MediaStreamTrack | null = null;

  /** @param context - The voice is silent while this context is suspended. */
  constructor(context: AudioContext) {
    this.context = context;
    this.analyser = new AnalyserNode(context, { fftSize: HISTORY_SAMPLE_COUNT });
  }

  /** The loudness relative to the voice's recent peak, from 0 to 1. */
  get level(): number {
    return this.estimator.level;
  }

  /** The weight of each of `VISEME_NAMES`, from 0 to 1. */
  get visemes(): Float32Array {
    return this.estimator.visemes;
  }

  /** Analyze a track that is not played, such as a microphone's, with the minimum delay. Null is silence. */
  setTrack(track: MediaStreamTrack | null): void {
    if (track === this.track) return;
    this.setPlayedSource(track ? this.context.createMediaStreamSource(new MediaStream([track])) : undefined);
    this.track = track;
  }

  /** Analyze a node that the context also plays. The results are delayed to coincide with the audible output. */
  setPlayedSource(source: AudioNode | undefined): void {
    this.source?.disconnect(this.analyser);
    source?.connect(this.analyser);
    this.source = source;
    this.track = null;
  }

  /**
   * Update `level` and `visemes`.
   *
   * @param displayTimeS - The time of the frame in seconds, on the clock of `nowS`.
   */
  update(displayTimeS: number): void {
    const { sampleRate, state } = this.context;
    if (this.source && state === "running") this.analyser.getFloatTimeDomainData(this.history);
    else this.history.fill(0);
    const windowLength = Math.round(ANALYSIS_WINDOW_S * sampleRate);
    const delaySampleCount = this.track ? 0 : Math.round(this.computeDelayS(displayTimeS) * sampleRate);
    const endIndex = clamp(HISTORY_SAMPLE_COUNT - delaySampleCount, windowLength, HISTORY_SAMPLE_COUNT);
    const samples = this.history.subarray(endIndex - windowLength, endIndex);
    this.estimator.update(samples, sampleRate, this.clock.advanceTo(displayTimeS));
  }

  /** Return how long before the newest sample the window must end, to match what is audible when the frame appears. */
  private computeDelayS(displayTimeS: number): number {
    const { contextTime, performanceTime } = this.context.getOutputTimestamp();
    if (!contextTime || !performanceTime) return 0;
    const audibleTimeS = contextTime + displayTimeS + DISPLAY_LATENCY_S - performanceTime / MILLISECONDS_PER_SECOND;
    const windowEndS = audibleTimeS + SMOOTHING_TIME_S + ANALYSIS_WINDOW_S / 2;
    return this.context.currentTime - windowEndS;
  }
}
