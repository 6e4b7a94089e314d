"""The browser viewer with 20 participants whose bodies, hands and faces all move.

Draw calls are skipped, since a software renderer would take the cores. The figure is the CPU time of all of the page's
scripts in one frame at 60 Hz, including three.js's renderer and the decoding of messages. Messages arrive at a fixed
rate whatever the page's frame rate is, so they are also measured alone.
"""

import asyncio
import time
from contextlib import AsyncExitStack
from functools import partial

from benchmarks.results import BenchmarkResult
from benchmarks.scenarios.large_room import ROOM
from benchmarks.server_processes import start_instrumented_server
from egocast import Headset, Rig
from egocast_server.auth.tokens import TokenClaims, create_access_token
from support.browser import open_browser_page, open_link
from support.expression_source import stream_expressions
from support.waiting import CLIENT_TIMEOUT_OPTIONS, wait_until

_PARTICIPANT_COUNT = 20
_WARM_UP_S = 4
_DISPLAY_RATE_HZ = 60
_ALL_VISIBLE_SCRIPT = (
    f"[...(window.viewer?.crowd?.avatars.values() ?? [])].filter((a) => a.visible).length == {_PARTICIPANT_COUNT}"
)
# The page skips frames when rendering is slow, and a skipped frame would lower the mean.
_COUNT_FRAMES_SCRIPT = """() => {
  window.frameCount = 0;
  viewer.stage.framePacer.isFrameDue = () => ++frameCount > 0;
}"""


async def _measure_script_load(page, duration_s):
    """Return the CPU time of the page's scripts in one second, and the number of frames in one second."""
    session = await page.context.new_cdp_session(page)
    await session.send("Performance.enable", {"timeDomain": "threadTicks"})
    await page.evaluate(_COUNT_FRAMES_SCRIPT)
    start_s = time.monotonic()
    await asyncio.sleep(duration_s)
    response, frame_count = await asyncio.gather(session.send("Performance.getMetrics"), page.evaluate("frameCount"))
    elapsed_s = time.monotonic() - start_s
    await session.send("Performance.disable")
    metrics = {metric["name"]: metric["value"] for metric in response["metrics"]}
    return metrics["ScriptDuration"] / elapsed_s, frame_count / elapsed_s


async def _measure_script_time_ms(page, duration_s):
    """Return the script time of a frame at `_DISPLAY_RATE_HZ`, and the part of it that handles messages."""
    total_load, fps = await _measure_script_load(page, duration_s * 0.7)
    await page.evaluate("viewer.stage.renderer.setAnimationLoop(null)")
    message_load, _ = await _measure_script_load(page, duration_s * 0.3)
    message_ms = 1000 * message_load / _DISPLAY_RATE_HZ
    return 1000 * (total_load - message_load) / fps + message_ms, message_ms


async def measure_viewer(duration_s):
    async with start_instrumented_server("--crowd", _PARTICIPANT_COUNT) as server, AsyncExitStack() as stack:
        headsets = []
        for index in range(_PARTICIPANT_COUNT):
            token = create_access_token(TokenClaims(ROOM, str(index)), server.secret)
            headset = Headset(server.url, token, Rig(), watch=False, download_avatars=False, **CLIENT_TIMEOUT_OPTIONS)
            headsets.append(await stack.enter_async_context(headset))
        page = await stack.enter_async_context(open_browser_page())
        start_s = time.monotonic()
        token = create_access_token(TokenClaims(ROOM, "viewer", roles=("viewer",)), server.secret)  # It has no body.
        await open_link(page, f"{server.url}/#token={token}")
        await wait_until(partial(page.evaluate, _ALL_VISIBLE_SCRIPT))
        visible_s = time.monotonic() - start_s
        await stack.enter_async_context(stream_expressions(headsets))
        await asyncio.sleep(_WARM_UP_S)
        script_time_ms, message_time_ms = await _measure_script_time_ms(page, duration_s)
        render_info = await page.evaluate("viewer.stage.renderer.info.render")
    name = f"The viewer with {_PARTICIPANT_COUNT} participants"
    return [
        BenchmarkResult(f"{name}: opened → all shown, s", visible_s),
        BenchmarkResult(f"{name}: script time per frame, ms", script_time_ms, at_most=5),
        BenchmarkResult(f"{name}: of which, messages, ms", message_time_ms),
        BenchmarkResult(f"{name}: draw calls", render_info["calls"]),
        BenchmarkResult(f"{name}: triangles, shadows included", render_info["triangles"]),
    ]
