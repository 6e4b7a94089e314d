import { Mic, MicOff, Shirt } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { MeetingSession } from "../meetingSession.ts";
import { AvatarProgress, PhotoButtons } from "./avatarSources.tsx";

const MAX_NAME_LENGTH = 128;

interface Props {
  session: MeetingSession;
  isHidden: boolean;
  onEdit(): void;
}

/** The form before joining: the name, the avatar and the microphone. Nobody in the room sees the user yet. */
export function Lobby({ session, isHidden, onEdit }: Props) {
  const { claims, ownAvatar, exitMessage } = session;

  function handleSubmit(event: Event): void {
    event.preventDefault();
    session.joinRoom();
  }

  return (
    <form id="lobby" class="panel" aria-label="Lobby" hidden={isHidden} onSubmit={handleSubmit}>
      <div class="panel-body stack">
        <h2 class="title">Ready to join?</h2>
        <p id="problem" class="message" role="alert">
          {exitMessage}
        </p>
        <label class="field">
          {claims!.name ? "Your name, from your invitation" : "Your name"}
          <input
            id="name"
            type="text"
            dir="auto"
            autocomplete="name"
            maxLength={MAX_NAME_LENGTH}
            placeholder={claims!.identity}
            readOnly={Boolean(claims!.name)}
            value={claims!.name || session.chosenName}
            onInput={(event) => (session.chosenName = event.currentTarget.value)}
          />
        </label>
        {ownAvatar && (
          <div class="field" role="group" aria-labelledby="avatar-label">
            <span id="avatar-label">Your avatar</span>
            <div class="tiles">
              <PhotoButtons ownAvatar={ownAvatar} />
              <button id={isHidden ? undefined : "avatar-button"} type="button" onClick={onEdit}>
                <Shirt />
                Customize
              </button>
            </div>
            {!isHidden && <AvatarProgress ownAvatar={ownAvatar} />}
          </div>
        )}
        {session.hasRole("speaker") && <MicrophoneCheck session={session} />}
      </div>
      <div class="panel-footer">
        {ownAvatar?.activity && <p class="caption">You can join now. Your avatar follows in a few seconds.</p>}
        <button id="join" class="primary large">
          {session.hasRole("speaker") && session.isMuted ? "Join muted" : "Join"}
        </button>
      </div>
    </form>
  );
}

function MicrophoneCheck({ session }: { session: MeetingSession }) {
  const { microphone } = session;
  const { track } = microphone;
  const levelRef = useRef<HTMLDivElement>(null);

  useEffect(() => {
    if (!track) return;
    let requestId = requestAnimationFrame(function updateLevel() {
      levelRef.current?.style.setProperty("--level", microphone.analyzer.level.toFixed(2));
      requestId = requestAnimationFrame(updateLevel);
    });
    return () => cancelAnimationFrame(requestId);
  }, [track]);

  return (
    <div class="field" role="group" aria-labelledby="microphone-label">
      <span id="microphone-label">{track ? "Microphone: speak to check it" : "Microphone"}</span>
      <div class="microphone-check">
        <button id="microphone" type="button" onClick={() => session.runAction(() => session.toggleMicrophone())}>
          {track ? <Mic /> : <MicOff />}
          {track ? "Turn off" : "Turn on"}
        </button>
        <div id="level" key={track?.id} ref={levelRef} />
      </div>
      {track && microphone.devices.length > 1 && (
        <select
          aria-label="Input device"
          value={track.getSettings().deviceId}
          onChange={({ currentTarget: { value } }) => session.runAction(() => microphone.open(value))}
        >
          {microphone.devices.map(({ deviceId, label }) => (
            <option value={deviceId}>{label}</option>
          ))}
        </select>
      )}
    </div>
  );
}
