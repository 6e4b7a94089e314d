import * as THREE from "three";
import { THIRD_PERSON_LAYER } from "../../../src/three/index.ts";
import { CameraController } from "./cameraController.ts";
import { FramePacer } from "./framePacer.ts";
import { ROOM_CENTER, ROOM_SIZE_M } from "./roomLayout.ts";
import { CEILING_COLOR, RoomModel } from "./roomModel.ts";
import { Turntable } from "./turntable.ts";

const AMBIENT_LIGHT = { skyColor: 0xfdfbff, groundColor: 0xd8c6b0, intensity: 1.65 };
/** The sun shines from the side of the windows. */
const SUN_LIGHT = { color: 0xfff1dc, intensity: 1.5, offsetM: new THREE.Vector3(-6, 8, 1.5) };
/** The fill light moves with the camera, so that no face is in shade from any direction. */
const FILL_LIGHT = { color: 0xffffff, intensity: 0.85, directionInView: new THREE.Vector3(0.45, 0.35, 1) };
const SHADOW_MAP_SIZE = 1024;
const SHADOW_BLUR_RADIUS = 2.5;
const FAR_PLANE_M = 200;
const MAX_PIXEL_RATIO = 2;
const FLOOR_PLANE = new THREE.Plane(THREE.Object3D.DEFAULT_UP, 0);

/** The renderer, the camera, and the scene with its room and lights. It shows either the meeting or the turntable. */
export class SceneView {
  readonly scene = new THREE.Scene();
  readonly camera = new THREE.PerspectiveCamera();
  /** The parent of the camera. In VR it is at the local participant's `place`. */
  readonly origin = new THREE.Group();
  /** The parent of the participants and their markers, which the turntable replaces while it is visible. */
  readonly meetingGroup = new THREE.Group();
  readonly renderer: THREE.WebGLRenderer;
  readonly cameraController: CameraController;
  readonly turntable: Turntable;
  readonly framePacer: FramePacer;
  /** In CSS pixels. It is cached, because reading it from the canvas after moving a name tag forces a layout. */
  readonly canvasSize = new THREE.Vector2();

  private readonly roomModel = new RoomModel();
  private readonly fillLight = new THREE.DirectionalLight(FILL_LIGHT.color, FILL_LIGHT.intensity);
  private isRenderRequired = true;

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true });
    this.renderer.shadowMap.enabled = true;
    this.renderer.xr.enabled = true;
    this.renderer.xr.addEventListener("sessionend", () => this.handleXrSessionEnd());
    this.framePacer = new FramePacer(this.renderer.getContext() as WebGL2RenderingContext);

    this.camera.far = FAR_PLANE_M;
    this.cameraController = new CameraController(this.camera, canvas);
    this.cameraController.orbitControls.addEventListener("change", () => (this.isRenderRequired = true));
    this.turntable = new Turntable(canvas);
    this.origin.add(this.camera);

    const { skyColor, groundColor, intensity } = AMBIENT_LIGHT;
    const sunLight = createSunLight();
    this.scene.background = new THREE.Color(CEILING_COLOR);
    this.scene.add(
      new THREE.HemisphereLight(skyColor, groundColor, intensity),
      sunLight,
      sunLight.target,
      this.fillLight,
    );
    this.scene.add(this.roomModel, this.meetingGroup, this.turntable, this.origin);
    new ResizeObserver(() => this.handleResize()).observe(canvas);
  }

  setTurntableVisible(isVisible: boolean): void {
    this.isRenderRequired ||= isVisible !== this.turntable.visible;
    this.turntable.visible = isVisible;
    this.meetingGroup.visible = !isVisible;
    this.cameraController.orbitControls.enabled = !isVisible;
  }

  /**
   * Advance the camera by `elapsedS` seconds, and render if anything moves.
   *
   * @param pelvises - The root bones of the visible avatars.
   * @param localPelvis - The one of them that is the user's own.
   * @returns True if a frame was rendered.
   */
  renderFrame(pelvises: THREE.Object3D[], localPelvis: THREE.Object3D | undefined, elapsedS: number): boolean {
    if (this.renderer.xr.isPresenting) {
      this.roomModel.updateCutaway(undefined);
      this.renderScene(this.camera);
      return true;
    }
    this.cameraController.update(pelvises, localPelvis, elapsedS);
    const isAnimated = pelvises.length > 0 || this.turntable.visible;
    if (!(isAnimated || this.isRenderRequired) || !this.framePacer.isFrameDue()) return false;
    const camera = this.turntable.visible ? this.turntable.camera : this.camera;
    this.roomModel.updateCutaway(camera.position);
    this.renderScene(camera);
    this.framePacer.recordFrame();
    this.isRenderRequired = isAnimated; // One more frame erases the last avatar that leaves.
    return true;
  }

  /** Return the position of a world `point` on the canvas in CSS pixels, or undefined if it is out of view. */
  projectToCanvas(point: THREE.Vector3): THREE.Vector2 | undefined {
    const { x, y, z } = point.clone().project(this.camera);
    if (Math.max(Math.abs(x), Math.abs(y), Math.abs(z)) > 1) return undefined;
    return new THREE.Vector2((1 + x) / 2, (1 - y) / 2).multiply(this.canvasSize);
  }

  /** Return the point of the floor's plane that is under a pointer, or null if the pointer is above the horizon. */
  findFloorPoint({ offsetX, offsetY }: MouseEvent): THREE.Vector3 | null {
    const raycaster = new THREE.Raycaster();
    const { width, height } = this.canvasSize;
    raycaster.setFromCamera(new THREE.Vector2((2 * offsetX) / width - 1, 1 - (2 * offsetY) / height), this.camera);
    return raycaster.ray.intersectPlane(FLOOR_PLANE, new THREE.Vector3());
  }

  private renderScene(camera: THREE.PerspectiveCamera): void {
    const orientation = camera.getWorldQuaternion(new THREE.Quaternion());
    this.fillLight.position.copy(FILL_LIGHT.directionInView);
    // In VR the light is fixed, because shading that follows the head would look wrong.
    if (!this.renderer.xr.isPresenting) this.fillLight.position.applyQuaternion(orientation);
    this.renderer.render(this.scene, camera);
  }

  private handleXrSessionEnd(): void {
    this.origin.position.setScalar(0);
    this.origin.quaternion.identity();
    this.cameraController.resetCamera();
    this.handleResize();
  }

  private handleResize(): void {
    const { clientWidth, clientHeight } = this.renderer.domElement;
    if (this.renderer.xr.isPresenting || !clientWidth || !clientHeight) return;
    this.canvasSize.set(clientWidth, clientHeight);
    this.renderer.setDrawingBufferSize(clientWidth, clientHeight, Math.min(devicePixelRatio, MAX_PIXEL_RATIO));
    this.cameraController.setAspect(clientWidth / clientHeight);
    this.turntable.setAspect(clientWidth / clientHeight);
    this.isRenderRequired = true;
    // Resizing clears the canvas, which would flash until the next frame.
    this.renderScene(this.turntable.visible ? this.turntable.camera : this.camera);
  }
}

function createSunLight(): THREE.DirectionalLight {
  const light = new THREE.DirectionalLight(SUN_LIGHT.color, SUN_LIGHT.intensity);
  light.target.position.copy(ROOM_CENTER);
  light.position.addVectors(ROOM_CENTER, SUN_LIGHT.offsetM);
  light.castShadow = true;
  light.shadow.mapSize.setScalar(SHADOW_MAP_SIZE);
  light.shadow.radius = SHADOW_BLUR_RADIUS;
  const extentM = ROOM_SIZE_M / 2;
  Object.assign(light.shadow.camera, {
    left: -extentM,
    right: extentM,
    bottom: -extentM,
    top: extentM,
    far: 4 * extentM,
  });
  // The shadow of a first-person avatar includes its head.
  light.shadow.camera.layers.enable(THIRD_PERSON_LAYER);
  return light;
}
