import { computeSmoothingFactor, lerp } from "../math.ts";

/** A critically damped low-pass filter of a vector. Its output starts and stops smoothly, at any frame rate. */
export class SecondOrderFilter {
  readonly output: number[];
  private readonly firstStage: number[];
  private readonly timeConstantS: number;

  constructor(initialValues: number[], timeConstantS: number) {
    this.output = [...initialValues];
    this.firstStage = [...initialValues];
    this.timeConstantS = timeConstantS;
  }

  /** Advance by `elapsedS` toward `input`, and return `output`. */
  update(input: number[], elapsedS: number): number[] {
    const smoothingFactor = computeSmoothingFactor(elapsedS, this.timeConstantS);
    for (let index = 0; index < input.length; index++) {
      this.firstStage[index] = lerp(this.firstStage[index], input[index], smoothingFactor);
      this.output[index] = lerp(this.output[index], this.firstStage[index], smoothingFactor);
    }
    return this.output;
  }
}
