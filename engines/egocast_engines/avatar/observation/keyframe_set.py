"""Analyzes all the keyframes of a build, and decides whether they show a person."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from egocast.array_types import ImageArray
from egocast_engines.avatar.observation.aggregation import AggregatedObservations, stack_headset_views
from egocast_engines.avatar.observation.camera_observation import (
    CameraObservation,
    KeyframeObservation,
    analyze_keyframe,
)
from egocast_engines.avatar.observation.keyframe_selector import BuildInput
from egocast_engines.avatar.observation.measurements import WearerMeasurements
from egocast_engines.paths import ModelPaths
from egocast_engines.segmentation import SegmentationClass

_MIN_AGREEMENT = 0.5
_MIN_KEYFRAME_COUNT = 3
_MIN_OBSERVED_AREA_M2 = {
    SegmentationClass.SKIN: 0.004,
    SegmentationClass.TOP: 0.02,
    SegmentationClass.BOTTOM: 0.006,
    SegmentationClass.SHOES: 0.001,
    SegmentationClass.HAIR: 0.001,
}
"""The area, summed over the keyframes, from which a part counts as observed."""


def _is_person_in_view(keyframe: KeyframeObservation, camera_name: str) -> bool:
    return any(
        image.camera_name == camera_name and image.agreement > _MIN_AGREEMENT and image.has_matching_silhouette()
        for image in keyframe.camera_observations
    )


@dataclass(frozen=True, eq=False)
class KeyframeSet:
    """The N keyframes of a build in which a person is in view."""

    observations: list[KeyframeObservation]

    @classmethod
    def from_build_input(cls, build_input: BuildInput, model_paths: ModelPaths) -> Self:
        """Segment the keyframes of `build_input` with the keypoint detectors in `model_paths`."""
        results = [
            analyze_keyframe(keyframe, build_input.rig, build_input.betas, model_paths=model_paths)
            for keyframe in build_input.keyframes
        ]
        # The back view has few body pixels, and an empty room can match it, so the front view decides.
        camera_name = "front" if "front" in build_input.rig.cameras else "back"
        return cls([result for result in results if result is not None and _is_person_in_view(result, camera_name)])

    @cached_property
    def aggregate(self) -> AggregatedObservations:
        """The mean over the keyframes."""
        return AggregatedObservations.from_keyframes(self.observations)

    @cached_property
    def measurements(self) -> WearerMeasurements:
        """The statistics of the keyframes' colors and silhouettes."""
        return WearerMeasurements.from_keyframes(self.observations)

    @cached_property
    def headset_views(self) -> ImageArray:
        """Shape (N, 2, 128, 128, 3): each keyframe's front and back canonical views."""
        return np.array([stack_headset_views(observation) for observation in self.observations])

    @property
    def images(self) -> list[CameraObservation]:
        """Every camera's observation of every keyframe."""
        return [image for keyframe in self.observations for image in keyframe.camera_observations]

    @property
    def mean_agreement(self) -> float:
        """The mean of `CameraObservation.agreement` over `images`."""
        return float(np.mean([image.agreement for image in self.images]))

    @property
    def observed_parts(self) -> set[SegmentationClass]:
        """The body parts of which the keyframes show enough to measure a color."""
        return {
            part
            for part, min_area_m2 in _MIN_OBSERVED_AREA_M2.items()
            if self.aggregate.estimate_area_m2(part) * len(self.observations) >= min_area_m2
        }

    def has_person(self) -> bool:
        """Return whether there are enough keyframes to build an avatar from."""
        return len(self.observations) >= _MIN_KEYFRAME_COUNT
