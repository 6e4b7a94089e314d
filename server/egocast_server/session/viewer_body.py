"""The avatar of a viewer who has joined with a body. Receivers animate it, so the server sends no poses for it."""

from dataclasses import dataclass

from egocast.errors import EgocastError
from egocast_server.rooms.registry import RoomMembership
from egocast_server.storage.records import AvatarRecord


@dataclass(frozen=True, eq=False)
class ViewerBody:
    """An `AvatarSubscriber` without cameras, which keeps the roster entry equal to the owner's avatar."""

    membership: RoomMembership

    async def apply_avatar(self, avatar: AvatarRecord) -> None:
        """Publish `avatar` in the roster."""
        membership = self.membership
        await membership.bus.update_member(membership.room, membership.member.id, avatar.get_roster_fields())

    def set_capture_enabled(self, enabled: bool) -> None:
        """Do nothing, because a viewer sends no video."""

    def report_error(self, error: EgocastError) -> None:
        """Do nothing, because the error concerns the video of another session."""
