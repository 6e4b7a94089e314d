/** The MessagePack messages of the control and tracking channels. docs/protocol.md specifies them. */
import { decode, Encoder } from "@msgpack/msgpack";
import { EgocastError } from "../errors.ts";

/** The number of voices that a client receives at the same time. */
export const VOICE_SLOT_COUNT = 4;
export const MAX_APP_MESSAGE_BYTES = 1024;

/** A participant's origin in the room: a position in meters, and a yaw about +Y that is positive to their left. */
export type Place = [x: number, y: number, z: number, yawRad: number];

/** One entry of a room's roster, with the keys of the wire format. */
export interface Member {
  id: number;
  identity: string;
  name: string;
  role: "headset" | "viewer";
  avatar_hash: string | null;
  avatar_quality: "placeholder" | "provisional" | "final" | null;
  avatar_shape: "clothed" | "fitted" | null;
  seat: number | null;
  place: Place;
  muted: boolean;
  recording: boolean;
  session: string;
  metadata?: string | null;
  recording_audio?: boolean;
  playback?: boolean;
}

/** Why the server has removed a client: by a host's request, by an operator's, or because the room has ended. */
export type RemovalReason = "host" | "operator" | "room_ended";

/** The pose of a tracked part. */
export interface Placement {
  /** x, y and z in meters. */
  position: number[];
  /** A unit quaternion. Omit it if the orientation is unknown. */
  orientationXyzw?: number[];
}

/** One tracking sample in the headset's reference space, whose floor is at y = 0. Omit a part that is not tracked. */
export interface Tracking {
  /** The time of the sample in seconds, on the clock of `nowS`. */
  timeS: number;
  head?: Required<Placement>;
  /** The identity orientation is that of the hand in the T-pose, palm down. */
  leftWrist?: Placement;
  /** It has the same convention as `leftWrist`. */
  rightWrist?: Placement;
}

/** The measurements that a client reports with a ping, for the server's metrics. */
export interface ClientStats {
  round_trip_s?: number;
  latency_s?: number;
}

export type ServerMessage =
  | ({ type: "member" } & Member)
  | { type: "welcome"; id: number }
  | { type: "left"; id: number; replaced: boolean }
  | { type: "speakers"; slots: (number | null)[]; speaking: number[] }
  | { type: "app"; id: number; data: string | Uint8Array }
  | { type: "muted" }
  | { type: "removed"; reason: RemovalReason }
  | { type: "pong"; sent_s: number; server_s: number }
  | { type: "error"; code: string; message: string; fatal: boolean };

export type EncodedMessage = Uint8Array<ArrayBuffer>;

const encoder = new Encoder({ forceIntegerToFloat: true, ignoreUndefined: true });

export function decodeMessage(data: Uint8Array): ServerMessage {
  return decode(data) as ServerMessage;
}

export function encodePing(sentS: number, clockOffsetS?: number | null, stats: ClientStats = {}): EncodedMessage {
  return encodeMessage({ type: "ping", sent_s: sentS, offset_s: clockOffsetS ?? null, ...stats });
}

export function encodeMute(muted: boolean): EncodedMessage {
  return encodeMessage({ type: "mute", muted });
}

export function encodeAppMessage(data: string | Uint8Array, recipient?: string | null): EncodedMessage {
  const payload = typeof data === "string" ? new TextEncoder().encode(data) : data;
  if (payload.length > MAX_APP_MESSAGE_BYTES) {
    const message = `an app message is ${payload.length} bytes; the limit is ${MAX_APP_MESSAGE_BYTES}`;
    throw new EgocastError("over_limit", message);
  }
  return encodeMessage({ type: "app", data, to: recipient ?? null });
}

export function encodeTracking(tracking: Tracking): EncodedMessage {
  return encodeMessage({
    time_s: tracking.timeS,
    head: flattenPlacement(tracking.head),
    left_wrist: flattenPlacement(tracking.leftWrist),
    right_wrist: flattenPlacement(tracking.rightWrist),
  });
}

function encodeMessage(message: object): EncodedMessage {
  return encoder.encode(message).slice();
}

function flattenPlacement(placement: Placement | undefined): number[] | undefined {
  return placement && [...placement.position, ...(placement.orientationXyzw ?? [])];
}
