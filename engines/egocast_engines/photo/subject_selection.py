"""Selects the subject of a photo, and rejects a photo that does not show one torso and head from the front."""

from typing import NamedTuple

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast_engines.photo.face_landmarks import detect_face_on_body
from egocast_engines.photo.pose_landmarks import (
    ANKLES,
    EYES,
    HIPS,
    INDEX_FINGERS,
    KNEES,
    MOUTH,
    NOSE,
    SHOULDERS,
    WRISTS,
    PoseDetection,
    detect_poses,
    refine_with_test_time_augmentation,
)
from egocast_engines.photo.roi import ImagePyramid, RegionOfInterest

_MIN_CONFIDENCE_WITHOUT_FACE = 0.995
MAX_BYSTANDER_SIZE_RATIO = 0.6
_MIN_TORSO_LENGTH_PX = 40
_MIN_LANDMARK_VISIBILITY = 0.3
_MAX_YAW_DEG = 70
_PATCH_PX = 12
_LAB_WEIGHTS = (0.5, 1, 1)
_MAX_COLOR_DISTANCE = 9.0
"""In CIELAB, scaled by `_LAB_WEIGHTS`."""
ERROR_HINT = "use a photo of one person who faces the camera"


class SeveralPeopleError(InputError):
    """The photo shows more than one person of a similar size."""

    def __init__(self, message: str = "there are several people in the photo; crop it to one") -> None:
        super().__init__(message)


class Subject(NamedTuple):
    """A person's pose landmarks, and their face landmarks (478, 3) if the face is visible."""

    detection: PoseDetection
    face_landmarks: FloatArray | None

    @property
    def has_face(self) -> bool:
        """Whether face landmarks were found."""
        return self.face_landmarks is not None


def _is_duplicate_detection(candidate: Subject, known: PoseDetection) -> bool:
    """A candidate with a face is a duplicate if it mostly overlaps `known`, and one without if it overlaps at all."""
    pixels = candidate.detection.pixels
    overlaps = np.array([known.sample_mask(pixel) for pixel in pixels[[NOSE, *SHOULDERS, *HIPS, *KNEES]]])
    overlap = overlaps.mean() if candidate.has_face else overlaps.max()
    is_same_head = np.linalg.norm(pixels[NOSE] - known.pixels[NOSE]) < 0.2 * known.torso_length_px
    return bool(is_same_head or overlap > 0.5)


def _compute_priority(subject: Subject, candidates: list[Subject]) -> tuple[bool, int, bool, float]:
    """The models can find an upright body and face on a sideways one, so the faces vote on the photo's orientation."""
    quarter_turns = subject.detection.quarter_turns
    vote_count = sum(other.has_face and other.detection.quarter_turns == quarter_turns for other in candidates)
    return subject.has_face, vote_count, quarter_turns == 0, subject.detection.confidence


def _detect_distinct_subjects(pyramid: ImagePyramid) -> list[Subject]:
    """Detect the people in a photo, keeping the detection with the highest priority for each."""
    candidates = [Subject(detection, detect_face_on_body(pyramid, detection)) for detection in detect_poses(pyramid)]
    subjects: list[Subject] = []
    for candidate in sorted(candidates, key=lambda subject: _compute_priority(subject, candidates), reverse=True):
        is_credible = candidate.has_face or candidate.detection.confidence > _MIN_CONFIDENCE_WITHOUT_FACE
        if is_credible and not any(_is_duplicate_detection(candidate, known.detection) for known in subjects):
            subjects.append(candidate)
    return subjects


def _check_upper_body_visible(pyramid: ImagePyramid, detection: PoseDetection, has_face: bool) -> None:
    is_in_photo = pyramid.contains_pixels(detection.pixels)
    # If the head is outside the photo, the model puts the eyes at the photo's edge.
    forehead = detection.pixels[EYES].mean(0) + detection.roi.up_direction * 0.15 * detection.torso_length_px
    if not (is_in_photo[EYES].all() and (has_face or pyramid.contains_pixels(forehead))):
        raise InputError(f"the photo shows only part of a person: the head is cut off; {ERROR_HINT}")
    if not is_in_photo[SHOULDERS + HIPS].all():
        raise InputError(f"the photo shows only part of a person: the torso is cut off; {ERROR_HINT}")


def is_full_length(pyramid: ImagePyramid, detection: PoseDetection) -> bool:
    """Return whether both knees of `detection` are in the photo, and at least one ankle is visible."""
    is_in_photo = pyramid.contains_pixels(detection.pixels)
    is_visible = is_in_photo & (detection.visibility > _MIN_LANDMARK_VISIBILITY)
    return bool(is_visible[ANKLES].any() and is_in_photo[KNEES].all())


def _estimate_yaw_deg(detection: PoseDetection) -> float:
    """Return the torso's yaw, from 0 when it faces the camera to 180 when it faces away."""
    left, right = detection.positions_m[SHOULDERS] + detection.positions_m[HIPS]
    lateral_axis = left - right
    image_component = lateral_axis[:2] @ -detection.roi.up_direction[::-1]
    return float(abs(np.degrees(np.arctan2(lateral_axis[2], image_component))))


def _sample_lab_colors(pyramid: ImagePyramid, center: FloatArray, radius_px: float) -> FloatArray:
    patch = pyramid.sample_region(RegionOfInterest(center, np.array([0, -radius_px])), _PATCH_PX)
    return np.asarray(cv2.cvtColor(patch, cv2.COLOR_RGB2LAB).reshape(-1, 3) * _LAB_WEIGHTS)


def _is_skin_under_hair(pyramid: ImagePyramid, detection: PoseDetection) -> bool:
    """Return whether the head's center has the color of a hand and its top does not, as in a view from the front."""
    torso_px = detection.torso_length_px
    face_center = detection.pixels[EYES + MOUTH].mean(0)
    face_color = np.median(_sample_lab_colors(pyramid, face_center, 0.06 * torso_px), 0)

    def compute_matching_fraction(center: FloatArray, radius_px: float, max_distance: float) -> float:
        distances = np.linalg.norm(_sample_lab_colors(pyramid, center, radius_px) - face_color, axis=1)
        return float((distances < max_distance).mean())

    hands = (detection.pixels[WRISTS] + detection.pixels[INDEX_FINGERS]) / 2
    if max(compute_matching_fraction(hand, 0.1 * torso_px, _MAX_COLOR_DISTANCE) for hand in hands) <= 0.1:
        return False
    upward_line = face_center + detection.roi.up_direction * torso_px * np.arange(0, 0.4, 0.02)[:, None]
    head_pixels = [pixel for pixel in upward_line if detection.sample_mask(pixel) > 0.5]
    if len(head_pixels) < 3:
        return False
    return compute_matching_fraction(head_pixels[-3], 0.02 * torso_px, 2 * _MAX_COLOR_DISTANCE) < 0.3


def _ensure_facing_camera(pyramid: ImagePyramid, detection: PoseDetection, has_face: bool) -> PoseDetection:
    """Return `detection`, facing the camera. Without a face its left and right are unreliable, so colors decide."""
    yaw_deg = _estimate_yaw_deg(detection)
    if _MAX_YAW_DEG < yaw_deg < 180 - _MAX_YAW_DEG:
        raise InputError(f"the photo shows a person from the side; {ERROR_HINT}")
    is_facing_away = yaw_deg > 90
    if has_face and is_facing_away:
        raise InputError(f"the photo shows a person from behind, looking back; {ERROR_HINT}")
    if not has_face and not _is_skin_under_hair(pyramid, detection):
        raise InputError(f"the photo shows a person from behind, or with their face hidden; {ERROR_HINT}")
    return detection.flip_front_to_back() if is_facing_away else detection


def select_subject(pyramid: ImagePyramid) -> Subject:
    """Return the largest person in a photo. Much smaller people are ignored.

    Raises:
        InputError: There is not exactly one such person, or they are cut off, too small or not facing the camera.
    """
    subjects = _detect_distinct_subjects(pyramid)
    if not subjects:
        raise InputError(f"there is no person in the photo, or only part of one; {ERROR_HINT}")
    subject = max(subjects, key=lambda candidate: candidate.detection.roi.radius)
    max_bystander_radius = MAX_BYSTANDER_SIZE_RATIO * subject.detection.roi.radius
    if sum(other.detection.roi.radius > max_bystander_radius for other in subjects) > 1:
        raise SeveralPeopleError
    detection = refine_with_test_time_augmentation(pyramid, subject.detection)
    _check_upper_body_visible(pyramid, detection, subject.has_face)
    if detection.torso_length_px < _MIN_TORSO_LENGTH_PX:
        raise InputError("the person is too small in the photo; use a closer or larger one")
    return Subject(_ensure_facing_camera(pyramid, detection, subject.has_face), subject.face_landmarks)
