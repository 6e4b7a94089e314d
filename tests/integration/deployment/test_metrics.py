"""Prometheus metrics and JSON logs of a running server."""

import json
import logging

import pytest
from prometheus_client.parser import text_string_to_metric_families

from egocast_engines.runtime import runtime_name
from egocast_server.auth.tokens import TokenClaims
from egocast_server.errors import ClusterUnavailableError
from egocast_server.monitoring.json_formatter import JsonFormatter
from egocast_server.monitoring.metrics import STAGE_DURATIONS
from egocast_server.session.join_request import JoinRequest
from support.media import SMALL_RIG, make_solid_frames
from support.network_emulator import NetworkEmulator
from support.server import SPECIAL_CHARACTER_NAME
from support.waiting import wait_until


async def scrape_metrics(server):
    families = text_string_to_metric_families((await server.send_admin_request("GET", "/metrics")).text)
    return {(sample.name, *sample.labels.values()): sample.value for family in families for sample in family.samples}


async def test_meeting_updates_every_stage_without_new_series(server):
    NetworkEmulator(server.node.udp_mux, loss=0.05)
    before = await scrape_metrics(server)
    headset = await server.connect_headset(SPECIAL_CHARACTER_NAME, room=SPECIAL_CHARACTER_NAME)
    await server.connect_viewer(room=SPECIAL_CHARACTER_NAME)
    expected_series = [("egocast_stage_seconds_count", stage) for stage in STAGE_DURATIONS]
    expected_series += [
        (f"egocast_{name}_count",) for name in ("round_trip_seconds", "event_loop_lag_seconds", "batch_size")
    ]
    expected_series += [("egocast_video_packets_total", "received"), ("egocast_video_packets_total", "lost")]

    async def have_all_increased():
        samples = await scrape_metrics(server)
        return all(samples[series] > before[series] for series in expected_series) and samples

    after = await wait_until(have_all_increased, lambda: headset.send_frames(make_solid_frames(SMALL_RIG)))
    assert after.keys() == before.keys()
    assert after["egocast_runtime", runtime_name()] == 1
    assert after["egocast_joins_total", "joined"] - before["egocast_joins_total", "joined"] == 2
    assert after["egocast_rooms",] == after["egocast_participants", "headset"] == 1


async def test_nats_outage_is_not_counted_as_full(cluster):
    server = await cluster.start_node()
    before = await scrape_metrics(server)
    await cluster.kill_nats()
    await wait_until(lambda: not server.node.is_ready)
    request = JoinRequest.from_body({"offer": ""}, server.node.services.settings)
    with pytest.raises(ClusterUnavailableError):
        await server.node.join_handler.join_room(TokenClaims("lobby", "viewer"), request, None)
    after = await scrape_metrics(server)
    assert after["egocast_joins_total", "full"] == before["egocast_joins_total", "full"]
    assert after["egocast_joins_total", "unavailable"] == before["egocast_joins_total", "unavailable"] + 1


async def test_json_log_has_one_line_per_event_without_token(server, caplog):
    caplog.set_level(logging.INFO, "egocast_server")
    viewer = await server.connect_viewer(SPECIAL_CHARACTER_NAME, room=SPECIAL_CHARACTER_NAME)
    await viewer.close()
    await wait_until(lambda: " left " in caplog.text)
    lines = [JsonFormatter().format(record) for record in caplog.records]
    assert not any("\n" in line or viewer.api.token in line for line in [*lines, *caplog.messages])
    events = [(line["event"], line["room"], line["identity"]) for line in map(json.loads, lines) if "event" in line]
    assert events == [
        ("joined", SPECIAL_CHARACTER_NAME, SPECIAL_CHARACTER_NAME),
        ("left", SPECIAL_CHARACTER_NAME, SPECIAL_CHARACTER_NAME),
    ]
