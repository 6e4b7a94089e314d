"""A video frame between its receiver and its decoder."""

from typing import NamedTuple


class EncodedFrame(NamedTuple):
    """One frame of the track in which the cameras `camera_names` are stacked."""

    camera_names: tuple[str, ...]
    codec_name: str
    data: bytes
    capture_time_s: float
    arrival_s: float
    is_keyframe: bool
    is_damaged: bool
    """Packet loss has affected the frame, so a failure to decode it is not the sender's error."""
