"""Decoding of the image files that phones and editors save."""

import io
import struct
import zlib

import cv2
import numpy as np
import PIL.Image
import pillow_heif
import pytest
from PIL import ImageCms

from egocast.errors import InputError
from egocast_engines.photo import MAX_MEGAPIXELS, analyze_photo
from egocast_engines.photo.image_decoding import decode_image
from support.photo_factory import encode_image

QUADRANT_COLORS = np.array([[(200, 60, 50), (70, 170, 80)], [(60, 80, 190), (220, 220, 220)]], np.uint8)
TEST_IMAGE = QUADRANT_COLORS.repeat(48, 0).repeat(32, 1)
EXIF_ORIENTATION_TAG = 0x0112


def encode_exif_orientation(orientation):
    tags = PIL.Image.Exif()
    tags[EXIF_ORIENTATION_TAG] = orientation
    return tags.tobytes()


def encode_heic(image, **options):
    file = io.BytesIO()
    pillow_heif.from_bytes("RGB", image.shape[1::-1], image.tobytes()).save(file, quality=95, **options)
    return file.getvalue()


def swap_red_and_green_primaries(profile):
    """Return an ICC profile whose primaries are far from those of `profile`."""
    return profile.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")


SRGB_PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
ENCODERS = {
    "jpeg": lambda: encode_image(TEST_IMAGE, "JPEG", progressive=True),
    "rotated jpeg": lambda: encode_image(np.rot90(TEST_IMAGE), "JPEG", exif=encode_exif_orientation(6)),
    "mirrored jpeg": lambda: encode_image(TEST_IMAGE[:, ::-1], "JPEG", exif=encode_exif_orientation(2)),
    "jpeg with a gain map": lambda: encode_image(
        TEST_IMAGE, "MPO", save_all=True, append_images=[PIL.Image.new("RGB", (8, 8))]
    ),
    "cmyk": lambda: encode_image(PIL.Image.fromarray(TEST_IMAGE).convert("CMYK"), "JPEG"),
    "palette": lambda: encode_image(PIL.Image.fromarray(TEST_IMAGE).quantize(4)),
    "16 bits": lambda: cv2.imencode(".png", TEST_IMAGE[..., ::-1].astype(np.uint16) * 257)[1].tobytes(),
    "rotated webp": lambda: encode_image(np.rot90(TEST_IMAGE, -1), "WEBP", exif=encode_exif_orientation(8)),
    "heic": lambda: encode_heic(TEST_IMAGE),
    "rotated heic": lambda: encode_heic(np.rot90(TEST_IMAGE), exif=encode_exif_orientation(6)),
    "avif": lambda: encode_image(TEST_IMAGE, "AVIF"),
    "other primaries": lambda: encode_image(
        TEST_IMAGE[..., [1, 0, 2]], icc_profile=swap_red_and_green_primaries(SRGB_PROFILE)
    ),
    "heic in other primaries": lambda: encode_heic(
        TEST_IMAGE[..., [1, 0, 2]], icc_profile=swap_red_and_green_primaries(SRGB_PROFILE)
    ),
    "damaged profile": lambda: encode_image(TEST_IMAGE, icc_profile=SRGB_PROFILE[:90]),
}


@pytest.mark.parametrize("name", ENCODERS)
def test_decoded_image_is_upright_srgb(name):
    image, _ = decode_image(ENCODERS[name](), MAX_MEGAPIXELS)
    assert image.shape == TEST_IMAGE.shape
    np.testing.assert_allclose(image[24::48, 16::32], QUADRANT_COLORS, atol=6)


@pytest.mark.parametrize("scale", [np.uint8(1), np.uint16(257)])
def test_grayscale_image_keeps_levels(scale):
    image, _ = decode_image(encode_image(TEST_IMAGE[..., 0] * scale), MAX_MEGAPIXELS)
    np.testing.assert_array_equal(image, TEST_IMAGE[..., [0, 0, 0]])


@pytest.mark.parametrize("name", ["jpeg", "16 bits", "rotated webp", "heic", "avif"])
def test_truncated_file_is_rejected(name):
    data = ENCODERS[name]()
    with pytest.raises(InputError, match="truncated"):
        analyze_photo(data[: len(data) * 9 // 10])


@pytest.mark.parametrize("data", [b"", b"%PDF-1.7 and so on"])
def test_unknown_format_is_rejected(data):
    with pytest.raises(InputError, match="not a picture"):
        analyze_photo(data)


@pytest.mark.parametrize("side_px", [7200, 10_000, 60_000])
def test_oversized_image_is_rejected_from_header(side_px):
    data = encode_image(TEST_IMAGE)
    header = b"IHDR" + struct.pack(">II", side_px, side_px) + data[24:29]
    with pytest.raises(InputError, match="the limit is 50 megapixels"):
        analyze_photo(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
