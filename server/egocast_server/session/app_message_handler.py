"""Forwards a client's application messages to its room."""

import time

from egocast.protocol.messages import Message, validate_app_message
from egocast_server.media.connection import Connection
from egocast_server.media.rate_limiter import RateLimiter
from egocast_server.rooms.bus import AppMessage
from egocast_server.rooms.registry import RoomMembership

MAX_APP_MESSAGES_PER_S = 20


class AppMessageHandler:
    """Handles the `app` control message. The constructor registers it with `connection`, which then owns it."""

    def __init__(self, membership: RoomMembership, connection: Connection) -> None:
        self._membership = membership
        self._rate_limiter = RateLimiter(MAX_APP_MESSAGES_PER_S, "app messages")
        connection.message_handlers["app"] = self._handle_app_message

    def _handle_app_message(self, message: Message) -> None:
        recipient = message.get("to")
        validate_app_message(message.get("data"), recipient)
        self._rate_limiter.acquire_permit(time.monotonic())
        app_message = AppMessage(self._membership.member.id, message["data"], recipient)
        self._membership.bus.publish_message(self._membership.room, app_message)
