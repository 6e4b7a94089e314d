"""Derives the class of a rendered subject's hair from its outline in the back view."""

import numpy as np

from egocast_engines.avatar.geometry.orthographic_views import HEIGHT_PX, PX_PER_M, project_to_pixels
from egocast_engines.avatar.inference.hair_classifier import HairClass
from egocast_engines.segmentation import SegmentationClass
from egocast_training.datasets.avatar_samples import T_POSE_INDEX, AvatarSample

# Drops are distances below the eyes, for a subject of the reference eye height.
_REFERENCE_EYE_HEIGHT_M = 1.6
_NAPE_DROPS_M = [0.09, 0.11, 0.13]
_MIN_MEDIUM_NAPE_WIDTH_M = 0.06
_MIN_TIED_DROP_M = 0.15
_MAX_TIED_NAPE_WIDTH_M = 0.125
_MIN_LONG_DROP_M = 0.21


def label_hair(sample: AvatarSample) -> HairClass:
    """Return the class that the hair classifier should predict for `sample`. A hat counts as hair."""
    _, (_, back_labels), _ = sample.decode_orthographic_views(T_POSE_INDEX)
    widths_m = (back_labels == SegmentationClass.HAIR).sum(1) / PX_PER_M
    if not widths_m.any():
        return HairClass.NONE
    eyes = sample.get_posed_body(T_POSE_INDEX, tracked=False).skeleton.eyes
    drops_m = (np.arange(HEIGHT_PX) - project_to_pixels(eyes)[1]) / PX_PER_M * _REFERENCE_EYE_HEIGHT_M / eyes[1]
    # The hair ends at the first empty row, because some characters' accessories have the hair's label.
    end_drop_m = drops_m[(widths_m == 0) & (widths_m.cumsum() > 0)][0] - 1 / PX_PER_M
    nape_width_m = np.interp(_NAPE_DROPS_M, drops_m, widths_m).mean()
    if end_drop_m > _MIN_TIED_DROP_M and nape_width_m < _MAX_TIED_NAPE_WIDTH_M:
        return HairClass.TIED
    if end_drop_m > _MIN_LONG_DROP_M:
        return HairClass.LONG
    return HairClass.MEDIUM if nape_width_m > _MIN_MEDIUM_NAPE_WIDTH_M else HairClass.SHORT
