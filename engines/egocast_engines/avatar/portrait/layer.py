"""Combines the measurements of a face and its hair into one layer of an appearance."""

from dataclasses import dataclass, replace
from functools import cached_property

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.appearance.layers import AppearanceLayer
from egocast_engines.avatar.character.body_shape import get_default_face_offsets
from egocast_engines.avatar.portrait.expression_removal import measure_smile, remove_expression
from egocast_engines.avatar.portrait.face_features import (
    detect_glasses,
    detect_sunglasses,
    measure_eye_color,
    measure_lip_redness,
)
from egocast_engines.avatar.portrait.face_shape import fit_face_offsets, measure_landmark_offsets
from egocast_engines.avatar.portrait.face_texture import extract_face_texture
from egocast_engines.avatar.portrait.facial_hair import detect_facial_hair
from egocast_engines.avatar.portrait.figure import select_figure
from egocast_engines.avatar.portrait.frontal_view import FrontalView
from egocast_engines.avatar.portrait.hair import describe_hair, measure_scarf_color
from egocast_engines.avatar.portrait.head_view import HeadView
from egocast_engines.avatar.portrait.skin_tone import estimate_skin_albedo, measure_skin_color
from egocast_engines.photo.face import Face


@dataclass(frozen=True, eq=False)
class Portrait:
    """A face, and the views of it that the measurements share."""

    face: Face

    @cached_property
    def frontal_view(self) -> FrontalView:
        """The face, warped onto the mean head."""
        return FrontalView.from_face(self.face)

    @cached_property
    def head_view(self) -> HeadView:
        """The head and the shoulders."""
        return HeadView.from_face(self.face)

    @cached_property
    def skin_color(self) -> FloatArray:
        """The skin's color (3,) in the photo."""
        return measure_skin_color(self.frontal_view)


def _describe_hair_and_beard(portrait: Portrait) -> AppearanceLayer:
    facial_hair = detect_facial_hair(portrait.frontal_view, portrait.skin_color)
    # A beard and hair of one color surround the face as a scarf does, and a gray scarf covers the jaw as a beard does.
    scarf_color = None if facial_hair.has_moustache else measure_scarf_color(portrait.head_view, portrait.skin_color)
    if scarf_color is not None:
        return AppearanceLayer(
            {"hair.style": "headscarf", "hair.color": format_color(scarf_color), "facial_hair": "none"}
        )
    layer = describe_hair(portrait.head_view, portrait.skin_color)
    fields = {**layer.fields, "facial_hair": facial_hair.style}
    if facial_hair.style != "none":
        fields["facial_hair_color"] = format_color(facial_hair.color)
        fields.setdefault("hair.color", fields["facial_hair_color"])
    return replace(layer, fields=fields)


def measure_head_layer(portrait: Portrait, outfit: AppearanceLayer) -> AppearanceLayer:
    """Return the skin, the hair, the glasses, the figure, and the face's shape and texture.

    Args:
        portrait: The face.
        outfit: The clothes in the same photo, which inform the figure.
    """
    face, view = portrait.face, portrait.frontal_view
    layer = _describe_hair_and_beard(portrait)
    has_facial_hair = layer.fields["facial_hair"] != "none"
    skin_color = estimate_skin_albedo(view, has_facial_hair)
    has_sunglasses = detect_sunglasses(view)
    has_glasses = has_sunglasses or detect_glasses(view)
    fields = {
        **layer.fields,
        "skin_color": format_color(skin_color),
        "glasses": has_glasses,
        "sunglasses": has_sunglasses,
    }
    if not has_sunglasses and (eye_color := measure_eye_color(face)):
        fields["eye_color"] = eye_color

    landmark_offsets = measure_landmark_offsets(face)
    resting_offsets = remove_expression(landmark_offsets)
    lip_redness = measure_lip_redness(view, portrait.skin_color)
    figure = select_figure({**outfit.fields, **fields}, outfit.hem_y, resting_offsets, lip_redness)
    texture = extract_face_texture(
        view,
        portrait.head_view.sample_hair(view.photo_pixels),
        photo_skin_color=portrait.skin_color,
        skin_color=skin_color,
        smile=measure_smile(landmark_offsets),
        has_glasses=has_glasses,
        has_facial_hair=has_facial_hair,
    )
    face_offsets = fit_face_offsets(face, resting_offsets, get_default_face_offsets(figure))
    return replace(layer, fields={**fields, "figure": figure}, face_offsets=face_offsets, face_texture=texture)
