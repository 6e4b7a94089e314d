import { HttpClient } from "../../src/client/httpClient.ts";
import { isRetryable } from "../../src/errors.ts";
import { nowS, Room, type EgocastError, type RemovalReason } from "../../src/index.ts";
import { sleep } from "../../src/time.ts";
import {
  clearCredential,
  isAuthorizationError,
  loadCredential,
  resolveToken,
  storeCredential,
  type Credential,
} from "../credentials.ts";
import { formatSentence, getServerUrl } from "../dom.ts";
import { MicrophoneInput } from "./microphoneInput.ts";
import { OwnAvatar } from "./ownAvatar.ts";

const CONNECT_TIMEOUT_S = 20;
const TOKEN_RETRY_INTERVAL_S = 2;
const TOAST_DURATION_S = 10;
const NAME_STORAGE_KEY = "egocast.name";
/** It is present while the tab should rejoin after a reload, without showing the lobby. */
const JOINED_STORAGE_KEY = "egocast.joined";
const MICROPHONE_ENDED_MESSAGE =
  "your microphone was disconnected or blocked, so nobody hears you; unmute to try again";
const REMOVAL_MESSAGES: Record<RemovalReason, string> = {
  host: "a host removed you from the meeting; you need a new link to return",
  operator: "an operator removed you from the meeting; you need a new link to return",
  room_ended: "a host ended the meeting",
};

/** The response of `GET /v1/token`. `name` is empty if the user may choose one. */
interface TokenDescription {
  room: string;
  identity: string;
  name: string;
  roles: string[];
}

interface SessionCallbacks {
  /** Called after a change that the page shows. */
  onChange(): void;
  /** Called with each new room before it connects, and with undefined when that room has closed. */
  onRoomChange(room: Room | undefined): void;
}

/** The state of the page, from a link through the lobby to the meeting. It has no DOM. */
export class MeetingSession {
  phase: "signIn" | "loading" | "lobby" | "meeting" = "signIn";
  claims?: TokenDescription;
  room?: Room;
  /** It is undefined if the token does not grant an avatar. */
  ownAvatar?: OwnAvatar;
  readonly microphone: MicrophoneInput;
  /** The reason why the page has returned to the sign-in form or to the lobby. */
  exitMessage = "";
  /** It is empty while the server is reachable. */
  outageText = "";

  private readonly callbacks: SessionCallbacks;
  private token = "";
  private lastToast = { text: "", timeS: 0 };
  /** Aborted when the credential changes. */
  private credentialScope = new AbortController();

  constructor(audioContext: AudioContext, callbacks: SessionCallbacks) {
    this.callbacks = callbacks;
    this.microphone = new MicrophoneInput(audioContext, () => this.showToast(MICROPHONE_ENDED_MESSAGE));
  }

  /** The name that the user has entered in the lobby. */
  get chosenName(): string {
    return sessionStorage.getItem(NAME_STORAGE_KEY) ?? "";
  }

  set chosenName(name: string) {
    sessionStorage.setItem(NAME_STORAGE_KEY, name);
  }

  get toast(): string {
    return nowS() - this.lastToast.timeS < TOAST_DURATION_S ? this.lastToast.text : "";
  }

  get isMuted(): boolean {
    return this.room?.muted ?? !this.microphone.track;
  }

  get hasBody(): boolean {
    return Boolean(this.room?.connected) && this.hasRole("avatar");
  }

  hasRole(role: "speaker" | "avatar" | "avatar_upload" | "headset" | "host"): boolean {
    return this.claims?.roles.includes(role) ?? false;
  }

  /** Use a new credential, and show the lobby unless `skipLobby` is true. */
  signIn(credential: Credential, skipLobby = false): void {
    this.resetState("");
    storeCredential(credential);
    if (skipLobby) sessionStorage.setItem(JOINED_STORAGE_KEY, "true");
    void this.resume();
  }

  /** Continue with the tab's stored credential, if it has one. It retries while the server is unreachable. */
  async resume(): Promise<void> {
    if (!loadCredential()) return;
    const { signal } = this.credentialScope;
    this.setPhase("loading");
    while (!signal.aborted) {
      try {
        const token = await resolveToken();
        const claims = await new HttpClient(getServerUrl(), token).requestJson<TokenDescription>("GET", "token");
        if (!signal.aborted) this.acceptToken(token, claims);
        return;
      } catch (error) {
        if (signal.aborted) return;
        if (!isRetryable(error as EgocastError)) return this.signOut((error as Error).message);
        this.setOutageText("The server cannot be reached. Retrying…");
        await sleep(TOKEN_RETRY_INTERVAL_S);
      }
    }
  }

  joinRoom(): void {
    const room = new Room(getServerUrl(), this.token, {
      voice: true,
      avatar: this.hasRole("avatar"),
      name: this.chosenName.trim() || undefined,
      timeoutS: CONNECT_TIMEOUT_S,
    });
    this.room = room;
    this.exitMessage = "";
    sessionStorage.setItem(JOINED_STORAGE_KEY, "true");
    this.addRoomListeners(room);
    this.callbacks.onRoomChange(room);
    this.setPhase("meeting");
    void this.runAction(() => room.setMicrophone(this.microphone.track ?? null));
    // The "close" listener shows a permanent error.
    room.connect({ retry: true }).then(
      () => this.setOutageText(""),
      () => {},
    );
  }

  leaveRoom(message = "you left the meeting"): void {
    this.closeRoom(message);
    this.setPhase("lobby");
  }

  async toggleMicrophone(): Promise<void> {
    if (!this.isMuted) return this.room ? this.room.setMuted(true) : this.microphone.close();
    if (!this.microphone.track) await this.microphone.open();
    this.showToast("");
    await this.room?.setMicrophone(this.microphone.track ?? null);
    await this.room?.setMuted(false);
  }

  /** Run a user's action, and show its error as a toast. */
  async runAction(action: () => Promise<unknown> | undefined): Promise<void> {
    try {
      await action();
      this.callbacks.onChange();
    } catch (error) {
      this.showToast((error as Error).message);
    }
  }

  /** An empty `message` dismisses the toast. */
  showToast(message: string): void {
    this.lastToast = { text: message && formatSentence(message), timeS: nowS() };
    this.callbacks.onChange();
  }

  private acceptToken(token: string, claims: TokenDescription): void {
    this.token = token;
    this.claims = claims;
    this.outageText = "";
    if (this.hasRole("avatar"))
      this.ownAvatar = new OwnAvatar(new Room(getServerUrl(), token), this.callbacks.onChange);
    if (sessionStorage.getItem(JOINED_STORAGE_KEY)) this.joinRoom();
    else this.setPhase("lobby");
  }

  private addRoomListeners(room: Room): void {
    let removalMessage: string | undefined;
    room.on("error", ({ message }) => this.showToast(message));
    room.on("mutedByHost", () => this.showToast("a host muted you"));
    room.on("microphoneEnded", () => this.showToast(MICROPHONE_ENDED_MESSAGE));
    room.on("reconnected", () => this.setOutageText(""));
    room.on("reconnecting", ({ message }) => {
      if (room.me) this.setOutageText("Connection lost. Nobody can see or hear you. Reconnecting…");
      else this.setOutageText(`Could not join: ${message}. Retrying…`);
    });
    room.on("removed", (reason) => (removalMessage = REMOVAL_MESSAGES[reason]));
    room.on("close", (cause) => {
      if (!cause || room !== this.room) return;
      const message = removalMessage ?? cause.message;
      if (isAuthorizationError(cause)) this.signOut(message);
      else this.leaveRoom(message);
    });
  }

  private closeRoom(message: string): void {
    this.room?.close();
    this.room = undefined;
    this.microphone.close();
    this.outageText = "";
    this.lastToast.text = "";
    this.exitMessage = message && formatSentence(message);
    sessionStorage.removeItem(JOINED_STORAGE_KEY);
    this.callbacks.onRoomChange(undefined);
  }

  private resetState(message: string): void {
    this.closeRoom(message);
    this.credentialScope.abort();
    this.credentialScope = new AbortController();
    this.claims = undefined;
    this.ownAvatar = undefined;
  }

  private signOut(message: string): void {
    this.resetState(message);
    clearCredential();
    this.setPhase("signIn");
  }

  private setOutageText(text: string): void {
    this.outageText = text;
    this.callbacks.onChange();
  }

  private setPhase(phase: MeetingSession["phase"]): void {
    this.phase = phase;
    this.callbacks.onChange();
  }
}
