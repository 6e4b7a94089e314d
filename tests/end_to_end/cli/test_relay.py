"""`egocast relay`."""

import asyncio

import pytest
from pythonosc.osc_packet import OscPacket

from egocast import Expression, Rig
from egocast.body.skeleton import HUMANOID_NAMES
from support.commands import build_client_command
from support.hands import FIST
from support.media import make_head_sample
from support.processes import start_process
from support.waiting import wait_until


class VmcReceiver(asyncio.DatagramProtocol):
    """Keeps the latest position and quaternion of each bone."""

    def __init__(self):
        self.bones = {}

    def connection_made(self, transport):
        _, port = transport.get_extra_info("sockname")
        self.address = f"127.0.0.1:{port}"

    def datagram_received(self, data, _):
        for _, message in OscPacket(data).messages:
            if message.address == "/VMC/Ext/Bone/Pos":
                name, *values = message.params
                self.bones[name] = values


@pytest.fixture
async def receiver():
    transport, protocol = await asyncio.get_running_loop().create_datagram_endpoint(VmcReceiver, ("127.0.0.1", 0))
    yield protocol
    transport.close()


async def test_relay_sends_followed_participant_relative_to_own_origin(server, receiver):
    other = await server.connect_headset("other", Rig())
    wearer = await server.connect_headset("wearer", Rig())

    def send_tracking():
        other.send_tracking(make_head_sample(-3))
        wearer.send_tracking(make_head_sample(3))

    def is_at_wearer_position():
        if len(receiver.bones) < len(HUMANOID_NAMES):
            return False
        x, _, z, *_, w = receiver.bones["Hips"]
        return abs(x - 3) < 0.4 and abs(z) < 0.4 and abs(w) > 0.9

    command = build_client_command(server, "relay", "relay")
    async with start_process(*command, "--vmc", receiver.address, "--follow", "wearer") as relay:
        await wait_until(is_at_wearer_position, send_tracking)
    assert relay.returncode == 0


async def test_relay_sends_fingers_and_relaxes_lost_hand(server, receiver):
    wearer = await server.connect_headset("wearer", Rig())
    wearer.send_expression(Expression(wearer.clock(), FIST))

    def get_flexion_sine():
        wearer.send_tracking(make_head_sample(0))
        return receiver.bones.get("LeftIndexProximal", [0] * 7)[5]

    async with start_process(*build_client_command(server, "relay", "relay"), "--vmc", receiver.address):
        await wait_until(lambda: get_flexion_sine() > 0.5)
        wearer.send_expression(Expression(wearer.clock()))
        await wait_until(lambda: get_flexion_sine() < 0.2)


async def test_relay_is_shown_as_recorder(server, receiver):
    wearer = await server.connect_headset("wearer", Rig(), watch=False)
    async with start_process(*build_client_command(server, "relay", "relay"), "--vmc", receiver.address):
        recorders = await wait_until(lambda: wearer.recorders)
    assert [recorder.identity for recorder in recorders] == ["relay"]
