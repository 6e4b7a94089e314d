"""What each source has measured or chosen, and the rules of priority that combine it into one appearance."""

import io
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, get_args
from zipfile import BadZipFile

import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.errors import InputError
from egocast_engines.avatar.appearance.catalog import (
    FIELD_NAMES,
    STYLE_CATEGORIES,
    FieldValue,
    flatten_json,
    nest_fields,
    override_fields,
    validate_fields,
)
from egocast_engines.avatar.appearance.description import Appearance

AppearanceSource = Literal["owner", "portrait", "photo", "headset", "upper_body"]
SOURCES: tuple[AppearanceSource, ...] = get_args(AppearanceSource)
"""In order of decreasing priority. `upper_body` is the clothes that a portrait or a half-length photo shows."""
PRINT_EXTENT_M = 1.8
"""The width and the height of the region that a print covers."""

_HEADER_NAMES = ("fields", "is_height_stated", "waist_y", "hem_y")
_ARRAY_NAMES = (
    "betas",
    "face_offsets",
    "face_texture",
    "top_print",
    "bottom_print",
    "clothing_offsets_m",
    "hair_outline_m",
)


def project_to_print(points: FloatArray, size: int) -> FloatArray:
    """Return the columns and rows (N, 2) of the mean body's `points` (N, 3), in a print of `size` × `size` pixels."""
    pixels: FloatArray = (points[:, :2] * (1, -1) / PRINT_EXTENT_M + (0.5, 1)) * size - 0.5
    return pixels


@dataclass(frozen=True, eq=False)
class AppearanceLayer:
    """One source's contribution to an appearance.

    Attributes:
        fields: Values by field name, such as `top.color`. An invalid name or value raises `InputError`.
        betas: Shape (10,): the body's shape coefficients.
        is_height_stated: Whether `height_m` was stated by the person, and not estimated.
        face_offsets: Shape (V, 3): offsets of the body model's vertices, in meters, which are zero except on the head.
        face_texture: Shape (H, W, 4): the head's UV island as RGB, and its opacity over the default skin.
        top_print: Shape (2, N, N, 4): the top's RGB albedo and its confidence, on the surfaces that face +Z and on
            those that face −Z. See `project_to_print`.
        bottom_print: The same for the bottom.
        clothing_offsets_m: The distance from each surface patch of the body to the clothes, or NaN if it is unknown.
        hair_outline_m: The silhouette of the hair in a photo, to which this layer's `hair.style` is fitted.
        waist_y: The height on the mean body, in meters, at which the top ends.
        hem_y: The same for shorts, a skirt or a dress.
    """

    fields: Mapping[str, FieldValue] = field(default_factory=dict)
    betas: FloatArray | None = None
    is_height_stated: bool = False
    face_offsets: FloatArray | None = None
    face_texture: ImageArray | None = None
    top_print: ImageArray | None = None
    bottom_print: ImageArray | None = None
    clothing_offsets_m: FloatArray | None = None
    hair_outline_m: FloatArray | None = None
    waist_y: float | None = None
    hem_y: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "fields", validate_fields(self.fields))


@dataclass(frozen=True, eq=False)
class AppearanceLayers:
    """Everything that is needed to build a person's avatar again, without the photo or the video."""

    _layers: Mapping[AppearanceSource, AppearanceLayer] = field(default_factory=dict)

    def get_layer(self, source: AppearanceSource) -> AppearanceLayer | None:
        """Return the layer of `source`, if it has one."""
        return self._layers.get(source)

    def with_layer(self, source: AppearanceSource, layer: AppearanceLayer | None) -> Self:
        """Return a copy in which `source` has `layer`, or has no layer if that is None."""
        layers = {**self._layers, source: layer}
        return replace(self, _layers={name: value for name in SOURCES if (value := layers.get(name))})

    def with_patch(self, patch: object) -> Self:
        """Return a copy with the JSON merge patch `patch` applied to the owner's layer. Null removes an edit.

        Raises:
            InputError: `patch` is not an object, or has an invalid field or value.
        """
        changes = flatten_json(patch)
        removed_names = {name for name in FIELD_NAMES if name in changes and changes[name] is None}
        overrides = validate_fields({name: value for name, value in changes.items() if name not in removed_names})
        # A style implies its category, so it is removed with it.
        for style_name, (category_name, _) in STYLE_CATEGORIES.items():
            if category_name in removed_names:
                removed_names.add(style_name)
        kept = {name: value for name, value in self._get_owner_fields().items() if name not in removed_names}
        fields = override_fields(validate_fields(kept), overrides)
        return self.with_layer("owner", AppearanceLayer(fields) if fields else None)

    def _get_owner_fields(self) -> Mapping[str, FieldValue]:
        return self._layers.get("owner", AppearanceLayer()).fields

    def get_owner_json(self) -> dict[str, Any]:
        """Return the fields that the owner has set, as a nested JSON object."""
        return nest_fields(self._get_owner_fields())

    def find_layer(self, name: str) -> AppearanceLayer:
        """Return the layer of highest priority that has the field or the array `name`, or else an empty layer."""
        layers = (layer for layer in self._layers.values() if name in layer.fields or _has_array(layer, name))
        return next(layers, AppearanceLayer())

    def find_height_source(self) -> AppearanceSource | None:
        """Return the source of `height_m`: a stated height has priority over the headset's, and that over a guess."""
        sources = [source for source, layer in self._layers.items() if "height_m" in layer.fields]
        stated_sources = [source for source in sources if source == "owner" or self._layers[source].is_height_stated]
        measured_sources = [source for source in sources if source == "headset"]
        return next(iter(stated_sources or measured_sources or sources), None)

    def resolve(self, identity: str = "") -> Appearance:
        """Combine the layers by priority, over the defaults for `identity`."""
        # A measured face needs no variation by identity, and `oval` adds nothing to it.
        fields: dict[str, FieldValue] = (
            {} if self.find_layer("face_offsets").face_offsets is None else {"face_shape": "oval"}
        )
        for layer in reversed(list(self._layers.values())):
            fields = override_fields(fields, layer.fields)
        if height_source := self.find_height_source():
            fields["height_m"] = self._layers[height_source].fields["height_m"]
        return Appearance.from_fields(fields, identity)

    def to_bytes(self) -> bytes:
        """Serialize as a compressed NumPy archive."""
        header = {
            source: {name: getattr(layer, name) for name in _HEADER_NAMES} for source, layer in self._layers.items()
        }
        arrays = {
            f"{source}.{name}": getattr(layer, name)
            for source, layer in self._layers.items()
            for name in _ARRAY_NAMES
            if _has_array(layer, name)
        }
        buffer = io.BytesIO()
        np.savez_compressed(buffer, header=json.dumps(header), **arrays)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        """Parse a result of `to_bytes`, or raise `InputError`."""
        layers = cls()
        try:
            with np.load(io.BytesIO(data)) as archive:
                for source, header in json.loads(archive["header"].item()).items():
                    arrays = {name: archive.get(f"{source}.{name}") for name in _ARRAY_NAMES}
                    layers = layers.with_layer(source, AppearanceLayer(**header, **arrays))
        except (BadZipFile, EOFError, KeyError, ValueError) as error:
            raise InputError(f"the stored appearance is damaged: {error!r}") from None
        return layers


NO_LAYERS = AppearanceLayers()


def _has_array(layer: AppearanceLayer, name: str) -> bool:
    return name in _ARRAY_NAMES and getattr(layer, name) is not None
