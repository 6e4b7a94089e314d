"""The C SDK, built with CMake, against the test vectors and a real server."""

import asyncio
import json
import os
import shutil
import subprocess

import av
import numpy as np
import pytest

from egocast import DisconnectedError, Headset, Recording, Room, SensorFrame
from egocast.body.skeleton import JOINT_NAMES
from egocast.devices.tracking import interpolate_tracking
from egocast.media.frame_stacking import split_stacked_image
from egocast.recording.replay import replay_recording
from egocast_engines.body_model import load_body_model
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState
from egocast_server.tracking.input_buffer import InputBuffer
from egocast_server.tracking.video_decoder import VideoDecoder
from support.network_emulator import NetworkEmulator
from support.paths import REPOSITORY_ROOT
from support.processes import read_line_containing, run_checked, run_command, start_process
from support.server import store_avatar
from support.waiting import collect_events, wait_until

SAMPLE = min(SAMPLES.values())
WARM_UP_FRAME_COUNT = 30


@pytest.fixture(scope="module")
def build_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("c_sdk")
    configure_options = ["-S", REPOSITORY_ROOT / "client_sdk/c", "-B", directory, "-DCMAKE_COMPILE_WARNING_AS_ERROR=ON"]
    for options in (configure_options, ["--build", directory, "--parallel", "2"]):
        subprocess.run(["cmake", *options], check=True)
    return directory


def create_environment(server, token):
    return {**os.environ, "EGOCAST_URL": server.url, "EGOCAST_TOKEN": token, "G_DEBUG": "fatal-criticals"}


def start_example(build_directory, server, loop_count, sample=SAMPLE):
    environment = create_environment(server, server.create_token("wearer"))
    return start_process(build_directory / "stream_recording", sample, loop_count, env=environment)


def get_headset_connection(server):
    return next(connection for connection, session in server.node.sessions.items() if session.headset)


class ServerInputLog:
    """The access units and tracking samples that the server receives.

    A busy host makes the live tracker skip frames, which changes its error by more than 3 mm. So they are tracked
    again afterwards.
    """

    def __init__(self, monkeypatch):
        self._access_units = []
        self._samples = []
        submit_frame = VideoDecoder.submit_frame
        add_tracking = InputBuffer.add_tracking

        def record_frame(decoder, frame):
            self._access_units.append((frame.data, frame.capture_time_s))
            submit_frame(decoder, frame)

        def record_sample(buffer, sample, now_s):
            self._samples.append(sample)
            add_tracking(buffer, sample, now_s)

        monkeypatch.setattr(VideoDecoder, "submit_frame", record_frame)
        monkeypatch.setattr(InputBuffer, "add_tracking", record_sample)

    def pop_joint_errors_m(self, sample, frame_times_s):
        """Track the log, and return each frame's mean joint error by its index in `frame_times_s`."""
        ground_truth = np.load(sample / "truth.npz")["joints"]
        rig = Recording.open(sample).rig
        tracker = Tracker()
        state = TrackerState(rig, np.zeros(10))
        rest_joints = load_body_model().compute_skeleton(state.betas).joints
        codec = av.CodecContext.create("h264", "r")
        codec.thread_count = 1
        errors_m = {}
        for data, time_s in self._access_units:
            (frame,) = codec.decode(av.Packet(data))
            images = split_stacked_image(frame.to_ndarray(format="rgb24"), rig.cameras)
            sensor_frame = SensorFrame(time_s, images, interpolate_tracking(self._samples, time_s))
            (pose,) = tracker.track_batch([(state, sensor_frame)])
            _, joints = pose.compute_forward_kinematics(rest_joints)
            index = np.abs(np.array(frame_times_s) - time_s).argmin()
            errors_m[index] = np.linalg.norm(joints[: ground_truth.shape[1]] - ground_truth[index], axis=-1).mean()
        self._access_units.clear()
        self._samples.clear()
        return errors_m


async def test_vectors_pass(build_directory):
    await run_checked("ctest", "--test-dir", build_directory, "--no-tests=error", "--output-on-failure")


async def stream_with_c_sdk(build_directory, server, sample):
    """Stream `sample`, and return the capture times of its frames."""
    recording = Recording.open(sample)
    async with start_example(build_directory, server, loop_count=1, sample=sample) as child:
        start_s = float((await read_line_containing(child, "starts at")).split()[-1])
        assert await child.wait() == 0
    await wait_until(lambda: not server.node.sessions, timeout_s=30)  # Shorter than the heartbeat timeout.
    return start_s + np.arange(recording.frame_count) / recording.fps


async def stream_with_python_sdk(server, sample):
    """Stream `sample`, and return the capture times of its frames."""
    recording = Recording.open(sample)
    sensor_frames = list(recording.moments())
    frame_times_s = []
    headset = await server.connect_client(Headset, "wearer", recording.rig, watch=False)
    await replay_recording(headset, sensor_frames, recording.tracking, lambda _, time_s: frame_times_s.append(time_s))
    await headset.close()
    return frame_times_s


async def test_joint_error_is_within_3_mm_of_python_sdk(build_directory, server, monkeypatch):
    await store_avatar(server.node.services.avatars.store)  # With a final avatar, the video is the tracker's size.
    input_log = ServerInputLog(monkeypatch)
    error_pairs_m = []
    for sample in SAMPLES.values():
        frame_times_s = await stream_with_c_sdk(build_directory, server, sample)
        c_errors_m = await asyncio.to_thread(input_log.pop_joint_errors_m, sample, frame_times_s)
        frame_times_s = await stream_with_python_sdk(server, sample)
        python_errors_m = await asyncio.to_thread(input_log.pop_joint_errors_m, sample, frame_times_s)
        indices = [index for index in c_errors_m.keys() & python_errors_m.keys() if index >= WARM_UP_FRAME_COUNT]
        error_pairs_m += [(c_errors_m[index], python_errors_m[index]) for index in indices]
    assert len(error_pairs_m) > 150
    c_error_m, python_error_m = np.mean(error_pairs_m, axis=0)
    print(f"{len(error_pairs_m)} frames: C {1000 * c_error_m:.1f} mm, Python {1000 * python_error_m:.1f} mm")
    assert c_error_m < python_error_m + 0.003


async def test_video_recovers_from_loss_and_reconnects_without_departure(build_directory, server, tracker_inputs):
    viewer = await server.connect_viewer()
    departures = collect_events(viewer.on_leave)

    async def wait_for_new_frames(side_px):
        tracker_inputs.clear()
        await wait_until(lambda: sum(len(item.frames.get("front", ())) == side_px for item in tracker_inputs) > 10)

    async with start_example(build_directory, server, loop_count=100) as child:
        await wait_for_new_frames(384)
        await server.send_request("DELETE", "/v1/avatar", server.create_token("wearer"))
        await wait_for_new_frames(192)

        network = NetworkEmulator(server.node.udp_mux, loss=1)
        network.exempt_client(viewer)
        await wait_until(lambda: network.lost_count > 40)
        network.loss = 0
        await wait_for_new_frames(192)

        member_id = viewer.participants["wearer"].member.id
        get_headset_connection(server).request_reconnect(DisconnectedError("the node is draining"))
        assert "the node is draining" in await read_line_containing(child, "reconnecting: the node")
        await wait_until(lambda: viewer.participants["wearer"].member.id != member_id)
        await wait_for_new_frames(192)
        assert not departures


async def test_head_wrist_and_hand_reach_viewer(build_directory, server):
    viewer = await server.connect_client(Room, "viewer", expression=True)
    expressions = collect_events(viewer.on_expression)
    updates = collect_events(viewer.on_pose)
    rest_joints = load_body_model().compute_skeleton(np.zeros(10)).joints

    def get_wrist_height_m():
        return updates[-1].pose.compute_forward_kinematics(rest_joints)[1][JOINT_NAMES.index("right_wrist"), 1]

    async with start_process(build_directory / "send_gesture", server.url, server.create_token("wearer")) as child:
        await wait_until(lambda: updates and get_wrist_height_m() == pytest.approx(1.8, abs=0.1))
        await wait_until(lambda: expressions)
        await server.connect_client(Room, "recorder", recording=True)
        await read_line_containing(child, "recorder")
    assert expressions[-1].left_hand is None
    assert expressions[-1].right_hand.angles[3, 0] == pytest.approx(1, abs=0.02)


async def test_invalid_token_is_permanent_error(build_directory, server):
    environment = create_environment(server, "invalid")
    status, output, _ = await run_command(build_directory / "stream_recording", SAMPLE, env=environment)
    assert status == 1
    assert output.startswith("closed: ")
    assert "token" in output


async def test_frame_that_does_not_match_rig_is_rejected(build_directory, server, tmp_path):
    directory = shutil.copytree(SAMPLE, tmp_path / "recording")
    rig = json.loads((directory / "rig.json").read_text())
    del rig["cameras"]["back"]
    (directory / "rig.json").write_text(json.dumps(rig))
    environment = create_environment(server, server.create_token("wearer"))
    status, _, errors = await run_command(build_directory / "stream_recording", directory, env=environment)
    assert status == 1
    assert "the frame is 384x768, but by the rig it should be 384x384" in errors
