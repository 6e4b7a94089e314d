"""Gathers the measurements of a wearer that the networks receive beside their images."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.observation.camera_observation import KeyframeObservation
from egocast_engines.avatar.observation.color_candidates import compute_color_candidates
from egocast_engines.avatar.observation.region_stats import compute_region_stats
from egocast_engines.segmentation import SegmentationClass

NAPE_MAP_SHAPE = (16, 16, len(SegmentationClass))


@dataclass(frozen=True, eq=False)
class WearerMeasurements:
    """Statistics over all keyframes. The attribute names are ONNX input names and keys in datasets."""

    region_stats: FloatArray
    """See `compute_region_stats`."""
    color_candidates: FloatArray
    """See `compute_color_candidates`."""
    nape_map: FloatArray
    """Shape `NAPE_MAP_SHAPE`: the mean segmentation of the back view, in which the head does not move."""
    back_camera_position: FloatArray
    """Shape (3,), in meters in the headset's frame. It and `nape_map` are zero if no back view shows a person."""

    @classmethod
    def from_keyframes(cls, keyframes: Sequence[KeyframeObservation]) -> Self:
        """Measure `keyframes`, which show a person."""
        back_images = [
            image for keyframe in keyframes for image in keyframe.camera_observations if image.camera_name == "back"
        ]
        nape_map = np.zeros(NAPE_MAP_SHAPE, np.float32)
        for image in back_images:
            probabilities = image.part_probabilities / len(back_images)
            channels = [
                cv2.resize(channel, NAPE_MAP_SHAPE[:2], interpolation=cv2.INTER_AREA)
                for channel in cv2.split(probabilities)
            ]
            nape_map += np.dstack(channels)
        position = np.array(back_images[0].camera.position if back_images else (0, 0, 0), np.float32)
        return cls(compute_region_stats(keyframes), compute_color_candidates(keyframes), nape_map, position)
