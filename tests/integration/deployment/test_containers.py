"""The Dockerfile, as far as it can be checked without a Docker engine."""

import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from support.assertions import assert_pose_follows_head
from support.paths import REPOSITORY_ROOT, TOOLS_DIRECTORY
from support.processes import find_free_port, read_line_containing, run_checked, run_command, start_process
from support.server import ServerHandle

DOCKERFILE = REPOSITORY_ROOT / "docker/Dockerfile"
INSTALL_TIMEOUT_S = 900


def read_instructions(*stages):
    """Return the (keyword, arguments) of each instruction in these stages of the Dockerfile."""
    text = DOCKERFILE.read_text().replace("\\\n", "")
    bodies = [re.search(rf"^FROM \S+ AS {stage}\n(.*?)(?=^FROM|\Z)", text, re.M | re.S)[1] for stage in stages]
    return re.findall(r"^([A-Z]+) (.*)", "".join(bodies), re.M)


def create_build_root(root):
    """Fill `root` with the build context, in `source`, and the base image's interpreter, in `bin`."""
    for name in re.findall(r"^!(.*)", (REPOSITORY_ROOT / ".dockerignore").read_text(), re.M):
        destination = root / "source" / name
        destination.parent.mkdir(parents=True, exist_ok=True)
        copy_path = shutil.copytree if (REPOSITORY_ROOT / name).is_dir() else shutil.copy
        copy_path(REPOSITORY_ROOT / name, destination)
    (root / "bin").mkdir()
    (root / "bin/python").symlink_to(Path(sys.executable).resolve())


async def execute_stages(root, *stages):
    """Run the stages' instructions with their paths under `root`. Return the environment, and CMD and HEALTHCHECK."""
    environment = {name: value for name, value in os.environ.items() if name.startswith("PIP_")}
    environment["PATH"] = f"{root}/bin:{os.defpath}"
    commands = {}
    for keyword, arguments in read_instructions(*stages):
        arguments = re.sub(r"--mount\S+|-[og] 10001", "", arguments)
        arguments = re.sub(r"(?<![\w/])/(opt|var|source|secrets)", rf"{root}/\1", arguments)
        if keyword == "ENV":
            environment |= dict(pair.split("=") for pair in arguments.replace("$PATH", environment["PATH"]).split())
        elif keyword in ("RUN", "COPY"):
            command = shlex.split(f"cp {arguments}" if keyword == "COPY" else arguments)
            await run_checked(*command, cwd=root / "source", env=environment, timeout_s=INSTALL_TIMEOUT_S)
        elif keyword in ("CMD", "HEALTHCHECK"):
            commands[keyword] = json.loads(arguments[arguments.index("[") :])
    return environment, commands


async def test_dockerfile_passes_linter():
    assert await run_command(TOOLS_DIRECTORY / "dockerfile-utils", "lint", DOCKERFILE) == (0, "", "")


def test_base_image_has_project_python_version():
    version = (REPOSITORY_ROOT / ".python-version").read_text().strip()
    assert f"FROM python:{version}-" in DOCKERFILE.read_text()


@pytest.mark.parametrize("image", ["cpu", "gpu"])
def test_image_runs_unprivileged(image):
    assert dict(read_instructions("base", image))["USER"] == "10001:10001"


@pytest.mark.slow
async def test_cpu_image_instructions_start_healthy_node(tmp_path, server):
    create_build_root(tmp_path)
    environment, commands = await execute_stages(tmp_path, "base", "cpu")
    options = {"env": environment, "cwd": environment["HOME"]}
    assert await run_command("make-secrets.sh", tmp_path / "secrets", **options) == (0, "", "")
    environment |= {"EGOCAST_HOST": "127.0.0.1", "EGOCAST_PORT": str(find_free_port()), "EGOCAST_SECRET": server.secret}
    async with start_process(*commands["CMD"], **options) as node_process:
        url = re.search(r"http\S+", await read_line_containing(node_process, "is ready"))[0]
        await run_checked(*commands["HEALTHCHECK"], **options)
        installed = ServerHandle(url, server.node, server.stack)
        await assert_pose_follows_head(await installed.connect_headset("wearer"), await installed.connect_viewer(), 2)
    assert node_process.returncode == 0
