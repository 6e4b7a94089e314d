"""Relays a client's hand, face and gaze records to its room."""

import math
import time

from egocast.errors import InputError
from egocast.protocol.expression_codec import read_capture_time_s, stamp_expression
from egocast_server.media.connection import Connection
from egocast_server.media.rate_limiter import RateLimiter
from egocast_server.session.expression_mixer import ExpressionMixer

MAX_EXPRESSIONS_PER_S = 240


class ExpressionHandler:
    """Handles the expression channel. The constructor registers it with `connection`, which then owns it."""

    def __init__(self, mixer: ExpressionMixer, connection: Connection) -> None:
        self._mixer = mixer
        self._clock_mapper = connection.clock_mapper
        self._rate_limiter = RateLimiter(MAX_EXPRESSIONS_PER_S, "expressions")
        self._last_time_s = -math.inf
        connection.receive_data(connection.peer.expression, self._handle_record)

    def _handle_record(self, record: bytes | str) -> None:
        if not isinstance(record, bytes):
            raise InputError("an expression message must be binary")
        now_s = time.monotonic()
        self._rate_limiter.acquire_permit(now_s)
        stamp_expression(record, member_id=0)  # An invalid record must not reach the clock mapper.
        client_now_s = now_s - (self._clock_mapper.measured_offset_s or 0)
        time_s = self._clock_mapper.convert_to_server_time(read_capture_time_s(record, client_now_s), now_s, id(self))
        if time_s > self._last_time_s:  # The channel is unordered.
            self._last_time_s = time_s
            self._mixer.submit_device_record(record, time_s)
