"""The baseline's headset and viewer, with as much of the SDK's interface as a `LoadTestSession` uses."""

import asyncio
import time
from fractions import Fraction
from types import SimpleNamespace

import av
import httpx
import jwt
import msgpack
import numpy as np
from aiortc import MediaStreamTrack, RTCSessionDescription

from benchmarks.baseline.transport import create_peer_connection, set_local_description
from egocast import Pose
from egocast.client.events import Signal
from egocast.protocol.pose_codec import PoseUpdate
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

_TIME_BASE = Fraction(1, 90_000)
_first_capture_s = {}
"""The first capture time of each identity. aiortc restarts a track's timestamps at zero, so the viewers add this."""


class _Client:
    def __init__(self, url, token):
        self._url = url
        self._identity = jwt.decode(token, options={"verify_signature": False})["sub"]
        self._connection = create_peer_connection()
        self._request = {"identity": self._identity}
        self._channel = self._connection.createDataChannel("data", negotiated=True, id=0)

    async def __aenter__(self):
        offer = await set_local_description(self._connection, await self._connection.createOffer())
        async with httpx.AsyncClient(timeout=DEFAULT_TIMEOUT_S) as client:
            response = await client.post(f"{self._url}/join", json={"offer": offer, **self._request})
        answer = response.raise_for_status().json()["answer"]
        await self._connection.setRemoteDescription(RTCSessionDescription(answer, "answer"))
        await wait_until(lambda: self._channel.readyState == "open")
        return self

    async def __aexit__(self, *_):
        await self._connection.close()


class Viewer(_Client):
    def __init__(self, url, token, **_):
        super().__init__(url, token)
        self.on_pose = Signal()
        self._channel.on("message", self._handle_message)

    def _handle_message(self, message):
        identity, time_s, pelvis, rotvecs = msgpack.unpackb(message)
        pose = Pose(_first_capture_s[identity] + time_s, np.array(pelvis), np.reshape(rotvecs, (-1, 3)))
        self.on_pose.emit(SimpleNamespace(identity=identity), PoseUpdate(0, pose, from_video=True))


class _Camera(MediaStreamTrack):
    kind = "video"

    def __init__(self):
        super().__init__()
        self._latest_frame = asyncio.Queue(1)

    def submit_frame(self, image, time_s):
        frame = av.VideoFrame.from_ndarray(image, "rgb24")
        frame.pts = round(time_s / _TIME_BASE)
        frame.time_base = _TIME_BASE
        if self._latest_frame.full():
            self._latest_frame.get_nowait()
        self._latest_frame.put_nowait(frame)

    async def recv(self):
        return await self._latest_frame.get()


class Headset(_Client):
    clock = staticmethod(time.monotonic)

    def __init__(self, url, token, rig, **_):
        super().__init__(url, token)
        self.rig = rig
        self._cameras = {name: _Camera() for name in rig.cameras}
        self._request["rig"] = rig.to_dict()
        _first_capture_s.pop(self._identity, None)
        for camera in self._cameras.values():
            self._connection.addTransceiver(camera, "sendonly")

    def send_frames(self, frames, capture_time_s):
        time_s = capture_time_s - _first_capture_s.setdefault(self._identity, capture_time_s)
        for name, camera in self._cameras.items():
            camera.submit_frame(frames[name], time_s)

    def send_tracking(self, sample):
        if self._identity in _first_capture_s:
            parts = [_serialize_placement(part) for part in (sample.head, sample.left_wrist, sample.right_wrist)]
            self._channel.send(msgpack.packb([sample.time_s - _first_capture_s[self._identity], *parts]))

    async def delete_avatar(self):
        """The baseline builds no avatars."""


def _serialize_placement(placement):
    return placement and [
        array.tolist() for array in (placement.position, placement.orientation_xyzw) if array is not None
    ]
