import { Group, PositionalAudio, type AudioListener } from "three";
import { VoiceAnalyzer } from "../expression/voiceAnalyzer.ts";
import type { Crowd } from "./roomAvatars.ts";

/** Within this distance, a voice is not attenuated. */
const REFERENCE_DISTANCE_M = 3;

/** The positional audio source of one voice slot. */
class VoiceSource extends PositionalAudio {
  readonly analyzer = new VoiceAnalyzer(this.context);
  /** Chromium delivers a remote track to Web Audio only while a media element also plays it. */
  private readonly element = Object.assign(new Audio(), { muted: true, autoplay: true });
  private track?: MediaStreamTrack;

  setTrack(track: MediaStreamTrack | undefined): void {
    if (track === this.track) return;
    if (this.track) this.disconnect();
    this.track = track;
    const stream = track ? new MediaStream([track]) : null;
    this.element.srcObject = stream;
    if (stream) this.setMediaStreamSource(stream);
    this.analyzer.setPlayedSource(stream ? this.source! : undefined);
  }
}

/**
 * Plays each voice from the head of its speaker's avatar, or from the listener's position if no avatar is visible.
 * It also drives the lips of the crowd's avatars from those voices, and the local avatar's from the microphone.
 * Browsers allow audio only after a user gesture, so call `listener.context.resume()` in a click handler.
 */
export class SpatialVoices extends Group {
  private readonly crowd: Crowd;
  private readonly listener: AudioListener;
  /** The source of each voice slot. */
  private readonly sources: VoiceSource[] = [];
  private readonly microphoneAnalyzer: VoiceAnalyzer;

  /**
   * @param crowd - The avatars of a room that has the `voice` option. This object adds itself to it.
   * @param listener - The audio listener, which is usually a child of the camera.
   */
  constructor(crowd: Crowd, listener: AudioListener) {
    super();
    this.crowd = crowd;
    this.listener = listener;
    this.microphoneAnalyzer = new VoiceAnalyzer(listener.context);
    crowd.add(this);
    crowd.room.on("close", () => this.releaseTracks());
  }

  /** Update the tracks and positions of the voices. Call it in each frame, after `Crowd.update`. */
  update(): void {
    const { room, voiceAnalyzers } = this.crowd;
    if (room.closed) return;
    voiceAnalyzers.clear();
    for (const [slot, { track, speaker }] of room.voices.entries()) {
      this.sources[slot] ??= this.createSource();
      const source = this.sources[slot];
      source.setTrack(track);
      if (speaker) voiceAnalyzers.set(speaker, source.analyzer);
      const avatar = speaker && this.crowd.avatars.get(speaker);
      const anchor = avatar?.visible ? avatar.head : this.listener;
      anchor.getWorldPosition(source.position);
      this.worldToLocal(source.position);
    }
    this.microphoneAnalyzer.setTrack(room.muted ? null : room.microphone);
    if (room.me) voiceAnalyzers.set(room.me, this.microphoneAnalyzer);
  }

  private releaseTracks(): void {
    for (const source of this.sources) source.setTrack(undefined);
    this.microphoneAnalyzer.setTrack(null);
  }

  private createSource(): VoiceSource {
    const source = new VoiceSource(this.listener).setRefDistance(REFERENCE_DISTANCE_M);
    this.add(source);
    return source;
  }
}
