"""The two short recordings that ship with the package. Each has its ground-truth `joints` in truth.npz."""

from egocast_engines.paths import ASSETS_DIRECTORY

SAMPLES = {name: ASSETS_DIRECTORY / "samples" / name for name in ("presenting", "explaining")}
