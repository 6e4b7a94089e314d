"""Finds the person in one photo, locates their face, and fits the body model to them."""

from egocast_engines.photo.result import PhotoAnalysis, PhotoFitResult

__all__ = ["MAX_MEGAPIXELS", "PhotoAnalysis", "PhotoFitResult", "analyze_photo"]

MAX_MEGAPIXELS = 50
"""The default limit on a photo's size."""


def analyze_photo(data: bytes, height_m: float | None = None, max_megapixels: float = MAX_MEGAPIXELS) -> PhotoAnalysis:
    """Find the face of the person in a photo, and fit the body's shape and pose if the photo includes their hips.

    Args:
        data: The content of an image file.
        height_m: The person's height. A photo has no scale, so without it the mean height is assumed.
        max_megapixels: The size of the largest photo that is decoded.

    Raises:
        InputError: The photo cannot be decoded or does not show one person from the front, or `height_m` is out of
            range.
    """
    # The import is deferred, so that a process that reads only `MAX_MEGAPIXELS` does not load LiteRT.
    from egocast_engines.photo.pipeline import run_photo_pipeline

    return run_photo_pipeline(data, height_m, max_megapixels)
