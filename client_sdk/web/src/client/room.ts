import { EgocastError, isRetryable } from "../errors.ts";
import type { Expression } from "../expression/expression.ts";
import type { Appearance, AppearancePatch, AvatarStatus, Catalog } from "../protocol/appearance.ts";
import {
  encodeAppMessage,
  encodeMute,
  encodeTracking,
  type EncodedMessage,
  type Place,
  type Tracking,
} from "../protocol/messages.ts";
import { nowS, sleep } from "../time.ts";
import { AvatarDownloader, downloadGlb } from "./avatarDownloader.ts";
import type { ClockSync } from "./clockSync.ts";
import { Connection } from "./connection.ts";
import { EventEmitter } from "./eventEmitter.ts";
import { ExpressionSender } from "./expressionSender.ts";
import { HttpClient } from "./httpClient.ts";
import type { UploadOptions } from "./httpTransport.ts";
import { Microphone } from "./microphone.ts";
import type { Participant } from "./participant.ts";
import type { EmitRoomEvent, RoomEvents } from "./roomEvents.ts";
import { applyDefaultOptions, type ResolvedRoomOptions, type RoomOptions } from "./roomOptions.ts";
import { Roster } from "./roster.ts";
import { parseTokenClaims } from "./tokenClaims.ts";
import type { TokenCallback } from "./tokenProvider.ts";

const INITIAL_BACKOFF_S = 0.25;
const MAX_BACKOFF_S = 5;
const SESSION_ID_WORD_COUNT = 3;
const SPEAKING_ROLES = ["speaker", "headset"];

/** One voice slot. The server assigns the slots to the active speakers. */
export interface Voice {
  /** The audio of the slot. It is replaced when the room reconnects. */
  track: MediaStreamTrack;
  /** The participant to whom the slot is assigned, if any. */
  speaker?: Participant;
}

/**
 * A session in the room that the token names. Add listeners, and then call `connect`. An object can join only once.
 * After a lost connection it reconnects until it succeeds or receives a permanent error.
 */
export class Room extends EventEmitter<RoomEvents> {
  /** The HTTP client. Assign a token or a callback to `api.token` to renew it during a session. */
  readonly api: HttpClient;
  /** True once the session has ended permanently. */
  closed = false;

  private readonly options: ResolvedRoomOptions;
  private readonly sessionId = crypto.getRandomValues(new Uint32Array(SESSION_ID_WORD_COUNT)).join("-");
  private readonly roster: Roster;
  private readonly audioInput = new Microphone(() => this.handleMicrophoneEnd());
  private readonly expressionSender = new ExpressionSender((record) => this.sendExpressionRecord(record));
  private connection?: Connection;
  private isMuteRequested = false;

  /**
   * @param url - The server's base URL. Several, as an array or separated by commas, are tried in order.
   * @param token - An access token, which names the room, the identity and the roles. A callback is called for the
   *   first token, and whenever the server rejects one.
   * @param options - See {@link RoomOptions}.
   * @throws {@link EgocastError} "bad_input" if `url` is an empty array.
   */
  constructor(url: string | string[], token: string | TokenCallback, options: RoomOptions = {}) {
    super();
    this.options = applyDefaultOptions(options);
    this.api = new HttpClient(url, token);
    const emit: EmitRoomEvent = (name, ...args) => this.emit(name, ...args);
    this.roster = new Roster(emit);
    this.on("mutedByHost", () => this.setMuted(true));
    if (this.options.downloadAvatars) this.startAvatarDownloads(emit);
  }

  /** The participants by identity, including the local one. */
  get participants(): Map<string, Participant> {
    return this.roster.participants;
  }

  /** The local participant. It is undefined until the first connection succeeds. */
  get me(): Participant | undefined {
    return this.roster.localParticipant;
  }

  /** The participants who have declared that they record the room. Show them to the user. */
  get recorders(): Participant[] {
    return [...this.participants.values()].filter((participant) => participant.recording);
  }

  /** The recorders that have declared that they record the voices as well. */
  get audioRecorders(): Participant[] {
    return this.recorders.filter((participant) => participant.recordingAudio);
  }

  /** False before `connect`, while reconnecting, and after closing. */
  get connected(): boolean {
    return this.connection?.state === "connected";
  }

  /** The round-trip time to the server and the offset of its clock. It is undefined before `connect`. */
  get clockSync(): ClockSync | undefined {
    return this.connection?.clockSync;
  }

  /** True after `setMuted(true)`, and while there is no microphone. */
  get muted(): boolean {
    return this.isMuteRequested || !this.microphone;
  }

  /** The track of the last call to `setMicrophone`, or null once it has ended. */
  get microphone(): MediaStreamTrack | null {
    return this.audioInput.track;
  }

  /** The roles of the current token. It is empty before a token callback's first call. */
  get roles(): string[] {
    return parseTokenClaims(this.api.token)?.roles ?? [];
  }

  /** True if the current token has a role that permits `setMicrophone`. */
  get canSpeak(): boolean {
    return this.roles.some((role) => SPEAKING_ROLES.includes(role));
  }

  /** The voice slots to play. It is empty without the `voice` option. */
  get voices(): Voice[] {
    const transceivers = this.connection?.audioTransceivers ?? [];
    return transceivers.map(({ receiver }, slot) => ({ track: receiver.track, speaker: this.roster.getSpeaker(slot) }));
  }

  /**
   * Join the room. When this resolves, the roster is complete and the clocks are synchronized.
   *
   * @param options - With `retry`, a join that fails with "disconnected", "full" or "internal" emits "reconnecting",
   *   and is repeated until it succeeds, fails permanently, or `close` is called.
   * @throws {@link EgocastError} "bad_token", "not_granted" or "full" if the server rejects the request, and
   *   "disconnected" if it is unreachable or this object has already been used. A rejection closes the room.
   */
  async connect({ retry = false }: { retry?: boolean } = {}): Promise<void> {
    if (this.connection || this.closed) {
      throw new EgocastError("disconnected", "this Room has already been used; create a new one to join again");
    }
    try {
      await this.openConnection().catch((error: EgocastError) => {
        if (!retry || !isRetryable(error)) throw error;
        return this.retryConnection(error, isRetryable);
      });
    } catch (error) {
      this.terminate(error as EgocastError);
      throw error;
    }
  }

  /** Leave the room. It does not stop the microphone's track, which belongs to the caller. */
  close(): void {
    this.terminate(undefined);
  }

  /**
   * Rejoin in the other role. The other participants receive "leave" and "join" events.
   *
   * @param body - True for a headset without cameras, and false for a viewer.
   * @throws {@link EgocastError} "not_granted" or "full" if the server rejects the role. The room then rejoins in
   *   its previous role.
   */
  async setBody(body: boolean): Promise<void> {
    if (this.options.body === body) return;
    this.options.body = body;
    if (!body) this.sendExpression({ timeS: nowS() });
    if (!this.connected) return;
    try {
      await this.openConnection();
    } catch (error) {
      this.options.body = !body;
      void this.runReconnectLoop(error as EgocastError);
      throw error;
    }
  }

  /**
   * Send the poses of the head and the wrists. The sample is dropped while there is no body or no connection.
   *
   * @param tracking - A sample, such as the result of `trackingFromXr`.
   */
  sendTracking(tracking: Tracking): void {
    if (this.connected && this.me?.role === "headset") this.connection?.sendTracking(encodeTracking(tracking));
  }

  /**
   * Set the state of the hands, the face and the gaze. Call it in each frame: nothing is sent while the state is
   * constant, or while the local participant has no avatar.
   *
   * @param expression - The whole state. Receivers generate each part that is omitted.
   * @throws {@link EgocastError} "bad_input" if a part has the wrong length, or a value is not finite.
   */
  sendExpression(expression: Expression): void {
    if (!this.closed) this.expressionSender.submit(expression);
  }

  /**
   * Set the source of the local participant's audio.
   *
   * @param track - An audio track, such as one from `getUserMedia`, or null for none. If it ends, the room becomes
   *   muted and emits "microphoneEnded".
   * @throws {@link EgocastError} "bad_input" without the `voice` option or if `track` is not a live audio track, and
   *   "not_granted" if the token's roles do not permit speaking.
   */
  async setMicrophone(track: MediaStreamTrack | null): Promise<void> {
    if (!this.options.voice) throw new EgocastError("bad_input", "setMicrophone requires the option { voice: true }");
    if (track && (track.kind !== "audio" || track.readyState !== "live")) {
      const message = `the track is ${track.readyState} ${track.kind}; setMicrophone requires live audio`;
      throw new EgocastError("bad_input", message);
    }
    if (track && !this.api.token) await this.api.tokenProvider.getToken();
    if (track && !this.canSpeak) {
      throw new EgocastError("not_granted", `speaking requires a token with the role ${SPEAKING_ROLES.join(" or ")}`);
    }
    if (this.closed) return;
    this.audioInput.setTrack(track);
    await this.applyMicrophoneState();
  }

  /**
   * Mute or unmute the microphone, and notify the other participants.
   *
   * @param muted - While it is true, no audio leaves the device.
   */
  async setMuted(muted: boolean): Promise<void> {
    this.isMuteRequested = muted;
    await this.applyMicrophoneState();
  }

  /**
   * Send an application message on the reliable channel.
   *
   * @param data - At most 1,024 bytes. A string is measured in UTF-8.
   * @param to - The identity of the recipient. By default, all other participants receive the message.
   * @throws {@link EgocastError} "over_limit" if `data` is too long, and "disconnected" while there is no connection.
   */
  sendMessage(data: string | Uint8Array, to?: string): void {
    if (!this.connected) throw new EgocastError("disconnected", "the message was not sent: there is no connection");
    this.connection?.sendControl(encodeAppMessage(data, to));
  }

  /**
   * Move a participant's origin in the room.
   *
   * @param identity - The identity of the participant.
   * @param place - x, y and z in meters, and the yaw in radians.
   * @throws {@link EgocastError} "not_granted" without the host role, and "not_found" if the participant is absent.
   */
  async setPlace(identity: string, place: Place): Promise<void> {
    await this.api.sendRequest("PUT", "place", { identity, place });
  }

  /**
   * Move the local participant's origin in the room. It requires no role.
   *
   * @param place - x, y and z in meters, and the yaw in radians.
   * @throws {@link EgocastError} "not_found" before joining, and "over_limit" above 10 calls per second.
   */
  async moveTo(place: Place): Promise<void> {
    await this.api.sendRequest("PUT", "place", { place });
  }

  /**
   * Replace a participant's `metadata`. All participants receive it, including those who join later.
   *
   * @param metadata - At most 1,024 bytes in UTF-8.
   * @param identity - Another participant's identity, which requires the host role. The default is the local one.
   * @throws {@link EgocastError} "over_limit", "not_granted", or "not_found" if the participant is absent.
   */
  async setMetadata(metadata: string, identity?: string): Promise<void> {
    await this.api.sendRequest("PUT", `participant/metadata${formatIdentityQuery(identity)}`, { metadata });
  }

  /**
   * Mute a participant. Only they can unmute.
   *
   * @throws {@link EgocastError} "not_granted" without the host role, and "not_found" if `identity` is absent.
   */
  async muteParticipant(identity: string): Promise<void> {
    await this.api.sendRequest("PUT", `participant/mute${formatIdentityQuery(identity)}`);
  }

  /**
   * Disconnect a participant, and revoke the tokens that they have been issued for this room so far.
   *
   * @throws {@link EgocastError} "not_granted" without the host role, and "not_found" if `identity` is absent.
   */
  async removeParticipant(identity: string): Promise<void> {
    await this.api.sendRequest("DELETE", `participant${formatIdentityQuery(identity)}`);
  }

  /**
   * Disconnect all participants, including the local one. Their tokens remain valid.
   *
   * @throws {@link EgocastError} "not_granted" without the host role.
   */
  async endRoom(): Promise<void> {
    await this.api.sendRequest("DELETE", "room");
  }

  /** Get the state of this identity's avatar. Like all avatar requests, it works without a connection. */
  getAvatarStatus(): Promise<AvatarStatus> {
    return this.api.requestJson("GET", "avatar");
  }

  /** Download the GLB that the room sees for this identity, for a preview with `ThreeAvatar.fromGlb`. */
  async downloadOwnAvatar(): Promise<ArrayBuffer> {
    const { visible_hash: hash } = await this.getAvatarStatus();
    return downloadGlb(this.api, hash);
  }

  /** Get the description from which this identity's avatar is built. */
  getAppearance(): Promise<Appearance> {
    return this.api.requestJson("GET", "avatar/appearance");
  }

  /**
   * Edit this identity's appearance. It resolves once the avatar has been rebuilt.
   *
   * @param patch - The fields to change, such as `{ hair: { color: "#442200" } }`.
   * @returns The complete new appearance.
   * @throws {@link EgocastError} "bad_input", which names the invalid field, or "not_granted" without the avatar role.
   */
  updateAppearance(patch: AppearancePatch): Promise<Appearance> {
    return this.api.requestJson("PATCH", "avatar/appearance", patch);
  }

  /** Get the values that each field of an appearance accepts. */
  getCatalog(): Promise<Catalog> {
    return this.api.requestJson("GET", "avatar/catalog");
  }

  /**
   * Replace this identity's avatar with an existing model.
   *
   * @param file - A VRM 0, VRM 1 or humanoid GLB file.
   * @param options - A progress listener and an abort signal.
   * @throws {@link EgocastError} "not_granted" without the avatar_upload role, or the server's error for the file.
   */
  async uploadAvatarFile(file: Blob, options?: UploadOptions): Promise<void> {
    await this.api.sendRequest("PUT", "avatar/file", file, options);
  }

  /**
   * Replace the local participant's avatar with one built from a photo. It works without a connection.
   *
   * @param photo - A portrait or a full-length photo, as JPEG, PNG, WebP or HEIC.
   * @param heightM - The height of the subject, in meters.
   * @param options - A progress listener and an abort signal.
   * @throws {@link EgocastError} "not_granted" without the avatar role, or the server's error for an unusable photo.
   */
  async uploadPhoto(photo: Blob, heightM?: number, options?: UploadOptions): Promise<void> {
    const query = heightM === undefined ? "" : `?height_m=${heightM}`;
    await this.api.sendRequest("PUT", `avatar/photo${query}`, photo, options);
  }

  /**
   * Request a new avatar from the video that this identity sends next. The current avatar remains until then.
   *
   * @throws {@link EgocastError} "not_granted" without the avatar role.
   */
  async rebuildAvatar(): Promise<void> {
    await this.api.sendRequest("POST", "avatar/rebuild");
  }

  /**
   * Delete this identity's stored avatar. The server builds no other until `rebuildAvatar`.
   *
   * @throws {@link EgocastError} "not_granted" without the avatar role.
   */
  async deleteAvatar(): Promise<void> {
    await this.api.sendRequest("DELETE", "avatar");
  }

  /**
   * Choose whether the participants see the placeholder for this identity, in this session and in later ones.
   *
   * @param enabled - True for the placeholder, and false for the stored avatar.
   * @throws {@link EgocastError} "not_granted" without the avatar role.
   */
  async showPlaceholder(enabled = true): Promise<void> {
    await this.api.sendRequest("PUT", "avatar/placeholder", { enabled });
  }

  private startAvatarDownloads(emit: EmitRoomEvent): void {
    const downloader = new AvatarDownloader({ httpClient: this.api, emit });
    this.on("join", (participant) => downloader.updateAvatar(participant));
    this.on("change", (participant) => downloader.updateAvatar(participant));
    this.on("leave", (participant) => downloader.cancelDownload(participant));
    this.on("close", () => downloader.cancelAllDownloads());
  }

  private sendExpressionRecord(record: EncodedMessage): void {
    if (this.connected && this.me?.member.avatar_hash) this.connection?.sendExpression(record);
  }

  private handleMicrophoneEnd(): void {
    void this.applyMicrophoneState();
    this.emit("microphoneEnded");
  }

  private async applyMicrophoneState(): Promise<void> {
    if (!this.connected || !this.options.voice) return;
    this.connection?.sendControl(encodeMute(this.muted));
    await this.connection?.setAudioTrack(this.muted ? null : this.microphone);
  }

  private async openConnection(): Promise<void> {
    const requestedBody = this.options.body;
    // The previous connection stays open until the new one replaces it, so the others receive no "leave" event.
    const previousConnection = this.connection;
    previousConnection?.detach("a new connection has replaced this one");
    const connection = this.createConnection();
    this.connection = connection;
    this.roster.clearMemberIds();
    try {
      await connection.open(this.api, this.createJoinRequest());
    } finally {
      previousConnection?.close();
    }
    // `setBody` may have been called during the handshake.
    if (requestedBody !== this.options.body) return this.openConnection();
    void connection.ended.then((cause) => this.handleConnectionEnd(connection, cause));
    this.expressionSender.resend();
    void this.applyMicrophoneState();
  }

  private createConnection(): Connection {
    return new Connection({
      voice: this.options.voice,
      relayOnly: this.options.relayOnly,
      connectTimeoutS: this.options.timeoutS,
      idleTimeoutS: this.options.silenceS,
      onMessage: (message) => this.roster.handleMessage(message),
      onPose: (update, arrivalS) => this.roster.handlePose(update, arrivalS),
      onExpression: (update) => this.roster.handleExpression(update),
    });
  }

  private createJoinRequest(): object {
    return {
      session: this.sessionId,
      resume: Boolean(this.me),
      seat: this.me?.member.seat,
      rig: this.options.body ? { cameras: {} } : null,
      body: this.options.avatar,
      name: this.options.name,
      metadata: this.me?.member.metadata ?? this.options.metadata,
      expression: this.options.expression,
      muted: this.muted,
      recording: this.options.recording,
      recording_audio: this.options.recordingAudio,
    };
  }

  private handleConnectionEnd(connection: Connection, cause: EgocastError): void {
    if (connection !== this.connection) return;
    if (this.shouldReconnect(cause)) void this.runReconnectLoop(cause);
    else this.terminate(cause);
  }

  private shouldReconnect(error: EgocastError): boolean {
    return this.options.reconnect && isRetryable(error);
  }

  private async runReconnectLoop(cause: EgocastError): Promise<void> {
    try {
      await this.retryConnection(cause, (error) => this.shouldReconnect(error));
      this.emit("reconnected");
    } catch (error) {
      this.terminate(error as EgocastError);
    }
  }

  /** Retry with exponential backoff and jitter. It throws after `close`, or an error that `shouldRetry` rejects. */
  private async retryConnection(cause: EgocastError, shouldRetry: (error: EgocastError) => boolean): Promise<void> {
    if (!this.closed) this.emit("reconnecting", cause);
    this.api.deprioritizeUrl(this.api.url);
    for (let backoffS = INITIAL_BACKOFF_S; !this.closed; backoffS = Math.min(2 * backoffS, MAX_BACKOFF_S)) {
      const jitterFactor = (1 + Math.random()) / 2;
      await sleep(jitterFactor * backoffS);
      if (this.closed) break;
      try {
        return await this.openConnection();
      } catch (error) {
        if (!shouldRetry(error as EgocastError)) throw error;
      }
    }
    throw new EgocastError("disconnected", "the room was closed before it connected");
  }

  private terminate(cause: EgocastError | undefined): void {
    if (this.closed) return;
    this.closed = true;
    this.connection?.close();
    this.audioInput.setTrack(null);
    this.expressionSender.close();
    this.emit("close", cause);
  }
}

function formatIdentityQuery(identity: string | undefined): string {
  return identity === undefined ? "" : `?${new URLSearchParams({ identity })}`;
}
