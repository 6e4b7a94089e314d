"""Locates the eyeballs and the margins of the eyelids on the mean head."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d

from egocast.array_types import FloatArray, IntArray
from egocast_engines.body_model import load_body_model
from egocast_training.baking.character.base_mesh import BaseMesh
from egocast_training.baking.character.skin import classify_head_vertices, fit_skin
from egocast_training.baking.character.surface import select_vertices
from egocast_training.baking.character.texels import Texels

EYEBALL_RADIUS_M = 0.0146
_VIEW_SIZE_M = 0.05
_VIEW_PX = 400


def get_eyeball_indices() -> IntArray:
    """Return the body model's vertices (2, N) of the left and the right eyeball, which are spheres."""
    body = load_body_model()
    is_right = body.v_template[body.eyeball_indices, 0] < 0
    return np.array([body.eyeball_indices[~is_right], body.eyeball_indices[is_right]])


def get_eye_centers() -> FloatArray:
    """Return the centers of rotation (2, 3) of the left and the right eye."""
    return np.asarray(load_body_model().v_template[get_eyeball_indices()].mean(1))


@dataclass(frozen=True, eq=False)
class Eyelids:
    """The margins of the left eye's lids, as N points (N, 3) each, from the inner corner to the outer one."""

    upper: FloatArray
    lower: FloatArray


@cache
def locate_eyelids(base: BaseMesh) -> Eyelids:
    """Find where the skin stops hiding the left eyeball, in a view from the front."""
    skin = fit_skin(base)
    center = get_eye_centers()[0]
    is_near = np.linalg.norm(skin.vertices - center, axis=1) < 0.035
    mesh = select_vertices(skin, classify_head_vertices(skin)[0] & is_near)
    mesh.faces[:] = mesh.faces[mesh.vertices[mesh.faces, 2].mean(1).argsort()]
    view = Texels.from_mesh(mesh, 0.5 + (mesh.vertices - center)[:, :2] / _VIEW_SIZE_M, _VIEW_PX)
    depths = view.atlas.scatter_to_image(view.positions[:, 2:] - center[2])[..., 0]
    y, x = ((np.indices(depths.shape) + 0.5) / _VIEW_PX - 0.5) * _VIEW_SIZE_M
    squared_eyeball_depths = EYEBALL_RADIUS_M**2 - x**2 - y**2
    is_open = (squared_eyeball_depths > 0) & (depths < np.sqrt(squared_eyeball_depths.clip(0)))
    columns = np.flatnonzero(is_open.any(0))
    margin_px = 3
    lower_rows = is_open[:, columns].argmax(0) - margin_px
    upper_rows = _VIEW_PX - is_open[::-1, columns].argmax(0) + margin_px

    def build_curve(rows: IntArray) -> FloatArray:
        points = np.column_stack([x[rows, columns], y[rows, columns], depths[rows, columns]])
        return np.asarray(center + gaussian_filter1d(points, 5, axis=0, mode="nearest"))

    return Eyelids(build_curve(upper_rows), build_curve(lower_rows))
