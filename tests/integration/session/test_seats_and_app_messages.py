"""Seat assignment, moving participants, and app messages."""

import math
from itertools import combinations

import numpy as np
import pytest

from egocast import GrantError, InputError, LimitError, NotFoundError, Place, Pose, Rig
from egocast.rotations import convert_rotvec_to_matrix
from egocast_server.rooms.admission import compute_seat_origin
from egocast_server.session.app_message_handler import MAX_APP_MESSAGES_PER_S
from support.assertions import assert_pose_follows_head
from support.media import make_head_sample
from support.server import start_in_process_server
from support.waiting import collect_events, wait_until


def test_seats_are_spaced_around_one_center():
    origins = [compute_seat_origin(seat, 1.25) for seat in range(200)]
    assert origins[0] == Place()
    assert min(math.dist(a[:3], b[:3]) for a, b in combinations(origins, 2)) > 1.249
    for place in origins:
        center = place.compute_inverse().transform_pose(Pose(0, np.array([0, 0, -1.25]), np.zeros((24, 3)))).pelvis
        assert center[0] == pytest.approx(0, abs=1e-9)
        assert center[2] < 0


def test_place_transforms_pose_rigidly():
    random = np.random.default_rng(0)
    place = Place(1, 0.5, -2, 2.5)
    pose = Pose(0, random.normal(size=3), random.normal(size=(24, 3)))
    rest = random.normal(size=(24, 3))
    joints = pose.compute_forward_kinematics(rest)[1] @ convert_rotvec_to_matrix(np.array([0, 2.5, 0])).T + place[:3]
    np.testing.assert_allclose(place.transform_pose(pose).compute_forward_kinematics(rest)[1], joints, atol=1e-9)


async def test_headsets_get_lowest_free_seat(server):
    viewer = await server.connect_viewer()
    headsets = [await server.connect_headset(name, Rig()) for name in "abc"]
    for headset in headsets:
        await assert_pose_follows_head(headset, viewer, 0)
    pelvises = [viewer.participants[name].poses.latest.pelvis for name in "abc"]
    assert min(math.dist(*pair) for pair in combinations(pelvises, 2)) > 1.5
    assert [headset.me.place for headset in headsets] == [compute_seat_origin(seat, 1.25) for seat in range(3)]
    await headsets[1].close()
    await wait_until(lambda: "b" not in viewer.participants)
    assert (await server.connect_headset("d", Rig())).me.member.seat == 1
    assert viewer.me.member.seat is None


async def test_zero_spacing_disables_seats(tmp_path):
    async with start_in_process_server(tmp_path, seat_spacing_m=0) as server:
        assert [(await server.connect_headset(name, Rig())).me.place for name in "ab"] == [Place(), Place()]


async def test_moving_another_participant_requires_host_of_same_room(server):
    headset = await server.connect_headset("a/../b", Rig())
    stage = Place(10, 0.5, -20, math.pi / 2)
    host, outsider = [
        await server.connect_viewer("host", room=room, roles=("viewer", "host")) for room in ("lobby", "other")
    ]
    with pytest.raises(GrantError, match="host role"):
        await headset.set_place("host", stage)
    with pytest.raises(NotFoundError):
        await outsider.set_place("a/../b", stage)
    with pytest.raises(InputError, match="x, y, z and yaw"):
        await host.api.send_request("PUT", "place", {"identity": "a/../b", "place": [1, 2]})
    await host.set_place("a/../b", stage)
    poses = collect_events(host.on_pose)
    await wait_until(
        lambda: headset.me.place == stage and poses and math.dist(poses[-1].pose.pelvis, (10, 1.4, -23)) < 0.5,
        lambda: headset.send_tracking(make_head_sample(3)),
    )


async def test_app_messages_reach_recipients_in_order(server):
    a, b, c = [await server.connect_viewer(name) for name in "abc"]
    inboxes = {room: [] for room in (a, b, c, await server.connect_viewer("b", room="another"))}
    for room, inbox in inboxes.items():
        room.on_message(lambda person, data, inbox=inbox: inbox.append((person.identity, data)))
    a.send_message(b"\0secret", to="b")
    a.send_message("<b>Å</b>")
    await wait_until(lambda: len(inboxes[b]) == 2 and inboxes[c])
    assert list(inboxes.values()) == [[], [("a", b"\0secret"), ("a", "<b>Å</b>")], [("a", "<b>Å</b>")], []]
    with pytest.raises(LimitError, match="limit is 1024"):
        a.send_message(bytes(1025))


async def test_app_message_rate_limit_is_reported_to_sender(server):
    sender = await server.connect_viewer("sender")
    receiver = await server.connect_viewer()
    errors = collect_events(sender.on_error)
    messages = collect_events(receiver.on_message)
    await wait_until(lambda: errors, lambda: [sender.send_message("x") for _ in range(2 * MAX_APP_MESSAGES_PER_S)])
    assert "limit is 20 a second" in str(errors[0])
    await wait_until(lambda: len(messages) >= MAX_APP_MESSAGES_PER_S)
