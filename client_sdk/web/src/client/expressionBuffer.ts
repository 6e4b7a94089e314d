import { interpolateExpressions, type Expression } from "../expression/expression.ts";

const MAX_HISTORY_LENGTH = 64;

/** One participant's recent expressions. The Python SDK's `ExpressionBuffer` has the same algorithm. */
export class ExpressionBuffer {
  private expressions: Expression[] = [];

  /** The newest expression, as it was received. */
  get latest(): Expression | undefined {
    return this.expressions.at(-1);
  }

  /** Add an expression. Returns false, and drops it, unless it is newer than `latest`. */
  addExpression(expression: Expression): boolean {
    if (this.latest && expression.timeS <= this.latest.timeS) return false;
    this.expressions.push(expression);
    if (this.expressions.length > MAX_HISTORY_LENGTH) this.expressions.shift();
    return true;
  }

  /** Return the expression at a capture time, or undefined if the buffer is empty. */
  sampleExpression(timeS: number): Expression | undefined {
    const index = this.expressions.findLastIndex((expression) => expression.timeS <= timeS);
    if (index < 0) return this.expressions.at(0);
    const later = this.expressions.at(index + 1);
    return later ? interpolateExpressions(this.expressions[index], later, timeS) : this.latest;
  }

  clear(): void {
    this.expressions = [];
  }
}
