"""compose.yaml as Docker Compose resolves it."""

import json
import os

from support.paths import REPOSITORY_ROOT, TOOLS_DIRECTORY
from support.processes import run_command


async def resolve_services(project_directory=REPOSITORY_ROOT, **variables):
    """Return compose.yaml's services, given `project_directory`'s .env and these environment variables."""
    status, output, errors = await run_command(
        TOOLS_DIRECTORY / "docker-compose",
        f"--file={REPOSITORY_ROOT / 'compose.yaml'}",
        f"--project-directory={project_directory}",
        "config",
        "--format=json",
        env={"PATH": os.environ["PATH"], **variables},
    )
    assert (status, errors) == (0, "")
    return json.loads(output)["services"]


async def resolve_command(service, secrets_directory):
    """Return a service's arguments, with its secrets in `secrets_directory` and the relay network on loopback."""
    services = await resolve_services(COMPOSE_PROFILES="cluster,turn", RELAY_NETWORK="127.0.0")
    return [argument.replace("/secrets", str(secrets_directory)) for argument in services[service]["command"]]
