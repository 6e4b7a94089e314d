"""The server's settings, from arguments, environment variables and files."""

import pytest

from egocast import InputError
from egocast_cli.main import main
from egocast_server.settings import Settings

SECRET = "s" * 64


@pytest.mark.parametrize(
    ("name", "value"),
    [("port", 70000), ("max_fps", 0), ("advertise", "a.name"), ("drain_s", "nan"), ("log_format", "xml")],
)
def test_invalid_value_error_names_setting(name, value):
    with pytest.raises(InputError, match=name):
        Settings(**{name: value})


def test_default_host_is_loopback():
    assert Settings().host == "127.0.0.1"


def test_repr_omits_secret():
    assert SECRET not in repr(Settings(secret=SECRET))


def test_argument_overrides_environment(monkeypatch):
    monkeypatch.setenv("EGOCAST_MAX_FPS", "30")
    assert Settings().max_fps == 30
    assert Settings(max_fps=60).max_fps == 60


def test_empty_variable_counts_as_unset(monkeypatch):
    monkeypatch.setenv("EGOCAST_PORT", "")
    assert Settings().port == 8470


def test_nats_url_is_read_from_file(tmp_path, monkeypatch):
    (tmp_path / "url").write_text("nats://127.0.0.1:4222\n")
    monkeypatch.setenv("EGOCAST_NATS_URL_FILE", str(tmp_path / "url"))
    assert Settings(secret=SECRET).nats_urls == ["nats://127.0.0.1:4222"]


def test_invalid_nats_url_is_reported_without_quoting_it(capsys):
    assert main(["serve", "--nats-url", "not-a-url-with-a-password"]) == 1
    error_output = capsys.readouterr().err
    assert "nats_url must look like" in error_output
    assert "with-a-password" not in error_output
