"""The geometry and the splits that the hand network is trained and evaluated with."""

import numpy as np
import pytest
import torch

from egocast import InputError
from egocast.expression.hand import group_by_digit
from egocast_training.hands.finger_clips import list_clip_paths, sample_gesture
from egocast_training.hands.task import compute_joint_offsets
from support.hands import make_skeleton


def test_loss_positions_fingertips_as_retargeting_does():
    angles = 0.5 * sample_gesture(np.random.default_rng(0)).angles
    digit_points = group_by_digit(make_skeleton().compute_points(angles, np.zeros(4)))
    offsets = compute_joint_offsets(torch.tensor(angles[None], dtype=torch.float32))[0].numpy()
    assert offsets == pytest.approx(digit_points[:, 1:] - digit_points[:, :1], abs=0.008)


def test_takes_of_one_action_are_in_one_split(tmp_path):
    for name in ("f_claphands_01.bvh.gz", "m_claphands_02.bvh", "f_wave_01.bvh", "m_wave_02.bvh"):
        (tmp_path / name).touch()
    assert [path.name[2:6] for path in list_clip_paths(tmp_path, "val")] == ["clap", "clap"]
    assert [path.name[2:6] for path in list_clip_paths(tmp_path, "train")] == ["wave", "wave"]


def test_directory_without_clips_is_rejected(tmp_path):
    with pytest.raises(InputError, match="no BVH file in the val split"):
        list_clip_paths(tmp_path, "val")
