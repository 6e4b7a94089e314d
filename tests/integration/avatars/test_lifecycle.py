"""An avatar's lifecycle over real connections, with a fake builder."""

import asyncio

import pytest

from egocast_engines.avatar import get_placeholder_glb
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars.subprocess_runner import BuilderProcess
from egocast_server.storage.records import compute_content_hash
from support.server import create_built_avatar, start_in_process_server
from support.waiting import collect_events, wait_until

OWNER = ScopedName("egocast", "wearer")


class FakeBuilder:
    """A build function that blocks until the test provides its result."""

    def __init__(self):
        self.results = asyncio.Queue()
        self.build_count = 0

    async def __call__(self, build_input):
        return await self.results.get()

    def provide_result(self, quality):
        self.build_count += 1
        built = create_built_avatar(self.build_count, quality)
        self.results.put_nowait(built)
        return built.glb

    async def run_build(self, server, quality):
        avatars = server.node.services.avatars
        avatars.start_build(OWNER, "keyframes")
        glb = self.provide_result(quality)
        await wait_until(lambda: not avatars.is_building(OWNER))
        return glb


@pytest.fixture
def builder():
    return FakeBuilder()


@pytest.fixture
async def server(tmp_path, builder):
    async with start_in_process_server(tmp_path, builder) as handle:
        yield handle


async def wait_for_avatar(viewer, glb):
    await wait_until(
        lambda: (
            (participant := viewer.participants.get("wearer")) and participant.avatar and participant.avatar.glb == glb
        )
    )
    return viewer.participants["wearer"].avatar_quality


async def get_avatar_state(headset):
    return (await headset.api.send_request("GET", "avatar")).json()


async def test_quality_advances_from_placeholder_to_final(server, builder):
    viewer = await server.connect_viewer()
    headset = await server.connect_headset("wearer")
    errors = collect_events(headset.on_error)
    assert await wait_for_avatar(viewer, get_placeholder_glb()) == "placeholder"
    await builder.run_build(server, "fallback")
    assert "cameras show no body" in str((await wait_until(lambda: errors))[0])
    assert (await get_avatar_state(headset))["hash"] is None

    first = await builder.run_build(server, "provisional")
    assert await wait_for_avatar(viewer, first) == await wait_for_avatar(headset, first) == "provisional"
    for quality in ("provisional", "fallback"):
        await builder.run_build(server, quality)
        assert (await get_avatar_state(headset))["hash"] == compute_content_hash(first)

    final = await builder.run_build(server, "final")
    await builder.run_build(server, "final")
    assert await wait_for_avatar(viewer, final) == "final"
    assert viewer.participants["wearer"].avatar_shape == (await get_avatar_state(headset))["shape"] == "fitted"
    assert (await get_avatar_state(headset))["hash"] == compute_content_hash(final)


async def test_first_build_after_join_replaces_provisional_avatar(server, builder):
    await builder.run_build(server, "provisional")
    headset = await server.connect_headset("wearer")
    glb = await builder.run_build(server, "provisional")
    assert (await get_avatar_state(headset))["hash"] == compute_content_hash(glb)


async def test_avatar_and_placeholder_choice_survive_restart(tmp_path, builder):
    async with start_in_process_server(tmp_path, builder) as server:
        glb = await builder.run_build(server, "final")
    async with start_in_process_server(tmp_path) as server:
        headset = await server.connect_headset("wearer", room="another")
        assert await wait_for_avatar(headset, glb) == "final"
        await headset.show_placeholder()
    async with start_in_process_server(tmp_path) as server:
        viewer = await server.connect_viewer()
        headset = await server.connect_headset("wearer")
        assert await wait_for_avatar(viewer, get_placeholder_glb()) == "placeholder"
        hidden = await server.send_request("GET", f"/v1/avatars/{compute_content_hash(glb)}.glb", viewer.api.token)
        assert hidden.status_code == 404
        await headset.show_placeholder(False)
        assert await wait_for_avatar(viewer, glb) == "final"


async def test_rebuild_keeps_avatar_until_build_succeeds(server, builder):
    old = await builder.run_build(server, "final")
    headset = await server.connect_headset("wearer")
    await headset.rebuild_avatar()
    await builder.run_build(server, "fallback")
    assert (await get_avatar_state(headset))["hash"] == compute_content_hash(old)
    assert await wait_for_avatar(headset, await builder.run_build(server, "provisional")) == "provisional"


async def test_delete_applies_to_all_rooms_and_cancels_build(server, builder, tmp_path):
    glb = await builder.run_build(server, "provisional")
    headset = await server.connect_headset("wearer")
    other_room_headset = await server.connect_headset("wearer", room="another")
    await wait_for_avatar(other_room_headset, glb)
    server.node.services.avatars.start_build(OWNER, "keyframes")
    await headset.delete_avatar()
    builder.provide_result("final")
    assert await wait_for_avatar(other_room_headset, get_placeholder_glb()) == "placeholder"
    assert not (await get_avatar_state(headset))["building"]
    assert not any(glb in path.read_bytes() for path in (tmp_path / "avatars").iterdir())


async def test_weights_setting_reaches_builder(tmp_path, monkeypatch):
    received_paths = []

    async def record_model_paths(builder, function, argument):
        received_paths.append(function.keywords["model_paths"])
        return create_built_avatar(1)

    monkeypatch.setattr(BuilderProcess, "call_function", record_model_paths)
    weights_path = tmp_path / "translator.onnx"
    weights_path.touch()
    async with start_in_process_server(tmp_path, build=None, weights=tmp_path) as server:
        server.node.services.avatars.start_build(OWNER, "keyframes")
        await server.send_request("PUT", "/v1/avatar/photo", server.create_token("wearer"), content=b"photo")
    assert [paths.get_path("translator") for paths in received_paths] == [weights_path] * 2


async def test_download_forbids_caching(server, builder):
    glb = await builder.run_build(server, "final")
    response = await server.send_request(
        "GET", f"/v1/avatars/{compute_content_hash(glb)}.glb", server.create_token("wearer")
    )
    assert response.headers["Cache-Control"] == "no-store"


async def test_download_requires_same_room_or_owner(server, builder):
    glb = await builder.run_build(server, "final")
    await server.connect_headset("wearer")
    tokens = {
        None: 401,
        server.create_token("viewer", roles=("viewer",)): 200,
        server.create_token("wearer", room="another", roles=("headset",)): 200,
        server.create_token("sender", roles=("headset",)): 404,
        server.create_token("viewer", room="another"): 404,
        server.create_token("wearer", issuer="another app"): 404,
    }
    for token, status in tokens.items():
        response = await server.send_request("GET", f"/v1/avatars/{compute_content_hash(glb)}.glb", token)
        assert (response.status_code, response.content == glb) == (status, status == 200)


@pytest.mark.parametrize(
    ("method", "path"), [("GET", ""), ("DELETE", ""), ("POST", "/rebuild"), ("PUT", "/placeholder"), ("PUT", "/photo")]
)
async def test_avatar_management_requires_headset_role(server, method, path):
    for token, status in ((None, 401), (server.create_token("wearer", roles=("viewer",)), 403)):
        assert (await server.send_request(method, f"/v1/avatar{path}", token)).status_code == status
