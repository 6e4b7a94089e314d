"""Scores the fields that are estimated from photos against labels, on the photos and on altered copies of them."""

import io
import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PIL import Image, ImageOps
from tabulate import tabulate

from egocast.errors import InputError
from egocast_engines.avatar.appearance.catalog import FieldValue, flatten_json, validate_fields
from egocast_engines.avatar.from_photo import measure_layers
from egocast_engines.avatar.stages import BuildStages
from egocast_engines.photo import MAX_MEGAPIXELS, analyze_photo
from egocast_engines.photo.image_decoding import decode_image

LABELS_NAME = "labels.json"
_WHITE = (255, 255, 255)


def _encode_jpeg(image: Image.Image, quality: int = 95) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return buffer.getvalue()


def _scale_channels(image: Image.Image, gains: tuple[float, float, float]) -> Image.Image:
    return image.point([round(gain * value) for gain in gains for value in range(256)])


VARIANTS: Mapping[str, Callable[[Image.Image], bytes] | None] = {
    "original": None,
    "mirrored": lambda image: _encode_jpeg(ImageOps.mirror(image)),
    "cropped and rotated": lambda image: _encode_jpeg(
        ImageOps.crop(image, (image.width // 12, 0)).rotate(7, Image.Resampling.BILINEAR, True, fillcolor=_WHITE)
    ),
    "darker and warmer": lambda image: _encode_jpeg(_scale_channels(image, (0.7, 0.63, 0.55))),
    "smaller and recompressed": lambda image: _encode_jpeg(ImageOps.scale(image, 0.7), quality=40),
}
"""How each copy is made from a photo."""


def _load_labels(directory: Path) -> dict[Path, dict[str, FieldValue]]:
    path = directory / LABELS_NAME
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as JSON: {error}") from None
    if not isinstance(document, dict) or not document:
        raise InputError(f"{path} must be an object that maps each photo's path to the fields that it shows")
    if missing_names := [name for name in document if not (directory / name).is_file()]:
        raise InputError(f"{path} names photos that do not exist: {', '.join(missing_names)}")
    return {directory / name: validate_fields(flatten_json(fields)) for name, fields in document.items()}


def _estimate_fields(data: bytes) -> Mapping[str, object] | None:
    """Return the resolved fields of the image file `data`, or None if it is refused."""
    try:
        layers, _ = measure_layers(analyze_photo(data), stages=BuildStages(occupancy=False))
    except InputError:
        return None
    return flatten_json(layers.resolve().to_json())


def _score_variant(labels: Mapping[Path, Mapping[str, FieldValue]], variant: str) -> dict[str, str]:
    """Return one row of the table. The fields of a refused photo count as wrong."""
    correct_counts: Counter[str] = Counter()
    total_counts: Counter[str] = Counter()
    errors = []
    for path, expected_fields in labels.items():
        data = path.read_bytes()
        if alter_photo := VARIANTS[variant]:
            data = alter_photo(Image.fromarray(decode_image(data, MAX_MEGAPIXELS)[0]))
        fields = _estimate_fields(data)
        results = {"Built": fields is not None}
        results |= {name: fields is not None and fields[name] == value for name, value in expected_fields.items()}
        total_counts.update(results.keys())
        correct_counts.update(name for name, is_correct in results.items() if is_correct)
        if fields is None:
            errors.append(f"{path.stem}: refused")
        else:
            errors += [f"{path.stem}: {name} {fields[name]}" for name in expected_fields if not results[name]]
    for counts in (correct_counts, total_counts):
        counts["All fields"] = counts.total() - counts["Built"]
    scores = {name: f"{correct_counts[name]}/{count}" for name, count in total_counts.items()}
    return {"Photos": variant, **scores, "Errors": "; ".join(errors)}


def report_photo_fields(directory: Path, variants: Sequence[str] = tuple(VARIANTS)) -> str:
    """Return a Markdown table with a row for each of `variants`.

    Args:
        directory: Has `labels.json`, which maps each photo's path, relative to `directory`, to the fields of an
            appearance that the photo shows.
        variants: Keys of `VARIANTS`.

    Raises:
        InputError: The labels are missing or invalid, or name a missing photo.
    """
    labels = _load_labels(directory)
    return tabulate([_score_variant(labels, variant) for variant in variants], "keys", "github")
