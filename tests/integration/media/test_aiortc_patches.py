"""Tests of the effect of each patch to aiortc's and aioice's private APIs."""

import asyncio
import socket
import threading
from contextlib import AsyncExitStack

import numpy as np
import pytest
from aioice import ice, stun
from aiortc import RTCSessionDescription
from aiortc.rtcsctptransport import USERDATA_MAX_LENGTH
from aiortc.sdp import SessionDescription

from egocast.media.h264_encoder import H264Encoder
from egocast.media.pixel_formats import copy_input_frames
from egocast.media.video_tracks import EncodingVideoTrack
from egocast.protocol.capture_time_sei import insert_capture_time_sei, parse_capture_time_sei
from egocast.webrtc.congestion_feedback import offer_transport_feedback
from egocast.webrtc.encoded_video import (
    receive_encoded_frames,
    send_encoded_video,
    tune_process_for_receiving,
)
from egocast.webrtc.ice_gathering import restrict_ice_candidates
from egocast.webrtc.peer import Peer
from egocast.webrtc.sctp_tuning import MIN_RETRANSMIT_TIMEOUT_S
from egocast_server.media.udp_mux import UdpMux
from support.media import SMALL_RIG, make_gray_frames
from support.network_emulator import NetworkEmulator
from support.waiting import wait_until


class PeerPair:
    """A client peer that sends video, and a server peer on the shared UDP port."""

    def __init__(self, udp_mux, stack):
        self.client = Peer()
        self.server = Peer()
        self.frames = []
        self.track = EncodingVideoTrack(H264Encoder(SMALL_RIG.cameras, 30))
        self.sent_count = 0
        udp_mux.attach_peer(self.server)
        send_encoded_video(self.client, self.track, self.track.request_keyframe)
        stack.push_async_callback(self.server.connection.close)
        stack.push_async_callback(self.client.connection.close)

    async def connect(self, edit_offer=lambda sdp: sdp, ice_servers=()):
        client = self.client.connection
        server = self.server.connection
        offer = await client.createOffer()
        await server.setRemoteDescription(RTCSessionDescription(edit_offer(offer.sdp), "offer"))
        self.request_keyframe = receive_encoded_frames(
            server.getReceivers()[0], lambda *frame: self.frames.append(frame)
        )
        await server.setLocalDescription()
        answer = server.localDescription.sdp.replace("t=0 0\r\n", "t=0 0\r\na=ice-lite\r\n")
        restrict_ice_candidates(self.client, answer, ice_servers)
        await client.setLocalDescription(offer)
        await client.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        await wait_until(lambda: self.client.control.readyState == self.server.control.readyState == "open")
        return self

    def send_frame(self):
        self.sent_count += 1
        self.track.submit_frame(make_gray_frames(SMALL_RIG, self.sent_count % 256), self.sent_count / 30)

    def list_keyframes(self):
        return [frame for frame in self.frames if b"\0\0\1\x65" in frame[1]]


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
async def udp_mux(stack):
    tune_process_for_receiving()
    udp_mux = await UdpMux.from_address("127.0.0.1", 0)
    stack.callback(udp_mux.close)
    return udp_mux


async def test_udp_mux_routes_each_connection_until_it_closes(udp_mux, stack):
    pairs = [await PeerPair(udp_mux, stack).connect() for _ in range(3)]
    received = {}
    for index, pair in enumerate(pairs):
        pair.server.control.on("message", lambda data, index=index: received.update({index: data}))
        pair.client.send_control(b"from %d" % index)
    await wait_until(lambda: len(received) == 3)
    assert received == {0: b"from 0", 1: b"from 1", 2: b"from 2"}
    for pair in pairs:
        (candidate,) = SessionDescription.parse(pair.server.connection.localDescription.sdp).media[0].ice_candidates
        assert (candidate.ip, candidate.port) == ("127.0.0.1", udp_mux.port)
        await pair.server.connection.close()
    assert not udp_mux.connections_by_username
    assert not udp_mux.connections_by_address


async def test_udp_mux_answers_only_authenticated_binding_requests(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    credentials = pair.server.ice.iceGatherer.getLocalParameters()

    def create_binding_request(password):
        message = stun.Message(stun.Method.BINDING, stun.Class.REQUEST)
        message.attributes["USERNAME"] = f"{credentials.usernameFragment}:other"
        message.add_message_integrity(password.encode())
        return message

    invalid_request = create_binding_request("incorrect")
    valid_request = create_binding_request(credentials.password)
    with socket.socket(type=socket.SOCK_DGRAM) as probe_socket:
        probe_socket.setblocking(False)
        for datagram in (
            b"",
            b"\0" * 7,
            b"\x16 dtls",
            bytes(invalid_request)[:-3],
            bytes(invalid_request),
            bytes(valid_request),
        ):
            probe_socket.sendto(datagram, ("127.0.0.1", udp_mux.port))
        first_reply = await asyncio.wait_for(asyncio.get_running_loop().sock_recv(probe_socket, 1500), 60)
    assert stun.parse_message(first_reply).transaction_id == valid_request.transaction_id


async def test_server_sends_nothing_to_offered_candidates(udp_mux, stack):
    with socket.socket(type=socket.SOCK_DGRAM) as candidate_socket:
        candidate_socket.bind(("127.0.0.1", 0))
        candidate_socket.setblocking(False)
        line = f"a=candidate:1 1 udp 2130706431 127.0.0.1 {candidate_socket.getsockname()[1]} typ host\r\n"
        await PeerPair(udp_mux, stack).connect(lambda sdp: sdp.replace("a=ice-ufrag", line + "a=ice-ufrag"))
        with pytest.raises(BlockingIOError):
            candidate_socket.recv(1500)


async def test_advertised_addresses_replace_bound_address():
    udp_mux = await UdpMux.from_address("127.0.0.1", 0, ["127.0.0.2", "127.0.0.3"])
    udp_mux.close()
    assert [(candidate.host, candidate.port) for candidate in udp_mux.candidates] == [
        ("127.0.0.2", udp_mux.port),
        ("127.0.0.3", udp_mux.port),
    ]


async def test_client_of_loopback_server_binds_only_loopback(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    assert [candidate.ip for candidate in pair.client.ice.iceGatherer.getLocalCandidates()] == ["127.0.0.1"]


async def test_unresponsive_turn_server_does_not_delay_direct_connection(udp_mux, stack):
    with socket.socket(type=socket.SOCK_DGRAM) as turn_socket:
        turn_socket.bind(("127.0.0.1", 0))
        ice_server = {"urls": f"turn:127.0.0.1:{turn_socket.getsockname()[1]}", "username": "a", "credential": "b"}
        pair = await PeerPair(udp_mux, stack).connect(ice_servers=[ice_server])
        allocation_task = pair.client.ice._connection._gather_task
        assert not allocation_task.done()
        await pair.client.connection.close()
        assert allocation_task.cancelled()


@pytest.mark.parametrize("allocation_delay_s", [0, 0.5])
async def test_relay_is_used_when_direct_path_is_blocked(udp_mux, stack, monkeypatch, allocation_delay_s):
    send_stun = ice.StunProtocol.send_stun

    def drop_host_checks(protocol, message, address):
        if protocol.local_candidate.type != "host" or not protocol.receiver.ice_controlling:
            send_stun(protocol, message, address)

    async def allocate_loopback_socket(protocol_factory, **_):
        await asyncio.sleep(allocation_delay_s)
        loop = asyncio.get_running_loop()
        transport, protocol = await loop.create_datagram_endpoint(protocol_factory, ("127.0.0.1", 0))
        protocol.local_candidate = ice.Candidate("relay", 1, "udp", 1, *transport.get_extra_info("sockname"), "relay")
        return protocol.local_candidate, protocol

    monkeypatch.setattr(ice.StunProtocol, "send_stun", drop_host_checks)
    monkeypatch.setattr(ice, "relayed_candidate", allocate_loopback_socket)
    ice_server = {"urls": "turn:127.0.0.1", "username": "a", "credential": "b"}
    pair = await PeerPair(udp_mux, stack).connect(ice_servers=[ice_server])
    assert pair.client.ice._connection._nominated[1].local_candidate.type == "relay"


async def test_retransmit_timeout_reaches_minimum_on_fast_link(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    sctp = pair.client.control.transport
    await wait_until(lambda: sctp._rto == MIN_RETRANSMIT_TIMEOUT_S, lambda: pair.client.send_control(b"ping"))


async def test_single_message_is_acknowledged_by_sack_timer(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    sctp = pair.client.control.transport
    received = []
    sctp._t3_start = lambda: None  # A retransmission would also trigger a SACK.
    pair.server.control.on("message", received.append)
    pair.client.send_control(b"alone")
    await wait_until(lambda: received and not sctp._sent_queue)


@pytest.fixture
async def timerless_connection(udp_mux, stack, monkeypatch):
    """A server peer whose connection has no SACK or retransmission timer, and the messages that its client receives."""
    monkeypatch.setattr("egocast.webrtc.sctp_tuning.SACK_DELAY_S", 600)
    pair = await PeerPair(udp_mux, stack).connect()
    received = []
    pair.server.control.transport._t3_start = pair.server.control.transport._t3_restart = lambda: None
    pair.client.poses.on("message", received.append)
    return pair.server, received


@pytest.mark.parametrize(("size", "max_sack_count"), [(62, 10), (1116, 50)])
async def test_delayed_sack_batches_without_blocking_sender(timerless_connection, size, max_sack_count):
    server, received = timerless_connection
    packets_before = server.packets_received
    server.control.transport._cwnd = USERDATA_MAX_LENGTH
    for _ in range(100):
        server.poses.send(bytes(size))
    await wait_until(lambda: len(received) == 100)
    assert server.packets_received - packets_before <= max_sack_count


async def test_packet_loss_triggers_immediate_sack(udp_mux, timerless_connection):
    server, received = timerless_connection
    sctp = server.control.transport
    emulator = NetworkEmulator(udp_mux, loss=1)
    server.poses.send(b"lost")
    await wait_until(lambda: sctp._sent_queue)
    emulator.loss = 0
    for _ in range(3):
        server.poses.send(b"next")
    await wait_until(lambda: len(received) == 3 and not sctp._sent_queue)


async def test_frames_arrive_encoded_without_decoder_thread(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    await wait_until(lambda: len(pair.frames) >= 3, pair.send_frame)
    first_capture_time_s = parse_capture_time_sei(pair.frames[0][1])
    for codec, data, rtp_time_s in pair.frames:
        assert (codec, rtp_time_s) == (
            "h264",
            pytest.approx(parse_capture_time_sei(data) - first_capture_time_s, abs=1e-4),
        )
    assert "video-decoder" not in [thread.name for thread in threading.enumerate()]


async def test_capture_time_sei_shares_packet_with_slice(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    receiver = pair.server.connection.getReceivers()[0]
    payloads = []
    await wait_until(lambda: pair.frames, pair.send_frame)
    handle_packet = receiver._handle_rtp_packet
    rng = np.random.default_rng(0)

    async def record_payload(packet, arrival_time_ms):
        payloads.append(packet.payload)
        await handle_packet(packet, arrival_time_ms)

    def send_noise():
        pair.sent_count += 1
        frames = {name: rng.integers(0, 256, c.size[::-1], np.uint8) for name, c in SMALL_RIG.cameras.items()}
        pair.track.submit_frame(copy_input_frames(frames, SMALL_RIG.cameras), pair.sent_count / 30)

    receiver._handle_rtp_packet = record_payload
    await wait_until(lambda: sum(len(frame[1]) > 1500 for frame in pair.frames) >= 3, send_noise)
    assert all(
        len(payload) > len(insert_capture_time_sei(b"", pair.sent_count))
        for payload in payloads
        if parse_capture_time_sei(payload)
    )


@pytest.mark.parametrize(("edit_offer", "is_estimated"), [(str, True), (offer_transport_feedback, False)])
async def test_bandwidth_is_estimated_only_with_abs_send_time(udp_mux, stack, edit_offer, is_estimated):
    pair = await PeerPair(udp_mux, stack).connect(edit_offer)
    await wait_until(lambda: len(pair.frames) >= 3, pair.send_frame)
    estimator = pair.server.connection.getReceivers()[0]._RTCRtpReceiver__remote_bitrate_estimator
    assert bool(estimator.ssrcs) == is_estimated


async def test_keyframe_request_reaches_encoder(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    await wait_until(lambda: len(pair.frames) >= 3, pair.send_frame)
    pair.frames.clear()
    pair.request_keyframe()
    await wait_until(lambda: pair.frames, pair.send_frame)
    assert pair.list_keyframes()[0] == pair.frames[0]


async def test_unrecovered_packet_triggers_keyframe_request_within_timeout(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    await wait_until(lambda: pair.frames, pair.send_frame)
    receiver = pair.server.connection.getReceivers()[0]
    handle_packet = receiver._handle_rtp_packet
    request_keyframe = receiver._send_rtcp_pli
    lost_packets = []
    request_frame_counts = []

    async def drop_one_packet_and_retransmissions(packet, arrival_time_ms):
        if not lost_packets:
            lost_packets.append(packet)
        elif packet.ssrc == lost_packets[0].ssrc:
            await handle_packet(packet, arrival_time_ms)

    async def record_keyframe_request(ssrc):
        request_frame_counts.append(pair.sent_count)
        await request_keyframe(ssrc)

    receiver._handle_rtp_packet = drop_one_packet_and_retransmissions
    receiver._send_rtcp_pli = record_keyframe_request
    sent_before = pair.sent_count
    await wait_until(lambda: len(pair.list_keyframes()) >= 2, pair.send_frame)
    assert request_frame_counts[0] - sent_before < 20  # aiortc's default timeout is 30 frames.


@pytest.mark.parametrize("profile", ["4d001f", "640028"])
async def test_main_and_high_profile_offers_are_accepted(udp_mux, stack, profile):
    pair = PeerPair(udp_mux, stack)
    offer = await pair.client.connection.createOffer()
    server = pair.server.connection
    await server.setRemoteDescription(RTCSessionDescription(offer.sdp.replace("42e01f", profile), "offer"))
    assert f"profile-level-id={profile[:4]}" in (await server.createAnswer()).sdp


async def test_retransmit_backoff_is_limited_during_outage(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    sctp = pair.client.control.transport
    timeouts_s = []
    await wait_until(lambda: sctp._rto == MIN_RETRANSMIT_TIMEOUT_S, lambda: pair.client.send_control(b"ping"))
    start_timer = sctp._t3_start
    emulator = NetworkEmulator(udp_mux, loss=1)
    sctp._t3_start = lambda: (timeouts_s.append(sctp._rto), start_timer())
    sctp._t3_restart = lambda: (sctp._t3_cancel(), sctp._t3_start())
    pair.client.send_control(b"unanswered")
    await wait_until(lambda: len(timeouts_s) >= 4)
    emulator.loss = 0
    assert timeouts_s[-1] == 2 * MIN_RETRANSMIT_TIMEOUT_S


async def test_tracking_sample_is_transmitted_during_the_call(udp_mux, stack):
    pair = await PeerPair(udp_mux, stack).connect()
    pair.client.send_tracking(b"sample")
    assert pair.client.tracking.bufferedAmount == 0
    assert asyncio.get_running_loop().get_task_factory() is None
