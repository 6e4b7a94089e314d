"""Sending and receiving encoded video frames, bypassing aiortc's encoder, decoder and unbounded queues."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, cast

from aiortc import MediaStreamTrack, RTCRtpCodecParameters, RTCRtpReceiver, RTCRtpSender, jitterbuffer, rtcrtpreceiver
from aiortc.codecs import CODECS

from egocast.webrtc.peer import Peer

VIDEO_CLOCK_RATE_HZ = 90_000
FrameHandler = Callable[[str, bytes, float], None]
"""Receives the codec's name, a complete encoded frame, and its RTP time in seconds since the first frame."""

_BASELINE_PROFILE = "42e01f"
_MAIN_PROFILE = "4d001f"
_HIGH_PROFILE = "64001f"
_CONSTRAINED_HIGH_PROFILE = "640c1f"
_NACK_RETRY_INTERVAL_S = 0.06
_FEEDBACK_CHECK_INTERVAL_S = 0.02
_RETRANSMISSION_TIMEOUT_S = 0.2


def send_encoded_video(peer: Peer, track: MediaStreamTrack, on_keyframe_request: Callable[[], None]) -> RTCRtpSender:
    """Add a `track` that yields H.264 packets. `on_keyframe_request` is called when the receiver needs one."""
    transceiver = peer.connection.addTransceiver(track, "sendonly")
    codecs = RTCRtpSender.getCapabilities("video").codecs
    transceiver.setCodecPreferences(
        [
            codec
            for codec in codecs
            if codec.name == "rtx" or codec.parameters.get("profile-level-id") == _BASELINE_PROFILE
        ]
    )
    transceiver.sender._send_keyframe = on_keyframe_request  # type: ignore[method-assign]
    return transceiver.sender


class _DecoderQueue:
    """Replaces the queue of aiortc's decoder thread. `get` returns None, which ends that thread."""

    def __init__(self, on_frame: FrameHandler) -> None:
        self._on_frame = on_frame

    def put(self, task: tuple[RTCRtpCodecParameters, jitterbuffer.JitterFrame] | None) -> None:
        if task:
            codec, frame = task
            self._on_frame(codec.name.lower(), frame.data, frame.timestamp / VIDEO_CLOCK_RATE_HZ)

    def get(self) -> None:
        return None


def receive_encoded_frames(receiver: RTCRtpReceiver, on_frame: FrameHandler) -> Callable[[], None]:
    """Pass each frame to `on_frame`, on the event loop. Call before the connection starts.

    Returns:
        A thread-safe function that requests a keyframe, and drops frames until one arrives.
    """
    untyped_receiver = cast(Any, receiver)
    request_keyframe: Callable[[], None] = untyped_receiver._RTCRtpReceiver__decoder_error.set
    untyped_receiver._RTCRtpReceiver__decoder_queue = _DecoderQueue(on_frame)
    return request_keyframe


def get_packet_counts(receiver: RTCRtpReceiver) -> tuple[int, int]:
    """Return the total number of packets received, and the number lost before retransmission."""
    untyped_receiver = cast(Any, receiver)
    rtx_ssrcs = untyped_receiver._RTCRtpReceiver__rtx_ssrc
    streams = untyped_receiver._RTCRtpReceiver__remote_streams
    media_streams = [stream for ssrc, stream in streams.items() if ssrc not in rtx_ssrcs]
    received_count = sum(stream.packets_received for stream in media_streams)
    lost_count = sum(stream.packets_lost for stream in media_streams)
    return received_count, lost_count


@cache
def tune_process_for_receiving() -> None:
    """Change aiortc's process-wide settings for a server.

    It shortens the timeouts for lost packets, accepts the Main and High H.264 profiles, and restricts audio to Opus.
    """
    rtcrtpreceiver.NACK_RETRY_INTERVAL = _NACK_RETRY_INTERVAL_S
    rtcrtpreceiver.FEEDBACK_CHECK_INTERVAL = _FEEDBACK_CHECK_INTERVAL_S
    for module in (rtcrtpreceiver, jitterbuffer):
        cast(Any, module).MAX_VIDEO_WAIT = round(_RETRANSMISSION_TIMEOUT_S * VIDEO_CLOCK_RATE_HZ)
    CODECS["audio"] = [codec for codec in CODECS["audio"] if codec.name == "opus"]
    codecs = CODECS["video"]
    baseline = next(codec for codec in codecs if codec.parameters.get("profile-level-id") == _BASELINE_PROFILE)
    for profile in (_MAIN_PROFILE, _HIGH_PROFILE, _CONSTRAINED_HIGH_PROFILE):
        parameters = {**baseline.parameters, "profile-level-id": profile}
        unused_payload_type = max(codec.payloadType or 0 for codec in codecs) + 1
        codecs.append(replace(baseline, payloadType=unused_payload_type, parameters=parameters))
