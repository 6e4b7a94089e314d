import { BufferGeometry, Line, LineBasicMaterial, Object3D, Plane, Ray, Vector3 } from "three";
import type { MeetingSession } from "../meetingSession.ts";
import { FloorRing } from "../scene/floorRing.ts";
import { clampToFreeFloor } from "../scene/roomLayout.ts";
import type { SceneView } from "../scene/sceneView.ts";

const CONTROLLER_COUNT = 2;
const FLOOR_PLANE = new Plane(Object3D.DEFAULT_UP, 0);
/** A ray that reaches the floor farther away points at a wall, which cancels the teleport. */
const MAX_DISTANCE_M = 10;
const RAY_END = new Vector3(0, 0, -1);

/** Teleportation in VR: hold the trigger or a pinch, aim at the floor, and release. */
export class Teleporter {
  private readonly sceneView: SceneView;
  private readonly session: MeetingSession;
  private readonly destinationRing = new FloorRing("destination");
  private readonly rayLine = new Line(
    new BufferGeometry().setFromPoints([new Vector3(), RAY_END]),
    new LineBasicMaterial({ color: 0x12b57b }),
  );

  constructor(sceneView: SceneView, session: MeetingSession) {
    this.sceneView = sceneView;
    this.session = session;
    sceneView.meetingGroup.add(this.destinationRing);
    for (let index = 0; index < CONTROLLER_COUNT; index++) {
      const controller = sceneView.renderer.xr.getController(index);
      controller.addEventListener("selectstart", () => controller.add(this.rayLine));
      controller.addEventListener("selectend", () => this.handleSelectEnd(controller));
      controller.addEventListener("disconnected", () => controller.remove(this.rayLine));
      sceneView.origin.add(controller);
    }
  }

  /** Update the ray and the ring. Call it in each frame. */
  update(): void {
    const controller = this.rayLine.parent;
    if (!controller) return this.destinationRing.setPoint(undefined);
    const floorPoint = findFloorPoint(controller);
    this.destinationRing.setPoint(floorPoint && clampToFreeFloor(floorPoint));
    this.rayLine.scale.z = floorPoint?.distanceTo(controller.getWorldPosition(new Vector3())) ?? 1;
  }

  /** The user may have walked away from their origin, so the origin moves by the head's offset to the destination. */
  private handleSelectEnd(controller: Object3D): void {
    if (this.rayLine.parent !== controller) return;
    controller.remove(this.rayLine);
    const { room } = this.session;
    const floorPoint = findFloorPoint(controller);
    if (!floorPoint || !room?.me) return;
    const offsetM = clampToFreeFloor(floorPoint).sub(this.sceneView.camera.getWorldPosition(new Vector3()));
    const [x, y, z, yawRad] = room.me.place;
    void this.session.runAction(() => room.moveTo([x + offsetM.x, y, z + offsetM.z, yawRad]));
  }
}

function findFloorPoint(controller: Object3D): Vector3 | undefined {
  controller.updateWorldMatrix(true, false);
  const ray = new Ray(new Vector3(), RAY_END.clone()).applyMatrix4(controller.matrixWorld);
  const point = ray.intersectPlane(FLOOR_PLANE, new Vector3());
  return point && point.distanceTo(ray.origin) < MAX_DISTANCE_M ? point : undefined;
}
