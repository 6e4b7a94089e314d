"""Validation of a recorded avatar, which other clients will load unchanged."""

from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast.errors import InputError
from egocast.protocol.messages import AvatarShape

MAX_PLAYBACK_AVATAR_BYTES = 8 << 20


def inspect_playback_avatar(glb: bytes) -> AvatarShape:
    """Return the avatar's shape, or raise `InputError` unless `glb` is an egocast avatar that refers to no URI."""
    Avatar.from_glb(glb)
    document = Glb.from_bytes(glb).document
    if _contains_uri(document):
        raise InputError("the avatar refers to a URI; it must contain all of its buffers and images")
    return "clothed" if document["extras"].get("shape") == "clothed" else "fitted"


def _contains_uri(document: object) -> bool:
    pending_values = [document]
    while pending_values:
        value = pending_values.pop()
        if isinstance(value, dict):
            if "uri" in value:
                return True
            pending_values.extend(value.values())
        elif isinstance(value, list):
            pending_values.extend(value)
    return False
