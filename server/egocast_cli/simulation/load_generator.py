"""The load test behind `egocast bench`. Headsets and viewers run in this process, so they share one clock."""

import asyncio
import gc
import secrets
import time
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np
import psutil
from tqdm import tqdm

from egocast import Headset, Participant, Room
from egocast.errors import EgocastError
from egocast.protocol.pose_codec import POSE_BYTES, PoseUpdate
from egocast.recording.recording import Recording, SensorFrame
from egocast.recording.replay import replay_recording
from egocast_cli.simulation.latency_recorder import LatencyRecorder
from egocast_cli.simulation.server_process import ServerEndpoint
from egocast_cli.simulation.simulated_headsets import SimulatedHeadset, load_simulated_headsets
from egocast_engines.samples import SAMPLES
from egocast_server.auth.tokens import TokenClaims, create_access_token

RIG_CHECK_DURATION_S = 10.0
"""The server checks a new headset's rig within this time, and needs the cameras' images until then."""
# Longer than a bundled recording, so a builder that is idle for this long has been offered every frame.
_BUILD_IDLE_TIMEOUT_S = 9
_WARM_UP_TIMEOUT_S = 300
# Time for poses and requests in flight to arrive.
_DRAIN_DELAY_S = 1.0
_PROGRESS_STEP_COUNT = 100


@dataclass(frozen=True)
class LoadTestSession:
    """One room, with headsets that loop the bundled recordings and viewers that receive their poses."""

    server: ServerEndpoint
    room: str
    headsets: list[Headset] = field(default_factory=list)
    viewers: list[Room] = field(default_factory=list)
    latency_recorder: LatencyRecorder = field(default_factory=LatencyRecorder)

    def create_token(self, identity: str) -> str:
        """Create an access token for the room. Its issuer is unique, so real users' avatars are unaffected."""
        return create_access_token(TokenClaims(self.room, identity, issuer=self.room), self.server.secret)

    async def measure_performance(self, duration_s: float) -> dict[str, float | None]:
        """Return the metrics of `egocast bench` for the frames that are sent in the next `duration_s` seconds."""
        process = psutil.Process(self.server.pid) if self.server.pid else None
        start_s = time.monotonic()
        start_cpu_time_s = get_process_tree_cpu_time_s(process)
        for _ in tqdm(range(_PROGRESS_STEP_COUNT), "measuring", bar_format="{l_bar}{bar}", leave=False, disable=None):
            await asyncio.sleep(duration_s / _PROGRESS_STEP_COUNT)
        end_s = time.monotonic()
        cpu_time_s = get_process_tree_cpu_time_s(process) - start_cpu_time_s
        await asyncio.sleep(_DRAIN_DELAY_S)

        sent_frame_count = self.latency_recorder.count_sent_frames(start_s, end_s)
        latencies_s = self.latency_recorder.compute_latencies_s(start_s, end_s)
        if not latencies_s:
            raise EgocastError("no tracked frame reached a viewer; increase --seconds or reduce --headsets")
        p50_ms, p95_ms, p99_ms = (np.percentile(latencies_s, [50, 95, 99]) * 1000).round(2).tolist()
        delivered_frame_count = len(latencies_s) / len(self.viewers)
        return {
            "headsets": len(self.headsets),
            "viewers": len(self.viewers),
            "seconds": round(end_s - start_s, 2),
            "frames_sent": sent_frame_count,
            "latency_p50_ms": p50_ms,
            "latency_p95_ms": p95_ms,
            "latency_p99_ms": p99_ms,
            "delivered_ratio": round(delivered_frame_count / sent_frame_count, 4),
            "server_cpu_ms_per_frame": round(cpu_time_s * 1000 / delivered_frame_count, 2) if process else None,
        }

    def record_pose(self, viewer_index: int, participant: Participant, update: PoseUpdate) -> None:
        """Record the arrival of a pose at a viewer, if it was estimated from a video frame."""
        if update.from_video:
            self.latency_recorder.record_received_pose(
                viewer_index, participant.identity, update.pose.time_s, time.monotonic()
            )

    async def stream_recording(
        self, index: int, simulated_headset: SimulatedHeadset, sensor_frames: list[SensorFrame]
    ) -> None:
        """Send `sensor_frames` from the headset at `index`, in a loop, until canceled."""

        def record_frame(_: SensorFrame, capture_time_s: float) -> None:
            self.latency_recorder.record_sent_frame(f"headset-{index}", capture_time_s, time.monotonic())

        # Real headsets are not synchronized, so the start times are spread over one frame interval.
        phase = index / len(self.headsets)
        await asyncio.sleep(phase / simulated_headset.recording.fps)
        while True:
            await replay_recording(self.headsets[index], sensor_frames, simulated_headset.tracking, record_frame)


@cache
def _decode_sample(name: str) -> list[SensorFrame]:
    return list(Recording.open(SAMPLES[name]).moments())


@asynccontextmanager
async def start_load_test_session(
    server: ServerEndpoint,
    headset_count: int,
    viewer_count: int,
    headset_factory: Callable[..., Headset] = Headset,
    viewer_factory: Callable[..., Room] = Room,
) -> AsyncIterator[LoadTestSession]:
    """Connect headsets and viewers to a new room, and stream for the duration of the block.

    The factories take the arguments of `Headset` and `Room`. Other clients can load a server with another protocol.
    """
    session = LoadTestSession(server, f"bench-{secrets.token_hex(4)}")
    simulated_headsets = load_simulated_headsets(headset_count)
    decoded_frames = {simulated.sample_name: _decode_sample(simulated.sample_name) for simulated in simulated_headsets}
    gc.freeze()  # A garbage collection pass over the decoded frames would add to the measured latency.
    async with AsyncExitStack() as stack:
        stack.callback(gc.unfreeze)
        for index in range(viewer_count):
            viewer = viewer_factory(server.url, session.create_token(f"viewer-{index}"), download_avatars=False)
            session.viewers.append(await stack.enter_async_context(viewer))
            viewer.on_pose(partial(session.record_pose, index))
        for index, simulated in enumerate(simulated_headsets):
            token = session.create_token(f"headset-{index}")
            recording = simulated.recording
            headset = headset_factory(
                server.url, token, recording.rig, fps=recording.fps, watch=False, download_avatars=False
            )
            session.headsets.append(await stack.enter_async_context(headset))
            stack.push_async_callback(headset.delete_avatar)
        task_group = await stack.enter_async_context(asyncio.TaskGroup())
        for index, simulated in enumerate(simulated_headsets):
            sensor_frames = decoded_frames[simulated.sample_name]
            task = task_group.create_task(session.stream_recording(index, simulated, sensor_frames))
            stack.callback(task.cancel)
        yield session


async def run_load_test(
    server: ServerEndpoint, headset_count: int, viewer_count: int, duration_s: float
) -> dict[str, float | None]:
    """Load `server`, wait for its avatar builds and rig checks, and return the metrics of the next `duration_s`."""
    async with start_load_test_session(server, headset_count, viewer_count) as session:
        await asyncio.gather(wait_for_avatars(session.headsets), asyncio.sleep(RIG_CHECK_DURATION_S))
        return await session.measure_performance(duration_s) | {"pose_bytes": POSE_BYTES}


async def wait_for_avatars(headsets: Sequence[Headset]) -> None:
    """Wait until every headset has an avatar or the builder is idle, and then prevent further builds."""
    idle_s = 0
    with tqdm(desc="building avatars", total=len(headsets), leave=False, disable=None) as progress:
        for _ in range(_WARM_UP_TIMEOUT_S):
            await asyncio.sleep(1)
            states = [(await headset.api.send_request("GET", "avatar")).json() for headset in headsets]
            built_count = sum(state["quality"] != "placeholder" for state in states)
            progress.update(built_count - progress.n)
            idle_s = 0 if any(state["building"] for state in states) else idle_s + 1
            if idle_s >= _BUILD_IDLE_TIMEOUT_S or built_count == len(headsets):
                break
        else:
            raise EgocastError(f"avatars were still being built after {_WARM_UP_TIMEOUT_S} s; reduce --headsets")
    for headset, state in zip(headsets, states, strict=True):
        if state["quality"] != "final":
            await headset.delete_avatar()  # Deletion stops keyframe capture, as a final avatar does.
    await asyncio.sleep(_DRAIN_DELAY_S)


def get_process_tree_cpu_time_s(process: psutil.Process | None) -> float:
    """Return the CPU time of `process` and its running and terminated descendants, or 0 if it is None."""
    if process is None:
        return 0.0
    total_s = 0.0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            times = member.cpu_times()
            total_s += times.user + times.system + times.children_user + times.children_system
    return total_s
