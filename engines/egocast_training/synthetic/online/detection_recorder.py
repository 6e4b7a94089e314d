"""Runs the trained detectors on every step of new sequences, so that the fusion networks learn their real errors."""

from collections.abc import Mapping

import torch
from torch import Tensor

from egocast.body.skeleton import HEAD
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS
from egocast_engines.tracker.features import unproject_keypoints
from egocast_training.engine.tensors import TensorSampler, select_rows
from egocast_training.engine.trainer import TensorDict
from egocast_training.models.keypoint_detector import KeypointDetector
from egocast_training.synthetic.online.batch_renderer import FrameSelection, create_batch_renderer
from egocast_training.synthetic.online.camera_effects import CameraEffects
from egocast_training.synthetic.online.cameras import mount_cameras, vary_mounts
from egocast_training.synthetic.online.sequence_pool import SequencePool
from egocast_training.synthetic.online.sequence_source import STEP_COUNT

_AUGMENTATION_STRENGTH = 0.6
_WRONG_RIG_PROBABILITIES = {"tilted mount": 0.03, "wrong focal length": 0.015, "mirrored image": 0.008}
_RENDERING_KEYS = {"meshes", "appearance", "sun_direction", "negative_image", "rest_joints"}


class DetectionRecorder:
    """Renders whole sequences of `pool`, some through wrongly calibrated rigs, and detects their keypoints."""

    def __init__(self, pool: SequencePool, detectors: Mapping[str, KeypointDetector]) -> None:
        self._pool = pool
        self._detectors = detectors
        self._render_frames = create_batch_renderer(pool)

    def _render_sequences(self, indices: Tensor, sequences: TensorDict) -> tuple[dict[str, Tensor], Tensor]:
        """Return each view's images (B * T, size, size, 3), and whether each sequence's rig is wrong (B,)."""
        sampler = TensorSampler(self._pool.device, len(indices), STEP_COUNT)
        is_tilted, is_zoomed, is_mirrored = sampler.sample_exclusive_masks(*_WRONG_RIG_PROBABILITIES.values())
        error_std_rad = torch.where(sampler.sample_mask(0.08, 1, 1), 0.04, 0.008 * sampler.sample_uniform(1, 1))
        error_std_rad = torch.where(is_tilted[:, None, None] & sampler.sample_mask(0.8, 2, 1), 0.25, error_std_rad)
        log_zoom = select_rows(is_zoomed, 0.8 * sampler.sample_uniform(1) - 0.4, 0.004 * sampler.sample_normal(2))
        camera_positions = sequences["camera_positions"].repeat_interleave(STEP_COUNT, 0)
        cameras = mount_cameras(
            sequences["global_rotations"][:, :, HEAD].flatten(0, 1),
            sequences["eyes"].flatten(0, 1),
            camera_positions + 0.06 * error_std_rad * sampler.sample_normal(2, 3),
            error_std_rad * sampler.sample_normal(2, 3),
            log_zoom.exp(),
        )
        sequence_indices = indices.repeat_interleave(STEP_COUNT)
        step_indices = torch.arange(STEP_COUNT, device=sampler.device).repeat(len(indices))
        frames = FrameSelection(sequence_indices, step_indices, sequence_indices, torch.zeros_like(is_tilted))
        images = {}
        for (name, view), rendered in zip(CANONICAL_VIEWS.items(), self._render_frames(frames, cameras), strict=True):
            view_images, _ = CameraEffects(view, sampler, _AUGMENTATION_STRENGTH).apply_effects(rendered)
            images[name] = select_rows(is_mirrored, view_images.flip(2), view_images)
        return images, (is_tilted | is_zoomed | is_mirrored)[::STEP_COUNT]

    @torch.no_grad()
    def record_group(self) -> TensorDict:
        """Generate one group of B sequences.

        Returns:
            The ground truth of `SequenceSource`, `is_rig_wrong` (B,), and for each detector NAME: `NAME/keypoints`
            (B, T, 26, 5), with points in the view's axes, `NAME/gravity` (B, T, 5) and `NAME/person` (B, T).
        """
        indices = self._pool.add_group()
        sequences = {
            name: values[indices] for name, values in self._pool.tensors.items() if name not in _RENDERING_KEYS
        }
        sequences["camera_positions"] = vary_mounts(sequences["camera_positions"], 0.2 * _AUGMENTATION_STRENGTH)
        images, sequences["is_rig_wrong"] = self._render_sequences(indices, sequences)
        for name, detector in self._detectors.items():
            view_name = detector.config.view_name
            # The rounding errors of bfloat16 would look like jitter that the served networks do not have.
            with torch.autocast(self._pool.device.type, torch.float16, self._pool.device.type == "cuda"):
                outputs = detector(images[view_name])
            points = unproject_keypoints(outputs.keypoints, CANONICAL_VIEWS[view_name], torch)
            results = {
                "keypoints": torch.cat([points, outputs.keypoints[..., 3:]], -1),
                "gravity": outputs.gravity,
                "person": outputs.person_logit.sigmoid(),
            }
            for key, values in results.items():
                sequences[f"{name}/{key}"] = values.nan_to_num(0, 0, 0).unflatten(0, (-1, STEP_COUNT))
        return sequences
