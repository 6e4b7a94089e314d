"""compose.yaml and its secrets, as far as they can be checked without a Docker engine."""

import re
import stat
from pathlib import Path

import pytest

from egocast import Headset, Rig
from support.assertions import assert_pose_follows_head
from support.cluster import make_secrets
from support.compose import resolve_command, resolve_services
from support.paths import REPOSITORY_ROOT
from support.processes import find_free_port, start_tool
from support.server import start_in_process_server, start_server_process
from support.waiting import DEFAULT_TIMEOUT_S, wait_until

COMMON_SERVICES = {"secrets", "prometheus", "grafana"}
PROFILE_SERVICES = {
    "cpu": {"egocast"},
    "gpu,tls": {"egocast-gpu", "tls"},
    "cluster,turn": {"node-1", "node-2", "nats", "balancer", "turn"},
}
NODE_PROFILES = {"egocast": "cpu", "egocast-gpu": "gpu", "node-1": "cluster", "node-2": "cluster"}
NATS_SYNC_SETTING = "jetstream { sync_interval: always }"


async def test_default_profile_is_cpu():
    assert set(await resolve_services()) == COMMON_SERVICES | PROFILE_SERVICES["cpu"]


@pytest.mark.parametrize("profiles", PROFILE_SERVICES)
async def test_profile_publishes_distinct_loopback_ports(profiles):
    services = await resolve_services(COMPOSE_PROFILES=profiles)
    assert set(services) == COMMON_SERVICES | PROFILE_SERVICES[profiles]
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port["host_ip"] for port in ports} == {"127.0.0.1"}
    assert len({(port["published"], port["protocol"]) for port in ports}) == len(ports)


@pytest.mark.parametrize("profiles", PROFILE_SERVICES)
async def test_profile_mounts_its_files_and_secrets(profiles):
    for service in (await resolve_services(COMPOSE_PROFILES=profiles)).values():
        mounts = service["volumes"]
        assert all(Path(mount["source"]).exists() for mount in mounts if mount["type"] == "bind")  # noqa: ASYNC240
        for name, value in service.get("environment", {}).items():
            if re.search("SECRET|PASSWORD|NATS", name):
                assert name.endswith("_FILE")
                assert str(Path(value).parent) in [mount["target"] for mount in mounts]


@pytest.mark.parametrize("node", NODE_PROFILES)
async def test_setting_in_env_file_reaches_node(tmp_path, node):
    (tmp_path / ".env").write_text(f"COMPOSE_PROFILES={NODE_PROFILES[node]}\nEGOCAST_MAX_ROOM_SIZE=7\n")
    assert (await resolve_services(tmp_path))[node]["environment"]["EGOCAST_MAX_ROOM_SIZE"] == "7"


async def test_ports_in_env_file_are_published(tmp_path):
    (tmp_path / ".env").write_text("COMPOSE_PROFILES=cpu\nEGOCAST_PORT=9000\nEGOCAST_MEDIA_PORT=9001\n")
    node = (await resolve_services(tmp_path))["egocast"]
    assert [(port["published"], port["target"]) for port in node["ports"]] == [("9000", 8470), ("9001", 9001)]
    assert node["environment"]["EGOCAST_PORT"] == "8470"


@pytest.mark.parametrize("node", NODE_PROFILES)
async def test_relay_reaches_node_on_private_network_only(node):
    services = await resolve_services(
        COMPOSE_PROFILES=f"{NODE_PROFILES[node]},turn",
        EGOCAST_ADVERTISE="203.0.113.7,203.0.113.8",
        EGOCAST_TURN_URL="turn:meet.example.com:3478",
    )
    relay_address = services[node]["networks"]["relay"]["ipv4_address"]
    assert services[node]["environment"]["EGOCAST_ADVERTISE"] == f"203.0.113.7,203.0.113.8,{relay_address}"
    assert "network_mode" not in services["turn"]
    allowed_peers = [argument for argument in services["turn"]["command"] if argument.startswith("--allowed-peer-ip")]
    assert allowed_peers == ["--allowed-peer-ip=10.254.84.2-10.254.84.99"]


async def test_node_without_relay_advertises_no_private_address():
    assert (await resolve_services())["egocast"]["environment"]["EGOCAST_ADVERTISE"] == "127.0.0.1"


async def test_secrets_are_distinct_and_generated_once(secrets):
    paths = [secrets / name for name in ("node/keys", "node/nats_password", "node/turn_secret", "grafana/password")]
    first_values = [path.read_text() for path in paths]
    await make_secrets(secrets)
    assert [path.read_text() for path in paths] == first_values
    assert len(set(first_values)) == len(paths)
    assert stat.S_IMODE(paths[0].stat().st_mode) == 0o600


def test_nats_syncs_every_write(secrets):
    assert (secrets / "nats/nats.conf").read_text().splitlines().count(NATS_SYNC_SETTING) == 1


async def start_nats(stack, store_directory, secrets):
    """Start NATS with compose's command, and return the URL that the nodes are given."""
    config_path = secrets / "nats/nats.conf"
    config_path.write_text(config_path.read_text().replace(NATS_SYNC_SETTING, ""))  # Debian's 2.9 lacks the setting.
    port = find_free_port()
    arguments = [*await resolve_command("nats", secrets), "--store_dir", store_directory]
    await stack.enter_async_context(start_tool(port, "nats-server", *arguments, "--addr", "127.0.0.1", "--port", port))
    return (secrets / "node/nats_url").read_text().strip().replace("nats:4222", f"127.0.0.1:{port}")


async def start_balancer(stack, directory, upstreams):
    """Start Caddy with the shipped configuration, and return its URL."""
    port = find_free_port()
    config = (REPOSITORY_ROOT / "docker/Caddyfile").read_text()
    (directory / "Caddyfile").write_text(config.replace("admin off", "admin off\ndefault_bind 127.0.0.1"))
    environment = {"SITE": f":{port}", "UPSTREAMS": " ".join(upstreams), "HOME": str(directory)}
    await stack.enter_async_context(start_tool(port, "caddy", "run", cwd=directory, env=environment))
    return f"http://127.0.0.1:{port}"


@pytest.mark.slow
async def test_cluster_profile_moves_client_after_node_failure(tmp_path, secrets, server):
    nats_url = await start_nats(server.stack, tmp_path, secrets)
    failed_node = await server.stack.enter_async_context(start_server_process("--nats-url", nats_url))
    remaining_port = find_free_port()
    upstreams = [failed_node.url.removeprefix("http://"), f"127.0.0.1:{remaining_port}"]
    balancer_url = await start_balancer(server.stack, tmp_path, upstreams)
    headset = Headset(balancer_url, failed_node.create_token("wearer"), Rig(), timeout_s=DEFAULT_TIMEOUT_S)
    await headset.connect()

    settings = {"port": remaining_port, "nats_url": nats_url, "secret": failed_node.secret}
    async with start_in_process_server(tmp_path, **settings) as remaining_node:
        remaining_node.stack.push_async_callback(headset.close)
        viewer = await remaining_node.connect_viewer()
        await assert_pose_follows_head(headset, viewer, 2)
        failed_node.child.kill()
        await wait_until(lambda: len(remaining_node.node.get_status().participants) == 2)
        await assert_pose_follows_head(headset, viewer, -2)
