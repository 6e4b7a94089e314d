"""Estimates the video bitrate that the uplink carries, from the queuing delay and the loss in the server's feedback.

It is a state machine without a clock or a socket. Bitrates are in bits of RTP payload per second. Packet headers,
tracking and voice are not counted: they reduce the rate at which video is delivered, and so the estimate.
"""

import math
from collections import deque
from typing import NamedTuple

from egocast.protocol.transport_feedback import FEEDBACK_INTERVAL_S, SEQUENCE_MODULUS, TransportFeedback

MIN_BITRATE = 20_000
INITIAL_BITRATE = 400_000

# Detection of congestion.
_MIN_DELAY_THRESHOLD_S = 0.025
_JITTER_FACTOR = 2.5
_JITTER_SMOOTHING = 1 / 48
_MAX_JITTER_SAMPLE_S = 0.05
_MIN_BURST_GAP_S = 0.005
_MIN_DELAY_GROWTH_S = 0.005
_QUEUE_DELAY_WINDOW_S = 0.1
_BASE_DELAY_WINDOW_S = 10.0
_LOSS_WINDOW_S = 2.0
_MAX_LOSS = 0.1
_MIN_LOST_COUNT = 10
_MIN_OVERFLOW_COUNT = 2
_RATE_WINDOW_S = 0.3
_MIN_RATE_PACKET_COUNT = 4

# Response to congestion.
_TARGET_UTILIZATION = 0.85
_MIN_DECREASE_FACTOR = 0.6
_DRAIN_TIME_S = 0.5
_DRAIN_PHASE_S = 1.5
_MAX_DRAIN_FRACTION = 0.5

# The relative growth per second rises with the square of the time since the last congestion. It is therefore slow
# near the last known capacity, and fast once that capacity has proved to be outdated.
_MIN_GROWTH_PER_S = 0.03
_GROWTH_PER_S3 = 0.015
_MAX_GROWTH_PER_S = 1.7
_MAX_GROWTH_STEP_S = 0.2
_RECOVERY_HOLD_S = 5.0

# The limit on unacknowledged packets.
_ROUND_TRIP_WINDOW_S = 30.0
_INITIAL_ROUND_TRIP_S = 0.2
_MAX_UNACKNOWLEDGED_S = 0.2 + FEEDBACK_INTERVAL_S
_MAX_IN_FLIGHT_COUNT = 8192


class _SentPacket(NamedTuple):
    sequence: int
    sent_s: float
    bit_count: int


class _Delivery(NamedTuple):
    sent_s: float
    arrival_s: float
    bit_count: int

    @property
    def delay_s(self) -> float:
        """The one-way delay, plus the offset between the two clocks."""
        return self.arrival_s - self.sent_s


class _WindowedMinimum:
    """The minimum of the values that were added in the last `window_s`."""

    def __init__(self, window_s: float) -> None:
        self._window_s = window_s
        self._candidates = deque[tuple[float, float]]()  # Times and values, both ascending.

    def add_value(self, time_s: float, value: float) -> float:
        """Add `value`, and return the minimum."""
        while self._candidates and self._candidates[-1][1] >= value:
            self._candidates.pop()
        self._candidates.append((time_s, value))
        while self._candidates[0][0] < time_s - self._window_s:
            self._candidates.popleft()
        return self._candidates[0][1]


class BandwidthEstimator:
    """Lowers the estimate to the delivered rate under congestion, and otherwise raises it up to `max_bitrate`.

    Attributes:
        max_bitrate: The bitrate that the sender can use. The caller may change it at any time.
        queue_delay_s: The one-way delay above its recent minimum.
        round_trip_s: The shortest recent round trip.
        congested_since_s: When the link first limited the bitrate, or None if it does not limit it now.
        last_congestion_s: When the feedback last showed congestion.
    """

    def __init__(self, max_bitrate: float) -> None:
        """Start at `INITIAL_BITRATE`."""
        self.max_bitrate = max_bitrate
        self.queue_delay_s = 0.0
        self.round_trip_s = _INITIAL_ROUND_TRIP_S
        self.congested_since_s: float | None = None
        self.last_congestion_s = -math.inf

        self._estimate: float = INITIAL_BITRATE
        self._last_feedback_s = -math.inf
        self._next_sequence = 0
        self._in_flight = deque[_SentPacket](maxlen=_MAX_IN_FLIGHT_COUNT)

        self._base_delay = _WindowedMinimum(_BASE_DELAY_WINDOW_S)
        self._recent_delay = _WindowedMinimum(_QUEUE_DELAY_WINDOW_S)
        self._round_trip = _WindowedMinimum(_ROUND_TRIP_WINDOW_S)
        self._deliveries = deque[_Delivery]()
        self._burst_delay_s: float | None = None  # Of the first packet of the last frame.
        self._jitter_s = 0.0
        self._loss_reports = deque[tuple[float, int, int]]()  # Feedback times, lost counts and packet counts.
        self._last_loss_decrease_s = -math.inf

    @property
    def estimated_bitrate(self) -> float:
        """The bitrate that the link can sustain, up to `max_bitrate`."""
        return min(self._estimate, self.max_bitrate)

    @property
    def target_bitrate(self) -> float:
        """The bitrate to send now. It is below the estimate while a queue has to drain."""
        # After congestion, the queue drains completely. A remainder would become part of the base delay.
        is_draining = self._last_feedback_s - self.last_congestion_s < _DRAIN_PHASE_S
        excess_delay_s = max(self.queue_delay_s - (0 if is_draining else self._delay_threshold_s), 0)
        drain_fraction = min(excess_delay_s / _DRAIN_TIME_S, _MAX_DRAIN_FRACTION)
        return min(max(self._estimate * (1 - drain_fraction), MIN_BITRATE), self.max_bitrate)

    @property
    def loss(self) -> float:
        """The fraction of recent packets that were lost."""
        lost_count, packet_count = self._count_losses(-math.inf)
        return lost_count / max(packet_count, 1)

    def is_feedback_overdue(self, now_s: float) -> bool:
        """Return whether a packet is unacknowledged for so long that the link must be down, or its queue long."""
        return bool(self._in_flight) and now_s - self._in_flight[0].sent_s > self.round_trip_s + _MAX_UNACKNOWLEDGED_S

    def record_sent_packet(self, byte_count: int, now_s: float) -> int:
        """Record a packet with a payload of `byte_count` bytes, and return its transport-wide sequence number."""
        sequence = self._next_sequence
        self._next_sequence = (sequence + 1) % SEQUENCE_MODULUS
        self._in_flight.append(_SentPacket(sequence, now_s, 8 * byte_count))
        return sequence

    def handle_feedback(self, feedback: TransportFeedback, now_s: float) -> None:
        """Update the estimate from `feedback`, which arrived at `now_s`."""
        if not self._acknowledge_packets(feedback, now_s):
            return
        has_new_loss = None in feedback.arrivals_s
        step_s = min(now_s - self._last_feedback_s, _MAX_GROWTH_STEP_S)
        self._last_feedback_s = now_s
        lost_count, packet_count = self._count_losses(self._last_loss_decrease_s + self.round_trip_s)
        # A shallow queue overflows before its delay reaches the threshold. Without a queue, loss is usually random.
        has_overflow = lost_count >= _MIN_OVERFLOW_COUNT and self.queue_delay_s > self._delay_threshold_s / 3
        if (has_overflow and has_new_loss) or lost_count >= max(_MIN_LOST_COUNT, _MAX_LOSS * packet_count):
            self._last_loss_decrease_s = now_s
            self._decrease_estimate(now_s)
        elif self.queue_delay_s <= self._delay_threshold_s:
            self._increase_estimate(now_s, step_s)
        elif self._deliveries[-1].delay_s - self._deliveries[0].delay_s > _MIN_DELAY_GROWTH_S + self._jitter_s:
            # A delay that does not grow may be a longer route, or another flow's queue. Sending less would not help.
            self._decrease_estimate(now_s)

    @property
    def _delay_threshold_s(self) -> float:
        return _MIN_DELAY_THRESHOLD_S + _JITTER_FACTOR * self._jitter_s

    def _acknowledge_packets(self, feedback: TransportFeedback, now_s: float) -> bool:
        """Remove the packets up to the last one in `feedback`, and return whether any of them was received."""
        lost_count = 0
        received_count = 0
        while self._in_flight:
            index = (self._in_flight[0].sequence - feedback.base_sequence) % SEQUENCE_MODULUS
            if len(feedback.arrivals_s) <= index < SEQUENCE_MODULUS // 2:
                break
            packet = self._in_flight.popleft()
            if index >= len(feedback.arrivals_s):  # The feedback about this earlier packet was lost.
                continue
            if (arrival_s := feedback.arrivals_s[index]) is None:
                lost_count += 1
            else:
                received_count += 1
                self._record_arrival(packet, arrival_s, now_s)
        self._loss_reports.append((now_s, lost_count, lost_count + received_count))
        while self._loss_reports[0][0] < now_s - _LOSS_WINDOW_S:
            self._loss_reports.popleft()
        return received_count > 0

    def _record_arrival(self, packet: _SentPacket, arrival_s: float, now_s: float) -> None:
        # The offset between the two clocks cancels. The minimum over recent packets excludes jitter, and the queue
        # that the packets of one frame form among themselves.
        delay_s = arrival_s - packet.sent_s
        self.queue_delay_s = self._recent_delay.add_value(now_s, delay_s) - self._base_delay.add_value(now_s, delay_s)
        self.round_trip_s = self._round_trip.add_value(now_s, now_s - packet.sent_s)
        deliveries = self._deliveries
        if deliveries and arrival_s < deliveries[-1].arrival_s - _RATE_WINDOW_S:  # The feedback's clock has wrapped.
            deliveries.clear()
        if not deliveries or packet.sent_s - deliveries[-1].sent_s > _MIN_BURST_GAP_S:
            self._update_jitter(delay_s)
        deliveries.append(_Delivery(packet.sent_s, arrival_s, packet.bit_count))
        while len(deliveries) > _MIN_RATE_PACKET_COUNT and deliveries[0].arrival_s < arrival_s - _RATE_WINDOW_S:
            deliveries.popleft()

    def _update_jitter(self, burst_delay_s: float) -> None:
        if self._burst_delay_s is not None:
            variation_s = min(abs(burst_delay_s - self._burst_delay_s), _MAX_JITTER_SAMPLE_S)
            self._jitter_s += _JITTER_SMOOTHING * (variation_s - self._jitter_s)
        self._burst_delay_s = burst_delay_s

    def _count_losses(self, since_s: float) -> tuple[int, int]:
        """Return the numbers of lost packets and of all packets in the recent feedback after `since_s`."""
        reports = [report for report in self._loss_reports if report[0] > since_s]
        return sum(lost_count for _, lost_count, _ in reports), sum(packet_count for *_, packet_count in reports)

    def _compute_delivered_bitrate(self) -> float:
        first_delivery, *later_deliveries = self._deliveries
        duration_s = self._deliveries[-1].arrival_s - first_delivery.arrival_s
        return sum(delivery.bit_count for delivery in later_deliveries) / duration_s if duration_s > 0 else math.inf

    def _decrease_estimate(self, now_s: float) -> None:
        if self.congested_since_s is None:
            self.congested_since_s = now_s
        self.last_congestion_s = now_s
        estimate = self.estimated_bitrate
        sustainable_bitrate = _TARGET_UTILIZATION * self._compute_delivered_bitrate()
        self._estimate = max(min(estimate, sustainable_bitrate), _MIN_DECREASE_FACTOR * estimate, MIN_BITRATE)

    def _increase_estimate(self, now_s: float, step_s: float) -> None:
        uncongested_s = now_s - self.last_congestion_s
        growth_per_s = min(_MIN_GROWTH_PER_S + _GROWTH_PER_S3 * uncongested_s**2, _MAX_GROWTH_PER_S)
        self._estimate = min(self._estimate * math.exp(growth_per_s * step_s), self.max_bitrate)
        if self._estimate == self.max_bitrate and uncongested_s > _RECOVERY_HOLD_S:
            self.congested_since_s = None
