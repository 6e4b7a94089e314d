"""Runs the steps from an image file to a face and a fitted body: decode, detect, crop, segment, fit and warp."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from egocast.array_types import BoolArray, FloatArray, ImageArray
from egocast.errors import InputError
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.photo.body_fitting import fit_body
from egocast_engines.photo.correspondences import build_head_correspondences, build_limb_correspondences
from egocast_engines.photo.face import Face
from egocast_engines.photo.face_selection import require_usable_face, select_face
from egocast_engines.photo.image_decoding import decode_image
from egocast_engines.photo.pose_landmarks import ANKLES, TOES, PoseDetection
from egocast_engines.photo.result import PhotoAnalysis, PhotoFitResult
from egocast_engines.photo.roi import ImagePyramid
from egocast_engines.photo.silhouette import add_missing_feet, compute_signed_distances, extract_silhouette
from egocast_engines.photo.subject_selection import SeveralPeopleError, Subject, is_full_length, select_subject
from egocast_engines.photo.warp import warp_projection

_MAX_CROP_PX = 1024
_MASK_PX = 512
_CROP_MARGIN_FRACTION = 0.05
_MIN_HEIGHT_M = 1.2
_MAX_HEIGHT_M = 2.3
_MEAN_TORSO_LENGTH_M = 0.51
_MIN_UPRIGHT_COSINE = 0.4
_MIN_TOE_VISIBILITY = 0.7
_WAIST_BELOW_FACE_M = 0.5
"""A photo that does not include this point is a portrait."""


@dataclass(frozen=True, eq=False)
class _Crop:
    """An axis-aligned rectangle in the photo's pixels, which is scaled down to at most `_MAX_CROP_PX`."""

    min_corner: FloatArray
    max_corner: FloatArray

    @classmethod
    def from_detection(cls, detection: PoseDetection, photo_size: FloatArray) -> Self:
        """Enclose the mask and the landmarks of `detection`, with a margin."""
        mask_scale = _MASK_PX / (2.4 * detection.roi.radius)
        mask_corner = detection.roi.center - _MASK_PX / 2 / mask_scale
        rows, columns = np.nonzero(detection.render_mask(mask_corner, mask_scale, (_MASK_PX, _MASK_PX)) > 0.5)
        pixels = np.vstack([np.column_stack([columns, rows]) / mask_scale + mask_corner, detection.pixels])
        margin_px = _CROP_MARGIN_FRACTION * np.ptp(pixels, axis=0).max()
        corners = np.array([pixels.min(0) - margin_px, pixels.max(0) + margin_px])
        return cls(*corners.round().clip(0, photo_size))

    @property
    def scale(self) -> float:
        return min(_MAX_CROP_PX / float((self.max_corner - self.min_corner).max()), 1)

    @property
    def corner(self) -> FloatArray:
        """The center of the crop's first pixel, in the photo's pixels."""
        return self.min_corner + 0.5 / self.scale - 0.5

    def crop_image(self, image: ImageArray) -> ImageArray:
        left, top = self.min_corner.astype(int)
        right, bottom = self.max_corner.astype(int)
        region = image[top:bottom, left:right]
        resized = cv2.resize(region, None, fx=self.scale, fy=self.scale, interpolation=cv2.INTER_AREA)
        return np.asarray(resized, np.uint8)

    def transform_pixels(self, photo_pixels: FloatArray) -> FloatArray:
        return (photo_pixels[:, :2] - self.corner) * self.scale


@dataclass(frozen=True, eq=False)
class _Photo:
    """The results of `decode_image`."""

    image: ImageArray
    opaque_mask: BoolArray | None

    @cached_property
    def pyramid(self) -> ImagePyramid:
        return ImagePyramid(self.image)

    def rotate(self, quarter_turns: int) -> Self:
        opaque_mask = None if self.opaque_mask is None else np.rot90(self.opaque_mask, quarter_turns)
        return type(self)(np.ascontiguousarray(np.rot90(self.image, quarter_turns)), opaque_mask)


def _select_upright_subject(photo: _Photo) -> tuple[_Photo, Subject]:
    """Return `photo`, rotated so that its subject stands, and the result of `select_subject` for it."""
    subject = select_subject(photo.pyramid)
    # A photo that has lost its EXIF orientation is sideways. A photo of a person who only leans is not rotated.
    quarter_turns = subject.detection.quarter_turns
    if quarter_turns and -subject.detection.roi.up_direction[1] < _MIN_UPRIGHT_COSINE:
        photo = photo.rotate(quarter_turns)
        subject = select_subject(photo.pyramid)
    return photo, subject


def _fit_subject(photo: _Photo, subject: Subject, height_m: float | None) -> PhotoFitResult:
    detection, face_landmarks = subject
    opaque_mask = photo.opaque_mask
    photo_px_per_m = detection.torso_length_px / _MEAN_TORSO_LENGTH_M

    crop = _Crop.from_detection(detection, photo.pyramid.size)
    image = crop.crop_image(photo.image)
    landmark_pixels = crop.transform_pixels(detection.pixels)
    if opaque_mask is not None:
        opaque_mask = crop.crop_image(opaque_mask.astype(np.uint8)) > 0
    probabilities = detection.render_mask(crop.corner, crop.scale, (image.shape[1], image.shape[0]))
    silhouette = extract_silhouette(image, probabilities, opaque_mask)
    is_foot_visible = detection.visibility[TOES] > _MIN_TOE_VISIBILITY
    ankle_pixels = landmark_pixels[ANKLES][is_foot_visible]
    toe_pixels = landmark_pixels[TOES][is_foot_visible]
    silhouette = add_missing_feet(silhouette, ankle_pixels, toe_pixels, photo_px_per_m * crop.scale)
    distance_field = compute_signed_distances(silhouette)

    limbs = build_limb_correspondences(detection, landmark_pixels, silhouette)
    if face_landmarks is None:
        head, head_vertices = build_head_correspondences(landmark_pixels, detection.positions_m[:, 2], has_face=False)
        warp_landmarks = slice(0)  # The pose model's head landmarks are too inexact to warp to.
    else:
        face_depths_m = face_landmarks[:, 2] / photo_px_per_m
        face_pixels = crop.transform_pixels(face_landmarks)
        head, head_vertices = build_head_correspondences(face_pixels, face_depths_m, has_face=True)
        warp_landmarks = slice(None)
    fit = fit_body(limbs, head, distance_field, height_m)

    visibility = fit.render_visibility_map(silhouette.shape)
    vertex_pixels = warp_projection(
        visibility, distance_field, head_vertices[warp_landmarks], head.pixels[warp_landmarks]
    )
    is_in_silhouette = sample_bilinear(silhouette[..., None].astype(np.float32), vertex_pixels)[:, 0] > 0.5
    floor_origin = np.array([0, fit.compute_vertices()[:, 1].min(), 0])
    return PhotoFitResult(
        image=image,
        silhouette=silhouette,
        betas=fit.betas,
        global_rotations=fit.pose.global_rotations,
        joints=fit.pose.joints - floor_origin,
        px_per_m=fit.px_per_m,
        origin_px=fit.project_points(floor_origin[None])[0],
        vertex_pixels=vertex_pixels,
        visibility_weights=visibility.compute_visibility_weights() * is_in_silhouette,
        has_face=face_landmarks is not None,
        is_full_length=is_full_length(photo.pyramid, detection),
    )


def _locate_waist(face: Face) -> FloatArray:
    """Return the pixel (2,) of an upright person's waist. The torso is along the photo's axis nearest to the head's."""
    axis = np.abs(face.up_direction).argmax()
    waist = face.landmarks[:, :2].mean(0)
    waist[axis] -= np.sign(face.up_direction[axis]) * _WAIST_BELOW_FACE_M * face.px_per_m
    return np.asarray(waist)


def run_photo_pipeline(data: bytes, height_m: float | None, max_megapixels: float) -> PhotoAnalysis:
    """Implement `analyze_photo`."""
    if height_m is not None and not _MIN_HEIGHT_M <= height_m <= _MAX_HEIGHT_M:
        raise InputError(f"the height is {height_m:g}; give it in meters, from {_MIN_HEIGHT_M} to {_MAX_HEIGHT_M}")
    photo = _Photo(*decode_image(data, max_megapixels))
    face = select_face(photo.pyramid)
    if face and not photo.pyramid.contains_pixels(_locate_waist(face)):
        return PhotoAnalysis(require_usable_face(face), None)
    try:
        photo, subject = _select_upright_subject(photo)
    except SeveralPeopleError:
        raise
    except InputError:
        if face is None:
            raise
        return PhotoAnalysis(require_usable_face(face), None)
    face = None if subject.face_landmarks is None else Face(photo.pyramid, subject.face_landmarks)
    return PhotoAnalysis(face if face and face.is_frontal else None, _fit_subject(photo, subject, height_m))
