"""Pairs the pose and face landmarks with points on the body model."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from egocast.array_types import BoolArray, FloatArray, IntArray
from egocast.body.skeleton import ANKLES, ELBOWS, HIPS, JOINT_COUNT, KNEES, SHOULDERS, WRISTS
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.photo import pose_landmarks
from egocast_engines.photo.pose_landmarks import PoseDetection

# The tables give the left side, in millimeters on the mean body. "std" is the landmark's standard deviation.
_LIMB_CORRESPONDENCES = (
    # landmarks, joints, offset from the joint, std in the image plane, std in depth
    (pose_landmarks.SHOULDERS, SHOULDERS, (-8, 2, 0), 15, 55),
    (pose_landmarks.ELBOWS, ELBOWS, (0, 0, 0), 20, 55),
    (pose_landmarks.WRISTS, WRISTS, (-10, 0, 0), 18, 55),
    (pose_landmarks.HIPS, HIPS, (5, -17, 0), 28, 30),
    (pose_landmarks.KNEES, KNEES, (0, 0, 0), 25, 70),
    (pose_landmarks.ANKLES, ANKLES, (0, 8, 0), 22, 110),
    (pose_landmarks.LITTLE_FINGERS, WRISTS, (85, 0, -25), 30, 150),
    (pose_landmarks.INDEX_FINGERS, WRISTS, (95, -5, 20), 30, 150),
    (pose_landmarks.HEELS, ANKLES, (-8, -55, -45), 30, 300),
    (pose_landmarks.TOES, ANKLES, (-5, -80, 155), 30, 300),
)
_FACE_CORRESPONDENCES = (
    # Face Mesh landmarks, offset from the midpoint of the eyes, std
    ([263, 33], (43, -2, 9), 3),  # outer corners of the eyes
    ([362, 133], (17, -3, 15), 3),  # inner corners
    ([386, 159], (31, 2, 15), 4),  # upper lids
    ([374, 145], (30, -6, 15), 4),  # lower lids
    ([334, 105], (41, 19, 17), 6),  # brows
    ([168], (0, 0, 23), 4),  # bridge of the nose
    ([4], (0, -36, 42), 3),  # tip of the nose
    ([2], (0, -46, 35), 3),  # base of the nose
    ([358, 129], (18, -39, 22), 3),  # wings of the nose
    ([0], (0, -60, 35), 3),  # top of the lips
    ([17], (0, -78, 31), 3),  # bottom of the lips
    ([291, 61], (22, -69, 18), 3),  # corners of the mouth
    ([152], (0, -108, 15), 4),  # chin
    ([378, 149], (27, -102, 2), 6),  # jaw
    ([397, 172], (55, -76, -29), 7),
    ([454, 234], (68, -13, -45), 9),  # in front of the ears
)
_HEAD_CORRESPONDENCES = (
    ([pose_landmarks.NOSE], (0, -36, 42), 18),
    (pose_landmarks.EYES, (31, 2, 15), 15),
    (pose_landmarks.EARS, (70, -13, -55), 18),
    (pose_landmarks.MOUTH, (22, -69, 18), 15),
)
_MM_PER_M = 1000
_SIDE_SCALES = np.array([[1, 1, 1], [-1, 1, 1]]) / _MM_PER_M
"""Converts an offset in the tables to meters, for the left side and the right side."""
_MIN_VISIBILITY = 0.2
_FACE_DEPTH_STD_M = 0.012


@dataclass(frozen=True, eq=False)
class SkinnedPoints:
    """N points that move with the body's shape and pose."""

    basis: FloatArray
    """Shape (N, 3, 11): the rest position on the mean body, then its derivative for each shape coefficient."""
    weights: FloatArray
    """Shape (N, 24): skinning weights."""

    @classmethod
    def from_vertices(cls, vertices: IntArray) -> Self:
        """Create the points at the body model's vertices with indices `vertices` (N,)."""
        body = load_body_model()
        basis = np.dstack([body.v_template[vertices], body.shapedirs[vertices]])
        return cls(basis.astype(float), body.weights[vertices].astype(float))


@dataclass(frozen=True, eq=False)
class LandmarkCorrespondences:
    """N points on the body, and their observed positions."""

    points: SkinnedPoints
    pixels: FloatArray
    """Shape (N, 2)."""
    depths_m: FloatArray
    """Shape (N,), increasing toward the camera, from an arbitrary origin."""
    stds_m: FloatArray
    """Shape (N, 3): the standard deviations of the column, the row and the depth."""

    def find_joint_indices(self, joints: list[int]) -> IntArray:
        """Return the index of the first point that is bound to each of `joints`. For a limb, it is at the joint."""
        return np.asarray(self.points.weights[:, joints].argmax(0))


def build_limb_correspondences(
    detection: PoseDetection, pixels: FloatArray, silhouette: BoolArray
) -> LandmarkCorrespondences:
    """Pair the limbs' landmarks with points near the joints.

    Args:
        detection: Provides the landmarks' depths and visibilities.
        pixels: Shape (33, 2): the landmarks in the pixels of `silhouette`.
        silhouette: Shape (H, W). A landmark outside this image gets a larger standard deviation.
    """
    landmark_pairs, joint_pairs, offsets_mm, image_stds_mm, depth_stds_mm = zip(*_LIMB_CORRESPONDENCES, strict=True)
    landmarks = np.ravel(landmark_pairs)
    joints = np.ravel(joint_pairs)
    basis = load_body_model().landmark_basis[joints]
    basis[:, :, 0] += np.vstack([_SIDE_SCALES * offset_mm for offset_mm in offsets_mm])
    stds_m = np.repeat(np.column_stack([image_stds_mm, image_stds_mm, depth_stds_mm]), 2, 0) / _MM_PER_M
    is_in_image = ((pixels >= 0) & (pixels < silhouette.shape[::-1])).all(1)
    confidences = detection.visibility.clip(_MIN_VISIBILITY) * np.where(is_in_image, 1, 0.5)
    return LandmarkCorrespondences(
        points=SkinnedPoints(basis, np.eye(JOINT_COUNT)[joints]),
        pixels=pixels[landmarks],
        depths_m=detection.positions_m[landmarks, 2],
        stds_m=stds_m / confidences[landmarks, None],
    )


@cache
def _match_head_vertices(has_face: bool) -> tuple[IntArray, IntArray, FloatArray]:
    """Return the head's landmark indices, the nearest vertex to each, and their standard deviations in meters."""
    body = load_body_model()
    offsets_from_eyes = body.v_template - body.compute_skeleton(np.zeros(SHAPE_COUNT)).eyes
    rows = [
        (landmark, np.linalg.norm(offsets_from_eyes - side_scale * offset_mm, axis=1).argmin(), std_mm)
        for landmarks, offset_mm, std_mm in (_FACE_CORRESPONDENCES if has_face else _HEAD_CORRESPONDENCES)
        for landmark, side_scale in zip(landmarks, _SIDE_SCALES, strict=False)
    ]
    landmarks, vertices, stds_mm = np.array(rows).T
    return landmarks, vertices, stds_mm / _MM_PER_M


def build_head_correspondences(
    pixels: FloatArray, depths_m: FloatArray, has_face: bool
) -> tuple[LandmarkCorrespondences, IntArray]:
    """Pair the head's landmarks with vertices.

    Args:
        pixels: Shape (L, 2): all the Face Mesh landmarks if `has_face`, and otherwise all the pose landmarks.
        depths_m: Shape (L,): their depths.
        has_face: Selects the landmark set.

    Returns:
        The correspondences, and the index of each one's vertex.
    """
    landmarks, vertices, image_stds_m = _match_head_vertices(has_face)
    stds_m = np.column_stack([image_stds_m, image_stds_m, np.maximum(3 * image_stds_m, _FACE_DEPTH_STD_M)])
    points = SkinnedPoints.from_vertices(vertices)
    return LandmarkCorrespondences(points, pixels[landmarks], depths_m[landmarks], stds_m), vertices
