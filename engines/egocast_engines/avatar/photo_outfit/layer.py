"""Combines the garments that a photo shows into one layer of an appearance."""

from dataclasses import replace

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.catalog import FieldValue
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.appearance.layers import AppearanceLayer
from egocast_engines.avatar.observation.photo_sampler import PhotoSampler
from egocast_engines.avatar.photo_outfit.bottom import describe_bottom
from egocast_engines.avatar.photo_outfit.materials import find_dominant_color, format_garment_color
from egocast_engines.avatar.photo_outfit.shoes import describe_shoes
from egocast_engines.avatar.photo_outfit.top import describe_top, find_top_color
from egocast_engines.avatar.photo_outfit.unwrapped_view import UnwrappedView, select_heights
from egocast_engines.avatar.portrait.head_view import PIXEL_AREA_M2, HeadView, Y
from egocast_engines.avatar.portrait.skin_tone import normalize_skin_color
from egocast_engines.color import compute_skin_likeness
from egocast_engines.segmentation import SegmentationClass

_SHOULDERS_Y = -0.16
"""In the head's view."""
_MIN_SHOULDER_AREA_M2 = 0.003


def measure_outfit_layer(photo: PhotoSampler, skin_color: FloatArray | None) -> AppearanceLayer:
    """Return the fields, the prints and the boundaries of the garments that `photo` shows.

    Args:
        photo: A half-length or full-length photo.
        skin_color: Shape (3,): the face's color in the photo. Without it, the result also has the colors of the skin
            and the hair, which are sampled on the fitted head.
    """
    view = UnwrappedView.from_photo(photo)
    fields: dict[str, FieldValue] = {}
    if skin_color is None:
        skin_color = view.find_dominant_color(select_heights(1.5, 1.62))
        if skin_color is None:
            return AppearanceLayer()
        fields["skin_color"] = format_color(normalize_skin_color(skin_color))
        if (hair_color := view.find_dominant_color(select_heights(1.69, 2))) is not None:
            fields["hair.color"] = format_color(hair_color)
    top_color = find_top_color(view, skin_color)
    if top_color is None:
        return AppearanceLayer(fields)
    top = describe_top(view, top_color, skin_color)
    if photo.fit_result.is_full_length:
        fields |= describe_shoes(view, skin_color)
    bottom = describe_bottom(photo, view, top_color, skin_color)
    return replace(bottom, fields={**fields, **top.fields, **bottom.fields}, top_print=top.top_print)


def measure_shoulders_layer(view: HeadView, skin_color: FloatArray) -> AppearanceLayer:
    """Return the color of the top that the portrait `view` shows, if any. `skin_color` (3,) is the photo's."""
    # A low neckline that the photo does not show could embarrass its owner.
    fields = {"top.neckline": "crew"}
    colors = view.colors[view.is_person & (view.hair < 0.5) & (Y < _SHOULDERS_Y)]
    colors = colors[compute_skin_likeness(colors, skin_color) < 0.15]
    color = find_dominant_color(colors)
    if color is None or len(colors) * PIXEL_AREA_M2 < _MIN_SHOULDER_AREA_M2:
        return AppearanceLayer(fields)
    return AppearanceLayer({**fields, "top.color": format_garment_color(color, skin_color, SegmentationClass.TOP)})
