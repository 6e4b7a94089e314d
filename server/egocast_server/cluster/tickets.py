"""Single-use tickets, which links carry in place of a token so that the browser's history holds no credential."""

import re
import secrets
import time
from typing import NamedTuple

from egocast.errors import TokenError
from egocast_server.cluster.requests import RedeemTicket
from egocast_server.cluster.rpc import ClusterRpc, NoRespondersError
from egocast_server.errors import CapacityError

MAX_LIFETIME_S = 3600
MAX_TICKETS = 10_000
MAX_TICKETS_PER_TOKEN = 16
_TICKET_PATTERN = re.compile(r"(?P<node_id>[0-9a-f]{12})\.[0-9a-f]{48}")
_INVALID_TICKET_MESSAGE = "this link has been used, has expired, or predates a server restart; request a new one"


class _TicketEntry(NamedTuple):
    token: str
    expiry_s: float


class TicketService:
    """A ticket names the node that issued it. Only that node holds it, in memory, so it is redeemed at most once."""

    def __init__(self, rpc: ClusterRpc) -> None:
        self._rpc = rpc
        self._entries: dict[str, _TicketEntry] = {}
        rpc.register_handler(RedeemTicket, self._handle_redeem_request)

    def create_ticket(self, token: str, token_expiry_s: float) -> tuple[str, float]:
        """Return a ticket for the verified `token`, and its lifetime in seconds.

        Args:
            token: If it already has `MAX_TICKETS_PER_TOKEN` tickets, the oldest becomes invalid.
            token_expiry_s: The Unix time at which `token` expires, and the ticket with it.
        """
        now_s = time.time()
        self._entries = {ticket: entry for ticket, entry in self._entries.items() if entry.expiry_s > now_s}
        earlier_tickets = [ticket for ticket, entry in self._entries.items() if entry.token == token]
        if len(earlier_tickets) >= MAX_TICKETS_PER_TOKEN:
            del self._entries[earlier_tickets[0]]
        if len(self._entries) >= MAX_TICKETS:
            raise CapacityError(f"too many tickets are unredeemed; the limit is {MAX_TICKETS}")
        ticket = f"{self._rpc.node_id}.{secrets.token_hex(24)}"
        lifetime_s = min(token_expiry_s - now_s, MAX_LIFETIME_S)
        self._entries[ticket] = _TicketEntry(token, now_s + lifetime_s)
        return ticket, lifetime_s

    async def redeem_ticket(self, ticket: str) -> str:
        """Invalidate a ticket from any node and return its token, or raise `TokenError`."""
        match = _TICKET_PATTERN.fullmatch(ticket)
        if match is None:
            raise TokenError("the ticket is malformed; check that the link is complete")
        if match["node_id"] == self._rpc.node_id:
            return await self._rpc.call_local_node(RedeemTicket(ticket))
        try:
            return await self._rpc.call_node(match["node_id"], RedeemTicket(ticket))
        except NoRespondersError:
            raise TokenError(_INVALID_TICKET_MESSAGE) from None

    async def _handle_redeem_request(self, request: RedeemTicket) -> str:
        entry = self._entries.pop(request.ticket, None)
        if entry is None or entry.expiry_s <= time.time():
            raise TokenError(_INVALID_TICKET_MESSAGE)
        return entry.token
