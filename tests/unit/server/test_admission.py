"""The number of headsets that `compute_capacity` admits for a measured load."""

import pytest

from egocast_server.workers.admission import WorkerLoad, compute_capacity


def create_load(headset_count, utilization, cpu_cores=None, queue_delay_s=0.001):
    cpu_cores = utilization if cpu_cores is None else cpu_cores
    return WorkerLoad(headset_count, headset_count, utilization, cpu_cores, queue_delay_s)


@pytest.mark.parametrize(("core_count", "expected"), [(1, 5), (2, 11), (64, 20)])
def test_idle_node_assumes_load_of_headset(core_count, expected):
    assert compute_capacity([WorkerLoad()], core_count, core_count, loop_cores=0) == expected


@pytest.mark.parametrize(("core_count", "expected"), [(1, 11), (2, 22)])
def test_capacity_grows_with_cores(core_count, expected):
    assert compute_capacity([create_load(4, 0.2)], core_count, core_count, loop_cores=0.08) == expected


def test_event_loop_limits_capacity_on_many_cores():
    assert compute_capacity([create_load(4, 0.2)], 64, 64, loop_cores=0.12) == 26


def test_time_spent_waiting_for_gpu_limits_capacity():
    assert compute_capacity([create_load(4, 0.6, cpu_cores=0.1)], 1, 8, loop_cores=0.08) == 5


def test_queue_delay_stops_admission_at_any_utilization():
    assert compute_capacity([create_load(4, 0.2, queue_delay_s=0.03)], 8, 8, loop_cores=0.08) == 4


def test_delayed_worker_contributes_no_spare_capacity():
    loads = [create_load(4, 0.4, queue_delay_s=0.03), create_load(5, 0.55)]
    assert compute_capacity(loads, 2, 8, loop_cores=0.08) == 11


def test_overloaded_node_accepts_two_headsets():
    assert compute_capacity([create_load(1, 1.0)], 1, 1, loop_cores=0.1) == 2
