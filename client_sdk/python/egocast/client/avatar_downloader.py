"""Downloading and verification of the avatars that the roster announces."""

import asyncio
import hashlib
from collections.abc import Callable
from typing import NamedTuple

from egocast.body.avatar import Avatar
from egocast.client.http_client import HttpClient
from egocast.client.participant import Participant
from egocast.errors import DisconnectedError, EgocastError, FullError, InputError, NotFoundError
from egocast.protocol.messages import Member

_INITIAL_RETRY_DELAY_S = 1.0
_MAX_RETRY_DELAY_S = 15.0
_TOKEN_POLL_INTERVAL_S = 0.25
# `NotFoundError` means that the avatar has just been replaced, and the roster update is in transit.
_TRANSIENT_ERRORS = (DisconnectedError, FullError, NotFoundError)


class _Download(NamedTuple):
    avatar_hash: str
    task: asyncio.Task[None]


class AvatarDownloader:
    """Keeps each participant's `avatar` equal to the one in their roster entry.

    A failed download is retried until it succeeds. Meanwhile the participant has no avatar, because the previous one
    may have been deleted or hidden by its owner.
    """

    def __init__(
        self,
        http_client: HttpClient,
        on_avatar: Callable[[Participant], None],
        on_error: Callable[[EgocastError], None],
    ) -> None:
        """Create a downloader that calls `on_avatar` after each change of a participant's `avatar`."""
        self._http_client = http_client
        self._on_avatar = on_avatar
        self._on_error = on_error
        self._downloads: dict[Participant, _Download] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._is_closed = False

    def update_avatar(self, participant: Participant) -> None:
        """Start the download that the participant's roster entry requires, and cancel an obsolete one."""
        expected_hash = participant.member.avatar_hash
        download = self._downloads.get(participant)
        if self._is_closed or (download and download.avatar_hash == expected_hash and not download.task.done()):
            return
        self.cancel_download(participant)
        if expected_hash and expected_hash != participant.avatar_hash:
            task = asyncio.create_task(self._download_with_retries(participant))
            self._downloads[participant] = _Download(expected_hash, task)
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def cancel_download(self, participant: Participant) -> None:
        """Cancel the participant's download, if there is one."""
        if download := self._downloads.pop(participant, None):
            download.task.cancel()

    async def close(self) -> None:
        """Cancel all downloads, and start no more."""
        self._is_closed = True
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _download_with_retries(self, participant: Participant) -> None:
        retry_delay_s = _INITIAL_RETRY_DELAY_S
        has_reported_error = False
        while True:
            token_assignment_count = self._http_client.token_provider.assignment_count
            try:
                avatar = await self._download_avatar(participant.member)
            except EgocastError as error:
                if participant.avatar:
                    self._set_avatar(participant, None)
                if not has_reported_error and not isinstance(error, _TRANSIENT_ERRORS):
                    has_reported_error = True
                    self._on_error(error)
            else:
                self._set_avatar(participant, avatar)
                return
            await self._wait_before_retry(retry_delay_s, token_assignment_count)
            retry_delay_s = min(2 * retry_delay_s, _MAX_RETRY_DELAY_S)

    async def _wait_before_retry(self, delay_s: float, token_assignment_count: int) -> None:
        """Sleep for `delay_s`, or until a token is assigned. It polls, because any thread may assign one."""
        for _ in range(round(delay_s / _TOKEN_POLL_INTERVAL_S)):
            await asyncio.sleep(_TOKEN_POLL_INTERVAL_S)
            if self._http_client.token_provider.assignment_count != token_assignment_count:
                return

    async def _download_avatar(self, member: Member) -> Avatar:
        response = await self._http_client.send_request("GET", f"avatars/{member.avatar_hash}.glb")
        if hashlib.sha256(response.content).hexdigest() != member.avatar_hash:
            raise InputError(f"the avatar of {member.identity!r} does not match its hash")
        return await asyncio.to_thread(Avatar.from_glb, response.content)

    def _set_avatar(self, participant: Participant, avatar: Avatar | None) -> None:
        member = participant.member
        participant.avatar = avatar
        participant.avatar_hash = member.avatar_hash if avatar else None
        participant.avatar_quality = member.avatar_quality if avatar else None
        participant.avatar_shape = member.avatar_shape if avatar else None
        self._on_avatar(participant)
