import { MILLISECONDS_PER_SECOND } from "../time.ts";

/** `MediaStreamTrack.stop` ends a track without an "ended" event, so its state is also polled. */
const POLL_INTERVAL_S = 0.25;

/** Holds the local audio track, and drops it when it ends. */
export class Microphone {
  track: MediaStreamTrack | null = null;
  private readonly onEnded: () => void;
  private stopMonitoring?: () => void;

  /** @param onEnded - Called after the current track has ended and has been dropped. */
  constructor(onEnded: () => void) {
    this.onEnded = onEnded;
  }

  setTrack(track: MediaStreamTrack | null): void {
    this.stopMonitoring?.();
    this.stopMonitoring = track ? this.startMonitoring(track) : undefined;
    this.track = track;
  }

  /** Returns a function that stops the monitoring. */
  private startMonitoring(track: MediaStreamTrack): () => void {
    const checkState = () => {
      if (track.readyState !== "ended") return;
      this.setTrack(null);
      this.onEnded();
    };
    const timer = setInterval(checkState, POLL_INTERVAL_S * MILLISECONDS_PER_SECOND);
    track.addEventListener("ended", checkState);
    return () => {
      clearInterval(timer);
      track.removeEventListener("ended", checkState);
    };
  }
}
