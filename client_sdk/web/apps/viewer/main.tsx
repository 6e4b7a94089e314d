/** The meeting page: it connects the session, the 3D scene and the controls, and runs the render loop. */
import { render } from "preact";
import { AudioListener } from "three";
import { PELVIS_JOINT } from "../../src/body/pose.ts";
import { nowS, type Room } from "../../src/index.ts";
import { Crowd, SpatialVoices } from "../../src/three/index.ts";
import { popUrlCredential } from "../credentials.ts";
import { MeetingSession } from "./meetingSession.ts";
import { Navigation } from "./scene/navigation.ts";
import { ParticipantMarkers } from "./scene/participantMarkers.ts";
import { SceneView } from "./scene/sceneView.ts";
import { Page, UnsupportedBrowserPage } from "./ui/page.tsx";
import { XrSessionController } from "./xr/xrSession.ts";

const PAGE_UPDATE_INTERVAL_MS = 200;

/** The documented `viewer` object of the browser's console. */
interface Viewer {
  stage: SceneView;
  listener: AudioListener;
  room?: Room;
  crowd?: Crowd;
  voices?: SpatialVoices;
}

const urlCredential = popUrlCredential();
const sceneView = createSceneView();
const listener = new AudioListener();
const viewer: Viewer = { stage: sceneView, listener };
const session = new MeetingSession(listener.context, { onChange: renderPage, onRoomChange: showRoom });
const markers = new ParticipantMarkers(sceneView);
const xrSession = new XrSessionController(sceneView, session);
const navigation = new Navigation(sceneView, session);
let lastFrameTimeS = nowS();

function createSceneView(): SceneView {
  try {
    return new SceneView(
      Object.assign(document.createElement("canvas"), { id: "stage", tabIndex: 0, role: "application" }),
    );
  } catch (error) {
    render(<UnsupportedBrowserPage />, document.body);
    throw error;
  }
}

function showRoom(room: Room | undefined): void {
  viewer.crowd?.removeFromParent();
  const crowd = room && new Crowd(room);
  viewer.room = room;
  viewer.crowd = crowd;
  viewer.voices = crowd && new SpatialVoices(crowd, listener);
  if (!crowd) return;
  crowd.viewpoint = sceneView.camera;
  sceneView.meetingGroup.add(crowd);
}

function renderPage(): void {
  const props = { session, sceneView, xrSession, tagContainer: markers.element, audioContext: listener.context };
  render(<Page {...props} />, document.body);
}

function updatePage(): void {
  navigation.avoidReplayedParticipants();
  // A hidden tab renders no frames, but must still play the audio tracks of a new connection.
  if (document.hidden) viewer.voices?.update();
  else if (!xrSession.isPresenting) renderPage();
}

function renderFrame(_timeMs: number, xrFrame?: XRFrame): void {
  const { crowd, voices } = viewer;
  const { turntable } = sceneView;
  const timeS = nowS();
  const elapsedS = timeS - lastFrameTimeS;
  lastFrameTimeS = timeS;

  if (crowd) xrSession.update(crowd, xrFrame);
  crowd?.update(timeS);
  voices?.update();
  session.microphone.analyzer.update(timeS);
  if (turntable.visible) turntable.update(timeS, elapsedS, session.microphone.analyzer);

  const avatars = [...(crowd?.avatars.values() ?? [])];
  const pelvises = avatars.filter(({ visible }) => visible).map(({ bones }) => bones[PELVIS_JOINT]);
  const localAvatar = crowd?.room.me && crowd.avatars.get(crowd.room.me);
  const isDialogOpen = document.querySelector("dialog[open]") !== null;
  sceneView.framePacer.isSuspended = turntable.visible && (isDialogOpen || session.ownAvatar?.activity !== undefined);
  if (sceneView.renderFrame(pelvises, localAvatar?.bones[PELVIS_JOINT], elapsedS)) markers.update(crowd);
}

/** A link with a token joins at once, so that it also serves an unattended display. A ticket opens the lobby. */
function signInFromLink(credential = popUrlCredential()): void {
  if (credential) session.signIn(credential, Boolean(credential.token));
}

Object.assign(window, { viewer });
sceneView.camera.add(listener);
for (const type of ["click", "keydown"]) addEventListener(type, () => listener.context.resume(), { capture: true });
addEventListener("hashchange", () => signInFromLink());
addEventListener("pagehide", () => session.room?.close());
// A page that is restored from the back-forward cache has a closed room.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
if (urlCredential) signInFromLink(urlCredential);
else void session.resume();
renderPage();
setInterval(updatePage, PAGE_UPDATE_INTERVAL_MS);
sceneView.renderer.setAnimationLoop(renderFrame);
