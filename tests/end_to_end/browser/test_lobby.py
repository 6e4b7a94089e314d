"""The lobby and the avatar editor, with the real avatar builder."""

import pytest

from support.browser import (
    PHONE_VIEWPORT,
    assert_accessible,
    assert_unobscured,
    click_button,
    create_camera_flag,
    create_ticket_link,
    open_browser_page,
    open_link,
    open_viewer,
    press_tab_until_focused,
    wait_for_expression,
    wait_for_text,
)
from support.photo_factory import render_photo
from support.server import start_in_process_server
from support.waiting import wait_until

TURNTABLE_AVATAR_SCRIPT = "viewer.stage.turntable.visible && viewer.stage.turntable.avatar?.uuid"


@pytest.fixture
async def server(tmp_path):
    async with start_in_process_server(tmp_path / "data", build=None) as handle:
        yield handle


async def fetch_json(server, path, token):
    response = await server.send_request("GET", path, token)
    return response.raise_for_status().json()


async def upload_file(page, button_name, name, content):
    async with page.expect_file_chooser() as pending_chooser:
        await click_button(page, button_name)
    chooser = await pending_chooser.value
    await chooser.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})


async def test_new_user_joins_by_keyboard_with_name_selfie_and_microphone(server, tmp_path):
    observer = await server.connect_viewer("observer")
    token = server.create_token("guest")

    async with open_browser_page(create_camera_flag(render_photo().image, tmp_path)) as page:

        async def activate(selector):
            await press_tab_until_focused(page, selector)
            await page.keyboard.press("Enter")

        await page.set_viewport_size(PHONE_VIEWPORT)
        await open_link(page, await create_ticket_link(server, token))
        placeholder_uuid = await wait_for_expression(page, TURNTABLE_AVATAR_SCRIPT)
        for selector in ("#name", "#microphone", "#join", "#viewport"):
            await assert_unobscured(page, selector)
        await assert_accessible(page)
        await press_tab_until_focused(page, "#name")
        await page.keyboard.type("Zoë")

        await activate("button:has-text('Take a selfie')")
        await page.wait_for_selector("dialog .primary[aria-disabled=false]")
        await assert_accessible(page)
        await page.evaluate("void ([window.cameraTrack] = document.querySelector('video').srcObject.getTracks())")
        await page.keyboard.press("Enter")
        await wait_for_text(page, "#avatar-progress", "Building your avatar")
        assert await page.evaluate("cameraTrack.readyState") == "ended"
        await wait_for_text(page, "#avatar-progress", "Your avatar is ready")
        await wait_for_expression(page, f"({TURNTABLE_AVATAR_SCRIPT}) !== '{placeholder_uuid}'")

        await activate("#microphone")
        await wait_for_expression(page, "document.querySelector('#level').style.getPropertyValue('--level') > 0.2")
        assert "guest" not in observer.participants

        await activate("#join")
        participant = await wait_until(lambda: observer.participants.get("guest"))
        await wait_until(lambda: not participant.muted)
        assert participant.name == "Zoë"
        status = await fetch_json(server, "/v1/avatar", token)
        assert participant.member.avatar_hash == status["hash"]


async def test_editor_changes_hides_uploads_and_deletes_avatar_during_meeting(page, server):
    observer = await server.connect_viewer("observer")
    token = server.create_token("guest", roles=("headset", "viewer", "avatar_upload"))
    await open_viewer(page, server, token)
    participant = await wait_until(lambda: observer.participants.get("guest"))

    async def has_edits(expected):
        return (await fetch_json(server, "/v1/avatar", token))["edits"] == expected

    await page.route("**/v1/avatar/catalog", lambda route: route.abort())
    await page.click("#avatar-button")
    await wait_for_text(page, "#avatar-progress", "could not be loaded")
    await page.unroute("**/v1/avatar/catalog")
    await page.keyboard.press("ArrowRight")
    await page.get_by_role("radio", name="Ginger").check()
    await page.get_by_role("tab", name="Clothes").click()
    await page.get_by_role("radio", name="Boots").check()
    await wait_until(lambda: has_edits({"hair": {"color": "#b35f2b"}, "shoes": {"style": "boots"}}))
    await wait_for_text(page, "#avatar-progress", "^$")
    await assert_accessible(page)
    edited_hash = (await fetch_json(server, "/v1/avatar", token))["hash"]
    edited_glb = (await server.send_request("GET", f"/v1/avatars/{edited_hash}.glb", token)).content
    await wait_until(lambda: participant.member.avatar_hash == edited_hash)

    await page.get_by_role("tab", name="Photo").click()
    await click_button(page, "Hide my avatar")
    await wait_until(lambda: participant.member.avatar_hash != edited_hash)
    await click_button(page, "Show my avatar")
    await wait_until(lambda: participant.member.avatar_hash == edited_hash)
    await click_button(page, "Rebuild from my headset")
    await wait_for_text(page, "#avatar-progress", "will capture a new avatar")
    await click_button(page, "Undo my edits")
    await wait_until(lambda: has_edits({}))

    await upload_file(page, "Upload a photo", "notes.jpg", b"not an image")
    await wait_for_text(page, "#avatar-progress .error", "JPEG")
    await assert_accessible(page)
    await upload_file(page, "Upload a VRM", "avatar.vrm", edited_glb)
    await wait_for_text(page, "#avatar-progress", "Your avatar is ready")
    assert (await fetch_json(server, "/v1/avatar", token))["is_uploaded"]

    await click_button(page, "Delete my avatar")
    await click_button(page, "Delete")
    await wait_for_text(page, "#avatar-progress", "deleted")
    assert (await fetch_json(server, "/v1/avatar", token))["deleted"]
