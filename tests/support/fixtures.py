"""Fixtures that start real servers and browsers. Each directory's conftest.py imports those that it uses."""

import asyncio
from contextlib import AsyncExitStack, contextmanager

import pytest

from egocast import REFERENCE_RIG
from egocast_engines.tracker import Tracker
from support.browser import open_browser_page
from support.cluster import Cluster, make_secrets
from support.server import start_in_process_server


@contextmanager
def fail_on_unhandled_exception():
    """Fail the test if an exception reaches the event loop's handler."""
    contexts = []
    asyncio.get_running_loop().set_exception_handler(lambda _, context: contexts.append(context))
    yield
    assert not contexts


@pytest.fixture
async def server(tmp_path):
    """A server in this process."""
    with fail_on_unhandled_exception():
        async with start_in_process_server(tmp_path / "data") as handle:
            yield handle


@pytest.fixture
async def cluster(tmp_path):
    """A running nats-server, to which the test adds nodes."""
    with fail_on_unhandled_exception():
        async with AsyncExitStack() as stack:
            cluster = Cluster(tmp_path, stack)
            await cluster.start_nats()
            yield cluster


@pytest.fixture
async def secrets(tmp_path):
    """The output of compose's `secrets` service, with one directory for each volume."""
    for service in ("node", "nats", "turn", "prometheus", "grafana"):
        (tmp_path / "secrets" / service).mkdir(parents=True)
    await make_secrets(tmp_path / "secrets")
    return tmp_path / "secrets"


@pytest.fixture
def tracker_inputs(monkeypatch):
    """A list that collects every sensor frame passed to the tracker, except those of its warm-up."""
    sensor_frames = []
    track_batch = Tracker.track_batch

    def record_and_track(self, batch):
        sensor_frames.extend(frame for state, frame in batch if state.rig is not REFERENCE_RIG)
        return track_batch(self, batch)

    monkeypatch.setattr(Tracker, "track_batch", record_and_track)
    return sensor_frames


@pytest.fixture
async def page():
    """A page in Chromium."""
    async with open_browser_page() as browser_page:
        yield browser_page
