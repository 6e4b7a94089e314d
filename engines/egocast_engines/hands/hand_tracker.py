"""Follows both hands of one subject in the front camera's video."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.body.pose import Pose
from egocast.body.skeleton import ELBOWS, WRISTS
from egocast.devices.rig import Camera, Rig
from egocast.errors import InputError
from egocast.expression.expression import Expression
from egocast.expression.hand import SIDES, Side
from egocast.rotations import compute_shortest_arc_rotation, normalize_vectors
from egocast_engines.body_model import load_body_model
from egocast_engines.hands.hand_filter import HandFilter
from egocast_engines.hands.hand_view import WRIST_POINT, HandView
from egocast_engines.hands.network import HandEstimate, estimate_hand
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths

MIN_FOCAL_LENGTH_PX = 180
"""A 183° fisheye of 576 px. A palm that is half a meter away is then 32 px long."""
_MIN_DISTANCE_M = 0.1
_TRACKING_INTERVAL_S = 0.06
_SEARCH_INTERVAL_S = 0.12
_MAX_COORDINATE_ERROR = 0.25
_MAX_WRIST_OFFSET_M = 0.14
"""Further from the body's wrist, a hand is the other one, or somebody else's."""
_SAME_HAND_DISTANCE_M = 0.025
_MAX_LANDMARK_AGE_S = 0.3


def compute_hand_video_scale(rig: Rig) -> float | None:
    """Return the video's smallest power-of-two scale that gives fingers, or None if the full size is too small."""
    if rig.front is None or rig.front.fx < MIN_FOCAL_LENGTH_PX:
        return None
    return 0.5 ** int(math.log2(rig.front.fx / MIN_FOCAL_LENGTH_PX))


@dataclass
class _HandTrack:
    """One hand's state. Directions are unit vectors in the camera's axes.

    Attributes:
        side: The hand.
        filter: Its fingers.
        update_time_s: The time of the last attempt to estimate it.
        rays: The directions of its points at that time, (21, 3), or None if it was not found.
        wrist_ray: The direction of the body's wrist at that time, (3,).
        fingertip_error_m: The expected error of that estimate.
    """

    side: Side
    filter: HandFilter = field(default_factory=HandFilter)
    update_time_s: float = -math.inf
    rays: FloatArray | None = None
    wrist_ray: FloatArray = field(default_factory=lambda: np.zeros(3))
    fingertip_error_m: float = math.inf

    def is_update_due(self, time_s: float) -> bool:
        return abs(time_s - self.update_time_s) >= (_SEARCH_INTERVAL_S if self.rays is None else _TRACKING_INTERVAL_S)

    def has_better_match(self, rays: FloatArray, estimate: HandEstimate, distance_m: float) -> bool:
        """Return whether the other side's `estimate`, in the directions `rays`, is a worse one of this same hand."""
        if self.rays is None or self.fingertip_error_m > estimate.fingertip_error_m:
            return False
        return bool(np.linalg.norm(self.rays - rays, axis=1).mean() * distance_m < _SAME_HAND_DISTANCE_M)

    def predict_view(self, elbow: FloatArray, wrist: FloatArray, time_s: float) -> HandView:
        """Move the last landmarks with the body's wrist, or else search beyond the forearm."""
        if self.rays is None or abs(time_s - self.update_time_s) > _MAX_LANDMARK_AGE_S:
            return HandView.from_arm(elbow, wrist, self.side)
        rotation = compute_shortest_arc_rotation(self.wrist_ray, normalize_vectors(wrist))
        forearm = normalize_vectors(wrist - elbow)
        return HandView.from_landmarks(self.rays @ rotation.T, float(np.linalg.norm(wrist)), self.side, forearm)


def _is_in_image(view: HandView, camera: Camera) -> bool:
    pixel = camera.project_points(view.axes[:, 2])
    return bool(((pixel >= 0) & (pixel < camera.size)).all())


class HandTracker:
    """The fingers of one subject. Estimating is optional work: without calls of `update`, the hands relax.

    Raises:
        InputError: `rig` has no front camera.
    """

    def __init__(self, rig: Rig, model_paths: ModelPaths = DEFAULT_MODEL_PATHS) -> None:
        if rig.front is None:
            raise InputError("the rig has no front camera, so the fingers cannot be estimated")
        self._camera = rig.front
        self._model_paths = model_paths
        self._tracks = [_HandTrack(side) for side in SIDES]

    def is_update_due(self, time_s: float) -> bool:
        """Return whether `update` has work to do for a frame that was captured at `time_s`."""
        return any(track.is_update_due(time_s) for track in self._tracks)

    def update(self, image: ImageArray | Callable[[], ImageArray], pose: Pose, betas: FloatArray) -> None:
        """Estimate the hand that has waited longest, which runs the network at most once.

        Args:
            image: The front camera's RGB image at any scale, or a function that returns it when it is needed.
            pose: The body in that image.
            betas: The shape that `pose` was solved for, (10,).
        """
        due_tracks = [track for track in self._tracks if track.is_update_due(pose.time_s)]
        if not due_tracks:
            return
        track = min(due_tracks, key=lambda track: track.update_time_s)
        elbow, wrist = self._locate_forearm(pose, betas, track.side)
        distance_m = float(np.linalg.norm(wrist))
        view = track.predict_view(elbow, wrist, pose.time_s) if distance_m > _MIN_DISTANCE_M else None
        track.update_time_s = pose.time_s
        track.rays = None
        if view is None or not _is_in_image(view, self._camera):
            return
        image = image() if callable(image) else image
        camera = self._camera.scale_to_size(image.shape[1], image.shape[0])
        # Scaled video has even dimensions, which can make it slightly smaller than `compute_hand_video_scale` says.
        if camera.fx < 0.98 * MIN_FOCAL_LENGTH_PX:
            return

        estimate = estimate_hand(view.remap_image(image, camera), self._model_paths)
        rays = view.unproject_coordinates(estimate.coordinates)
        wrist_offset_m = np.linalg.norm(rays[WRIST_POINT] * distance_m - wrist)
        is_found = estimate.coordinate_error < _MAX_COORDINATE_ERROR and wrist_offset_m < _MAX_WRIST_OFFSET_M
        if is_found and not any(other.has_better_match(rays, estimate, distance_m) for other in self._tracks):
            track.rays = rays
            track.fingertip_error_m = estimate.fingertip_error_m
            track.wrist_ray = wrist / distance_m
            track.filter.add_estimate(estimate, pose.time_s)

    def sample_expression(self, time_s: float) -> Expression:
        """Return both hands at `time_s`. Call it for each pose. A hand that has relaxed is None."""
        left_hand, right_hand = (track.filter.sample_hand(time_s) for track in self._tracks)
        return Expression(time_s, left_hand, right_hand)

    def _locate_forearm(self, pose: Pose, betas: FloatArray, side: Side) -> FloatArray:
        """Return the elbow and the wrist in the camera's axes, (2, 3)."""
        skeleton = load_body_model().compute_skeleton(betas)
        rotations, joints = pose.compute_forward_kinematics(skeleton.joints)
        index = SIDES.index(side)
        points = skeleton.transform_to_headset(joints[[ELBOWS[index], WRISTS[index]]], rotations, joints)
        return self._camera.transform_from_headset(points)
