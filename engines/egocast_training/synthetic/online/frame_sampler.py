"""Renders labeled batches for the keypoint detectors. Each image has its own pose, appearance and camera."""

from typing import NamedTuple

import torch
from torch import Tensor

from egocast.body.skeleton import HEAD, PELVIS
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.keypoints import compute_keypoints
from egocast_training.datasets.tracker_shards import IGNORE_LABEL, SEGMENTATION_DOWNSCALE
from egocast_training.engine.tensors import TensorSampler, select_rows
from egocast_training.synthetic.online.batch_renderer import FrameSelection, create_batch_renderer
from egocast_training.synthetic.online.camera_effects import CameraEffects
from egocast_training.synthetic.online.cameras import (
    Cameras,
    mount_cameras,
    sample_third_person_cameras,
    swap_cameras,
    vary_mounts,
)
from egocast_training.synthetic.online.sequence_pool import SequencePool
from egocast_training.synthetic.online.sequence_source import STEP_COUNT

_NEGATIVE_PROBABILITIES = {"empty room": 0.012, "third person": 0.016, "swapped cameras": 0.006, "generated": 0.012}


class LabeledImages(NamedTuple):
    """B images of one view. A NaN marks an unknown label."""

    images: Tensor
    """(B, size, size, 3) of uint8."""
    segmentation: Tensor
    """(B, size / 2, size / 2) of `SegmentationClass`, or `IGNORE_LABEL`."""
    has_person: Tensor
    """(B,): whether this is the wearer's own view. If not, the keypoints and gravity are ignored."""
    keypoints: Tensor
    """(B, 26, 3): view coordinates x and y, and the log of the distance in meters."""
    gravity: Tensor
    """(B, 4): the up direction in the view's axes, and the log of the camera's height in meters."""


def _select_cameras(mask: Tensor, if_true: Cameras, if_false: Cameras) -> Cameras:
    return Cameras(*(select_rows(mask, *pair) for pair in zip(if_true, if_false, strict=True)))


def _sample_headset_cameras(head: Tensor, eyes: Tensor, camera_positions: Tensor, sampler: TensorSampler) -> Cameras:
    """Sample cameras whose calibration is slightly wrong, and sometimes very wrong."""
    rotation_errors = sampler.sample_normal(2, 3) * torch.where(sampler.sample_mask(0.06, 2, 1), 0.28, 0.05)
    zoom = (0.03 * sampler.sample_normal(2) * sampler.sample_mask(0.25, 2)).exp()
    return mount_cameras(head, eyes, vary_mounts(camera_positions, 0.2), rotation_errors, zoom)


class FrameSampler:
    """Samples frames from the sequences that are in `pool`."""

    def __init__(self, pool: SequencePool) -> None:
        self._pool = pool
        self._render_frames = create_batch_renderer(pool)

    def sample_frames(self, frame_count: int) -> dict[str, LabeledImages]:
        """Return a batch for each canonical view, by its name."""
        tensors, sampler = self._pool.tensors, TensorSampler(self._pool.device, frame_count)
        sequence_indices, step_indices = sampler.sample_indices(len(self._pool)), sampler.sample_indices(STEP_COUNT)
        rotations, joints, eyes = (
            tensors[name][sequence_indices, step_indices] for name in ("global_rotations", "joints", "eyes")
        )
        is_empty, is_third_person, is_swapped, is_generated = sampler.sample_exclusive_masks(
            *_NEGATIVE_PROBABILITIES.values()
        )
        has_person = ~(is_empty | is_third_person | is_swapped | is_generated)

        head = rotations[:, HEAD]
        cameras = _sample_headset_cameras(head, eyes, tensors["camera_positions"][sequence_indices], sampler)
        is_outside = is_third_person | (is_empty & sampler.sample_mask(0.4))
        cameras = _select_cameras(is_outside, sample_third_person_cameras(head, eyes, joints[:, PELVIS]), cameras)
        cameras = _select_cameras(is_swapped, swap_cameras(cameras), cameras)
        frames = FrameSelection(sequence_indices, step_indices, sampler.sample_indices(len(self._pool)), is_empty)
        rendered_views = self._render_frames(frames, cameras)

        world_points, batches = compute_keypoints(rotations, joints, torch), {}
        for view_index, (view_name, view) in enumerate(CANONICAL_VIEWS.items()):
            rendered = rendered_views[view_index]
            images, is_covered = CameraEffects(view, sampler, strength=1).apply_effects(rendered)
            stride = tensors["negative_image"].shape[1] // view.size
            generated_images = tensors["negative_image"][sequence_indices, ::stride, ::stride]
            generated_images *= (is_covered | sampler.sample_mask(0.6, 1, 1))[..., None]
            segmentation = rendered.segmentation * is_covered * has_person[:, None, None]
            segmentation = segmentation[:, 1::SEGMENTATION_DOWNSCALE, 1::SEGMENTATION_DOWNSCALE]

            rotation, position, zoom = (values[:, view_index] for values in cameras)
            points = (world_points - position[:, None]) @ rotation
            coordinates = view.project_points(points, torch) * zoom[:, None, None]
            batches[view_name] = LabeledImages(
                images=select_rows(is_generated, generated_images, images),
                segmentation=segmentation.masked_fill((is_third_person | is_swapped)[:, None, None], IGNORE_LABEL),
                has_person=has_person,
                keypoints=torch.cat([coordinates, (points.norm(dim=-1, keepdim=True) + 1e-3).log()], -1),
                gravity=torch.cat([rotation[:, 1], position[:, 1:2].clamp_min(0.1).log()], -1),
            )
        return batches
