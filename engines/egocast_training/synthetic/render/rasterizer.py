"""The renderer's inner loops, compiled by Numba.

Vertices are projected through the lens model, so a fisheye image needs no cube map. The kernels index scalars,
because an array slice in a Numba loop costs reference counting. They share these names:

    a, b, c        the vertex indices of a face
    p, q           the barycentric weights of b and c
    face_buffer    (size, size): the nearest face at each pixel, or -1
    fragments      (size, size, 3): that face's inverse depth, p and q
    posed          (V, 6): world positions and normals
    sun_transform  (3, 4): from world positions to the shadow map's column, row and inverse depth

Inverse depth is any positive value that increases toward the camera.
"""

import numba
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray, IntArray

compile_kernel = numba.njit(cache=True, fastmath=True, error_model="numpy")

# The first three sizes are powers of two, so that a bit mask wraps a coordinate.
TEXTURE_PX = 256
PATTERN_PX = 128
ROOM_PX = 512
SHADOW_PX = 96
LENS_STEPS = 4096
MAX_HALF_ANGLE_TANGENT = 2.0
"""A lens table has `LENS_STEPS` entries over tan(θ/2) from 0 to this value, where θ is 127°."""

# The columns of a material, which `create_material` describes. Each color has three.
COLOR = 0
SECONDARY_COLOR = 3
TEXTURE_COLOR_WEIGHT = 6
DETAIL = 7
PATTERN = 8
PATTERN_SCALE = 9
PATTERN_SHIFT = 10
FOLDS = 11
FOLD_DEPTH = 12
MATERIAL_COLUMNS = 13

_CLIPPED_INVERSE_DEPTH = -1.0
_NEAR_PLANE_M = 0.012
_MIN_SKIN_WEIGHT = 0.002
_ALPHA_CUTOFF = 110
_SHADOW_BIAS_M = 0.06
_TILE_OFFSET = 64
"""Makes tile coordinates positive, so that `int` rounds them down."""
_MEAN_FOLD_VALUE = 0.6
_GRAY_OFFSET = 12
"""Limits the contrast that a dark texture contributes."""
_TOTAL_LIGHT = 1.1
"""The sum of the ambient and direct intensities."""
_MAX_BACK_FACE_COSINE = -0.3


@compile_kernel
def pose_vertices(
    vertices: FloatArray, normals: FloatArray, joints: IntArray, weights: FloatArray, transforms: FloatArray
) -> FloatArray:
    """Apply linear blend skinning with the joints' `transforms` (J, 3, 4). Returns `posed`."""
    posed = np.zeros((len(vertices), 6), np.float32)
    for vertex in range(len(vertices)):
        x, y, z = vertices[vertex, 0], vertices[vertex, 1], vertices[vertex, 2]
        nx, ny, nz = normals[vertex, 0], normals[vertex, 1], normals[vertex, 2]
        for influence in range(4):
            weight = weights[vertex, influence]
            joint = joints[vertex, influence]
            if weight < _MIN_SKIN_WEIGHT:
                break
            for row in range(3):
                m0, m1, m2 = transforms[joint, row, 0], transforms[joint, row, 1], transforms[joint, row, 2]
                posed[vertex, row] += weight * (m0 * x + m1 * y + m2 * z + transforms[joint, row, 3])
                posed[vertex, row + 3] += weight * (m0 * nx + m1 * ny + m2 * nz)
    return posed


@compile_kernel
def project_vertices(
    posed: FloatArray, world_from_camera: FloatArray, origin: FloatArray, radius_table: FloatArray, center_px: float
) -> FloatArray:
    """Project `posed` into a camera at `origin`, through a `RadialLens.table`.

    Returns:
        (V, 3): the column, row and inverse distance. The last is negative for a vertex outside the lens's range.
    """
    screen = np.empty((len(posed), 3), np.float32)
    for vertex in range(len(posed)):
        dx = posed[vertex, 0] - origin[0]
        dy = posed[vertex, 1] - origin[1]
        dz = posed[vertex, 2] - origin[2]
        x = dx * world_from_camera[0, 0] + dy * world_from_camera[1, 0] + dz * world_from_camera[2, 0]
        y = dx * world_from_camera[0, 1] + dy * world_from_camera[1, 1] + dz * world_from_camera[2, 1]
        z = dx * world_from_camera[0, 2] + dy * world_from_camera[1, 2] + dz * world_from_camera[2, 2]
        axis_distance = np.sqrt(x * x + y * y) + 1e-9
        distance = np.sqrt(x * x + y * y + z * z)
        table_position = axis_distance / (distance + z + 1e-9) * (LENS_STEPS / MAX_HALF_ANGLE_TANGENT)
        if not 0 <= table_position < LENS_STEPS - 1 or distance < _NEAR_PLANE_M:
            screen[vertex, 2] = _CLIPPED_INVERSE_DEPTH
            continue
        index = int(table_position)
        radius_px = radius_table[index] + (radius_table[index + 1] - radius_table[index]) * (table_position - index)
        scale = radius_px / axis_distance
        screen[vertex, 0] = center_px + x * scale
        screen[vertex, 1] = center_px + y * scale
        screen[vertex, 2] = 1 / distance
    return screen


@compile_kernel
def _get_texel(face_uv: FloatArray, face: int, p: float, q: float) -> tuple[int, int]:
    """Return the texture row and column of a point on `face`."""
    u = face_uv[face, 0, 0] * (1 - p - q) + face_uv[face, 1, 0] * p + face_uv[face, 2, 0] * q
    v = face_uv[face, 0, 1] * (1 - p - q) + face_uv[face, 1, 1] * p + face_uv[face, 2, 1] * q
    return int(v * TEXTURE_PX) & (TEXTURE_PX - 1), int(u * TEXTURE_PX) & (TEXTURE_PX - 1)


@compile_kernel
def rasterize_faces(
    screen: FloatArray,
    faces: IntArray,
    face_uv: FloatArray,
    face_texture: IntArray,
    textures: ImageArray,
    has_holes: BoolArray,
    size: int,
) -> tuple[IntArray, FloatArray]:
    """Rasterize with a depth test, and with an alpha test for the textures that `has_holes` marks.

    `screen` (V, 3) has each vertex's column, row and inverse depth. Returns `face_buffer` and `fragments`.
    """
    face_buffer = np.full((size, size), -1, np.int32)
    fragments = np.zeros((size, size, 3), np.float32)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, bx, cx = screen[a, 0], screen[b, 0], screen[c, 0]
        ay, by, cy = screen[a, 1], screen[b, 1], screen[c, 1]
        if min(screen[a, 2], screen[b, 2], screen[c, 2]) <= 0:
            continue
        left = max(int(np.ceil(min(ax, bx, cx))), 0)
        right = min(int(np.floor(max(ax, bx, cx))), size - 1)
        top = max(int(np.ceil(min(ay, by, cy))), 0)
        bottom = min(int(np.floor(max(ay, by, cy))), size - 1)
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if (left > right) | (top > bottom) | (abs(area) < 1e-9):
            continue
        texture = face_texture[face]
        inverse_area = 1 / area
        for row in range(top, bottom + 1):
            for column in range(left, right + 1):
                p = ((column - ax) * (cy - ay) - (cx - ax) * (row - ay)) * inverse_area
                q = ((bx - ax) * (row - ay) - (column - ax) * (by - ay)) * inverse_area
                # The tolerance prevents gaps between adjacent faces.
                if (p < -1e-4) | (q < -1e-4) | (p + q > 1.0001):
                    continue
                inverse_depth = screen[a, 2] * (1 - p - q) + screen[b, 2] * p + screen[c, 2] * q
                if inverse_depth <= fragments[row, column, 0]:
                    continue
                # Perspective correction.
                p = p * screen[b, 2] / inverse_depth
                q = q * screen[c, 2] / inverse_depth
                if has_holes[texture]:
                    v, u = _get_texel(face_uv, face, p, q)
                    if textures[texture, v, u, 3] < _ALPHA_CUTOFF:
                        continue
                face_buffer[row, column] = face
                fragments[row, column, 0] = inverse_depth
                fragments[row, column, 1] = p
                fragments[row, column, 2] = q
    return face_buffer, fragments


@compile_kernel
def _sample_shadow_map(shadow_map: FloatArray, sun_transform: FloatArray, x: float, y: float, z: float) -> float:
    """Return the sun's visibility at a world position, from 0 to 1, with percentage-closer filtering."""
    u = sun_transform[0, 0] * x + sun_transform[0, 1] * y + sun_transform[0, 2] * z + sun_transform[0, 3]
    v = sun_transform[1, 0] * x + sun_transform[1, 1] * y + sun_transform[1, 2] * z + sun_transform[1, 3]
    if not (0 <= u < SHADOW_PX - 1 and 0 <= v < SHADOW_PX - 1):
        return 1.0
    inverse_depth = sun_transform[2, 0] * x + sun_transform[2, 1] * y + sun_transform[2, 2] * z + sun_transform[2, 3]
    threshold = inverse_depth + _SHADOW_BIAS_M
    column = int(u)
    row = int(v)
    du = u - column
    dv = v - row
    upper = (shadow_map[row, column, 0] < threshold) * (1 - du) + (shadow_map[row, column + 1, 0] < threshold) * du
    row += 1
    lower = (shadow_map[row, column, 0] < threshold) * (1 - du) + (shadow_map[row, column + 1, 0] < threshold) * du
    return float(upper * (1 - dv) + lower * dv)


@compile_kernel
def _sample_tile(tiles: ImageArray, tile: int, u: float, v: float, channel: int) -> float:
    """Return a bilinear sample, from 0 to 1, of a tile that repeats with period 1 in `u` and `v`."""
    x = (u + _TILE_OFFSET) * PATTERN_PX
    y = (v + _TILE_OFFSET) * PATTERN_PX
    column = int(x)
    row = int(y)
    dx = x - column
    dy = y - row
    left = column & (PATTERN_PX - 1)
    right = (column + 1) & (PATTERN_PX - 1)
    top = row & (PATTERN_PX - 1)
    bottom = (row + 1) & (PATTERN_PX - 1)
    upper = tiles[tile, top, left, channel] * (1 - dx) + tiles[tile, top, right, channel] * dx
    lower = tiles[tile, bottom, left, channel] * (1 - dx) + tiles[tile, bottom, right, channel] * dx
    return float(upper * (1 - dy) + lower * dy) / 255


@compile_kernel
def render_albedo(
    face_buffer: IntArray,
    fragments: FloatArray,
    rest_vertices: FloatArray,
    faces: IntArray,
    face_uv: FloatArray,
    face_texture: IntArray,
    face_slot: IntArray,
    materials: FloatArray,
    textures: ImageArray,
    mean_grays: FloatArray,
    patterns: ImageArray,
) -> FloatArray:
    """Return the unlit colors (size, size, 3), where 1 is white. Patterns are projected onto the T-pose."""
    image = np.zeros(fragments.shape, np.float32)
    for row in range(len(face_buffer)):
        for column in range(len(face_buffer)):
            face = face_buffer[row, column]
            if face < 0:
                continue
            p, q = fragments[row, column, 1], fragments[row, column, 2]
            a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
            slot = face_slot[face]
            texture = face_texture[face]
            x = rest_vertices[a, 0] * (1 - p - q) + rest_vertices[b, 0] * p + rest_vertices[c, 0] * q
            y = rest_vertices[a, 1] * (1 - p - q) + rest_vertices[b, 1] * p + rest_vertices[c, 1] * q
            z = rest_vertices[a, 2] * (1 - p - q) + rest_vertices[b, 2] * p + rest_vertices[c, 2] * q
            v, u = _get_texel(face_uv, face, p, q)
            scale = materials[slot, PATTERN_SCALE]
            shift = materials[slot, PATTERN_SHIFT]
            # The projection is oblique, so that the pattern also varies over the sides and the shoulders.
            pattern_u = x + 0.3 * z
            pattern_v = 0.4 * abs(z) - y
            pattern = int(materials[slot, PATTERN])
            blend = _sample_tile(patterns, pattern, pattern_u * scale + 0.5, pattern_v * scale + shift, 0)
            fold = _sample_tile(patterns, int(materials[slot, FOLDS]), pattern_u * 2 + shift, pattern_v * 2, 0)
            shade = 1 + materials[slot, FOLD_DEPTH] * (fold - _MEAN_FOLD_VALUE)
            gray = float(textures[texture, v, u, 1])
            relative_gray = min((gray + _GRAY_OFFSET) / (mean_grays[texture] + _GRAY_OFFSET), 2.0)
            detail = 1 + materials[slot, DETAIL] * (relative_gray - 1)
            texture_weight = materials[slot, TEXTURE_COLOR_WEIGHT]
            for channel in range(3):
                tint = materials[slot, COLOR + channel] * (1 - blend)
                tint += materials[slot, SECONDARY_COLOR + channel] * blend
                base = texture_weight * textures[texture, v, u, channel] / 255 + (1 - texture_weight) * detail
                image[row, column, channel] = shade * tint * base
    return image


@compile_kernel
def apply_lighting(
    image: FloatArray,
    face_buffer: IntArray,
    fragments: FloatArray,
    posed: FloatArray,
    faces: IntArray,
    origin: FloatArray,
    shadow_map: FloatArray,
    sun_transform: FloatArray,
    ambient: float,
) -> None:
    """Multiply `image`, in place, by hemispheric ambient light and a directional light with shadows."""
    point = np.empty(6, np.float32)
    for row in range(len(face_buffer)):
        for column in range(len(face_buffer)):
            face = face_buffer[row, column]
            if face < 0:
                continue
            p, q = fragments[row, column, 1], fragments[row, column, 2]
            a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
            for component in range(6):
                point[component] = posed[a, component] * (1 - p - q) + posed[b, component] * p + posed[c, component] * q
            x, y, z = point[0], point[1], point[2]
            nx, ny, nz = point[3], point[4], point[5]
            view_projection = nx * (origin[0] - x) + ny * (origin[1] - y) + nz * (origin[2] - z)
            # Garments are open surfaces, whose inner side is visible too.
            if view_projection * fragments[row, column, 0] < _MAX_BACK_FACE_COSINE:
                nx, ny, nz = -nx, -ny, -nz
            sun_cosine = max(nx * sun_transform[2, 0] + ny * sun_transform[2, 1] + nz * sun_transform[2, 2], 0.0)
            direct = sun_cosine * _sample_shadow_map(shadow_map, sun_transform, x, y, z)
            light = ambient * (0.82 + 0.18 * ny) + (_TOTAL_LIGHT - ambient) * direct
            for channel in range(3):
                image[row, column, channel] *= light


@compile_kernel
def render_background(
    image: FloatArray,
    face_buffer: IntArray,
    rays: FloatArray,
    origin: FloatArray,
    room: ImageArray,
    floors: ImageArray,
    floor_index: int,
    floor_tiles_per_m: float,
    floor_radius_m: float,
    tints: FloatArray,
    shadow_map: FloatArray,
    sun_transform: FloatArray,
    ambient: float,
) -> None:
    """Fill the pixels that have no face, in place, with a circular floor and the panorama `room`.

    `rays` (size, size, 3) are the pixels' world directions. `tints` (2, 3) multiply the floor and the panorama.
    """
    for row in range(len(face_buffer)):
        for column in range(len(face_buffer)):
            if face_buffer[row, column] >= 0:
                continue
            dx, dy, dz = rays[row, column, 0], rays[row, column, 1], rays[row, column, 2]
            floor_distance = origin[1] / max(-dy, 1e-6)
            if floor_distance * floor_distance * (dx * dx + dz * dz) < floor_radius_m**2:
                x = origin[0] + floor_distance * dx
                z = origin[2] + floor_distance * dz
                visibility = _sample_shadow_map(shadow_map, sun_transform, x, 0.0, z)
                light = ambient + (_TOTAL_LIGHT - ambient) * sun_transform[2, 1] * visibility
                for channel in range(3):
                    albedo = _sample_tile(floors, floor_index, x * floor_tiles_per_m, z * floor_tiles_per_m, channel)
                    image[row, column, channel] = albedo * light * tints[0, channel]
            else:
                # Lambert azimuthal equal-area projection, centered on the nadir.
                scale = (ROOM_PX / 2 - 1) / np.sqrt(2.0001 - 2 * min(dy, 0.999))
                u = int(ROOM_PX / 2 + dx * scale) & (ROOM_PX - 1)
                v = int(ROOM_PX / 2 + dz * scale) & (ROOM_PX - 1)
                for channel in range(3):
                    image[row, column, channel] = room[v, u, channel] / 255 * tints[1, channel]
