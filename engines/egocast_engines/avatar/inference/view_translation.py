"""Translates headset views to third-person views, and recovers a body shape and a texture from those.

H and W are the height and width of the orthographic views.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.skeleton import HIPS, JOINT_COUNT
from egocast_engines.avatar.geometry.orthographic_views import (
    HEIGHT_PX,
    PX_PER_M,
    VIEW_CENTER,
    WIDTH_PX,
    project_views_to_uv,
)
from egocast_engines.avatar.geometry.posed_body import PosedBody, get_eye_height_gradient
from egocast_engines.avatar.inference.networks import AvatarNetworks, run_single_example
from egocast_engines.avatar.inference.occupancy_inputs import OccupancyInput
from egocast_engines.avatar.observation.aggregation import AggregatedObservations
from egocast_engines.avatar.observation.measurements import WearerMeasurements
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.color import convert_to_uint8
from egocast_engines.segmentation import SegmentationClass

_MAX_INPUT_VIEW_COUNT = 3
_COLOR_CHANNELS = slice(0, 3)
_CLASS_CHANNELS = slice(3, None)
_CENTER_COLUMNS = slice(WIDTH_PX // 2 - 1, WIDTH_PX // 2 + 1)
_GARMENT_CLASSES = [SegmentationClass.TOP, SegmentationClass.BOTTOM]


@dataclass(frozen=True, eq=False)
class TranslatedViews:
    """The view translator's front and back views of a subject."""

    prediction: FloatArray
    """Shape (2, H, W, 9): RGB from 0 to 1, then the probability of each `SegmentationClass`."""
    posed_body: PosedBody
    """The body on which the views were conditioned."""
    has_skirt: bool

    @classmethod
    def from_headset_views(
        cls,
        headset_views: ImageArray,
        observations: AggregatedObservations,
        posed_body: PosedBody,
        has_skirt: bool,
        networks: AvatarNetworks,
    ) -> Self:
        """Run the view translator on up to three evenly spaced keyframes, and average its predictions.

        Args:
            headset_views: Shape (N, 2, 128, 128, 3): `stack_headset_views` of each keyframe.
            observations: The aggregate of all N keyframes.
            posed_body: The shape and pose that the views should show, in the body frame.
            has_skirt: Whether the views should show a skirt.
            networks: Provides the view translator.
        """
        stride = math.ceil(len(headset_views) / _MAX_INPUT_VIEW_COUNT)
        selected_views = np.ascontiguousarray(headset_views[::stride])
        shared_inputs = {
            "guide": observations.render_conditioning_image(posed_body),
            "swatches": observations.part_color_stats,
            "probes": observations.leg_gap_samples,
            "skirt": np.float32(has_skirt),
        }
        batched_inputs = {name: np.array([value] * len(selected_views)) for name, value in shared_inputs.items()}
        (predictions,) = networks.view_translator.run_inference(["drawn"], headset=selected_views, **batched_inputs)
        return cls(predictions.mean(0), posed_body, has_skirt)

    @property
    def views(self) -> ImageArray:
        """Shape (2, H, W, 3): the front and back views as 8-bit RGB."""
        return convert_to_uint8(self.prediction[..., _COLOR_CHANNELS])

    @property
    def silhouette(self) -> FloatArray:
        """Shape (H, W): the foreground probability, averaged over the two views."""
        background: FloatArray = self.prediction[..., _CLASS_CHANNELS][..., SegmentationClass.BACKGROUND].mean(0)
        return 1 - background

    def estimate_skirt_hem_y(self) -> float | None:
        """Return the height of the skirt's hem on the mean body, in meters, or None if there is no skirt."""
        if not self.has_skirt:
            return None
        # Below the hips, the center columns are between the legs, where only a skirt has cloth.
        probabilities = self.prediction[:, :, _CENTER_COLUMNS, _CLASS_CHANNELS]
        cloth_by_row = probabilities[..., _GARMENT_CLASSES].sum(3).mean((0, 2))
        row_heights_m = VIEW_CENTER[1] + ((HEIGHT_PX - 1) / 2 - np.arange(HEIGHT_PX)) / PX_PER_M
        hip_y = self.posed_body.joints[HIPS[0], 1]
        skirt_length_m = cloth_by_row[row_heights_m < hip_y].sum() / PX_PER_M
        mean_hip_y = load_body_model().compute_skeleton(np.zeros(SHAPE_COUNT)).joints[HIPS[0], 1]
        return float(1 - skirt_length_m / hip_y) * float(mean_hip_y)

    def build_occupancy_input(self, posed_body: PosedBody) -> OccupancyInput:
        """Combine these views with `posed_body`, which may have a refined shape."""
        return OccupancyInput(self.views, self.silhouette, posed_body)

    def project_to_uv(self) -> FloatArray:
        """Project `prediction` onto the body's UV map, giving shape (UV_PX, UV_PX, 9)."""
        return project_views_to_uv(self.prediction, self.silhouette, self.posed_body)

    def build_texture_input(self) -> ImageArray:
        """Return the texture generator's input: `project_to_uv` as 8-bit values."""
        return convert_to_uint8(self.project_to_uv())


def run_mesh_recovery(view: ImageArray, networks: AvatarNetworks) -> tuple[FloatArray, FloatArray, FloatArray]:
    """Estimate the body in a front `view` of shape (H, W, 3).

    Returns:
        Rotation vectors of shape (24, 3), shape coefficients of shape (10,), and the camera's parameters.
    """
    (outputs,) = networks.mesh_recovery.run_inference(["values"], view=view[None])
    pose_size = 3 * JOINT_COUNT
    rotvecs, betas, camera = np.split(outputs[0].astype(float), [pose_size, pose_size + SHAPE_COUNT])
    return rotvecs.reshape(-1, 3), betas, camera


def average_shape_estimates(translation: TranslatedViews, networks: AvatarNetworks) -> FloatArray:
    """Average the tracker's shape coefficients (10,) with mesh recovery's, keeping the tracker's eye height."""
    tracked_betas = translation.posed_body.betas
    _, recovered_betas, _ = run_mesh_recovery(translation.views[0], networks)
    change = (recovered_betas - tracked_betas) / 2
    gradient = get_eye_height_gradient()
    eye_height_component = gradient * (gradient @ change) / (gradient @ gradient)
    return np.asarray(tracked_betas + change - eye_height_component)


def generate_texture(
    translation: TranslatedViews, measurements: WearerMeasurements, networks: AvatarNetworks
) -> FloatArray:
    """Run the texture generator.

    Returns:
        Shape (UV_PX, UV_PX, 9): the body's UV map, with albedo and then each `SegmentationClass`'s probability.
    """
    wrapped = translation.build_texture_input()
    return run_single_example(networks.texture_generator, "texture", wrapped=wrapped, **vars(measurements))
