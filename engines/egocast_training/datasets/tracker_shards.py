"""Stored frames for fine-tuning the keypoint detectors, in files that are named train-NNNN.npz.

A shard of P frames has these arrays, among others that describe the frames' sequences:

    points (P, 2, 26, 3): the keypoints in the front and the back view's axes, or NaN if unknown
    has_person (P,)
    blobs, ends (4 P,): concatenated files and their end offsets; each frame has a JPEG image and then a PNG
        segmentation map, both for the front and then the back view
    gravity (P, 2, 4), optional: the up direction in each view's axes, and the logarithm of the camera's height
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from egocast.array_types import ImageArray
from egocast.errors import InputError

FRAMES_PER_SEQUENCE = 156
IMAGE_FRAME_STRIDE = 5
SEGMENTATION_DOWNSCALE = 2
IGNORE_LABEL = 255
"""Marks an unlabeled pixel of a segmentation map."""

_VIEW_COUNT = 2
_BLOBS_PER_FRAME = 2 * _VIEW_COUNT


def pack_blobs(blobs: list[ImageArray]) -> dict[str, Any]:
    """Return the arrays `blobs` and `ends` for a list of encoded files."""
    return {"blobs": np.concatenate(blobs), "ends": np.cumsum([len(blob) for blob in blobs])}


@dataclass(frozen=True)
class TrackerShard:
    """The arrays of one shard."""

    arrays: dict[str, Any]

    def __len__(self) -> int:
        return len(self.arrays["points"])

    def find_view_indices(self, view_index: int) -> list[int]:
        """Return the indices of the frames that have an image of this view."""
        return np.flatnonzero(np.isfinite(self.arrays["points"][:, view_index, 0, 0])).tolist()

    def _decode_blob(self, blob_index: int, flags: int) -> ImageArray:
        ends = self.arrays["ends"]
        start = ends[blob_index - 1] if blob_index else 0
        return np.asarray(cv2.imdecode(self.arrays["blobs"][start : ends[blob_index]], flags))

    def decode_image(self, frame_index: int, view_index: int) -> ImageArray:
        """Return an RGB image (size, size, 3)."""
        return self._decode_blob(_BLOBS_PER_FRAME * frame_index + view_index, cv2.IMREAD_COLOR_RGB)

    def decode_segmentation(self, frame_index: int, view_index: int) -> ImageArray:
        """Return a map (size / 2, size / 2) of `SegmentationClass` values and `IGNORE_LABEL`."""
        return self._decode_blob(_BLOBS_PER_FRAME * frame_index + _VIEW_COUNT + view_index, cv2.IMREAD_GRAYSCALE)


def read_shards(directory: Path) -> list[TrackerShard]:
    """Load every shard of the dataset in `directory`."""
    if not (paths := sorted(directory.glob("train-*.npz"))):
        raise InputError(f"{directory} contains no train-*.npz; render them with `egocast dataset`")
    return [TrackerShard(dict(np.load(path))) for path in paths]
