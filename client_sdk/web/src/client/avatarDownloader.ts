import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { EgocastError, isRetryable } from "../errors.ts";
import type { Member } from "../protocol/messages.ts";
import { startTimer } from "../time.ts";
import type { HttpClient } from "./httpClient.ts";
import type { AvatarFile, Participant } from "./participant.ts";
import type { EmitRoomEvent } from "./roomEvents.ts";

const DEFAULT_INITIAL_RETRY_DELAY_S = 1;
const MAX_RETRY_DELAY_S = 15;

export interface AvatarDownloaderOptions {
  httpClient: HttpClient;
  emit: EmitRoomEvent;
  initialRetryDelayS?: number;
}

/**
 * Keeps each participant's `avatar` equal to the one in their roster entry. A failed download is retried until it
 * succeeds. Meanwhile the participant has no avatar, because its owner may have deleted or hidden the previous one.
 */
export class AvatarDownloader {
  private readonly options: AvatarDownloaderOptions;
  private readonly downloads = new Map<Participant, { hash: string; controller: AbortController }>();

  constructor(options: AvatarDownloaderOptions) {
    this.options = options;
  }

  /** Run the download that the participant's roster entry requires, and cancel an obsolete one. */
  async updateAvatar(participant: Participant): Promise<void> {
    const hash = participant.member.avatar_hash;
    if (hash === this.downloads.get(participant)?.hash) return;
    this.cancelDownload(participant);
    if (!hash) return this.removeAvatar(participant);
    if (hash === participant.avatar?.hash) return;
    const controller = new AbortController();
    this.downloads.set(participant, { hash, controller });
    await this.downloadWithRetries(participant, controller.signal);
  }

  cancelDownload(participant: Participant): void {
    this.downloads.get(participant)?.controller.abort();
    this.downloads.delete(participant);
  }

  cancelAllDownloads(): void {
    for (const participant of this.downloads.keys()) this.cancelDownload(participant);
  }

  private async downloadWithRetries(participant: Participant, signal: AbortSignal): Promise<void> {
    const { httpClient, emit, initialRetryDelayS = DEFAULT_INITIAL_RETRY_DELAY_S } = this.options;
    let hasReportedError = false;
    for (let delayS = initialRetryDelayS; !signal.aborted; delayS = Math.min(2 * delayS, MAX_RETRY_DELAY_S)) {
      const tokenAssignment = httpClient.tokenProvider.nextAssignment;
      try {
        const avatar = await this.downloadAvatar(participant.member, signal);
        if (signal.aborted) return;
        participant.avatar = avatar;
        return emit("avatar", participant);
      } catch (error) {
        if (signal.aborted) return;
        this.removeAvatar(participant);
        if (!hasReportedError && !isTransient(error as EgocastError)) {
          hasReportedError = true;
          emit("error", error as EgocastError);
        }
      }
      await waitBeforeRetry(delayS, tokenAssignment, signal);
    }
  }

  private async downloadAvatar(member: Member, signal: AbortSignal): Promise<AvatarFile> {
    const glb = await downloadGlb(this.options.httpClient, member.avatar_hash!, signal);
    return { glb, hash: member.avatar_hash!, quality: member.avatar_quality, shape: member.avatar_shape };
  }

  private removeAvatar(participant: Participant): void {
    if (!participant.avatar) return;
    participant.avatar = undefined;
    this.options.emit("avatarRemoved", participant);
  }
}

/**
 * Download the avatar whose SHA-256 is `expectedHash`, and verify it.
 * This does not use `crypto.subtle`, which is undefined on a plain HTTP page that is not on localhost.
 */
export async function downloadGlb(httpClient: HttpClient, expectedHash: string, signal?: AbortSignal) {
  const glb = await httpClient.sendRequest("GET", `avatars/${expectedHash}.glb`, undefined, { signal });
  const hash = bytesToHex(sha256(new Uint8Array(glb)));
  if (hash === expectedHash) return glb;
  throw new EgocastError("bad_input", `a downloaded avatar has the SHA-256 ${hash}; expected ${expectedHash}`);
}

/** "not_found" means that the avatar has just been replaced, and the roster update is in transit. */
function isTransient(error: EgocastError): boolean {
  return isRetryable(error) || error.code === "not_found";
}

/** Wait for `delayS`, or until `tokenAssignment` resolves or `signal` aborts. */
async function waitBeforeRetry(delayS: number, tokenAssignment: Promise<void>, signal: AbortSignal): Promise<void> {
  if (signal.aborted) return;
  const { promise, resolve } = Promise.withResolvers<unknown>();
  const cancelTimer = startTimer(delayS, () => resolve(undefined));
  signal.addEventListener("abort", resolve);
  await Promise.race([promise, tokenAssignment]);
  signal.removeEventListener("abort", resolve);
  cancelTimer();
}
