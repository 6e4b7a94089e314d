"""Reads a calibration file of any syntax into nested dictionaries and lists, within fixed limits.

Keys are reduced to lowercase letters and digits, so `camera_matrix` and `cameraMatrix` are both `cameramatrix`. A dot
in a key, as in `Camera.fx`, becomes a level of nesting.
"""

import io
import re
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import yaml

from egocast.errors import InputError
from egocast_engines.calibration.formats.fields import FieldName
from egocast_engines.calibration.formats.text_formats import parse_text_format

MAX_FILE_BYTES = 8 * 2**20
MAX_VALUE_COUNT = 100_000
MAX_DEPTH = 32
SUPPORTED_FORMATS = (
    "OpenCV, ROS, Kalibr, Basalt, CamOdoCal, ORB-SLAM, COLMAP, MATLAB, Gyroflow and Scaramuzza calibrations, "
    "as YAML, JSON, XML, text or .npz, in UTF-8"
)

_MAX_LIST_LENGTH = 1000
"""Longer lists, such as detected corners, are skipped. No lens parameter is that long."""
_MAX_NPZ_ARRAY_COUNT = 100
_MAX_NPZ_ARRAY_BYTES = 2**16
_DEPTH_MESSAGE = f"it is nested more than {MAX_DEPTH} levels deep"


class _ValueCounter:
    """Enforces the limits while a document is traversed."""

    def __init__(self) -> None:
        self._count = 0

    def count_value(self, depth: int = 0) -> None:
        self._count += 1
        if self._count > MAX_VALUE_COUNT:
            raise InputError(f"it has more than {MAX_VALUE_COUNT:,} values, with aliases expanded")
        if depth > MAX_DEPTH:
            raise InputError(_DEPTH_MESSAGE)


class _YamlLoader(yaml.BaseLoader):
    """Ignores tags, and reads every scalar as a string: YAML 1.1 would not read `1e-5` as a number anyway."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._counter = _ValueCounter()

    def compose_node(self, parent: Any, index: Any) -> Any:
        self._counter.count_value()
        return super().compose_node(parent, index)


def _parse_yaml(text: str) -> Any:
    """Parse YAML or JSON. Only the first document is read: `rostopic echo` writes one for each message."""
    try:
        return next(filter(None, yaml.load_all(text, _YamlLoader)), None)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        syntax = "JSON" if text.lstrip().startswith("{") else "YAML"
        line = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"it is not valid {syntax}{line}") from None


def _convert_file_node(node: cv2.FileNode, counter: _ValueCounter, depth: int = 0) -> Any:
    counter.count_value(depth)
    if node.isMap():
        return {key: _convert_file_node(node.getNode(key), counter, depth + 1) for key in node.keys()}  # noqa: SIM118
    if node.isSeq():
        if node.size() > _MAX_LIST_LENGTH:
            return None
        return [_convert_file_node(node.at(index), counter, depth + 1) for index in range(node.size())]
    if node.isString():
        return node.string()
    return node.real() if node.isInt() or node.isReal() else None


def _parse_file_storage(text: str) -> Any:
    storage = cv2.FileStorage()
    try:
        storage.open(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        return _convert_file_node(storage.root(), _ValueCounter())
    except cv2.error as error:
        if "Too many nested" in str(error):
            raise InputError(_DEPTH_MESSAGE) from None
        location = re.search(r"\((\d+)\): [^\n]*'\s*$", str(error))
        line = f" at line {location[1]}" if location else ""
        raise InputError(f"it is not a valid OpenCV FileStorage file{line}") from None


def _parse_npz(content: bytes) -> dict[str, Any]:
    """Return the small arrays, flattened. Pickled arrays are skipped, because loading one can execute code."""
    arrays = {}
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if len(archive.infolist()) > _MAX_NPZ_ARRAY_COUNT:
                raise InputError(f"it has more than {_MAX_NPZ_ARRAY_COUNT} arrays")
            for member in archive.infolist():
                if member.file_size > _MAX_NPZ_ARRAY_BYTES:
                    continue
                with archive.open(member) as file:
                    member_content = file.read(_MAX_NPZ_ARRAY_BYTES)
                with suppress(ValueError, MemoryError, OverflowError):
                    array = np.lib.format.read_array(io.BytesIO(member_content))
                    if array.size <= _MAX_LIST_LENGTH:
                        arrays[Path(member.filename).stem] = array.item() if array.size == 1 else array.ravel().tolist()
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError):
        raise InputError("it is a corrupt or truncated .npz file") from None
    return arrays


def _parse_content(content: bytes) -> Any:
    if content.startswith(b"PK"):
        return _parse_npz(content)
    # Only comments and names can contain other characters than ASCII, so replacing invalid bytes loses nothing.
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read().expandtabs(2).rstrip() + "\n"
    if re.search(r"[\x00-\x08]", text):
        raise InputError(f"it is a binary file or is not UTF-8; egocast reads {SUPPORTED_FORMATS}")
    if text.lstrip().startswith("<") or re.search(r'(?m)^%YAML:|(!!|")opencv-(nd-)?matrix', text):
        return _parse_file_storage(text.lstrip())
    return parse_text_format(text) or _parse_yaml(text)


def _normalize_value(value: Any, counter: _ValueCounter, depth: int = 0) -> Any:
    counter.count_value(depth)
    if isinstance(value, list):
        return None if len(value) > _MAX_LIST_LENGTH else [_normalize_value(item, counter, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    fields: dict[str, Any] = {}
    for key, item in value.items():
        item = _normalize_value(item, counter, depth + 1)
        group_name, _, name = map(FieldName, key.partition("."))
        if key == "<<" and isinstance(item, dict):
            fields = item | fields
        elif name and isinstance(fields.setdefault(group_name, {}), dict):
            fields[group_name][name] = item
        else:
            fields[FieldName(key)] = item
    return fields


def read_document(path: Path) -> Any:
    """Return the content of the file at `path`, with normalized keys. A number may be a float or a string.

    Raises:
        InputError: The file is malformed, or exceeds a limit. The message does not include `path`.
        OSError: The file cannot be read.
    """
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"it exceeds the limit of {MAX_FILE_BYTES // 2**20} MB for a calibration file")
    try:
        return _normalize_value(_parse_content(content), _ValueCounter())
    except RecursionError:
        raise InputError(_DEPTH_MESSAGE) from None
