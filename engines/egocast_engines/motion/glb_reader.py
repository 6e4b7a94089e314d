"""Reads the avatar file that a motion animates."""

from pathlib import Path

import numpy as np

from egocast.body.avatar import Avatar
from egocast.errors import InputError
from egocast_engines.body_model import SHAPE_COUNT

_MAX_AVATAR_BYTES = 256 * 2**20


def read_avatar(path: Path) -> Avatar:
    """Load an egocast avatar. Raises `InputError`, naming `path`, if the file is invalid or over 256 MiB."""
    if path.stat().st_size > _MAX_AVATAR_BYTES:
        raise InputError(f"{path} is over the limit of {_MAX_AVATAR_BYTES // 2**20} MiB for an avatar")
    try:
        avatar = Avatar.from_glb(path.read_bytes())
    except (InputError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if avatar.betas.shape != (SHAPE_COUNT,) or not np.isfinite(avatar.betas).all():
        raise InputError(f"{path}: `extras.betas` must contain {SHAPE_COUNT} finite numbers")
    return avatar
