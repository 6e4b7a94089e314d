import type { Mesh, Object3D } from "three";
import { BLEND_SHAPE_NAMES, type BlendShapeName, type Gaze } from "../expression/face.ts";
import { VISEME_NAMES } from "../expression/visemeEstimator.ts";

const EYE_BONE_NAMES = ["leftEye", "rightEye"];

/** The index of each ARKit blend shape in `Expression.face`. */
export const BLEND_SHAPE_INDICES = Object.fromEntries(BLEND_SHAPE_NAMES.map((name, index) => [name, index])) as Record<
  BlendShapeName,
  number
>;

/** Assigns weights to named morph targets. It skips a name that a mesh lacks. */
class MorphTargetBinding {
  private readonly targets: { influences: number[]; targetIndex: number; weightIndex: number }[] = [];

  constructor(meshes: Mesh[], names: readonly string[]) {
    for (const { morphTargetDictionary: targetIndices, morphTargetInfluences: influences } of meshes) {
      if (!targetIndices || !influences) continue;
      for (const [weightIndex, name] of names.entries()) {
        if (name in targetIndices) this.targets.push({ influences, targetIndex: targetIndices[name], weightIndex });
      }
    }
  }

  setWeights(weights: ArrayLike<number> | undefined): void {
    for (const { influences, targetIndex, weightIndex } of this.targets) {
      influences[targetIndex] = weights?.[weightIndex] ?? 0;
    }
  }
}

/** The morph targets and the eye bones of a loaded avatar. An avatar may lack any of them. */
export class FaceRig {
  readonly eyeBones: Object3D[];
  readonly blendShapes: MorphTargetBinding;
  readonly visemes: MorphTargetBinding;

  constructor(head: Object3D, meshes: Mesh[]) {
    this.eyeBones = EYE_BONE_NAMES.flatMap((name) => head.getObjectByName(name) ?? []);
    this.blendShapes = new MorphTargetBinding(meshes, BLEND_SHAPE_NAMES);
    this.visemes = new MorphTargetBinding(meshes, VISEME_NAMES);
  }

  setGaze([yawRad, pitchRad]: Gaze): void {
    for (const bone of this.eyeBones) bone.rotation.set(-pitchRad, yawRad, 0, "YXZ");
  }
}
