"""Generating, reading and rotating the key file."""

import secrets
import stat

import pytest

from egocast import InputError
from egocast_server.auth.signing_keys import SigningKeyProvider

RELEASE_KEY = secrets.token_urlsafe(48)
APPENDED_KEY = secrets.token_hex(32)


def test_generated_key_is_persistent_and_unique(tmp_path):
    first, reloaded, other = (SigningKeyProvider(tmp_path / name).get_signing_key() for name in "aab")
    assert first == reloaded
    assert first != other


def test_generated_key_file_is_private(tmp_path):
    SigningKeyProvider(tmp_path / "new")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "new").iterdir()] == [0o600]


def append_line(path, text):
    with path.open("a") as file:
        print(text, file=file)


def test_key_appended_to_generated_file_is_separate(tmp_path):
    provider = SigningKeyProvider(tmp_path)
    generated_key = provider.get_signing_key()
    append_line(tmp_path / "secret", APPENDED_KEY)
    assert provider.get_verification_keys() == [generated_key, APPENDED_KEY]


def test_key_appended_to_release_file_is_separate(tmp_path):
    (tmp_path / "secret").write_text(RELEASE_KEY)
    provider = SigningKeyProvider(tmp_path)
    append_line(tmp_path / "secret", APPENDED_KEY)
    assert provider.get_verification_keys() == [RELEASE_KEY, APPENDED_KEY]


def test_keys_joined_under_release_all_verify(tmp_path):
    append_line(tmp_path / "secret", RELEASE_KEY + APPENDED_KEY)
    assert SigningKeyProvider(tmp_path).get_verification_keys() == [
        RELEASE_KEY,
        APPENDED_KEY,
        RELEASE_KEY + APPENDED_KEY,
    ]


def test_long_hexadecimal_key_is_not_split(tmp_path):
    append_line(tmp_path / "secret", APPENDED_KEY * 2)
    assert SigningKeyProvider(tmp_path).get_verification_keys() == [APPENDED_KEY * 2]


def test_byte_order_mark_and_crlf_are_ignored(tmp_path):
    (tmp_path / "keys").write_text(f"{APPENDED_KEY}\n", "utf-8-sig", newline="\r\n")
    assert SigningKeyProvider(tmp_path, secret_file=tmp_path / "keys").get_signing_key() == APPENDED_KEY


def test_short_secret_is_rejected(tmp_path):
    with pytest.raises(InputError, match="at least 32 characters"):
        SigningKeyProvider(tmp_path, "short")


def test_secret_excludes_secret_file(tmp_path):
    with pytest.raises(InputError, match="not both"):
        SigningKeyProvider(tmp_path, "s" * 64, tmp_path / "keys")
