"""Tests that reading a recording takes bounded memory. Each runs in a process with a cap on its address space."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads the process's size from /proc")

MEGABYTE = 1 << 20
HEADER = "time,head_x,head_y,head_z,head_qx,head_qy,head_qz,head_qw\n"
OPEN_UNDER_CAP = """
import resource, sys
from pathlib import Path
import numpy as np
from egocast import InputError, Recording

np.ones((512, 512)) @ np.ones((512, 512))  # BLAS reserves its buffers on first use, which is a start-up cost.
limit = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize() + int(sys.argv[2])
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
try:
    print(len(Recording.open(sys.argv[1]).tracking), "samples")
except InputError as error:
    print(error)
"""


def open_under_memory_cap(directory, extra_bytes):
    command = [sys.executable, "-c", OPEN_UNDER_CAP, directory, str(extra_bytes)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize("row_count", [120_000, pytest.param(600_000, marks=pytest.mark.slow)])
def test_1_khz_tracking_loads_within_three_times_its_file_size(tmp_path, row_count):
    path = tmp_path / "tracking.csv"
    rows = (f"{index / 1000:.3f},0.0661,1.6016,0.2793,0.0916,0.0910,0.0097,0.9915\n" for index in range(row_count))
    path.write_text(HEADER + "".join(rows))
    assert open_under_memory_cap(tmp_path, 3 * path.stat().st_size) == f"{row_count} samples\n"


@pytest.mark.parametrize(
    ("name", "content", "padded_size", "expected_message"),
    [
        ("tracking.csv", HEADER + "0,0,1.6,0,0,0,0,1\n0.1,0,1.6,0,0,0,0,1\n1.7e9,0,1.6,0,0,0,0,1\n", None, "3600 s"),
        ("tracking.csv", HEADER, 1024 * MEGABYTE, "65,536 characters"),
        ("rig.json", "[" * 500_000, None, "nested too deeply"),
        ("rig.json", "{}", 1024 * MEGABYTE, "1,048,576 bytes"),
    ],
    ids=["stray time", "long line", "deep JSON", "large JSON"],
)
def test_file_over_limit_is_rejected_under_memory_cap(tmp_path, name, content, padded_size, expected_message):
    (tmp_path / "tracking.csv").write_text(HEADER + "0,0,1.6,0,0,0,0,1\n")
    with (tmp_path / name).open("w") as file:
        file.write(content)
        file.truncate(padded_size)
    assert expected_message in open_under_memory_cap(tmp_path, 64 * MEGABYTE)
