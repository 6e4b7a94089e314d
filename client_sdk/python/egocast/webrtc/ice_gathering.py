"""A client's ICE candidates. By default, aioice uses every interface but loopback, and waits for the TURN server."""

import asyncio
import socket
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, cast

from aioice import Candidate
from aiortc import RTCIceServer
from aiortc.rtcicetransport import connection_kwargs
from aiortc.sdp import SessionDescription

from egocast.errors import InputError
from egocast.webrtc.peer import Peer


def restrict_ice_candidates(
    peer: Peer, answer_sdp: str, ice_servers: Sequence[Mapping[str, Any]] = (), relay_only: bool = False
) -> None:
    """Use only the first TURN server and the local addresses that route to the answer's candidates.

    The direct paths are checked while the relay is being allocated, so an unresponsive TURN server causes no delay.
    Call this before the offer is applied.
    """
    if relay_only and not ice_servers:
        raise InputError("relay_only needs a server that has a TURN relay")
    host_addresses = [] if relay_only else _find_routed_addresses(answer_sdp)
    relay_settings = connection_kwargs([RTCIceServer(**server) for server in ice_servers])
    connection = cast(Any, peer.ice._connection)
    gather_candidates = connection.get_component_candidates

    async def gather_routed_candidates(component: int, addresses: list[str]) -> list[Candidate]:
        candidates: list[Candidate] = await gather_candidates(component, host_addresses)
        for name, value in relay_settings.items():
            setattr(connection, name, value)
        if not candidates:
            return list(await gather_candidates(component, []))
        if connection.turn_server:
            _add_relay_in_background(connection, lambda: gather_candidates(component, []))
        return candidates

    connection.get_component_candidates = gather_routed_candidates


def _find_routed_addresses(answer_sdp: str) -> list[str]:
    addresses = []
    for candidate in SessionDescription.parse(answer_sdp).media[0].ice_candidates:
        family = socket.AF_INET6 if ":" in candidate.ip else socket.AF_INET
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((candidate.ip, candidate.port))  # This selects a route, and sends nothing.
            local_address, *_ = probe.getsockname()
            addresses.append(local_address)
    return list(dict.fromkeys(addresses))


def _add_relay_in_background(connection: Any, gather_relay: Callable[[], Awaitable[list[Candidate]]]) -> None:
    """Add the relay to the check list when it is allocated, and keep that list open until then."""
    expects_remote_candidates = connection._remote_candidates_expected
    connection._remote_candidates_expected = lambda: True

    async def add_relay() -> None:
        try:
            connection._local_candidates += await gather_relay()
        finally:
            connection._remote_candidates_expected = expects_remote_candidates
        has_started_checks = connection._early_checks_done
        if has_started_checks and not connection._check_list_done:
            for remote_candidate in connection._remote_candidates:
                connection._pair_remote_candidate(remote_candidate)
            connection._check_list_maybe_fail()

    connection._gather_task = asyncio.create_task(add_relay())  # `close` cancels this task.
