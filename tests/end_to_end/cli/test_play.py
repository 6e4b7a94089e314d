"""`egocast record --audio` and `egocast play`."""

import asyncio
import json
import time

import av
import numpy as np
import pytest

from egocast import Expression, Headset, Rig, Room, face_from_arkit
from egocast_engines.avatar import get_placeholder_glb
from support.commands import build_client_command
from support.hands import FIST
from support.media import SAMPLE_RATE_HZ, create_sine_generator, make_head_sample, measure_pitch_hz
from support.motion_files import load_arrays, make_motion, save_motion
from support.processes import EGOCAST_COMMAND, read_line_containing, run_command, start_process
from support.waiting import collect_events, wait_until

PACKET_S = 0.02
PACKET_SAMPLES = round(PACKET_S * SAMPLE_RATE_HZ)
ONSET_AMPLITUDE = 0.1
MAX_SKEW_S = 0.045


def build_play_command(server, directory, roles=("playback",)):
    token = server.create_token("player", room="replay", roles=roles)
    return *EGOCAST_COMMAND, "play", directory, "--url", server.url, "--token", token


def start_audio_recorder(server, directory):
    return start_process(*build_client_command(server, "record", "recorder"), "--audio", "-o", directory)


async def send_pulses(headset, pulse_count):
    """In the second half of each second, sound a tone, and move the head 10 cm. The hand is always a fist."""
    start_s = time.monotonic()
    tone = 0.3 * np.sin(np.arange(PACKET_SAMPLES) * 2 * np.pi * 500 / SAMPLE_RATE_HZ)
    headset.send_expression(Expression(start_s, FIST, face=face_from_arkit({"jawOpen": 1})))
    for index in range(50 * pulse_count + 10):
        is_on = index % 50 >= 25
        await asyncio.sleep(start_s + (index + 1) * PACKET_S - time.monotonic())
        # Each tracking sample is in the middle of its packet, so the motion's onset is halfway between two samples.
        headset.send_tracking(make_head_sample(0.1 * is_on, start_s + (index + 0.5) * PACKET_S))
        headset.send_audio(tone * is_on)


def find_motion_onsets(times_s, head_x):
    """Return the times at which `head_x` rises through the middle of its range."""
    level = (np.percentile(head_x, 10) + np.percentile(head_x, 90)) / 2
    (indices,) = np.nonzero((head_x[:-1] < level) & (head_x[1:] >= level))
    return np.array([np.interp(level, head_x[index : index + 2], times_s[index : index + 2]) for index in indices])


def find_sound_onsets(times_s, samples):
    loud_times_s = times_s[np.abs(samples) > ONSET_AMPLITUDE]
    return loud_times_s[np.diff(loud_times_s, prepend=-np.inf) > 0.3]


def compute_skew_s(sound_onsets_s, motion_onsets_s):
    """Return the median time from a motion's onset to the nearest sound's."""
    assert len(motion_onsets_s) >= 3
    differences_s = sound_onsets_s - motion_onsets_s[:, None]
    return np.median(np.take_along_axis(differences_s, np.abs(differences_s).argmin(1)[:, None], 1))


def decode_file(path):
    with av.open(path) as container:
        return np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])


async def record_pulses(server, directory, *, is_killed):
    headset = await server.connect_client(Headset, "ann", Rig(), voice=True)
    async with start_audio_recorder(server, directory) as recorder:
        await read_line_containing(recorder, "recording to")
        await wait_until(lambda: headset.audio_recorders)
        await send_pulses(headset, 4)
        if is_killed:
            recorder.kill()


@pytest.mark.parametrize("is_killed", [False, True])
async def test_played_sound_and_motion_are_within_45_ms(server, tmp_path, is_killed):
    directory = tmp_path / "meeting"
    await record_pulses(server, directory, is_killed=is_killed)
    if not is_killed:
        arrays = load_arrays(directory / "ann.npz")
        samples = decode_file(directory / "ann.opus")
        sound_onsets_s = find_sound_onsets(np.arange(len(samples)) / SAMPLE_RATE_HZ, samples)
        file_skew_s = compute_skew_s(sound_onsets_s, find_motion_onsets(arrays["time"], arrays["joints"][:, 15, 0]))
        print(f"in the files, sound follows motion by {1000 * file_skew_s:.0f} ms")
        assert abs(file_skew_s) < MAX_SKEW_S

    token = server.create_token("viewer", room="replay")
    viewer = await server.stack.enter_async_context(Room(server.url, token, voice=True, expression=True))
    updates = collect_events(viewer.on_pose)
    expressions = collect_events(viewer.on_expression)
    participants = collect_events(viewer.on_avatar)
    packets = []
    viewer.on_audio(lambda _, samples: packets.append((time.monotonic(), samples)))
    status, _, errors = await run_command(*build_play_command(server, directory))
    assert (status, errors) == (0, "")

    participant = participants[-1]
    assert (participant.name, participant.playback) == ("ann (playback)", True)
    np.testing.assert_allclose(expressions[-1].left_hand.angles, FIST.angles, atol=0.05)
    head_x = np.array([participant.avatar.compute_posed_joints(update.pose)[15, 0] for update in updates])
    motion_onsets_s = find_motion_onsets(np.array([update.pose.time_s for update in updates]), head_x)
    # A packet arrives just after its last sample is due.
    times_s = np.concatenate([end_s + np.arange(-len(samples), 0) / SAMPLE_RATE_HZ for end_s, samples in packets])
    sound_onsets_s = find_sound_onsets(times_s, np.concatenate([samples for _, samples in packets]))
    skew_s = compute_skew_s(sound_onsets_s, motion_onsets_s)
    print(f"at a viewer, sound follows motion by {1000 * skew_s:.0f} ms")
    assert abs(skew_s) < MAX_SKEW_S


async def test_speaker_without_tracking_is_recorded_and_stands_at_place(server, tmp_path):
    directory = tmp_path / "meeting"
    speaker = await server.connect_client(Room, "bob", voice=True, body=True)
    await speaker.move_to((2, 0, -1, 0))
    generate_tone = create_sine_generator(440)
    async with start_audio_recorder(server, directory):
        stream_path = directory / "journal/bob.voice"
        await wait_until(
            lambda: stream_path.exists() and stream_path.stat().st_size > 10_000,
            lambda: speaker.send_audio(generate_tone()),
        )
    assert json.loads((directory / "people.json").read_text())["bob"]["place"] == [2, 0, -1, 0]

    viewer = await server.stack.enter_async_context(Room(server.url, server.create_token("v", "replay"), voice=True))
    updates = collect_events(viewer.on_pose)
    packets = []
    viewer.on_audio(lambda _, samples: packets.append(samples))
    async with start_process(*build_play_command(server, directory), "--loop"):
        assert await measure_pitch_hz(packets) == pytest.approx(440, abs=10)
    assert updates[-1].pose.pelvis[[0, 2]] == pytest.approx([2, -1], abs=0.1)


@pytest.fixture
def silent_recording(tmp_path):
    """A recording with only motion and avatars. The second participant appears after 2 s."""
    directory = tmp_path / "meeting"
    directory.mkdir()
    for stem, first_frame in (("ann", 0), ("bob", 60)):
        motion = make_motion(100)
        motion.confidence[:first_frame] = 0
        save_motion(directory / f"{stem}.npz", motion)
        (directory / f"{stem}.glb").write_bytes(get_placeholder_glb())
    index = {stem: {"identity": stem, "name": stem.title()} for stem in ("ann", "bob")}
    (directory / "people.json").write_text(json.dumps(index))
    return directory


async def test_recording_without_voices_plays_each_participant_and_ends(server, silent_recording):
    viewer = await server.connect_viewer(room="replay")
    names = []
    viewer.on_pose(lambda participant, _: names.append(participant.name))
    status, _, _ = await run_command(*build_play_command(server, silent_recording))
    assert status == 0
    assert list(dict.fromkeys(names)) == ["Ann (playback)", "Bob (playback)"]
    await wait_until(lambda: len(viewer.participants) == 1)


async def test_play_without_playback_role_names_it(server, silent_recording):
    status, _, errors = await run_command(*build_play_command(server, silent_recording, ("viewer",)))
    assert status == 1
    assert errors.startswith("egocast play: ")
    assert "playback" in errors


async def test_damaged_voice_file_is_named(server, silent_recording):
    (silent_recording / "bob.opus").write_bytes(b"not audio")
    status, _, errors = await run_command(*build_play_command(server, silent_recording))
    assert status == 1
    assert "bob.opus is not a valid Ogg Opus file" in errors
