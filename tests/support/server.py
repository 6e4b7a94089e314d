"""Real servers on loopback, in the test's process or in a child process, and their clients."""

import asyncio
import re
from contextlib import AsyncExitStack, asynccontextmanager

import httpx
import numpy as np

from egocast import Headset, Room
from egocast_engines.avatar import BuiltAvatar, get_placeholder_glb
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.auth.tokens import TokenClaims, create_access_token, create_admin_token
from egocast_server.runner import run_server
from egocast_server.settings import Settings
from egocast_server.storage.records import AvatarRecord, compute_content_hash
from support.media import SMALL_RIG
from support.processes import EGOCAST_COMMAND, read_line_containing, start_process
from support.waiting import CLIENT_TIMEOUT_OPTIONS, DEFAULT_TIMEOUT_S

SSL_CONTEXT = httpx.create_ssl_context()  # Created once, because loading the CA bundle is slow.
SECRET = "a key for tests " * 4
SPECIAL_CHARACTER_NAME = '<b>"x"</b>/../*.>\n{a="b"} 1'


class ServerHandle:
    """A running server. The clients that it creates are closed with it."""

    def __init__(self, url, node, stack, child=None):
        self.url = url
        self.node = node
        self.stack = stack
        self.child = child

    @property
    def secret(self):
        return self.node.keys.get_signing_key() if self.node else SECRET

    @property
    def port(self):
        return int(self.url.rpartition(":")[2])

    async def send_admin_request(self, method, path, **params):
        response = await self.send_request(method, path, create_admin_token("admin", self.secret), params=params)
        return response.raise_for_status()

    def create_token(self, identity, room="lobby", **claims):
        return create_access_token(TokenClaims(room, identity, **claims), self.secret)

    async def connect_viewer(self, identity="viewer", **claims):
        return await self.stack.enter_async_context(
            Room(self.url, self.create_token(identity, **claims), **CLIENT_TIMEOUT_OPTIONS)
        )

    async def connect_headset(self, identity, rig=SMALL_RIG, watch=True, **claims):
        headset = Headset(self.url, self.create_token(identity, **claims), rig, watch=watch, **CLIENT_TIMEOUT_OPTIONS)
        return await self.stack.enter_async_context(headset)

    async def connect_client(self, client_class, identity, *arguments, **options):
        """Connect a `Room` or a `Headset` with the given constructor arguments."""
        client = client_class(
            self.url, self.create_token(identity), *arguments, **{**CLIENT_TIMEOUT_OPTIONS, **options}
        )
        return await self.stack.enter_async_context(client)

    async def send_request(self, method, path, token=None, headers=(), **options):
        headers = dict(headers) | ({"Authorization": f"Bearer {token}"} if token else {})
        async with httpx.AsyncClient(timeout=DEFAULT_TIMEOUT_S, verify=SSL_CONTEXT) as client:
            return await client.request(method, self.url + path, headers=headers, **options)


def create_built_avatar(serial, quality="final", **fields):
    """Return a build result whose GLB is valid, and differs from the placeholder and from each other `serial`."""
    glb = get_placeholder_glb()[:-1] + bytes([serial])
    return BuiltAvatar(glb, np.zeros(10), quality, ("back",), **fields)


async def build_forever(build_input):
    await asyncio.Event().wait()


async def build_default_placeholder(layers, identity):
    return BuiltAvatar(get_placeholder_glb(), np.zeros(10), "fallback", ())


@asynccontextmanager
async def start_in_process_server(data_dir, build=build_forever, builds_placeholders=False, **settings):
    """Run a server in this process, by default with its worker. It builds no avatars or placeholders, which is slow."""
    defaults = {"port": 0, "data_dir": data_dir, "workers": 0, "max_headsets": 8, "heartbeat_timeout_s": 60}
    settings = Settings(**defaults | settings)
    build_function = build and (lambda build_input, identity: build(build_input))
    async with run_server(settings, build_function) as (url, node), AsyncExitStack() as stack:
        if not builds_placeholders:
            node.services.avatars.placeholders.build_function = build_default_placeholder
        yield ServerHandle(url, node, stack)


@asynccontextmanager
async def start_server_process(*options, wrapper=(), **process_options):
    """Run `egocast serve` in a child process, which is the handle's `child`."""
    defaults = ("--port", 0, "--secret", SECRET, "--max-headsets", 8, "--heartbeat-timeout-s", DEFAULT_TIMEOUT_S)
    command = (*wrapper, *EGOCAST_COMMAND, "serve", *defaults, *options)
    async with start_process(*command, **process_options) as child, AsyncExitStack() as stack:
        yield ServerHandle(re.search(r"http\S+", await read_line_containing(child, "is ready"))[0], None, stack, child)


async def store_avatar(store, identity="wearer"):
    """Store a final avatar that differs from the placeholder, and return its GLB."""
    glb = create_built_avatar(1).glb
    await store.save_avatar(
        ScopedName("egocast", identity), AvatarRecord(glb, compute_content_hash(glb), (0.0,) * 10, "final")
    )
    return glb
