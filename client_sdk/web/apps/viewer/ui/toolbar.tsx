import { LogOut, Mic, MicOff, RectangleGoggles, Shirt, Users } from "lucide-preact";
import type { Room } from "../../../src/index.ts";
import type { MeetingSession } from "../meetingSession.ts";
import type { XrSessionController } from "../xr/xrSession.ts";

export type PanelName = "people" | "avatar";

interface Props {
  session: MeetingSession;
  room: Room;
  xrSession: XrSessionController;
  panel: PanelName | undefined;
  onPanelChange(panel: PanelName | undefined): void;
}

export function Toolbar({ session, room, xrSession, panel, onPanelChange }: Props) {
  const { isMuted } = session;
  const canEnterVr = xrSession.isSupported && session.hasRole("headset") && !xrSession.isPresenting;

  function getPanelButtonProps(name: PanelName) {
    const isOpen = panel === name;
    return { id: `${name}-button`, "aria-expanded": isOpen, onClick: () => onPanelChange(isOpen ? undefined : name) };
  }

  function enterVr(): void {
    onPanelChange(undefined);
    void session.runAction(() => xrSession.runSession(room));
  }

  return (
    <footer id="actions">
      {session.hasRole("speaker") && (
        <button
          id="microphone"
          class={isMuted ? "is-muted" : "primary"}
          onClick={() => session.runAction(() => session.toggleMicrophone())}
        >
          {isMuted ? <MicOff /> : <Mic />}
          {isMuted ? "Unmute" : "Mute"}
        </button>
      )}
      {session.ownAvatar && (
        <button {...getPanelButtonProps("avatar")}>
          <Shirt />
          Avatar
        </button>
      )}
      <button {...getPanelButtonProps("people")}>
        <Users />
        <span>
          People <span class="count">{room.participants.size}</span>
        </span>
      </button>
      {canEnterVr && (
        <button id="vr" disabled={!room.connected} onClick={enterVr}>
          <RectangleGoggles />
          Enter VR
        </button>
      )}
      <button id="leave" class="danger" onClick={() => session.leaveRoom()}>
        <LogOut />
        Leave
      </button>
    </footer>
  );
}
