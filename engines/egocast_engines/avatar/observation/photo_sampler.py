"""Reads a photo's colors at points on the body that was fitted to it."""

import cv2
import numpy as np

from egocast.array_types import FloatArray, ImageArray
from egocast_engines.avatar.geometry import orthographic_views
from egocast_engines.avatar.geometry.posed_body import PosedBody
from egocast_engines.avatar.geometry.uv_atlas import UvAtlas
from egocast_engines.body_model import load_body_model
from egocast_engines.color import convert_to_uint8
from egocast_engines.image_sampling import sample_bilinear
from egocast_engines.photo import PhotoFitResult

_SUPERSAMPLING = 4


class PhotoSampler:
    """Samples a photo. Colors are RGB from 0 to 1, and a coverage is the fraction of a sample inside the silhouette."""

    def __init__(self, fit_result: PhotoFitResult) -> None:
        self.fit_result = fit_result
        skeleton = load_body_model().compute_skeleton(fit_result.betas)
        self.posed_body = PosedBody(fit_result.betas, skeleton, fit_result.global_rotations, fit_result.joints)
        # The pixels on the silhouette's edge are blended with the background, so they are excluded.
        mask = cv2.erode(fit_result.silhouette.astype(np.float32), np.ones((3, 3), np.uint8))[..., None]
        self._premultiplied_image = np.dstack([fit_result.image / np.float32(255) * mask, mask])

    def sample_pixels(self, pixels: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the colors (N, 3) and coverages (N,) at `pixels`, which are (N, 2) columns and rows."""
        samples = sample_bilinear(self._premultiplied_image, pixels)
        return samples[:, :3] / (samples[:, 3:] + 1e-6), samples[:, 3]

    def sample_points(self, points: FloatArray) -> tuple[FloatArray, FloatArray]:
        """Return the colors (N, 3) and coverages (N,) at the projections of posed `points` (N, 3), in meters."""
        return self.sample_pixels(self.fit_result.origin_px + self.fit_result.px_per_m * points[:, :2] * (1, -1))

    def sample_texels(self, atlas: UvAtlas) -> tuple[FloatArray, FloatArray, FloatArray]:
        """Return the colors (N, 3), coverages (N,) and visibility weights (N,) of the texels of `atlas`.

        A hidden texel gets the color of the surface in front of it.
        """
        per_vertex = np.column_stack([self.fit_result.vertex_pixels, self.fit_result.visibility_weights])
        per_texel = atlas.interpolate_vertex_values(per_vertex)
        colors, coverages = self.sample_pixels(per_texel[:, :2])
        return colors, coverages, per_texel[:, 2]

    def render_front_view(self) -> tuple[ImageArray, FloatArray]:
        """Resample the photo as the orthographic front view.

        Returns:
            The view (H, W, 3), with the background replaced by gray, and its silhouette (H, W), from 0 to 1.
        """
        fit_result = self.fit_result
        scale = fit_result.px_per_m / orthographic_views.PX_PER_M / _SUPERSAMPLING
        supersampled_origin_px = (orthographic_views.project_to_pixels(np.zeros(3)) + 0.5) * _SUPERSAMPLING - 0.5
        photo_from_view = np.column_stack([scale * np.eye(2), fit_result.origin_px - scale * supersampled_origin_px])

        # With the gray level subtracted, masked pixels and those beyond the photo's border are both zero.
        centered_colors = fit_result.image / np.float32(255) - orthographic_views.BACKGROUND_VALUE
        alpha = np.ones(fit_result.silhouette.shape, np.float32)
        foreground = np.dstack([centered_colors, alpha]) * fit_result.silhouette[..., None]
        width = orthographic_views.WIDTH_PX
        height = orthographic_views.HEIGHT_PX
        supersampled = cv2.warpAffine(
            foreground,
            photo_from_view,
            (_SUPERSAMPLING * width, _SUPERSAMPLING * height),
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        )
        view = np.asarray(cv2.resize(supersampled, (width, height), interpolation=cv2.INTER_AREA), np.float32)
        return convert_to_uint8(view[..., :3] + orthographic_views.BACKGROUND_VALUE), view[..., 3]
