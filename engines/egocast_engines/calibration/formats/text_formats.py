"""Parsers for the calibration formats that are plain lines of numbers. Each returns named fields for `parsers`."""

import re
from itertools import islice
from typing import Any

from egocast.errors import InputError

_MAX_LINE_COUNT = 10_000
_MAX_LINE_LENGTH = 10_000
_COLMAP_PARAMETERS = {
    "SIMPLE_PINHOLE": "fx cx cy",
    "PINHOLE": "fx fy cx cy",
    "SIMPLE_RADIAL": "fx cx cy k1",
    "RADIAL": "fx cx cy k1 k2",
    "OPENCV": "fx fy cx cy k1 k2 p1 p2",
    "FULL_OPENCV": "fx fy cx cy k1 k2 p1 p2 k3 k4 k5 k6",
    "OPENCV_FISHEYE": "fx fy cx cy k1 k2 k3 k4",
    "SIMPLE_RADIAL_FISHEYE": "fx cx cy k1",
    "RADIAL_FISHEYE": "fx cx cy k1 k2",
    "FOV": "fx fy cx cy omega",
}


def _parse_ocamcalib(rows: list[list[str]]) -> dict[str, Any]:
    """Parse OCamCalib's calib_results.txt, which gives the center and the size with the row first."""
    if [len(row) for row in rows[2:]] != [2, 3, 2]:
        raise InputError(
            "OCamCalib's format has five lines: two polynomials, the center, the affine terms and the size"
        )
    (coefficient_count, *polynomial), _, center, affine, (height, width) = rows
    if coefficient_count != str(len(polynomial)):
        raise InputError(f"the direct polynomial has {len(polynomial)} coefficients, but states {coefficient_count}")
    return {
        "polynomialC2W": polynomial,
        "image_center": center[::-1],
        "affine": affine,
        "width": width,
        "height": height,
    }


def _parse_ros_ini(rows: list[list[str]]) -> list[dict[str, Any]]:
    """Parse the ost.txt or .ini file of ROS's camera calibrator, in which each name precedes its lines of numbers."""
    cameras: list[dict[str, Any]] = []
    values: list[str] = []
    for row in rows:
        if row == ["[image]"]:
            cameras.append({})
        elif cameras and row[0][0].isalpha():
            values = cameras[-1][" ".join(row)] = []
        elif not row[0].startswith("["):
            values += row
    return cameras


def _parse_colmap_camera(row: list[str]) -> dict[str, Any]:
    """Parse one line of COLMAP's cameras.txt."""
    if len(row) < 4 or row[1] not in _COLMAP_PARAMETERS:
        raise InputError(f"COLMAP's camera {' '.join(row[:2])} must use one of {', '.join(_COLMAP_PARAMETERS)}")
    _, model, width, height, *values = row
    names = _COLMAP_PARAMETERS[model].split()
    if len(values) != len(names):
        raise InputError(f"COLMAP's {model} model has {len(names)} parameters, not {len(values)}")
    return {
        "camera_model": "fisheye" if "FISHEYE" in model else "fov" if model == "FOV" else "pinhole",
        "width": width,
        "height": height,
        "first_pixel_center": 0.5,
        "fy": values[0],
        "k1": 0,
        **dict(zip(names, values, strict=True)),
    }


def parse_text_format(text: str) -> Any | None:
    """Return the fields in an OCamCalib, ROS INI or COLMAP file, or None if `text` is in none of those formats."""
    lines = (match[0][:_MAX_LINE_LENGTH] for match in re.finditer(r"[^\r\n]+", text))
    rows = [row for line in islice(lines, _MAX_LINE_COUNT) if (row := line.partition("#")[0].split())]
    if ["[image]"] in rows:
        return _parse_ros_ini(rows)
    if not rows or not rows[0][0].isdigit() or len(rows[0]) < 2:
        return None
    if rows[0][1][0].isupper():
        return [_parse_colmap_camera(row) for row in rows]
    return _parse_ocamcalib(rows)
