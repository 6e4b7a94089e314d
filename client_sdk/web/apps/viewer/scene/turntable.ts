import { CylinderGeometry, Group, MathUtils, Mesh, MeshLambertMaterial, PerspectiveCamera, Vector3 } from "three";
import type { Place, VoiceAnalyzer } from "../../../src/index.ts";
import { AvatarAnimator, ThreeAvatar } from "../../../src/three/index.ts";
import { ROOM_CENTER } from "./roomLayout.ts";

export type TurntableShot = "body" | "face";

const FIELD_OF_VIEW_DEG = 30;
const PLATFORM = { radiusM: 0.6, heightM: 0.05, color: 0x48665b };
const POSITION = ROOM_CENTER.clone().add(new Vector3(0, PLATFORM.heightM, -1));
/** The avatar faces +Z, where the camera is. */
const AVATAR_PLACE: Place = [0, 0, 0, Math.PI];
const DEFAULT_HEAD_HEIGHT_M = 1.6;
/** The height of the camera's target, and half the height of its view, as fractions of the head joint's height. */
const SHOTS = { body: { target: 0.58, halfHeight: 0.76 }, face: { target: 0.99, halfHeight: 0.2 } };
const CAMERA_ELEVATION_SLOPE = 0.08;
const SMOOTHING_RATE_PER_S = 6;
const SWAY_AMPLITUDE_RAD = 0.4;
const SWAY_RATE_RAD_PER_S = 0.5;
const DRAG_RAD_PER_PX = 0.012;
const YAW_STEPS_BY_KEY: Record<string, number> = { ArrowLeft: -0.4, ArrowRight: 0.4 };
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

/** The user's own avatar on a platform, with its own camera. It sways until the user turns it. */
export class Turntable extends Group {
  readonly camera = new PerspectiveCamera(FIELD_OF_VIEW_DEG);
  shot: TurntableShot = "body";
  avatar?: ThreeAvatar;

  private glb?: ArrayBuffer;
  private animator?: AvatarAnimator;
  private readonly framing = { ...SHOTS.body };
  private isSwaying = !REDUCED_MOTION.matches;

  constructor(canvas: HTMLCanvasElement) {
    super();
    const { radiusM, heightM, color } = PLATFORM;
    const platform = new Mesh(new CylinderGeometry(radiusM, radiusM, heightM, 64), new MeshLambertMaterial({ color }));
    platform.position.y = -heightM / 2;
    platform.receiveShadow = true;
    this.add(platform);
    this.position.copy(POSITION);
    this.visible = false;
    this.updateCamera(0);
    canvas.addEventListener("pointermove", (event) => event.buttons && this.addYaw(event.movementX * DRAG_RAD_PER_PX));
    canvas.addEventListener("keydown", ({ key }) => this.addYaw(YAW_STEPS_BY_KEY[key] ?? 0));
  }

  /** Show the avatar in `glb`, or none. The previous avatar remains until the new one has loaded. */
  async loadAvatar(glb: ArrayBuffer | undefined): Promise<void> {
    this.glb = glb;
    const avatar = glb && (await ThreeAvatar.fromGlb(glb));
    if (glb !== this.glb) return avatar?.discard();
    this.avatar?.discard();
    this.avatar = avatar;
    this.animator = avatar && new AvatarAnimator(avatar);
    if (avatar) this.add(avatar);
  }

  setAspect(aspect: number): void {
    this.camera.aspect = aspect;
    this.camera.updateProjectionMatrix();
  }

  /** Animate the avatar, whose lips follow `voice`. */
  update(timeS: number, elapsedS: number, voice: VoiceAnalyzer): void {
    if (this.isSwaying) this.rotation.y = SWAY_AMPLITUDE_RAD * Math.sin(SWAY_RATE_RAD_PER_S * timeS);
    this.animator?.update({
      timeS,
      place: AVATAR_PLACE,
      gazeTarget: this.camera.position,
      visemes: voice.visemes,
      voiceLevel: voice.level,
    });
    this.updateCamera(REDUCED_MOTION.matches ? 1 : 1 - Math.exp(-SMOOTHING_RATE_PER_S * elapsedS));
  }

  private addYaw(angleRad: number): void {
    if (!this.visible || !angleRad) return;
    this.isSwaying = false;
    this.rotation.y += angleRad;
  }

  /** Move the camera toward the current shot by the fraction `weight`. */
  private updateCamera(weight: number): void {
    const { framing } = this;
    framing.target = MathUtils.lerp(framing.target, SHOTS[this.shot].target, weight);
    framing.halfHeight = MathUtils.lerp(framing.halfHeight, SHOTS[this.shot].halfHeight, weight);
    const headHeightM = this.avatar?.head.getWorldPosition(new Vector3()).y ?? DEFAULT_HEAD_HEIGHT_M;
    const target = POSITION.clone().setY(framing.target * headHeightM);
    const distanceM = (framing.halfHeight * headHeightM) / Math.tan(MathUtils.degToRad(FIELD_OF_VIEW_DEG / 2));
    this.camera.position.set(0, CAMERA_ELEVATION_SLOPE * distanceM, distanceM).add(target);
    this.camera.lookAt(target);
  }
}
