"""Checks that the benchmarks run. The targets are not asserted, because a busy machine misses them."""

import math
import sys

import numpy as np
import pytest

from benchmarks.__main__ import SCENARIOS
from benchmarks.baseline import clients
from benchmarks.baseline.eager_tracker import create_eager_tracker
from benchmarks.results import BenchmarkResult, format_table
from benchmarks.scenarios.network_impairment import compute_pose_ages_ms
from benchmarks.scenarios.pose_encoding import track_sample
from benchmarks.server_processes import start_baseline_server
from egocast_cli.simulation.load_generator import start_load_test_session
from support.paths import REPOSITORY_ROOT
from support.processes import run_command
from support.waiting import collect_events, wait_until


@pytest.fixture(autouse=True)
def set_python_path(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(REPOSITORY_ROOT / "tests"))


def test_baseline_tracker_matches_egocast():
    poses, rest_joints = track_sample("presenting")
    baseline_poses, _ = track_sample("presenting", create_eager_tracker())
    offsets_m = [
        pose.compute_forward_kinematics(rest_joints)[1] - baseline_pose.compute_forward_kinematics(rest_joints)[1]
        for pose, baseline_pose in zip(poses, baseline_poses, strict=True)
    ]
    assert np.linalg.norm(offsets_m, axis=-1).mean() < 0.005


async def test_baseline_server_delivers_poses_on_loopback_only():
    async with (
        start_baseline_server() as server,
        start_load_test_session(server, 1, 1, clients.Headset, clients.Viewer) as session,
    ):
        updates = collect_events(session.viewers[0].on_pose)
        await wait_until(lambda: len(session.latency_recorder.compute_latencies_s(0, math.inf)) > 10)
        assert min(session.latency_recorder.compute_latencies_s(0, math.inf)) > 0
        assert 0.7 < updates[-1].pose.pelvis[1] < 1.2
        connection = session.headsets[0]._connection
        lines = (connection.localDescription.sdp + connection.remoteDescription.sdp).splitlines()
        assert {line.split()[4] for line in lines if line.startswith("a=candidate")} == {"127.0.0.1"}


def test_pose_age_grows_during_stall():
    ages = compute_pose_ages_ms([(1, 0.9, True), (1.5, 1.4, True), (1.6, 1.0, True)], 1, 2)
    assert ages[[0, 499, 501, 999]] == pytest.approx([100, 599, 101, 599])


def test_result_is_missed_unless_every_target_is_met():
    assert BenchmarkResult("", 4, at_most=5, baseline=8, at_most_of_baseline=0.5).meets_targets
    misses = [
        BenchmarkResult("", 4, at_most=5, baseline=7, at_most_of_baseline=0.5),
        BenchmarkResult("", 4, at_least=5),
        BenchmarkResult("", 4, baseline=3, at_least_of_baseline=2),
    ]
    assert format_table({"name": [*misses, BenchmarkResult("", math.nan, at_most=5)]}).count("MISSED") == 4


# The scenarios that install the release need the git history and a package index.
@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_scenario_reports_finite_results(scenario):
    _, output, errors = await run_command(sys.executable, "-m", "benchmarks", scenario, "--seconds", 1, timeout_s=900)
    values = [float(row.split("|")[3]) for row in output.splitlines()[2:]]
    assert "Traceback" not in errors, errors
    assert values, errors
    assert np.isfinite(values).all()
