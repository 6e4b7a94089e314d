"""Validates an SDP offer, and creates the answer."""

import ipaddress
from dataclasses import dataclass

from aiortc import RTCRtpReceiver, RTCRtpTransceiver, RTCSessionDescription
from aiortc.sdp import MediaDescription, SessionDescription, SsrcDescription

from egocast.devices.rig import Camera
from egocast.errors import InputError
from egocast.protocol.messages import VOICE_SLOT_COUNT
from egocast.protocol.transport_feedback import FEEDBACK_TYPE
from egocast.webrtc.encoded_audio import OpusRtpSender
from egocast.webrtc.peer import Peer
from egocast_server.media.feedback_reporter import FeedbackReporter, accept_transport_feedback
from egocast_server.session.join_request import JoinRequest

type VideoTrack = tuple[RTCRtpReceiver, dict[str, Camera]]
"""The receiver of an incoming video track, and the cameras that the track carries."""

# Without the bitrates, aiortc's REMB makes Chromium fall to 50 kbit/s and reduce the resolution.
_CODEC_PARAMETERS = {
    "video": {"x-google-min-bitrate": 500, "x-google-start-bitrate": 1500},
    "audio": {"useinbandfec": 1},
}
_TRANSPORT_FEEDBACK_PARAMETERS = {"x-google-start-bitrate": 800}
_MAX_MEDIA_SECTIONS = 3 + VOICE_SLOT_COUNT  # One data section, two video sections, and the audio sections.
_MAX_SENT_MESSAGE_BYTES = 4096
_MAX_QUOTED_ERROR_CHARACTERS = 200
_DISCARD_PORT = 9


@dataclass(frozen=True)
class NegotiationResult:
    """The SDP answer, and the media that it accepts."""

    answer: str
    video_tracks: list[VideoTrack]
    microphone: RTCRtpReceiver | None
    audio_senders: list[OpusRtpSender]
    """One for each voice slot, or none if the client receives no audio."""


async def negotiate_session(peer: Peer, request: JoinRequest, local_address: str | None) -> NegotiationResult:
    """Apply the offer in `request` to a new peer.

    Args:
        peer: A peer that is attached to the UDP port, and has no description yet.
        request: The offer, and the rig that its video must match.
        local_address: The server's IP address that the HTTP request arrived at, if it is known.

    Raises:
        InputError: The offer is malformed, or its media does not match the request.
    """
    connection = peer.connection
    try:
        offer = SessionDescription.parse(request.offer)
        _normalize_offer(offer)
        _validate_media_sections(offer, request.whip)
        await connection.setRemoteDescription(RTCSessionDescription(str(offer), "offer"))
    except Exception as error:  # aiortc raises many exception types for malformed SDP.
        detail = str(error)[:_MAX_QUOTED_ERROR_CHARACTERS] or type(error).__name__
        raise InputError(f"the offer is malformed: {detail}") from None

    transceivers = connection.getTransceivers()
    video_tracks = _negotiate_video(transceivers, request.rig.cameras if request.rig else {})
    _negotiate_feedback(peer, offer)
    receiving_mids = {
        media.rtp.muxId for media in offer.media if request.watch and media.direction in ("sendrecv", "recvonly")
    }
    microphone, audio_senders = _negotiate_audio(transceivers, receiving_mids)
    await connection.setLocalDescription()
    answer = _patch_answer(connection.localDescription.sdp, local_address)
    return NegotiationResult(answer, video_tracks, microphone, audio_senders)


def _negotiate_video(transceivers: list[RTCRtpTransceiver], cameras: dict[str, Camera]) -> list[VideoTrack]:
    video_transceivers = [transceiver for transceiver in transceivers if transceiver.kind == "video"]
    if any(transceiver.stopped for transceiver in video_transceivers):
        raise InputError(
            "the offer's video has no codec that the server decodes: "
            "VP8, or H.264 Baseline, Main or High in 8-bit 4:2:0 with packetization mode 1"
        )
    receivers = [transceiver.receiver for transceiver in video_transceivers if transceiver.receiver.track]
    if len(receivers) == len(cameras):
        return [(receiver, {name: cameras[name]}) for receiver, name in zip(receivers, cameras, strict=True)]
    if len(receivers) == 1 and cameras:
        return [(receivers[0], cameras)]
    raise InputError(
        f"the offer sends {len(receivers)} video tracks for {len(cameras)} cameras; "
        "send the rig's cameras stacked in one track, or one track each"
    )


def _negotiate_feedback(peer: Peer, offer: SessionDescription) -> None:
    """Send transport-cc if the offer's video asks for it. Otherwise, aiortc sends REMB if the offer asks for that."""
    video_by_mid = {media.rtp.muxId: media for media in offer.media if media.kind == "video"}
    results = [
        accept_transport_feedback(transceiver, video_by_mid[transceiver.mid])
        for transceiver in peer.connection.getTransceivers()
        if transceiver.mid in video_by_mid
    ]
    if any(results):
        FeedbackReporter(peer)


def _negotiate_audio(
    transceivers: list[RTCRtpTransceiver], receiving_mids: set[str]
) -> tuple[RTCRtpReceiver | None, list[OpusRtpSender]]:
    """Accept the first audio track that the client sends, and send on the sections in `receiving_mids`."""
    microphone = None
    audio_senders = []
    for transceiver in transceivers:
        if transceiver.kind != "audio" or transceiver.stopped:
            continue
        is_slot = transceiver.mid in receiving_mids
        if is_slot:
            audio_senders.append(OpusRtpSender(transceiver.sender))
        if microphone is None and transceiver.receiver.track:
            microphone = transceiver.receiver
            transceiver.direction = "sendrecv" if is_slot else "recvonly"
        else:
            transceiver.direction = "sendonly" if is_slot else "inactive"
    if len(audio_senders) not in (0, VOICE_SLOT_COUNT):
        raise InputError(
            f"the offer receives {len(audio_senders)} audio tracks; to hear the room it needs {VOICE_SLOT_COUNT}"
        )
    return microphone, audio_senders


def _validate_media_sections(offer: SessionDescription, is_whip: bool) -> None:
    kinds = [media.kind for media in offer.media]
    if is_whip and (kinds.count("video") != 1 or kinds.count("audio") > 1 or "application" in kinds):
        raise ValueError("WHIP takes one video section, with the cameras stacked, and at most one for audio")
    if not is_whip and kinds.count("application") != 1:
        raise ValueError("it must have one data channel section")
    if len(kinds) > _MAX_MEDIA_SECTIONS or not set(kinds) <= {"application", "video", "audio"}:
        raise ValueError(f"it may have only data, video and audio sections, and {_MAX_MEDIA_SECTIONS} at most")
    sections = _list_enabled_sections(offer)
    if len(sections) > 1 and set(_list_bundled_mids(offer)) != {media.rtp.muxId for media in sections}:
        raise ValueError("all of its sections must be in one BUNDLE group")
    for media in sections:
        if not (media.dtls and media.dtls.fingerprints):
            raise ValueError("the first section of its BUNDLE group needs a DTLS fingerprint and a setup attribute")
        if media.kind == "application":
            _validate_data_section(media)


def _validate_data_section(media: MediaDescription) -> None:
    if media.sctp_port is None:
        raise ValueError("its data channel section needs an sctp-port")
    if media.sctpCapabilities and 0 < media.sctpCapabilities.maxMessageSize < _MAX_SENT_MESSAGE_BYTES:
        raise ValueError(f"its max-message-size must be at least {_MAX_SENT_MESSAGE_BYTES}")


def _list_bundled_mids(offer: SessionDescription) -> list[str]:
    return [str(mid) for group in offer.group if group.semantic == "BUNDLE" for mid in group.items]


def _list_enabled_sections(offer: SessionDescription) -> list[MediaDescription]:
    """Port 0 disables a media section, unless the section is bundle-only (RFC 9143 §6)."""
    return [media for media in offer.media if media.port or media.bundle_only or media.kind == "application"]


def _normalize_offer(offer: SessionDescription) -> None:
    """Make explicit in `offer` the defaults that aiortc does not apply."""
    sections_by_mid = {media.rtp.muxId: media for media in _list_enabled_sections(offer)}
    # FFmpeg 8 lists an audio section in its BUNDLE group even when it has none.
    for group in offer.group:
        group.items = [mid for mid in group.items if str(mid) in sections_by_mid]
    offer.group = [group for group in offer.group if group.items]

    bundled_sections = [sections_by_mid[mid] for mid in _list_bundled_mids(offer)]
    for media in bundled_sections[1:]:
        # The first section of the group describes the transport of all (RFC 9143 §7.1.3).
        media.ice = bundled_sections[0].ice
        media.dtls = bundled_sections[0].dtls
        media.rtcp_mux = media.kind != "application"

    for media in offer.media:
        if media.kind != "application" and media.direction is None:
            media.direction = "sendrecv"  # RFC 8866 §6.7.
        if media.rtcp_mux and media.rtcp_port is None:
            media.rtcp_port = _DISCARD_PORT  # aiortc writes `a=rtcp-mux` only together with `a=rtcp`.
        _declare_grouped_ssrcs(media)


def _declare_grouped_ssrcs(media: MediaDescription) -> None:
    """FFmpeg names its retransmission SSRC only in `a=ssrc-group`, and aiortc then discards the retransmissions."""
    grouped_ssrcs = {int(ssrc) for group in media.ssrc_group if group.semantic == "FID" for ssrc in group.items}
    if media.ssrc:
        undeclared_ssrcs = grouped_ssrcs - {description.ssrc for description in media.ssrc}
        media.ssrc += [SsrcDescription(ssrc, cname=media.ssrc[0].cname) for ssrc in sorted(undeclared_ssrcs)]


def _rank_candidate(candidate_address: str, local_address: str | None) -> int:
    """Return 0 for `local_address` itself, 1 for another address of its family, and 2 for the other family.

    Behind NAT no candidate equals `local_address`, but its family is known to work. If it is unknown, IPv4 is assumed.
    """
    candidate_ip = ipaddress.ip_address(candidate_address)
    local_ip = ipaddress.ip_address(local_address or "0.0.0.0")
    if isinstance(local_ip, ipaddress.IPv6Address) and local_ip.ipv4_mapped:
        local_ip = local_ip.ipv4_mapped
    if candidate_ip == local_ip:
        return 0
    return 1 if candidate_ip.version == local_ip.version else 2


def _patch_answer(answer_sdp: str, local_address: str | None) -> str:
    """Declare ICE-lite, add `_CODEC_PARAMETERS`, and order the candidates: FFmpeg tries only the first."""
    answer = SessionDescription.parse(answer_sdp)
    for media in answer.media:
        if media.ice:
            media.ice.iceLite = True
        media.ice_candidates.sort(key=lambda candidate: _rank_candidate(candidate.ip, local_address))
        for codec in media.rtp.codecs:
            if any(feedback.type == FEEDBACK_TYPE for feedback in codec.rtcpFeedback):
                codec.parameters.update(_TRANSPORT_FEEDBACK_PARAMETERS)
            elif codec.name != "rtx":
                codec.parameters.update(_CODEC_PARAMETERS[media.kind])
    return str(answer)
