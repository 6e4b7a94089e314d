"""A real Prometheus, with the shipped configuration, alert rules and dashboard queries."""

import json
import math
import re
from functools import partial

import httpx
import pytest
import yaml

from egocast_engines.avatar import BuiltAvatar, get_placeholder_glb
from egocast_server.auth.scoped_name import ScopedName
from support.media import SMALL_RIG, make_solid_frames
from support.paths import REPOSITORY_ROOT, TOOLS_DIRECTORY
from support.processes import find_free_port, run_checked, start_tool
from support.server import start_in_process_server
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

DOCKER_DIRECTORY = REPOSITORY_ROOT / "docker"
ALERTS_PATH = DOCKER_DIRECTORY / "prometheus/alerts.yml"
ALERT_RULES = yaml.safe_load(ALERTS_PATH.read_text())["groups"][0]["rules"]
PANELS = json.loads((DOCKER_DIRECTORY / "grafana/dashboards/egocast.json").read_text())["panels"]


async def build_placeholder(build_input):
    return BuiltAvatar(glb=get_placeholder_glb(), betas=[0] * 10, quality="final", unobserved_parts=())


async def start_prometheus(server, directory, secrets):
    """Start a Prometheus that scrapes `server` every second, and return a client for its API."""
    config_text = (DOCKER_DIRECTORY / "prometheus/prometheus.yml").read_text()
    config = yaml.safe_load(config_text.replace("/secrets", str(secrets)))
    config["global"] = {"scrape_interval": "1s"}
    config["rule_files"] = [str(ALERTS_PATH.parent / name) for name in config["rule_files"]]
    (job,) = config["scrape_configs"]
    del job["dns_sd_configs"]
    job["static_configs"] = [{"targets": [server.url.removeprefix("http://")]}]
    (directory / "prometheus.yml").write_text(yaml.safe_dump(config))
    port = find_free_port()
    options = ("--config.file=prometheus.yml", "--storage.tsdb.path=series", f"--web.listen-address=127.0.0.1:{port}")
    await server.stack.enter_async_context(start_tool(port, "prometheus", *options, cwd=directory))
    client = httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}/api/v1", timeout=DEFAULT_TIMEOUT_S)
    return await server.stack.enter_async_context(client)


async def has_finite_result(client, query):
    response = await client.get("query", params={"query": query})
    assert response.status_code in (200, 503), (query, response.text)
    results = response.json()["data"]["result"] if response.is_success else []
    return results and all(math.isfinite(float(result["value"][1])) for result in results)


def test_dashboard_uses_provisioned_data_source():
    (data_source,) = yaml.safe_load((DOCKER_DIRECTORY / "grafana/datasources/prometheus.yml").read_text())[
        "datasources"
    ]
    assert {panel["datasource"]["uid"] for panel in PANELS} == {data_source["uid"]}


async def test_every_dashboard_and_alert_query_has_data(tmp_path, secrets):
    queries = {target["expr"].replace("$__rate_interval", "1m") for panel in PANELS for target in panel["targets"]}
    queries |= {re.fullmatch(r"(.*) [<>] [\d.]+", rule["expr"])[1] for rule in ALERT_RULES}
    assert len(queries) > 30

    async with start_in_process_server(tmp_path, build_placeholder, secret_file=str(secrets / "node/keys")) as server:
        client = await start_prometheus(server, tmp_path, secrets)
        headsets = [await server.connect_headset(identity) for identity in "ab"]

        def generate_load():
            server.node.services.avatars.start_build(ScopedName("egocast", "a"), "build input")
            for headset in headsets:
                headset.send_frames(make_solid_frames(SMALL_RIG))

        for query in sorted(queries):
            await wait_until(partial(has_finite_result, client, query), generate_load)
        loaded_rules = (await client.get("rules")).json()["data"]["groups"][0]["rules"]
        assert [rule["name"] for rule in loaded_rules] == [rule["alert"] for rule in ALERT_RULES]


@pytest.mark.parametrize(
    ("samples_by_instance", "is_firing"),
    [
        pytest.param({"a": "1x30", "b": "1x30"}, False, id="all_running"),
        pytest.param({"a": "1x30", "b": "1x10 stale"}, True, id="one_target_dropped"),
        pytest.param({"a": "1x10 stale"}, True, id="only_target_dropped"),
        pytest.param({"a": "1x30", "b": "1x10 0x20"}, True, id="one_target_not_answering"),
        pytest.param({"a": "1x10 stale", "b": "_x13 1x17"}, False, id="restarted_at_new_address"),
    ],
)
async def test_node_down_alert(tmp_path, samples_by_instance, is_firing):
    input_series = [
        {"series": f'up{{job="egocast",instance="{instance}"}}', "values": samples}
        for instance, samples in samples_by_instance.items()
    ]
    expectation = {
        "expr": 'count(ALERTS{alertname="NodeDown",alertstate="firing"}) or vector(0)',
        "eval_time": "5m",
        "exp_samples": [{"labels": "{}", "value": int(is_firing)}],
    }
    rule_test = {
        "rule_files": [str(ALERTS_PATH)],
        "tests": [{"interval": "10s", "input_series": input_series, "promql_expr_test": [expectation]}],
    }
    (tmp_path / "test.yml").write_text(yaml.safe_dump(rule_test))
    assert "SUCCESS" in await run_checked(TOOLS_DIRECTORY / "promtool", "test", "rules", tmp_path / "test.yml")
