"""Decodes an image file to upright sRGB pixels."""

import io
import warnings
from contextlib import suppress

import numpy as np
import pi_heif
import PIL.Image
from PIL import ImageCms, ImageOps

from egocast.array_types import BoolArray, ImageArray
from egocast.errors import InputError

_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "TIFF", "BMP")
_MIN_SIDE_PX = 32
_MAX_SIDE_PX = 2560
_BACKGROUND_COLOR = (200, 200, 200)

pi_heif.register_heif_opener()


def _open_image(data: bytes, max_megapixels: float) -> PIL.Image.Image:
    """Parse the file's header and check its dimensions, without decoding any pixels."""
    limit_hint = f"the limit is {max_megapixels:g} megapixels, so save a smaller copy"
    try:
        with warnings.catch_warnings(action="ignore", category=PIL.Image.DecompressionBombWarning):
            photo = PIL.Image.open(io.BytesIO(data), formats=_FORMATS)
    except PIL.Image.DecompressionBombError:
        raise InputError(f"the photo is too large; {limit_hint}") from None
    except PIL.UnidentifiedImageError:
        raise InputError("this is not a picture, or its start is damaged; use JPEG, PNG, WebP or HEIC") from None
    # The count is rounded, because a phone's "50 MP" photo is 8160×6144, or 50.1 megapixels.
    if round(photo.width * photo.height / 1e6) > max_megapixels:
        raise InputError(f"the photo is {photo.width}×{photo.height}; {limit_hint}")
    if min(photo.size) < _MIN_SIDE_PX:
        raise InputError(f"the photo is {photo.width}×{photo.height}, too small to show a person")
    return photo


def _convert_to_srgb(photo: PIL.Image.Image, profile: bytes | None) -> PIL.Image.Image:
    if profile:
        # Like image viewers, ignore an ICC profile that is damaged or is for another color space.
        with suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            photo = ImageCms.profileToProfile(photo, io.BytesIO(profile), srgb, outputMode="RGB") or photo
    return photo.convert("RGB")


def _load_pixels(photo: PIL.Image.Image) -> tuple[PIL.Image.Image, PIL.Image.Image | None]:
    """Decode, orient and downscale `photo`. Returns its sRGB image, and its alpha channel if it has one."""
    scale = min(_MAX_SIDE_PX / max(photo.size), 1)
    # A JPEG is decoded at the smallest power-of-two reduction that keeps 75% of the target size.
    photo.draft(None, (round(photo.width * scale * 0.75) or 1, round(photo.height * scale * 0.75) or 1))
    ImageOps.exif_transpose(photo, in_place=True)
    profile = photo.info.get("icc_profile")
    if photo.mode.startswith("I"):  # 16-bit grayscale.
        photo = PIL.Image.fromarray((np.asarray(photo).clip(0, 65535) >> 8).astype(np.uint8))
    elif photo.has_transparency_data:
        photo = photo.convert("RGBA")
    elif photo.mode not in ("L", "CMYK", "RGB"):
        photo = photo.convert("RGB")
    photo.thumbnail((_MAX_SIDE_PX, _MAX_SIDE_PX), reducing_gap=1)
    if photo.mode == "RGBA":
        return _convert_to_srgb(photo.convert("RGB"), profile), photo.getchannel("A")
    return _convert_to_srgb(photo, profile), None


def decode_image(data: bytes, max_megapixels: float) -> tuple[ImageArray, BoolArray | None]:
    """Decode the image file `data`.

    Returns:
        RGB of shape (H, W, 3), at most 2560 px on a side, and a mask (H, W) of the opaque pixels if the file has
        transparency.

    Raises:
        InputError: The file is not an image, is damaged, is too small, or is over `max_megapixels`.
    """
    try:
        color_image, alpha = _load_pixels(_open_image(data, max_megapixels))
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError(f"the photo is truncated or damaged ({str(error).strip()}); save it again") from None
    if alpha is None:
        return np.asarray(color_image), None
    flattened = PIL.Image.composite(color_image, PIL.Image.new("RGB", color_image.size, _BACKGROUND_COLOR), alpha)
    return np.asarray(flattened), np.asarray(alpha) > 127
