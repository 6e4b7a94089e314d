"""Tests of `Camera`, `Rig` and rig.json."""

import json
from dataclasses import replace

import numpy as np
import pytest

from egocast.devices.rig import REFERENCE_RIG, Rig
from egocast.errors import InputError


def test_projection_outside_monotonic_range_is_nan():
    camera = replace(REFERENCE_RIG.front, model="opencv_pinhole", distortion=(-0.3, 0, 0, 0))
    assert np.isnan(camera.project_points(np.array([[1.7, 0, 1], [0, 0, -1]]))).all()


def test_scaling_keeps_pixel_centers_at_integer_coordinates():
    half = REFERENCE_RIG.front.scale_to_size(192, 192)
    assert (half.cx, half.fx) == (95.5, 60)


def test_load_accepts_bom_crlf_and_uppercase(tmp_path):
    text = json.dumps(REFERENCE_RIG.to_dict(), indent=2).upper().replace("\n", "\r\n")
    (tmp_path / "rig.json").write_bytes(text.encode("utf-8-sig"))
    assert Rig.load(tmp_path / "rig.json") == REFERENCE_RIG


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"size": [4096, 4096]}, "back camera is 4096×4096; the limit is 2048 a side"),
        ({"fx": float("nan")}, "back camera: fx, fy, cx, cy holds a NaN"),
        ({"fx": None}, "back camera: fx missing"),
        ({"distortion": None}, "back camera: distortion missing"),
        ({"model": "round"}, "model must be opencv_fisheye or opencv_pinhole"),
        ({"distortion": [0, 0]}, "distortion must be 4 numbers"),
        ({"position": [0, 0, 270]}, "give it in meters"),
        ({"orientation_xyzw": [0, 0, 0, 0]}, "unit quaternion"),
    ],
)
def test_invalid_camera_error_names_camera_and_field(change, message):
    document = REFERENCE_RIG.to_dict()
    document["cameras"]["back"] |= change
    with pytest.raises(InputError, match=message):
        Rig.from_dict(document)


@pytest.mark.parametrize(
    ("content", "expected_message"),
    [
        (b'{"cameras": {"front": {}, "Front": {}}}', "'Front' occurs twice"),
        (b"[" * 500_000, "nested too deeply"),
        (b"1" * 5000, "too many digits"),
        (b'{"caf\xe9": 1}', "not UTF-8"),
        (b"", "not valid JSON"),
    ],
    ids=lambda value: str(value[:20]),
)
def test_invalid_file_error_names_cause(tmp_path, content, expected_message):
    (tmp_path / "rig.json").write_bytes(content)
    with pytest.raises(InputError, match=expected_message):
        Rig.load(tmp_path / "rig.json")
