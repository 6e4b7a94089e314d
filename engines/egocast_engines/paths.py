"""Locations of the packaged assets and of each network's ONNX file."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from egocast.errors import InputError

ASSETS_DIRECTORY = Path(__file__).parent / "assets"
TRACKER_WEIGHTS_DIRECTORY = ASSETS_DIRECTORY / "tracker"
AVATAR_WEIGHTS_DIRECTORY = ASSETS_DIRECTORY / "avatar"
HAND_WEIGHTS_DIRECTORY = ASSETS_DIRECTORY / "hands"


@cache
def _find_shipped_networks() -> dict[str, Path]:
    directories = (TRACKER_WEIGHTS_DIRECTORY, AVATAR_WEIGHTS_DIRECTORY, HAND_WEIGHTS_DIRECTORY)
    return {path.stem: path for directory in directories for path in sorted(directory.glob("*.onnx"))}


@dataclass(frozen=True)
class ModelPaths:
    """Resolves a network's name, such as `front` or `translator`, to its ONNX file.

    Instances are hashable and picklable, so they can key a cache and be passed to a subprocess.

    Attributes:
        weights_directory: The value of `--weights`. Each file in it replaces the shipped network of the same name.

    Raises:
        InputError: `weights_directory` does not exist, or would replace no network.
    """

    weights_directory: Path | None = None

    def __post_init__(self) -> None:
        if self.weights_directory is None:
            return
        if not self.weights_directory.is_dir():
            raise InputError(f"the weights directory {self.weights_directory} does not exist")
        file_names = [path.name for path in _find_shipped_networks().values()]
        if not any((self.weights_directory / file_name).exists() for file_name in file_names):
            raise InputError(f"the weights directory {self.weights_directory} contains none of {', '.join(file_names)}")

    def get_path(self, network_name: str) -> Path:
        """Return `network_name`.onnx in `weights_directory` if it is there, and otherwise the shipped file."""
        if self.weights_directory is not None:
            path = self.weights_directory / f"{network_name}.onnx"
            # A broken symbolic link is returned too, so that loading it fails.
            if path.exists() or path.is_symlink():
                return path
        return _find_shipped_networks()[network_name]


DEFAULT_MODEL_PATHS = ModelPaths()
"""The shipped weights for every network."""
