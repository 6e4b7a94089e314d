import { Scan, Volume2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { MeetingSession } from "../meetingSession.ts";
import type { SceneView } from "../scene/sceneView.ts";
import { Toast } from "./notices.tsx";

const TURNTABLE_LABEL = "Your avatar. The left and right arrow keys turn it.";
const ROOM_LABEL = "The room. Arrow keys turn the camera, plus and minus zoom, and W, A, S and D move you.";

interface Props {
  session: MeetingSession;
  sceneView: SceneView;
  tagContainer: HTMLElement;
  audioContext: AudioContext;
  isTurntableVisible: boolean;
}

/** The canvas, and the controls that float above it. */
export function Viewport({ session, sceneView, tagContainer, audioContext, isTurntableVisible }: Props) {
  const { room, hasBody, outageText } = session;
  const { cameraController } = sceneView;
  const canvas = sceneView.renderer.domElement;
  const containerRef = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => containerRef.current!.append(canvas, tagContainer), []);
  useLayoutEffect(
    () => void (canvas.ariaLabel = isTurntableVisible ? TURNTABLE_LABEL : ROOM_LABEL),
    [isTurntableVisible],
  );

  const others = [...(room?.participants.values() ?? [])].filter((participant) => participant !== room?.me);
  const isAudioBlocked = audioContext.state === "suspended" && others.some(({ muted }) => !muted);
  const isRoomVisible = Boolean(room?.connected) && !isTurntableVisible;

  function resumeAutoFraming(): void {
    cameraController.startAutoFraming();
    canvas.focus();
  }

  return (
    <div id="viewport" class={outageText ? "offline" : undefined}>
      <div id="scene" ref={containerRef} />
      <div class="overlay top">
        <Toast session={session} />
        {isAudioBlocked && (
          <button class="primary" onClick={() => audioContext.resume()}>
            <Volume2 /> Turn on sound
          </button>
        )}
        {isRoomVisible && !others.length && <p class="pill">Nobody else is here yet</p>}
      </div>
      <div class="overlay bottom">
        {isRoomVisible && !cameraController.isAutoFraming && (
          <button id="show-everyone" onClick={resumeAutoFraming}>
            <Scan /> Show everyone
          </button>
        )}
        {isRoomVisible && (
          <p id="hint" class="pill">
            <span class="for-pointer">Drag to look around{hasBody && " · Click the floor to move"}</span>
            <span class="for-touch">Drag to look around{hasBody && " · Tap the floor to move"}</span>
            <span class="for-keyboard">Arrow keys look around{hasBody && " · W A S D move"}</span>
          </p>
        )}
      </div>
    </div>
  );
}
