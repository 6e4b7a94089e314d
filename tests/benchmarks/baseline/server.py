"""The baseline server: a straightforward implementation of the same service.

Stock aiortc with two tracks, egocast's networks in eager PyTorch, and one msgpack message of floats for each pose and
peer. It keeps only the newest frames and tracks off the event loop. It has one room, and no tokens or avatars.
"""

import asyncio
import socket
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgpack
import uvicorn
from aiortc import RTCSessionDescription
from aiortc.mediastreams import MediaStreamError
from fastapi import FastAPI

from benchmarks.baseline.eager_tracker import create_eager_tracker
from benchmarks.baseline.transport import create_peer_connection, set_local_description
from egocast import Placement, Rig, Tracking
from egocast.devices.tracking import interpolate_tracking
from egocast.recording.recording import SensorFrame
from egocast_cli.runtime import READY_PREFIX
from egocast_engines.tracker import TrackerState


class Service:
    def __init__(self):
        self._tracker = create_eager_tracker()
        self._executor = ThreadPoolExecutor(1)
        self._viewers = []
        self._tasks = []
        self._join_lock = asyncio.Lock()

    async def handle_join(self, request: dict):
        connection = create_peer_connection()
        channel = connection.createDataChannel("data", negotiated=True, id=0)
        async with self._join_lock:
            await connection.setRemoteDescription(RTCSessionDescription(request["offer"], "offer"))
            answer = await set_local_description(connection, await connection.createAnswer())
        if "rig" in request:
            tracks = [receiver.track for receiver in connection.getReceivers()]
            coroutine = self._track_headset(request["identity"], Rig.from_dict(request["rig"]), tracks, channel)
            self._tasks.append(asyncio.create_task(coroutine))
        else:
            self._viewers.append(channel)
        return {"answer": answer}

    async def _track_headset(self, identity, rig, tracks, channel):
        state = TrackerState(rig)
        samples = deque(maxlen=256)
        latest_frames = {}
        has_all_frames = asyncio.Event()

        @channel.on("message")
        def handle_tracking(message):
            time_s, *parts = msgpack.unpackb(message)
            samples.append(Tracking(time_s, *(part and Placement(*part) for part in parts)))

        async def receive_frames(name, track):
            with suppress(MediaStreamError):
                while True:
                    latest_frames[name] = await track.recv()
                    if len(latest_frames) == len(tracks):
                        has_all_frames.set()

        self._tasks += [
            asyncio.create_task(receive_frames(*camera)) for camera in zip(rig.cameras, tracks, strict=True)
        ]
        while await has_all_frames.wait():
            frames = latest_frames.copy()
            latest_frames.clear()
            has_all_frames.clear()
            time_s = max(frame.time for frame in frames.values())
            job = state, time_s, frames, interpolate_tracking(samples, time_s)
            pose = await asyncio.get_running_loop().run_in_executor(self._executor, self._track_frames, *job)
            message = [identity, pose.time_s, pose.pelvis.tolist(), pose.rotvecs.ravel().tolist()]
            packed = msgpack.packb(message)
            for viewer in self._viewers:
                if viewer.readyState == "open":
                    viewer.send(packed)

    def _track_frames(self, state, time_s, frames, tracking):
        images = {name: frame.to_ndarray(format="rgb24") for name, frame in frames.items()}
        return self._tracker.track_batch([(state, SensorFrame(time_s, images, tracking))])[0]


def run_server():
    app = FastAPI()
    listener = socket.create_server(("127.0.0.1", 0))
    app.post("/join")(Service().handle_join)
    print(f"{READY_PREFIX}http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


if __name__ == "__main__":
    run_server()
