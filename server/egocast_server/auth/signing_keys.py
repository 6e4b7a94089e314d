"""The keys that sign and verify tokens. An operator may rotate them while the server runs."""

import logging
import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from egocast.errors import InputError
from egocast_server.defaults import MIN_SECRET_CHARACTERS

_GENERATED_KEY_BYTES = 48
# Release 0.1.0 wrote its generated key, of 64 URL-safe characters, with no newline. `openssl rand >> secret` then put a
# second key on the same line. A line that is all hexadecimal is one long key.
_JOINED_KEYS_PATTERN = re.compile(r"(?![0-9a-f]{64})([A-Za-z0-9_-]{64})([0-9a-f]{32,}|[A-Za-z0-9+/]{32,}=+)")
_log = logging.getLogger(__name__)


class SigningKeyProvider:
    """Provides `secret`, the keys in `secret_file`, or else those in `data_directory`/secret, which it generates.

    Raises:
        InputError: Both `secret` and `secret_file` are set, or a key is too short.
    """

    def __init__(self, data_directory: Path, secret: str | None = None, secret_file: Path | None = None) -> None:
        if secret and secret_file:
            raise InputError("set secret or secret_file, not both")
        if secret and len(secret) < MIN_SECRET_CHARACTERS:
            raise InputError(f"secret must have at least {MIN_SECRET_CHARACTERS} characters")
        self._path: Path | None = None
        self._last_error_message = ""
        if secret:
            self._keys = [secret]
        else:
            self._path = secret_file or _ensure_key_file(data_directory)
            self._keys = _read_key_file(self._path)

    def get_signing_key(self) -> str:
        """Return the key for new tokens."""
        return self.get_verification_keys()[0]

    def get_verification_keys(self) -> list[str]:
        """Reread the key file and return its keys. If it has become unusable, return the previous keys."""
        if self._path:
            try:
                self._keys = _read_key_file(self._path)
                self._last_error_message = ""
            except (InputError, OSError) as error:
                if str(error) != self._last_error_message:
                    _log.error("keeping the previous keys: %s", error, extra={"event": "keys_unusable"})
                self._last_error_message = str(error)
        return self._keys


def _ensure_key_file(data_directory: Path) -> Path:
    """Return the path of the generated key file, and create it with mode 0600 if it is missing."""
    path = data_directory / "secret"
    if not path.exists():
        data_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=data_directory) as file:
            file.write(secrets.token_urlsafe(_GENERATED_KEY_BYTES) + "\n")
            file.flush()
            os.fsync(file.fileno())
            # Unlike a rename, a link never replaces the key that a concurrent process has just generated.
            with suppress(FileExistsError):
                os.link(file.name, path)
    elif not path.read_bytes().endswith(b"\n"):
        # The file may be read-only. A key that is later appended to its last line is then split off when read.
        with suppress(OSError), path.open("ab") as key_file:
            key_file.write(b"\n")
    return path


def _read_key_file(path: Path) -> list[str]:
    lines = path.read_text("utf-8-sig", errors="replace").splitlines()
    keys = [key for line in lines if line.strip() for key in _split_joined_keys(line.strip())]
    if not keys or min(map(len, keys)) < MIN_SECRET_CHARACTERS:
        raise InputError(f"{path} must hold one key per line, each of at least {MIN_SECRET_CHARACTERS} characters")
    return keys


def _split_joined_keys(line: str) -> list[str]:
    """Return the keys on `line`. A joined line is also a key itself, because release 0.1.0 signed tokens with it."""
    match = _JOINED_KEYS_PATTERN.fullmatch(line)
    return [*match.groups(), line] if match else [line]
