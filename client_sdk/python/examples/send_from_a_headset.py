"""Send a recording as a headset: `python send_from_a_headset.py URL TOKEN RECORDING`."""

import asyncio
import sys
import time

from egocast import Headset, Recording, Tracking


async def main(url: str, token: str, recording_directory: str) -> None:
    """Send each frame of the recording, with the head's pose."""
    recording = Recording.open(recording_directory)  # A substitute for real cameras and a real tracker.
    async with Headset(url, token, recording.rig) as headset:
        for sensor_frame in recording.moments():
            now_s = time.monotonic()
            if sensor_frame.tracking:
                headset.send_tracking(Tracking(now_s, head=sensor_frame.tracking.head))
            headset.send_frames(sensor_frame.frames, now_s)  # {"front": RGB array, "back": RGB array}
            await asyncio.sleep(1 / recording.fps)


asyncio.run(main(*sys.argv[1:]))
