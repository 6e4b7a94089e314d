import { BufferGeometry, type BufferAttribute } from "three";

const VERTICES_PER_TRIANGLE = 3;
/** A vertex belongs to the head if the head's joints have at least this much of its skin weight. */
const MIN_HEAD_WEIGHT = 0.5;

/** Return a geometry that shares the vertex attributes of `geometry` and has the triangles of `index`. */
export function createGeometryWithIndex(geometry: BufferGeometry, index: BufferAttribute | number[]): BufferGeometry {
  const result = new BufferGeometry().setIndex(index);
  for (const [name, attribute] of Object.entries(geometry.attributes)) result.setAttribute(name, attribute);
  result.morphAttributes = geometry.morphAttributes;
  result.morphTargetsRelative = geometry.morphTargetsRelative;
  return result;
}

/** Partition the triangles of a skinned, indexed `geometry`. `head` has those with a vertex on `headJoints`. */
export function splitHeadFromBody(geometry: BufferGeometry, headJoints: number[]) {
  const indices = Array.from(geometry.index!.array);
  const headIndices = [];
  const bodyIndices = [];
  for (let offset = 0; offset < indices.length; offset += VERTICES_PER_TRIANGLE) {
    const triangle = indices.slice(offset, offset + VERTICES_PER_TRIANGLE);
    const isHead = triangle.some((vertex) => computeHeadWeight(geometry, vertex, headJoints) >= MIN_HEAD_WEIGHT);
    if (isHead) headIndices.push(...triangle);
    else bodyIndices.push(...triangle);
  }
  return {
    head: createGeometryWithIndex(geometry, headIndices),
    body: createGeometryWithIndex(geometry, bodyIndices),
  };
}

function computeHeadWeight(geometry: BufferGeometry, vertex: number, headJoints: number[]): number {
  const { skinIndex, skinWeight } = geometry.attributes;
  let headWeight = 0;
  for (let influence = 0; influence < skinIndex.itemSize; influence++) {
    const joint = skinIndex.getComponent(vertex, influence);
    if (headJoints.includes(joint)) headWeight += skinWeight.getComponent(vertex, influence);
  }
  return headWeight;
}
