import type { Expression } from "../expression/expression.ts";
import { encodeExpression, hasExpressionChanged } from "../protocol/expressionCodec.ts";
import type { EncodedMessage } from "../protocol/messages.ts";
import { nowS, startTimer } from "../time.ts";

/** The times after the last change at which the state is sent again, so that a lost packet leaves no stale state. */
const REPEAT_DELAYS_S = [0.05, 0.15, 0.4];

/** Sends each changed expression, repeats the last one, and is then silent. */
export class ExpressionSender {
  private readonly send: (record: EncodedMessage) => void;
  private lastSent: Expression = { timeS: 0 };
  private latest = this.lastSent;
  private latestSubmitTimeS = 0;
  private timerCancellations: (() => void)[] = [];

  constructor(send: (record: EncodedMessage) => void) {
    this.send = send;
  }

  /** Send `expression` if it differs from the last one that was sent. The caller may reuse its arrays. */
  submit(expression: Expression): void {
    const hasChanged = hasExpressionChanged(this.lastSent, expression);
    this.latest = structuredClone(expression);
    this.latestSubmitTimeS = nowS();
    if (!hasChanged) return;
    this.sendExpression(this.latest);
    this.scheduleRepeats();
  }

  /** Send the current state on a new connection. It may be empty, if it was cleared while there was no connection. */
  resend(): void {
    if (this.latestSubmitTimeS > 0) this.scheduleRepeats();
  }

  /** Cancel the pending repeats. */
  close(): void {
    for (const cancelTimer of this.timerCancellations) cancelTimer();
  }

  private scheduleRepeats(): void {
    this.close();
    this.timerCancellations = REPEAT_DELAYS_S.map((delayS) => startTimer(delayS, () => this.repeatLatest()));
  }

  /** The time keeps the sample's capture latency, so that it is not later than that of the next sample. */
  private repeatLatest(): void {
    this.sendExpression({ ...this.latest, timeS: this.latest.timeS + nowS() - this.latestSubmitTimeS });
  }

  private sendExpression(expression: Expression): void {
    this.lastSent = expression;
    this.send(encodeExpression(expression));
  }
}
