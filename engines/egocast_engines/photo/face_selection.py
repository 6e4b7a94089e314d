"""Finds the subject's face with BlazeFace, in a photo that may show nothing else of them."""

import cv2
import numpy as np

from egocast.errors import InputError
from egocast_engines.photo.face import Face
from egocast_engines.photo.face_landmarks import FACE_ROI_SCALE, detect_face_landmarks
from egocast_engines.photo.litert_runner import compute_sigmoid, run_model
from egocast_engines.photo.pose_landmarks import build_anchors, build_search_regions
from egocast_engines.photo.roi import ImagePyramid, RegionOfInterest
from egocast_engines.photo.subject_selection import ERROR_HINT, MAX_BYSTANDER_SIZE_RATIO, SeveralPeopleError

_DETECTOR_PX = 128
_ANCHORS = build_anchors(((16, 2), (8, 6)), _DETECTOR_PX)
_MIN_DETECTOR_SCORE = 0.5
_NMS_IOU_THRESHOLD = 0.3
_MAX_CANDIDATE_COUNT = 5
_MIN_UP_COSINE = 0.3
_MIN_PX_PER_M = 160
"""About 10 px between the eyes."""
_OTHER_UP_DIRECTIONS = np.array([[1, 0], [-1, 0], [0, 1]])
"""For a photo that has lost its EXIF orientation."""


def _run_detector(pyramid: ImagePyramid, roi: RegionOfInterest) -> list[tuple[float, RegionOfInterest]]:
    """Return a score and an upright region for each face in `roi`."""
    regressions, logits = run_model("face_detector", pyramid.sample_region(roi, _DETECTOR_PX) * 2 - 1)
    scores = compute_sigmoid(logits[:, 0])
    center_offsets, sizes, eye_offsets, _ = np.split(regressions, [2, 4, 8], 1)
    boxes = np.column_stack([_ANCHORS + center_offsets - sizes / 2, sizes])
    detections = []
    for index in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), _MIN_DETECTOR_SCORE, _NMS_IOU_THRESHOLD):
        offsets = np.vstack([center_offsets[index], eye_offsets[index].reshape(2, 2)])
        center, right_eye, left_eye = roi.transform_to_photo(_ANCHORS[index] + offsets, _DETECTOR_PX)
        right = (left_eye - right_eye) / np.linalg.norm(left_eye - right_eye)
        radius_px = FACE_ROI_SCALE * sizes[index].max() * roi.radius / _DETECTOR_PX
        detections.append((float(scores[index]), RegionOfInterest(center, right[::-1] * (1, -1) * radius_px)))
    return detections


def _detect_faces(pyramid: ImagePyramid) -> list[Face]:
    regions = build_search_regions(pyramid.size)
    whole_photo = regions[0]
    regions += [RegionOfInterest(whole_photo.center, up * whole_photo.radius) for up in _OTHER_UP_DIRECTIONS]
    detections = [detection for roi in regions for detection in _run_detector(pyramid, roi)]
    candidates: list[RegionOfInterest] = []
    for _, roi in sorted(detections, key=lambda detection: -detection[0]):
        if all(np.linalg.norm(roi.center - other.center) > other.radius / FACE_ROI_SCALE for other in candidates):
            candidates.append(roi)
    faces: list[Face] = []
    for roi in candidates[:_MAX_CANDIDATE_COUNT]:
        landmarks = detect_face_landmarks(pyramid, [roi])
        # Two regions can converge on one face.
        if landmarks is not None and not any(
            np.linalg.norm((landmarks - face.landmarks).mean(0)[:2]) < 0.05 * face.px_per_m for face in faces
        ):
            faces.append(Face(pyramid, landmarks))
    # The rotated searches can mistake hands for a face. Real faces are the same way up as the most confident one.
    return [face for face in faces if face.up_direction @ faces[0].up_direction > _MIN_UP_COSINE]


def select_face(pyramid: ImagePyramid) -> Face | None:
    """Return the largest face in a photo, or None if none is found. Much smaller faces are ignored.

    Raises:
        SeveralPeopleError: Another face has a similar size.
    """
    faces = sorted(_detect_faces(pyramid), key=lambda face: -face.px_per_m)
    if len(faces) > 1 and faces[1].px_per_m > MAX_BYSTANDER_SIZE_RATIO * faces[0].px_per_m:
        raise SeveralPeopleError
    return next(iter(faces), None)


def require_usable_face(face: Face) -> Face:
    """Return `face`, or raise `InputError` if it is too small or in profile."""
    if face.px_per_m < _MIN_PX_PER_M:
        raise InputError("the person is too small in the photo; use a closer or larger one")
    if not face.is_frontal:
        raise InputError(f"the photo shows a face in profile; {ERROR_HINT}")
    return face
