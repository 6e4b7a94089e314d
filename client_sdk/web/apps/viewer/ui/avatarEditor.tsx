import { Box, Eye, EyeOff, RefreshCw, Trash2, Undo2 } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { confirmAction } from "../../components/modalDialog.tsx";
import type { MeetingSession } from "../meetingSession.ts";
import type { OwnAvatar } from "../ownAvatar.ts";
import type { Turntable } from "../scene/turntable.ts";
import { AppearanceField } from "./appearanceField.tsx";
import { AvatarProgress, FileButton, PhotoButtons } from "./avatarSources.tsx";
import { Panel } from "./panel.tsx";

const TAB_NAMES = ["Photo", "Hair", "Face", "Body", "Clothes"] as const;
type TabName = (typeof TAB_NAMES)[number];

/** The tab of each field or group of fields in the catalog. Any other field is on the Body tab. */
const TABS_BY_FIELD: Record<string, TabName> = {
  hair: "Hair",
  age: "Face",
  face_shape: "Face",
  skin_color: "Face",
  eye_color: "Face",
  facial_hair: "Face",
  facial_hair_color: "Face",
  glasses: "Face",
  glasses_color: "Face",
  sunglasses: "Face",
  top: "Clothes",
  bottom: "Clothes",
  shoes: "Clothes",
};
const TAB_STEPS_BY_KEY: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

interface Props {
  session: MeetingSession;
  ownAvatar: OwnAvatar;
}

/** Every change is saved at once, and the room sees it. */
export function AvatarEditor({
  session,
  ownAvatar,
  turntable,
  onClose,
}: Props & { turntable: Turntable; onClose(): void }) {
  const [tab, setTab] = useState<TabName>("Photo");
  const tabListRef = useRef<HTMLDivElement>(null);
  const fields = Object.entries(ownAvatar.catalog?.fields ?? {});
  const tabFields = fields.filter(([name]) => (TABS_BY_FIELD[name.split(".")[0]] ?? "Body") === tab);

  useLayoutEffect(() => {
    tabListRef.current!.querySelector<HTMLElement>("[aria-selected=true]")!.focus();
    ownAvatar.outcome = undefined;
  }, [tab]);
  const isFaceShown = tab === "Hair" || tab === "Face" || (tab === "Photo" && ownAvatar.isNewSelfie);
  useLayoutEffect(() => void (turntable.shot = isFaceShown ? "face" : "body"), [isFaceShown]);

  function handleTabKeyDown({ key }: KeyboardEvent): void {
    const step = TAB_STEPS_BY_KEY[key];
    if (step) setTab(TAB_NAMES.at((TAB_NAMES.indexOf(tab) + step) % TAB_NAMES.length)!);
  }

  return (
    <Panel title="Your avatar" onClose={onClose}>
      <div ref={tabListRef} role="tablist" aria-label="Parts of the avatar" onKeyDown={handleTabKeyDown}>
        {TAB_NAMES.map((name) => (
          <button role="tab" aria-selected={name === tab} tabIndex={name === tab ? 0 : -1} onClick={() => setTab(name)}>
            {name}
          </button>
        ))}
      </div>
      <div key={tab} class="panel-body stack" role="tabpanel" aria-label={tab}>
        {tab === "Photo" && <SourceTab session={session} ownAvatar={ownAvatar} />}
        {tab !== "Photo" && <EditWarning ownAvatar={ownAvatar} />}
        {tabFields.map(([name, field]) => (
          <AppearanceField key={name} {...{ name, field, ownAvatar }} />
        ))}
      </div>
      <AvatarProgress ownAvatar={ownAvatar} />
      <div class="panel-footer editor-footer">
        <p class="caption">Each change is saved at once.</p>
        <button class="primary" onClick={onClose}>
          Done
        </button>
      </div>
    </Panel>
  );
}

function EditWarning({ ownAvatar: { status } }: { ownAvatar: OwnAvatar }) {
  if (status?.is_uploaded) return <p class="message">An edit replaces the avatar that you uploaded.</p>;
  if (status?.placeholder_chosen) return <p class="message">Your avatar is hidden. Show it to see your edits.</p>;
  return null;
}

function SourceTab({ session, ownAvatar }: Props) {
  const { status } = ownAvatar;
  const isHidden = Boolean(status?.placeholder_chosen);

  async function deleteAvatar(): Promise<void> {
    const description = "Your avatar and your edits will be erased from the server. This cannot be undone.";
    if (await confirmAction("Delete your avatar?", description, "Delete")) await ownAvatar.deleteAvatar();
  }

  return (
    <>
      <div class="tiles">
        <PhotoButtons ownAvatar={ownAvatar} />
        {session.hasRole("avatar_upload") && (
          <FileButton accept=".vrm,.glb" onSelect={(file) => ownAvatar.uploadFile(file)}>
            <Box />
            Upload a VRM
          </FileButton>
        )}
      </div>
      <p class="caption">
        A selfie gives your face and hair. A full-length photo gives your shape and clothes.
        {session.hasRole("avatar_upload") && " A VRM or GLB file is a 3D avatar from another program."}
      </p>
      <div class="menu">
        <button onClick={() => ownAvatar.setHidden(!isHidden)}>
          {isHidden ? <Eye /> : <EyeOff />}
          {isHidden ? "Show my avatar" : "Hide my avatar"}
        </button>
        <button disabled={!Object.keys(status?.edits ?? {}).length} onClick={() => ownAvatar.resetEdits()}>
          <Undo2 />
          Undo my edits
        </button>
        {session.hasRole("headset") && (
          <button onClick={() => ownAvatar.requestRebuild()}>
            <RefreshCw />
            Rebuild from my headset
          </button>
        )}
        <button class="destructive" onClick={deleteAvatar}>
          <Trash2 />
          Delete my avatar
        </button>
      </div>
    </>
  );
}
