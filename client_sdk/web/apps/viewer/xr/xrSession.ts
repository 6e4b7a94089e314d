import { XrSender, type Room } from "../../../src/index.ts";
import type { Crowd } from "../../../src/three/index.ts";
import type { MeetingSession } from "../meetingSession.ts";
import { describeRecording } from "../participantState.ts";
import type { SceneView } from "../scene/sceneView.ts";
import { NoticeSprite } from "./noticeSprite.ts";
import { Teleporter } from "./teleporter.ts";

const SESSION_MODE = "immersive-vr";
const SESSION_FEATURES = { requiredFeatures: ["local-floor"], optionalFeatures: ["hand-tracking"] };

/** Runs a WebXR session, in which the local participant has a body that follows their head and hands. */
export class XrSessionController {
  isSupported = false;

  private readonly sceneView: SceneView;
  private readonly meetingSession: MeetingSession;
  private readonly notice = new NoticeSprite();
  private readonly teleporter: Teleporter;
  private sender?: XrSender;

  constructor(sceneView: SceneView, meetingSession: MeetingSession) {
    this.sceneView = sceneView;
    this.meetingSession = meetingSession;
    this.teleporter = new Teleporter(sceneView, meetingSession);
    sceneView.camera.add(this.notice);
    // The query is rejected where a permissions policy disables WebXR.
    const supportQuery = navigator.xr?.isSessionSupported(SESSION_MODE).catch(() => false);
    void supportQuery?.then((isSupported) => (this.isSupported = isSupported));
  }

  get isPresenting(): boolean {
    return this.sceneView.renderer.xr.isPresenting;
  }

  /** Enter VR as a headset in `room`. It resolves when the session has ended and the client is a viewer again. */
  async runSession(room: Room): Promise<void> {
    const session = await navigator.xr!.requestSession(SESSION_MODE, SESSION_FEATURES);
    const sessionScope = new AbortController();
    const sessionEnded = new Promise((resolve) => session.addEventListener("end", resolve));
    session.addEventListener("end", () => sessionScope.abort());
    room.on("close", () => session.end(), sessionScope.signal);
    this.sender = new XrSender(room);
    try {
      await Promise.all([this.sceneView.renderer.xr.setSession(session), room.setBody(true)]);
      await sessionEnded;
    } finally {
      if (!sessionScope.signal.aborted) await session.end();
      await room.setBody(false);
    }
  }

  /** Call this in each frame, before `Crowd.update`. `frame` is undefined outside VR. */
  update(crowd: Crowd, frame: XRFrame | undefined): void {
    const referenceSpace = this.sceneView.renderer.xr.getReferenceSpace();
    crowd.firstPerson = Boolean(frame);
    this.notice.setLines(frame ? this.listNotices(crowd.room) : []);
    this.teleporter.update();
    if (!frame || !referenceSpace || !this.sender) return;
    this.sender.update(frame, referenceSpace);
    crowd.seat(this.sceneView.origin, this.sender.offset);
  }

  private listNotices(room: Room): string[] {
    const { outageText, toast } = this.meetingSession;
    return [describeRecording(room), outageText, toast].filter(Boolean);
  }
}
