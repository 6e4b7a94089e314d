"""Generated images: cluttered backgrounds, and what a camera that is not on a headset may send."""

import cv2
import numpy as np

from egocast.array_types import ImageArray
from egocast_training.synthetic.render.rasterizer import PATTERN_PX, ROOM_PX
from egocast_training.synthetic.render.texture_banks import EnvironmentTextures

_COLOR_BARS = np.array([[1, 1, 1], [1, 1, 0], [0, 1, 1], [0, 1, 0], [1, 0, 1], [1, 0, 0], [0, 0, 1], [0, 0, 0]])


def _generate_clutter(size: int, rng: np.random.Generator) -> ImageArray:
    """Overlapping shapes whose sizes follow a power law, as those in photographs do."""
    palette = (rng.uniform(15, 240, (5, 1)) + rng.normal(0, rng.uniform(4, 50), (5, 3))).clip(0, 255)
    image = np.full((size, size, 3), palette[0], np.uint8)
    shape_count = int(np.exp(rng.uniform(0, 5.3)))
    for length in np.sort(0.04 * size / rng.uniform(0.05, 1, shape_count))[::-1]:
        color = (rng.choice(palette) * rng.uniform(0.7, 1.2)).tolist()
        angle_deg = float(rng.choice([0, 90, rng.uniform(0, 180)]))
        box = rng.uniform(0, size, 2).tolist(), (length * rng.uniform(0.04, 1), length), angle_deg
        if rng.random() < 0.3:
            cv2.ellipse(image, box, color, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(image, cv2.boxPoints(box).astype(np.int32), color, cv2.LINE_AA)
    return image


def _crop_room(room: ImageArray, side: int, rng: np.random.Generator, margin: int = 0) -> ImageArray:
    x, y = rng.integers(margin, len(room) - side - margin, 2)
    return room[y : y + side, x : x + side]


def extend_backgrounds(textures: EnvironmentTextures, rng: np.random.Generator) -> None:
    """Add floors and rooms to `textures`: crops, mirror images and shifts of its rooms, and generated clutter."""
    room_crops = [_crop_room(room, PATTERN_PX, rng, margin=100) for room in textures.rooms for _ in range(2)]
    floor_clutter = [_generate_clutter(PATTERN_PX, rng) for _ in range(len(textures.floors) // 3 + 1)]
    textures.floors = np.concatenate([textures.floors, room_crops, floor_clutter])
    shifted_rooms = [np.roll(room, rng.integers(-130, 130, 2), (0, 1))[::-1] for room in textures.rooms]
    room_clutter = [_generate_clutter(ROOM_PX, rng) for _ in range(len(textures.rooms) * 2 // 3 + 1)]
    textures.rooms = np.concatenate([textures.rooms, textures.rooms[:, ::-1], shifted_rooms, room_clutter])


def _resize_blocks(blocks: ImageArray, width: int, height: int) -> ImageArray:
    return np.atleast_3d(cv2.resize(blocks, (width, height), interpolation=cv2.INTER_NEAREST)).astype(np.uint8)


def _generate_color_bars(size: int, rng: np.random.Generator) -> ImageArray:
    bars = (_COLOR_BARS * rng.choice([191, 255])).astype(np.uint8)
    bars = bars[: rng.integers(6, 9)] if rng.random() < 0.5 else rng.permutation(bars)
    image = _resize_blocks(bars[None], size, size)
    if rng.random() < 0.6:
        height = int(size * rng.uniform(0.15, 0.4))
        image[-height:] = _resize_blocks(rng.integers(0, 256, (2, 7, rng.choice([1, 3])), np.uint8), size, height)
    if rng.random() < 0.4:
        origin, color = rng.integers(0, size, 2).tolist(), rng.integers(0, 256, 3).tolist()
        cv2.putText(image, str(rng.integers(10**6)), origin, cv2.FONT_HERSHEY_SIMPLEX, rng.uniform(0.3, 1), color, 2)
    return image


def _generate_covered_lens_image(size: int, rng: np.random.Generator) -> ImageArray:
    """Return an image (size, size, 3) that is black, overexposed, noise, or the blur of something on the lens."""
    cell_count = rng.choice([1, 1, 2, 3, 3, 8, size])
    mean_color = rng.choice([0, 0, 270, rng.uniform(0, 255)]) * rng.uniform(0.8, 1, 3)
    cells = rng.normal(mean_color, 70 * rng.random() ** 3, (cell_count, cell_count, 3))
    return cv2.resize(cells, (size, size)).clip(0, 255).astype(np.uint8)


def generate_negative_image(size: int, rooms: ImageArray | None, rng: np.random.Generator) -> ImageArray:
    """Return a canonical view (size, size, 3) of color bars, clutter, a covered lens, or part of one of `rooms`."""
    match rng.choice(["bars", "clutter", "room", "covered"], p=[1 / 3, 1 / 6, 1 / 3, 1 / 6]):
        case "bars":
            image = _generate_color_bars(size, rng)
        case "clutter":
            image = _generate_clutter(size, rng)
        case "room" if rooms is not None:
            crop = _crop_room(rooms[rng.integers(len(rooms))], int(rng.integers(80, 360)), rng)
            image = np.asarray(cv2.resize(crop, (size, size), interpolation=cv2.INTER_AREA))
        case _:
            return _generate_covered_lens_image(size, rng)
    # Remapping a camera's frame to a canonical view rotates it and distorts it radially.
    image = np.ascontiguousarray(np.rot90(image, rng.choice([0, 0, 2, 2, 1, 3])))
    coordinates = np.array(np.meshgrid(*[np.linspace(-1, 1, size)] * 2))
    scale = rng.uniform(0.5, 1.1) * (1 + rng.uniform(0, 0.5) * np.hypot(*coordinates))
    columns, rows = ((coordinates * scale + 1) * size / 2).astype(np.float32)
    return np.asarray(cv2.remap(image, columns, rows, cv2.INTER_LINEAR))
