"""Reads and writes the arrays of an .npz file in chunks of rows. `numpy.load` and `numpy.savez` need whole arrays."""

import math
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import ArrayLike, NDArray

from egocast.array_types import FloatArray
from egocast.errors import InputError

MAX_ARRAY_BYTES = 256 * 2**20
"""The largest array that is read whole."""
_NPY_VERSION = (1, 0)  # NumPy writes later versions only for structured data types.
_MAX_ITEM_BYTES = 256
# zipfile raises RuntimeError for encrypted members, and OSError for offsets outside the file.
_DECODING_ERRORS = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError, TokenError, ValueError)


@dataclass(frozen=True)
class _OpenArray:
    """An array's header, and its member file, which is positioned at the first element."""

    file: IO[bytes]
    shape: tuple[int, ...]
    is_column_major: bool
    dtype: np.dtype[Any]

    def read_elements(self, count: int) -> NDArray[Any]:
        return np.frombuffer(self.file.read(count * self.dtype.itemsize), self.dtype, count)


@dataclass(frozen=True)
class NpzReader:
    """Reads an untrusted .npz file. Each method raises `InputError` if the file is damaged or lacks the array."""

    path: Path

    def list_names(self) -> list[str]:
        """Return the names of the arrays."""
        with self._open_archive() as archive:
            return [name.removesuffix(".npy") for name in archive.namelist()]

    def read_shape(self, name: str) -> tuple[int, ...]:
        """Return the shape of the array `name`, without reading its elements."""
        with self._open_array(name) as array:
            return array.shape

    def read_array(self, name: str) -> NDArray[Any]:
        """Return the whole array `name`, which may have at most `MAX_ARRAY_BYTES`. The result is read-only."""
        with self._open_array(name) as array:
            element_count = math.prod(array.shape)
            if element_count * array.dtype.itemsize > MAX_ARRAY_BYTES:
                raise InputError(f"{self.path}: `{name}` is over the limit of {MAX_ARRAY_BYTES // 2**20} MiB")
            return array.read_elements(element_count).reshape(array.shape, order="F" if array.is_column_major else "C")

    def read_chunks(self, name: str, chunk_row_count: int) -> Iterator[NDArray[Any]]:
        """Yield the array `name` in chunks of up to `chunk_row_count` rows, each flattened to (rows, columns)."""
        with self._open_array(name) as array:
            row_count = array.shape[0]
            column_count = math.prod(array.shape[1:])
            # The rows of a column-major array, such as one from pandas, are not contiguous in the file.
            whole_array = self.read_array(name) if array.is_column_major else None
            for start in range(0, row_count, chunk_row_count):
                count = min(chunk_row_count, row_count - start)
                if whole_array is None:
                    chunk = array.read_elements(count * column_count)
                else:
                    chunk = whole_array[start : start + count]
                yield chunk.reshape(count, column_count)

    @contextmanager
    def _open_archive(self) -> Iterator[ZipFile]:
        with open(self.path, "rb") as file:
            try:
                with ZipFile(file) as archive:
                    yield archive
            except InputError:
                raise
            except _DECODING_ERRORS:
                raise InputError(f"{self.path} is empty, truncated or damaged, or is not an .npz file") from None

    @contextmanager
    def _open_array(self, name: str) -> Iterator[_OpenArray]:
        member_name = f"{name}.npy"
        with self._open_archive() as archive:
            if member_name not in archive.namelist():
                raise InputError(f"{self.path} has no array named `{name}`")
            # zipfile does not bound its memory use for the other methods, and NumPy does not write them.
            if archive.getinfo(member_name).compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise InputError(f"{self.path}: `{name}` must be uncompressed or compressed with Deflate")
            with archive.open(member_name) as file:
                if npy_format.read_magic(file) != _NPY_VERSION:
                    raise ValueError("unsupported .npy version")
                shape, is_column_major, dtype = npy_format.read_array_header_1_0(file)
                if dtype.kind not in "fiuSU" or dtype.itemsize > _MAX_ITEM_BYTES or min(shape, default=0) < 0:
                    raise InputError(f"{self.path}: `{name}` must contain numbers or short strings, not {dtype}")
                yield _OpenArray(file, shape, is_column_major, dtype)


def create_npz(path: Path) -> ZipFile:
    """Open a compressed .npz file for `write_array` and `write_chunks`."""
    # Higher levels are slower, and gain almost nothing on floating-point data.
    return ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1)


def write_array(archive: ZipFile, name: str, values: ArrayLike) -> None:
    """Add `values` to `archive` as the array `name`."""
    with archive.open(f"{name}.npy", "w") as file:
        npy_format.write_array(file, np.asarray(values))


def write_chunks(archive: ZipFile, name: str, shape: tuple[int, ...], chunks: Iterable[FloatArray]) -> None:
    """Add the float64 array `name` of shape `shape` to `archive`. `chunks` must hold exactly its rows, in order."""
    with archive.open(f"{name}.npy", "w", force_zip64=True) as file:
        npy_format.write_array_header_1_0(file, {"descr": "<f8", "fortran_order": False, "shape": shape})
        for chunk in chunks:
            file.write(chunk.astype("<f8").tobytes())
