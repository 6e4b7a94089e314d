/**
 * Scalar, vector and quaternion functions. Quaternions are in x, y, z, w order, and angles are in radians.
 * The functions that run for each finger bone index their arguments, which is faster than destructuring or `map`.
 */

export const VECTOR_SIZE = 3;
export const QUATERNION_SIZE = 4;
export const RADIANS_PER_DEGREE = Math.PI / 180;
/** Prevents a division by zero at the identity rotation. */
const EPSILON = 1e-12;

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

/** Interpolate linearly. A `fraction` above 1 extrapolates. */
export function lerp(start: number, end: number, fraction: number): number {
  return start + fraction * (end - start);
}

export function computeDotProduct(left: number[], right: number[]): number {
  let sum = 0;
  for (let index = 0; index < left.length; index++) sum += left[index] * right[index];
  return sum;
}

/** This is several times faster than `Math.hypot`. */
export function computeNorm(vector: number[]): number {
  return Math.sqrt(computeDotProduct(vector, vector));
}

export function splitIntoVectors(components: number[]): number[][] {
  const vectors = [];
  for (let offset = 0; offset < components.length; offset += VECTOR_SIZE) {
    vectors.push(components.slice(offset, offset + VECTOR_SIZE));
  }
  return vectors;
}

export function addVectors(left: number[], right: number[]): number[] {
  return [left[0] + right[0], left[1] + right[1], left[2] + right[2]];
}

export function subtractVectors(left: number[], right: number[]): number[] {
  return [left[0] - right[0], left[1] - right[1], left[2] - right[2]];
}

export function scaleVector(vector: number[], factor: number): number[] {
  return [factor * vector[0], factor * vector[1], factor * vector[2]];
}

export function computeDistance(left: number[], right: number[]): number {
  return computeNorm(subtractVectors(left, right));
}

export function computeCrossProduct(left: number[], right: number[]): number[] {
  return [
    left[1] * right[2] - left[2] * right[1],
    left[2] * right[0] - left[0] * right[2],
    left[0] * right[1] - left[1] * right[0],
  ];
}

export function createAxisRotation(axis: "x" | "y" | "z", angleRad: number): number[] {
  const sine = Math.sin(angleRad / 2);
  return [axis === "x" ? sine : 0, axis === "y" ? sine : 0, axis === "z" ? sine : 0, Math.cos(angleRad / 2)];
}

/** Return the rotation whose matrix has three orthonormal axes as its columns. */
export function convertAxesToQuaternion([xx, xy, xz]: number[], [yx, yy, yz]: number[], [zx, zy, zz]: number[]) {
  // Each row is the quaternion times four times one of its components. The longest row is the best conditioned.
  const rows = [
    [1 + xx - yy - zz, xy + yx, zx + xz, yz - zy],
    [xy + yx, 1 - xx + yy - zz, yz + zy, zx - xz],
    [zx + xz, yz + zy, 1 - xx - yy + zz, xy - yx],
    [yz - zy, zx - xz, xy - yx, 1 + xx + yy + zz],
  ];
  const longestRow = rows.reduce((best, row) => (computeNorm(row) > computeNorm(best) ? row : best));
  return normalizeQuaternion(longestRow);
}

export function convertRotvecToQuaternion(rotvec: number[]): number[] {
  const angle = computeNorm(rotvec) + EPSILON;
  const scale = Math.sin(angle / 2) / angle;
  return [scale * rotvec[0], scale * rotvec[1], scale * rotvec[2], Math.cos(angle / 2)];
}

/** Return the axis-angle vector whose angle is at most π. */
export function convertQuaternionToRotvec([x, y, z, w]: number[]): number[] {
  const halfAngleSine = Math.sqrt(x * x + y * y + z * z) + EPSILON;
  const angle = 2 * Math.atan2(halfAngleSine, Math.abs(w));
  const scale = (w < 0 ? -angle : angle) / halfAngleSine;
  return [x * scale, y * scale, z * scale];
}

/** Return the Hamilton product: the second rotation, applied in the frame of the first. */
export function multiplyQuaternions(left: number[], right: number[]): number[] {
  return [
    left[3] * right[0] + left[0] * right[3] + left[1] * right[2] - left[2] * right[1],
    left[3] * right[1] + left[1] * right[3] + left[2] * right[0] - left[0] * right[2],
    left[3] * right[2] + left[2] * right[3] + left[0] * right[1] - left[1] * right[0],
    left[3] * right[3] - left[0] * right[0] - left[1] * right[1] - left[2] * right[2],
  ];
}

/**
 * Interpolate one quaternion, or several concatenated ones, linearly along the shorter arc, and normalize.
 * A `fraction` above 1 extrapolates.
 */
export function nlerpQuaternions(start: number[], end: number[], fraction: number): number[] {
  const result = start.slice();
  for (let offset = 0; offset < start.length; offset += QUATERNION_SIZE) {
    const limit = offset + QUATERNION_SIZE;
    let dotProduct = 0;
    let squaredNorm = 0;
    for (let index = offset; index < limit; index++) dotProduct += start[index] * end[index];
    for (let index = offset; index < limit; index++) {
      result[index] = lerp(start[index], dotProduct < 0 ? -end[index] : end[index], fraction);
      squaredNorm += result[index] * result[index];
    }
    const norm = Math.sqrt(squaredNorm);
    for (let index = offset; index < limit; index++) result[index] /= norm;
  }
  return result;
}

function normalizeQuaternion(quaternion: number[]): number[] {
  const norm = computeNorm(quaternion);
  return [quaternion[0] / norm, quaternion[1] / norm, quaternion[2] / norm, quaternion[3] / norm];
}

export function invertQuaternion(quaternion: number[]): number[] {
  return [-quaternion[0], -quaternion[1], -quaternion[2], quaternion[3]];
}

/** Rotate the first three components of `vector` by a unit quaternion (u, w): v + 2w(u × v) + 2u × (u × v). */
export function rotateVector(quaternion: number[], vector: number[]): number[] {
  const crossProduct = computeCrossProduct(quaternion, vector);
  const doubleCrossProduct = computeCrossProduct(quaternion, crossProduct);
  const w = quaternion[3];
  return [
    vector[0] + 2 * (w * crossProduct[0] + doubleCrossProduct[0]),
    vector[1] + 2 * (w * crossProduct[1] + doubleCrossProduct[1]),
    vector[2] + 2 * (w * crossProduct[2] + doubleCrossProduct[2]),
  ];
}

/** Return the rotation about +Y, from −π to π, that gives the Z axis the same heading as `quaternion` does. */
export function computeYaw(quaternion: number[]): number {
  const [x, , z] = rotateVector(quaternion, [0, 0, 1]);
  return Math.atan2(x, z);
}

/** Invert `lerp`, and clamp the resulting fraction from 0 to 1. */
export function unlerp(start: number, end: number, value: number): number {
  return clamp((value - start) / (end - start), 0, 1);
}

/** Return the fraction of the distance to its input that a first-order low-pass filter covers in `elapsedS`. */
export function computeSmoothingFactor(elapsedS: number, timeConstantS: number): number {
  return 1 - Math.exp(-elapsedS / timeConstantS);
}

export function sampleUniform(min: number, max: number): number {
  return lerp(min, max, Math.random());
}

/** Ease a `fraction` from 0 to 1, with zero slope at both ends. */
export function smoothstep(fraction: number): number {
  return fraction * fraction * (3 - 2 * fraction);
}
