"""The TypeScript SDK's `Room` in Chromium, with a real server."""

import math
import time

import numpy as np
import pytest

from egocast import Expression, Headset, Rig, Room, face_from_arkit
from support.hands import FIST
from support.paths import WEB_DIRECTORY
from support.waiting import wait_until
from support.web_sdk import join_room, open_sdk_page

OPEN_MICROPHONE = """async () => {
  [window.track] = (await navigator.mediaDevices.getUserMedia({ audio: true })).getTracks();
  await room.setMicrophone(track);
}"""
START_XR_SESSION = """async () => {
  window.device = new IWER.XRDevice(IWER.metaQuest3);
  device.installRuntime({ forceInstall: true });
  device.primaryInputMode = "hand";
  const requiredFeatures = ["local-floor", "hand-tracking"];
  const session = await navigator.xr.requestSession("immersive-vr", { requiredFeatures });
  const context = document.createElement("canvas").getContext("webgl2");
  session.updateRenderState({ baseLayer: new XRWebGLLayer(session, context) });
  const space = await session.requestReferenceSpace("local-floor");
  const sender = new sdk.XrSender(room);
  session.requestAnimationFrame(function sendFrame(_, frame) {
    sender.update(frame, space);
    session.requestAnimationFrame(sendFrame);
  });
}"""


async def test_redeem_ticket_returns_the_token_once(page, server):
    token = server.create_token("guest")
    ticket = (await server.send_request("POST", "/v1/tickets", token)).json()["ticket"]
    await open_sdk_page(page, server)
    script = "(ticket) => sdk.redeemTicket(location.origin, ticket).catch((error) => error.code)"
    assert [await page.evaluate(script, ticket) for _ in range(2)] == [token, "bad_token"]


async def test_crowd_shows_a_newcomer_once_a_rejected_token_is_replaced(page, server):
    token = server.create_token("viewer")
    await join_room(page, server, token)
    await page.evaluate("room.api.token = 'rejected'; void room.on('error', ({ code }) => events.push(code))")
    await server.connect_headset("newcomer", Rig())
    await wait_until(lambda: page.evaluate("events.includes('bad_token')"))
    await page.evaluate("(token) => { room.api.token = async () => token; }", token)
    await wait_until(lambda: page.evaluate("getAvatar('newcomer')?.visible"))


async def test_connect_with_retry_joins_after_a_failed_request(page, server):
    await open_sdk_page(page, server)
    await page.route("**/v1/join", lambda route: route.abort(), times=2)
    script = """async (token) => {
      const causes = [];
      const room = new sdk.Room(location.origin, token).on("reconnecting", ({ code }) => causes.push(code));
      await room.connect({ retry: true });
      return [room.connected, causes];
    }"""
    assert await page.evaluate(script, server.create_token("viewer")) == [True, ["disconnected"]]


async def test_ended_microphone_appears_muted_to_others(page, server):
    other = await server.connect_viewer("other")
    await join_room(page, server, server.create_token("speaker", roles=("viewer", "speaker")))
    await page.evaluate(OPEN_MICROPHONE)
    await wait_until(lambda: "speaker" in other.participants and not other.participants["speaker"].muted)
    await page.evaluate("track.stop()")
    await wait_until(lambda: other.participants["speaker"].muted)
    assert await page.evaluate("events") == [["microphoneEnded", None]]


async def test_host_mutes_and_removes_a_participant(page, server):
    await join_room(page, server, server.create_token("guest"))
    await page.evaluate(OPEN_MICROPHONE)
    host_token = server.create_token("host", roles=("host",))
    await page.evaluate("(token) => { window.host = new sdk.Room(location.origin, token); }", host_token)
    await page.evaluate("host.muteParticipant('guest')")
    await wait_until(lambda: page.evaluate("room.muted"))
    await page.evaluate("host.removeParticipant('guest')")
    await wait_until(lambda: page.evaluate("room.closed"))
    assert await page.evaluate("events") == [["mutedByHost", None], ["removed", "host"], ["close", "bad_token"]]


async def test_late_joiner_receives_metadata_and_the_audio_recording_flag(page, server):
    await join_room(page, server, server.create_token("guest"), metadata="initial", recordingAudio=True)
    assert await page.evaluate("[room.me.metadata, room.audioRecorders.length]") == ["initial", 1]
    await page.evaluate("room.setMetadata('Å')")
    member = (await server.connect_viewer("other")).participants["guest"].member
    assert (member.metadata, member.recording_audio) == ("Å", True)


async def test_crowd_shows_a_viewer_avatar_standing_at_its_place(page, server):
    await join_room(page, server, server.create_token("laptop"), avatar=True)
    await wait_until(lambda: page.evaluate("getAvatar('laptop')?.visible"))
    await page.evaluate("room.moveTo([3, 0, -2, 1])")
    await wait_until(lambda: page.evaluate("getAvatar('laptop').bones[0].position.x > 2"))
    script = "getAvatar('laptop').bones.map((bone) => bone.getWorldPosition(new THREE.Vector3()).toArray())"
    joints = np.array(await page.evaluate(script))
    assert math.dist(joints[0, [0, 2]], (3, -2)) < 0.1
    assert 0 < joints[:, 1].min() < 0.05


async def test_upload_reports_progress_and_the_server_error(page, server):
    await open_sdk_page(page, server)
    script = """async (token) => {
      const fractions = [];
      const options = { onProgress: (fraction) => fractions.push(fraction) };
      const upload = new sdk.Room(location.origin, token).uploadPhoto(new Blob([new Uint8Array(1e6)]), 1.7, options);
      return [await upload.catch((error) => error.code), fractions.at(-1)];
    }"""
    assert await page.evaluate(script, server.create_token("guest")) == ["bad_input", 1]


async def test_expressions_pass_between_the_python_and_typescript_sdks(page, server):
    headset = await server.connect_client(Headset, "python", Rig(), expression=True)
    await join_room(page, server, server.create_token("browser"), avatar=True)
    await page.evaluate("room.sendExpression({ timeS: sdk.nowS(), leftHand: sdk.handFromController(1, 1) })")
    expression = await wait_until(lambda: headset.participants["browser"].expressions.latest)
    assert expression.left_hand.angles == pytest.approx(FIST.angles, abs=math.radians(3))

    headset.send_expression(Expression(time.monotonic(), face=face_from_arkit({"jawOpen": 0.6})))
    script = "room.participants.get('python').expressionAt(sdk.nowS())?.face[sdk.BLEND_SHAPE_NAMES.indexOf('jawOpen')]"
    assert await wait_until(lambda: page.evaluate(script)) == pytest.approx(0.6, abs=0.01)


async def test_xr_sender_sends_the_pinch_of_a_tracked_hand(page, server):
    other = await server.connect_client(Room, "other", expression=True)
    await join_room(page, server, server.create_token("quest"), body=True)
    await page.evaluate((WEB_DIRECTORY / "node_modules/iwer/build/iwer.min.js").read_text())
    await page.evaluate(START_XR_SESSION)
    expressions = other.participants["quest"].expressions
    await wait_until(lambda: expressions.latest and expressions.latest.right_hand)
    await page.evaluate("device.hands.right.updatePinchValue(1)")
    await wait_until(lambda: expressions.latest.right_hand.pinch[0] > 0.6)
    assert expressions.latest.left_hand.pinch.max() < 0.3


async def test_update_appearance_changes_the_own_avatar_without_a_connection(page, server):
    await open_sdk_page(page, server)
    script = """async (token) => {
      const room = new sdk.Room(location.origin, token);
      const appearance = await room.updateAppearance({ hair: { length: "none" } });
      const avatar = await sdk.ThreeAvatar.fromGlb(await room.downloadOwnAvatar());
      return [appearance.hair.length, avatar.attachments.map(({ name }) => name).sort()];
    }"""
    assert await page.evaluate(script, server.create_token("guest")) == ["none", ["face", "hands"]]
