"""The hand network's training: its examples and its losses."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from egocast.array_types import ImageArray
from egocast.expression.hand import (
    BONES_PER_DIGIT,
    DIGIT_COUNT,
    compute_bone_frames,
    group_by_digit,
    hand_from_joints,
)
from egocast.expression.hand_retargeting import FLAT_HAND_POINTS
from egocast.rotations import normalize_vectors
from egocast_engines.hands.hand_view import WRIST_POINT, HandView
from egocast_engines.hands.network import NETWORK_NAME
from egocast_training.engine.trainer import (
    ArrayDict,
    TensorDict,
    TrainingConfig,
    TrainingTask,
    initialize_distributed,
    train_model,
)
from egocast_training.hands.close_ups import CloseUp
from egocast_training.hands.export import export_hand_network
from egocast_training.hands.network import HandNetwork

_BATCH_SIZE = 48
_LEARNING_RATE = 0.0017
_BACKBONE_LEARNING_RATE_SCALE = 0.3
_WEIGHT_DECAY = 0.01
_SEARCH_VIEW_PROBABILITY = 0.2
_WRIST_STD_M = 0.025
_ELBOW_STD_M = 0.06
_CENTER_STD = 0.12
"""In half widths of the view."""
_ROLL_STD_RAD = 0.3
_LOG_WIDTH_STD = 0.13
_BLUR_PROBABILITY = 0.25
_GRAYSCALE_PROBABILITY = 0.05
_OCCLUDED_WEIGHT = 0.4
_BONE_LENGTHS_M = torch.tensor(np.linalg.norm(np.diff(group_by_digit(FLAT_HAND_POINTS), axis=1), axis=-1)).float()
_PALM_FROM_DIGIT = torch.tensor(compute_bone_frames(np.zeros((DIGIT_COUNT, BONES_PER_DIGIT, 2)))[:, 0]).float()
_LOSS_WEIGHTS = {"joints_m": 60, "angles": 1, "pinch": 1, "landmarks": 4, "depths": 2, "errors": 0.15}


def _sample_view(close_up: CloseUp, rng: Generator) -> HandView:
    """Return a view like the tracker's: from an inexact arm, or from the hand's landmarks in an earlier frame."""
    if rng.random() < _SEARCH_VIEW_PROBABILITY:
        wrist = close_up.points[WRIST_POINT] + rng.normal(0, _WRIST_STD_M, 3)
        return HandView.from_arm(close_up.elbow + rng.normal(0, _ELBOW_STD_M, 3), wrist, close_up.side)
    distance_m = float(np.linalg.norm(close_up.points[WRIST_POINT]))
    view = HandView.from_landmarks(normalize_vectors(close_up.points), distance_m, close_up.side)
    center = view.unproject_coordinates(rng.normal(0, _CENTER_STD, 2))
    roll_rad = rng.normal(0, _ROLL_STD_RAD)
    up = view.axes @ (np.sin(roll_rad), -np.cos(roll_rad), 0)
    return HandView.from_direction(center, up, view.half_width * np.exp(rng.normal(0, _LOG_WIDTH_STD)), close_up.side)


def _vary_image(image: ImageArray, rng: Generator) -> ImageArray:
    """Apply a random tone curve, color balance and motion blur."""
    levels = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(-0.1, 0.25) + rng.normal(0, 0.05, 3))
    levels = 0.15 * rng.random() ** 2 + levels * np.exp(rng.normal(-0.05, 0.15))
    image = np.asarray(cv2.LUT(image, (255 * levels.clip(0, 1)).astype(np.uint8)[:, None]))
    if rng.random() < _BLUR_PROBABILITY:
        image = np.asarray(cv2.blur(image, (1, 3) if rng.random() < 0.5 else (3, 1)))
    if rng.random() < _GRAYSCALE_PROBABILITY:
        image = np.asarray(cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB))
    return image


def sample_example(close_ups: Sequence[CloseUp], rng: Generator) -> ArrayDict:
    """Return a random view of one of `close_ups`, with the network's targets."""
    close_up = close_ups[int(rng.integers(len(close_ups)))]
    view = _sample_view(close_up, rng)
    image = np.asarray(cv2.imdecode(np.frombuffer(close_up.jpeg, np.uint8), cv2.IMREAD_COLOR_RGB), np.uint8)
    depths_m = close_up.points @ view.axes[:, 2]
    depths = (depths_m / depths_m.mean() - 1) / view.half_width
    hand = hand_from_joints(close_up.points, close_up.side)
    return {
        "view": view.remap_image(_vary_image(image, rng), close_up.camera),
        "angles": hand.angles,
        "pinch": hand.pinch,
        "landmarks": np.column_stack([view.project_points(close_up.points), depths]).clip(-2, 2),
        "weight": 1.0 if close_up.is_visible else _OCCLUDED_WEIGHT,
    }


def compute_joint_offsets(angles: Tensor) -> Tensor:
    """Return the end of each bone relative to its knuckle, (N, 5, 3, 3) in meters, for `angles` (N, 15, 2)."""
    flexions, spreads = angles.unflatten(1, (DIGIT_COUNT, BONES_PER_DIGIT))[..., None].unbind(3)
    x, y, z = _PALM_FROM_DIGIT.to(angles.device).unbind(-1)
    directions = []
    for flexion, spread in zip(flexions.unbind(2), spreads.unbind(2), strict=True):
        x, y = flexion.cos() * x - flexion.sin() * y, flexion.sin() * x + flexion.cos() * y
        x, z = spread.cos() * x + spread.sin() * z, spread.cos() * z - spread.sin() * x
        directions.append(x)
    return (torch.stack(directions, 2) * _BONE_LENGTHS_M.to(angles.device)[..., None]).cumsum(2)


def compute_losses(network: HandNetwork, batch: TensorDict) -> TensorDict:
    """Score one batch. The expected errors are fitted to the actual ones by an exponential likelihood."""
    angles, pinch, landmarks, log_errors = network(batch["view"])
    joint_errors_m = (compute_joint_offsets(angles) - compute_joint_offsets(batch["angles"])).norm(dim=-1)
    landmark_errors = (landmarks - batch["landmarks"])[..., :2].norm(dim=-1).mean(1)
    errors = torch.column_stack([joint_errors_m[..., -1], landmark_errors]).detach()
    # Below 0, the pinch has no meaning, and so no error.
    pinch = torch.where(batch["pinch"] > 0, pinch, pinch.relu())
    row_losses = {
        "joints_m": (joint_errors_m.mean((1, 2)) + joint_errors_m[..., -1].mean(1)) / 2,
        "angles": (angles - batch["angles"]).abs().mean((1, 2)),
        "pinch": (pinch - batch["pinch"]).square().sum(1),
        "landmarks": landmark_errors,
        "depths": (landmarks - batch["landmarks"])[..., 2].abs().mean(1),
    }
    losses = {name: (values * batch["weight"]).mean() for name, values in row_losses.items()}
    losses["errors"] = (errors * (-log_errors).exp() + log_errors).mean()
    return {"loss": torch.stack([_LOSS_WEIGHTS[name] * loss for name, loss in losses.items()]).sum(), **losses}


def train_hand_network(network: HandNetwork, close_ups: Sequence[CloseUp], directory: Path, minutes: float) -> None:
    """Train `network`, and write hand.onnx to `directory`. A checkpoint in `directory` is resumed."""
    directory.mkdir(parents=True, exist_ok=True)
    device, _ = initialize_distributed()
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    sample = partial(sample_example, close_ups)
    task = TrainingTask.from_example_sampler(sample, _BATCH_SIZE, partial(compute_losses, network))
    config = TrainingConfig(minutes, _LEARNING_RATE, _WEIGHT_DECAY, _get_learning_rate_scale)
    train_model(network, task, config, directory / f"{NETWORK_NAME}.pt")
    export_hand_network(network, directory / f"{NETWORK_NAME}.onnx")


def _get_learning_rate_scale(parameter_name: str) -> float:
    return _BACKBONE_LEARNING_RATE_SCALE if parameter_name.startswith("backbone") else 1.0
