"""`egocast demo`."""

import httpx
import numpy as np

from egocast import Room
from support.media import collect_audio
from support.processes import EGOCAST_COMMAND, read_line_containing, start_process
from support.waiting import CLIENT_TIMEOUT_OPTIONS, DEFAULT_TIMEOUT_S, collect_events, wait_until


async def test_demo_guest_hears_speech_sees_fingers_and_can_remove_participant():
    async with start_process(*EGOCAST_COMMAND, "demo") as demo:
        url, ticket = (await read_line_containing(demo, "#ticket=")).strip().split("/#ticket=")
        async with httpx.AsyncClient(timeout=DEFAULT_TIMEOUT_S) as client:
            response = await client.post(f"{url}/v1/tickets/redeem", json={"ticket": ticket})
        options = {"name": "Ann", "body": True, "voice": True, "expression": True, **CLIENT_TIMEOUT_OPTIONS}
        async with Room(url, response.json()["token"], **options) as room:
            packets = collect_audio(room)
            expressions = collect_events(room.on_expression)
            assert room.me.name == "Ann"
            await wait_until(lambda: any(packet.std() > 0.02 for voice in packets.values() for packet in voice))
            await wait_until(
                lambda: expressions and np.ptp([item.left_hand.angles[6, 0] for item in expressions]) > 0.2
            )
            await wait_until(lambda: len(room.participants) == 3)
            await room.remove_participant("presenting")
            await wait_until(lambda: "presenting" not in room.participants)
            expressions.clear()
            await wait_until(lambda: len(expressions) > 20)
    assert demo.returncode == 0
