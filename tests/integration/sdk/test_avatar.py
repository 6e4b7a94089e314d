"""Tests of the SDK's avatar reader, on a file that the engines write."""

import numpy as np
import pytest

from egocast import JOINT_NAMES, Avatar, InputError, Member, Participant, Pose
from egocast_engines.avatar import get_placeholder_glb


@pytest.fixture(scope="module")
def avatar():
    return Avatar.from_glb(get_placeholder_glb())


def test_avatar_has_texture_and_indexes_every_vertex(avatar):
    assert avatar.texture_jpeg.startswith(b"\xff\xd8")
    assert avatar.triangles.max() == len(avatar.vertices) - 1


def test_vertices_at_applies_pelvis_transform(avatar):
    participant = Participant(Member(1, "a", "A", "headset"))
    participant.avatar = avatar
    rotvecs = np.zeros((24, 3))
    rotvecs[0] = (0, np.pi, 0)
    participant.poses.add_pose(Pose(0.0, np.array([2.0, 1, 0]), rotvecs), 0.0)
    expected = (avatar.vertices - avatar.rest_joints[0]) * (-1, 1, -1) + (2, 1, 0)
    np.testing.assert_allclose(participant.vertices_at(1), expected, atol=1e-4)


def test_posed_wrist_lies_inside_posed_mesh(avatar):
    t_pose = Pose(0.0, np.array([0.0, 1, 0]), np.zeros((24, 3)))
    left_wrist = avatar.compute_posed_joints(t_pose)[JOINT_NAMES.index("left_wrist")]
    assert left_wrist[0] > 0.5
    assert np.linalg.norm(avatar.compute_posed_vertices(t_pose) - left_wrist, axis=1).min() < 0.05


@pytest.mark.parametrize("length", [0, 30, -100])
def test_truncated_avatar_is_rejected(length):
    with pytest.raises(InputError, match="not an egocast avatar"):
        Avatar.from_glb(get_placeholder_glb()[:length])
