"""Locations in the checkout."""

import os
from pathlib import Path

REPOSITORY_ROOT = Path(__file__).parents[2]
WEB_DIRECTORY = REPOSITORY_ROOT / "client_sdk/web"
TOOLS_DIRECTORY = Path(os.environ.get("TEST_TOOLS", REPOSITORY_ROOT / "build/tools")).absolute() / "bin"
