import { interpolateHands } from "../expression/expression.ts";
import { handFromController, type HandPose } from "../expression/hand.ts";
import { smoothstep } from "../math.ts";

const TRANSITION_S = 0.15;
const RELAXED_HAND = handFromController(0, 0);

/** Cross-fades one hand when its tracking starts or ends, which happens whenever it leaves a device's view. */
export class HandTransition {
  private isTracked?: boolean;
  private outputHand?: HandPose;
  private startHand = RELAXED_HAND;
  private elapsedS = Infinity;

  /** Advance by `elapsedS`, and return the hand to show. Without `trackedHand` and `idleHand`, it ends undefined. */
  update(elapsedS: number, trackedHand: HandPose | undefined, idleHand: HandPose | undefined): HandPose | undefined {
    const isTracked = trackedHand !== undefined;
    if (isTracked !== (this.isTracked ?? isTracked)) {
      this.startHand = this.outputHand ?? RELAXED_HAND;
      this.elapsedS = 0;
    }
    this.isTracked = isTracked;
    this.elapsedS += elapsedS;
    const hand = trackedHand ?? idleHand;
    const fraction = smoothstep(Math.min(this.elapsedS / TRANSITION_S, 1));
    this.outputHand = fraction < 1 ? interpolateHands(this.startHand, hand ?? RELAXED_HAND, fraction) : hand;
    return this.outputHand;
  }
}
