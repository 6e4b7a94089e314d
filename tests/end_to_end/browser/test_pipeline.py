"""The whole pipeline: H.264 over WebRTC, the shipped tracker and avatar builder, and the meeting page in Chromium."""

import asyncio
import base64
import json

import cv2
import numpy as np

from egocast import Recording
from egocast.body.skeleton import PELVIS, WRISTS
from egocast.recording.replay import replay_recording
from egocast_engines.avatar import get_placeholder_glb
from egocast_engines.samples import SAMPLES
from support.browser import wait_for_expression, wait_for_text
from support.paths import WEB_DIRECTORY
from support.processes import run_command
from support.server import start_in_process_server
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

BUILT_QUALITIES = ("provisional", "final")
GROUND_TRUTH_JOINT_COUNT = 22
HAS_BUILT_AVATAR_SCRIPT = f"""[...viewer.crowd?.avatars ?? []].some(
  ([participant, avatar]) => avatar.visible && {list(BUILT_QUALITIES)}.includes(participant.avatar.quality))"""
RECORD_BONES_SCRIPT = """() => {
  window.posedFrames = [];
  const { crowd, room } = viewer;
  const update = crowd.update.bind(crowd);
  crowd.update = (timeS) => {
    update(timeS);
    for (const [participant, avatar] of crowd.avatars) {
      const positions = avatar.bones.map((bone) => bone.getWorldPosition(bone.position.clone()).toArray());
      posedFrames.push([participant.poseAt(timeS).timeS + room.clockSync.offsetS, positions]);
    }
  };
}"""
RENDER_WITH_AND_WITHOUT_AVATARS_SCRIPT = """[true, false].map((isVisible) => {
  const { renderer, scene, camera } = viewer.stage;
  viewer.crowd.visible = isVisible;
  renderer.render(scene, camera);
  return renderer.domElement.toDataURL().split(",")[1];
})"""
SEND_CANVAS_VIDEO_SCRIPT = """async ([token, rig]) => {
  const canvas = Object.assign(document.createElement("canvas"), { width: 384, height: 768 });
  setInterval(() => canvas.getContext("2d").fillRect(Math.random() * 384, Math.random() * 768, 9, 9), 33);
  window.peer = new RTCPeerConnection({ bundlePolicy: "max-bundle" });
  peer.addTransceiver(canvas.captureStream().getTracks()[0], { direction: "sendonly" });
  peer.addTransceiver("audio", { direction: "sendonly" });
  peer.createDataChannel("control", { negotiated: true, id: 0 });
  await peer.setLocalDescription();
  const body = JSON.stringify({ offer: peer.localDescription.sdp, rig, watch: false });
  const response = await fetch("/v1/join", { method: "POST", body, headers: { Authorization: `Bearer ${token}` } });
  const { answer } = await response.json();
  await peer.setRemoteDescription({ type: "answer", sdp: answer });
  return answer;
}"""


def compute_wrist_motion(joints):
    """Return the wrists' offsets from the pelvis, less their means, for `joints` of shape (frames, joints, 3)."""
    offsets = joints[:, WRISTS] - joints[:, [PELVIS]]
    return (offsets - offsets.mean(0)).ravel()


def load_ground_truth(sample):
    return np.load(sample / "truth.npz")["joints"]


SAMPLE = max(SAMPLES.values(), key=lambda sample: compute_wrist_motion(load_ground_truth(sample)).std())


async def assert_valid_gltf(glb, path):
    path.write_bytes(glb)
    status, report, errors = await run_command("node", WEB_DIRECTORY / "scripts/validate-glb.mjs", path)
    assert status == 0, errors
    assert json.loads(report)["numErrors"] == 0, report


async def test_placeholder_is_valid_gltf(tmp_path):
    await assert_valid_gltf(get_placeholder_glb(), tmp_path / "placeholder.glb")


async def test_pushed_recording_moves_rendered_avatar_like_ground_truth(page, tmp_path):
    recording = Recording.open(SAMPLE)
    sensor_frames = list(recording.moments())
    ground_truth = load_ground_truth(SAMPLE)
    sent_times_s = []

    def record_sent_frame(sensor_frame, capture_time_s):
        sent_times_s.append((capture_time_s, sensor_frame.time_s))

    async def stream_recording():
        while True:
            await replay_recording(headset, sensor_frames, recording.tracking, record_sent_frame)

    async def collect_posed_joints():
        """Return the page's joints by frame index, once they span half the recording, away from the loop's ends."""
        capture_times_s, recording_times_s = np.array(sent_times_s).T
        joints_by_frame = {}
        for time_s, joints in json.loads(await page.evaluate("JSON.stringify(posedFrames)")):
            frame_index = round(recording_times_s[np.abs(capture_times_s - time_s).argmin()] * recording.fps)
            if 20 < frame_index < len(ground_truth) - 3:
                joints_by_frame[frame_index] = joints[:GROUND_TRUTH_JOINT_COUNT]
        is_complete = len(joints_by_frame) >= 40 and np.ptp(list(joints_by_frame)) > len(ground_truth) / 2
        return joints_by_frame if is_complete else None

    async with start_in_process_server(tmp_path, build=None) as server, asyncio.TaskGroup() as group:
        headset = await server.connect_headset("wearer", recording.rig)
        stream_task = group.create_task(stream_recording())
        await wait_until(lambda: headset.me.avatar_quality in BUILT_QUALITIES, timeout_s=5 * DEFAULT_TIMEOUT_S)
        await page.goto(f"{server.url}/#token={server.create_token('viewer', roles=('viewer',))}")
        await wait_for_expression(page, HAS_BUILT_AVATAR_SCRIPT)
        await wait_for_text(page, ".tag", "wearer")
        await wait_for_text(page, "#people", r"[Aa]vatar.*\d+ ms")
        await page.evaluate(RECORD_BONES_SCRIPT)
        joints_by_frame = await wait_until(collect_posed_joints, timeout_s=3 * DEFAULT_TIMEOUT_S)
        stream_task.cancel()
        encoded_images = await page.evaluate(RENDER_WITH_AND_WITHOUT_AVATARS_SCRIPT)

    actual = np.array(list(joints_by_frame.values()))
    expected = ground_truth[list(joints_by_frame)]
    assert np.linalg.norm(actual - expected, axis=-1).mean() < 0.12
    # A body that only followed the head would pass the assertion above.
    assert np.corrcoef(compute_wrist_motion(actual), compute_wrist_motion(expected))[0, 1] > 0.7

    with_avatar, without_avatar = (
        cv2.imdecode(np.frombuffer(base64.b64decode(data), np.uint8), cv2.IMREAD_COLOR) for data in encoded_images
    )
    avatar_mask = cv2.absdiff(with_avatar, without_avatar).max(2) > 40
    _, central_third, _ = np.array_split(avatar_mask, 3, axis=1)
    assert central_third.mean() > 0.05
    await assert_valid_gltf(headset.me.avatar.glb, tmp_path / "avatar.glb")


async def test_browser_sends_stacked_video(page, server):
    viewer = await server.connect_viewer()
    updates = []
    viewer.on_pose(lambda _, update: updates.append(update))
    await page.goto(f"{server.url}/healthz")
    arguments = [server.create_token("browser"), Recording.open(SAMPLE).rig.to_dict()]
    answer = await page.evaluate(SEND_CANVAS_VIDEO_SCRIPT, arguments)
    await wait_until(lambda: sum(update.from_video for update in updates) >= 5)
    assert "x-google-start-bitrate" in answer
