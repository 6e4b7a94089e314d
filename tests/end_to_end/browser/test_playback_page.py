"""A recorded meeting, replayed into the meeting page."""

import math

from egocast import Room
from support.browser import open_viewer, wait_for_text
from support.commands import build_client_command
from support.media import create_sine_generator
from support.processes import EGOCAST_COMMAND, start_process
from support.waiting import wait_until

MIN_VOICE_BYTES = 10_000


async def record_speaker_on_first_seat(server, directory):
    speaker = await server.connect_client(Room, "ann", voice=True, body=True)
    generate_tone = create_sine_generator(440)
    voice_path = directory / "journal/ann.voice"
    async with start_process(*build_client_command(server, "record", "recorder"), "--audio", "-o", directory):
        await wait_until(
            lambda: voice_path.exists() and voice_path.stat().st_size > MIN_VOICE_BYTES,
            lambda: speaker.send_audio(generate_tone()),
        )


async def test_replayed_speaker_is_shown_speaking_and_displaces_user_from_same_seat(page, server, tmp_path):
    await record_speaker_on_first_seat(server, tmp_path / "meeting")
    await open_viewer(page, server, server.create_token("visitor", room="replay"))
    await wait_for_text(page, ".tag", "visitor")
    assert await page.evaluate("viewer.room.me.place") == [0, 0, 0, 0]

    async def has_moved_aside():
        return math.hypot(*(await page.evaluate("viewer.room.me.place"))[:3]) > 0.8

    token = server.create_token("player", room="replay", roles=("playback",))
    command = (*EGOCAST_COMMAND, "play", tmp_path / "meeting", "--loop", "--url", server.url, "--token", token)
    async with start_process(*command):
        await wait_for_text(page, ".tag.speaking", r"ann \(playback\)")
        await wait_until(has_moved_aside)
