"""The diagnosis of a live headset's rig."""

from dataclasses import replace

from egocast import Recording
from egocast.recording.replay import replay_recording
from egocast_engines.calibration import rig_monitor
from egocast_engines.samples import SAMPLES
from support.waiting import collect_events, wait_until


async def test_swapped_cameras_are_reported_as_problem(server, monkeypatch):
    monkeypatch.setattr(rig_monitor, "_WINDOW_S", 5)
    recording = Recording.open(min(SAMPLES.values()))
    headset = await server.connect_headset("wearer", recording.rig, watch=False)
    errors = collect_events(headset.on_error)
    swapped_frames = (
        replace(item, frames={"front": item.frames["back"], "back": item.frames["front"]})
        for item in recording.moments()
    )
    await replay_recording(headset, swapped_frames, recording.tracking)
    await wait_until(lambda: any("swapped" in str(error) for error in errors))
    response = await server.send_request("GET", "/v1/headset", server.create_token("wearer"))
    assert "swapped" in response.json()["problem"]
