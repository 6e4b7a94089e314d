"""Recovers an appearance from an avatar's file, when its layers were not stored.

A file without `extras.source` has its clothes painted on the body model's UV map, and a skirt on a strip below
that. Regions of such a file are selected by their coordinates in meters on the mean body, in the T-pose.
"""

from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray
from egocast.body.avatar import Avatar
from egocast.body.glb import Glb
from egocast_engines.avatar.appearance.catalog import flatten_json, validate_fields
from egocast_engines.avatar.appearance.layers import AppearanceLayer, AppearanceLayers
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.texture_layout import HEAD_UV_ORIGIN, HEAD_UV_SIZE
from egocast_engines.avatar.from_headset import describe_height, describe_outfit
from egocast_engines.avatar.geometry.uv_atlas import load_uv_atlas
from egocast_engines.avatar.glb_writer import decode_texture
from egocast_engines.avatar.texturing.outfit import Outfit
from egocast_engines.avatar.texturing.prints import create_print, measure_pattern_strength
from egocast_engines.body_model import load_body_model
from egocast_engines.color import compute_color_similarity, convert_to_uint8
from egocast_engines.segmentation import SegmentationClass

_ATLAS_PX = 512
_MAX_FLAT_SKIN_DEVIATION = 0.003
_WAIST_Y = 0.97
_MIN_SKIN_SIMILARITY = 0.5


@dataclass(frozen=True, eq=False)
class _PaintedBody:
    """The `colors` (N, 3) of a painted avatar's texels, from 0 to 1, and their `positions` (N, 3)."""

    avatar: Avatar
    texture: ImageArray
    colors: FloatArray
    positions: FloatArray

    @classmethod
    def from_avatar(cls, avatar: Avatar) -> Self:
        texture = decode_texture(avatar)
        resized = cv2.resize(texture[: texture.shape[1]], (_ATLAS_PX, _ATLAS_PX), interpolation=cv2.INTER_AREA)
        atlas = load_uv_atlas(_ATLAS_PX)
        positions = atlas.interpolate_vertex_values(load_body_model().v_template)
        return cls(avatar, texture, atlas.gather_texels(resized / 255), positions)

    def select_plain_skin(self) -> FloatArray:
        """Return the colors on the nose, chin and throat, where a face that is not from a photo has one color."""
        x, y, z = self.positions.T
        is_nose = (np.abs(x) < 0.008) & (y > 1.565) & (y < 1.64) & (z > 0.11)
        is_chin_or_throat = (np.abs(x) < 0.03) & (y > 1.46) & (y < 1.515) & (z > 0.04)
        return np.asarray(self.colors[is_nose | is_chin_or_throat])

    def has_photo_face(self) -> bool:
        skin_colors = self.select_plain_skin()
        return bool(np.abs(skin_colors - np.median(skin_colors, 0)).mean() > _MAX_FLAT_SKIN_DEVIATION)

    def estimate_outfit(self) -> Outfit:
        x, y, _ = np.abs(self.positions).T
        skin_color = np.median(self.select_plain_skin(), 0)
        colors = {
            SegmentationClass.SKIN: skin_color,
            SegmentationClass.TOP: self.colors[(x < 0.16) & (y > 1.11) & (y < 1.33)].mean(0),
            SegmentationClass.BOTTOM: self.colors[(y > 0.66) & (y < 0.8)].mean(0),
            SegmentationClass.SHOES: self.colors[(y > 0.025) & (y < 0.07)].mean(0),
            SegmentationClass.HAIR: self.colors[y > 1.69].mean(0),
        }

        def is_bare(region: BoolArray) -> bool:
            return bool(compute_color_similarity(self.colors[region].mean(0), skin_color) > _MIN_SKIN_SIMILARITY)

        outfit = Outfit(colors)
        if is_bare((x > 0.5) & (x < 0.6)):
            outfit = replace(outfit, sleeve_x=0.33)
        if is_bare((y > 0.3) & (y < 0.38)):
            outfit = replace(outfit, hem_y=0.55)
        skirt_strip = self.texture[self.texture.shape[1] :]
        if not skirt_strip.size:
            return outfit
        is_skirt = self.avatar.uvs[:, 1] > self.texture.shape[1] / len(self.texture)
        colors = colors | {SegmentationClass.BOTTOM: skirt_strip.mean((0, 1)) / 255}
        return replace(outfit, colors=colors, skirt_y=float(self.avatar.vertices[is_skirt, 1].min()))

    def extract_top_print(self, top_color: FloatArray) -> ImageArray | None:
        x, y, _ = np.abs(self.positions).T
        texels = np.flatnonzero((x < 0.22) & (y > _WAIST_Y) & (y < 1.41))
        colors = self.colors[texels]
        return create_print(load_uv_atlas(_ATLAS_PX), texels, colors, measure_pattern_strength(colors, top_color))

    def extract_face_texture(self) -> ImageArray:
        x, y, z = self.positions.T
        alpha = compute_smoothstep(np.hypot(x / 0.062, (y - 1.585) / 0.075), 1, 0.75) * (z > 0.07)
        width = self.texture.shape[1]
        alpha_image = cv2.resize(load_uv_atlas(_ATLAS_PX).build_filled_image(alpha), (width, width))
        (left, top), (right, bottom) = (width * np.array([HEAD_UV_ORIGIN, HEAD_UV_ORIGIN + HEAD_UV_SIZE])).astype(int)
        return np.dstack([self.texture[:width], convert_to_uint8(np.asarray(alpha_image))])[top:bottom, left:right]


def is_automatic_avatar(glb: bytes) -> bool:
    """Return whether the body and the clothes of the avatar `glb` are neither from a photo nor imported.

    This is for a stored avatar whose `BuiltAvatar.height_source` was not recorded.
    """
    avatar = Avatar.from_glb(glb)
    extras = Glb.from_bytes(glb).document["extras"]
    if "source" in extras:
        return extras["source"] in ("headset", "default")
    return not _PaintedBody.from_avatar(avatar).has_photo_face()


def read_layers(glb: bytes) -> AppearanceLayers:
    """Return one layer that describes the avatar `glb`, so that its owner can edit it.

    The prints and the face's texture are recovered only from a painted avatar. An imported one gives only its shape.

    Raises:
        InputError: `glb` is not an egocast avatar.
    """
    avatar = Avatar.from_glb(glb)
    extras = Glb.from_bytes(glb).document["extras"]
    if "appearance" in extras:
        layer = AppearanceLayer(validate_fields(flatten_json(extras["appearance"])), avatar.betas)
        return AppearanceLayers().with_layer("photo" if extras["source"] == "photo" else "headset", layer)
    if extras.get("source") == "file":
        return AppearanceLayers().with_layer("photo", AppearanceLayer(describe_height(avatar.betas), avatar.betas))
    painted = _PaintedBody.from_avatar(avatar)
    outfit = painted.estimate_outfit()
    is_photo = painted.has_photo_face()
    layer = AppearanceLayer(
        describe_outfit(outfit) | describe_height(avatar.betas),
        avatar.betas,
        face_texture=painted.extract_face_texture() if is_photo else None,
        top_print=painted.extract_top_print(outfit.colors[SegmentationClass.TOP]),
        waist_y=_WAIST_Y,
    )
    return AppearanceLayers().with_layer("photo" if is_photo else "headset", layer)
