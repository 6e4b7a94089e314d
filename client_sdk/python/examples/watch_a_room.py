"""Skin every participant's avatar: `python watch_a_room.py URL TOKEN`."""

import asyncio
import sys
import time

from egocast import Room


async def main(url: str, token: str) -> None:
    """Print the height of each posed avatar's highest vertex."""
    async with Room(url, token) as room:
        while not room.closed:  # Your render loop.
            for participant in room.participants.values():
                vertices = participant.vertices_at(time.monotonic())  # (V, 3) in the room.
                if vertices is not None:
                    print(f"{participant.name!r} reaches {vertices[:, 1].max():.2f} m", flush=True)
            await asyncio.sleep(0.2)


asyncio.run(main(*sys.argv[1:]))
