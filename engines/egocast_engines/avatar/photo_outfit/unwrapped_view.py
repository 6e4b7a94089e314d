"""Warps a photo onto the front of the mean body in the T-pose, so that each body part has a fixed position.

The view has the layout of a print. `X` is the distance from the midplane and `Y` the height, in meters.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast_engines.avatar.appearance.layers import PRINT_EXTENT_M, project_to_print
from egocast_engines.avatar.geometry.uv_atlas import UvAtlas, rasterize_uv_atlas
from egocast_engines.avatar.observation.photo_sampler import PhotoSampler
from egocast_engines.avatar.photo_outfit.materials import MIN_SAMPLE_COUNT, find_dominant_color
from egocast_engines.body_model import load_body_model
from egocast_engines.color import compute_skin_likeness

VIEW_PX = 512
PX_PER_M = VIEW_PX / PRINT_EXTENT_M
_MIN_VISIBILITY_WEIGHT = 0.3
_MIN_COVERAGE = 0.9
_MIN_SKIN_LIKENESS = 0.15

_COORDINATES_M = (np.arange(VIEW_PX, dtype=np.float32) + 0.5) / PX_PER_M
X, Y = np.meshgrid(np.abs(_COORDINATES_M - PRINT_EXTENT_M / 2), _COORDINATES_M[::-1])


def select_heights(min_y: float, max_y: float, max_x: float = 0.2) -> BoolArray:
    """Return a mask (H, W) of the torso and the legs between two heights."""
    return np.asarray((min_y < Y) & (max_y > Y) & (max_x > X))


def select_arms(min_x: float, max_x: float) -> BoolArray:
    """Return a mask (H, W) of the arms between two distances from the midplane."""
    return np.asarray((min_x < X) & (max_x > X) & (Y > 1.25))


@cache
def _rasterize_body_front() -> UvAtlas:
    body = load_body_model()
    first, second, third = body.v_template[body.faces.T]
    faces = body.faces[np.cross(second - first, third - first)[:, 2] > 0]
    return rasterize_uv_atlas((project_to_print(body.v_template, VIEW_PX)[faces] + 0.5) / VIEW_PX, faces, VIEW_PX)


@dataclass(frozen=True, eq=False)
class UnwrappedView:
    """A photo's `colors` (H, W, 3), which are valid where `is_visible` (H, W): not behind an arm or off the person."""

    colors: FloatArray
    is_visible: BoolArray

    @classmethod
    def from_photo(cls, photo: PhotoSampler) -> Self:
        """Sample `photo` on its fitted body."""
        atlas = _rasterize_body_front()
        colors, coverages, visibility_weights = photo.sample_texels(atlas)
        is_visible = (visibility_weights > _MIN_VISIBILITY_WEIGHT) & (coverages > _MIN_COVERAGE)
        return cls(atlas.scatter_to_image(colors), atlas.scatter_to_image(is_visible[:, None] * 1.0)[..., 0] > 0)

    def get_colors(self, region: BoolArray) -> FloatArray:
        """Return the visible colors (N, 3) in `region` (H, W)."""
        return self.colors[region & self.is_visible]

    def find_dominant_color(self, region: BoolArray) -> FloatArray | None:
        """Return the color (3,) of the most common material in `region` (H, W), or None if it is not visible."""
        return find_dominant_color(self.get_colors(region))

    def is_bare(self, region: BoolArray, skin_color: FloatArray, garment_color: FloatArray) -> bool:
        """Return whether most of `region` (H, W) resembles `skin_color`, and more so than `garment_color`."""
        colors = self.get_colors(region)
        skin_likeness = compute_skin_likeness(colors, skin_color)
        is_skin = skin_likeness > np.maximum(compute_skin_likeness(colors, garment_color), _MIN_SKIN_LIKENESS)
        return len(colors) >= MIN_SAMPLE_COUNT and bool(is_skin.mean() > 0.5)
