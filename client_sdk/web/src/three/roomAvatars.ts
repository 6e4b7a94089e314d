import { Group, Quaternion, Vector3, type Object3D } from "three";
import { GazeTargetSelector } from "../animation/gazeTargetSelector.ts";
import type { Participant } from "../client/participant.ts";
import type { Room } from "../client/room.ts";
import type { Expression } from "../expression/expression.ts";
import type { VoiceAnalyzer } from "../expression/voiceAnalyzer.ts";
import type { Placement } from "../protocol/messages.ts";
import { FrameClock } from "../time.ts";
import { AvatarAnimator } from "./avatarAnimator.ts";
import { ThreeAvatar } from "./threeAvatar.ts";

/** Beyond this distance from the viewpoint, a finger is a few pixels wide. */
const DETAIL_DISTANCE_M = 3;
/** The rate at which a distant avatar's hands and face are sampled. Retargeting fingers is a third of animation. */
const DISTANT_EXPRESSION_RATE_HZ = 15;

/** The animation of one participant, which continues when their avatar is replaced. */
interface AnimationState {
  animator: AvatarAnimator;
  gazeTargetSelector: GazeTargetSelector<Participant>;
  /** The last sample, and the index of the period of `DISTANT_EXPRESSION_RATE_HZ` in which it was taken. */
  expression?: Expression;
  expressionPeriod?: number;
}

/**
 * The avatars of a room's participants, kept current until the room closes. Add it to a scene.
 * An {@link AvatarAnimator} generates each part that is not tracked, including the whole body if there are no poses.
 */
export class Crowd extends Group {
  readonly room: Room;
  /** The loaded avatars. */
  readonly avatars = new Map<Participant, ThreeAvatar>();
  /** The voice that drives each participant's lips. `SpatialVoices` maintains it. */
  readonly voiceAnalyzers = new Map<Participant, VoiceAnalyzer>();
  /** While true, the local participant's avatar has `firstPerson` set and no playout delay. */
  firstPerson = true;
  /**
   * The camera. The avatars look at it in place of the local participant, if that participant has no avatar.
   * Those that are over 3 m from it have cheaper shadows, and their expressions are sampled at 15 Hz.
   */
  viewpoint?: Object3D;

  private readonly animationStates = new Map<Participant, AnimationState>();
  private readonly clock = new FrameClock();

  /** @param room - The room to show, before or after it connects. */
  constructor(room: Room) {
    super();
    this.room = room;
    room.on("avatar", (participant) => this.loadAvatar(participant));
    room.on("avatarRemoved", (participant) => this.removeAvatar(participant));
    room.on("leave", (participant) => this.removeAvatar(participant));
    room.on("close", () => this.removeAllAvatars());
    for (const participant of room.participants.values()) void this.loadAvatar(participant);
  }

  /**
   * Pose every avatar. Call it in each frame, before rendering.
   *
   * @param displayTimeS - The time of the frame in seconds, on the clock of `nowS`.
   */
  update(displayTimeS: number): void {
    const elapsedS = this.clock.advanceTo(displayTimeS);
    const eyePositions = this.getEyePositions();
    const candidates = [...eyePositions.keys()];
    const speakers = candidates.filter(({ speaking }) => speaking);
    const viewPosition = this.viewpoint?.getWorldPosition(new Vector3());
    for (const [index, [participant, state]] of [...this.animationStates].entries()) {
      const { animator, gazeTargetSelector } = state;
      const { avatar } = animator;
      const distanceM = viewPosition && eyePositions.get(participant)?.distanceTo(viewPosition);
      const isDistant = distanceM !== undefined && distanceM > DETAIL_DISTANCE_M;
      avatar.visible = true;
      avatar.firstPerson = this.firstPerson && participant === this.room.me;
      const delayS = avatar.firstPerson ? 0 : undefined;
      // The periods are staggered, so that each frame samples an equal share of the avatars.
      const period = Math.floor(displayTimeS * DISTANT_EXPRESSION_RATE_HZ + index / this.animationStates.size);
      if (!isDistant || period !== state.expressionPeriod) {
        state.expression = participant.expressionAt(displayTimeS, delayS);
        state.expressionPeriod = period;
      }
      const target = gazeTargetSelector.update(elapsedS, participant, candidates, speakers);
      const voice = this.voiceAnalyzers.get(participant);
      voice?.update(displayTimeS);
      animator.update({
        timeS: displayTimeS,
        pose: participant.poseAt(displayTimeS, delayS),
        place: participant.place,
        expression: state.expression,
        gazeTarget: target && eyePositions.get(target),
        isDistant,
        isSpeaking: participant.speaking,
        visemes: voice?.visemes,
        voiceLevel: voice?.level,
      });
    }
  }

  /**
   * Move an object to the local participant's `place`, which aligns an XR camera with their avatar.
   *
   * @param origin - The parent of the XR camera.
   * @param offset - The `offset` of the session's `XrSender`.
   */
  seat(origin: Object3D, offset?: Required<Placement>): void {
    const [x, y, z, yawRad] = this.room.me?.place ?? [0, 0, 0, 0];
    origin.position.set(x, y, z);
    origin.rotation.set(0, yawRad, 0);
    if (!offset) return;
    origin.position.add(new Vector3().fromArray(offset.position).applyQuaternion(origin.quaternion));
    origin.quaternion.multiply(new Quaternion().fromArray(offset.orientationXyzw));
  }

  /** Return the latest world position of each participant who can be looked at. */
  private getEyePositions(): Map<Participant, Vector3> {
    const positions = new Map<Participant, Vector3>();
    const { me } = this.room;
    if (me && this.viewpoint) positions.set(me, this.viewpoint.getWorldPosition(new Vector3()));
    for (const [participant, { animator }] of this.animationStates) {
      if (animator.avatar.visible) positions.set(participant, animator.eyePosition);
    }
    return positions;
  }

  /** The previous avatar remains in the scene until the new one has loaded, or has failed to load. */
  private async loadAvatar(participant: Participant): Promise<void> {
    const file = participant.avatar;
    if (!file) return;
    const avatar = await ThreeAvatar.fromGlb(file.glb).catch((error) => {
      console.error(`the avatar of "${participant.identity}" cannot be loaded`, error);
    });
    const isPresent = !this.room.closed && this.room.participants.get(participant.identity) === participant;
    const isSuperseded = file !== participant.avatar;
    if (!isPresent || isSuperseded) return avatar?.discard();
    if (avatar) this.setAvatar(participant, avatar);
    else this.removeAvatar(participant);
  }

  /** The avatar is invisible until `update` has posed it. */
  private setAvatar(participant: Participant, avatar: ThreeAvatar): void {
    this.avatars.get(participant)?.discard();
    this.avatars.set(participant, avatar);
    avatar.visible = false;
    this.add(avatar);
    const state = this.animationStates.get(participant) ?? {
      animator: new AvatarAnimator(avatar),
      gazeTargetSelector: new GazeTargetSelector(),
    };
    state.animator.avatar = avatar;
    this.animationStates.set(participant, state);
  }

  private removeAvatar(participant: Participant): void {
    this.avatars.get(participant)?.discard();
    this.avatars.delete(participant);
    this.animationStates.delete(participant);
  }

  private removeAllAvatars(): void {
    for (const participant of this.avatars.keys()) this.removeAvatar(participant);
  }
}
