"""Default settings that commands need without importing pydantic, which is slow to load."""

from pathlib import Path

from platformdirs import user_data_path

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8470
DEFAULT_URL = f"http://{DEFAULT_HOST}:{DEFAULT_PORT}"
MIN_SECRET_CHARACTERS = 32


def get_default_data_directory() -> Path:
    """Return the `egocast` directory under `XDG_DATA_HOME`."""
    return user_data_path("egocast")
