"""Helpers that run `egocast` commands."""

import json
import subprocess
import sys
from typing import NamedTuple

from egocast_cli.main import main
from support.processes import EGOCAST_COMMAND

_MEMORY_LIMIT_SCRIPT = """
import json, resource, sys
from pathlib import Path
import psutil
from egocast_cli.main import main

def read_peak_resident_bytes():
    return 1024 * int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0])

extra_bytes, warm_up_arguments, arguments = json.loads(sys.argv[1])
assert main(warm_up_arguments) == 0
limit = psutil.Process().memory_info().vms + extra_bytes
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
start_bytes = psutil.Process().memory_info().rss
Path("/proc/self/clear_refs").write_text("5")  # Resets the peak.
status = main(arguments)
print(status, read_peak_resident_bytes() - start_bytes)
"""


class LimitedRun(NamedTuple):
    status: int
    errors: str
    memory_growth_bytes: int


def run_main(*arguments):
    """Run a command in this process, and return its exit code."""
    return main(list(map(str, arguments)))


def run_with_memory_limit(warm_up_arguments, arguments, extra_bytes):
    """Run two commands in one child process, the second with at most `extra_bytes` of additional address space."""
    parameters = json.dumps([extra_bytes, warm_up_arguments, arguments], default=str)
    result = subprocess.run([sys.executable, "-c", _MEMORY_LIMIT_SCRIPT, parameters], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    status, growth_bytes = map(int, result.stdout.splitlines()[-1].split())
    return LimitedRun(status, result.stderr, growth_bytes)


def build_client_command(server, command, identity):
    """Return the command line that connects `egocast COMMAND` to `server` as `identity`."""
    return (*EGOCAST_COMMAND, command, "--url", server.url, "--token", server.create_token(identity))
