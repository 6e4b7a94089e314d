"""Refines the pose model's coarse mask into a silhouette that follows the image's edges."""

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray
from egocast.rotations import normalize_vectors

_COLOR_MODEL_PX = 192
_MAX_LOGIT = 5.0
_MIN_VARIANCE = 12.0
_MIN_COMPONENT_FRACTION = 0.01
_MIN_ALPHA_MASK_IOU = 0.7
_REFERENCE_IMAGE_PX = 1024
_UNCERTAIN_BAND_RADII_PX = (7, 3)
"""For each iteration, the distance from the edge within which pixels are left out of the color models."""
_FOOT_RADIUS_M = 0.045
_MAX_DISTANCE_PX = 1e4


def _sum_channels(image: FloatArray) -> FloatArray:
    """Like `image.sum(2)` for three channels, but faster."""
    return np.asarray(cv2.transform(image, np.ones((1, 3))))


def _compute_color_nll(lab: FloatArray, region: FloatArray) -> FloatArray:
    """Return each pixel's negative log likelihood (H, W) under a local color model of the mask `region` (H, W)."""
    size = lab.shape[1::-1]
    scale = _COLOR_MODEL_PX / max(size)
    masked = lab * region[..., None]
    # The five channels are the first moments (3), the weight, and the summed second moment.
    moment_images = (cv2.merge([masked, region]), _sum_channels(masked * lab))
    moments = np.dstack([cv2.resize(m, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA) for m in moment_images])
    # Far from the region, a wider neighborhood dominates, and finally the global mean.
    narrow = cv2.GaussianBlur(moments, (0, 0), 1.2)
    wide = cv2.GaussianBlur(moments, (0, 0), 8)
    local_moments = narrow + 0.002 * wide + 1e-9 * moments.mean((0, 1))
    local_moments /= local_moments[..., 3:4] + 1e-30
    means = local_moments[..., :3]
    variances = cv2.resize((local_moments[..., 4] - (means**2).sum(2)).clip(0) / 3 + _MIN_VARIANCE, size)
    squared_distances = _sum_channels((lab - cv2.resize(means, size)) ** 2)
    # Student's t distribution, because some colors near an edge are outliers for both regions.
    return np.asarray(1.5 * np.log(variances) + 3 * np.log1p(squared_distances / variances / 3), np.float32)


def _remove_small_components(mask: BoolArray) -> BoolArray:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.astype(np.uint8))
    areas = stats[1:, cv2.CC_STAT_AREA]
    is_label_kept = np.append(False, areas > _MIN_COMPONENT_FRACTION * areas.sum())
    return np.asarray(is_label_kept.take(np.asarray(labels, np.int32)))


def _segment_uniform_background(lab: FloatArray, probabilities: FloatArray) -> FloatArray:
    """If the background has one color, return 1 for the pixels that differ from it. Otherwise return zeros."""
    background_colors = lab[::4, ::4][probabilities[::4, ::4] < 0.01]
    if not len(background_colors):
        return np.zeros_like(probabilities)
    median_color = np.median(background_colors, 0)
    is_uniform = (np.abs(background_colors - median_color).max(1) < 2).mean() > 0.9
    if not is_uniform:
        return np.zeros_like(probabilities)
    return np.asarray(np.abs(lab - median_color).max(2) > 8, np.float32)


def extract_silhouette(image: ImageArray, probabilities: FloatArray, opaque_mask: BoolArray | None) -> BoolArray:
    """Segment the person in `image`, with local color models of the person and the background.

    Args:
        image: Shape (H, W, 3), RGB.
        probabilities: Shape (H, W): the pose model's foreground probabilities.
        opaque_mask: Shape (H, W): the file's alpha mask, if any. It is the result if it agrees with `probabilities`.

    Returns:
        Shape (H, W).
    """
    if opaque_mask is not None:
        coarse_mask = probabilities > 0.5
        if (opaque_mask & coarse_mask).sum() > _MIN_ALPHA_MASK_IOU * (opaque_mask | coarse_mask).sum():
            return opaque_mask
    lab = cv2.cvtColor(image, cv2.COLOR_RGB2LAB).astype(np.float32)
    probabilities = np.maximum(probabilities, _segment_uniform_background(lab, probabilities))
    scale = max(image.shape) / _REFERENCE_IMAGE_PX
    priors = np.asarray(cv2.GaussianBlur(probabilities, (0, 0), 4 * scale), np.float32).clip(1e-4, 1 - 1e-4)
    prior_logits = np.log(priors / (1 - priors))
    mask = probabilities > 0.5
    for radius_px in _UNCERTAIN_BAND_RADII_PX:
        kernel_px = 2 * round(radius_px * scale) + 1
        kernel = np.ones((kernel_px, kernel_px), np.uint8)
        foreground = cv2.erode(mask.astype(np.uint8), kernel).astype(np.float32)
        background = cv2.erode((~mask).astype(np.uint8), kernel).astype(np.float32)
        color_logits = _compute_color_nll(lab, background) - _compute_color_nll(lab, foreground)
        mask = cv2.GaussianBlur(prior_logits + color_logits.clip(-_MAX_LOGIT, _MAX_LOGIT), (0, 0), 1.5 * scale) > 0
    return _remove_small_components(mask)


def add_missing_feet(silhouette: BoolArray, ankles: FloatArray, toes: FloatArray, px_per_m: float) -> BoolArray:
    """Draw each foot whose toe is outside `silhouette`, which happens when a shoe has the floor's color.

    Args:
        silhouette: Shape (H, W).
        ankles: Shape (N, 2): the ankles' pixels.
        toes: Shape (N, 2): the pixels of the same feet's toes.
        px_per_m: The image's scale.
    """
    result = silhouette.astype(np.uint8)
    radius_px = _FOOT_RADIUS_M * px_per_m
    for ankle, toe in zip(ankles, toes, strict=True):
        toe_mask = cv2.circle(np.zeros_like(result), toe.round().astype(int), round(radius_px / 2), (1,), cv2.FILLED)
        if not toe_mask[silhouette].any():
            ball = toe - normalize_vectors(toe - ankle) * radius_px / 2
            thickness_px = max(round(2 * radius_px), 1)
            cv2.line(result, ankle.round().astype(int), ball.round().astype(int), (1,), thickness_px)
    return result > 0


def compute_signed_distances(silhouette: BoolArray) -> FloatArray:
    """Compute the distance field of `silhouette` (H, W).

    Returns:
        Shape (H, W, 3): the distance in pixels, which is negative inside, then its gradient by column and by row.
    """
    inside = cv2.distanceTransform(silhouette.astype(np.uint8), cv2.DIST_L2, 5)
    outside = cv2.distanceTransform((~silhouette).astype(np.uint8), cv2.DIST_L2, 5)
    distances = cv2.GaussianBlur((outside - inside).clip(-_MAX_DISTANCE_PX, _MAX_DISTANCE_PX), (0, 0), 1.5)
    row_gradient, column_gradient = np.gradient(distances)
    return np.dstack([distances, column_gradient, row_gradient]).astype(np.float32)
