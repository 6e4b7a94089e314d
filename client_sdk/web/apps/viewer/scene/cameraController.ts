import { Box3, MathUtils, Spherical, Vector3, type Object3D, type PerspectiveCamera } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { computeFramingDistanceM, findBestAzimuthRad, type Subject } from "./framing.ts";
import { ROOM_CENTER } from "./roomLayout.ts";

const LANDSCAPE_FIELD_OF_VIEW_DEG = 36;
const PORTRAIT_FIELD_OF_VIEW_DEG = 50;
const TARGET_HEIGHT_M = 1.05;
const INITIAL_ORBIT = new Spherical(5.5, 1.44, 0.5);
const ORBIT_SETTINGS = { enableDamping: true, minDistance: 0.6, maxDistance: 80, maxPolarAngle: 1.6 };
/** From this many bodies, the camera is higher, so that it sees over the nearest ones. */
const LARGE_GROUP_SIZE = 5;
const LARGE_GROUP_POLAR_ANGLE_RAD = 1.2;
/** A portrait view has height to spare, so a steeper camera separates the near bodies from the far ones. */
const LARGE_GROUP_PORTRAIT_POLAR_ANGLE_RAD = 0.9;
const SMOOTHING_RATE_PER_S = 2.5;
/** The azimuth adapts for this long after the number of bodies changes. It is fixed otherwise, for a steady view. */
const AZIMUTH_SEARCH_DURATION_S = 2;
const BODY_FORWARD = new Vector3(0, 0, 1);
const KEY_STEP = 0.15;
/** The changes of the azimuth, of the polar angle and of the logarithm of the distance, in `KEY_STEP`s. */
const ORBIT_STEPS_BY_KEY: Record<string, [number, number, number]> = {
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
  ArrowUp: [0, -0.5, 0],
  ArrowDown: [0, 0.5, 0],
  "+": [0, 0, -1],
  "=": [0, 0, -1],
  "-": [0, 0, 1],
};

/** An orbit camera that frames all avatars until the user drags, scrolls or presses an arrow key. */
export class CameraController {
  readonly orbitControls: OrbitControls;
  isAutoFraming = true;

  private readonly camera: PerspectiveCamera;
  private subjectCount = 0;
  private azimuthSearchDurationS = 0;
  private targetAzimuthRad = 0;

  constructor(camera: PerspectiveCamera, canvas: HTMLCanvasElement) {
    this.camera = camera;
    this.orbitControls = Object.assign(new OrbitControls(camera, canvas), ORBIT_SETTINGS);
    this.resetCamera();
    canvas.addEventListener("keydown", (event) => this.handleKeyDown(event));
    canvas.addEventListener("wheel", () => this.stopAutoFraming(), { passive: true });
  }

  /** Restore the initial position, which an XR session overwrites. */
  resetCamera(): void {
    this.orbitControls.target.copy(ROOM_CENTER).setY(TARGET_HEIGHT_M);
    this.setOrbit(INITIAL_ORBIT);
    this.subjectCount = 0;
    this.startAutoFraming();
  }

  startAutoFraming(): void {
    this.isAutoFraming = true;
    this.azimuthSearchDurationS = 0;
  }

  stopAutoFraming(): void {
    if (this.orbitControls.enabled) this.isAutoFraming = false;
  }

  setAspect(aspect: number): void {
    this.camera.aspect = aspect;
    this.camera.fov = aspect < 1 ? PORTRAIT_FIELD_OF_VIEW_DEG : LANDSCAPE_FIELD_OF_VIEW_DEG;
    this.camera.updateProjectionMatrix();
  }

  /** Advance by `elapsedS` seconds. `pelvises` are the root bones of the visible avatars, the user's included. */
  update(pelvises: Object3D[], localPelvis: Object3D | undefined, elapsedS: number): void {
    if (this.isAutoFraming && pelvises.length) {
      const subjects = pelvises.map((pelvis) => ({ ...convertToSubject(pelvis), isLocal: pelvis === localPelvis }));
      this.frameSubjects(subjects, elapsedS);
    }
    this.subjectCount = pelvises.length;
    this.orbitControls.update();
  }

  private getOrbit(): Spherical {
    return new Spherical().setFromVector3(this.camera.position.clone().sub(this.orbitControls.target));
  }

  private setOrbit(orbit: Spherical): void {
    this.camera.position.setFromSpherical(orbit).add(this.orbitControls.target);
  }

  private frameSubjects(subjects: Subject[], elapsedS: number): void {
    if (subjects.length !== this.subjectCount) this.azimuthSearchDurationS = 0;
    if (this.azimuthSearchDurationS < AZIMUTH_SEARCH_DURATION_S) this.targetAzimuthRad = findBestAzimuthRad(subjects);
    this.azimuthSearchDurationS += elapsedS;

    const weight = this.subjectCount ? 1 - Math.exp(-SMOOTHING_RATE_PER_S * elapsedS) : 1;
    const orbit = this.getOrbit();
    const azimuthErrorRad =
      MathUtils.euclideanModulo(this.targetAzimuthRad - orbit.theta + Math.PI, 2 * Math.PI) - Math.PI;
    orbit.theta += weight * azimuthErrorRad;
    const largeGroupAngleRad =
      this.camera.aspect < 1 ? LARGE_GROUP_PORTRAIT_POLAR_ANGLE_RAD : LARGE_GROUP_POLAR_ANGLE_RAD;
    const polarAngleRad = subjects.length < LARGE_GROUP_SIZE ? INITIAL_ORBIT.phi : largeGroupAngleRad;
    orbit.phi = MathUtils.lerp(orbit.phi, polarAngleRad, weight);

    const bounds = new Box3().setFromPoints(subjects.map(({ x, z }) => new Vector3(x, TARGET_HEIGHT_M, z)));
    const center = bounds.getCenter(new Vector3());
    const verticalSlope = Math.tan(MathUtils.degToRad(this.camera.fov / 2));
    const distanceM = computeFramingDistanceM(subjects, center, orbit, verticalSlope, this.camera.aspect);
    orbit.radius = MathUtils.lerp(orbit.radius, distanceM, weight);
    this.orbitControls.target.lerp(center, weight);
    this.setOrbit(orbit);
  }

  private handleKeyDown(event: KeyboardEvent): void {
    const steps = ORBIT_STEPS_BY_KEY[event.key];
    if (!steps || !this.orbitControls.enabled || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.stopAutoFraming();
    const [azimuthStep, polarStep, distanceStep] = steps;
    const orbit = this.getOrbit();
    orbit.theta += KEY_STEP * azimuthStep;
    orbit.phi += KEY_STEP * polarStep;
    orbit.radius *= Math.exp(KEY_STEP * distanceStep);
    this.setOrbit(orbit.makeSafe());
  }
}

function convertToSubject({ position, quaternion }: Object3D): Subject {
  const forward = BODY_FORWARD.clone().applyQuaternion(quaternion);
  return { x: position.x, z: position.z, headingRad: Math.atan2(forward.x, forward.z) };
}
