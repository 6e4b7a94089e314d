"""Append-only files of timestamped records, which remain readable after a crash.

A record is a header and an opaque payload, so a stream can hold poses, audio packets or any other data.
"""

import logging
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_CHECKSUM = struct.Struct("<I")
"""The CRC-32 of the rest of the record."""
_FIELDS = struct.Struct("<Id")
"""The payload's length in bytes, and the time in seconds."""
_HEADER_BYTES = _CHECKSUM.size + _FIELDS.size
_MAX_PAYLOAD_BYTES = 2**20
_logger = logging.getLogger(__name__)


class Record(NamedTuple):
    """One entry of a stream. All streams of a recording use the same clock."""

    time_s: float
    payload: bytes


def append_record(path: Path, record: Record) -> None:
    """Append `record`, creating the file if needed. On return, the record survives the death of this process."""
    content = _FIELDS.pack(len(record.payload), record.time_s) + record.payload
    # The file is opened for each record, so the number of participants is not limited by file descriptors.
    with open(path, "ab") as file:
        file.write(_CHECKSUM.pack(zlib.crc32(content)) + content)


def read_records(path: Path) -> Iterator[Record]:
    """Yield the records before the first one that is truncated or corrupt. A corrupt one is logged."""
    with open(path, "rb") as file:
        while len(header := file.read(_HEADER_BYTES)) == _HEADER_BYTES:
            offset = file.tell() - _HEADER_BYTES
            (checksum,) = _CHECKSUM.unpack_from(header)
            fields = header[_CHECKSUM.size :]
            length, time_s = _FIELDS.unpack(fields)
            payload = file.read(min(length, _MAX_PAYLOAD_BYTES))
            if len(payload) < length <= _MAX_PAYLOAD_BYTES:
                return  # The writer was interrupted, or is still running.
            if zlib.crc32(fields + payload) != checksum:
                _logger.warning(
                    "%s is corrupt at byte %d of %d; the rest is ignored", path, offset, path.stat().st_size
                )
                return
            yield Record(time_s, payload)
