import type { BufferGeometry, Object3D, SkinnedMesh } from "three";
import { splitHeadFromBody } from "./geometry.ts";

/**
 * The three.js layer of a first-person avatar's head and neck. A camera does not render it by default.
 * Call `camera.layers.enable(THIRD_PERSON_LAYER)` on the camera of a mirror or a spectator view.
 */
export const THIRD_PERSON_LAYER = 10;
const DEFAULT_LAYER = 0;
/** These meshes are hidden whole, because long hair and the base of the neck are also weighted to the chest. */
const HEAD_MESH_NAMES = ["face", "hair"];

/** A mesh that has triangles both inside and outside the head. */
interface SplitMesh {
  mesh: SkinnedMesh;
  fullGeometry: BufferGeometry;
  bodyGeometry: BufferGeometry;
  headMesh: SkinnedMesh;
}

/** Moves the triangles of an avatar's head and neck to {@link THIRD_PERSON_LAYER}, and back. */
export class FirstPersonView {
  private readonly headMeshes: SkinnedMesh[] = [];
  private readonly splitMeshes: SplitMesh[] = [];

  constructor(meshes: SkinnedMesh[], headBones: Object3D[]) {
    for (const mesh of meshes) {
      if (HEAD_MESH_NAMES.includes(mesh.name)) this.headMeshes.push(mesh);
      else this.splitMesh(mesh, headBones);
    }
  }

  setEnabled(enabled: boolean): void {
    for (const mesh of this.headMeshes) mesh.layers.set(enabled ? THIRD_PERSON_LAYER : DEFAULT_LAYER);
    for (const { mesh, fullGeometry, bodyGeometry, headMesh } of this.splitMeshes) {
      mesh.geometry = enabled ? bodyGeometry : fullGeometry;
      headMesh.material = mesh.material;
      headMesh.visible = enabled;
    }
  }

  /** Restore the full geometries, and release the partial ones. */
  dispose(): void {
    this.setEnabled(false);
    for (const { bodyGeometry, headMesh } of this.splitMeshes) {
      bodyGeometry.dispose();
      headMesh.geometry.dispose();
    }
  }

  /** The head's mesh is a child of `mesh`, so a LOD shows and hides both together. */
  private splitMesh(mesh: SkinnedMesh, headBones: Object3D[]): void {
    const headJoints = headBones.map((bone) => mesh.skeleton.bones.findIndex((other) => other === bone));
    const { head, body } = splitHeadFromBody(mesh.geometry, headJoints);
    if (!head.index!.count) return;
    const headMesh = mesh.clone(false);
    headMesh.geometry = head;
    headMesh.morphTargetInfluences = mesh.morphTargetInfluences;
    headMesh.layers.set(THIRD_PERSON_LAYER);
    mesh.add(headMesh);
    this.splitMeshes.push({ mesh, fullGeometry: mesh.geometry, bodyGeometry: body, headMesh });
  }
}
