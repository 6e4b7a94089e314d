"""A real Chromium that can reach only loopback, and assertions about its page."""

import os
import re
import shutil
from contextlib import asynccontextmanager

import cv2
from playwright.async_api import async_playwright

from support.paths import WEB_DIRECTORY
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

CHROMIUM_FLAGS = [
    "--allow-loopback-in-peer-connection",
    "--disable-features=WebRtcHideLocalIpsWithMdns",
    "--disable-background-networking",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.*",
    "--enable-unsafe-swiftshader",
    "--use-fake-device-for-media-stream",
    "--use-fake-ui-for-media-stream",
]
SMALL_VIEWPORT = {"width": 480, "height": 360}  # Rendering is in software, so its cost grows with the area.
PHONE_VIEWPORT = {"width": 390, "height": 720}
SKIP_DRAW_CALLS_SCRIPT = "Object.assign(WebGL2RenderingContext.prototype, { drawArrays() {}, drawElements() {} })"
RUN_AXE_SCRIPT = """async () => {
  const { violations } = await axe.run({ resultTypes: ["violations"] });
  return violations.map(({ id, impact, nodes }) => [id, impact, nodes.map(({ html }) => html)]);
}"""


@asynccontextmanager
async def open_browser_page(*extra_flags):
    """Yield a page in a new Chromium. An uncaught exception in the page fails the test."""
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "install Chromium, as `make test` does, or name it in CHROMIUM"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=[*CHROMIUM_FLAGS, *extra_flags])
        page = await browser.new_page(viewport=SMALL_VIEWPORT)
        page.set_default_timeout(DEFAULT_TIMEOUT_S * 1000)
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        await browser.close()
    assert not errors, [error.stack for error in errors]


def create_camera_flag(image, directory):
    """Return the Chromium flag for a fake camera that shows the RGB `image`, whose width and height are even."""
    height, width, _ = image.shape
    path = directory / "camera.y4m"
    header = f"YUV4MPEG2 W{width} H{height} F10:1 Ip A1:1 C420jpeg\nFRAME\n"
    path.write_bytes(header.encode() + cv2.cvtColor(image, cv2.COLOR_RGB2YUV_I420).tobytes())
    return f"--use-file-for-fake-video-capture={path}"


async def open_link(page, link):
    """Open the meeting page with its draw calls skipped, which saves most of its CPU time but leaves no pixels."""
    await page.add_init_script(SKIP_DRAW_CALLS_SCRIPT)
    await page.goto(link)


async def open_viewer(page, server, token=None):
    """Open the meeting page as `open_link` does, with a token link, which joins without the lobby."""
    await open_link(page, f"{server.url}/#token={token or server.create_token('viewer')}")


async def create_ticket_link(server, token, path="/"):
    response = await server.send_request("POST", "/v1/tickets", token)
    return f"{server.url}{path}#ticket={response.json()['ticket']}"


async def wait_for_text(page, selector, pattern, on_poll=lambda: None):
    """Wait until the regular expression `pattern` matches the text of the elements that `selector` selects."""
    text = ""

    async def has_match():
        nonlocal text
        text = " ".join(await page.locator(selector).all_text_contents())
        return re.search(pattern, text)

    try:
        await wait_until(has_match, on_poll)
    except TimeoutError as error:
        error.add_note(f"expected {pattern!r} in {selector!r}, whose text is {text!r}")
        raise


async def wait_for_expression(page, expression, on_poll=lambda: None):
    """Wait until the JavaScript `expression` is true in the page, and return its value."""
    try:
        return await wait_until(lambda: page.evaluate(expression), on_poll)
    except TimeoutError as error:
        error.add_note(f"expression: {expression}")
        raise


async def click_button(page, name):
    """Click the button with the accessible name `name`, in the open dialog if there is one."""
    scope = page.locator("dialog[open]") if await page.locator("dialog[open]").count() else page
    await scope.get_by_role("button", name=name, exact=True).click()


async def press_tab_until_focused(page, selector, max_press_count=30):
    """Move the focus to the element of `selector` with the Tab key alone."""
    for _ in range(max_press_count):
        if await page.locator(selector).evaluate("(element) => element === document.activeElement"):
            return
        await page.keyboard.press("Tab")
    raise AssertionError(f"{selector} did not receive the focus within {max_press_count} presses of Tab")


async def assert_accessible(page):
    """Assert that axe-core finds no violation, of any impact, in the page's current state."""
    if not await page.evaluate("'axe' in window"):
        await page.evaluate((WEB_DIRECTORY / "node_modules/axe-core/axe.min.js").read_text())
    violations = await page.evaluate(RUN_AXE_SCRIPT)
    assert not violations, violations


async def assert_unobscured(page, selector):
    """Assert that the element of `selector` is wholly within the viewport, and that nothing covers its center."""
    box = await page.locator(selector).bounding_box()
    assert box["height"] > 0
    assert 0 <= box["x"] <= page.viewport_size["width"] - box["width"]
    assert 0 <= box["y"] <= page.viewport_size["height"] - box["height"]
    center = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    script = "(element, [x, y]) => element.contains(document.elementFromPoint(x, y))"
    assert await page.locator(selector).evaluate(script, center)
