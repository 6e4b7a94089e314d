import * as THREE from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { HEAD_JOINT, JOINT_COUNT, NECK_JOINT, PELVIS_JOINT, WRIST_JOINTS, type Pose } from "../body/pose.ts";
import type { Gaze } from "../expression/face.ts";
import { SIDES, type HandPose, type Side } from "../expression/hand.ts";
import { QUATERNION_SIZE } from "../math.ts";
import { FaceRig } from "./faceRig.ts";
import { FirstPersonView } from "./firstPersonView.ts";
import { createGeometryWithIndex } from "./geometry.ts";
import { HandRig } from "./handRig.ts";

/** The maximum distance of a vertex from the pelvis, in any pose. */
const BOUNDING_RADIUS_M = 1.5;
const COARSE_LOD_DISTANCE_M = 8;
const LOD_HYSTERESIS = 0.1;
/** The index of the coarse mesh in an avatar's glTF `meshes`. */
const COARSE_MESH_INDEX = 1;
const DETAIL_MESH_NAMES = ["hands", "hair"];

export type AvatarMesh = THREE.SkinnedMesh<THREE.BufferGeometry, THREE.MeshStandardMaterial>;

/**
 * An avatar in a three.js scene, skinned on the GPU. Its local origin is the origin of the room.
 * The setters of the fingers, the face and the eyes have no effect on an avatar that lacks those parts.
 */
export class ThreeAvatar extends THREE.Group {
  /** The body's 24 joints, in SMPL's order. */
  readonly bones: THREE.Bone[];
  /** The head joint. */
  readonly head: THREE.Bone;
  /** The body's two levels of detail, which share their vertices, material and skeleton. */
  readonly meshes: [fine: AvatarMesh, coarse: AvatarMesh];
  /** The other meshes, such as the face, the hands and the hair, at full detail. */
  readonly attachments: AvatarMesh[];
  /** Selects a level of detail by distance. It follows the pelvis, and so do the bounds for frustum culling. */
  readonly lod = new THREE.LOD();
  /** The position of each of `bones` in the T-pose, in meters. */
  readonly restJoints: number[][];

  private readonly detailMeshes: AvatarMesh[];
  private readonly faceRig: FaceRig;
  private readonly handRigs: Partial<Record<Side, HandRig>> = {};
  /** Created when `firstPerson` is first enabled. */
  private firstPersonView?: FirstPersonView;
  private isFirstPerson = false;

  /**
   * Load an avatar.
   *
   * @param glb - An egocast avatar file, such as `participant.avatar.glb`.
   * @returns The avatar in its rest pose. Call `discard` to release its GPU resources.
   * @throws The error of three.js's `GLTFLoader` if `glb` is not valid glTF.
   */
  static async fromGlb(glb: ArrayBuffer): Promise<ThreeAvatar> {
    const { scene, parser } = await new GLTFLoader().parseAsync(glb, "");
    const meshes = scene.getObjectsByProperty("isSkinnedMesh", true) as AvatarMesh[];
    const fineMesh = meshes.find(({ skeleton }) => skeleton.bones.length === JOINT_COUNT) ?? meshes[0];
    shareLargestSkeleton(fineMesh, meshes);
    const attachments = meshes.filter((mesh) => mesh !== fineMesh);
    const loadCoarseMesh = async (mesh: AvatarMesh, accessorIndex: number) => {
      return createCoarseMesh(mesh, await parser.getDependency("accessor", accessorIndex));
    };
    const coarseMesh = await loadCoarseMesh(fineMesh, parser.json.meshes[COARSE_MESH_INDEX].primitives[0].indices);
    for (const mesh of attachments.filter(({ userData }) => userData.coarseIndices !== undefined)) {
      coarseMesh.add(await loadCoarseMesh(mesh, mesh.userData.coarseIndices));
      fineMesh.add(mesh);
    }
    return new ThreeAvatar(fineMesh, coarseMesh, attachments);
  }

  private constructor(fineMesh: AvatarMesh, coarseMesh: AvatarMesh, attachments: AvatarMesh[]) {
    super();
    this.meshes = [fineMesh, coarseMesh];
    this.attachments = attachments;
    this.bones = fineMesh.skeleton.bones.slice(0, JOINT_COUNT);
    this.head = this.bones[HEAD_JOINT];
    for (const mesh of this.getAllMeshes()) {
      mesh.boundingSphere = new THREE.Sphere(new THREE.Vector3(), BOUNDING_RADIUS_M);
      mesh.castShadow = true;
      mesh.matrixAutoUpdate = false; // The bones alone move a skinned mesh.
    }
    this.detailMeshes = this.getAllMeshes().filter(({ name }) => DETAIL_MESH_NAMES.includes(name));
    attachments.filter((mesh) => mesh.morphTargetInfluences).forEach(separateMaterials);
    this.lod.addLevel(fineMesh, 0, LOD_HYSTERESIS);
    this.lod.addLevel(coarseMesh, COARSE_LOD_DISTANCE_M, LOD_HYSTERESIS);
    this.add(this.bones[PELVIS_JOINT], this.lod);

    this.restJoints = this.bones.map((bone) => bone.getWorldPosition(new THREE.Vector3()).toArray());
    this.faceRig = new FaceRig(this.head, [...this.meshes, ...attachments]);
    for (const [index, side] of SIDES.entries()) {
      this.handRigs[side] = HandRig.fromWrist(this.bones[WRIST_JOINTS[index]], side);
    }
  }

  /** While true, the head and neck are on `THIRD_PERSON_LAYER`, so they do not occlude their owner's view. */
  get firstPerson(): boolean {
    return this.isFirstPerson;
  }

  set firstPerson(enabled: boolean) {
    if (enabled) {
      this.firstPersonView ??= new FirstPersonView(
        [this.meshes[0], ...this.attachments],
        [this.bones[NECK_JOINT], this.head, ...this.faceRig.eyeBones],
      );
    }
    this.isFirstPerson = enabled;
    this.firstPersonView?.setEnabled(enabled);
  }

  /** Enable or disable the shadows of the hands and the hair, each of which costs a draw call. */
  setDetailShadows(enabled: boolean): void {
    for (const mesh of this.detailMeshes) mesh.castShadow = enabled;
  }

  /**
   * Apply a pose to the body's bones.
   *
   * @param pose - A pose in the room, such as the result of `Participant.poseAt`.
   */
  setPose(pose: Pose): void {
    this.bones[PELVIS_JOINT].position.fromArray(pose.pelvis);
    this.bones.forEach((bone, joint) => bone.quaternion.fromArray(pose.rotationsXyzw, QUATERNION_SIZE * joint));
    this.lod.position.fromArray(pose.pelvis);
  }

  /** Retarget `hand` to this avatar's fingers. Undefined relaxes them. A pose object must not be modified later. */
  setHand(side: Side, hand: HandPose | undefined): void {
    this.handRigs[side]?.setPose(hand);
  }

  /** Set the weight of each of `BLEND_SHAPE_NAMES`. Undefined is the neutral face. */
  setFace(weights: ArrayLike<number> | undefined): void {
    this.faceRig.blendShapes.setWeights(weights);
  }

  /** Set the weight of each of `VISEME_NAMES`. Undefined closes the mouth. */
  setVisemes(weights: ArrayLike<number> | undefined): void {
    this.faceRig.visemes.setWeights(weights);
  }

  /** Rotate both eyes relative to the head. */
  setGaze(gaze: Gaze): void {
    this.faceRig.setGaze(gaze);
  }

  /** Get the world position of the midpoint of the eyes, or of the head joint if there are no eye bones. */
  getEyePosition(target: THREE.Vector3): THREE.Vector3 {
    const { eyeBones } = this.faceRig;
    target.setScalar(0);
    for (const { position } of eyeBones) target.addScaledVector(position, 1 / eyeBones.length);
    return this.head.localToWorld(target);
  }

  /** Remove the avatar from its parent, and release its GPU resources. */
  discard(): void {
    this.removeFromParent();
    this.firstPersonView?.dispose();
    for (const { geometry, skeleton, material, customDepthMaterial } of this.getAllMeshes()) {
      const textures = Object.values(material).filter((value) => value instanceof THREE.Texture);
      for (const resource of [geometry, skeleton, material, customDepthMaterial, ...textures]) resource?.dispose();
    }
  }

  private getAllMeshes(): AvatarMesh[] {
    return [...this.meshes, ...this.attachments, ...(this.meshes[1].children as AvatarMesh[])];
  }
}

/** Return a mesh with the vertices of `mesh` and the triangles of `index`. It has no morph targets. */
function createCoarseMesh(mesh: AvatarMesh, index: THREE.BufferAttribute): AvatarMesh {
  const coarseMesh = mesh.clone(false);
  coarseMesh.geometry = createGeometryWithIndex(mesh.geometry, index);
  coarseMesh.geometry.morphAttributes = {};
  coarseMesh.morphTargetDictionary = coarseMesh.morphTargetInfluences = undefined;
  return coarseMesh;
}

/** Bind `body` to a skeleton that extends its own, if there is one, so that each frame uploads one bone texture. */
function shareLargestSkeleton(body: AvatarMesh, meshes: AvatarMesh[]): void {
  for (const { skeleton } of meshes) {
    const { bones, boneInverses } = body.skeleton;
    const isExtension = bones.every((bone, joint) => {
      return bone === skeleton.bones[joint] && boneInverses[joint].equals(skeleton.boneInverses[joint]);
    });
    if (isExtension) body.skeleton = skeleton;
  }
}

/**
 * three.js selects a material's shader program again whenever consecutive meshes differ in their morph targets.
 * The render order puts all faces after all bodies, so that the program changes once, and not twice for each avatar.
 */
function separateMaterials(mesh: AvatarMesh): void {
  mesh.renderOrder = 1;
  mesh.material = mesh.material.clone();
  mesh.customDepthMaterial = new THREE.MeshDepthMaterial();
}
