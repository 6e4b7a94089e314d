"""`egocast bench`."""

import json

import pytest

from support.processes import EGOCAST_COMMAND, run_checked

BENCH_COMMAND = (*EGOCAST_COMMAND, "bench", "--seconds", 2, "--json")


async def test_bench_with_url_measures_that_server(server, monkeypatch):
    monkeypatch.setattr(server.node.services.avatars, "start_build", lambda *_: None)
    metrics = json.loads(await run_checked(*BENCH_COMMAND, "--url", server.url))
    # The bounds allow for a loaded machine, on which frames are dropped or late.
    assert 0.5 < metrics["delivered_ratio"] <= 1
    assert 1 < metrics["latency_p50_ms"] < 1000
    assert metrics["pose_bytes"] == 62
    assert metrics["server_cpu_ms_per_frame"] is None


@pytest.mark.slow
async def test_bench_without_url_measures_cpu_time_of_own_server():
    metrics = json.loads(await run_checked(*BENCH_COMMAND, timeout_s=600))
    assert metrics["server_cpu_ms_per_frame"] > 0
