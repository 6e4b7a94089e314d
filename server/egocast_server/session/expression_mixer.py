"""Merges the fingers that the server estimates with the face and gaze that a device sends."""

import math
import time
from collections.abc import Callable
from dataclasses import replace

from egocast.client.expression_sender import ExpressionSender
from egocast.expression.expression import Expression
from egocast.protocol.expression_codec import (
    decode_expression_parts,
    has_hands,
    read_capture_time_s,
    stamp_expression,
)
from egocast.protocol.pose_codec import TICKS_PER_S

_DEVICE_HANDS_HOLD_S = 30.0
"""A device loses a hand often. Each change to the camera's fingers and back would resize the video."""


class ExpressionMixer:
    """The source of one member's records, each of which is the member's whole state. It runs on the event loop.

    Args:
        publish: Receives each record, with a time on the server's clock and the member id 0.
        clock: The server's clock.
    """

    def __init__(self, publish: Callable[[bytes], None], clock: Callable[[], float] = time.monotonic) -> None:
        self._publish = publish
        self._clock = clock
        self._sender = ExpressionSender(self._publish_merged_record, clock)
        self._device_record: bytes | None = None
        self._device_hands_until_s = -math.inf
        self._camera_hands: Expression | None = None  # None while the device's records pass through unchanged.
        self._last_time_s = -math.inf

    @property
    def has_device_hands(self) -> bool:
        """Whether the device sends a hand, or did so recently. The camera's fingers are then ignored."""
        return self._clock() < self._device_hands_until_s

    def submit_device_record(self, record: bytes, time_s: float) -> None:
        """Publish a valid `record` that was captured at `time_s`, with the camera's hands if there are any."""
        self._device_record = record
        if has_hands(record):
            self._device_hands_until_s = math.inf
            self._stop_merging()
        else:
            self._device_hands_until_s = min(self._device_hands_until_s, self._clock() + _DEVICE_HANDS_HOLD_S)
        if self._camera_hands is None:
            self._publish_record(record, time_s)
        else:
            self._submit_merged_state(self._camera_hands, time_s)

    def submit_camera_hands(self, expression: Expression) -> None:
        """Publish the hands of `expression` if they have changed, with the device's face and gaze."""
        if self.has_device_hands or (self._camera_hands is None and expression.is_empty):
            return
        self._camera_hands = expression
        self._submit_merged_state(expression, expression.time_s)

    def close(self) -> None:
        """Cancel the pending repeats."""
        self._sender.close()

    def _stop_merging(self) -> None:
        if self._camera_hands is not None:
            self._camera_hands = None
            self._sender.close()
            self._sender = ExpressionSender(self._publish_merged_record, self._clock)

    def _submit_merged_state(self, hands: Expression, time_s: float) -> None:
        device = decode_expression_parts(self._device_record, time_s) if self._device_record else Expression(time_s)
        self._sender.submit(replace(device, left_hand=hands.left_hand, right_hand=hands.right_hand))

    def _publish_merged_record(self, record: bytes) -> None:
        self._publish_record(record, read_capture_time_s(record, self._clock()))

    def _publish_record(self, record: bytes, time_s: float) -> None:
        # Video arrives later than a device's face, and receivers drop a record that is not newer than the last one.
        self._last_time_s = max(time_s, self._last_time_s + 2 / TICKS_PER_S)
        self._publish(stamp_expression(record, 0, time_s=self._last_time_s))
