"""Hearing and speaking on the meeting page, with Chromium's fake microphone, which beeps."""

from functools import partial

import numpy as np

from egocast import Headset, Rig, Room
from support.browser import open_viewer, wait_for_text
from support.media import collect_audio, create_sine_generator, make_head_sample
from support.waiting import wait_until

TONE_HZ = 1500
MEASURE_OUTPUT_SCRIPT = """() => {
  const { context } = viewer.listener;
  const splitter = context.createChannelSplitter(2);
  viewer.listener.getInput().connect(splitter);
  const analysers = [0, 1].map((channel) => splitter.connect(context.createAnalyser(), channel));
  window.measurePeaks = () => analysers.map((analyser) => {
    const levelsDb = new Float32Array(analyser.frequencyBinCount);
    analyser.getFloatFrequencyData(levelsDb);
    const peakDb = Math.max(...levelsDb, -200);
    return [(levelsDb.indexOf(peakDb) * context.sampleRate) / analyser.fftSize, peakDb];
  });
}"""
FIX_CAMERA_SCRIPT = """() => {
  viewer.stage.renderFrame = () => viewer.stage.scene.updateMatrixWorld();
  viewer.stage.camera.position.set(0, 1.6, 1);
  viewer.stage.camera.quaternion.identity();
}"""
# Only the browser can end a track with an event, as it does when the permission is revoked.
END_MICROPHONE_SCRIPT = """() => {
  const track = viewer.room.microphone;
  track.stop();
  track.dispatchEvent(new Event("ended"));
}"""


async def test_voice_is_heard_from_side_of_speaker(page, server):
    speaker = await server.connect_client(Headset, "speaker", Rig(), voice=True)
    generate_tone = create_sine_generator(TONE_HZ)

    def send_input(side):
        speaker.send_tracking(make_head_sample(3 * side))
        for _ in range(2):  # A loaded machine sends late, and the browser's jitter buffer drops any excess.
            speaker.send_audio(generate_tone())

    async def is_louder_on_side(side):
        (_, far_db), (near_hz, near_db) = (await page.evaluate("measurePeaks()"))[::side]
        return abs(near_hz - TONE_HZ) < 50 and near_db > max(far_db + 3, -60)

    await open_viewer(page, server, server.create_token("viewer", roles=("viewer",)))
    await page.click("#people-button")
    await page.evaluate(MEASURE_OUTPUT_SCRIPT)
    await page.evaluate(FIX_CAMERA_SCRIPT)
    for side in (-1, 1):
        await wait_until(partial(is_louder_on_side, side), partial(send_input, side))
    await wait_for_text(page, "#people .speaking", "speaker.*Speaking", partial(send_input, 1))


async def test_microphone_state_follows_user_host_and_end_of_track(page, server):
    listener = await server.connect_client(Room, "listener", voice=True)
    packets = collect_audio(listener)

    async def unmute_and_wait_for_audio():
        await wait_for_text(page, "#microphone", "^Unmute$")
        await wait_until(lambda: participant.muted)
        packets.clear()
        await page.click("#microphone")
        await wait_until(lambda: any(np.abs(packet).max() > 0.02 for packet in packets["viewer"]))
        await wait_for_text(page, "#microphone", "^Mute$")
        assert not participant.muted

    await open_viewer(page, server, server.create_token("viewer", roles=("viewer", "speaker")))
    participant = await wait_until(lambda: listener.participants.get("viewer"))
    await unmute_and_wait_for_audio()

    await page.evaluate(END_MICROPHONE_SCRIPT)
    await wait_for_text(page, "#toast", "microphone was disconnected or blocked")
    await unmute_and_wait_for_audio()

    host_token = server.create_token("host", roles=("host",))
    await server.send_request("PUT", "/v1/participant/mute?identity=viewer", host_token)
    await wait_for_text(page, "#toast", "A host muted you")
    await unmute_and_wait_for_audio()

    await page.click("#microphone")
    await wait_until(lambda: participant.muted and not participant.speaking)
    await wait_for_text(page, "#people", "viewerYouWatchingMuted")

    await server.send_request("DELETE", "/v1/participant?identity=viewer", host_token)
    await wait_for_text(page, "#problem", "A host removed you")
