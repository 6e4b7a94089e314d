import type { EgocastError } from "../errors.ts";
import type { Expression } from "../expression/expression.ts";
import type { RemovalReason } from "../protocol/messages.ts";
import type { PoseUpdate } from "../protocol/poseCodec.ts";
import type { Participant } from "./participant.ts";

/** The events of a `Room`, with the arguments that their listeners receive. */
export interface RoomEvents {
  /** A participant has joined. It is also emitted for each participant who is present when the client connects. */
  join: [participant: Participant];
  /** A participant has left. */
  leave: [participant: Participant];
  /** The participant's `place`, `muted`, `metadata` or another field of their roster entry has changed. */
  change: [participant: Participant];
  /** The participant's `avatar` has been downloaded or replaced. */
  avatar: [participant: Participant];
  /** The participant's `avatar` has become undefined, because it is outdated and its successor is unavailable. */
  avatarRemoved: [participant: Participant];
  /** A pose has arrived that is newer than the participant's earlier poses. */
  pose: [participant: Participant, update: PoseUpdate];
  /** The participant's hands, face or gaze have changed. */
  expression: [participant: Participant, expression: Expression];
  /** The participant has started or stopped speaking. */
  speaking: [participant: Participant];
  /** An application message has arrived. */
  message: [sender: Participant, data: string | Uint8Array];
  /** The microphone's track has ended, for example because the user revoked the permission. The room is now muted. */
  microphoneEnded: [];
  /** A host has muted the local participant. `setMuted(false)` unmutes them. */
  mutedByHost: [];
  /** The server is about to disconnect this client permanently, and "close" follows. */
  removed: [reason: RemovalReason];
  /** The connection was lost, and the room is reconnecting. */
  reconnecting: [cause: EgocastError];
  /** The room has reconnected. */
  reconnected: [];
  /** An operation failed, and the connection continues. */
  error: [error: EgocastError];
  /** The room has closed permanently. `cause` is undefined if `close` was called. */
  close: [cause: EgocastError | undefined];
}

export type EmitRoomEvent = <Name extends keyof RoomEvents>(name: Name, ...args: RoomEvents[Name]) => void;
