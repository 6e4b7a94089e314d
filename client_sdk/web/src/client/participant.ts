import type { Pose } from "../body/pose.ts";
import type { Expression } from "../expression/expression.ts";
import type { Member, Place } from "../protocol/messages.ts";
import { ExpressionBuffer } from "./expressionBuffer.ts";
import { PoseBuffer } from "./poseBuffer.ts";

/** A downloaded avatar. */
export interface AvatarFile {
  /** A binary glTF 2.0 file, with the humanoid bone map of VRM 1.0. */
  glb: ArrayBuffer;
  /** The SHA-256 of `glb` in hexadecimal, which the SDK has verified. */
  hash: string;
  quality: Member["avatar_quality"];
  /** "fitted" if the shape of the clothes could not be reconstructed, and null for the placeholder. */
  shape: Member["avatar_shape"];
}

/** A participant of a room. `Room` updates it, and it remains the same object when either client reconnects. */
export class Participant {
  /** The participant's roster entry, with the keys of the wire format. */
  member: Member;
  /** The recently received poses. */
  readonly poses = new PoseBuffer();
  /** The recently received states of the hands, the face and the gaze. */
  readonly expressions = new ExpressionBuffer();
  /** The placeholder at first, and then each avatar that the server builds. A viewer has one only on request. */
  avatar?: AvatarFile;
  /** True while the server detects speech in the participant's audio. */
  speaking = false;

  constructor(member: Member) {
    this.member = member;
  }

  /** The identity in the participant's token, which is the same in every session. */
  get identity(): string {
    return this.member.identity;
  }

  /** The display name. It is untrusted text: never insert it into a page as markup. */
  get name(): string {
    return this.member.name;
  }

  /** A headset sends tracking, and a viewer does not. */
  get role(): Member["role"] {
    return this.member.role;
  }

  /** The participant's origin in the room: their seat, unless a host has moved them. Poses already include it. */
  get place(): Place {
    return this.member.place;
  }

  /** True if the participant is muted or has no microphone. */
  get muted(): boolean {
    return this.member.muted;
  }

  /** True if the participant has declared that they record the room. */
  get recording(): boolean {
    return this.member.recording;
  }

  /** True if the participant has declared that they record the voices as well. */
  get recordingAudio(): boolean {
    return this.member.recording_audio ?? false;
  }

  /** True if the participant is replayed from a recording. */
  get playback(): boolean {
    return this.member.playback ?? false;
  }

  /** The application's text about the participant, or "". It is untrusted. */
  get metadata(): string {
    return this.member.metadata ?? "";
  }

  /** The smoothed time from capture to arrival at this client, in seconds. It is undefined before the first pose. */
  get latencyS(): number | undefined {
    return this.poses.latencyS;
  }

  /**
   * Sample the pose to render.
   *
   * @param displayTimeS - The time of the rendered frame in seconds, on the clock of `nowS`.
   * @param delayS - The playout delay in seconds. The default adapts to the latency and the jitter.
   * @returns The pose at `displayTimeS - delayS`, or undefined before the first pose arrives.
   */
  poseAt(displayTimeS: number, delayS = this.poses.getPlayoutDelayS(displayTimeS)): Pose | undefined {
    return this.poses.samplePose(displayTimeS - delayS);
  }

  /** Sample the hands, the face and the gaze in step with `poseAt`. It is undefined if none has been received. */
  expressionAt(displayTimeS: number, delayS = this.poses.getPlayoutDelayS(displayTimeS)): Expression | undefined {
    return this.expressions.sampleExpression(displayTimeS - delayS);
  }
}
