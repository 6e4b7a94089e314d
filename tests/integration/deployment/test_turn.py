"""A real coturn, with compose's arguments and the relay network mapped to 127.0.0.0/24."""

import asyncio

import pytest
from aioice import stun, turn

from egocast import Headset, InputError, Rig, Room
from egocast_server.auth.tokens import TokenClaims
from egocast_server.auth.turn_credentials import create_ice_servers
from support.assertions import assert_pose_follows_head
from support.browser import open_viewer, wait_for_text
from support.compose import resolve_command
from support.processes import find_free_port, start_tool
from support.server import start_in_process_server

FORCE_RELAY_SCRIPT = """
const setConfiguration = RTCPeerConnection.prototype.setConfiguration;
RTCPeerConnection.prototype.setConfiguration = function (configuration) {
  setConfiguration.call(this, { ...configuration, iceTransportPolicy: "relay" });
};"""
HOST_ADDRESS = "127.0.0.1"
NODE_ADDRESS = "127.0.0.2"
RELAY_ADDRESS = "127.0.0.100"


@pytest.fixture
async def relayed_server(tmp_path, secrets, request):
    """A node at NODE_ADDRESS, with a relay that listens at HOST_ADDRESS on `turn_port`."""
    port = find_free_port()
    transport = getattr(request, "param", "udp")
    arguments = [
        *await resolve_command("turn", secrets),
        f"--listening-ip={HOST_ADDRESS}",
        f"--listening-port={port}",
        "--allow-loopback-peers",
        "--no-cli",
        f"--pidfile={tmp_path}/pid",
        f"--userdb={tmp_path}/users",
    ]
    settings = {
        "host": NODE_ADDRESS,
        "turn_url": f"turn:{HOST_ADDRESS}:{port}?transport={transport}",
        "turn_secret": (secrets / "node/turn_secret").read_text().strip(),
    }
    async with start_tool(port, "turnserver", *arguments), start_in_process_server(tmp_path, **settings) as server:
        server.turn_port = port
        yield server


async def allocate_relay(server, lifetime_s=600):
    """Return the transport of a TURN allocation, made with credentials that expire after `lifetime_s`."""
    (ice_server,) = create_ice_servers(server.node.services.settings, TokenClaims("lobby", "wearer"), lifetime_s)
    assert "wearer" not in ice_server["username"]
    transport, _ = await turn.create_turn_endpoint(
        asyncio.DatagramProtocol, (HOST_ADDRESS, server.turn_port), ice_server["username"], ice_server["credential"]
    )
    return transport


@pytest.mark.parametrize("relayed_server", ["udp", pytest.param("tcp", marks=pytest.mark.slow)], indirect=True)
async def test_relay_only_clients_connect(relayed_server, page):
    headset = await relayed_server.connect_client(Headset, "wearer", Rig(), relay_only=True)
    await assert_pose_follows_head(headset, headset, 2)
    await page.add_init_script(FORCE_RELAY_SCRIPT)
    await open_viewer(page, relayed_server)
    await wait_for_text(page, "#people", "wearer")
    assert {address for address, _ in relayed_server.node.udp_mux.connections_by_address} == {RELAY_ADDRESS}


async def test_relay_refuses_host_as_peer(relayed_server):
    transport = await allocate_relay(relayed_server)
    client = transport._TurnTransport__inner_protocol
    await client.channel_bind(0x4000, (NODE_ADDRESS, relayed_server.node.udp_mux.port))
    with pytest.raises(stun.TransactionFailed, match="403"):
        await client.channel_bind(0x4001, (HOST_ADDRESS, relayed_server.turn_port))
    transport.close()


async def test_relay_refuses_expired_credentials(relayed_server):
    with pytest.raises(stun.TransactionFailed, match="401"):
        await allocate_relay(relayed_server, lifetime_s=-600)


async def test_relay_only_client_is_refused_without_relay(server):
    with pytest.raises(InputError, match="TURN relay"):
        await server.connect_client(Room, "viewer", relay_only=True)
