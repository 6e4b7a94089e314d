"""A complete appearance, and the defaults for the fields that no source has set."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.catalog import (
    FACE_SHAPES,
    FIELD_NAMES,
    STYLE_CATEGORIES,
    FieldValue,
    nest_fields,
)
from egocast_engines.body_model import SHAPE_COUNT, load_body_model
from egocast_engines.color import convert_to_uint8

_DEFAULT_FIELDS: dict[str, FieldValue] = {
    "figure": "neutral",
    "age": "young",
    "skin_color": "#b88f75",
    "eye_color": "#5a3a22",
    "hair.length": "short",
    "hair.color": "#33261f",
    "facial_hair": "none",
    "glasses": False,
    "glasses_color": "#1f1b1a",
    "sunglasses": False,
    "top.sleeves": "long",
    "top.inner_color": "#e6e6e3",
    "top.tie": False,
    "bottom.type": "trousers",
    "bottom.color": "#333b4d",
    "bottom.leggings": False,
    "shoes.style": "trainers",
    "shoes.color": "#3a3838",
}
_SOFT_FACE_SHAPES = ("heart", "oval", "round", "diamond")
_DEFAULT_HAIRCUTS = ("side_part", "crop", "fringe", "slicked")
_DEFAULT_TOP_COLORS = (
    "#3f6fa8", "#2f8079", "#4f7d45", "#8c2f3f", "#6b4f96", "#c9a227", "#27406b", "#b5486f",
    "#5aa0c4", "#6f7a35", "#6b8099", "#d9dde3", "#7fb59a", "#9a8fc7", "#c2452f", "#44484f",
)  # fmt: skip


def parse_color(color: str) -> FloatArray:
    """Convert `#rrggbb` to RGB (3,), from 0 to 1."""
    return np.array(list(bytes.fromhex(color.removeprefix("#"))), np.float32) / 255


def format_color(color: FloatArray) -> str:
    """Convert RGB (3,), from 0 to 1, to `#rrggbb`."""
    return f"#{convert_to_uint8(color).tobytes().hex()}"


def _select_facial_hair_color(hair_length: str, hair_color: str) -> str:
    """Return `hair_color`, unless it is a head covering's or a dye's, which would be wrong for brows and a beard."""
    red, green, blue = parse_color(hair_color)
    is_natural = hair_length != "covered" and red + 0.04 >= green >= max(blue - 0.04, 0.4 * red)
    return hair_color if is_natural else str(_DEFAULT_FIELDS["hair.color"])


@dataclass(frozen=True, kw_only=True)
class Appearance:
    """A value for every field of the catalog. An attribute has its field's name, with an underscore for the dot."""

    height_m: float
    figure: str
    age: str
    face_shape: str
    skin_color: str
    eye_color: str
    hair_length: str
    hair_style: str
    hair_color: str
    facial_hair: str
    facial_hair_color: str
    glasses: bool
    glasses_color: str
    sunglasses: bool
    top_style: str
    top_sleeves: str
    top_neckline: str
    top_color: str
    top_inner_color: str
    top_tie: bool
    bottom_type: str
    bottom_style: str
    bottom_color: str
    bottom_leggings: bool
    shoes_style: str
    shoes_color: str

    @classmethod
    def from_fields(cls, fields: Mapping[str, FieldValue], identity: str = "") -> Self:
        """Complete the validated `fields` with defaults.

        The top's color, the face's shape and a short haircut default by `identity`, so that people differ.
        """
        color_hash, face_hash, haircut_hash = hashlib.sha256(identity.encode()).digest()[:3]
        values: dict[str, Any] = {**_DEFAULT_FIELDS, **fields}
        is_feminine = values["figure"] == "feminine"
        values.setdefault("top.color", _DEFAULT_TOP_COLORS[color_hash % len(_DEFAULT_TOP_COLORS)])
        # With a skirt, a figure that may only be unknown gets neither a man's haircut nor a heavy jaw.
        is_soft = is_feminine or (values["figure"] == "neutral" and values["bottom.type"] in ("skirt", "dress"))
        face_shapes = _SOFT_FACE_SHAPES if is_soft else FACE_SHAPES
        values.setdefault("face_shape", face_shapes[face_hash % len(face_shapes)])
        if values["hair.length"] == "short":
            haircut = _DEFAULT_HAIRCUTS[haircut_hash % len(_DEFAULT_HAIRCUTS)]
            values.setdefault("hair.style", "pixie" if is_soft else haircut)
        values.setdefault("facial_hair_color", _select_facial_hair_color(values["hair.length"], values["hair.color"]))
        values.setdefault("top.neckline", "scoop" if is_feminine and values["hair.length"] != "covered" else "crew")
        values.setdefault("height_m", round(load_body_model().compute_skeleton(np.zeros(SHAPE_COUNT)).height_m, 3))
        values.setdefault("top.style", "sweater" if values["top.sleeves"] == "long" else "t_shirt")
        for style_name, (category_name, styles) in STYLE_CATEGORIES.items():
            values.setdefault(style_name, styles[values[category_name]][0])
        return cls(**{name.replace(".", "_"): value for name, value in values.items()})

    def to_json(self) -> dict[str, Any]:
        """Return the nested JSON object."""
        return nest_fields({name: getattr(self, name.replace(".", "_")) for name in FIELD_NAMES})
