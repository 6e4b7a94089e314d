"""Fixtures for every test. This file imports nothing of the server, since the SDK's tests also run without it."""

import os

import pytest


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch, tmp_path):
    """Keep every test away from the user's own settings, signing key and avatars."""
    for name in [name for name in os.environ if name.startswith("EGOCAST_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("EGOCAST_DATA_DIR", str(tmp_path / "data"))
