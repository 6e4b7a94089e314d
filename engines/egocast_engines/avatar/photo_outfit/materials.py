"""Groups a photo's colors into materials."""

from egocast.array_types import FloatArray
from egocast_engines.avatar.appearance.description import format_color
from egocast_engines.avatar.portrait.skin_tone import measure_lit_color
from egocast_engines.avatar.texturing.outfit import FALLBACK_COLORS
from egocast_engines.color import compare_materials, compute_color_similarity
from egocast_engines.segmentation import SegmentationClass

MIN_SAMPLE_COUNT = 40
MIN_SIMILARITY = 0.2
"""Two colors that are more similar than this are taken to be one material."""
_MAX_MODE_SAMPLE_COUNT = 200
_MAX_SKIN_SIMILARITY = 0.85


def find_dominant_color(colors: FloatArray) -> FloatArray | None:
    """Return the color (3,) of the most common material in `colors` (N, 3), or None if there are too few."""
    if len(colors) < MIN_SAMPLE_COUNT:
        return None
    colors = colors[:: len(colors) // _MAX_MODE_SAMPLE_COUNT + 1]
    similarities = compare_materials(colors[:, None], colors)
    return measure_lit_color(colors[similarities[similarities.sum(1).argmax()] > MIN_SIMILARITY])


def format_garment_color(color: FloatArray, skin_color: FloatArray, part: SegmentationClass) -> str:
    """Format `color`, or a fallback color if a garment in it would look like bare skin."""
    if compute_color_similarity(color, skin_color) > _MAX_SKIN_SIMILARITY:
        candidates = FALLBACK_COLORS[part]
        color = candidates[compute_color_similarity(candidates, skin_color).argmin()]
    return format_color(color)
