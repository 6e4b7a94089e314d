"""Computes a part's texture from the position of each texel on its mesh."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast.rotations import normalize_vectors
from egocast_engines.avatar.character.mesh import CharacterMesh
from egocast_engines.avatar.geometry.uv_atlas import UvAtlas, rasterize_uv_atlas
from egocast_engines.color import convert_to_uint8
from egocast_engines.image_sampling import sample_bilinear

_OCCLUSION_DIRECTION_COUNT = 40
_DEPTH_MAP_PX = 512
_NOISE_WAVE_COUNT = 14
_WEBP_QUALITY = 88


def read_image(path: Path) -> FloatArray:
    """Read an image as RGBA, from 0 to 1, of shape (H, W, 4)."""
    image = np.asarray(cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_UNCHANGED), np.uint8)
    conversions = {1: cv2.COLOR_GRAY2RGBA, 3: cv2.COLOR_BGR2RGBA, 4: cv2.COLOR_BGRA2RGBA}
    return np.asarray(cv2.cvtColor(image, conversions[np.atleast_3d(image).shape[2]]), np.float32) / 255


def sample_texture(image: FloatArray, uv: FloatArray) -> FloatArray:
    """Sample `image` (H, W, C) at `uv` (N, 2), giving shape (N, C)."""
    size = np.array(image.shape[1::-1])
    return sample_bilinear(image, (uv * size - 0.5).clip(0, size - 1))


def encode_image(image: FloatArray) -> FloatArray:
    """Return the bytes of a WebP file for a grayscale or RGB `image`, from 0 to 1."""
    pixels = convert_to_uint8(np.atleast_3d(image))[..., ::-1]
    return np.asarray(cv2.imencode(".webp", pixels, [cv2.IMWRITE_WEBP_QUALITY, _WEBP_QUALITY])[1])


def compute_noise(points: FloatArray, wavelengths_m: tuple[float, float, float], seed: int = 0) -> FloatArray:
    """Return smooth noise (N,) of unit variance at `points` (N, 3), with a typical wavelength for each axis."""
    rng = np.random.default_rng(seed)
    frequencies = rng.normal(size=(3, _NOISE_WAVE_COUNT)) * 2 * np.pi / np.array(wavelengths_m)[:, None]
    phases = points @ frequencies + rng.uniform(0, 2 * np.pi, _NOISE_WAVE_COUNT)
    return np.asarray(np.sin(phases.astype(np.float32)).sum(1) * np.sqrt(2 / _NOISE_WAVE_COUNT))


@dataclass(frozen=True, eq=False)
class Texels:
    """The N covered texels of a mesh's texture.

    Attributes:
        atlas: Their layout.
        positions: Shape (N, 3), in meters.
        normals: Shape (N, 3).
        source_uv: Shape (N, 2): their coordinates in the asset's original textures.
    """

    atlas: UvAtlas
    positions: FloatArray
    normals: FloatArray
    source_uv: FloatArray

    @classmethod
    def from_mesh(cls, mesh: CharacterMesh, uv: FloatArray, size: int) -> Self:
        """Rasterize `mesh` with the layout `uv` (V, 2), into `size` × `size` texels."""
        atlas = rasterize_uv_atlas(uv[mesh.faces], mesh.faces, size)
        values = atlas.interpolate_vertex_values(np.hstack([mesh.vertices, mesh.normals, mesh.uv]))
        return cls(atlas, values[:, :3], normalize_vectors(values[:, 3:6]), values[:, 6:])

    def sample_file(self, path: Path) -> FloatArray:
        """Return the RGBA values (N, 4) of one of the asset's original textures."""
        return sample_texture(read_image(path), self.source_uv)

    def blur_values(self, values: FloatArray, sigma_px: float) -> FloatArray:
        """Blur `values` (N,) in texture space."""
        image = cv2.GaussianBlur(self.atlas.build_filled_image(values), (0, 0), sigma_px)
        return self.atlas.gather_texels(np.asarray(image))[:, 0]

    def compute_seam_distances(self) -> FloatArray:
        """Return each texel's distance (N,) from the edge of its UV island, in texels."""
        is_covered = self.atlas.scatter_to_image(np.ones((len(self.positions), 1), np.float32)).astype(np.uint8)
        return self.atlas.gather_texels(np.asarray(cv2.distanceTransform(is_covered, cv2.DIST_L2, 5)))[:, 0]

    def compute_ambient_light(self, pixel_size_m: float = 0.005, range_m: float = 0.12) -> FloatArray:
        """Return the unoccluded fraction (N,) of each texel's hemisphere, from depth maps of the texels themselves.

        Args:
            pixel_size_m: The resolution of the depth maps.
            range_m: A more distant occluder is ignored, because it is usually another limb, which moves.
        """
        rng = np.random.default_rng(0)
        centered = self.positions - (self.positions.min(0) + self.positions.max(0)) / 2
        light = np.zeros(len(centered), np.float32)
        total = np.full(len(centered), 1e-6, np.float32)
        for _ in range(_OCCLUSION_DIRECTION_COUNT):
            axes = np.linalg.qr(rng.normal(size=(3, 3)))[0].astype(np.float32) * np.float32(rng.choice([-1, 1]))
            columns, rows, depths = axes.T @ centered.T
            columns = (columns / pixel_size_m + _DEPTH_MAP_PX / 2).astype(np.int32)
            rows = (rows / pixel_size_m + _DEPTH_MAP_PX / 2).astype(np.int32)
            pixels = rows * _DEPTH_MAP_PX + columns
            depth_map = np.full(_DEPTH_MAP_PX**2, -np.inf, np.float32)
            np.maximum.at(depth_map, pixels, depths)
            cosines = (self.normals @ axes[:, 2]).clip(0)
            gaps = depth_map[pixels] - depths
            bias = pixel_size_m * (0.2 + 1.2 * np.sqrt((1 - cosines**2).clip(0)) / (cosines + 0.02))
            light += cosines * ((gaps < bias) | (gaps > range_m))
            total += cosines
        return self.blur_values(light / total, 3.5)

    def encode_values(self, values: FloatArray) -> FloatArray:
        """Return the bytes of an image file with `values` (N,) or (N, 3), from 0 to 1."""
        return encode_image(self.atlas.build_filled_image(values))
