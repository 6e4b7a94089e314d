"""`serve`, `demo` and the SDK's examples, as separate processes."""

import re
import sys

import psutil
import pytest

from egocast import Room
from egocast_engines.samples import SAMPLES
from support.assertions import assert_demo_runs
from support.paths import REPOSITORY_ROOT
from support.processes import EGOCAST_COMMAND, read_line_containing, run_checked, run_command, start_process
from support.waiting import CLIENT_TIMEOUT_OPTIONS, collect_events, wait_until

SAMPLE_DIRECTORY = SAMPLES["presenting"]
VIEWER_EXAMPLE = REPOSITORY_ROOT / "client_sdk/python/examples/watch_a_room.py"
HEADSET_EXAMPLE = REPOSITORY_ROOT / "client_sdk/python/examples/send_from_a_headset.py"


async def create_token(identity):
    return (await run_checked(*EGOCAST_COMMAND, "token", "--room", "lobby", "--identity", identity)).strip()


async def test_serve_without_configuration_tracks_pushed_recording_on_loopback_only(tmp_path, monkeypatch):
    monkeypatch.setenv("EGOCAST_PORT", "0")
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    log_path = tmp_path / "server.log"
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    command = [sys.executable, "-m", "egocast_cli", "serve"]
    with log_path.open("w") as log_file:
        async with start_process(*command, stderr=log_file) as server:
            ready_line = await read_line_containing(server, "is ready at")
            url, udp_port = re.search(r"(http://127.0.0.1:\d+) .* (\d+)", ready_line).groups()
            headset_token = await create_token("wearer")
            async with Room(url, await create_token("viewer"), **CLIENT_TIMEOUT_OPTIONS) as room:
                updates = collect_events(room.on_pose)
                departures = collect_events(room.on_leave)
                await run_checked(*EGOCAST_COMMAND, "push", SAMPLE_DIRECTORY, "--url", url, "--token", headset_token)
                await wait_until(lambda: departures)
                process = psutil.Process(server.pid)
                udp_addresses = [tuple(connection.laddr) for connection in process.net_connections("udp")]
                open_files = [file for child in process.children() for file in child.open_files()]
                telemetry_files = [file for file in open_files if "onnxruntime.db" in file.path]

    assert any(update.from_video for update in updates)
    assert udp_addresses == [("127.0.0.1", int(udp_port))]
    assert telemetry_files == []
    assert server.returncode == 0
    log = log_path.read_text()
    assert "Traceback" not in log
    assert headset_token not in log
    imported_modules = re.findall(r"\| +(\S+)$", log, re.MULTILINE)
    assert "onnxruntime" in imported_modules
    assert "torch" not in imported_modules


async def test_serve_on_used_tcp_port_reports_port(server):
    port = server.url.rpartition(":")[2]
    status, _, errors = await run_command(*EGOCAST_COMMAND, "serve", "--port", port)
    assert status == 1
    assert errors.startswith(f"egocast serve: cannot listen on 127.0.0.1 port {port}")


async def test_serve_on_used_udp_port_reports_port(server):
    port = server.node.udp_mux.port
    status, _, errors = await run_command(*EGOCAST_COMMAND, "serve", "--port", 0, "--media-port", port)
    assert status == 1
    assert errors.startswith(f"egocast serve: cannot listen on 127.0.0.1 UDP port {port}")


async def test_serve_with_empty_weights_directory_reports_path(tmp_path):
    status, _, errors = await run_command(*EGOCAST_COMMAND, "serve", "--port", 0, "--weights", tmp_path)
    assert status == 1
    assert f"the weights directory {tmp_path} contains none of" in errors


async def test_demo_tracks_two_headsets():
    await assert_demo_runs(*EGOCAST_COMMAND)


async def test_viewer_example_receives_body_from_headset_example(server):
    viewer_command = [sys.executable, VIEWER_EXAMPLE, server.url, server.create_token("viewer")]
    headset_command = [sys.executable, HEADSET_EXAMPLE, server.url, server.create_token("wearer"), SAMPLE_DIRECTORY]
    async with start_process(*viewer_command) as viewer, start_process(*headset_command) as headset:
        line = await read_line_containing(viewer, "'wearer' reaches")
        height_m = float(line.split()[-2])
        assert 1.2 < height_m < 2.4
        assert await headset.wait() == 0


@pytest.mark.parametrize("path", [VIEWER_EXAMPLE, HEADSET_EXAMPLE], ids=lambda path: path.name)
def test_example_matches_documentation(path):
    _, _, code = path.read_text().partition("\n\n")
    assert code in (REPOSITORY_ROOT / "docs/sdk.md").read_text()
