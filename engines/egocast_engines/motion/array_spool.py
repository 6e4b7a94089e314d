"""Collects rows of named arrays in a temporary file, so that memory use does not grow with their number."""

from collections.abc import Mapping
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
from numpy.lib import format as npy_format
from numpy.typing import NDArray

from egocast_engines.motion.sequence import CHUNK_FRAME_COUNT


class ArraySpool:
    """Stores rows in `file`, an empty binary file that is open for reading and writing."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._row_dtype = np.dtype([])
        self._row_count = 0

    def add_row(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        """Append one row to each array. The names, shapes and types must be those of the first call."""
        if not self._row_count:
            self._row_dtype = np.dtype([(name, row.dtype, row.shape) for name, row in arrays.items()])
        self._file.write(np.array(tuple(arrays.values()), self._row_dtype).tobytes())
        self._row_count += 1

    def append_to_npz(self, path: Path) -> None:
        """Add each array to the existing .npz file at `path`."""
        with ZipFile(path, "a", ZIP_DEFLATED) as archive:
            for name in self._row_dtype.names or ():
                field = self._row_dtype[name]
                header = {"descr": field.base.str, "fortran_order": False, "shape": (self._row_count, *field.shape)}
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    npy_format.write_array_header_1_0(member, header)
                    self._file.seek(0)
                    while chunk := self._file.read(CHUNK_FRAME_COUNT * self._row_dtype.itemsize):
                        member.write(np.frombuffer(chunk, self._row_dtype)[name].tobytes())
