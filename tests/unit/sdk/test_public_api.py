"""Tests of the package's exports, and of the client classes without a server."""

import subprocess
import sys

import numpy as np
import pytest

import egocast
from egocast import DisconnectedError, Headset, InputError, Placement, Room, wrist_from_grip
from egocast.client.events import Signal
from egocast.rotations import convert_matrix_to_quaternion
from support.media import make_head_sample


@pytest.mark.parametrize("name", egocast.__all__)
def test_export_resolves(name):
    assert hasattr(egocast, name)


def test_unknown_name_raises_attribute_error():
    assert not hasattr(egocast, "Nothing")


def test_data_types_load_without_aiortc():
    code = "import sys; from egocast import Pose, Rig, Tracking; sys.exit('aiortc' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(("side", "outward"), [("left", 1), ("right", -1)])
def test_grip_in_t_pose_gives_identity_wrist_orientation(side, outward):
    across_palm = (0, -outward, 0)
    toward_wrist = (-outward, 0, 0)
    toward_little_finger = (0, 0, -1)
    world_from_grip = np.array([across_palm, toward_wrist, toward_little_finger], float).T
    wrist = wrist_from_grip(Placement((outward, 1.4, 0), convert_matrix_to_quaternion(world_from_grip)), side)
    np.testing.assert_allclose(wrist.rotation, np.eye(3), atol=1e-9)
    np.testing.assert_allclose(wrist.position, (0.93 * outward, 1.425, 0), atol=1e-9)


def test_listener_exception_does_not_affect_other_listeners(caplog):
    signal = Signal()
    calls = []
    signal(lambda value: 1 / value)
    signal(calls.append)
    signal.emit(0)
    assert calls == [0]
    assert "ZeroDivisionError" in caplog.text


def test_url_without_scheme_is_rejected():
    with pytest.raises(InputError, match="looks like http"):
        Room("localhost:8470", "token")


def test_misspelled_option_is_rejected():
    with pytest.raises(TypeError, match="unknown options: vocie"):
        Headset("http://127.0.0.1:8470", "token", vocie=True)


def test_send_before_connect_raises_disconnected_error():
    with pytest.raises(DisconnectedError, match="async with"):
        Headset("http://127.0.0.1:8470", "token").send_tracking(make_head_sample(0))
