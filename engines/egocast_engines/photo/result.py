"""The results of analyzing a photo."""

from dataclasses import dataclass

from egocast.array_types import BoolArray, FloatArray, ImageArray
from egocast_engines.photo.face import Face


@dataclass(frozen=True, eq=False)
class PhotoFitResult:
    """A body and an orthographic camera that looks along −Z, with Y up.

    A pixel position is a column and a row of `image`. Pixel centers are at whole numbers.
    """

    image: ImageArray
    """Shape (H, W, 3): upright sRGB, cropped around the person, at most 1024 px on a side."""
    silhouette: BoolArray
    """Shape (H, W): the person, including clothes and hair."""
    betas: FloatArray
    """Shape (10,): shape coefficients."""
    global_rotations: FloatArray
    """Shape (24, 3, 3)."""
    joints: FloatArray
    """Shape (24, 3), in meters, with the pelvis on the Y axis and the body's lowest point at y = 0."""
    px_per_m: float
    origin_px: FloatArray
    """Shape (2,): the point (x, y, z) projects to `origin_px + px_per_m * (x, -y)`."""
    vertex_pixels: FloatArray
    """Shape (V, 2): each vertex's projection, warped to lie inside `silhouette` and to match the face landmarks."""
    visibility_weights: FloatArray
    """Shape (V,): the cosine of the viewing angle, or 0 if the vertex is hidden or outside `silhouette`."""
    has_face: bool
    """Whether face landmarks were found. Without them, the head's position has an error of 1 to 2 cm."""
    is_full_length: bool
    """Whether the photo includes the legs. Otherwise `betas` is unreliable."""


@dataclass(frozen=True, eq=False)
class PhotoAnalysis:
    """What a photo shows of its subject. At least one attribute is not None."""

    face: Face | None
    """None if the face is hidden or turned away."""
    body: PhotoFitResult | None
    """None for a portrait, which ends above the hips."""
