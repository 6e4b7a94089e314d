"""The packed TypeScript SDK, installed in an empty directory and used as docs/apps.md describes."""

import os
import re
import subprocess

import cv2
import numpy as np

from egocast import Rig
from support.doc_snippets import read_doc_snippet
from support.media import make_head_sample
from support.paths import WEB_DIRECTORY
from support.processes import read_line_containing, run_command, start_process
from support.waiting import wait_until

STRICT_COMPILER_FLAGS = "--noEmit --strict --module esnext --moduleResolution bundler --target es2022"
INVALID_PROGRAM = """import { Room } from "egocast-client";
// @ts-expect-error
new Room("", "").on("join", (participant) => participant.nickname);
"""
SCROLLBAR_WIDTH_PX = 20
MAX_BACKGROUND_LEVEL = 30


async def run_shell_script(script, directory):
    environment = {**os.environ, "npm_config_audit": "false", "npm_config_prefer_offline": "true"}
    exit_status, output, errors = await run_command("bash", "-ec", script, cwd=directory, env=environment)
    assert exit_status == 0, output + errors


async def is_avatar_rendered(page):
    screenshot = await page.locator("canvas").screenshot()
    image = cv2.imdecode(np.frombuffer(screenshot, np.uint8), cv2.IMREAD_COLOR)
    is_foreground = image[:-SCROLLBAR_WIDTH_PX, :-SCROLLBAR_WIDTH_PX].max(2) > MAX_BACKGROUND_LEVEL
    return 0.005 < is_foreground.mean() < 0.3


async def test_documented_app_renders_a_room_from_another_origin(page, server, tmp_path):
    await run_shell_script(f"npm pack --pack-destination {tmp_path}", WEB_DIRECTORY)
    await run_shell_script(read_doc_snippet("apps.md", "npm install"), tmp_path)
    (tmp_path / "app.ts").write_text(read_doc_snippet("apps.md", "new Crowd"))
    (tmp_path / "invalid.ts").write_text(INVALID_PROGRAM)
    await run_shell_script(f"{WEB_DIRECTORY}/node_modules/.bin/tsc {STRICT_COMPILER_FLAGS} app.ts invalid.ts", tmp_path)
    await run_shell_script("""node --input-type=module -e 'import { POSE_BYTES } from "egocast-client"'""", tmp_path)

    headset = await server.connect_headset("wearer", Rig())
    command = read_doc_snippet("apps.md", "--serve").replace(":8000", ":0").replace("npx ", "exec node_modules/.bin/")
    async with start_process("bash", "-c", f"{command.strip()} 2>&1", cwd=tmp_path, stdin=subprocess.PIPE) as esbuild:
        app_url = re.search(r"http://127.0.0.1:\d+", await read_line_containing(esbuild, "http://127.0.0.1"))[0]
        await page.goto(f"{app_url}/#url={server.url}&token={server.create_token('app')}")
        await wait_until(lambda: is_avatar_rendered(page), lambda: headset.send_tracking(make_head_sample(0)))
