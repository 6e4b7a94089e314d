"""An `UplinkController` on a simulated link, in virtual time."""

import heapq
import itertools
import math
import random

import numpy as np

from egocast import REFERENCE_RIG
from egocast.media.uplink_controller import UplinkController, VideoRequest
from egocast.protocol.transport_feedback import FEEDBACK_INTERVAL_S, TransportFeedback

FPS = 30
CAPTURE_REQUEST = VideoRequest(scale=1, tracking_scale=0.5, is_capturing=True)
TRACKING_REQUEST = VideoRequest(scale=0.5, tracking_scale=0.5, is_capturing=False)
_MAX_PAYLOAD_BYTES = 1160
_RTP_HEADER_BYTES = 34
_TRACKING_BYTES = 160
_KEYFRAME_SIZE_RATIO = 4


class SimulatedUplink:
    """Sends frames of about the target size, and tracking samples, through `bottleneck`. Nothing is retransmitted."""

    def __init__(self, bottleneck, request=CAPTURE_REQUEST, *, one_way_s=0.02, loss=0, jitter_s=0, tracking_hz=FPS):
        self.bottleneck = bottleneck
        self.one_way_s = one_way_s
        self.loss = loss
        self.controller = UplinkController(REFERENCE_RIG.cameras, FPS)
        self.controller.set_request(request)
        self.now_s = 0.0
        self.frame_delays_s = []  # Of the frames that arrived whole, since the start of the last `run_for`.
        self.keyframe_count = 0
        self._jitter_s = jitter_s
        self._scale = None
        self._random = random.Random(0)
        self._events = []
        self._event_ids = itertools.count()
        self._last_arrival_s = 0.0
        self._unreported_arrivals_s = {}
        self._base_sequence = 0
        self._repeat_action(1 / tracking_hz, self._send_tracking)
        self._repeat_action(1 / FPS, self._send_frame)

    def run_for(self, duration_s):
        """Advance the time, and return the frames per second, their delay's p95, and the offered load over capacity."""
        self.frame_delays_s.clear()
        self.bottleneck.offered_bits = 0
        end_s = self.now_s + duration_s
        while self._events[0][0] <= end_s:
            self.now_s, _, action = heapq.heappop(self._events)
            action()
        self.now_s = end_s
        delay_p95_s = np.percentile(self.frame_delays_s or [math.nan], 95)
        load = self.bottleneck.offered_bits / duration_s / self.bottleneck.bitrate
        return len(self.frame_delays_s) / duration_s, delay_p95_s, load

    def _schedule_action(self, time_s, action):
        heapq.heappush(self._events, (time_s, next(self._event_ids), action))

    def _repeat_action(self, interval_s, action):
        action()
        self._schedule_action(self.now_s + interval_s, lambda: self._repeat_action(interval_s, action))

    def _send_tracking(self):
        if self.controller.try_acquire_tracking_sample(self.now_s):
            self.bottleneck.transmit_datagram(_TRACKING_BYTES, self.now_s)

    def _send_frame(self):
        if self.controller.is_paused(self.now_s) or self.controller.is_over_budget(self.now_s):
            return
        scale, bitrate, _ = self.controller.get_video_target()
        is_keyframe = scale != self._scale
        self._scale = scale
        self.keyframe_count += is_keyframe
        size_ratio = _KEYFRAME_SIZE_RATIO if is_keyframe else self._random.uniform(0.7, 1.3)
        byte_count = round(size_ratio * bitrate / FPS / 8)
        self.controller.record_sent_frame(byte_count)
        arrivals_s = [
            self._send_packet(min(byte_count - offset, _MAX_PAYLOAD_BYTES))
            for offset in range(0, byte_count, _MAX_PAYLOAD_BYTES)
        ]
        if None not in arrivals_s:
            self.frame_delays_s.append(arrivals_s[-1] - self.now_s)

    def _send_packet(self, byte_count):
        sequence = self.controller.record_sent_packet(byte_count, self.now_s)
        delay_s = self.bottleneck.transmit_datagram(byte_count + _RTP_HEADER_BYTES, self.now_s)
        if delay_s is None or self._random.random() < self.loss:
            return None
        delay_s += self.one_way_s + self._jitter_s * self._random.expovariate()
        self._last_arrival_s = max(self._last_arrival_s, self.now_s + delay_s)
        self._schedule_action(self._last_arrival_s, lambda: self._receive_packet(sequence))
        return self._last_arrival_s

    def _receive_packet(self, sequence):
        if not self._unreported_arrivals_s:
            self._schedule_action(self.now_s + FEEDBACK_INTERVAL_S, self._send_feedback)
        self._unreported_arrivals_s[sequence] = self.now_s

    def _send_feedback(self):
        sequences = range(self._base_sequence, max(self._unreported_arrivals_s) + 1)
        feedback = TransportFeedback(sequences.start, [self._unreported_arrivals_s.get(item) for item in sequences])
        self._base_sequence = sequences.stop
        self._unreported_arrivals_s.clear()
        if self._random.random() >= self.loss:
            arrival_s = self.now_s + self.one_way_s
            self._schedule_action(arrival_s, lambda: self.controller.handle_feedback(feedback, self.now_s))
