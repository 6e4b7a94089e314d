"""Voice forwarding between real clients."""

import numpy as np
import pytest
from aiortc.rtp import RtpPacket

from egocast import GrantError, Headset, InputError, Rig, Room
from egocast.protocol.messages import VOICE_SLOT_COUNT
from egocast.webrtc.encoded_audio import VoicePacket
from support.media import collect_audio, create_sine_generator, measure_pitch_hz
from support.waiting import CLIENT_TIMEOUT_OPTIONS, collect_events, wait_until

SAMPLES_PER_PACKET = 960


def create_tone_sender(*clients_and_frequencies_hz):
    """Return a function that sends the next 1/30 s of a sine wave from each client."""
    generators = {client: create_sine_generator(frequency_hz) for client, frequency_hz in clients_and_frequencies_hz}

    def send_tones():
        for client, generate_samples in generators.items():
            client.send_audio(generate_samples())

    return send_tones


async def assert_pitch_received(packets, expected_hz, send_audio):
    assert await measure_pitch_hz(packets, send_audio) == pytest.approx(expected_hz, abs=10)


@pytest.fixture
async def speaker(server):
    return await server.connect_client(Headset, "speaker", Rig(), voice=True)


@pytest.fixture
async def listener(server, speaker):
    return await server.connect_client(Room, "listener", voice=True)


async def test_int16_audio_is_forwarded_without_echo(speaker, listener):
    listener_audio = collect_audio(listener)
    speaker_audio = collect_audio(speaker)
    generate_samples = create_sine_generator(440)

    def send_tone():
        speaker.send_audio((generate_samples() * 32767).astype(np.int16))

    await assert_pitch_received(listener_audio["speaker"], 440, send_tone)
    assert not speaker_audio


async def test_speaking_follows_audio(speaker, listener):
    participant = listener.participants["speaker"]
    await wait_until(lambda: participant.speaking and speaker.me.speaking, create_tone_sender((speaker, 440)))
    await wait_until(lambda: not participant.speaking)
    assert not participant.muted


async def test_server_drops_audio_only_while_muted(speaker, listener):
    listener_audio = collect_audio(listener)
    speaker_audio = collect_audio(speaker)
    send_tones = create_tone_sender((speaker, 440), (listener, 880))
    speaker.set_muted(True)
    await wait_until(lambda: listener.participants["speaker"].muted)
    speaker._is_muted = False  # Makes the SDK keep sending.
    await assert_pitch_received(speaker_audio["listener"], 880, send_tones)
    assert not listener_audio

    speaker.set_muted(False)
    await assert_pitch_received(listener_audio["speaker"], 440, send_tones)


async def test_send_audio_rejects_stereo(speaker):
    with pytest.raises(InputError, match=r"\(960, 2\)"):
        speaker.send_audio(np.zeros((SAMPLES_PER_PACKET, 2)))


async def test_only_loudest_speakers_are_forwarded(server):
    frequencies_hz = {f"loud-{index}": 400 + 100 * index for index in range(VOICE_SLOT_COUNT)}
    loud_clients = {identity: await server.connect_client(Room, identity, voice=True) for identity in frequencies_hz}
    quiet_client = await server.connect_client(Room, "quiet", voice=True)
    listener = await server.connect_client(Room, "listener", voice=True)
    listener_audio = collect_audio(listener)
    send_loud_tones = create_tone_sender(*zip(loud_clients.values(), frequencies_hz.values(), strict=True))
    generate_quiet_samples = create_sine_generator(300, amplitude=0.001)

    def send_tones():
        send_loud_tones()
        quiet_client.send_audio(generate_quiet_samples())

    def list_speaking_identities():
        return {identity for identity, participant in listener.participants.items() if participant.speaking}

    # The quiet client is 50 dB lower, so it could take a slot only if the process stalled for 2.8 s.
    await wait_until(lambda: list_speaking_identities() == frequencies_hz.keys(), send_loud_tones)
    for identity, frequency_hz in frequencies_hz.items():
        assert await measure_pitch_hz(listener_audio[identity], send_tones) == pytest.approx(frequency_hz, abs=20)
    assert "quiet" not in listener_audio


async def test_viewer_role_can_listen_but_not_speak(server, speaker):
    token = server.create_token("audience", roles=("viewer",))
    audience = await server.stack.enter_async_context(Room(server.url, token, voice=True, **CLIENT_TIMEOUT_OPTIONS))
    errors = collect_events(audience.on_error)
    speaker_audio = collect_audio(speaker)
    send_tones = create_tone_sender((speaker, 440), (audience, 600))
    await assert_pitch_received(collect_audio(audience)["speaker"], 440, send_tones)
    await wait_until(lambda: errors)
    assert isinstance(errors[0], GrantError)
    assert audience.me.muted
    assert not speaker_audio


async def test_slot_sequence_is_continuous_across_speakers_and_keeps_reordering(speaker):
    rtp_sender = speaker._audio._rtp_sender
    sent_packets = []

    async def record_packet(data):
        sent_packets.append(RtpPacket.parse(data))

    rtp_sender._transmit_packet = record_packet
    for member_id, sequence in [(1, 65535), (1, 1), (1, 0), (2, 700), (2, 699), (2, 701)]:
        timestamp = sequence % 65535 * SAMPLES_PER_PACKET
        rtp_sender.send_packet(VoicePacket(member_id, sequence, timestamp, -20, b"%d" % sequence), 0)
    await wait_until(lambda: len(sent_packets) == 5)
    assert [(packet.csrc, packet.sequence_number, packet.payload) for packet in sent_packets] == [
        ([1], 1, b"65535"),
        ([1], 3, b"1"),
        ([1], 2, b"0"),
        ([2], 4, b"700"),
        ([2], 5, b"701"),
    ]
    assert sent_packets[3].timestamp > sent_packets[1].timestamp
    assert sent_packets[4].timestamp - sent_packets[3].timestamp == SAMPLES_PER_PACKET
