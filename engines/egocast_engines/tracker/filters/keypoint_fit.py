"""Keeps the served limbs on the keypoints that the front camera sees with confidence.

The fusion network weighs the keypoints against a prior on human poses. On cameras and people unlike its training data,
it can put a limb several degrees from where the limb is plainly visible.
"""

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import ANKLES, ELBOWS, KNEES, TOES, WRISTS
from egocast_engines.tracker.detection import VIEW_INDICES, compute_keypoint_confidence
from egocast_engines.tracker.features import HEAD_JOINT_FROM_VIEWS, HEADSET_AXIS_SIGNS, TrackerInputs

_FITTED_JOINTS = ELBOWS + KNEES + WRISTS + ANKLES
_WRIST_ROWS = slice(4, 6)
_FRONT = VIEW_INDICES["front"]
# For the elbows, the knees, the wrists and the ankles.
_MIN_CONFIDENCE = np.repeat([0.15, 0.25, 0.15, 0.45], 2)
_FULL_CONFIDENCE = np.repeat([0.4, 0.8, 0.4, 0.9], 2)
_CORRECTION_S = np.repeat([0.15, 0.15, 0.15, 0.6], 2)
_RELEASE_S = np.repeat([1.0, 0.35, 1.0, 1.0], 2)
_HIDDEN_RELEASE_S = 0.3
_MAX_OFFSET_M = 0.15


def transform_to_front_camera(
    inputs: TrackerInputs, head: FloatArray, eyes: FloatArray, joints: FloatArray
) -> tuple[FloatArray, FloatArray]:
    """Return the solved `joints` (24, 3) and the front view's keypoints, relative to that camera, in the world's axes.

    `head` (3, 3) and `eyes` (3,) are those of the solved pose.
    """
    camera_position = eyes + head @ (inputs.camera_positions[_FRONT] * HEADSET_AXIS_SIGNS)
    return joints - camera_position, inputs.points[_FRONT] @ (head @ HEAD_JOINT_FROM_VIEWS[_FRONT]).T


class KeypointFit:
    """An integral controller: each step's residuals accumulate into offsets of the next step's solver targets.

    Attributes:
        offsets: For the left and right elbows, knees, wrists and ankles, in the world, in meters, (8, 3).
    """

    def __init__(self) -> None:
        self.offsets = np.zeros((len(_FITTED_JOINTS), 3))

    def remove_leg_offsets(self, joints: FloatArray) -> FloatArray:
        """Return the solved `joints` (24, 3) without the legs' fit, which hides a wrong calibration."""
        _, knee_offsets, _, ankle_offsets = self.offsets.reshape(4, 2, 3)
        unfitted_joints = joints.copy()
        unfitted_joints[KNEES] -= knee_offsets
        unfitted_joints[ANKLES] -= ankle_offsets
        unfitted_joints[TOES] -= ankle_offsets
        return unfitted_joints

    def update_offsets(self, inputs: TrackerInputs, joints: FloatArray, keypoints: FloatArray, step_s: float) -> None:
        """Measure the solved `joints` against the detected `keypoints`, both from `transform_to_front_camera`."""
        confidence = compute_keypoint_confidence(inputs)[_FRONT, _FITTED_JOINTS]
        weights = ((confidence - _MIN_CONFIDENCE) / (_FULL_CONFIDENCE - _MIN_CONFIDENCE)).clip(0, 1)
        # A tracked wrist is more accurate than the images.
        weights[_WRIST_ROWS] *= 1 - inputs.has_wrists
        rays, vectors = keypoints[_FITTED_JOINTS], joints[_FITTED_JOINTS]
        distances_m = np.sqrt(np.vecdot(vectors, vectors))
        residuals = rays * (distances_m / np.sqrt(np.vecdot(rays, rays) + 1e-12))[:, None] - vectors

        gains = (1 - np.exp(-step_s / _CORRECTION_S)) * weights
        decays = np.exp(-step_s * (weights / _RELEASE_S + (1 - weights) / _HIDDEN_RELEASE_S))
        offsets = decays[:, None] * self.offsets + gains[:, None] * residuals
        lengths_m = np.sqrt(np.vecdot(offsets, offsets))
        self.offsets = offsets * (_MAX_OFFSET_M / np.maximum(lengths_m, _MAX_OFFSET_M))[:, None]
