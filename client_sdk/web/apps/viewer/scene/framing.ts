/** The geometry of the automatic camera. An azimuth is the angle about +Y from +Z to the camera's side. */

/** A body on the floor plan: its position in meters, and the azimuth that it faces. */
export interface Subject {
  x: number;
  z: number;
  headingRad: number;
  /** The user's own body, whose face need not be visible. */
  isLocal?: boolean;
}

const AZIMUTH_CANDIDATE_COUNT = 36;
const BODY_WIDTH_M = 0.75;
/** The cost of one body that hides another completely, where a face that looks at the camera gains 1. */
const OCCLUSION_COST = 2.5;
const HORIZONTAL_MARGIN_M = 0.65;
const VERTICAL_EXTENT_M = 1.35;

/** Return the azimuth from which the most faces of others are visible, and the fewest bodies overlap. */
export function findBestAzimuthRad(subjects: Subject[]): number {
  const candidatesRad = Array.from(
    { length: AZIMUTH_CANDIDATE_COUNT },
    (_, index) => (2 * Math.PI * index) / AZIMUTH_CANDIDATE_COUNT,
  );
  const scores = candidatesRad.map((azimuthRad) => computeViewScore(subjects, azimuthRad));
  return candidatesRad[scores.indexOf(Math.max(...scores))];
}

/**
 * Return the smallest distance from `target` at which every subject is in view.
 *
 * @param orbit - The camera's azimuth `theta` and polar angle `phi`.
 * @param verticalSlope - The tangent of half the vertical field of view.
 * @param aspect - The view's width divided by its height.
 */
export function computeFramingDistanceM(
  subjects: Subject[],
  target: { x: number; z: number },
  orbit: { theta: number; phi: number },
  verticalSlope: number,
  aspect: number,
): number {
  const distancesM = subjects.map(({ x, z }) => {
    const { lateralM, forwardM } = projectToView(x - target.x, z - target.z, orbit.theta);
    const halfHeightM = Math.max(VERTICAL_EXTENT_M, (Math.abs(lateralM) + HORIZONTAL_MARGIN_M) / aspect);
    return forwardM * Math.sin(orbit.phi) + halfHeightM / verticalSlope;
  });
  return Math.max(...distancesM);
}

function projectToView(x: number, z: number, azimuthRad: number) {
  return {
    lateralM: x * Math.cos(azimuthRad) - z * Math.sin(azimuthRad),
    forwardM: x * Math.sin(azimuthRad) + z * Math.cos(azimuthRad),
  };
}

function computeViewScore(subjects: Subject[], azimuthRad: number): number {
  const others = subjects.filter(({ isLocal }) => !isLocal);
  let score = 0;
  for (const { headingRad } of others.length ? others : subjects) score += Math.cos(headingRad - azimuthRad);
  const offsetsM = subjects.map(({ x, z }) => projectToView(x, z, azimuthRad).lateralM).sort((a, b) => a - b);
  for (let index = 1; index < offsetsM.length; index++) {
    score -= OCCLUSION_COST * Math.max(0, 1 - (offsetsM[index] - offsetsM[index - 1]) / BODY_WIDTH_M);
  }
  return score;
}
