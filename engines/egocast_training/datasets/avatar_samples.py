"""The avatar networks' dataset.

A sample is one subject at eight keyframes, seen by the headset cameras and by two orthographic cameras. A shard is
a file `avatar-SPLIT-NNNN.npz`, in which the arrays of sample I are named `I/KEY`. `_serialize_sample` lists the keys.
"""

import json
from collections import defaultdict
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray, IntArray
from egocast.atomic_write import write_atomically
from egocast.body.pose import Pose
from egocast.body.skeleton import PELVIS, compute_local_rotations
from egocast.devices.rig import Rig
from egocast.errors import InputError
from egocast.rotations import convert_matrix_to_rotvec
from egocast_engines.avatar.geometry.posed_body import PosedBody
from egocast_engines.avatar.observation.aggregation import AggregatedObservations
from egocast_engines.avatar.observation.keyframe_selector import FIRST_BUILD_S, BuildInput, Keyframe
from egocast_engines.avatar.observation.measurements import WearerMeasurements
from egocast_engines.body_model import load_body_model
from egocast_engines.segmentation import SegmentationClass

FRAMES_PER_SAMPLE = 8
T_POSE_INDEX = FRAMES_PER_SAMPLE
"""The frame index of the T-pose, which follows the keyframes and has no headset views."""
SUPERSAMPLING_FACTOR = 2
"""The number of subpixels along each side of a pixel of an orthographic view."""

# `OccupancyLabels.points` has points in the bounding box, then near the surface, then near the face and hands.
UNIFORM_POINT_COUNT = 1024
NEAR_SURFACE_POINT_COUNT = 2048
DETAIL_POINT_COUNT = 512

_MAX_TRUNK_X = 0.25


@dataclass(frozen=True)
class OccupancyLabels:
    """The clothed shape at one frame, in meters, in the coordinate frame of the orthographic views."""

    frame_index: int
    points: FloatArray
    """(N, 3)."""
    is_inside: BoolArray
    """(N,): whether each point is inside the smoothed mesh."""
    surface: FloatArray
    """(M, 6): positions and normals on the unsmoothed mesh."""
    mesh: tuple[FloatArray, IntArray] | None
    """The unsmoothed vertices and faces. Only validation samples have them."""


@dataclass(frozen=True)
class ColoredSurface:
    """N points that are distributed uniformly over a clothed subject's outer surface, in the T-pose."""

    positions: FloatArray
    """(N, 3), in meters."""
    colors: ImageArray
    """(N, 3): the albedo."""
    labels: ImageArray
    """(N,): the `SegmentationClass`."""

    def align_to_body(self, body: PosedBody) -> FloatArray:
        """Return `positions`, shifted along Z onto `body`. Rigs differ in where they put the origin."""
        positions = self.positions.astype(np.float32)
        body_points, _ = body.compute_surface_points()
        own_z, body_z = (points[np.abs(points[:, 0]) < _MAX_TRUNK_X, 2].mean() for points in (positions, body_points))
        return np.asarray(positions + np.array([0, 0, body_z - own_z], np.float32))


@dataclass(frozen=True)
class AvatarSample:
    """The inputs and labels of one subject."""

    betas: FloatArray
    tracked_betas: FloatArray
    poses: FloatArray
    """(2, frames + 1, 24, 3, 4): each joint's global rotation and position; ground truth, then tracked."""
    observation_halves: tuple[AggregatedObservations, AggregatedObservations]
    """Aggregated over the first four keyframes, and over the last four."""
    measurements: WearerMeasurements
    rig: Rig
    camera_jpegs: list[ImageArray]
    """Each keyframe's front and then back image, as the cameras of `rig` took them."""
    headset_jpegs: list[ImageArray]
    orthographic_pngs: list[ImageArray]
    texture_png: ImageArray
    palette: FloatArray
    """(classes, 3): the mean albedo of each `SegmentationClass`, or NaN if it is absent."""
    has_skirt: bool
    has_coat: bool
    occupancy: OccupancyLabels
    t_pose_surface: ColoredSurface

    def create_build_input(self) -> BuildInput:
        """Return the keyframes as the builder receives them."""
        keyframes = []
        images = map(_decode_image, self.camera_jpegs)
        for frame_index in range(FRAMES_PER_SAMPLE):
            body = self.get_posed_body(frame_index, tracked=True)
            pose = Pose(
                0, body.joints[PELVIS], convert_matrix_to_rotvec(compute_local_rotations(body.global_rotations))
            )
            keyframes.append(Keyframe({name: next(images) for name in self.rig.cameras}, pose, np.empty(0), 1.0))
        return BuildInput(self.rig, self.tracked_betas, tuple(keyframes), FIRST_BUILD_S, has_head_tracking=True)

    def get_posed_body(self, frame_index: int, tracked: bool) -> PosedBody:
        """Return the tracker's estimate of the body if `tracked`, and otherwise the ground truth."""
        betas = self.tracked_betas if tracked else self.betas
        transforms = self.poses[int(tracked), frame_index]
        return PosedBody(betas, load_body_model().compute_skeleton(betas), transforms[..., :3], transforms[..., 3])

    def get_aligned_body(self, frame_index: int) -> PosedBody:
        """Return the tracker's shape, with its joints at their true positions and rotations."""
        exact = self.get_posed_body(frame_index, tracked=False)
        tracked = self.get_posed_body(frame_index, tracked=True)
        return replace(tracked, global_rotations=exact.global_rotations, joints=exact.joints)

    def blend_observations(self, first_half_weight: float = 0.5) -> AggregatedObservations:
        """Return the weighted mean of the two `observation_halves`."""

        def blend_arrays(first: FloatArray, second: FloatArray) -> FloatArray:
            return first_half_weight * first.astype(np.float32) + (1 - first_half_weight) * second.astype(np.float32)

        first, second = self.observation_halves
        return AggregatedObservations(
            blend_arrays(first.patch_stats, second.patch_stats),
            blend_arrays(first.part_color_stats, second.part_color_stats),
            blend_arrays(first.leg_gap_samples, second.leg_gap_samples),
        )

    def decode_headset_views(self, frame_index: int) -> ImageArray:
        """Return the front and back canonical views (2, 128, 128, 3)."""
        return np.array(np.split(_decode_image(self.headset_jpegs[frame_index]), 2))

    def decode_orthographic_views(self, frame_index: int) -> tuple[ImageArray, ImageArray, FloatArray]:
        """Return the colors (2, H, W, 3) and labels (2, H, W) of both views, and the silhouette (H, W) from 0 to 1."""
        views = np.array(np.split(_decode_image(self.orthographic_pngs[frame_index]), 2))
        coverage, labels = np.divmod(views[..., 3], len(SegmentationClass))
        return views[..., :3], labels, coverage[0] / np.float32(SUPERSAMPLING_FACTOR**2)

    def decode_texture(self) -> tuple[ImageArray, ImageArray]:
        """Return the albedo (S, S, 3) and the labels (S, S) of the body's UV map."""
        texture = _decode_image(self.texture_png)
        return texture[..., :3], texture[..., 3]


def _decode_image(encoded: ImageArray) -> ImageArray:
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_UNCHANGED))


def _serialize_sample(sample: AvatarSample) -> dict[str, Any]:
    halves = sample.observation_halves
    images = [*sample.camera_jpegs, *sample.headset_jpegs, *sample.orthographic_pngs, sample.texture_png]
    arrays = {
        "betas": sample.betas,
        "tracked_betas": sample.tracked_betas,
        "poses": sample.poses,
        "patch_stats": [half.patch_stats for half in halves],
        "part_color_stats": [half.part_color_stats for half in halves],
        "leg_gap_samples": [half.leg_gap_samples for half in halves],
        **vars(sample.measurements),
        "image_bytes": np.concatenate(images),
        "image_ends": np.cumsum([len(image) for image in images]),
        "rig": json.dumps(sample.rig.to_dict()),
        "palette": sample.palette,
        "has_skirt": sample.has_skirt,
        "has_coat": sample.has_coat,
        "occupancy_frame": sample.occupancy.frame_index,
        "points": sample.occupancy.points,
        "is_inside": sample.occupancy.is_inside,
        "surface": sample.occupancy.surface,
        "t_pose_positions": sample.t_pose_surface.positions,
        "t_pose_colors": sample.t_pose_surface.colors,
        "t_pose_labels": sample.t_pose_surface.labels,
    }
    if sample.occupancy.mesh is not None:
        arrays["vertices"], arrays["faces"] = sample.occupancy.mesh
    return arrays


def _deserialize_sample(arrays: dict[str, Any]) -> AvatarSample:
    halves = map(AggregatedObservations, arrays["patch_stats"], arrays["part_color_stats"], arrays["leg_gap_samples"])
    images = np.split(arrays["image_bytes"], arrays["image_ends"][:-1])
    camera_jpegs = images[: 2 * FRAMES_PER_SAMPLE]
    *view_images, texture_png = images[len(camera_jpegs) :]
    return AvatarSample(
        betas=arrays["betas"],
        tracked_betas=arrays["tracked_betas"],
        poses=arrays["poses"],
        observation_halves=(next(halves), next(halves)),
        measurements=WearerMeasurements(*(arrays[field.name] for field in fields(WearerMeasurements))),
        rig=Rig.from_dict(json.loads(arrays["rig"].item())),
        camera_jpegs=camera_jpegs,
        headset_jpegs=view_images[:FRAMES_PER_SAMPLE],
        orthographic_pngs=view_images[FRAMES_PER_SAMPLE:],
        texture_png=texture_png,
        palette=arrays["palette"],
        has_skirt=bool(arrays["has_skirt"]),
        has_coat=bool(arrays["has_coat"]),
        occupancy=OccupancyLabels(
            frame_index=int(arrays["occupancy_frame"]),
            points=arrays["points"],
            is_inside=arrays["is_inside"],
            surface=arrays["surface"],
            mesh=(arrays["vertices"], arrays["faces"]) if "vertices" in arrays else None,
        ),
        t_pose_surface=ColoredSurface(arrays["t_pose_positions"], arrays["t_pose_colors"], arrays["t_pose_labels"]),
    )


def get_shard_path(directory: Path, split: str, index: int) -> Path:
    """Return the path of a shard of the dataset in `directory`."""
    return directory / f"avatar-{split}-{index:04}.npz"


def write_avatar_samples(samples: list[AvatarSample], path: Path) -> None:
    """Write one shard atomically."""
    arrays = {
        f"{index}/{key}": array
        for index, sample in enumerate(samples)
        for key, array in _serialize_sample(sample).items()
    }
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
        np.savez(file, **arrays)


def _read_shard(path: Path) -> list[AvatarSample]:
    arrays_by_sample: dict[str, dict[str, Any]] = defaultdict(dict)
    with np.load(path) as shard:
        for name, array in shard.items():
            index, key = name.split("/")
            arrays_by_sample[index][key] = array
    try:
        return [_deserialize_sample(arrays) for arrays in arrays_by_sample.values()]
    except KeyError as error:
        raise InputError(f"{path} lacks the array {error}; delete it, and run `egocast dataset` again") from None


def read_avatar_samples(directory: Path, split: str) -> list[AvatarSample]:
    """Read every shard of `split`, which is `train` or `val`.

    Raises:
        InputError: The split has no samples.
    """
    pattern = f"avatar-{split}-*.npz"
    samples = [sample for path in sorted(directory.glob(pattern)) for sample in _read_shard(path)]
    if not samples:
        raise InputError(
            f"{directory} has no avatar samples in {pattern} (.pickle files are not read); "
            f"render them with `egocast dataset SOURCE -o {directory}`"
        )
    return samples
