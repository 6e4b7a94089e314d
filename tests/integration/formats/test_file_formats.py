"""Rig, motion and network files keep the keys of release 0.1.0."""

import json

import numpy as np
import onnx
import pytest

from egocast import Rig
from egocast_engines.body_model import ASSETS_DIRECTORY
from egocast_training.export.onnx_export import FP16_WEIGHT_SUFFIX
from egocast_training.models.keypoint_detector import KeypointDetector
from support.golden_files import BETAS, GOLDEN_DIRECTORY, RIG, read_golden
from support.motion_files import load_motion, save_motion

ONNX_NAMES = json.loads(read_golden("onnx_names.json"))
ADDED_INPUTS = {"avatar/texturer.onnx": ["color_candidates"], "avatar/displacer.onnx": ["region_stats"]}
"""The builder passes these only to a file that declares them."""


def test_rig_json_loads():
    assert Rig.load(GOLDEN_DIRECTORY / "rig.json") == RIG


def test_serialized_rig_equals_release_file():
    assert json.loads(json.dumps(RIG.to_dict())) == json.loads(read_golden("rig.json"))


def test_motion_npz_loads():
    motion = load_motion(GOLDEN_DIRECTORY / "motion.npz")
    assert (motion.times_s.tolist(), motion.confidence.tolist()) == ([0, 0.04, 0.12], [1, 0.5, 0.25])
    assert (tuple(motion.betas), motion.fps) == (BETAS, 25)
    np.testing.assert_allclose(motion.pelvis, np.arange(9).reshape(3, 3) / 8, atol=1e-6)
    np.testing.assert_array_equal(motion.rotvecs, np.arange(216).reshape(3, 24, 3) / 512)


def test_saved_motion_equals_release_file(tmp_path):
    save_motion(tmp_path / "motion.npz", load_motion(GOLDEN_DIRECTORY / "motion.npz"))
    with np.load(tmp_path / "motion.npz") as actual, np.load(GOLDEN_DIRECTORY / "motion.npz") as expected:
        for key, array in expected.items():
            if array.dtype.kind == "f":
                np.testing.assert_allclose(actual[key], array, atol=1e-6, strict=True, err_msg=key)
            else:
                assert actual[key] == array


@pytest.mark.parametrize("file_name", ONNX_NAMES)
def test_network_has_release_inputs_and_outputs(file_name):
    graph = onnx.load(ASSETS_DIRECTORY / file_name).graph
    assert [value.name for value in graph.input] == ONNX_NAMES[file_name]["inputs"] + ADDED_INPUTS.get(file_name, [])
    assert [value.name for value in graph.output] == ONNX_NAMES[file_name]["outputs"]


@pytest.mark.parametrize("network_name", ["front", "back"])
def test_release_initializers_cover_state_dict(network_name):
    """Fine-tuning reads each `state_dict` entry from the initializer with the same name."""
    model = KeypointDetector(network_name, has_gravity_output=False).fold_batch_norms()
    initializers = ONNX_NAMES[f"tracker/{network_name}.onnx"]["initializers"]
    assert set(model.state_dict()) <= {
        name.removeprefix("model.").removesuffix(FP16_WEIGHT_SUFFIX) for name in initializers
    }
