import { Mesh, MeshBasicMaterial, RingGeometry, type Vector3 } from "three";

/** Prevents z-fighting with the floor. */
const HEIGHT_M = 0.012;
const GEOMETRY = new RingGeometry(0.4, 0.45, 48).rotateX(-Math.PI / 2).translate(0, HEIGHT_M, 0);
const MATERIALS = {
  speaker: new MeshBasicMaterial({ color: 0x12b57b }),
  destination: new MeshBasicMaterial({ color: 0x2c3a36, transparent: true, opacity: 0.55 }),
};

/** A ring on the floor, which marks a speaker or the destination of a move. */
export class FloorRing extends Mesh {
  constructor(kind: keyof typeof MATERIALS) {
    super(GEOMETRY, MATERIALS[kind]);
    this.visible = false;
  }

  /** Show the ring at `point`, or hide it if that is undefined. */
  setPoint(point: Vector3 | undefined): void {
    this.visible = Boolean(point);
    if (point) this.position.copy(point);
  }
}
