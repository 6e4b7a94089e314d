"""WHIP from a real FFmpeg, with the commands in docs/firmware.md, and from Chromium."""

import json
import os
import shutil

import numpy as np
import pytest

from egocast import Room
from egocast.recording.video_file import write_video
from egocast_engines.samples import SAMPLES
from egocast_server.media.loss_recovery import BoundedNackGenerator
from support.assertions import assert_tracker_receives_frames
from support.doc_snippets import read_doc_snippet
from support.media import SMALL_RIG, collect_audio, make_solid_frames, measure_pitch_hz
from support.network_emulator import NetworkEmulator
from support.paths import TOOLS_DIRECTORY
from support.processes import run_checked, start_process
from support.server import start_in_process_server
from support.waiting import collect_events, wait_until

VIDEO_COMMAND = read_doc_snippet("firmware.md", "-f whip")
AUDIO_COMMAND = read_doc_snippet("firmware.md", "-f whip", "libopus")
ARM_JOINTS = slice(16, 20)
START_CANVAS_SESSION = """async ([url, token, codec]) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 128, height: 256 });
  const context = canvas.getContext("2d");
  const paintCanvas = () => ["rgb(200 40 40)", "rgb(40 40 200)"].forEach((color, row) => {
    context.fillStyle = color;
    context.fillRect(0, row * canvas.width, canvas.width, canvas.width);
  });
  paintCanvas();
  setInterval(paintCanvas, 33);
  const peer = new RTCPeerConnection({ bundlePolicy: "max-bundle" });
  peer.addTransceiver("audio", { direction: "sendonly" });
  const track = Object.assign(canvas.captureStream().getTracks()[0], { contentHint: "detail" });
  const { codecs } = RTCRtpReceiver.getCapabilities("video");
  peer.addTransceiver(track, { direction: "sendonly" })
    .setCodecPreferences(codecs.filter(({ mimeType }) => mimeType === `video/${codec}`));
  await peer.setLocalDescription();
  const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/sdp" };
  const response = await fetch(url, { method: "POST", headers, body: peer.localDescription.sdp });
  await peer.setRemoteDescription({ type: "answer", sdp: await response.text() });
  const sessionUrl = new URL(response.headers.get("Location"), url);
  const deleteSession = async () => (await fetch(sessionUrl, { method: "DELETE", headers })).status;
  Object.assign(window, { canvas, paintCanvas, peer, deleteSession });
}"""

# Chromium ignores feedback that it cannot parse, and its estimate then stays at the answer's start bitrate.
HAS_TRANSPORT_FEEDBACK = """async () => {
  const reports = [...(await peer.getStats()).values()];
  const { sdp } = peer.remoteDescription;
  const hasEstimate = reports.some(({ availableOutgoingBitrate }) => availableOutgoingBitrate > 900e3);
  return sdp.includes("transport-cc") && !sdp.includes("goog-remb") && hasEstimate;
}"""


class DocShell:
    """Runs commands in `directory`, with the variables that docs/firmware.md exports."""

    def __init__(self, server, directory):
        assert (TOOLS_DIRECTORY / "ffmpeg").exists(), "run `make tools`"
        variables = {"EGOCAST_URL": server.url, "EGOCAST_TOKEN": server.create_token("unit"), "PATH": os.defpath}
        self._options = {"cwd": directory, "env": variables}

    async def run_snippet(self, text):
        """Run the page's code block that contains `text`, and return its output."""
        return await run_checked("bash", "-c", read_doc_snippet("firmware.md", text), **self._options)

    async def get_headset_status(self):
        return json.loads(await self.run_snippet("/v1/headset"))

    def start_ffmpeg(self, command):
        """Return a context manager that runs the FFmpeg `command` for the duration of its block."""
        executable = f"exec {TOOLS_DIRECTORY}/ffmpeg -nostdin -loglevel warning"
        return start_process("bash", "-c", command.replace("ffmpeg", executable, 1), **self._options)


@pytest.fixture
def shell(server, tmp_path):
    return DocShell(server, tmp_path)


@pytest.fixture
async def small_recording(shell, tmp_path):
    """Write solid-color videos for `SMALL_RIG`, and register the rig."""
    for name, frame in make_solid_frames(SMALL_RIG).items():
        write_video(tmp_path / f"{name}.mp4", [frame] * 30, 30)
    (tmp_path / "rig.json").write_text(json.dumps(SMALL_RIG.to_dict()))
    await shell.run_snippet("/v1/rig")


async def wait_for_problem(server):
    async def get_problem():
        response = await server.send_request("GET", "/v1/headset", server.create_token("unit"))
        return response.json().get("problem")

    return await wait_until(get_problem)


async def test_documented_commands_stream_sample_with_tracking(server, shell, tmp_path):
    shutil.copytree(min(SAMPLES.values()), tmp_path, dirs_exist_ok=True)
    viewer = await server.connect_viewer()
    updates = collect_events(viewer.on_pose)
    departures = collect_events(viewer.on_leave)

    def compute_arm_range_rad():
        return np.ptp([update.pose.rotvecs[ARM_JOINTS] for update in updates[20:]], axis=0).max()

    await shell.run_snippet("/v1/rig")
    async with shell.start_ffmpeg(VIDEO_COMMAND):
        await wait_until(lambda: sum(update.from_video for update in updates) > 30)
        await wait_until(lambda: compute_arm_range_rad() > 0.3)
        assert viewer.participants["unit"].muted

        await shell.run_snippet("/v1/tracking")
        await wait_until(lambda: updates[-1].from_video and updates[-1].pose.pelvis[0] > 1.2)
        status = await shell.get_headset_status()
        assert status["frames"] > 30
        assert status["tracking_samples"] == 100
        assert status["problem"] is None

        await server.connect_client(Room, "recorder", recording=True)
        status = await shell.get_headset_status()
        assert status["recorded_by"] == ["recorder"]
    await wait_until(lambda: departures, timeout_s=30)  # Shorter than the heartbeat timeout.


async def test_ffmpeg_audio_is_forwarded(server, shell, small_recording, tracker_inputs):
    listener_audio = collect_audio(await server.connect_client(Room, "listener", voice=True))
    async with shell.start_ffmpeg(AUDIO_COMMAND):
        assert await measure_pitch_hz(listener_audio["unit"]) == pytest.approx(440, abs=10)
        await assert_tracker_receives_frames(tracker_inputs, 64)


async def test_ffmpeg_silence_does_not_count_as_speech(server, shell, small_recording, tracker_inputs):
    listener = await server.connect_client(Room, "listener", voice=True)
    listener_audio = collect_audio(listener)
    speaking_events = collect_events(listener.on_speaking)
    # Noise near -90 dBov, like a muted microphone's, gives packets as large as those of speech.
    async with shell.start_ffmpeg(AUDIO_COMMAND.replace("sine=440", "anoisesrc=amplitude=0.0001")):
        await wait_until(lambda: len(tracker_inputs) > 30)
        assert not listener.participants["unit"].muted
    assert not speaking_events
    assert not listener_audio


@pytest.mark.parametrize("profile", ["main", "high"])
async def test_h264_profile_is_decoded(shell, small_recording, tracker_inputs, profile):
    async with shell.start_ffmpeg(VIDEO_COMMAND.replace("baseline", profile)):
        await assert_tracker_receives_frames(tracker_inputs, 64)


async def test_large_keyframe_is_decoded(shell, small_recording, tracker_inputs, tmp_path):
    noise = "color=gray:size=1024x2048:rate=1,noise=alls=25"
    encode_command = ("-f", "lavfi", "-i", noise, "-frames:v", 1, "-preset", "ultrafast", "-qp", 28, "keyframe.mp4")
    await run_checked(TOOLS_DIRECTORY / "ffmpeg", *encode_command, cwd=tmp_path)
    assert (tmp_path / "keyframe.mp4").stat().st_size > 900_000
    output_options = VIDEO_COMMAND[VIDEO_COMMAND.index("-f whip") :]
    async with shell.start_ffmpeg(f"ffmpeg -re -stream_loop -1 -i keyframe.mp4 -c copy {output_options}"):
        frames = await wait_until(lambda: next((item.frames for item in tracker_inputs if item.frames), None))
    assert [np.median(image) for image in frames.values()] == pytest.approx([128, 128], abs=8)


async def test_ffmpeg_retransmission_repairs_loss(server, shell, small_recording, tracker_inputs, monkeypatch):
    repairs = []
    add_packet = BoundedNackGenerator.add

    def record_repair(generator, packet):
        repairs.append(packet.sequence_number in generator.missing)
        return add_packet(generator, packet)

    monkeypatch.setattr(BoundedNackGenerator, "add", record_repair)
    async with shell.start_ffmpeg(VIDEO_COMMAND):
        await wait_until(lambda: tracker_inputs)
        NetworkEmulator(server.node.udp_mux, loss=0.1)
        await wait_until(lambda: any(repairs))


async def test_unrepaired_loss_is_decoded_with_lower_confidence(server, shell, tmp_path):
    shutil.copytree(min(SAMPLES.values()), tmp_path, dirs_exist_ok=True)
    viewer = await server.connect_viewer()
    updates = collect_events(viewer.on_pose)
    async with shell.start_ffmpeg(VIDEO_COMMAND.replace("-g 30", "-g 9999")):
        await wait_until(lambda: len(updates) > 15 and updates[-1].pose.confidence > 0.55)
        network = NetworkEmulator(server.node.udp_mux, loss=1)
        network.exempt_client(viewer)
        await wait_until(lambda: network.lost_count > 30)
        network.loss = 0.05
        updates.clear()
        await wait_until(lambda: sum(update.from_video for update in updates) > 30)
        status = await shell.get_headset_status()
    assert updates[-1].pose.confidence < 0.55
    assert status["problem"] is None


async def test_stream_without_keyframes_is_reported(server, shell, small_recording):
    async with shell.start_ffmpeg(VIDEO_COMMAND.replace("-f whip", "-bsf:v filter_units=remove_types=5 -f whip")):
        assert "no complete keyframe" in await wait_for_problem(server)


async def test_wrong_layout_is_reported_and_logged_once(server, shell, small_recording, caplog):
    async with shell.start_ffmpeg(VIDEO_COMMAND.replace("vstack", "hstack")):
        assert "should be 64×128 (front above back)" in await wait_for_problem(server)
    assert caplog.text.count("front above back") == 1


@pytest.mark.parametrize("codec_name", ["VP8", "H264"])
async def test_cross_origin_chromium_can_resize_and_delete_session(page, server, tracker_inputs, codec_name):
    viewer = await server.connect_viewer()
    departures = collect_events(viewer.on_leave)
    async with start_in_process_server(server.node.services.settings.data_dir) as other_origin:
        await page.goto(f"{other_origin.url}/healthz")
    await page.evaluate(START_CANVAS_SESSION, [f"{server.url}/v1/whip", server.create_token("browser"), codec_name])
    atol = 40  # Chromium encodes a canvas as full-range BT.709, which VP8 cannot signal.
    await assert_tracker_receives_frames(tracker_inputs, 128, atol=atol)

    await wait_until(lambda: page.evaluate(HAS_TRANSPORT_FEEDBACK))

    await page.evaluate("Object.assign(canvas, { width: 96, height: 192 }); paintCanvas()")
    await assert_tracker_receives_frames(tracker_inputs, 96, atol=atol)

    assert await page.evaluate("deleteSession()") == 200
    assert await page.evaluate("deleteSession()") == 404
    await wait_until(lambda: departures)
