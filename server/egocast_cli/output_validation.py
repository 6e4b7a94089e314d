"""Checks a command's output paths before it does any work, so that no output overwrites an input."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from egocast.errors import InputError

type OutputFile = tuple[Path | None, Sequence[str]]
"""An output path, or None if its option was omitted, and the lowercase suffixes that it may have."""


def validate_output_files(outputs: Iterable[OutputFile], input_paths: Iterable[Path | None]) -> None:
    """Check that each output can be written without loss.

    Args:
        outputs: The files that the command will write.
        input_paths: The files that the command will read. None stands for an omitted option.

    Raises:
        InputError: An output is the same file as an input or as another output, directly or through a symbolic or
            hard link; exists and is not a regular file; or has none of its suffixes.
    """
    input_paths = list(input_paths)
    validated_paths: list[Path] = []
    for path, suffixes in outputs:
        if path is None:
            continue
        _reject_input_path(path, input_paths, "file")
        if any(_is_same_file(path, other_path) for other_path in validated_paths):
            raise InputError(f"{path} is given for two outputs; choose a separate path for each")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file; choose another output path")
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{path} must end in {' or '.join(suffixes)}")
        validated_paths.append(path)


def validate_output_directory(path: Path, input_paths: Iterable[Path | None]) -> None:
    """Raise `InputError` if `path` is one of `input_paths`, or exists and is not a directory."""
    _reject_input_path(path, input_paths, "directory")
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is not a directory; choose another output path")


def _reject_input_path(path: Path, input_paths: Iterable[Path | None], kind: str) -> None:
    for input_path in input_paths:
        if input_path and _is_same_file(path, input_path):
            alias = "" if path == input_path else f" ({input_path})"
            raise InputError(f"{path} is an input {kind}{alias}; choose another output path")


def _is_same_file(first: Path, second: Path) -> bool:
    """Return whether two paths name one file. The file need not exist."""
    # Resolving first also removes a `..` that follows a directory which the writer has yet to create.
    first = Path(os.path.realpath(first))
    second = Path(os.path.realpath(second))
    return first == second or (first.exists() and second.exists() and first.samefile(second))
