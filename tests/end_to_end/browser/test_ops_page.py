"""The operations page: its diagnoses, its staleness notice, and an admin's commands."""

import signal
import threading
import time

from egocast import Rig
from egocast_engines.tracker import Tracker
from egocast_server.auth.tokens import create_admin_token
from egocast_server.monitoring import connection_stats
from support.browser import (
    PHONE_VIEWPORT,
    assert_accessible,
    assert_unobscured,
    click_button,
    create_ticket_link,
    press_tab_until_focused,
    wait_for_text,
)
from support.media import SMALL_RIG, make_solid_frames
from support.network_emulator import NetworkEmulator
from support.server import SPECIAL_CHARACTER_NAME, store_avatar
from support.waiting import wait_until

MAX_STALENESS_DELAY_S = 3
# It resolves with the time from the end of the last status response to the appearance of the notice.
MEASURE_STALENESS_DELAY_SCRIPT = """() => new Promise((resolve) => {
  new MutationObserver(() => {
    const responses = performance.getEntriesByName(`${location.origin}/v1/admin/status`);
    resolve((performance.now() - responses.at(-1).responseEnd) / 1000);
  }).observe(document.querySelector("#stale"), { childList: true });
})"""


async def run_confirmed_command(page, label):
    await click_button(page, "Manage wearer")
    await click_button(page, label)
    await page.click("dialog .danger")


async def test_page_names_bad_network_slow_server_stalled_camera_and_lost_bus(cluster, page, monkeypatch):
    lossy_node = await cluster.start_node()
    slow_node = await cluster.start_node()
    await page.goto(f"{lossy_node.url}/ops#token={lossy_node.create_token('not an operator')}")
    await wait_for_text(page, "#problem", "egocast token --ops")
    assert page.url == f"{lossy_node.url}/ops"
    await assert_accessible(page)

    track_batch = Tracker.track_batch
    slow_threads = slow_node.node.services.workers._workers[0].handle._threads

    def track_slowly_on_one_node(tracker, batch):
        if threading.current_thread() in slow_threads:
            time.sleep(0.06)
        return track_batch(tracker, batch)

    monkeypatch.setattr(Tracker, "track_batch", track_slowly_on_one_node)
    # On a loaded machine, the sender's encoder alone can exceed the uplink threshold.
    monkeypatch.setitem(connection_stats._NETWORK_THRESHOLDS, "uplink", 1000)
    headsets = [
        await lossy_node.connect_headset("far", name=SPECIAL_CHARACTER_NAME, room=SPECIAL_CHARACTER_NAME),
        await slow_node.connect_headset("near", room=SPECIAL_CHARACTER_NAME),
    ]
    emulator = NetworkEmulator(lossy_node.node.udp_mux, loss=0.15)

    def send_frames():
        for headset in headsets:
            headset.send_frames(make_solid_frames(SMALL_RIG))

    await page.fill("#token", create_admin_token("view", lossy_node.secret))
    await page.press("#token", "Enter")
    await wait_for_text(page, "#summary", "2 people · 1 room · 2 nodes", send_frames)
    await wait_for_text(page, "#people tr:has-text('far')", "Bad network", send_frames)
    await wait_for_text(page, "#people tr:has-text('near')", r"(?s)Slow server.*[1-9]\d* fps", send_frames)
    await wait_for_text(page, "#charts .p95", r"^(\s*[\d.]+ m?s){6}\s*$", send_frames)
    assert await page.locator("#rooms bdi").first.text_content() == SPECIAL_CHARACTER_NAME
    assert await page.locator("tbody :is(b, button)").count() == 0

    emulator.loss = 0
    await wait_for_text(page, "#people tr:has-text('near') .badge", r"^No video for \d+ s$")
    await wait_for_text(page, "#incidents", "No video: ")
    await assert_accessible(page)
    await page.fill("#filter", "NEAR")
    await wait_for_text(page, "#shown", "1 of 2")

    await cluster.kill_nats()
    await wait_for_text(page, "#nodes", "Disconnected from NATS")


async def test_frozen_node_is_listed_by_peer_and_makes_own_page_stale(cluster, page):
    healthy_node = await cluster.start_node()
    frozen_node = await cluster.start_node_process()
    token = create_admin_token("view", healthy_node.secret)
    await page.goto(f"{frozen_node.url}/ops#token={token}")
    await wait_for_text(page, "#nodes .badge", "^Ready Ready$")

    await page.evaluate(f"void (window.stalenessDelayS = ({MEASURE_STALENESS_DELAY_SCRIPT})())")
    frozen_node.child.send_signal(signal.SIGSTOP)
    try:
        assert await page.evaluate("stalenessDelayS") < MAX_STALENESS_DELAY_S
        await wait_for_text(page, "#stale", r"These figures are [4-9] s old")
        assert await page.locator(".healthy").count() == 0
        await assert_unobscured(page, "#stale")
        await assert_accessible(page)

        await page.goto(f"{healthy_node.url}/ops#token={token}")
        await wait_for_text(page, "#nodes", r"Not answering for \d+ s")
        await wait_for_text(page, "#incidents", "1 node not answering")
        assert await page.text_content("#stale") == ""
    finally:
        frozen_node.child.send_signal(signal.SIGCONT)
    await wait_for_text(page, "#nodes .badge", "^Ready Ready$")


async def test_admin_rebuilds_deletes_and_removes_from_row_on_phone(page, server):
    await store_avatar(server.node.services.avatars.store)
    headset = await server.connect_headset("wearer", Rig())
    await page.set_viewport_size(PHONE_VIEWPORT)
    await page.goto(await create_ticket_link(server, create_admin_token("admin", server.secret), "/ops"))
    await wait_for_text(page, "#people", "wearer.*lobby.*egocast.*final")
    assert page.url == f"{server.url}/ops"
    await page.reload()
    await wait_for_text(page, "#people", "wearer")
    await assert_unobscured(page, "#people .states")
    assert await page.evaluate("document.documentElement.scrollWidth") == PHONE_VIEWPORT["width"]
    await assert_accessible(page)

    await click_button(page, "Manage wearer")
    await assert_accessible(page)
    await click_button(page, "Remove from room")
    await wait_for_text(page, "dialog[open]", "They will be disconnected")
    await assert_accessible(page)
    await click_button(page, "Cancel")
    await run_confirmed_command(page, "Rebuild avatar")
    await wait_for_text(page, "#outcome", "Rebuild requested")
    assert headset.connected

    await run_confirmed_command(page, "Delete avatar")
    await wait_for_text(page, "#people", "deleted")

    for selector in ("[aria-label='Manage wearer']", "dialog .menu > :last-child", "dialog .danger"):
        await press_tab_until_focused(page, selector)
        await page.keyboard.press("Enter")
    await wait_until(lambda: headset.closed)
    await wait_for_text(page, "#dropouts", "wearer.*Removed")

    await click_button(page, "Sign out")
    await page.reload()
    await wait_for_text(page, "#sign-in", "Sign in")
