"""The sessions on this node that display an avatar, and what each has last been sent."""

from dataclasses import dataclass, field
from typing import Protocol

from egocast.errors import EgocastError
from egocast_server.auth.scoped_name import ScopedName
from egocast_server.avatars.placeholders import PlaceholderCache
from egocast_server.avatars.policy import is_build_required
from egocast_server.monitoring.status import AvatarState
from egocast_server.storage.records import AvatarRecord


class AvatarSubscriber(Protocol):
    """A connected headset, which displays its owner's avatar and captures keyframes for it."""

    async def apply_avatar(self, avatar: AvatarRecord) -> None:
        """Show `avatar` to the room. Its `betas` are empty for the placeholder."""

    def set_capture_enabled(self, enabled: bool) -> None:
        """Discard the keyframes captured so far, and restart or stop the capture."""

    def report_error(self, error: EgocastError) -> None:
        """Send `error` to the client."""


@dataclass
class _OwnerSessions:
    subscribers: list[AvatarSubscriber] = field(default_factory=list)
    hidden_state: AvatarState | None = None
    is_newly_joined: bool = False


class AvatarSubscriptions:
    """Sends each owner's avatar and capture state to their subscribers."""

    def __init__(self, placeholders: PlaceholderCache) -> None:
        self._placeholders = placeholders
        self._sessions: dict[ScopedName, _OwnerSessions] = {}

    def get_visible_avatar(self, owner: ScopedName, record: AvatarRecord) -> AvatarRecord:
        """Return the avatar that the room sees: `record`, or the owner's placeholder."""
        return self._placeholders.get_available_placeholder(owner.name) if _uses_placeholder(record) else record

    async def add_subscriber(self, owner: ScopedName, subscriber: AvatarSubscriber, record: AvatarRecord) -> None:
        """Apply the owner's stored `record` to `subscriber`, and register it for later changes."""
        await subscriber.apply_avatar(self.get_visible_avatar(owner, record))
        subscriber.set_capture_enabled(is_build_required(record))
        sessions = self._sessions.setdefault(owner, _OwnerSessions())
        sessions.subscribers.append(subscriber)
        sessions.hidden_state = _get_hidden_state(record)
        sessions.is_newly_joined = True

    def remove_subscriber(self, owner: ScopedName, subscriber: AvatarSubscriber) -> None:
        """Unregister `subscriber`, and discard the owner's state if it was the last."""
        subscribers = self._sessions[owner].subscribers
        subscribers.remove(subscriber)
        if not subscribers:
            del self._sessions[owner]

    def list_identities(self) -> list[str]:
        """Return the identity of each owner that has a session on this node."""
        return [owner.name for owner in self._sessions]

    def has_subscriber(self, owner: ScopedName) -> bool:
        """Return whether `owner` has a session on this node."""
        return owner in self._sessions

    def get_hidden_state(self, owner: ScopedName) -> AvatarState | None:
        """Return `hidden` or `deleted` if that is the last state that the owner's subscribers received."""
        return self._get_sessions(owner).hidden_state

    def is_newly_joined(self, owner: ScopedName) -> bool:
        """Return whether a subscriber was added after the last call to `clear_newly_joined`."""
        return self._get_sessions(owner).is_newly_joined

    def clear_newly_joined(self, owner: ScopedName) -> None:
        """Record that a build has been stored since the owner joined."""
        self._get_sessions(owner).is_newly_joined = False

    def set_capture_enabled(self, owner: ScopedName, enabled: bool) -> None:
        """Restart or stop the capture of each of the owner's subscribers."""
        for subscriber in self._list_subscribers(owner):
            subscriber.set_capture_enabled(enabled)

    def report_error(self, owner: ScopedName, error: EgocastError) -> None:
        """Send `error` to each of the owner's subscribers."""
        for subscriber in self._list_subscribers(owner):
            subscriber.report_error(error)

    async def apply_record(self, owner: ScopedName, record: AvatarRecord) -> None:
        """Show `record`, or the placeholder, without changing the capture state."""
        self._get_sessions(owner).hidden_state = _get_hidden_state(record)
        for subscriber in self._list_subscribers(owner):
            await subscriber.apply_avatar(self.get_visible_avatar(owner, record))

    async def publish_record(self, owner: ScopedName, record: AvatarRecord) -> None:
        """Show `record`, and stop the capture if it requires no build."""
        await self.apply_record(owner, record)
        if not is_build_required(record):
            self.set_capture_enabled(owner, False)

    async def refresh_placeholder(self, owner: ScopedName, record: AvatarRecord) -> None:
        """Send the owner's placeholder again, if both the stored `record` and the subscribers' state show it."""
        if _uses_placeholder(record) and self.get_hidden_state(owner) == _get_hidden_state(record):
            await self.apply_record(owner, record)

    def _get_sessions(self, owner: ScopedName) -> _OwnerSessions:
        """Return an empty, unregistered entry for an owner without subscribers."""
        return self._sessions.get(owner, _OwnerSessions())

    def _list_subscribers(self, owner: ScopedName) -> list[AvatarSubscriber]:
        """Return a copy, because a session may unsubscribe while the caller awaits."""
        return list(self._get_sessions(owner).subscribers)


def _uses_placeholder(record: AvatarRecord) -> bool:
    return record.placeholder_chosen or not record.glb


def _get_hidden_state(record: AvatarRecord) -> AvatarState | None:
    if record.is_deleted:
        return "deleted"
    return "hidden" if record.placeholder_chosen else None
