"""The HTTP requests that a participant's token permits. None of them requires this client to be connected."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

from egocast.body.room_transform import Place
from egocast.client.http_client import HttpClient


def _add_identity_query(path: str, identity: str) -> str:
    return f"{path}?{urlencode({'identity': identity})}"


class RoomApi:
    """The base class of `Room` that moderates the room and manages the token's avatar.

    Each method raises `GrantError` if the token lacks the role that it needs, and `NotFoundError` if `identity` is
    not in the room.
    """

    api: HttpClient

    async def set_place(self, identity: str, place: Place) -> None:
        """Move the origin of the participant `identity` to `place`. Moving another participant needs the host role.

        Raises:
            InputError: `place` is not finite, or is over 500 m from the origin.
        """
        await self.api.send_request("PUT", "place", {"identity": identity, "place": Place.parse_values(place)})

    async def move_to(self, place: Place) -> None:
        """Move the local participant's origin to `place`."""
        await self.api.send_request("PUT", "place", {"place": Place.parse_values(place)})

    async def set_metadata(self, metadata: str, identity: str | None = None) -> None:
        """Replace the metadata of the local participant or, with the host role, of the participant `identity`.

        Raises:
            LimitError: `metadata` is over 1,024 bytes in UTF-8.
        """
        path = "participant/metadata"
        path = path if identity is None else _add_identity_query(path, identity)
        await self.api.send_request("PUT", path, {"metadata": metadata})

    async def mute_participant(self, identity: str) -> None:
        """Mute a participant, who may unmute again. It needs the host role."""
        await self.api.send_request("PUT", _add_identity_query("participant/mute", identity))

    async def remove_participant(self, identity: str) -> None:
        """Disconnect a participant, and revoke their existing tokens for this room. It needs the host role."""
        await self.api.send_request("DELETE", _add_identity_query("participant", identity))

    async def end_room(self) -> None:
        """Disconnect every participant, including the local one. It needs the host role."""
        await self.api.send_request("DELETE", "room")

    async def upload_photo(self, photo: bytes, height_m: float | None = None) -> None:
        """Update this identity's avatar from a photo.

        Args:
            photo: A photo of one person as JPEG, PNG, WebP or HEIC.
            height_m: The height of the subject.

        Raises:
            InputError: The photo is unusable. The message gives the reason.
            LimitError: The photo exceeds one of the server's limits.
        """
        query = "" if height_m is None else f"?height_m={float(height_m)}"
        await self.api.send_request("PUT", f"avatar/photo{query}", content=bytes(photo))

    async def upload_avatar_file(self, file: bytes) -> None:
        """Replace this identity's avatar with a VRM or humanoid GLB `file`. It needs the avatar_upload role.

        Raises:
            InputError: The file cannot be converted. The message gives the reason.
            LimitError: The file exceeds one of the server's limits.
        """
        await self.api.send_request("PUT", "avatar/file", content=bytes(file))

    async def get_avatar_status(self) -> dict[str, Any]:
        """Return the state of this identity's avatar, as `GET /v1/avatar` describes it."""
        return await self._request_json("GET", "avatar")

    async def get_appearance(self) -> dict[str, Any]:
        """Return the complete appearance of this identity's avatar."""
        return await self._request_json("GET", "avatar/appearance")

    async def update_appearance(self, patch: Mapping[str, Any]) -> dict[str, Any]:
        """Edit the appearance, wait until the avatar is rebuilt, and return the new appearance.

        Args:
            patch: A JSON merge patch, such as `{"hair": {"color": "#442200"}}`. None removes an earlier edit.

        Raises:
            InputError: A field or a value is invalid. The message names it.
        """
        return await self._request_json("PATCH", "avatar/appearance", dict(patch))

    async def get_catalog(self) -> dict[str, Any]:
        """Return the appearance's fields and their permitted values."""
        return await self._request_json("GET", "avatar/catalog")

    async def rebuild_avatar(self) -> None:
        """Request a new avatar from the video that this identity sends next. The current avatar remains until then."""
        await self.api.send_request("POST", "avatar/rebuild")

    async def delete_avatar(self) -> None:
        """Delete this identity's stored avatar. `rebuild_avatar` or `upload_photo` requests a new one."""
        await self.api.send_request("DELETE", "avatar")

    async def show_placeholder(self, enabled: bool = True) -> None:
        """Choose whether the participants see the placeholder for this identity, in this session and in later ones."""
        await self.api.send_request("PUT", "avatar/placeholder", {"enabled": enabled})

    async def _request_json(self, method: str, path: str, json: object = None) -> dict[str, Any]:
        response = await self.api.send_request(method, path, json)
        body: dict[str, Any] = response.json()
        return body
