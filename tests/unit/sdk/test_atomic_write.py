"""Tests of the atomic file writer."""

import os
import stat

import pytest

from egocast import InputError
from egocast.atomic_write import write_atomically


def write_text(path, text, **options):
    with write_atomically(path, **options) as temporary_path:
        temporary_path.write_text(text)


@pytest.fixture
def existing_path(tmp_path):
    path = tmp_path / "output.txt"
    path.write_text("old")
    path.chmod(0o640)
    return path


def test_write_creates_parent_directories(tmp_path):
    write_text(tmp_path / "a/b/output.txt", "new")
    assert (tmp_path / "a/b/output.txt").read_text() == "new"


def test_failed_block_leaves_only_the_old_file(existing_path):
    with pytest.raises(RuntimeError), write_atomically(existing_path) as temporary_path:
        temporary_path.write_text("partial")
        raise RuntimeError
    assert existing_path.read_text() == "old"
    assert list(existing_path.parent.iterdir()) == [existing_path]


@pytest.mark.parametrize(("mode", "expected_mode"), [(None, 0o640), (0o600, 0o600)])
def test_write_keeps_existing_mode_unless_one_is_given(existing_path, mode, expected_mode):
    write_text(existing_path, "new", mode=mode)
    assert stat.S_IMODE(existing_path.stat().st_mode) == expected_mode


def test_write_to_symlink_replaces_its_target(existing_path, tmp_path):
    link_path = tmp_path / "link.txt"
    link_path.symlink_to(existing_path.name)
    write_text(link_path, "new")
    assert link_path.is_symlink()
    assert existing_path.read_text() == "new"


@pytest.mark.parametrize(
    ("create_node", "expected_message"),
    [
        (os.mkdir, "is a directory"),
        (os.mkfifo, "not a regular file"),
        (lambda path: path.symlink_to(path), "not a regular file"),
    ],
)
def test_write_to_special_file_is_rejected(tmp_path, create_node, expected_message):
    create_node(tmp_path / "node")
    with pytest.raises(InputError, match=expected_message):
        write_text(tmp_path / "node", "new")
