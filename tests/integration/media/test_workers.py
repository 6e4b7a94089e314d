"""Workers in child processes: assignment, replacement and start-up errors."""

import logging
import time

import psutil
import pytest

from egocast import EgocastError, Headset, InputError, Place, Rig
from egocast_server.monitoring import metrics
from egocast_server.workers import pool
from support.assertions import assert_pose_follows_head
from support.fixtures import fail_on_unhandled_exception
from support.media import SMALL_RIG, make_head_sample, make_solid_frames
from support.server import start_in_process_server
from support.waiting import collect_events, wait_until

FRAMES = make_solid_frames(SMALL_RIG)


def list_workers(server):
    return server.node.services.workers._workers


def get_worker_process(server):
    return psutil.Process(next(worker for worker in list_workers(server) if worker.clients).handle.process.pid)


async def wait_for_video_pose(headset):
    """Return the first pose from a frame that is sent after this call."""
    start_s = time.monotonic()
    updates = collect_events(headset.on_pose)

    def send_input():
        sample = make_head_sample(0)
        headset.send_tracking(sample)
        headset.send_frames(FRAMES, sample.time_s)

    def find_pose():
        return next((update.pose for update in updates if update.from_video and update.pose.time_s > start_s), None)

    return await wait_until(find_pose, send_input)


async def test_headset_continues_in_its_place_after_worker_exits_or_hangs(tmp_path, monkeypatch, caplog):
    with fail_on_unhandled_exception():
        async with start_in_process_server(tmp_path, workers=None) as server:
            headset = await server.connect_client(Headset, "wearer", SMALL_RIG, reconnect=False)
            await headset.move_to(Place(x=7))
            await wait_for_video_pose(headset)

            get_worker_process(server).kill()
            assert (await wait_for_video_pose(headset)).pelvis[0] == pytest.approx(7, abs=0.5)

            hung_process = get_worker_process(server)
            hung_process.suspend()
            with monkeypatch.context() as patch:
                patch.setattr(pool, "_HEARTBEAT_TIMEOUT_S", 0.9)
                await wait_until(lambda: not hung_process.is_running())
            await wait_for_video_pose(headset)

            last_process = get_worker_process(server)
            last_process.kill()
            with pytest.raises(EgocastError, match="has failed 3 times"):
                await headset.wait_closed()
    assert [record.event for record in caplog.records if record.levelno == logging.ERROR] == ["worker_failed"] * 3


async def test_second_worker_starts_under_load_and_stops_when_unused(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_GROWTH_UTILIZATION", 0.05)
    monkeypatch.setattr(pool, "_get_core_count", lambda: 2)
    async with start_in_process_server(tmp_path, workers=None) as server:
        assert len(list_workers(server)) == 1
        first_headset = await server.connect_headset("first", Rig())
        await wait_until(lambda: [worker.is_ready for worker in list_workers(server)] == [True, True])
        second_headset = await server.connect_headset("second", Rig())
        assert [len(worker.clients) for worker in list_workers(server)] == [1, 1]
        await assert_pose_follows_head(first_headset, second_headset, 2)
        await assert_pose_follows_head(second_headset, first_headset, 2)
        processes = [worker.handle.process for worker in list_workers(server)]
        monkeypatch.setattr(pool, "_GROWTH_UTILIZATION", 3)
        await second_headset.close()
        await wait_until(lambda: len(list_workers(server)) == 1)
    assert None not in [process.returncode for process in processes]


async def test_process_metrics_include_workers(tmp_path):
    async with start_in_process_server(tmp_path, workers=1):
        own_bytes = psutil.Process().memory_info().rss
        assert metrics.REGISTRY.get_sample_value("process_resident_memory_bytes") > own_bytes + 30e6
        assert metrics.REGISTRY.get_sample_value("process_cpu_seconds_total") > time.process_time() + 0.1
        assert metrics.REGISTRY.get_sample_value("egocast_workers") == 1


async def test_invalid_network_fails_start_with_its_cause(tmp_path):
    (tmp_path / "front.onnx").write_text("not a network")
    with pytest.raises(InputError, match=r"front\.onnx"):
        async with start_in_process_server(tmp_path / "data", workers=1, weights=tmp_path):
            pass
