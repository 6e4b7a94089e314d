"""The meeting page during a meeting: the list of people, the notices, moving, and the host's controls."""

import itertools
import math
import re

from egocast import Place, Rig, Room
from support.browser import (
    PHONE_VIEWPORT,
    assert_accessible,
    assert_unobscured,
    click_button,
    open_viewer,
    press_tab_until_focused,
    wait_for_expression,
    wait_for_text,
)
from support.media import make_head_sample
from support.network_emulator import NetworkEmulator
from support.waiting import collect_events, wait_until

ARABIC_NAME = "عبد الرحمن بن محمد بن خلدون الحضرمي الإشبيلي"
IS_AUTO_FRAMING_SCRIPT = "viewer.stage.cameraController.isAutoFraming"
LIST_TAG_BOXES_SCRIPT = """[...document.querySelectorAll(".tag")]
  .filter((tag) => tag.checkVisibility({ visibilityProperty: true }))
  .map((tag) => tag.getBoundingClientRect().toJSON())"""
IS_FIRST_LETTER_VISIBLE_SCRIPT = """(element) => {
  const range = new Range();
  range.setStart(element.firstChild, 0);
  range.setEnd(element.firstChild, 1);
  const letter = range.getBoundingClientRect();
  const box = element.getBoundingClientRect();
  return element.scrollWidth > element.clientWidth && letter.left >= box.left && letter.right <= box.right + 1;
}"""
COUNT_TRIANGLES_BY_CAMERA_Z_SCRIPT = """(cameraZs) => {
  const { crowd, stage: { camera, renderer } } = viewer;
  crowd.update(performance.now() / 1000 + 1);
  return cameraZs.map((z) => {
    camera.position.set(40, 1, z);
    camera.quaternion.identity();
    camera.updateMatrixWorld();
    renderer.render(crowd, camera);
    return renderer.info.render.triangles;
  });
}"""


def is_overlapping(a, b):
    return a["left"] < b["right"] and b["left"] < a["right"] and a["top"] < b["bottom"] and b["top"] < a["bottom"]


def list_client_ports(server):
    return {port for _, port, *_ in server.node.udp_mux.connections_by_address}


async def test_list_shows_name_as_text_and_follows_tracking_state(page, server):
    name = "<img src=x onerror=fail()>"
    requests = collect_events(lambda listener: page.on("request", lambda request: listener(request)))
    await open_viewer(page, server, server.create_token("viewer", roles=("viewer",)))
    await wait_for_text(page, "#people", "viewerYouWatching")
    assert await page.locator("#microphone, #avatar-button").count() == 0

    headset = await server.connect_headset("wearer", Rig(), name=name)
    await wait_for_text(page, "#people", re.escape(name) + "Headset sends no motion yet")
    await wait_for_text(page, "#people", r"Placeholder\d+ ms", lambda: headset.send_tracking(make_head_sample(0)))
    await wait_for_text(page, "#people", "Tracking lost")
    await wait_for_text(page, ".tag", re.escape(name))
    assert await page.locator("img").count() == 0

    await headset.close()
    await wait_for_expression(page, "!document.querySelector('.tag') && viewer.room.participants.size === 1")
    assert all(request.url.removeprefix("blob:").startswith(server.url) for request in requests)


async def test_phone_layout_keeps_bodies_names_and_notices_visible_with_nine_people(page, server):
    for index in range(7):
        name = f"Participant with a very long name, number {index}" if index else ARABIC_NAME
        await server.connect_headset(f"wearer-{index}", Rig(), watch=False, name=name)
    await server.connect_client(Room, "recorder", recording_audio=True, download_avatars=False)
    await page.set_viewport_size(PHONE_VIEWPORT)
    await open_viewer(page, server)
    await wait_for_expression(page, "document.querySelectorAll('.tag').length === 8")
    assert await page.locator("#people").is_hidden()

    boxes = await page.evaluate(LIST_TAG_BOXES_SCRIPT)
    assert len(boxes) >= 4
    assert not any(is_overlapping(a, b) for a, b in itertools.combinations(boxes, 2))
    assert all(0 <= box["left"] < box["right"] <= PHONE_VIEWPORT["width"] for box in boxes)

    await page.click("#people-button")
    for selector in (".tag", ".name"):
        label = page.locator(selector, has_text=ARABIC_NAME)
        assert await label.get_attribute("title") == ARABIC_NAME
        assert await label.evaluate(IS_FIRST_LETTER_VISIBLE_SCRIPT)

    await wait_for_text(page, "#recording", "^Voices and motion are being recorded by recorder")
    await page.locator("#people li").last.scroll_into_view_if_needed()
    for selector in ("#recording", "#status", "#viewport", "#leave"):
        await assert_unobscured(page, selector)
    await assert_accessible(page)
    await click_button(page, "Close")
    assert await page.locator("#people").is_hidden()


async def test_outage_is_announced_and_page_reconnects_unless_replaced(page, server):
    emulator = NetworkEmulator(server.node.udp_mux)
    headset = await server.connect_headset("wearer", Rig())
    recorder = await server.connect_client(Room, "<i>recorder", recording=True)
    other_ports = list_client_ports(server)
    departed = collect_events(headset.on_leave)

    def block_page():
        emulator.blocked_ports |= list_client_ports(server) - other_ports

    await open_viewer(page, server, server.create_token("viewer", roles=("viewer",)))
    await wait_for_text(page, "#recording", "^Motion, but no audio, is being recorded by <i>recorder$")
    await wait_for_expression(page, "Boolean(window.initialAvatar = [...viewer.crowd.avatars.values()][0])")
    await page.route("**/v1/join", lambda route: route.abort())
    block_page()
    await recorder.close()
    await page.evaluate("viewer.room.participants.get('wearer').speaking = true")
    await wait_for_text(page, "#outage", "Connection lost")
    await assert_unobscured(page, "#outage")
    assert "Speaking" not in await page.text_content("#people")
    await assert_accessible(page)

    await page.unroute("**/v1/join")
    await wait_for_text(page, "#outage", "^$")
    await wait_for_text(page, "#recording", "^$")
    await wait_for_expression(
        page, "initialAvatar.bones[0].position.x > 1", lambda: headset.send_tracking(make_head_sample(2))
    )
    assert [participant.identity for participant in departed] == ["<i>recorder"]

    block_page()
    replacement = await server.connect_viewer("viewer")
    await wait_for_text(page, "#problem", "joined the room from somewhere else")
    assert replacement.connected


async def test_click_and_keys_move_user_and_only_drag_stops_auto_framing(page, server):
    observer = await server.connect_viewer("observer")
    await open_viewer(page, server, server.create_token("laptop"))
    await wait_for_text(page, ".tag", "laptop")
    participant = observer.participants["laptop"]
    assert participant.role == "viewer"
    assert participant.member.avatar_hash

    x, y = await page.evaluate("viewer.stage.projectToCanvas(viewer.stage.origin.position.clone().setX(1)).toArray()")
    await page.click("#stage", position={"x": x, "y": y})
    await wait_until(lambda: math.dist(participant.place[:3], (1, 0, 0)) < 0.2)
    await wait_for_expression(page, "viewer.crowd.avatars.get(viewer.room.me).bones[0].position.x > 0.7")
    assert await page.evaluate(IS_AUTO_FRAMING_SCRIPT)

    start_position = participant.place[:3]
    await page.keyboard.press("w")
    await wait_until(lambda: math.isclose(math.dist(participant.place[:3], start_position), 0.5, abs_tol=0.01))

    await page.mouse.move(100, 250)
    await page.mouse.down()
    await page.mouse.move(160, 250)
    await page.mouse.up()
    assert not await page.evaluate(IS_AUTO_FRAMING_SCRIPT)
    await click_button(page, "Show everyone")
    assert await page.evaluate(IS_AUTO_FRAMING_SCRIPT)
    await page.keyboard.press("ArrowLeft")
    assert not await page.evaluate(IS_AUTO_FRAMING_SCRIPT)

    await page.click("#leave")
    await wait_until(lambda: "laptop" not in observer.participants)
    await page.reload()
    await wait_for_text(page, "#lobby", "Ready to join")


async def test_host_mutes_removes_and_ends_meeting_by_keyboard(page, server):
    guest = await server.connect_client(Room, "guest", voice=True)
    bystander = await server.connect_viewer("bystander")
    await open_viewer(page, server, server.create_token("host", roles=("viewer", "host")))
    await wait_for_text(page, "#people", "guest")

    async def activate(selector):
        await press_tab_until_focused(page, selector)
        await page.keyboard.press("Enter")

    await activate("#people-button")
    await activate("[aria-label='Mute guest']")
    await wait_until(lambda: bystander.participants["guest"].muted)

    await activate("[aria-label='Remove guest']")
    await assert_accessible(page)
    await page.keyboard.press("Escape")
    assert guest.connected
    await activate("[aria-label='Remove guest']")
    await activate("dialog .danger")
    await wait_until(lambda: guest.closed)

    await activate("button:has-text('End meeting for everyone')")
    await activate("dialog .danger")
    await wait_until(lambda: bystander.closed)
    await wait_for_text(page, "#problem", "A host ended the meeting")


async def place_distant_headset(page, server):
    """Return a headset that the page, as a host, has moved to x = 40 and z = -30. The render loop is then stopped."""
    headset = await server.connect_headset("wearer", Rig())
    await open_viewer(page, server, server.create_token("app", roles=("viewer", "host")))
    await wait_for_expression(page, "viewer.room?.connected && viewer.crowd.avatars.size")
    await page.evaluate("viewer.room.setPlace('wearer', [40, 0, -30, 1])")
    await wait_for_expression(
        page,
        "[...viewer.crowd.avatars.values()][0].bones[0].position.x > 39",
        lambda: headset.send_tracking(make_head_sample(0)),
    )
    await page.evaluate("viewer.stage.renderer.setAnimationLoop(null)")
    return headset


async def test_distant_avatar_has_under_half_of_its_triangles(page, server):
    await place_distant_headset(page, server)
    near_count, far_count = await page.evaluate(COUNT_TRIANGLES_BY_CAMERA_Z_SCRIPT, [-27, -10])
    assert near_count > 2 * far_count


async def test_console_room_places_participant_and_exchanges_messages(page, server):
    headset = await place_distant_headset(page, server)
    assert headset.me.place == Place(40, 0, -30, 1)
    near_count, far_count, behind_count = await page.evaluate(COUNT_TRIANGLES_BY_CAMERA_Z_SCRIPT, [-27, -10, -35])
    assert near_count > far_count > 0
    assert behind_count == 0

    assert await page.evaluate("viewer.room.setBody(true).catch((error) => error.code)") == "not_granted"
    await wait_for_expression(page, "viewer.room.connected")

    messages = collect_events(headset.on_message)
    await page.evaluate(
        "void viewer.room.on('message', (sender, data) => viewer.room.sendMessage(data, sender.identity))"
    )
    expected = ["Å", b"\0\xff"]
    for data in expected:
        headset.send_message(data)
    await wait_until(lambda: messages == expected)
