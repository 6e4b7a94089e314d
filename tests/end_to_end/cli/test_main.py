"""Behavior that all commands share."""

import subprocess
import sys
from importlib.metadata import version

import pytest

from egocast_cli.main import COMMANDS, main

OUTPUT_COMMANDS = ["record", "track", "avatar", "export", "rig import", "rig check", "dataset", "train"]
THREAD_LIMITED_COMMANDS = ["demo", "serve", "push", "record", "play", "relay", "track", "avatar", "export", "bench"]
PRINT_MODULES_SCRIPT = """
import sys
from importlib import import_module
for command in sys.argv[1:]:
    import_module(f"egocast_cli.commands.{command}")
print(*sys.modules)
"""


def capture_output(capsys, *arguments):
    with pytest.raises(SystemExit) as exit_info:
        main(arguments)
    assert exit_info.value.code == 0
    return capsys.readouterr().out


@pytest.mark.parametrize("command", COMMANDS)
def test_help_prints_usage(command, capsys):
    assert f"usage: egocast {command}" in capture_output(capsys, command, "--help")


def test_version_prints_installed_version(capsys):
    assert capture_output(capsys, "--version") == version("egocast") + "\n"


@pytest.mark.parametrize("command", OUTPUT_COMMANDS)
def test_output_option_has_both_long_spellings(command, capsys):
    assert "-o, --out, --output" in capture_output(capsys, *command.split(), "--help")


def test_command_modules_do_not_import_numpy_before_thread_limits_apply():
    command = [sys.executable, "-c", PRINT_MODULES_SCRIPT, *THREAD_LIMITED_COMMANDS]
    modules = subprocess.check_output(command, text=True).split()
    assert "egocast_cli.commands.track" in modules
    assert "numpy" not in modules


@pytest.mark.parametrize("value", ["0", "-1", "1.5", "many"])
def test_invalid_count_names_expected_value(value, capsys):
    with pytest.raises(SystemExit):
        main(["bench", "--headsets", value])
    assert f"must be an integer above 0, not {value!r}" in capsys.readouterr().err
