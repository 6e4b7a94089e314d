/** The controls that create an avatar from a selfie, a photo or a file, and their progress. */
import { Camera, ImageUp, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { IconButton } from "../../components/iconButton.tsx";
import type { OwnAvatar } from "../ownAvatar.ts";
import { takeSelfie } from "./selfieDialog.tsx";

interface Props {
  ownAvatar: OwnAvatar;
}

export function PhotoButtons({ ownAvatar }: Props) {
  async function uploadSelfie(): Promise<void> {
    const photo = await takeSelfie();
    if (photo) await ownAvatar.uploadSelfie(photo);
  }

  return (
    <>
      <button type="button" onClick={uploadSelfie}>
        <Camera />
        Take a selfie
      </button>
      <FileButton accept="image/*,.heic" onSelect={(photo) => ownAvatar.uploadPhoto(photo)}>
        <ImageUp />
        Upload a photo
      </FileButton>
    </>
  );
}

export function FileButton(props: { accept: string; children: ComponentChildren; onSelect(file: File): void }) {
  const inputRef = useRef<HTMLInputElement>(null);

  function handleChange(): void {
    const input = inputRef.current!;
    const file = input.files?.[0];
    input.value = ""; // The same file can then be chosen again.
    if (file) props.onSelect(file);
  }

  return (
    <>
      <button type="button" onClick={() => inputRef.current!.click()}>
        {props.children}
      </button>
      <input ref={inputRef} type="file" accept={props.accept} hidden onChange={handleChange} />
    </>
  );
}

export function AvatarProgress({ ownAvatar }: Props) {
  const { glb, outcome, loadError } = ownAvatar;
  const activity = ownAvatar.activity ?? (glb || loadError ? undefined : { label: "Loading your avatar…" });
  return (
    <div id="avatar-progress" role="status">
      {activity && (
        <label>
          {activity.label}
          {activity.fraction === undefined ? <progress key="indeterminate" /> : <progress value={activity.fraction} />}
        </label>
      )}
      {outcome && !outcome.isError && <p class="success">{outcome.text}</p>}
      {outcome?.isError && (
        <p class="message error dismissible">
          {outcome.text}
          <IconButton icon={X} label="Dismiss" onClick={() => (ownAvatar.outcome = undefined)} />
        </p>
      )}
      {loadError && !activity && <p class="message error">{loadError}</p>}
    </div>
  );
}
