"""Detects the people in a photo with BlazePose, which gives 33 landmarks and a coarse mask for each."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Self

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.photo.litert_runner import compute_sigmoid, run_model
from egocast_engines.photo.roi import ImagePyramid, RegionOfInterest

# BlazePose's landmark indices. In each pair, the person's left is first.
NOSE = 0
EYES = [2, 5]
EARS = [7, 8]
MOUTH = [9, 10]
SHOULDERS = [11, 12]
ELBOWS = [13, 14]
WRISTS = [15, 16]
LITTLE_FINGERS = [17, 18]
INDEX_FINGERS = [19, 20]
HIPS = [23, 24]
KNEES = [25, 26]
ANKLES = [27, 28]
HEELS = [29, 30]
TOES = [31, 32]
_LANDMARK_COUNT = 33
_MIRRORED_INDICES = np.array([0, 4, 5, 6, 1, 2, 3, *(n + 1 if n % 2 else n - 1 for n in range(7, _LANDMARK_COUNT))])
_ALIGNMENT_LANDMARKS = slice(_LANDMARK_COUNT, _LANDMARK_COUNT + 2)
"""Two auxiliary landmarks: the center of the hips, and a point above the head."""

_DETECTOR_PX = 224
_POSE_PX = 256
_ANCHOR_LAYERS = ((28, 2), (14, 2), (7, 6))
"""The cells on a side, and the anchors per cell, of each of the detector's output layers."""
_MIN_DETECTOR_SCORE = 0.4
_NMS_IOU_THRESHOLD = 0.3
_ROI_SCALE = 1.25
"""The landmark model was trained on regions that are this much larger than the person."""
_MAX_CANDIDATE_COUNT = 6
_MIN_INITIAL_CONFIDENCE = 0.1
_MIN_CONFIDENCE = 0.8
_AUGMENTATION_SCALES = (0.9, 1, 1.1)


def build_anchors(anchor_layers: tuple[tuple[int, int], ...], input_px: int) -> FloatArray:
    """Return the (N, 2) centers of a detector's anchors, in the pixels of its input. See `_ANCHOR_LAYERS`."""
    layers = []
    for cell_count, anchors_per_cell in anchor_layers:
        cells = np.mgrid[:cell_count, :cell_count][::-1].reshape(2, -1).T
        layers.append(np.repeat((cells + 0.5) * input_px / cell_count, anchors_per_cell, 0))
    return np.concatenate(layers)


_ANCHORS = build_anchors(_ANCHOR_LAYERS, _DETECTOR_PX)


@dataclass(frozen=True, eq=False)
class PoseDetection:
    """One person in a photo."""

    roi: RegionOfInterest
    """Centered on the hips, and aligned with the torso."""
    confidence: float
    pixels: FloatArray
    """Shape (33, 2): the landmarks' columns and rows."""
    positions_m: FloatArray
    """Shape (33, 3), from the center of the hips: right, up and toward the camera."""
    visibility: FloatArray
    """Shape (33,): the probability that each landmark is neither occluded nor outside the photo."""
    masks: list[tuple[RegionOfInterest, FloatArray]]
    """The region and the (256, 256) foreground probabilities of each inference on this person."""

    @property
    def torso_length_px(self) -> float:
        """The distance from the center of the shoulders to the center of the hips."""
        return float(np.linalg.norm(self.pixels[SHOULDERS].mean(0) - self.pixels[HIPS].mean(0)))

    @property
    def quarter_turns(self) -> int:
        """The number of counterclockwise 90° rotations of the photo that makes the person most nearly upright."""
        return round(float(np.arctan2(self.roi.up[0], -self.roi.up[1])) / (np.pi / 2)) % 4

    def render_mask(self, corner: FloatArray, scale: float, size: tuple[int, int]) -> FloatArray:
        """Average `masks` in an image of `size` (width, height), whose pixels are (photo pixel − corner) × scale."""
        offset = np.column_stack([np.zeros((2, 2)), corner])
        masks = [
            cv2.warpAffine(mask, (roi.compute_photo_from_view(_POSE_PX) - offset) * scale, size)
            for roi, mask in self.masks
        ]
        return np.asarray(np.mean(masks, 0), np.float32)

    def sample_mask(self, pixel: FloatArray) -> float:
        """Return the probability that `pixel` (2,) of the photo belongs to this person."""
        return float(self.render_mask(pixel, 1, (1, 1))[0, 0])

    def flip_front_to_back(self) -> Self:
        """Return the detection with the same projection that faces the opposite way."""
        return replace(
            self,
            pixels=self.pixels[_MIRRORED_INDICES],
            positions_m=self.positions_m[_MIRRORED_INDICES] * (1, 1, -1),
            visibility=self.visibility[_MIRRORED_INDICES],
        )


def _run_detector(pyramid: ImagePyramid, roi: RegionOfInterest) -> list[tuple[float, RegionOfInterest]]:
    """Return a score and a region for each person whose face the detector finds in `roi`."""
    regressions, logits = run_model("pose_detection", pyramid.sample_region(roi, _DETECTOR_PX) * 2 - 1)
    scores = compute_sigmoid(logits[:, 0])
    center_offsets, sizes, alignment_offsets, _ = np.split(regressions, [2, 4, 8], 1)
    face_boxes = np.column_stack([_ANCHORS + center_offsets - sizes / 2, sizes])
    detections = []
    for index in cv2.dnn.NMSBoxes(face_boxes.tolist(), scores.tolist(), _MIN_DETECTOR_SCORE, _NMS_IOU_THRESHOLD):
        alignment_points = _ANCHORS[index] + alignment_offsets[index].reshape(2, 2)
        hips, above_head = roi.transform_to_photo(alignment_points, _DETECTOR_PX)
        detections.append((float(scores[index]), RegionOfInterest(hips, (above_head - hips) * _ROI_SCALE)))
    return detections


def build_search_regions(size: FloatArray) -> list[RegionOfInterest]:
    """Return a square around a whole photo of `size` (width, height), then overlapping tiles that cover it."""
    center = (size - 1) / 2
    tile_px = max(min(size.min(), 0.6 * size.max()), size.max() / 6)
    max_stride_px = 0.6 * tile_px
    offsets_by_axis = [
        np.linspace(-slack_px / 2, slack_px / 2, 1 + int(np.ceil(slack_px / max_stride_px)))
        for slack_px in (size - tile_px).clip(0)
    ]
    tiles = [RegionOfInterest(center + offset, np.array([0, -tile_px / 2])) for offset in product(*offsets_by_axis)]
    return [RegionOfInterest(center, np.array([0, -size.max() / 2])), *tiles]


def _are_regions_distinct(roi: RegionOfInterest, other: RegionOfInterest) -> bool:
    return bool(np.linalg.norm([roi.center - other.center, roi.up - other.up]) > 0.2 * other.radius)


def _find_candidate_regions(pyramid: ImagePyramid) -> list[RegionOfInterest]:
    """Return the regions that may contain a person, in descending order of score."""
    search_regions = build_search_regions(pyramid.size)
    detections = [detection for roi in search_regions for detection in _run_detector(pyramid, roi)]
    candidates: list[RegionOfInterest] = []
    for _, roi in sorted(detections, key=lambda detection: -detection[0]):
        if all(_are_regions_distinct(roi, candidate) for candidate in candidates):
            candidates.append(roi)
    # The detector finds faces, so the whole photo is added for a person whose face is hidden.
    whole_photo = RegionOfInterest(search_regions[0].center, np.array([0, -0.6 * pyramid.size[1]]))
    return [*candidates[:_MAX_CANDIDATE_COUNT], whole_photo]


def _run_landmark_model(pyramid: ImagePyramid, roi: RegionOfInterest) -> PoseDetection:
    outputs = run_model("pose_landmark_full", pyramid.sample_region(roi, _POSE_PX))
    landmarks, confidence, mask_logits, _, world_landmarks = outputs
    landmarks = landmarks.reshape(-1, 5)  # Column, row, depth, visibility logit and presence logit.
    pixels = roi.transform_to_photo(landmarks[:, :2], _POSE_PX)
    hips, above_head = pixels[_ALIGNMENT_LANDMARKS]
    order = _MIRRORED_INDICES if roi.is_mirrored else np.arange(_LANDMARK_COUNT)
    view_positions_m = world_landmarks.reshape(-1, 3)[order]
    photo_xy_m = view_positions_m[:, :2] @ roi.compute_photo_from_view(2)[:, :2].T / roi.radius
    return PoseDetection(
        roi=RegionOfInterest(hips, (above_head - hips) * _ROI_SCALE),
        confidence=float(confidence[0]),
        pixels=pixels[order],
        positions_m=np.column_stack([photo_xy_m, view_positions_m[:, 2]]) * (1, -1, -1),
        visibility=compute_sigmoid(landmarks[order, 3]),
        masks=[(roi, compute_sigmoid(mask_logits[..., 0]))],
    )


def detect_poses(pyramid: ImagePyramid) -> list[PoseDetection]:
    """Return every confident detection. One person may have several, and some of those may be wrong."""
    initial_detections = [_run_landmark_model(pyramid, roi) for roi in _find_candidate_regions(pyramid)]
    refined_detections = [
        _run_landmark_model(pyramid, detection.roi)
        for detection in initial_detections
        if detection.confidence > _MIN_INITIAL_CONFIDENCE
    ]
    return [detection for detection in refined_detections if detection.confidence > _MIN_CONFIDENCE]


def refine_with_test_time_augmentation(pyramid: ImagePyramid, detection: PoseDetection) -> PoseDetection:
    """Return the median of six more inferences on the region of `detection`: at three scales, and mirrored."""
    results = [
        _run_landmark_model(pyramid, RegionOfInterest(detection.roi.center, detection.roi.up * scale, is_mirrored))
        for scale, is_mirrored in product(_AUGMENTATION_SCALES, (False, True))
    ]
    return PoseDetection(
        roi=detection.roi,
        confidence=float(np.median([result.confidence for result in results])),
        pixels=np.median([result.pixels for result in results], 0),
        positions_m=np.median([result.positions_m for result in results], 0),
        visibility=np.median([result.visibility for result in results], 0),
        masks=[mask for result in results for mask in result.masks],
    )
