"""Carries pickled values over a stream socket between two processes of one node."""

import pickle
import struct
from typing import Any

RECEIVE_BYTES = 120 << 10  # Below glibc's threshold for allocating with mmap.
_LENGTH = struct.Struct("=I")


def encode_value(value: object) -> bytes:
    """Return `value`, pickled and prefixed with its length."""
    data = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    return _LENGTH.pack(len(data)) + data


class ValueDecoder:
    """Reassembles the results of `encode_value` from a byte stream."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def decode_values(self, data: bytes) -> list[Any]:
        """Append `data` to the stream, and return the values that it completes."""
        buffer = self._buffer
        buffer += data
        values = []
        while len(buffer) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(buffer)[0]
            if len(buffer) < end:
                break
            values.append(pickle.loads(buffer[_LENGTH.size : end]))
            del buffer[:end]
        return values
