"""Arrays of the images that the rasterizer samples: garment textures, cloth patterns, floors and rooms."""

import string
from pathlib import Path
from typing import cast

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast.errors import InputError
from egocast_training.synthetic.render.rasterizer import PATTERN_PX, ROOM_PX, TEXTURE_PX

FOLD_PATTERN_COUNT = 24
"""The number of crease patterns at the start of `EnvironmentTextures.patterns`."""
_PRINT_PATTERN_COUNT = 160
_PANORAMA_WIDTH_PX = 1024
_PANORAMA_HEIGHT_PX = 512
_IMAGE_SUFFIXES = (".jpg", ".jpeg", ".png")


def read_image(path: Path, size: tuple[int, int], conversion: int = cv2.COLOR_BGR2RGB) -> ImageArray:
    """Read an image, apply the OpenCV color `conversion`, and resize it to `size` (width, height)."""
    image = cv2.imread(str(path), cv2.IMREAD_UNCHANGED)
    if image is None:
        raise InputError(f"{path} is not a readable image")
    return cast(ImageArray, cv2.resize(cv2.cvtColor(image, conversion), size, interpolation=cv2.INTER_AREA))


def _read_images(directory: Path, size: tuple[int, int]) -> ImageArray:
    paths = sorted(path for path in directory.glob("*") if path.suffix.lower() in _IMAGE_SUFFIXES)
    if not paths:
        raise InputError(f"{directory} contains no .jpg or .png file")
    return np.array([read_image(path, size) for path in paths])


class TextureBank:
    """Garment and skin textures. Index 0 is plain white, and the files follow in order.

    Attributes:
        pixels: (N, TEXTURE_PX, TEXTURE_PX, 4) RGBA.
        has_holes: (N,) whether a texture has transparent texels.
        mean_grays: (N,) the mean green value of the opaque texels.
    """

    def __init__(self, paths: list[Path]) -> None:
        size = (TEXTURE_PX, TEXTURE_PX)
        white = np.full((*size, 4), 255, np.uint8)
        self.pixels = np.array([white, *(read_image(path, size, cv2.COLOR_BGR2RGBA) for path in paths)])
        _, green, _, alpha = np.moveaxis(self.pixels, -1, 0)
        is_opaque = alpha > 127
        self.has_holes = np.asarray(~is_opaque.all((1, 2)))
        self.mean_grays = ((green * is_opaque).sum((1, 2)) / (1 + is_opaque.sum((1, 2)))).astype(np.float32)


def _generate_noise(rng: np.random.Generator, width_px: float, height_px: float) -> FloatArray:
    """Return a tile of periodic noise with a standard deviation of 1, and features of about the given size."""
    frequencies = np.fft.fftfreq(PATTERN_PX)
    low_pass = np.exp(-((frequencies * width_px) ** 2) * 9 - (frequencies[:, None] * height_px) ** 2 * 9)
    noise = np.fft.ifft2(np.fft.fft2(rng.normal(size=low_pass.shape)) * low_pass).real
    return cast(FloatArray, (noise - noise.mean()) / noise.std())


def _generate_folds(rng: np.random.Generator) -> FloatArray:
    """Return a tile that is dark along the zero crossings of a noise field."""
    width_px, height_px = rng.uniform(4, 30, 2)
    return np.abs(_generate_noise(rng, width_px, height_px)) ** 0.6 * 0.7


def _generate_text(rng: np.random.Generator) -> FloatArray:
    """Return a tile with one to three lines of random letters."""
    tile = np.zeros((PATTERN_PX, PATTERN_PX), np.uint8)
    for line_index in range(rng.integers(1, 4)):
        word = "".join(rng.choice(list(string.ascii_uppercase), rng.integers(2, 6)))
        cv2.putText(tile, word, (30, 45 + 24 * line_index), cv2.FONT_HERSHEY_SIMPLEX, 0.8, (255,), 2)
    return tile / 255


def _generate_print(rng: np.random.Generator) -> FloatArray:
    """Return a tile with values from 0, for a material's color, to 1, for its secondary color."""
    y, x = np.mgrid[:PATTERN_PX, :PATTERN_PX] / PATTERN_PX
    repeat_count = rng.integers(2, 10)
    duty_cycle = rng.uniform(0.15, 0.5)
    horizontal_stripes = (y * repeat_count % 1 < duty_cycle) * 1.0
    vertical_stripes = (x * repeat_count % 1 < duty_cycle) * 1.0
    plaid = (horizontal_stripes + vertical_stripes) / 2
    diagonal_stripes = (x + y) * repeat_count % 1 < duty_cycle
    dots = np.hypot(x * repeat_count % 1 - 0.5, y * repeat_count % 1 - 0.5) < duty_cycle * 0.7
    text = _generate_text(rng)
    blob_size_px = rng.uniform(3, 14)
    blobs = _generate_noise(rng, blob_size_px, blob_size_px) > rng.uniform(0, 1)
    center_band = np.abs(x - 0.5) < rng.uniform(0.02, 0.15)
    # Text is listed twice, which doubles its probability.
    tiles = [horizontal_stripes, vertical_stripes, plaid, diagonal_stripes, text, text, dots, blobs, center_band]
    return np.asarray(tiles[rng.integers(len(tiles))], float)


def _project_panorama(panorama: ImageArray) -> ImageArray:
    """Convert an equirectangular panorama to an equal-area disk around the nadir, which needs no trigonometry."""
    z, x = (np.mgrid[:ROOM_PX, :ROOM_PX] + 0.5 - ROOM_PX / 2) / (ROOM_PX / 2 - 1)
    nadir_angle_rad = 2 * np.arcsin(np.minimum(np.hypot(x, z), 0.999))
    columns = (np.arctan2(z, x) / (2 * np.pi) + 0.5) * (_PANORAMA_WIDTH_PX - 1)
    rows = (1 - nadir_angle_rad / np.pi) * (_PANORAMA_HEIGHT_PX - 1)
    return cast(ImageArray, cv2.remap(panorama, columns.astype(np.float32), rows.astype(np.float32), cv2.INTER_LINEAR))


class EnvironmentTextures:
    """The images of a directory with `floors/`, `fabrics/` and `rooms/`, and procedural cloth patterns.

    Attributes:
        floors: (N, PATTERN_PX, PATTERN_PX, 3) RGB tiles. Every second fabric is also used as a carpet.
        rooms: (N, ROOM_PX, ROOM_PX, 3) RGB panoramas.
        patterns: (N, PATTERN_PX, PATTERN_PX, 1) tiles: creases, then fabric weaves, then prints.
    """

    def __init__(self, directory: Path) -> None:
        tile_size = (PATTERN_PX, PATTERN_PX)
        fabrics = _read_images(directory / "fabrics", tile_size)
        self.floors = np.concatenate([_read_images(directory / "floors", tile_size), fabrics[::2]])
        panoramas = _read_images(directory / "rooms", (_PANORAMA_WIDTH_PX, _PANORAMA_HEIGHT_PX))
        self.rooms = np.array([_project_panorama(panorama) for panorama in panoramas])

        rng = np.random.default_rng(0)
        folds = [_generate_folds(rng) for _ in range(FOLD_PATTERN_COUNT)]
        weaves = [(gray - gray.min()) / (1 + np.ptp(gray)) for gray in fabrics.mean(3)]
        prints = [_generate_print(rng) for _ in range(_PRINT_PATTERN_COUNT)]
        patterns = np.array([*folds, *weaves, *prints])
        self.patterns = (patterns.clip(0, 1) * 255).astype(np.uint8)[..., None]
