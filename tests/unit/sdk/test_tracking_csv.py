"""Tests of reading and writing tracking files."""

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from egocast import InputError, Recording, TrackingFormat
from egocast.recording.tracking_csv import read_tracking_csv, write_tracking_csv

HEADER = "time,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw,left_x,left_y,left_z\n"
ROWS = "0.0,0.1,1.6,0.2,0,0,0,1,0.3,1.1,-0.2\n0.1,0.3,1.5,0.2,0,0.6,0,0.8,,,\n"
CLEAN = HEADER + ROWS
HEAD_HEADER = "time,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw"


@pytest.fixture
def read_text(tmp_path):
    def write_and_read(text, encoding="utf-8", **format_fields):
        (tmp_path / "tracking.csv").write_bytes(text.encode(encoding))
        return read_tracking_csv(tmp_path / "tracking.csv", TrackingFormat(**format_fields))

    return write_and_read


def add_columns(names, values):
    return f"{HEADER.strip()},{names}\n" + ROWS.replace("\n", f",{values}\n")


def make_rows(times):
    return HEAD_HEADER + "".join(f"\n{time},0,1.6,0,0,0,0,1" for time in times) + "\n"


def assert_matches_clean_file(samples):
    first, second = samples
    assert (first.time_s, second.time_s) == (0, 0.1)
    assert first.head.position.tolist() == [0.1, 1.6, 0.2]
    assert first.left_wrist.position.tolist() == [0.3, 1.1, -0.2]
    assert second.head.orientation_xyzw.tolist() == [0, 0.6, 0, 0.8]
    assert second.left_wrist is first.right_wrist is first.left_wrist.orientation_xyzw is None


EQUIVALENT_FILES = {
    "clean": CLEAN,
    "BOM and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "numpy.savetxt": "# " + CLEAN.replace(",,,", ",nan,nan,nan").replace(",", " "),
    "comments": "# time, head_x, head_y, head_z, and so on\n# " + CLEAN + "# the end\n",
    "uppercase and spaces": CLEAN.upper().replace(",", " , "),
    "title and empty rows": "Exported log\n\n" + CLEAN.replace("\n", "\n,,,\n\n"),
    "quoted": "\n".join(",".join(f'"{cell}"' for cell in line.split(",")[::-1]) for line in CLEAN.splitlines()),
    "units row": HEADER + "[s],m,m,m,-,-,-,-,m,m,m\n" + ROWS,
    "reversed rows": HEADER + "\n".join(CLEAN.splitlines()[:0:-1]),
    "Unicode minus": CLEAN.replace("-", "−"),
    "NaN": CLEAN.replace(",,,", ",NaN,NaN,NaN"),
    "NA": CLEAN.replace(",,,", ",NA,#N/A,null"),
    "zeros": CLEAN.replace(",,,", ",0,0.000,-0"),
    "zeros and identity": add_columns("right_x,right_y,right_z,right_qx,right_qy,right_qz,right_qw", "0,0,0,0,0,0,1"),
    "zero wrist quaternion": add_columns("left_qx,left_qy,left_qz,left_qw", "0,0,0,0"),
    "truncated last row": CLEAN + "0.2,0.3,1.",
    "truncated last cell": CLEAN + "0.2,0.3,1.5,0.2,0,0,0,1,0.3,1.1,-",
    "zero bytes at the end": CLEAN + "\0" * 500,
    "wrist names": CLEAN.replace("left_", "left_wrist_"),
    "logger names": CLEAN.replace("time", "time_stamp").replace("head_q", "head_rot_").replace("d_x", "d_pos_x"),
    "camel case": CLEAN.replace("head_q", "HmdRotation.").replace("head_", "HmdPosition."),
    "units in names": CLEAN.replace("time", "Time (ms)").replace("\n0.1", "\n100").replace("head_y", "head_y [m]"),
    "unrelated columns": add_columns("frame,battery,notes,timestamp", "7,0.93,fine,1700000000"),
}


@pytest.mark.parametrize("text", EQUIVALENT_FILES.values(), ids=EQUIVALENT_FILES)
def test_equivalent_files_give_same_samples(read_text, text):
    assert_matches_clean_file(read_text(text))


@pytest.mark.parametrize("head_cells", ["nan,1.6,0,0,0,0,1", "0,0,0,0,0,0,1", "0,0,0,0,0,0,0", "0,1.6,0,nan,0,0,1"])
def test_nan_or_zero_head_is_untracked(read_text, head_cells):
    (sample,) = read_text(f"{HEAD_HEADER}\n0,{head_cells}\n")
    assert sample.head is sample.head_orientation_xyzw is None


@pytest.mark.parametrize(
    "text",
    [f"{HEAD_HEADER}\n0,,,,0,0,0,1\n0.2,,,,0,1,0,0\n", "t,head_qx,head_qy,head_qz,head_qw\n0,0,0,0,1\n0.2,0,1,0,0\n"],
)
def test_head_without_position_keeps_its_orientation(read_text, tmp_path, text):
    write_tracking_csv(tmp_path / "tracking.csv", read_text(text))
    sample = Recording.open(tmp_path).tracking.interpolate_sample(0.1)
    assert sample.head is None
    assert sample.head_orientation_xyzw == pytest.approx([0, 0.5**0.5, 0, 0.5**0.5])


@pytest.mark.parametrize(
    ("text", "expected_message"),
    [
        (CLEAN.replace("1.5", "inf"), "line 3: head_y is 'inf'"),
        (CLEAN.replace("1.5", "tall"), "line 3: head_y is 'tall', not a number"),
        (CLEAN.replace("1.5", "tall").strip(), "line 3: head_y is 'tall', not a number"),
        (CLEAN.replace("1.6", "1600"), "line 2: .* --tracking-unit"),
        (CLEAN.replace("1.6", "1,6"), "line 2: it has 12 values for 11 columns"),
        (CLEAN.replace("0.8", "8"), "line 3: head orientation has length 8"),
        (CLEAN.replace("left_x", "head_x"), "names head_x twice"),
        (CLEAN.replace(",0.8,,,", ""), "line 3: head_qw is missing"),
        (CLEAN.replace("0.0,", "#VALUE!,"), "line 2: time is '#VALUE!'"),
        (CLEAN.replace("0.0,", "nan,"), "line 2: time is 'nan'"),
        (CLEAN.replace(",head_qw", ","), "no head_qw"),
        (CLEAN.replace("time", "clock"), "no time column"),
        (CLEAN.replace("left_", "left_hand_"), "left_hand_x, left_hand_y, left_hand_z are unknown"),
        (add_columns("RX,RY,RZ", ",,"), "RX, RY, RZ are unknown"),
        (add_columns("isTracked", "0"), "isTracked are unknown"),
        (add_columns("c1,c2,c3", "0.1,1.2,-0.3"), "c1, c2, c3 are unknown"),
        (make_rows([0, 0.1, 1.7e9, 0.3]), r"0.3 s in line 5 to 1.7e\+09 s in line 4"),
        (make_rows([-1e308, 1e308]), "s apart"),
        (make_rows([0, 33, 67]), "--tracking-time-unit"),
        (make_rows(["1.7E+09"] * 30), "30 rows have only 1 different times"),
        (make_rows([*np.arange(60) / 30, *np.arange(60) / 30]), "line 62: the time restarts"),
        (make_rows([3000 * (index // 3) + index / 30 for index in range(99)]), "the limit is 86400 s"),
        (HEADER + "0" * 70_000, "line 2 is over the limit of 65,536 characters"),
        (HEADER, "no rows"),
        ("a,b\n1,2\n", "no header"),
        ("", "no header"),
    ],
    ids=lambda value: value[-40:],
)
def test_invalid_file_error_names_cause(read_text, text, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_text(text)


def test_utf16_file_error_names_encoding(read_text):
    with pytest.raises(InputError, match="not UTF-8"):
        read_text(CLEAN, "utf-16")


def test_row_count_is_limited(read_text, monkeypatch):
    monkeypatch.setattr("egocast.recording.tracking_csv.MAX_ROW_COUNT", 1)
    with pytest.raises(InputError, match="line 3: the limit is 1 rows"):
        read_text(CLEAN)


def test_column_option_maps_and_ignores_columns(read_text):
    text = add_columns("gaze_x", "0.5").replace("left_", "L")
    assert_matches_clean_file(read_text(text, columns={"Lx": "left_x", "Ly": "left_y", "Lz": "left_z", "gaze_x": ""}))


@pytest.mark.parametrize(
    ("format_fields", "expected_message"),
    [
        ({"columns": {"typo": "left_x"}}, "no such column"),
        ({"columns": {"left_x": "elbow"}}, "maps to 'elbow'"),
        ({"time_unit": "ms"}, "'time_s' is in s"),
        ({"axes": "maya"}, "must be one of openxr"),
    ],
)
def test_inconsistent_option_is_rejected(read_text, format_fields, expected_message):
    with pytest.raises(InputError, match=expected_message):
        read_text(CLEAN.replace("time", "time_s"), **format_fields)


POSITION = X, Y, Z = (0.2, 1.6, -0.7)
ROTATION = Rotation.from_euler("YXZ", [50, -20, 10], degrees=True)
XYZW = QX, QY, QZ, QW = ROTATION.as_quat()
BLENDER_XYZW = (Rotation.from_euler("X", 90, degrees=True) * ROTATION).as_quat()


@pytest.mark.parametrize(
    ("format_fields", "values"),
    [
        ({"axes": "unity"}, (2, X, Y, -Z, -QX, -QY, QZ, QW)),
        ({"axes": "unreal"}, (2, -100 * Z, 100 * X, 100 * Y, QZ, -QX, -QY, QW)),
        ({"axes": "ros"}, (2, -Z, -X, Y, -QZ, -QX, QY, QW)),
        ({"axes": "z-up"}, (2, X, -Z, Y, QX, -QZ, QY, QW)),
        ({"axes": "blender"}, (2, X, -Z, Y, *BLENDER_XYZW)),
        ({"length_unit": "mm"}, (2, 1000 * X, 1000 * Y, 1000 * Z, *XYZW)),
        ({"quaternion_order": "wxyz"}, (2, *POSITION, QW, QX, QY, QZ)),
        ({"origin_height_m": 1.5}, (2, X, Y - 1.5, Z, *XYZW)),
        ({"time_unit": "ms", "start_time": 1.7e12}, (1.7e12 + 2000, *POSITION, *XYZW)),
    ],
    ids=str,
)
def test_format_option_converts_to_openxr(read_text, format_fields, values):
    (sample,) = read_text(f"{HEAD_HEADER}\n{','.join(map(str, values))}\n", **format_fields)
    assert sample.time_s == 2
    np.testing.assert_allclose(sample.head.position, POSITION)
    np.testing.assert_allclose(sample.head.rotation, ROTATION.as_matrix(), atol=1e-9)


@pytest.mark.parametrize(
    ("head_cells", "expected_option"),
    [
        ("10,160,20,0,0,0,1", "--tracking-unit"),
        ("0.1,0.2,1.6,0,0,0,1", "--tracking-axes"),
        ("0.1,1.6,0.2,1,0,0,0", "--tracking-quaternion-order"),
        ("0.1,0.01,0.2,0,0,0,1", "--tracking-origin-height"),
        ("0,0,0,0,0.6,0,0.8", "--tracking-origin-height"),
    ],
)
def test_implausible_recording_error_names_option(tmp_path, head_cells, expected_option):
    (tmp_path / "tracking.csv").write_text(f"{HEAD_HEADER}\n0,{head_cells}\n")
    with pytest.raises(InputError, match=expected_option):
        Recording.open(tmp_path)


def test_written_file_reads_back(read_text, tmp_path):
    write_tracking_csv(tmp_path / "copy.csv", read_text(CLEAN))
    assert_matches_clean_file(read_tracking_csv(tmp_path / "copy.csv"))


@pytest.mark.parametrize(
    ("time_s", "expected"), [(-0.1, [0.1, 1.6, 0.2]), (0.025, [0.15, 1.575, 0.2]), (0.2, [0.3, 1.5, 0.2])]
)
def test_interpolation_blends_inside_and_holds_outside(read_text, time_s, expected):
    np.testing.assert_allclose(read_text(CLEAN).interpolate_sample(time_s).head.position, expected)


def test_interpolation_far_from_samples_gives_none(read_text):
    assert read_text(CLEAN).interpolate_sample(1.0) is None
