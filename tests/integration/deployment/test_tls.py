"""A node that serves HTTPS itself."""

import sys

import pytest

from egocast import DisconnectedError, InputError, Rig
from support.assertions import assert_pose_follows_head
from support.paths import REPOSITORY_ROOT
from support.processes import run_checked, run_command
from support.server import start_in_process_server


@pytest.fixture
async def tls_settings(tmp_path):
    """The settings of a self-signed certificate for 127.0.0.1."""
    settings = {"tls_cert": str(tmp_path / "cert.pem"), "tls_key": str(tmp_path / "key.pem")}
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1"
    await run_checked(*command.split(), "-out", settings["tls_cert"], "-keyout", settings["tls_key"])
    return settings


async def test_certificate_without_key_is_refused(tmp_path, tls_settings):
    with pytest.raises(InputError, match="PEM"):
        await start_in_process_server(tmp_path, tls_cert=tls_settings["tls_cert"]).__aenter__()


async def test_client_connects_only_after_trusting_certificate(tmp_path, tls_settings, monkeypatch):
    async with start_in_process_server(tmp_path, **tls_settings) as server:
        assert server.url.startswith("https://")
        with pytest.raises(DisconnectedError, match="certificate"):
            await server.connect_viewer()
        monkeypatch.setenv("SSL_CERT_FILE", tls_settings["tls_cert"])
        await assert_pose_follows_head(await server.connect_headset("wearer", Rig()), await server.connect_viewer(), 2)


async def test_health_check_passes_only_while_node_runs(tmp_path, tls_settings):
    command = (sys.executable, REPOSITORY_ROOT / "docker/healthcheck.py")
    async with start_in_process_server(tmp_path, **tls_settings) as server:
        environment = {"EGOCAST_TLS_CERT": tls_settings["tls_cert"], "EGOCAST_PORT": server.url.rpartition(":")[2]}
        await run_checked(*command, env=environment)
    status, _, _ = await run_command(*command, env=environment)
    assert status == 1
