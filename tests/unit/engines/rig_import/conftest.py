"""Fixtures that run `egocast rig import`."""

import pytest

from egocast.devices.rig import Rig
from egocast_cli.main import main


@pytest.fixture
def write_file(tmp_path):
    def write(content, name="calibration"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return str(path)

    return write


@pytest.fixture
def import_rig(tmp_path):
    """Run `egocast rig import`, and return the rig that it wrote."""

    def run(*options):
        assert main(["rig", "import", *map(str, options), "-o", str(tmp_path / "rig.json")]) == 0
        return Rig.load(tmp_path / "rig.json")

    return run


@pytest.fixture
def get_import_error(tmp_path, capsys):
    """Run `egocast rig import`, check that it fails without writing a rig, and return its message."""

    def run(*options):
        assert main(["rig", "import", *map(str, options), "-o", str(tmp_path / "rig.json")]) == 1
        assert not (tmp_path / "rig.json").exists()
        return capsys.readouterr().err

    return run
