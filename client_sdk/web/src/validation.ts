import { EgocastError } from "./errors.ts";

/** Return a copy of `values`, or throw "bad_input" with `description` unless it is `length` finite numbers. */
export function parseFiniteVector(values: ArrayLike<number>, length: number, description: string): number[] {
  const vector = Array.from(values ?? []);
  if (vector.length === length && vector.every(Number.isFinite)) return vector;
  throw new EgocastError("bad_input", `${description} must be ${length} finite numbers; got [${vector}]`);
}
