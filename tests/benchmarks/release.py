"""Installs the release from the repository's history, and starts its programs."""

import shutil
import subprocess
import sys
from functools import cache

from egocast_cli.simulation.server_process import start_server_process
from support.paths import REPOSITORY_ROOT

_COMMIT = "1a60dd6"
# The release accepts later versions of aiortc, but uses private parts of this one.
_CONSTRAINT = "aiortc==1.18.1"
_DIRECTORY = REPOSITORY_ROOT / "build" / f"release-{_COMMIT}"
_PYTHON = _DIRECTORY / "bin" / "python"


def _install_release():
    shutil.rmtree(_DIRECTORY, ignore_errors=True)
    uv = [sys.executable, "-m", "uv", "--quiet"]
    requirement = f"egocast @ git+{REPOSITORY_ROOT.as_uri()}@{_COMMIT}"
    subprocess.run([*uv, "venv", "--no-project", "--python", sys.executable, _DIRECTORY], check=True)
    subprocess.run(
        [*uv, "pip", "install", "--compile", "--python", _PYTHON, requirement, _CONSTRAINT, "pytest"], check=True
    )
    archive = subprocess.run(["git", "archive", _COMMIT, "tests"], cwd=REPOSITORY_ROOT, capture_output=True, check=True)
    subprocess.run(["tar", "-x"], cwd=_DIRECTORY, input=archive.stdout, check=True)


@cache
def get_release_interpreter():
    """Return a command that runs Python with the release's packages and benchmarks. The first call installs them."""
    completion_marker = _DIRECTORY / "complete"
    if not completion_marker.exists():
        _install_release()
        completion_marker.touch()
    return ("env", f"PYTHONPATH={_DIRECTORY / 'tests'}", str(_PYTHON))


def start_release_server(*options, program=("egocast_cli", "serve")):
    return start_server_process("--port", "0", *options, program=program, interpreter=get_release_interpreter())
