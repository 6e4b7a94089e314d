import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Brand } from "../../components/brand.tsx";
import { SignInForm } from "../../components/signInForm.tsx";
import type { MeetingSession } from "../meetingSession.ts";
import type { SceneView } from "../scene/sceneView.ts";
import type { XrSessionController } from "../xr/xrSession.ts";
import { AvatarEditor } from "./avatarEditor.tsx";
import { Lobby } from "./lobby.tsx";
import { Banners } from "./notices.tsx";
import { PeoplePanel } from "./peoplePanel.tsx";
import { Toolbar, type PanelName } from "./toolbar.tsx";
import { Viewport } from "./viewport.tsx";

/** From this width, the list of people is open at first. */
const WIDE_SCREEN = matchMedia("(width >= 900px)");
const AVATAR_REFRESH_INTERVAL_MS = 3000;

interface Props {
  session: MeetingSession;
  sceneView: SceneView;
  xrSession: XrSessionController;
  tagContainer: HTMLElement;
  audioContext: AudioContext;
}

export function Page({ session, sceneView, xrSession, tagContainer, audioContext }: Props) {
  const { phase, claims, room, ownAvatar } = session;
  const [panel, setPanel] = useState<PanelName | undefined>(undefined);
  const previousPhaseRef = useRef(phase);
  const isEditing = panel === "avatar" && ownAvatar !== undefined;
  const isTurntableVisible = ownAvatar !== undefined && (isEditing || phase === "lobby") && !xrSession.isPresenting;

  useLayoutEffect(() => {
    setPanel(phase === "meeting" && WIDE_SCREEN.matches ? "people" : undefined);
    // The Join button had the focus, and has been removed.
    if (phase === "meeting" && previousPhaseRef.current === "lobby") sceneView.renderer.domElement.focus();
    previousPhaseRef.current = phase;
  }, [phase]);
  useLayoutEffect(() => sceneView.setTurntableVisible(isTurntableVisible), [isTurntableVisible]);
  useLayoutEffect(() => {
    if (!isEditing) sceneView.turntable.shot = ownAvatar?.isNewSelfie ? "face" : "body";
  }, [isEditing, ownAvatar?.isNewSelfie]);
  useEffect(() => {
    if (!isTurntableVisible) return;
    void ownAvatar.refresh();
    const timer = setInterval(() => document.hidden || ownAvatar.refresh(), AVATAR_REFRESH_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [isTurntableVisible, ownAvatar]);
  useEffect(() => void session.runAction(() => sceneView.turntable.loadAvatar(ownAvatar?.glb)), [ownAvatar?.glb]);
  useEffect(() => void (document.title = claims ? `${claims.room} · egocast` : "egocast"), [claims]);

  /** The focus returns to the button that opens the panel, once that is visible again. */
  function closePanel(): void {
    setPanel(undefined);
    setTimeout(() => document.getElementById(`${panel}-button`)?.focus());
  }

  return (
    <div id="page" data-phase={phase}>
      <header>
        <div class="top-bar">
          <h1>
            <Brand />
            <span id="room" dir="auto" title={claims?.room} hidden={!claims}>
              {claims?.room}
            </span>
          </h1>
          <p id="status" role="status" class={room?.connected ? "connected" : undefined}>
            {describeConnection(session)}
          </p>
        </div>
        <Banners session={session} />
      </header>
      <main>
        <Viewport {...{ session, sceneView, tagContainer, audioContext, isTurntableVisible }} />
        {phase === "signIn" && (
          <div class="panel">
            <div class="panel-body">
              <SignInForm
                title="Join a meeting"
                errorMessage={session.exitMessage}
                onSubmit={(value) => session.signIn(value)}
              >
                Paste the whole link from your invitation, or ask the host for a new one.
              </SignInForm>
            </div>
          </div>
        )}
        {phase === "lobby" && <Lobby session={session} isHidden={isEditing} onEdit={() => setPanel("avatar")} />}
        {room && <PeoplePanel session={session} room={room} isHidden={panel !== "people"} onClose={closePanel} />}
        {isEditing && (
          <AvatarEditor session={session} ownAvatar={ownAvatar} turntable={sceneView.turntable} onClose={closePanel} />
        )}
      </main>
      {room && <Toolbar {...{ session, room, xrSession, panel }} onPanelChange={setPanel} />}
    </div>
  );
}

export function UnsupportedBrowserPage() {
  return (
    <main id="sign-in" class="stack">
      <h1 class="title">This browser cannot show the meeting</h1>
      <p id="status">The page requires WebGL 2. Enable hardware acceleration, or use a current Chrome or Edge.</p>
    </main>
  );
}

function describeConnection({ phase, room, outageText }: MeetingSession): string {
  if (outageText) return "Offline";
  if (room?.connected) return "Connected";
  return room || phase === "loading" ? "Connecting…" : "";
}
