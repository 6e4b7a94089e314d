"""Tests of the errors for ambiguous, damaged and oversized calibration files."""

import io
import itertools
import json
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from egocast.errors import InputError
from egocast_engines.calibration.rig_import import load_rig
from support.calibration_files import (
    FISHEYE_FILES,
    MATRIX,
    PINHOLE_DISTORTION,
    SCARAMUZZA_FILES,
    SCARAMUZZA_JSON,
    SIZE,
    format_basalt,
    format_kalibr_model,
    format_npz,
    format_orb_slam,
    format_ros,
)
from support.waiting import DEFAULT_TIMEOUT_S

REJECTED_FILES = {
    "ambiguous model": (format_ros(distortion_model=None), [], "give --lens-model (--model in"),
    "option contradicts file": (
        format_ros(distortion_model="plumb_bob"),
        ["--model", "fisheye"],
        "has distortion_model plumb_bob",
    ),
    "option contradicts wide model": (format_kalibr_model("ds", [-0.2, 0.58]), ["--model", "pinhole"], "the ds model"),
    "unknown model": (format_ros(distortion_model="ftheta", distortion_coefficients=PINHOLE_DISTORTION), [], "ftheta"),
    "fisheye labeled as pinhole": (
        format_ros(distortion_model="plumb_bob", distortion_coefficients=[0, 0.04, -0.04, 0.006, 0]),
        [],
        "tangential",
    ),
    "fifth fisheye coefficient": (
        format_ros(distortion_coefficients=PINHOLE_DISTORTION),
        [],
        "5 distortion coefficients",
    ),
    "thin prism": (format_ros(distortion_model=None, distortion_coefficients=[0.0] * 11 + [0.1]), [], "12 distortion"),
    "named extra coefficient": (format_basalt("kb4", {"k1": 0.1, "s1": 0.1}), [], "s1, which the fisheye model"),
    "xi with fisheye model": (format_ros(xi=1.2), [], "it has xi"),
    "unknown model with xi": (format_basalt("triple_sphere", {"xi": -0.2, "alpha": 0.6, "k1": 0}), [], "triple_sphere"),
    "large skew": (
        format_ros(camera_matrix=[210, 20, 318, 0, 208, 243, 0, 0, 1]),
        [],
        "differs from it by 23.1 pixels",
    ),
    "unknown coefficient field": (
        format_ros(distortion_coefficients=None, lens_distortion=[0.1]),
        [],
        "lens_distortion",
    ),
    "no size": (format_ros(image_width=None, image_height=None), [], "add image_width and image_height"),
    "size option contradicts file": (format_ros(), ["--size", 1280, 960], "--size is (1280, 960)"),
    "size of another mode": (format_ros(image_width=1280, image_height=960), [], "far from the center"),
    "exchanged sides": (format_ros(image_width=480, image_height=640), [], "are exchanged"),
    "focal length in millimeters": (format_ros(camera_matrix=[2.1, 0, 318, 0, 2.1, 243, 0, 0, 1]), [], "in pixels"),
    "uncalibrated": (format_ros(camera_matrix=[0] * 9), [], "camera_matrix must have the form"),
    "folding distortion": (format_ros(distortion_coefficients=[-3, 0, 0, 0]), [], "valid only within"),
    "NaN": (format_npz(K=MATRIX * np.nan, D=np.zeros(5), dim=SIZE), [], "K contains nan"),
    "decimal commas": (format_orb_slam("PinHole", {"fx": '"210,5"'}), [], "'210,5', which is not a number"),
    "no center": (json.dumps(SCARAMUZZA_JSON), [], "neither image_center nor intrinsic"),
    "empty": ("", [], "no camera matrix"),
    "prose": ("just words", [], "no camera matrix"),
    "UTF-16": (format_ros().encode("utf-16"), [], "not UTF-8"),
    "pickle": (b"\x80\x04\x95\x05\x00\x00", [], "binary file"),
    "truncated YAML": ("a: 1\nb: [", [], "not valid YAML at line 3"),
    "truncated JSON": ('{"a": [1', [], "not valid JSON"),
    "truncated XML": (FISHEYE_FILES["OpenCV XML"][:200], [], "not a valid OpenCV FileStorage file"),
    "truncated OCamCalib": ("#polynomial\n1 2", [], "five lines"),
    "truncated npz": (FISHEYE_FILES["npz with height first"][:300], [], "corrupt or truncated"),
}


@pytest.mark.parametrize(("content", "options", "expected_message"), REJECTED_FILES.values(), ids=REJECTED_FILES)
def test_import_error_names_file_and_cause(write_file, get_import_error, content, options, expected_message):
    message = get_import_error("--front", write_file(content, "lens.yaml"), *options)
    assert "lens.yaml: " in message
    assert expected_message in message


@pytest.mark.parametrize("content", [*FISHEYE_FILES.values(), *SCARAMUZZA_FILES.values()], ids=itertools.count())
def test_damaged_file_loads_or_raises_input_error(write_file, content):
    content = content if isinstance(content, bytes) else content.encode()
    rng = np.random.default_rng(0)
    rejected_count = 0
    for _ in range(30):
        start = rng.integers(min(len(content), 600))
        replacement = [b"", b"0", b"-", b"e9", b"[]", b"{}", b": ", b"\n"][rng.integers(8)]
        try:
            load_rig(write_file(content[:start] + replacement + content[start + rng.integers(12) :]))
        except InputError:
            rejected_count += 1
    assert rejected_count > 0


def format_nested_aliases():
    levels = [f"a{level}: &a{level} [{', '.join([f'*a{level - 1}'] * 9)}]" for level in range(1, 10)]
    return "\n".join(["a0: &a0 [1, 1]", *levels, "camera_matrix: *a9", "distortion: *a9"])


def format_npz_with_member(shape, data):
    array_file = io.BytesIO()
    np.lib.format.write_array_header_1_0(array_file, {"descr": "<f8", "fortran_order": False, "shape": shape})
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("K.npy", array_file.getvalue() + data)
    return buffer.getvalue()


LOAD_WITH_MEMORY_LIMIT = """
import resource, sys, psutil
from egocast.errors import InputError
from egocast_engines.calibration.rig_import import load_rig
limit = psutil.Process().memory_info().vms + 200 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
for path in sys.argv[1:]:
    try:
        load_rig(path)
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
def test_oversized_files_are_rejected_within_200_mb(write_file):
    depth = 100_000
    cases = [
        (format_nested_aliases(), "more than 100,000 values"),
        ("a: &a [*a]", "not valid YAML"),
        ('{"a": ' * depth + "1" + "}" * depth, "nested more than 32 levels"),
        ("%YAML:1.0\na: " + "[" * depth + "]" * depth, "nested more than 32 levels"),
        ('<?xml version="1.0"?><opencv_storage>' + "<a>" * depth, "nested more than 32 levels"),
        ("- 1\n" * 2_000_000, "more than 100,000 values"),
        (b" " * (8 * 2**20 + 1), "limit of 8 MB"),
        (format_npz_with_member((10**6, 10**6), b""), "no camera matrix"),
        (format_npz_with_member((2**22,), bytes(2**25)), "no camera matrix"),
    ]
    paths = [write_file(content, f"case{index}") for index, (content, _) in enumerate(cases)]
    command = [sys.executable, "-c", LOAD_WITH_MEMORY_LIMIT, *paths]
    result = subprocess.run(command, capture_output=True, text=True, timeout=DEFAULT_TIMEOUT_S)
    assert result.stderr == ""
    for message, (_, expected_message) in zip(result.stdout.splitlines(), cases, strict=True):
        assert expected_message in message
