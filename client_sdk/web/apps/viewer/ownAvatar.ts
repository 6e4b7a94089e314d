import type { Appearance, AppearancePatch, AvatarStatus, Catalog, Room, UploadOptions } from "../../src/index.ts";
import { formatSentence } from "../dom.ts";

export type FieldValue = string | number | boolean;

/** The avatar of the token's identity, and the operations that change it. Operations run one at a time, in order. */
export class OwnAvatar {
  status?: AvatarStatus;
  catalog?: Catalog;
  /** The avatar that the room sees. */
  glb?: ArrayBuffer;
  /** The running operation. `fraction` is the progress of an upload, from 0 to 1. */
  activity?: { label: string; fraction?: number };
  /** The result of the last operation. */
  outcome?: { text: string; isError: boolean };
  /** The reason why the last load failed, or an empty string. */
  loadError = "";
  /** Whether the last operation built the avatar from a selfie, so that its face is what the user wants to check. */
  isNewSelfie = false;

  private appearance?: Appearance;
  private isRefreshing = false;
  /** The number of operations that have started. */
  private revision = 0;
  /** The edits that the server has not confirmed, by dotted field name. */
  private readonly pendingEdits = new Map<string, FieldValue>();
  private lastOperation = Promise.resolve();
  private readonly api: Room;
  private readonly onChange: () => void;

  /** @param api - A room for the avatar routes. It need not be connected. */
  constructor(api: Room, onChange: () => void) {
    this.api = api;
    this.onChange = onChange;
  }

  /** Return the value of a dotted field name such as "hair.color", including an edit that is still being saved. */
  getFieldValue(name: string): FieldValue | undefined {
    const getProperty = (parent: unknown, key: string) => (parent as Record<string, unknown> | undefined)?.[key];
    return this.pendingEdits.get(name) ?? (name.split(".").reduce(getProperty, this.appearance) as FieldValue);
  }

  /** Load the current avatar, which a headset or an operator may have changed. Call it periodically while it is shown. */
  async refresh(): Promise<void> {
    if (this.isRefreshing || this.activity) return;
    this.isRefreshing = true;
    await this.loadState();
    this.isRefreshing = false;
    this.onChange();
  }

  /** Save an edit. Of several values that a field receives while it waits, only the last is sent. */
  setFieldValue(name: string, value: FieldValue): Promise<void> {
    this.pendingEdits.set(name, value);
    this.onChange();
    return this.enqueueOperation("Updating your avatar…", async () => {
      if (this.pendingEdits.get(name) !== value) return;
      const patch = name.split(".").reduceRight<unknown>((child, key) => ({ [key]: child }), value);
      try {
        this.appearance = await this.api.updateAppearance(patch as AppearancePatch);
      } finally {
        if (this.pendingEdits.get(name) === value) this.pendingEdits.delete(name);
      }
    });
  }

  resetEdits(): Promise<void> {
    const patch = Object.fromEntries(Object.keys(this.status?.edits ?? {}).map((key) => [key, null]));
    return this.enqueueOperation(
      "Updating your avatar…",
      () => this.api.updateAppearance(patch),
      "Your edits are undone.",
    );
  }

  uploadPhoto(photo: Blob): Promise<void> {
    const upload = () => this.api.uploadPhoto(photo, undefined, this.createUploadOptions("Building your avatar…"));
    return this.enqueueOperation("Uploading…", upload, "Your avatar is ready.");
  }

  async uploadSelfie(photo: Blob): Promise<void> {
    await this.uploadPhoto(photo);
    this.isNewSelfie = this.outcome?.isError === false;
    this.onChange();
  }

  uploadFile(file: Blob): Promise<void> {
    const upload = () => this.api.uploadAvatarFile(file, this.createUploadOptions("Converting your avatar…"));
    return this.enqueueOperation("Uploading…", upload, "Your avatar is ready.");
  }

  requestRebuild(): Promise<void> {
    const result = "Your headset's cameras will capture a new avatar when they next send video.";
    return this.enqueueOperation("Requesting a rebuild…", () => this.api.rebuildAvatar(), result);
  }

  setHidden(isHidden: boolean): Promise<void> {
    const result = isHidden ? "Others now see a placeholder." : "Others now see your avatar.";
    return this.enqueueOperation("Updating your avatar…", () => this.api.showPlaceholder(isHidden), result);
  }

  deleteAvatar(): Promise<void> {
    return this.enqueueOperation("Deleting your avatar…", () => this.api.deleteAvatar(), "Your avatar is deleted.");
  }

  private createUploadOptions(processingLabel: string): UploadOptions {
    return {
      onProgress: (fraction) => {
        this.activity = fraction < 1 ? { label: "Uploading…", fraction } : { label: processingLabel };
        this.onChange();
      },
    };
  }

  /** Run `operation` after the previous ones, and then reload the avatar. */
  private enqueueOperation(label: string, operation: () => Promise<unknown>, successText = ""): Promise<void> {
    this.lastOperation = this.lastOperation.then(async () => {
      this.revision++;
      this.activity = { label };
      this.outcome = undefined;
      this.isNewSelfie = false;
      this.onChange();
      try {
        await operation();
        await this.loadState();
        if (successText) this.outcome = { text: successText, isError: false };
      } catch (error) {
        this.outcome = { text: formatSentence((error as Error).message), isError: true };
      }
      this.activity = undefined;
      this.onChange();
    });
    return this.lastOperation;
  }

  /** A response is discarded if an operation has started since the request, because it may be outdated. */
  private async loadState(): Promise<void> {
    const { api, revision } = this;
    try {
      this.catalog ??= await api.getCatalog();
      const appearance = await api.getAppearance();
      if (revision !== this.revision) return;
      this.appearance = appearance;
      const status = await api.getAvatarStatus();
      const glb = status.visible_hash === this.status?.visible_hash ? this.glb : await api.downloadOwnAvatar();
      if (revision !== this.revision) return;
      this.status = status;
      this.glb = glb;
      this.loadError = "";
    } catch (error) {
      if (revision === this.revision) this.loadError = `Your avatar could not be loaded: ${(error as Error).message}.`;
    }
  }
}
