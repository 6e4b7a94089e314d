import { sampleUniform } from "../math.ts";

/** A listener keeps looking at a speaker for this long after they have stopped. */
const SPEAKER_HOLD_S = 3;
const MIN_GLANCE_S = 2;
const MAX_GLANCE_S = 5;

/** Selects whom one person looks at: a speaker if there is one, and otherwise each of the others at random. */
export class GazeTargetSelector<Target> {
  private target?: Target;
  private remainingDurationS = 0;

  /**
   * Advance by `elapsedS`, and return the target.
   *
   * @param self - The person who looks, who is never the target.
   * @param candidates - Everyone who can be looked at.
   * @param speakers - Those of `candidates` who are speaking.
   */
  update(elapsedS: number, self: Target, candidates: Target[], speakers: Target[]): Target | undefined {
    const isTargetSpeaking = this.target !== undefined && speakers.includes(this.target);
    const speaker = isTargetSpeaking ? this.target : speakers.find((candidate) => candidate !== self);
    this.remainingDurationS -= elapsedS;
    if (speaker !== undefined) {
      this.target = speaker;
      this.remainingDurationS = SPEAKER_HOLD_S;
    } else if (this.remainingDurationS <= 0 || this.target === undefined || !candidates.includes(this.target)) {
      const others = candidates.filter((candidate) => candidate !== self);
      this.target = others[Math.floor(sampleUniform(0, others.length))];
      this.remainingDurationS = sampleUniform(MIN_GLANCE_S, MAX_GLANCE_S);
    }
    return this.target;
  }
}
