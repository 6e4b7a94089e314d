"""Running a call in a child process."""

import asyncio
import os
import time
from functools import partial

import numpy as np
import psutil
import pytest

from egocast import EgocastError
from egocast_server.avatars import subprocess_runner
from egocast_server.avatars.subprocess_runner import NICENESS, BuilderProcess, call_in_subprocess
from support.waiting import wait_until


async def test_call_runs_at_low_priority():
    assert await call_in_subprocess(os.nice, 0) == min(os.nice(0) + NICENESS, 19)


async def test_printed_output_does_not_corrupt_reply():
    assert await call_in_subprocess(print, "noise") is None


async def test_large_arrays_round_trip():
    images = np.random.default_rng(0).integers(0, 256, (24, 384, 384, 3), np.uint8)
    assert np.array_equal(await call_in_subprocess(np.flipud, images), images[::-1])


async def test_timeout_raises_error(monkeypatch):
    monkeypatch.setattr(subprocess_runner, "TIMEOUT_S", 0.1)
    with pytest.raises(EgocastError, match="did not finish"):
        await call_in_subprocess(time.sleep, 600)


async def test_killed_process_is_retried(tmp_path):
    marker = str(tmp_path / "tried")
    kill_once_command = f"test -e {marker} || {{ touch {marker}; kill -9 $PPID; }}"
    assert await call_in_subprocess(os.system, kill_once_command) == 0
    assert (tmp_path / "tried").exists()


async def test_failed_call_is_not_retried(tmp_path):
    log_path = tmp_path / "attempts"
    with pytest.raises(EgocastError, match="exit status 1"):
        await call_in_subprocess(exec, f"import os; os.system('echo attempt >> {log_path}'); 1 / 0")
    assert log_path.read_text() == "attempt\n"


async def test_cancellation_kills_process():
    before = set(psutil.Process().children())
    call = asyncio.create_task(call_in_subprocess(exec, "import time; time.sleep(600)"))
    (child,) = await wait_until(lambda: set(psutil.Process().children()) - before)
    call.cancel()
    await wait_until(lambda: not child.is_running())


async def test_builder_keeps_its_process_and_replaces_a_killed_one():
    builder = BuilderProcess()
    get_pid = partial(builder.call_function, eval, "__import__('os').getpid()")
    first_pid = await get_pid()
    assert await get_pid() == first_pid
    psutil.Process(first_pid).kill()
    second_pid = await get_pid()
    await builder.shut_down()
    assert second_pid != first_pid
    assert not psutil.pid_exists(second_pid)
