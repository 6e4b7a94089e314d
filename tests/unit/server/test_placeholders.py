"""The memory bound of `PlaceholderCache`."""

from types import SimpleNamespace

from egocast_server.avatars import placeholders
from egocast_server.avatars.placeholders import PlaceholderCache


async def test_only_used_and_newest_placeholders_are_kept(monkeypatch):
    async def build_placeholder(layers, identity):
        return SimpleNamespace(glb=identity.encode())

    monkeypatch.setattr(placeholders, "_MAX_UNUSED_COUNT", 1)
    cache = PlaceholderCache(build_placeholder, b"default", None)
    identities = ["used", "old", "new"]
    for identity in identities:
        await cache.prepare_placeholder(identity)
    cache.discard_unused_placeholders(["used"])
    assert [cache.get_available_placeholder(identity).glb for identity in identities] == [b"used", b"default", b"new"]
