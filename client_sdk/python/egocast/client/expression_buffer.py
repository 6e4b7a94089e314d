"""The recent expressions of one participant. The TypeScript SDK implements the same algorithm."""

from bisect import bisect_right
from collections import deque

from egocast.expression.expression import Expression, interpolate_expressions

_MAX_EXPRESSION_COUNT = 64


class ExpressionBuffer:
    """Accepts late, duplicate and reordered expressions. One thread may add expressions while others read."""

    def __init__(self) -> None:
        """Create an empty buffer."""
        self._expressions: deque[Expression] = deque(maxlen=_MAX_EXPRESSION_COUNT)

    @property
    def latest(self) -> Expression | None:
        """The newest expression, without interpolation."""
        return self._expressions[-1] if self._expressions else None

    def add_expression(self, expression: Expression) -> bool:
        """Store `expression` if it is newer than all earlier ones, and return whether it was stored."""
        previous = self.latest
        if previous and expression.time_s <= previous.time_s:
            return False
        self._expressions.append(expression)
        return True

    def sample_expression(self, time_s: float) -> Expression | None:
        """Return the expression at the capture time `time_s`, or None if the buffer is empty."""
        expressions = self._expressions.copy()
        if not expressions:
            return None
        later_index = bisect_right(expressions, time_s, key=lambda expression: expression.time_s)
        if later_index == 0:
            return expressions[0]
        if later_index == len(expressions):
            return expressions[-1]
        return interpolate_expressions(expressions[later_index - 1], expressions[later_index], time_s)
