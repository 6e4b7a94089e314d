"""Release 0.1.0's Python SDK runs its documented examples on the current server, in a room with hands and faces."""

import os
import sys

import pytest

from egocast import Headset, Rig, Room
from egocast_engines.samples import SAMPLES
from support.expression_source import stream_expressions
from support.paths import REPOSITORY_ROOT
from support.processes import read_line_containing, run_command, start_process
from support.waiting import collect_events

pytestmark = pytest.mark.slow

RELEASE_COMMIT = "1a60dd6"
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


async def run_checked(*command):
    status, output, errors = await run_command(*command, env=ENVIRONMENT, cwd=REPOSITORY_ROOT)
    assert status == 0, output + errors
    return output


async def test_release_examples_run(server, tmp_path):
    python = tmp_path / "venv/bin/python"
    commit = (await run_checked("git", "rev-parse", RELEASE_COMMIT)).strip()
    requirement = f"git+{REPOSITORY_ROOT.as_uri()}@{commit}#subdirectory=client_sdk/python"
    await run_checked("uv", "venv", "--no-project", "--python", sys.executable, tmp_path / "venv")
    # The release's data channels stall on aiortc 1.18.2.
    await run_checked("uv", "pip", "install", "--no-config", "--python", python, requirement, "aiortc==1.18.1")
    assert str(tmp_path) in await run_checked(python, "-c", "import egocast; print(egocast.__file__)")
    watch_script = tmp_path / "watch_a_room.py"
    send_script = tmp_path / "send_from_a_headset.py"
    for script in (watch_script, send_script):
        script.write_text(await run_checked("git", "show", f"{commit}:client_sdk/python/examples/{script.name}"))

    viewer = await server.connect_viewer("observer")
    from_video = []
    viewer.on_pose(lambda _, update: from_video.append(update.from_video))
    gesturer = await server.connect_client(Headset, "gesturer", Rig())
    expression_viewer = await server.connect_client(Room, "audience", expression=True)
    expressions = collect_events(expression_viewer.on_expression)
    sample = next(iter(SAMPLES.values()))
    async with (
        stream_expressions([gesturer]),
        start_process(python, watch_script, server.url, server.create_token("viewer"), env=ENVIRONMENT) as watcher,
        start_process(
            python, send_script, server.url, server.create_token("wearer"), sample, env=ENVIRONMENT
        ) as sender,
    ):
        height_m = float((await read_line_containing(watcher, "'wearer' reaches")).split()[-2])
        assert 1.2 < height_m < 2.4
        assert await sender.wait() == 0
    assert any(from_video)
    assert len(expressions) > 30
