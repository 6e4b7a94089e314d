"""Runs the hand network on one view."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.expression.hand import DIGIT_COUNT
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.runtime.runner import Runner

NETWORK_NAME = "hand"
OUTPUT_NAMES = ["angles", "pinch", "landmarks", "log_errors"]


@dataclass(frozen=True)
class HandEstimate:
    """The network's result for one view.

    Attributes:
        angles: As in `HandPose`, but not limited, (15, 2).
        pinch: As in `HandPose`, (4,).
        coordinates: The image coordinates of the hand's points in the view, (21, 2).
        fingertip_error_m: The expected distance of a fingertip from its true position, relative to the palm.
        coordinate_error: The expected distance of a point from its true image coordinates.
    """

    angles: FloatArray
    pinch: FloatArray
    coordinates: FloatArray
    fingertip_error_m: float
    coordinate_error: float


@cache
def load_hand_networks(model_paths: ModelPaths = DEFAULT_MODEL_PATHS) -> Runner:
    """Load the network once for each process. It always runs on the CPU, where it cannot delay a GPU's poses."""
    # ONNX Runtime is slow to import, and a server's main process only needs `compute_hand_video_scale`.
    from egocast_engines.runtime.cpu_runner import CpuRunner

    return CpuRunner.from_file(model_paths.get_path(NETWORK_NAME))


def estimate_hand(view_image: ImageArray, model_paths: ModelPaths) -> HandEstimate:
    """Estimate the left hand in the result of `HandView.remap_image`."""
    outputs = load_hand_networks(model_paths).run_inference(OUTPUT_NAMES, {"view": view_image[None]})
    angles, pinch, landmarks, log_errors = (output[0].astype(float) for output in outputs)
    errors = np.exp(log_errors)
    return HandEstimate(angles, pinch.clip(0, 1), landmarks[:, :2], errors[:DIGIT_COUNT].mean(), errors[DIGIT_COUNT])
