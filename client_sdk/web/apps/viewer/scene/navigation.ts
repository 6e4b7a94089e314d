import { Vector2, Vector3 } from "three";
import type { Participant, Place } from "../../../src/index.ts";
import type { MeetingSession } from "../meetingSession.ts";
import { FloorRing } from "./floorRing.ts";
import { clampToFreeFloor, findUnoccupiedPoint, ROOM_CENTER } from "./roomLayout.ts";
import type { SceneView } from "./sceneView.ts";

const MIN_DRAG_DISTANCE_PX = 6;
/** A click moves the user after this delay, unless a second click makes it a double click. */
const DOUBLE_CLICK_INTERVAL_MS = 300;
/** A click farther than this from the free floor is on a wall or on furniture. */
const MAX_CLAMP_DISTANCE_M = 0.7;
const KEY_STEP_M = 0.5;
/** The direction of each key in the view, as a rotation from the camera's side. */
const ANGLES_BY_KEY_CODE: Record<string, number> = { KeyS: 0, KeyD: Math.PI / 2, KeyW: Math.PI, KeyA: -Math.PI / 2 };

/** Tells a drag, which takes over the camera, from a click on the floor or a key press, which moves the user. */
export class Navigation {
  private readonly sceneView: SceneView;
  private readonly session: MeetingSession;
  private readonly destinationRing = new FloorRing("destination");
  private readonly pressPosition = new Vector2();
  private readonly avoidedParticipants = new WeakSet<Participant>();
  private hasDragged = false;
  private pendingMoveTimer?: number;

  constructor(sceneView: SceneView, session: MeetingSession) {
    this.sceneView = sceneView;
    this.session = session;
    sceneView.meetingGroup.add(this.destinationRing);
    const canvas = sceneView.renderer.domElement;
    canvas.addEventListener("pointerdown", (event) => this.handlePointerDown(event));
    canvas.addEventListener("pointermove", (event) => this.handlePointerMove(event));
    canvas.addEventListener("pointerleave", () => this.destinationRing.setPoint(undefined));
    canvas.addEventListener("click", (event) => this.handleClick(event));
    canvas.addEventListener("dblclick", () => sceneView.cameraController.startAutoFraming());
    canvas.addEventListener("keydown", (event) => this.handleKeyDown(event));
  }

  /** Move the user aside if a replayed participant appears on their seat, as the same seat was used in the recording. */
  avoidReplayedParticipants(): void {
    const { room, hasBody } = this.session;
    if (!room?.me || !hasBody) return;
    const others = this.listOtherBodies();
    const replayed = others.filter(({ playback, poses }) => playback && poses.latest);
    if (replayed.every((participant) => this.avoidedParticipants.has(participant))) return;
    for (const participant of replayed) this.avoidedParticipants.add(participant);
    const position = new Vector3().fromArray(room.me.place);
    const destination = findUnoccupiedPoint(position, others.map(getFloorPosition));
    if (!destination.equals(position)) this.moveUser(destination);
  }

  private get canMove(): boolean {
    return this.session.hasBody && this.sceneView.meetingGroup.visible;
  }

  private handlePointerDown({ clientX, clientY, isPrimary }: PointerEvent): void {
    clearTimeout(this.pendingMoveTimer);
    this.pressPosition.set(clientX, clientY);
    this.hasDragged = !isPrimary;
  }

  private handlePointerMove(event: PointerEvent): void {
    const distancePx = this.pressPosition.distanceTo({ x: event.clientX, y: event.clientY });
    if (event.buttons && distancePx > MIN_DRAG_DISTANCE_PX) {
      this.hasDragged = true;
      this.sceneView.cameraController.stopAutoFraming();
    }
    this.destinationRing.setPoint(event.buttons ? undefined : this.findDestination(event));
  }

  private handleClick(event: MouseEvent): void {
    const destination = this.findDestination(event);
    if (!destination || this.hasDragged || event.detail > 1) return;
    this.pendingMoveTimer = setTimeout(() => this.moveUser(destination), DOUBLE_CLICK_INTERVAL_MS);
  }

  private handleKeyDown(event: KeyboardEvent): void {
    const angleRad = ANGLES_BY_KEY_CODE[event.code];
    if (angleRad === undefined || !this.canMove || event.repeat || event.ctrlKey || event.metaKey) return;
    const azimuthRad = this.sceneView.cameraController.orbitControls.getAzimuthalAngle();
    const step = new Vector3().setFromCylindricalCoords(KEY_STEP_M, azimuthRad + angleRad, 0);
    this.moveUser(clampToFreeFloor(step.add(new Vector3().fromArray(this.session.room!.me!.place))));
  }

  private findDestination(event: MouseEvent): Vector3 | undefined {
    const point = this.canMove && this.sceneView.findFloorPoint(event);
    if (!point) return undefined;
    const destination = clampToFreeFloor(point);
    return destination.distanceTo(point) < MAX_CLAMP_DISTANCE_M ? destination : undefined;
  }

  /** The user then faces the mean position of the others who have a body, or else the room's center. */
  private moveUser(destination: Vector3): void {
    const { room } = this.session;
    const others = this.listOtherBodies();
    const focus = others.length ? new Vector3() : ROOM_CENTER.clone();
    for (const other of others) focus.addScaledVector(getFloorPosition(other), 1 / others.length);
    const yawRad = Math.atan2(destination.x - focus.x, destination.z - focus.z);
    const place: Place = [destination.x, 0, destination.z, yawRad];
    void this.session.runAction(() => room?.moveTo(place));
  }

  private listOtherBodies(): Participant[] {
    const { room } = this.session;
    return [...(room?.participants.values() ?? [])].filter((other) => other !== room?.me && other.member.avatar_hash);
  }
}

function getFloorPosition({ poses, place }: Participant): Vector3 {
  return new Vector3().fromArray(poses.latest?.pelvis ?? place).setY(0);
}
