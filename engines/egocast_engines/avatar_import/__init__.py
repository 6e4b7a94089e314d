"""Converts a user's VRM or humanoid glTF model to an egocast avatar."""

from egocast_engines.avatar_import.conversion import import_avatar
from egocast_engines.avatar_import.limits import MAX_FILE_BYTES

__all__ = ["MAX_FILE_BYTES", "import_avatar"]
