"""The keyword options that `Room` and `Headset` share."""

import time
from collections.abc import Callable
from typing import TypedDict


class RoomOptions(TypedDict, total=False):
    """The keyword arguments of `Room` and `Headset`.

    Attributes:
        voice: Send and receive audio. The default is False.
        recording: Declare to all participants that this client records them. The default is False.
        recording_audio: Declare to all participants that this client records them and their voices.
        expression: Receive the participants' hands, face and gaze. The default is False.
        body: For a `Room`, take a seat and show this identity's avatar without tracking. The default is False.
        name: The display name, if the token has none.
        metadata: The initial text of `Participant.metadata`, of at most 1,024 bytes.
        download_avatars: Download each participant's avatar into `Participant.avatar`. The default is True.
        reconnect: Reconnect after a lost connection. The default is True.
        relay_only: Send media only through the server's TURN relay. The default is False.
        clock: A monotonic clock in seconds, for every time that the room accepts or returns. The default is
            `time.monotonic`.
        timeout_s: The timeout for connecting to the server's media port. The default is 10.
        silence_s: The connection is lost after this long without a packet. The default is 3.5, and the minimum is 2.
    """

    voice: bool
    recording: bool
    recording_audio: bool
    expression: bool
    body: bool
    name: str
    metadata: str
    download_avatars: bool
    reconnect: bool
    relay_only: bool
    clock: Callable[[], float]
    timeout_s: float
    silence_s: float


_DEFAULT_OPTIONS = RoomOptions(
    voice=False,
    recording=False,
    recording_audio=False,
    expression=False,
    body=False,
    name="",
    metadata="",
    download_avatars=True,
    reconnect=True,
    relay_only=False,
    clock=time.monotonic,
    timeout_s=10.0,
    silence_s=3.5,
)


def apply_default_options(options: RoomOptions) -> RoomOptions:
    """Return `options` with a value for every key, or raise `TypeError` for an unknown key."""
    if unknown_keys := options.keys() - _DEFAULT_OPTIONS.keys():
        raise TypeError(f"unknown options: {', '.join(sorted(unknown_keys))}")
    return _DEFAULT_OPTIONS | options
