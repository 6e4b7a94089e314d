"""Selects an appearance's garments, cuts and layers them, and removes the skin that they cover.

Regions are selected by their coordinates in meters on the mean body, in the T-pose.
"""

from dataclasses import dataclass, replace

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import HIPS, KNEES
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.appearance.catalog import OUTERWEAR_STYLES
from egocast_engines.avatar.appearance.description import Appearance
from egocast_engines.avatar.appearance.layers import AppearanceLayer
from egocast_engines.avatar.character.body_shape import compute_smoothstep
from egocast_engines.avatar.character.clothing_fit import fit_to_clothed_surface
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.character.parts import Part, load_part
from egocast_engines.mesh_utils import find_nearest_indices

_STYLES_WITH_TIE = ("suit_jacket", "coat")
_STYLES_WITH_NECKLINE = ("t_shirt", "sweater")
_CLOSE_FIT_WEIGHTS = {"feminine": 1.0, "neutral": 0.5, "masculine": 0.4}
_NECKLINES = {"scoop": (0.098, 0.125, 2.3), "v_neck": (0.105, 0.15, 1.15)}
"""The half width and the depth of each neckline that is cut, and the exponent of its superellipse."""
_NECK_BASE_Y = 1.485
_BACK_NECKLINE_DEPTH_M = 0.04
_SHORT_SLEEVE_X = 0.32
_SHORTS_HEM_Y = 0.56
_MAX_HEM_Y = 0.6
_DRESS_WAIST_Y = 1.03
_SHORT_HEM_Y = 0.945
_SKIN_OVERLAP_M = 0.04
"""The skin continues this far under a sleeve, so that no hole shows inside it."""
_WIDE_OVERLAP_M = 0.07
"""The same for a cuff, which one can see further into."""
_NECKLINE_OVERLAP_M = 0.022
_SHOE_SKIN_OVERLAP_M = 0.055
_SHOE_OVERLAP_M = 0.025
_LEG_OVERLAP_M = 0.06
_WAIST_OVERLAP_M = 0.025
_CROTCH_Y = 0.76
_MIN_LEG_X = 0.002
_LAYER_GAP_M = 0.005
_WAIST_AXIS_Z = 0.02
_SECTOR_COUNT = 40
_MAX_NARROWING_M = 0.035
_MAX_HEM_OVER_TROUSERS_Y = 0.99


def select_top_part(appearance: Appearance) -> Part:
    """Return the part from which the top is cut. Only the sweater has sleeves long enough for a long T-shirt."""
    if appearance.top_tie and appearance.top_style in _STYLES_WITH_TIE:
        return load_part(f"{appearance.top_style}_with_tie")
    is_long_t_shirt = appearance.top_style == "t_shirt" and appearance.top_sleeves == "long"
    return load_part("sweater" if is_long_t_shirt else appearance.top_style)


def select_bottom_part(appearance: Appearance) -> Part:
    """Return the part from which the bottom is cut. A dress is a top and a skirt of one color."""
    is_shorts = appearance.bottom_type == "shorts"
    return load_part("jeans" if is_shorts else appearance.bottom_style.replace("_dress", "_skirt"))


def select_hair_part(appearance: Appearance) -> Part | None:
    """Return the hairstyle or the headscarf. A shaved head has only a painted scalp."""
    return None if appearance.hair_style in ("bald", "buzz") else load_part(appearance.hair_style)


def measure_sleeve_distances(points: FloatArray, appearance: Appearance) -> FloatArray:
    """Return the distances (N,) of `points` (N, 3) from the end of the sleeves, which are negative past it."""
    x = np.abs(points[:, 0])
    y = points[:, 1]
    if appearance.top_sleeves == "none":
        return np.asarray(np.interp(y, [1.2, 1.27, 1.33, 1.42], [0.3, 0.18, 0.155, 0.148]) - x)
    sleeve_x = np.abs(select_top_part(appearance).mesh.template[:, 0]).max() + 1e-4
    return np.asarray((min(sleeve_x, _SHORT_SLEEVE_X) if appearance.top_sleeves == "short" else sleeve_x) - x)


def measure_neckline_distances(points: FloatArray, neckline: str) -> FloatArray:
    """Return the distances (N,) of `points` (N, 3) from `neckline`, which are negative inside it."""
    if neckline not in _NECKLINES:
        return np.ones(len(points))
    half_width_m, depth_m, exponent = _NECKLINES[neckline]
    x, y, z = points[:, :3].T
    descents = (_NECK_BASE_Y - y).clip(0) / np.interp(z, [-0.02, 0.04], [_BACK_NECKLINE_DEPTH_M, depth_m])
    return np.asarray(
        half_width_m * ((np.abs(x / half_width_m) ** exponent + descents**exponent) ** (1 / exponent) - 1)
    )


def measure_hem_distances(points: FloatArray, appearance: Appearance, measured: AppearanceLayer) -> FloatArray:
    """Return the heights (N,) of `points` (N, 3) above the bottom's hem, which `measured` may have located."""
    full_hem_y = float(select_bottom_part(appearance).mesh.template[:, 1].min()) - 1e-4
    hem_y = _SHORTS_HEM_Y if appearance.bottom_type == "shorts" else full_hem_y
    is_measured_garment = Appearance.from_fields(measured.fields).bottom_style == appearance.bottom_style
    if measured.hem_y is not None and is_measured_garment and appearance.bottom_type != "trousers":
        hem_y = min(max(measured.hem_y, full_hem_y), _MAX_HEM_Y)
    return np.asarray(points[:, 1] - hem_y)


def find_top_hem_height(appearance: Appearance, waist_y: float | None) -> float:
    """Return the height at which the top ends, given the measured height `waist_y` if there is one."""
    full_hem_y = float(select_top_part(appearance).mesh.template[:, 1].min()) - 1e-4
    if appearance.top_style in OUTERWEAR_STYLES:
        return full_hem_y
    if appearance.bottom_type == "dress":
        return _DRESS_WAIST_Y
    # The hem must overlap the waistband, which is higher on a skirt than on trousers.
    if appearance.bottom_type == "skirt":
        return max(min(waist_y or _DRESS_WAIST_Y, _DRESS_WAIST_Y), full_hem_y)
    if waist_y is None and appearance.figure == "feminine" and appearance.top_style == "t_shirt":
        return _SHORT_HEM_Y
    return full_hem_y if waist_y is None else max(min(waist_y, _MAX_HEM_OVER_TROUSERS_Y), full_hem_y)


def measure_top_edge_distances(points: FloatArray, appearance: Appearance, waist_y: float | None) -> FloatArray:
    """Return the distances (N,) of `points` (N, 3) from the nearest edge at which the top is cut.

    Args:
        points: Positions on the mean body.
        appearance: Selects the top and its sleeves.
        waist_y: The measured height of the top's hem, if there is one.
    """
    distances_m = measure_sleeve_distances(points, appearance)
    if appearance.top_style in _STYLES_WITH_NECKLINE:
        distances_m = np.minimum(distances_m, measure_neckline_distances(points, appearance.top_neckline))
    return np.asarray(np.minimum(distances_m, points[:, 1] - find_top_hem_height(appearance, waist_y)))


def _compute_azimuths(mesh: CharacterMesh) -> FloatArray:
    """Return the angles (V,) of the vertices around the waist, in sectors from 0 to `_SECTOR_COUNT`."""
    x, _, z = mesh.template.T
    return np.asarray(np.arctan2(x, z - _WAIST_AXIS_Z) / (2 * np.pi) * _SECTOR_COUNT % _SECTOR_COUNT)


def _stack_neighbor_sectors(values: FloatArray, radius: int) -> FloatArray:
    return np.array([np.roll(values, shift) for shift in range(-radius, radius + 1)])


def _interpolate_sectors(values: FloatArray, mesh: CharacterMesh) -> FloatArray:
    return np.interp(_compute_azimuths(mesh), np.arange(_SECTOR_COUNT) + 0.5, values, period=_SECTOR_COUNT)


def _layer_at_waist(
    top: CharacterMesh, bottom: CharacterMesh, max_narrowing_m: float
) -> tuple[CharacterMesh, CharacterMesh]:
    """Widen or narrow the hem of `top` until it just contains `bottom`, and cut `bottom` off under it."""
    sectors = _compute_azimuths(top).astype(int) % _SECTOR_COUNT
    hem_heights = np.full(_SECTOR_COUNT, np.inf)
    np.minimum.at(hem_heights, sectors, top.template[:, 1])
    # The hem's vertices are sparse, so a sector may have none.
    hem_heights = _stack_neighbor_sectors(hem_heights, 1).min(0)
    cut_heights = _stack_neighbor_sectors(hem_heights, 2).max(0) + _WAIST_OVERLAP_M
    bottom = bottom.clip(_interpolate_sectors(cut_heights, bottom) - bottom.template[:, 1])

    radials = normalize_vectors((top.template - (0, 0, _WAIST_AXIS_Z)) * (1, 0, 1))
    heights_over_cut = top.template[:, 1] - _interpolate_sectors(cut_heights, top)
    indices = np.flatnonzero(heights_over_cut < _WAIST_OVERLAP_M)
    # Only the outward side of the bottom counts, and not the inside of its legs or of its waistband.
    is_outward = np.vecdot(bottom.normals, normalize_vectors(bottom.template * (1, 0, 1))) > 0.5
    points, normals = bottom.vertices[is_outward], bottom.normals[is_outward]
    nearest = find_nearest_indices(top.vertices[indices], points)
    gaps_m = np.vecdot(top.vertices[indices] - points[nearest], normals[nearest])
    deficits_m = np.full(_SECTOR_COUNT, -max_narrowing_m)
    np.maximum.at(deficits_m, sectors[indices], _LAYER_GAP_M - gaps_m)
    deficits_m = _stack_neighbor_sectors(_stack_neighbor_sectors(deficits_m, 1).max(0), 1).mean(0)
    offsets_m = _interpolate_sectors(deficits_m, top) * compute_smoothstep(heights_over_cut, 0.22, 0)
    return top.displace(offsets_m[:, None] * radials), bottom


def _separate_legs(trousers: CharacterMesh) -> CharacterMesh:
    """Keep each leg of `trousers` on its own side of the sagittal plane."""
    sides = np.sign(trousers.weights[:, [HIPS[0], KNEES[0]]].sum(1) - trousers.weights[:, [HIPS[1], KNEES[1]]].sum(1))
    overlaps_m = (_MIN_LEG_X - sides * trousers.vertices[:, 0]).clip(0) * (trousers.template[:, 1] < _CROTCH_Y)
    return trousers.displace((sides * overlaps_m)[:, None] * (1, 0, 0))


def _remove_covered_skin(skin: CharacterMesh, appearance: Appearance, measured: AppearanceLayer) -> CharacterMesh:
    x, y, z = np.abs(skin.template[:, 0]), skin.template[:, 1], skin.template[:, 2]
    collar_distances_m = 0.085 * (1.1 - np.hypot(x / 0.085, (y - 1.48) / np.where(z > 0.03, 0.13, 0.05)))
    if appearance.hair_style == "headscarf":
        collar_distances_m = -np.ones_like(x)
    if appearance.top_style in (*_STYLES_WITH_NECKLINE, *OUTERWEAR_STYLES):
        neckline_distances_m = measure_neckline_distances(skin.template, appearance.top_neckline)
        collar_distances_m = np.maximum(collar_distances_m, _NECKLINE_OVERLAP_M - neckline_distances_m)
    # The seam with the head is never cut.
    collar_distances_m = np.where((y > 1.49) & (appearance.hair_style != "headscarf"), 0.02, collar_distances_m)
    arm_overlap_m = _WIDE_OVERLAP_M if appearance.top_sleeves == "long" else _SKIN_OVERLAP_M
    arm_distances_m = np.minimum(y - 1.2, arm_overlap_m - measure_sleeve_distances(skin.template, appearance))
    shoe_top_y = load_part(appearance.shoes_style).mesh.template[:, 1].max()
    leg_distances_m = _LEG_OVERLAP_M - measure_hem_distances(skin.template, appearance, measured)
    leg_distances_m = np.minimum(leg_distances_m, y - shoe_top_y + _SHOE_SKIN_OVERLAP_M)
    return skin.clip(np.maximum.reduce([collar_distances_m, arm_distances_m, leg_distances_m]))


def _fit_garment(part: Part, appearance: Appearance, body_offsets: FloatArray) -> CharacterMesh:
    """Fit `part` to the body, as closely as is usual for the figure."""
    close_fit_offsets = _CLOSE_FIT_WEIGHTS[appearance.figure] * part.arrays.get("close_fit_offsets", np.float32(0))
    return part.mesh.displace(part.anchors.interpolate_offsets(body_offsets) + close_fit_offsets)


def _cut_top(top: CharacterMesh, appearance: Appearance, waist_y: float | None) -> CharacterMesh:
    """Cut the sleeves, the hem and the neckline. Outerwear has its neckline in its inner layer."""
    distances_m = measure_top_edge_distances(top.template, appearance, waist_y)
    if (is_inner := select_top_part(appearance).arrays.get("is_inner")) is not None:
        distances_m = np.where(is_inner, measure_neckline_distances(top.template, appearance.top_neckline), distances_m)
    return top.clip(distances_m)


@dataclass(frozen=True, eq=False)
class DressedBody:
    """The meshes below the head, each with UVs that span its own tile of the texture."""

    top: CharacterMesh
    bottom: CharacterMesh
    shoes: CharacterMesh
    limbs: CharacterMesh


def dress_body(appearance: Appearance, body_offsets: FloatArray, measured: AppearanceLayer) -> DressedBody:
    """Dress a body.

    Args:
        appearance: Selects the garments.
        body_offsets: Shape (V, 3): the offsets of the body's vertices from the mean body's.
        measured: The layer that measured the body, and with it the surface and the hems of the clothes.
    """
    clothing_offsets_m = measured.clothing_offsets_m
    is_outerwear = appearance.top_style in OUTERWEAR_STYLES
    top = _fit_garment(select_top_part(appearance), appearance, body_offsets)
    # Outerwear is thicker than anything that the networks measure, and a skirt does not follow the body's normals.
    if not is_outerwear:
        top = fit_to_clothed_surface(top, clothing_offsets_m)
    top = _cut_top(top, appearance, measured.waist_y)
    bottom = _fit_garment(select_bottom_part(appearance), appearance, body_offsets)
    if appearance.bottom_type in ("trousers", "shorts"):
        bottom = _separate_legs(fit_to_clothed_surface(bottom, clothing_offsets_m))
    bottom = bottom.clip(measure_hem_distances(bottom.template, appearance, measured))
    top, bottom = _layer_at_waist(top, bottom, 0.0 if is_outerwear else _MAX_NARROWING_M)
    if appearance.hair_style == "headscarf":
        x, y, z = top.template.T
        top = top.clip(np.maximum(1.455 - y, np.hypot(x, z) - 0.095))

    shoes = _fit_garment(load_part(appearance.shoes_style), appearance, body_offsets)
    if appearance.bottom_type == "trousers":
        shoes = shoes.clip(_SHOE_OVERLAP_M - measure_hem_distances(shoes.template, appearance, measured))
    shoes = replace(shoes, vertices=np.maximum(shoes.vertices, (-np.inf, 0, -np.inf)))
    limbs = _remove_covered_skin(load_part("limbs").fit_to_body(body_offsets), appearance, measured)
    return DressedBody(top, bottom, shoes, limbs)
