"""The Python SDK's moderation, metadata and seats, against a real server."""

import pytest

from egocast import GrantError, InputError, LimitError, NotFoundError, Place, Room, TokenError
from support.server import SPECIAL_CHARACTER_NAME
from support.waiting import collect_events, wait_until

HOST_ROLES = ("viewer", "host")


async def test_host_mutes_participant_who_can_unmute(server):
    host = await server.connect_viewer("host", roles=HOST_ROLES)
    guest = await server.connect_client(Room, "a&b=c", voice=True)
    events = []
    guest.on_muted_by_host(lambda: events.append("muted"))
    await host.mute_participant("a&b=c")
    await wait_until(lambda: events and host.participants["a&b=c"].muted)
    guest.set_muted(False)
    await wait_until(lambda: not host.participants["a&b=c"].muted)


async def test_removed_participant_receives_reason_and_does_not_reconnect(server):
    host = await server.connect_viewer("host", roles=HOST_ROLES)
    guest = await server.connect_viewer(SPECIAL_CHARACTER_NAME)
    reasons = collect_events(guest.on_removed)
    await host.remove_participant(SPECIAL_CHARACTER_NAME)
    with pytest.raises(TokenError):
        await guest.wait_closed()
    assert reasons == ["host"]


async def test_end_room_closes_every_session(server):
    host = await server.connect_viewer("host", roles=HOST_ROLES)
    guest = await server.connect_viewer("guest")
    reasons = collect_events(guest.on_removed)
    with pytest.raises(GrantError):
        await guest.end_room()
    await host.end_room()
    for room in (host, guest):
        with pytest.raises(NotFoundError):
            await room.wait_closed()
    assert reasons == ["room_ended"]


async def test_metadata_reaches_late_joiner_and_follows_changes(server):
    guest = await server.connect_client(Room, "guest", metadata="team=é")
    viewer = await server.connect_viewer()
    assert viewer.participants["guest"].metadata == "team=é"
    with pytest.raises(LimitError):
        await guest.set_metadata("x" * 1025)
    await guest.set_metadata("")
    await wait_until(lambda: viewer.participants["guest"].metadata == "")


async def test_viewer_with_body_has_avatar_and_moves_without_host_role(server):
    guest = await server.connect_client(Room, "guest", body=True, name="Guest")
    await guest.move_to(Place(1, 0, 2, 0.5))
    await wait_until(lambda: guest.me.avatar and guest.me.place == (1, 0, 2, 0.5))
    assert guest.me.name == "Guest"


async def test_audio_recorder_is_announced(server):
    viewer = await server.connect_viewer()
    await server.connect_client(Room, "motion", recording=True)
    await server.connect_client(Room, "voices", recording_audio=True)
    await wait_until(lambda: len(viewer.recorders) == 2)
    assert [participant.identity for participant in viewer.audio_recorders] == ["voices"]


async def test_appearance_is_edited_without_connection(server):
    room = Room(server.url, server.create_token("guest"))
    server.stack.push_async_callback(room.close)
    assert "hair.color" in (await room.get_catalog())["fields"]
    previous_status = await room.get_avatar_status()
    appearance = await room.update_appearance({"hair": {"color": "#442200"}})
    assert appearance["hair"]["color"] == "#442200"
    assert await room.get_appearance() == appearance
    assert (await room.get_avatar_status())["visible_hash"] != previous_status["visible_hash"]


async def test_avatar_file_needs_role_and_valid_content(server):
    with pytest.raises(GrantError):
        await (await server.connect_viewer("guest")).upload_avatar_file(b"not a model")
    uploader = await server.connect_viewer("uploader", roles=("viewer", "avatar_upload"))
    with pytest.raises(InputError):
        await uploader.upload_avatar_file(b"not a model")
