"""The error for an optional dependency that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from egocast.errors import EgocastError


def format_missing_extra_message(module_name: str, extra_name: str) -> str:
    """Return the message that names the missing module and the command that installs its extra."""
    return f"{module_name} is missing; run `pip install '.[{extra_name}]'` in egocast's source directory"


@contextmanager
def require_extra(extra_name: str) -> Iterator[None]:
    """Wrap the imports that need the extra `extra_name`.

    Raises:
        EgocastError: A third-party module is not installed. A missing egocast module is a bug, and is not converted.
    """
    try:
        yield
    except ModuleNotFoundError as error:
        package_name = (error.name or "").partition(".")[0]
        if not package_name or package_name.startswith("egocast"):
            raise
        raise EgocastError(format_missing_extra_message(package_name, extra_name)) from None
