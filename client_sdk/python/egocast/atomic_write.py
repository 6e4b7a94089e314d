"""Atomic replacement of files."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from egocast.errors import InputError


@contextmanager
def write_atomically(path: Path, *, mode: int | None = None) -> Iterator[Path]:
    """Yield a temporary path to write, and move that file to `path` if the block raises no exception.

    The file and its directory entry are synchronized to disk, so a crash leaves the old content or the new content.
    Other users cannot read the temporary file. Missing parent directories are created.

    Args:
        path: The destination. If it is a symbolic link, the link's target is replaced and the link remains.
        mode: The permission bits. By default, an existing file keeps its own and a new file follows the umask.

    Yields:
        A path that does not exist yet and has the same name as `path`.

    Raises:
        InputError: `path` exists and is not a regular file. This is raised before the block runs.
        OSError: The destination cannot be written.
    """
    if path.is_dir():
        raise InputError(f"{path} is a directory; specify a file to write")
    target_path = Path(os.path.realpath(path))
    is_link_loop = target_path.is_symlink()
    if is_link_loop or (path.exists() and not path.is_file()):
        raise InputError(f"{path} is not a regular file; specify another output path")
    if mode is None and target_path.exists():
        mode = stat.S_IMODE(target_path.stat().st_mode)
    target_path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target_path.parent, prefix=".egocast-") as temporary_directory:
        temporary_path = Path(temporary_directory, path.name)
        yield temporary_path
        _sync_to_disk(temporary_path, os.O_RDWR)
        if mode is not None:
            temporary_path.chmod(mode)
        temporary_path.replace(target_path)
    if os.name == "posix":  # Windows cannot open a directory.
        _sync_to_disk(target_path.parent, os.O_RDONLY)


def _sync_to_disk(path: Path, open_flags: int) -> None:
    descriptor = os.open(path, open_flags)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
