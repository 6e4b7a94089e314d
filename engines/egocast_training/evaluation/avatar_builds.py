"""Scores finished avatars against their subjects' true surfaces, with each stage of the build disabled in turn."""

import time
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree
from tqdm import tqdm

from egocast.array_types import FloatArray, ImageArray, IntArray
from egocast.body.avatar import Avatar
from egocast.errors import InputError
from egocast_engines.avatar import BuildInput, BuildStages, KeyframeSelector, build_avatar
from egocast_engines.avatar.glb_writer import decode_texture
from egocast_engines.paths import ModelPaths
from egocast_engines.tracker import Tracker, TrackerState
from egocast_training.datasets.avatar_samples import AvatarSample
from egocast_training.datasets.labeled_recordings import LabeledRecording
from egocast_training.evaluation.avatar import MetricTable
from egocast_training.evaluation.metrics import Scores

_POINTS_PER_M2 = 30_000
_SHIFTS_M = np.linspace(-0.1, 0.1, 21)
_ALIGNMENT_STRIDE = 40
# The scored region ends at the shoulders, and leaves out the arms. Heights are fractions of the subject's.
_SHOULDER_HEIGHT = 0.8
_MIN_ARM_HEIGHT = 0.65
_MIN_ARM_X_M = 0.2


@dataclass(frozen=True)
class BuildCase:
    """A build's input, and N points on the subject's true surface in the T-pose."""

    build_input: BuildInput
    positions: FloatArray
    """(N, 3), in meters."""
    colors: ImageArray
    """(N, 3): the albedo."""


def create_sample_case(sample: AvatarSample) -> BuildCase:
    """Return the case of a rendered subject."""
    surface = sample.t_pose_surface
    return BuildCase(sample.create_build_input(), surface.positions.astype(float), surface.colors)


def create_recording_case(truth_path: Path, model_paths: ModelPaths) -> BuildCase:
    """Track the recording whose truth.npz is `truth_path`, and select its keyframes.

    Raises:
        InputError: The file lacks the arrays `surface` and `colour`.
    """
    with np.load(truth_path) as arrays:
        if not {"surface", "colour"} <= arrays.keys():
            raise InputError(f"{truth_path} needs `surface` and `colour`: points in the T-pose, and their albedo")
        positions, colors = arrays["surface"].astype(float), arrays["colour"]
    recording = LabeledRecording.from_directory(truth_path.parent).recording
    tracker = Tracker(model_paths=model_paths)
    state = TrackerState(recording.rig)
    selector = KeyframeSelector(recording.rig)
    for sensor_frame in recording.moments():
        (pose,) = tracker.track_batch([(state, sensor_frame)])
        selector.add_frame(sensor_frame, pose, state.betas)
    return BuildCase(selector.create_build_input(), positions, colors)


def _sample_avatar_surface(glb: bytes) -> tuple[FloatArray, ImageArray]:
    """Return uniformly distributed positions (N, 3) on an avatar, and their colors (N, 3)."""
    avatar = Avatar.from_glb(glb)
    rng = np.random.default_rng(0)
    a, b, c = avatar.vertices[avatar.triangles.T]
    areas_m2 = np.linalg.norm(np.cross(b - a, c - a), axis=1).astype(float) / 2
    faces = rng.choice(avatar.triangles, round(_POINTS_PER_M2 * areas_m2.sum()), p=areas_m2 / areas_m2.sum())
    weights = rng.dirichlet(np.ones(3), len(faces))
    positions, uvs = (np.einsum("nk,nkc->nc", weights, values[faces]) for values in (avatar.vertices, avatar.uvs))
    texture = decode_texture(avatar)
    columns, rows = (uvs.clip(0, 1) * (np.array(texture.shape[1::-1]) - 1)).round().astype(int).T
    return positions, texture[rows, columns]


def score_avatar(glb: bytes, case: BuildCase) -> Scores:
    """Compare the trunk and the legs with the true surface, after the shift along Z that aligns them best."""
    positions, colors = _sample_avatar_surface(glb)
    height_m = case.positions[:, 1].max()

    def select_scored(points: FloatArray) -> IntArray:
        heights = points[:, 1] / height_m
        is_arm = (heights > _MIN_ARM_HEIGHT) & (np.abs(points[:, 0]) >= _MIN_ARM_X_M)
        return np.flatnonzero((heights < _SHOULDER_HEIGHT) & ~is_arm)

    true_indices = select_scored(case.positions)
    true_positions = case.positions[true_indices]
    avatar_tree, true_tree = (KDTree(points, balanced_tree=False) for points in (positions, case.positions))
    shifts = _SHIFTS_M[:, None] * (0, 0, 1)
    shift = shifts[avatar_tree.query(true_positions[::_ALIGNMENT_STRIDE] + shifts[:, None])[0].mean(1).argmin()]
    distances_m, nearest_indices = avatar_tree.query(true_positions + shift)
    reverse_distances_m, _ = true_tree.query(positions[select_scored(positions)] - shift)
    color_errors = colors[nearest_indices].astype(float) - case.colors[true_indices]
    return {
        "Chamfer cm": 100 * (distances_m.mean() + reverse_distances_m.mean()) / 2,
        "Color RMSE": np.sqrt(np.square(color_errors).mean()),
        "Height error cm": 100 * abs(positions[:, 1].max() - height_m),
    }


def build_ablation_table(title: str, cases: list[BuildCase], model_paths: ModelPaths) -> MetricTable:
    """Build each of `cases` with all stages, and without each one."""
    variants = {"All stages": BuildStages()} | {
        f"Without {field.name.replace('_', ' ')}": BuildStages(**{field.name: False}) for field in fields(BuildStages)
    }
    table = MetricTable(title)
    # The first build loads the assets, and is not timed.
    build_avatar(cases[0].build_input, model_paths=model_paths)
    for case in tqdm(cases, "ablation", unit="subject", disable=None):
        for row, stages in variants.items():
            start_s = time.process_time()
            glb = build_avatar(case.build_input, model_paths=model_paths, stages=stages).glb
            cpu_s = time.process_time() - start_s
            table.add_scores(row, score_avatar(glb, case) | {"CPU s": cpu_s})
    return table
