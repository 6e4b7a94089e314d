"""The RTCP feedback packet of transport-wide congestion control (draft-holmer-rmcat-transport-wide-cc-extensions-01).

The receiver reports when each RTP packet arrived, and the sender derives the link's delay and loss from that.
"""

import struct
from collections.abc import Sequence
from typing import NamedTuple

EXTENSION_URI = "http://www.ietf.org/id/draft-holmer-rmcat-transport-wide-cc-extensions-01"
FEEDBACK_TYPE = "transport-cc"
FEEDBACK_INTERVAL_S = 0.05
"""The server reports each packet at most this long after its arrival."""
SEQUENCE_MODULUS = 1 << 16

_PACKET_PREFIX = bytes([0x80 | 15, 205])  # RTP version 2, format 15, transport-layer feedback.
_HEADER = struct.Struct("!2sHIIHHI")
_WORD_BYTES = 4
_TICKS_PER_S = 4000
_TICKS_PER_REFERENCE_UNIT = 256
_REFERENCE_MODULUS = 1 << 24
_FEEDBACK_COUNT_BITS = 8
_NOT_RECEIVED, _SMALL_DELTA, _LARGE_DELTA = range(3)
_DELTA_FORMATS = {_SMALL_DELTA: struct.Struct("!B"), _LARGE_DELTA: struct.Struct("!h")}
_MAX_SMALL_DELTA = 0xFF
_MAX_LARGE_DELTA = 0x7FFF
_TWO_BIT_VECTOR_FLAGS = 0xC000
_SYMBOL_SHIFTS = range(12, -1, -2)
_SYMBOL_MASK = 0b11


class TransportFeedback(NamedTuple):
    """The fate of consecutive packets.

    Attributes:
        base_sequence: The transport-wide sequence number of the first packet.
        arrivals_s: Each packet's arrival time on the receiver's clock, or None if it has not arrived.
    """

    base_sequence: int
    arrivals_s: Sequence[float | None]


def encode_feedback(feedback: TransportFeedback, media_ssrc: int, feedback_index: int) -> bytes:
    """Encode `feedback`, in which at least one packet has arrived, as the RTCP packet number `feedback_index`."""
    first_arrival_s = next(arrival_s for arrival_s in feedback.arrivals_s if arrival_s is not None)
    reference_time = round(first_arrival_s * _TICKS_PER_S) // _TICKS_PER_REFERENCE_UNIT
    ticks = reference_time * _TICKS_PER_REFERENCE_UNIT
    symbols = []
    deltas = b""
    for arrival_s in feedback.arrivals_s:
        if arrival_s is None:
            symbols.append(_NOT_RECEIVED)
            continue
        delta = min(max(round(arrival_s * _TICKS_PER_S) - ticks, -_MAX_LARGE_DELTA), _MAX_LARGE_DELTA)
        ticks += delta
        symbol = _SMALL_DELTA if 0 <= delta <= _MAX_SMALL_DELTA else _LARGE_DELTA
        symbols.append(symbol)
        deltas += _DELTA_FORMATS[symbol].pack(delta)

    body = b""
    for start in range(0, len(symbols), len(_SYMBOL_SHIFTS)):
        chunk_symbols = zip(symbols[start : start + len(_SYMBOL_SHIFTS)], _SYMBOL_SHIFTS, strict=False)
        body += struct.pack("!H", _TWO_BIT_VECTOR_FLAGS | sum(symbol << shift for symbol, shift in chunk_symbols))
    body += deltas
    body += bytes(-len(body) % _WORD_BYTES)
    word_count = (_HEADER.size + len(body)) // _WORD_BYTES - 1
    feedback_count = feedback_index % (1 << _FEEDBACK_COUNT_BITS)
    time_and_count = (reference_time % _REFERENCE_MODULUS) << _FEEDBACK_COUNT_BITS | feedback_count
    base_sequence = feedback.base_sequence % SEQUENCE_MODULUS
    return _HEADER.pack(_PACKET_PREFIX, word_count, 1, media_ssrc, base_sequence, len(symbols), time_and_count) + body


def decode_feedback(packet: bytes) -> TransportFeedback | None:
    """Decode a result of `encode_feedback`. Return None for any other RTCP packet, and for a truncated one."""
    if not packet.startswith(_PACKET_PREFIX):
        return None
    try:
        *_, base_sequence, packet_count, time_and_count = _HEADER.unpack_from(packet)
        chunk_format = struct.Struct(f"!{-(-packet_count // len(_SYMBOL_SHIFTS))}H")
        chunks = chunk_format.unpack_from(packet, _HEADER.size)
        if any(chunk < _TWO_BIT_VECTOR_FLAGS for chunk in chunks):
            return None
        symbols = [chunk >> shift & _SYMBOL_MASK for chunk in chunks for shift in _SYMBOL_SHIFTS]
        offset = _HEADER.size + chunk_format.size
        ticks = (time_and_count >> _FEEDBACK_COUNT_BITS) * _TICKS_PER_REFERENCE_UNIT
        arrivals_s: list[float | None] = []
        for symbol in symbols[:packet_count]:
            if delta_format := _DELTA_FORMATS.get(symbol):
                ticks += delta_format.unpack_from(packet, offset)[0]
                offset += delta_format.size
            arrivals_s.append(ticks / _TICKS_PER_S if delta_format else None)
    except struct.error:
        return None
    return TransportFeedback(base_sequence, arrivals_s)
