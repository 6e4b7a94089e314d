"""Corrects a photo's exposure and white balance, so that the avatar's colors do not depend on the camera's."""

from dataclasses import replace

import cv2
import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.avatar.portrait.frontal_view import FrontalView
from egocast_engines.avatar.portrait.skin_tone import compute_log_chroma, find_natural_chroma, measure_skin_color
from egocast_engines.photo import PhotoAnalysis
from egocast_engines.photo.roi import ImagePyramid

_WHITE_LEVEL = 0.9
_WHITE_PERCENTILE = 99.7
_MAX_EXPOSURE_GAIN = 1.8
_ILLUMINANT_FRACTION = 0.03
_MAX_LOG_CAST = 0.3


def _estimate_cast(pixels: FloatArray, skin_color: FloatArray) -> FloatArray:
    """Return the light's log chroma (3,), as far as the whitest of `pixels` (N, 3) and the skin agree on it.

    Neither suffices alone: a wall may be pastel, and skin may be unusually ruddy or sallow.
    """
    whiteness = pixels.min(1)
    whites = pixels[whiteness >= np.quantile(whiteness, 1 - _ILLUMINANT_FRACTION)]
    white_cast = compute_log_chroma(whites.mean(0))
    skin_cast = compute_log_chroma(skin_color) - find_natural_chroma(skin_color)
    agreement = (white_cast @ skin_cast) / (white_cast @ white_cast + 1e-9)
    return np.asarray((np.clip(agreement, 0, 1) * white_cast).clip(-_MAX_LOG_CAST, _MAX_LOG_CAST))


def _estimate_gains(pyramid: ImagePyramid, view: FrontalView) -> FloatArray:
    """Return the factors (3,) that remove the color cast, and make the brightest part of the photo nearly white."""
    pixels = pyramid.get_thumbnail().reshape(-1, 3) / 255
    gains = np.exp(-_estimate_cast(pixels, measure_skin_color(view)))
    gains /= np.sqrt(gains[0] * gains[1])
    # A dark scene may have nothing bright but the eyes, the teeth and the highlights of the face.
    face_pixels = view.colors[view.coverage > 0]
    white = max(np.percentile(samples.max(1), _WHITE_PERCENTILE) for samples in (pixels, face_pixels))
    return np.asarray(gains * np.clip(_WHITE_LEVEL / (white + 1e-6), 1, _MAX_EXPOSURE_GAIN))


def correct_colors(analysis: PhotoAnalysis) -> PhotoAnalysis:
    """Return `analysis` with corrected images. Without a face, it is unchanged."""
    face, body = analysis.face, analysis.body
    if face is None:
        return analysis
    matrix = np.diag(_estimate_gains(face.pyramid, FrontalView.from_face(face)))
    face = replace(face, pyramid=ImagePyramid(np.asarray(cv2.transform(face.pyramid.image, matrix), np.uint8)))
    return PhotoAnalysis(face, body and replace(body, image=np.asarray(cv2.transform(body.image, matrix), np.uint8)))
