"""Tests of the pose fusion networks, and of the batches that they train on."""

import numpy as np
import pytest
import torch

from egocast.body.skeleton import ANKLES, HEAD
from egocast_engines.paths import DEFAULT_MODEL_PATHS
from egocast_engines.runtime import Network
from egocast_engines.tracker.features import HEAD_JOINT_FROM_VIEWS, HEADSET_AXIS_SIGNS, POINT_SCALE
from egocast_engines.tracker.fusion import REVERSE_PASS_FLAG
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT, compute_keypoints
from egocast_engines.yaw import convert_yaw_to_matrix
from egocast_training.export.tracker_export import export_pose_fusion, read_onnx_weights
from egocast_training.models.keypoint_detector import KeypointDetector
from egocast_training.models.pose_fusion import LOOK_AHEAD_SIZE, PoseFusionNetwork, decode_pose_vectors
from egocast_training.models.temporal_memory import (
    ACCUMULATORS_PER_SLOT,
    SLOT_KEYPOINTS,
    StepContext,
    TemporalMemory,
    accumulate_with_decay,
)
from egocast_training.synthetic.online.detection_recorder import DetectionRecorder
from egocast_training.synthetic.online.fusion_sampler import build_fusion_batch
from egocast_training.synthetic.online.sequence_pool import SequencePool
from egocast_training.synthetic.online.sequence_source import STEP_COUNT, SequenceSource
from egocast_training.tasks.pose_fusion import POINT_JOINTS, compute_fusion_losses, compute_served_points

ROW_COUNT = 48


@pytest.fixture(scope="module")
def recorded_sequences(dataset):
    torch.manual_seed(0)
    detectors = {name: KeypointDetector(name).fold_batch_norms() for name in ("front", "back")}
    for name, detector in detectors.items():
        detector.load_state_dict(read_onnx_weights(DEFAULT_MODEL_PATHS.get_path(name)), strict=False)
    pool = SequencePool(SequenceSource(dataset, 2), 1, 0, torch.device("cpu"))
    return DetectionRecorder(pool, detectors).record_group()


@pytest.fixture(scope="module")
def batch(recorded_sequences):
    """A batch whose detectors are certain and never wrong."""
    sequences = {name: values[torch.arange(ROW_COUNT) % 2] for name, values in recorded_sequences.items()}
    head = sequences["global_rotations"][:, :, HEAD]
    points = (compute_keypoints(sequences["global_rotations"], sequences["joints"], torch)) - sequences["eyes"][
        :, :, None
    ]
    for name, view_index in (("front", 0), ("front_accurate", 0), ("back", 1)):
        head_from_view = torch.tensor(HEAD_JOINT_FROM_VIEWS[view_index])
        camera_position = sequences["camera_positions"][:, None, None, view_index] * torch.tensor(HEADSET_AXIS_SIGNS)
        view_points = (points @ head - camera_position) @ head_from_view
        sequences[f"{name}/keypoints"] = torch.nn.functional.pad(view_points, (0, 2), value=-9)
        sequences[f"{name}/gravity"] = torch.nn.functional.pad(head[:, :, 1] @ head_from_view, (0, 2))
        sequences[f"{name}/person"] = torch.ones(ROW_COUNT, STEP_COUNT)
    torch.manual_seed(0)
    return build_fusion_batch(sequences, torch.arange(ROW_COUNT) % 3 == 0)


def create_random_network(name):
    torch.manual_seed(0)
    network = PoseFusionNetwork(name).eval()
    torch.nn.init.normal_(network.out.weight, std=0.05)
    return network


def test_recorded_detections_are_near_true_joints(recorded_sequences):
    true_distances = (recorded_sequences["joints"] - recorded_sequences["eyes"][:, :, None]).norm(dim=-1)
    detected_distances = recorded_sequences["front/keypoints"][:, :, :24, :3].norm(dim=-1)
    assert (detected_distances - true_distances).abs().median() < 0.12


@pytest.mark.parametrize("has_head_orientation", [True, False])
def test_keypoint_features_match_true_joints(batch, has_head_orientation):
    keypoints = batch.features[..., : 3 * KEYPOINT_COUNT].unflatten(-1, (3, -1))[..., :24] / POINT_SCALE
    true_joints = batch.heading.mT @ (batch.joints - batch.eyes[:, :, None]).mT
    is_selected = (batch.front_view_weight == 1) & (batch.has_head_orientation == has_head_orientation)[:, None]
    errors_m = (keypoints - true_joints).norm(dim=-2)[is_selected]
    assert len(errors_m) > 100
    assert errors_m.median() < 0.025


def test_true_rotations_and_shape_give_true_joints(batch):
    true_points = batch.joints[:, :, POINT_JOINTS].mT
    axes = batch.global_rotations[:, :, :22, :, :2].movedim(2, -1).flatten(3)
    points = compute_served_points(torch.cat([axes, true_points[..., 22:30]], -1), batch.betas, batch)
    # Some subjects have proportions that no shape values give.
    errors_m = (points - true_points).norm(dim=-2).mean((1, 2))
    assert errors_m.min() < 0.002
    assert errors_m.max() < 0.03


def test_fusion_loss_falls_with_training(batch):
    torch.manual_seed(0)
    network = PoseFusionNetwork("fuser")
    optimizer = torch.optim.Adam(network.parameters(), 2e-3)
    small_batch = type(batch)(*(values[:4] for values in batch))
    errors_mm = []
    for _ in range(25):
        losses = compute_fusion_losses(network(*small_batch[:4]), small_batch)
        optimizer.zero_grad()
        losses["loss"].backward()
        optimizer.step()
        errors_mm.append(losses["error_mm"].item())
    assert errors_mm[-1] < 0.6 * errors_mm[0]


def test_linear_recurrence_has_correct_gradient():
    increments = torch.randn(2, 5, 3, 4, dtype=torch.float64, requires_grad=True)
    decays = torch.rand(2, 5, 1, 4, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(lambda *inputs: accumulate_with_decay(*inputs, None), (increments, decays))


@torch.no_grad()
def test_exported_steps_match_whole_sequence_with_look_ahead(batch, tmp_path):
    model = create_random_network("fuser_accurate")
    export_pose_fusion(model, tmp_path / "fuser.onnx")
    network = Network(tmp_path / "fuser.onnx")
    inputs = {name: getattr(batch, name)[:2] for name in ("features", "heading", "eyes", "step_s")}

    def run_steps(step_indices, output_name, step_s, look_ahead):
        # The first step of a sequence ignores the state.
        state = np.ones((2, *network.get_input_shape("state")), np.float32)
        outputs = {}
        for index in step_indices:
            step_inputs = {name: values[:, index].numpy() for name, values in (inputs | {"step_s": step_s}).items()}
            outputs[index], state = network.run_inference(
                [output_name, "next_state"], state=state, look_ahead=look_ahead[index], **step_inputs
            )
        return outputs

    flags = np.zeros((STEP_COUNT, 2, LOOK_AHEAD_SIZE), np.float32)
    flags[..., -1] = REVERSE_PASS_FLAG
    look_ahead = run_steps(reversed(range(STEP_COUNT)), "look_ahead_out", inputs["step_s"].roll(-1, 1), flags)
    actual = run_steps(range(STEP_COUNT), "reach", inputs["step_s"], look_ahead)
    _, expected = decode_pose_vectors(model(**inputs, look_ahead=model.compute_look_ahead(**inputs)).vectors)
    np.testing.assert_allclose(np.stack(list(actual.values()), 1), expected.mT, atol=2e-3)


@pytest.mark.parametrize("fps", [6, 30, 90])
@torch.no_grad()
def test_memory_recalls_foot_in_world_and_decays_with_time(fps):
    memory = TemporalMemory(4)
    slot = SLOT_KEYPOINTS.index(ANKLES[0])
    memory.write.weight.zero_()
    memory.write.bias.zero_()
    old_foot = torch.tensor([[0.3], [0], [0.6]])
    new_foot = old_foot + torch.tensor([[1], [0], [0]])
    accumulators = torch.zeros(1, ACCUMULATORS_PER_SLOT, len(SLOT_KEYPOINTS))
    accumulators[0, :3] = POINT_SCALE * old_foot
    accumulators[0, -1] = 1
    # For a third of a second, the subject turns and walks while seeing the foot at its new position.
    for index in range(1, fps // 3 + 1):
        heading = torch.tensor(convert_yaw_to_matrix(np.array(3 * index / fps)), dtype=torch.float32)
        eyes = torch.tensor([[3 * index / fps], [1.6], [0]])
        keypoints = (POINT_SCALE * heading.T @ (new_foot - eyes)).repeat(1, 2, KEYPOINT_COUNT)
        step = StepContext(heading[None], eyes[None], torch.tensor(1 / fps), torch.tensor(1))
        _, points, accumulators = memory(torch.zeros(1, 4), keypoints, step, accumulators.flatten(1))
    actual = heading @ points[0, :, len(SLOT_KEYPOINTS) + slot] / POINT_SCALE + eyes[:, 0]
    remaining_weight = (-memory.write_biases[-1, slot].exp() / 3).exp()
    torch.testing.assert_close(actual, new_foot.lerp(old_foot, remaining_weight)[:, 0], atol=1e-4, rtol=0)
