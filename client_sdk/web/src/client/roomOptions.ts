/** The options of a `Room`. */
export interface RoomOptions {
  /** Join as a headset, which has a body and sends tracking. `setBody` changes it later. The default is false. */
  body?: boolean;
  /** Have a seat and an avatar without being a headset. Each receiver animates the avatar. The default is false. */
  avatar?: boolean;
  /** The display name, if the token has none. */
  name?: string;
  /** The initial `Participant.metadata`, of at most 1,024 bytes in UTF-8. */
  metadata?: string;
  /** Receive the room's audio, and allow `setMicrophone`. The default is false. */
  voice?: boolean;
  /** Declare to all participants that this client records them. The default is false. */
  recording?: boolean;
  /** Declare that this client records the voices too. It implies `recording`. The default is false. */
  recordingAudio?: boolean;
  /** Receive the participants' hands, faces and gazes. The default is true. */
  expression?: boolean;
  /** Download each participant's avatar into `Participant.avatar`. The default is true. */
  downloadAvatars?: boolean;
  /** Reconnect after a lost connection. The default is true. */
  reconnect?: boolean;
  /** Send media only through the server's TURN relay. The default is false. */
  relayOnly?: boolean;
  /** The timeout for connecting to the server's media port, in seconds. The default is 10. */
  timeoutS?: number;
  /** The connection is lost after this many seconds without a packet. The default is 3.5, and the minimum is 2. */
  silenceS?: number;
}

export type ResolvedRoomOptions = RoomOptions & Required<Omit<RoomOptions, "name" | "metadata">>;

export function applyDefaultOptions(options: RoomOptions): ResolvedRoomOptions {
  return {
    body: options.body ?? false,
    avatar: options.avatar ?? false,
    name: options.name,
    metadata: options.metadata,
    voice: options.voice ?? false,
    recording: options.recording ?? false,
    recordingAudio: options.recordingAudio ?? false,
    expression: options.expression ?? true,
    downloadAvatars: options.downloadAvatars ?? true,
    reconnect: options.reconnect ?? true,
    relayOnly: options.relayOnly ?? false,
    timeoutS: options.timeoutS ?? 10,
    silenceS: options.silenceS ?? 3.5,
  };
}
