import { Vector3, type Object3D } from "three";
import { DIGIT_BONE_NAMES, type HandPose, type Side } from "../expression/hand.ts";
import { HandSkeleton } from "../expression/handRetargeting.ts";

/** The finger bones of one hand of a loaded avatar. */
export class HandRig {
  private readonly bones: Object3D[];
  private readonly skeleton: HandSkeleton;
  private currentPose?: HandPose;

  /** Return the rig under `wrist`, which must be in its rest pose, or undefined if a finger bone is missing. */
  static fromWrist(wrist: Object3D, side: Side): HandRig | undefined {
    const digits = DIGIT_BONE_NAMES.map((names) => names.map((name) => wrist.getObjectByName(side + name)));
    const isComplete = digits.every((bones) => bones.every(Boolean) && bones.at(-1)!.userData.tip);
    return isComplete ? new HandRig(wrist, digits as Object3D[][], side) : undefined;
  }

  private constructor(wrist: Object3D, digits: Object3D[][], side: Side) {
    const getPosition = (bone: Object3D) => bone.getWorldPosition(new Vector3());
    const digitPoints = digits.flatMap((bones) => {
      const distalBone = bones.at(-1)!;
      const tip = getPosition(distalBone).add(new Vector3().fromArray(distalBone.userData.tip));
      return [...bones.map(getPosition), tip];
    });
    this.bones = digits.flat();
    this.skeleton = new HandSkeleton([getPosition(wrist), ...digitPoints].map((point) => point.toArray()), side);
  }

  /** Pose the fingers, or return them to the avatar's relaxed rest pose if `hand` is undefined. */
  setPose(hand: HandPose | undefined): void {
    if (hand === this.currentPose) return;
    this.currentPose = hand;
    if (!hand) return this.bones.forEach((bone) => bone.quaternion.identity());
    const rotations = this.skeleton.computeRotations(hand);
    this.bones.forEach((bone, index) => bone.quaternion.fromArray(rotations[index]));
  }
}
