"""Authorization of every route, the admin API, and key rotation."""

import re
from functools import partial

import httpx
import jwt
import pytest

from egocast import Rig, Room, TokenError
from egocast_cli.main import main
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.tokens import TokenClaims, create_access_token, create_admin_token
from egocast_server.storage.records import AvatarRecord, compute_content_hash
from support.assertions import assert_pose_follows_head
from support.server import SPECIAL_CHARACTER_NAME, start_in_process_server, store_avatar
from support.waiting import wait_until

OPEN_ROUTES = {("get", "/healthz"), ("get", "/readyz"), ("options", "/v1/whip"), ("post", "/v1/tickets/redeem")}
TICKET_ROUTE = ("post", "/v1/tickets")  # It accepts both kinds of token; test_tickets.py covers it.


async def list_protected_routes(server):
    paths = (await server.send_request("GET", "/v1/openapi.json")).json()["paths"]
    return (
        {(method, re.sub("{.*}", "x", path)) for path in paths for method in paths[path]} - OPEN_ROUTES - {TICKET_ROUTE}
    )


async def test_every_protected_route_rejects_invalid_tokens(server):
    claims = TokenClaims("lobby", "a", roles=("headset", "viewer", "host"))
    secret = server.secret
    protected_routes = await list_protected_routes(server)
    assert len(protected_routes) > 20
    for method, path in protected_routes:
        is_admin_route = path.startswith(("/metrics", "/v1/admin"))
        if is_admin_route:
            create_token = partial(create_admin_token, "admin")
            wrong_audience_token = create_access_token(claims, secret)
        else:
            create_token = partial(create_access_token, claims)
            wrong_audience_token = create_admin_token("admin", secret)
        unsigned = jwt.encode(jwt.decode(create_token(secret), options={"verify_signature": False}), None, "none")
        for token in (None, create_token(secret, -1), create_token("f" * 64), unsigned, wrong_audience_token):
            assert (await server.send_request(method, path, token)).status_code == 401, (method, path)


async def test_token_for_other_room_or_issuer_has_no_access(server):
    headset = await server.connect_headset("wearer", Rig())
    session = headset.me.member.session
    place = {"identity": "wearer", "place": [1, 0, 0, 0]}
    for other_scope in ({"room": "another"}, {"issuer": "another"}):
        token = server.create_token("wearer", roles=("headset", "viewer", "host"), **other_scope)
        for route in ("PUT /v1/place", "POST /v1/tracking", "GET /v1/headset", f"DELETE /v1/whip/{session}"):
            assert (await server.send_request(*route.split(), token, json=place)).status_code == 404
        assert set((await server.connect_viewer(**other_scope)).participants) == {"viewer"}


@pytest.mark.parametrize(("level", "statuses"), [("metrics", [200, 403, 403]), ("view", [200, 200, 403])])
async def test_admin_level_limits_access(server, capsys, level, statuses):
    assert main(["token", "--ops", level]) == 0
    token = capsys.readouterr().out.strip()
    requests = ("GET /metrics", "GET /v1/admin/rooms", "DELETE /v1/admin/avatar?identity=a")
    assert [(await server.send_request(*route.split(), token)).status_code for route in requests] == statuses


async def test_removal_revokes_earlier_tokens_across_restart(tmp_path):
    async with start_in_process_server(tmp_path) as server:
        host = await server.connect_viewer(room=SPECIAL_CHARACTER_NAME)
        guest = await server.connect_headset(SPECIAL_CHARACTER_NAME, Rig(), room=SPECIAL_CHARACTER_NAME)
        other_scope = await server.connect_viewer(SPECIAL_CHARACTER_NAME)
        (room, _) = (await server.send_admin_request("GET", "/v1/admin/rooms")).json()
        assert (room["room"], [participant["identity"] for participant in room["participants"]]) == (
            SPECIAL_CHARACTER_NAME,
            ["viewer", SPECIAL_CHARACTER_NAME],
        )
        await server.send_admin_request(
            "DELETE", "/v1/admin/participant", room=SPECIAL_CHARACTER_NAME, identity=SPECIAL_CHARACTER_NAME
        )
        with pytest.raises(TokenError, match="removed"):
            await guest.wait_closed()
        await wait_until(lambda: SPECIAL_CHARACTER_NAME not in host.participants)
        assert other_scope.connected
    async with start_in_process_server(tmp_path) as server:
        with pytest.raises(TokenError, match="removed"):
            await Room(server.url, guest.api.token).connect()
        await server.connect_headset(SPECIAL_CHARACTER_NAME, Rig(), room=SPECIAL_CHARACTER_NAME)
        assert (await server.send_request("POST", "/v1/tracking", guest.api.token)).status_code == 401


async def test_operator_rebuilds_then_deletes_avatar(server):
    store = server.node.services.avatars.store
    owner = ScopedName("app", SPECIAL_CHARACTER_NAME)
    await store.save_avatar(owner, AvatarRecord(b"model", compute_content_hash(b"model"), quality="final"))
    await server.send_admin_request("POST", "/v1/admin/avatar/rebuild", issuer="app", identity=SPECIAL_CHARACTER_NAME)
    assert (await store.load_avatar(owner)).rebuild_requested
    await server.send_admin_request("DELETE", "/v1/admin/avatar", issuer="app", identity=SPECIAL_CHARACTER_NAME)
    assert await store.load_avatar(owner) == AvatarRecord(is_deleted=True)
    response = await server.send_request("DELETE", "/v1/admin/avatar", create_admin_token("admin", server.secret))
    assert response.json() == {"code": "bad_input", "message": "identity: Field required"}


@pytest.mark.parametrize("route", ["DELETE participant", "DELETE avatar", "POST avatar/rebuild"])
@pytest.mark.parametrize(
    ("names", "expected_message"),
    [
        ({"issuer": "app", "identity": "mistyped"}, "identity 'mistyped' and issuer 'app'"),
        ({"identity": "wearer"}, "identity 'wearer' and issuer 'egocast' (the default"),
    ],
)
async def test_command_without_match_gives_404(server, route, names, expected_message):
    await server.connect_headset("wearer", Rig(), issuer="app")
    method, path = route.split()
    token = create_admin_token("admin", server.secret)
    response = await server.send_request(method, f"/v1/admin/{path}", token, params={"room": "lobby", **names})
    assert response.status_code == 404
    assert expected_message in response.json()["message"]
    assert not list(server.node.services.settings.data_dir.rglob("*.avatar"))


async def test_removal_of_absent_participant_still_revokes_tokens(server):
    token = server.create_token("absent")
    with pytest.raises(httpx.HTTPStatusError, match="404"):
        await server.send_admin_request("DELETE", "/v1/admin/participant", room="lobby", identity="absent")
    assert (await server.send_request("GET", "/v1/avatar", token)).status_code == 401


async def test_deletion_matches_headset_without_avatar(server):
    await server.connect_headset("wearer", Rig())
    await server.send_admin_request("DELETE", "/v1/admin/avatar", identity="wearer")
    assert (await server.send_request("GET", "/v1/avatar", server.create_token("wearer"))).json()["deleted"]


@pytest.mark.parametrize("change", ["hide", "delete"])
async def test_operator_rebuild_does_not_override_owner_choice(server, change):
    await store_avatar(server.node.services.avatars.store)
    await server.node.services.avatars.apply_change(ScopedName("egocast", "wearer"), change)
    with pytest.raises(httpx.HTTPStatusError, match="400"):
        await server.send_admin_request("POST", "/v1/admin/avatar/rebuild", identity="wearer")


async def test_key_rotation_keeps_connections(server):
    old = server.secret
    new = "n" * 64
    key_path = server.node.services.settings.data_dir / "secret"
    headset = await server.connect_headset("wearer", Rig())
    for keys, statuses in (([old], [200, 401]), ([new, old], [200, 200]), (["short"], [200, 200]), ([new], [401, 200])):
        key_path.write_text("\n".join(keys))
        tokens = [create_access_token(TokenClaims("lobby", "a"), key) for key in (old, new)]
        assert [(await server.send_request("GET", "/v1/avatar", token)).status_code for token in tokens] == statuses
    await assert_pose_follows_head(headset, await server.connect_viewer(), 2)
