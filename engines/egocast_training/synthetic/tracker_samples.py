"""Renders shards of the tracker's dataset, in the format that `datasets.tracker_shards` describes."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from egocast.atomic_write import write_atomically
from egocast.body.skeleton import PELVIS
from egocast.rotations import convert_matrix_to_quaternion
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.keypoints import compute_keypoints
from egocast_training.datasets.tracker_shards import (
    FRAMES_PER_SEQUENCE,
    IMAGE_FRAME_STRIDE,
    SEGMENTATION_DOWNSCALE,
    pack_blobs,
)
from egocast_training.motion.augmentation import MotionSampler
from egocast_training.synthetic.render.materials import sample_appearance
from egocast_training.synthetic.render.mesh import MaterialSlot
from egocast_training.synthetic.render.renderer import RadialLens
from egocast_training.synthetic.render.sensor_model import SensorModel
from egocast_training.synthetic.scene.sequence import AssetLibrary, SyntheticSequence, sample_sequence

_IMAGES_PER_APPEARANCE = 4
_EMPTY_IMAGE_PROBABILITY = 0.012
_JPEG_QUALITY_RANGE = (72, 97)
_RENDER_SIZES_PX = (192, 96)
_LENSES = [
    RadialLens(size, view.compute_radius) for size, view in zip(_RENDER_SIZES_PX, CANONICAL_VIEWS.values(), strict=True)
]
_RAYS = [view.compute_pixel_rays() for view in CANONICAL_VIEWS.values()]


def _render_sequence_images(
    sequence: SyntheticSequence, assets: AssetLibrary, rng: np.random.Generator, columns: dict[str, list[Any]]
) -> None:
    """Append the per-image values of `sequence` to `columns`."""
    for image_index, frame in enumerate(range(0, len(sequence.global_rotations), IMAGE_FRAME_STRIDE)):
        if image_index % _IMAGES_PER_APPEARANCE == 0:
            appearance = sample_appearance(assets.environment_textures, sequence.skin_lightness, rng)
            sensors = [
                SensorModel.create_random(rays, -view.forward_tilt_rad, rng)
                for rays, view in zip(_RAYS, CANONICAL_VIEWS.values(), strict=True)
            ]
        has_person = rng.random() > _EMPTY_IMAGE_PROBABILITY
        visible_sequence = sequence
        if not has_person:
            props_mesh = sequence.mesh.select_faces(sequence.mesh.face_slot >= MaterialSlot.HEADSET)
            visible_sequence = replace(sequence, mesh=props_mesh)
        scene = visible_sequence.build_scene(frame, appearance, assets)
        keypoints = compute_keypoints(sequence.global_rotations[frame], sequence.joints[frame])
        world_from_head, head_position = sequence.get_headset_pose(frame)
        jpegs = []
        segmentation_pngs = []
        view_keypoints = []
        cameras = zip(CANONICAL_VIEWS.values(), _LENSES, sensors, sequence.camera_positions, strict=True)
        for view, lens, sensor, camera_position in cameras:
            world_from_view = world_from_head @ view.head_from_view
            origin = head_position + world_from_head @ camera_position
            radiance, labels = scene.render_perspective(lens, world_from_view, origin, assets.environment_textures)
            jpeg_options = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(*_JPEG_QUALITY_RANGE))]
            bgr_image = sensor.apply_effects(radiance, rng)[..., ::-1]
            jpegs.append(cv2.imencode(".jpg", bgr_image, jpeg_options)[1])
            stride = lens.size * SEGMENTATION_DOWNSCALE // view.size
            is_visible = sensor.gain[::SEGMENTATION_DOWNSCALE, ::SEGMENTATION_DOWNSCALE, 0] > 0
            labels = labels[stride // 2 :: stride, stride // 2 :: stride] * is_visible
            segmentation_pngs.append(cv2.imencode(".png", labels)[1])
            view_keypoints.append(((keypoints - origin) @ world_from_view).astype(np.float32))
        columns["blobs"] += jpegs + segmentation_pngs
        row = {"take": len(columns["frames"]), "frame": frame, "points": view_keypoints, "has_person": has_person}
        for name, value in row.items():
            columns[name].append(value)


def render_shard(
    path: Path, sequence_count: int, assets: AssetLibrary, motions: MotionSampler, rng: np.random.Generator
) -> None:
    """Render `sequence_count` sequences, and write them to `path` atomically."""
    columns: dict[str, list[Any]] = defaultdict(list)
    for _ in range(sequence_count):
        sequence = sample_sequence(assets, motions.sample_clip(FRAMES_PER_SEQUENCE, rng), rng)
        _render_sequence_images(sequence, assets, rng, columns)
        padded_frames = np.minimum(np.arange(FRAMES_PER_SEQUENCE), len(sequence.global_rotations) - 1)
        row = {
            "frames": len(sequence.global_rotations),
            "betas": sequence.betas,
            "rest": np.vstack([sequence.skeleton.joints, sequence.skeleton.eyes]),
            "mounts": sequence.camera_positions,
            "skin_lightness": sequence.skin_lightness,
            "xyzw": convert_matrix_to_quaternion(sequence.global_rotations[padded_frames]).astype(np.float32),
            "pelvis": sequence.joints[padded_frames, PELVIS].astype(np.float32),
        }
        for name, value in row.items():
            columns[name].append(value)
    arrays: dict[str, Any] = {**columns, **pack_blobs(columns["blobs"])}
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as file:
        np.savez(file, **arrays)
