/** Live regions. Each stays in the page while it is empty, so that a screen reader announces its next text. */
import { CircleDot, WifiOff, X } from "lucide-preact";
import { IconButton } from "../../components/iconButton.tsx";
import type { MeetingSession } from "../meetingSession.ts";
import { describeRecording } from "../participantState.ts";

/** The outage and recording notices, which span the page and cannot be dismissed or scrolled away. */
export function Banners({ session }: { session: MeetingSession }) {
  const recordingText = describeRecording(session.room);
  return (
    <>
      <p id="outage" class="banner outage" role="alert">
        {session.outageText && <WifiOff />}
        {session.outageText && <span>{session.outageText}</span>}
      </p>
      <p id="recording" class="banner" role="alert">
        {recordingText && <CircleDot />}
        {recordingText && <span title={recordingText}>{recordingText}</span>}
      </p>
    </>
  );
}

export function Toast({ session }: { session: MeetingSession }) {
  return (
    <div id="toast" role="alert">
      {session.toast && (
        <p>
          {session.toast}
          <IconButton icon={X} label="Dismiss" onClick={() => session.showToast("")} />
        </p>
      )}
    </div>
  );
}
