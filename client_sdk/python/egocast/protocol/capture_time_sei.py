"""A frame's capture time, carried inside H.264 as a user-data SEI."""

import re
from uuid import UUID

SEI_UUID = UUID("8f1c6e2a-5b47-4d93-a6e1-e90ca57d3b21").bytes
_SEI_NAL_HEADER = b"\0\0\0\1\6"
_USER_DATA_PAYLOAD_TYPE = b"\5"
_STOP_BIT = b"\x80"
_MICROSECONDS_PER_S = 1e6
_CAPTURE_TIME_PATTERN = re.compile(re.escape(SEI_UUID) + rb"(-?[0-9]{1,16})" + _STOP_BIT)


def insert_capture_time_sei(access_unit: bytes, capture_time_s: float) -> bytes:
    """Prepend an SEI with `capture_time_s` to an Annex B `access_unit`.

    The time is in decimal microseconds, which contain no zero byte and so need no emulation prevention.
    """
    payload = SEI_UUID + b"%d" % round(capture_time_s * _MICROSECONDS_PER_S)
    return _SEI_NAL_HEADER + _USER_DATA_PAYLOAD_TYPE + bytes([len(payload)]) + payload + _STOP_BIT + access_unit


def parse_capture_time_sei(access_unit: bytes) -> float | None:
    """Return the capture time in `access_unit`, in seconds, or None if it has none."""
    match = _CAPTURE_TIME_PATTERN.search(access_unit)
    return int(match[1]) / _MICROSECONDS_PER_S if match else None
