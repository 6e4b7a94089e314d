"""The skin weights of an imported model's eyes."""

from types import SimpleNamespace

import numpy as np
import pytest

from egocast.body.skeleton import HEAD
from egocast_engines.avatar.character.rig import EYE_JOINTS, RIG_JOINT_COUNT
from egocast_engines.avatar_import.iris_travel import limit_iris_travel


@pytest.mark.parametrize(("depths_m", "expected"), [((0, 0.012), 1), ((0.03, 0.04), 0.3)], ids=["eyeball", "disc"])
def test_only_a_disc_on_a_deep_pivot_rotates_less(depths_m, expected):
    weights = np.eye(RIG_JOINT_COUNT)[[EYE_JOINTS[0]] * 2]
    mesh = SimpleNamespace(vertices=np.outer(depths_m, (0, 0, 1)), weights=weights)
    limit_iris_travel(mesh, np.zeros((RIG_JOINT_COUNT, 3)))
    assert weights[0, [EYE_JOINTS[0], HEAD]] == pytest.approx([expected, 1 - expected])
