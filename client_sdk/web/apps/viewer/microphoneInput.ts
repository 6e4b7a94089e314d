import { VoiceAnalyzer } from "../../src/index.ts";
import { openMediaTrack } from "./mediaDevices.ts";

/** The user's microphone, which the lobby and the meeting share. */
export class MicrophoneInput {
  readonly analyzer: VoiceAnalyzer;
  /** The microphones to choose from. A browser names them only after the user has granted the permission. */
  devices: MediaDeviceInfo[] = [];

  private currentTrack?: MediaStreamTrack;
  private readonly onEnded: () => void;
  private requestCount = 0;

  /** @param onEnded - Called if the permission is revoked, or the device is unplugged. */
  constructor(audioContext: AudioContext, onEnded: () => void) {
    this.analyzer = new VoiceAnalyzer(audioContext);
    this.onEnded = onEnded;
  }

  /** The open track, unless it has ended. */
  get track(): MediaStreamTrack | undefined {
    return this.currentTrack?.readyState === "live" ? this.currentTrack : undefined;
  }

  /** Open a microphone in place of the current one. A later call of this or of `close` supersedes it. */
  async open(deviceId?: string): Promise<void> {
    this.close();
    const requestNumber = this.requestCount;
    const track = await openMediaTrack("microphone", { audio: deviceId ? { deviceId: { exact: deviceId } } : true });
    if (requestNumber !== this.requestCount) return track.stop();
    this.currentTrack = track;
    this.analyzer.setTrack(track);
    track.addEventListener("ended", this.onEnded);
    const devices = await navigator.mediaDevices.enumerateDevices();
    this.devices = devices.filter(({ kind }) => kind === "audioinput");
  }

  close(): void {
    this.requestCount++;
    this.currentTrack?.stop();
    this.analyzer.setTrack(null);
  }
}
