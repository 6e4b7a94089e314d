"""Reconstructs the clothed surface as offsets along the body's normals, which are valid in any pose."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from egocast.array_types import BoolArray, FloatArray
from egocast_engines.avatar.geometry.posed_body import load_surface_points
from egocast_engines.avatar.inference.networks import AvatarNetworks, run_single_example
from egocast_engines.avatar.inference.occupancy_inputs import OccupancyInput
from egocast_engines.runtime import Network

# The distances along a ray at which occupancy is sampled.
BODY_RAY_OFFSETS_M = np.array([-0.03, -0.012, 0.003, 0.018, 0.04, 0.075], np.float32)
# A reconstruction outside these limits is rejected.
_MIN_HIT_FRACTION = 0.6
_MIN_MEDIAN_OFFSET_M = -0.01
_MAX_MEDIAN_OFFSET_M = 0.045


def query_network(network: Network, occupancy_input: OccupancyInput, points: FloatArray) -> FloatArray:
    """Evaluate the occupancy network or the displacement network at `points`, of shape (N, 3), in meters.

    The ONNX graph has a fixed point count, so `points` is split into interleaved batches.

    Returns:
        Shape (N,): occupancy logits, or displacements in meters.
    """
    batch_size = network.get_input_shape("points")[0]
    batch_count = math.ceil(len(points) / batch_size)
    point_features = occupancy_input.compute_point_features(points)
    batches = np.resize(point_features, (batch_size, batch_count, point_features.shape[1])).swapaxes(0, 1)
    shared_inputs = occupancy_input.image_features | {"region_stats": occupancy_input.region_stats}
    outputs = [run_single_example(network, "answer", points=batch.copy(), **shared_inputs) for batch in batches]
    return np.stack(outputs, 1).ravel()[: len(points)]


def find_surface_crossings(
    origins: FloatArray,
    directions: FloatArray,
    sample_offsets_m: FloatArray,
    compute_logits: Callable[[FloatArray], FloatArray],
) -> tuple[FloatArray, BoolArray]:
    """Find where each of N rays first passes from the inside of the occupancy field to the outside.

    Returns:
        The distances in meters and whether each ray crosses the surface, both of shape (N,).
    """
    ray_count = len(origins)
    points = origins[:, None] + sample_offsets_m[:, None] * directions[:, None]
    logits = compute_logits(points.reshape(-1, 3)).reshape(ray_count, -1)
    is_crossing = (logits[:, :-1] > 0) & (logits[:, 1:] <= 0)
    intervals = is_crossing.argmax(1)
    inner_logits, outer_logits = logits[np.arange(ray_count), [intervals, intervals + 1]]
    fractions = (inner_logits / np.maximum(inner_logits - outer_logits, 1e-6)).clip(0, 1)
    distances_m = sample_offsets_m[intervals] + fractions * np.diff(sample_offsets_m)[intervals]
    return distances_m, np.asarray(is_crossing.any(1))


@dataclass(frozen=True, eq=False)
class ClothingOffsets:
    """The clothed surface, relative to the body's P surface patches."""

    offsets_m: FloatArray
    """Shape (P,): the distance to the clothed surface along each patch's normal."""
    has_surface: BoolArray
    """Shape (P,): false where no surface is near, such as between the thighs under a skirt."""

    def get_measured_offsets_m(self) -> FloatArray:
        """Return `offsets_m` with NaN where there is no surface, as an `AppearanceLayer` stores them."""
        return np.where(self.has_surface, self.offsets_m, np.nan)


def reconstruct_clothing(
    occupancy_input: OccupancyInput, networks: AvatarNetworks, *, use_displacement: bool = True
) -> ClothingOffsets | None:
    """Find the clothed surface around the body in `occupancy_input`.

    Args:
        occupancy_input: The subject's views and fitted body.
        networks: Provides the occupancy and displacement networks.
        use_displacement: Whether the displacement network refines the occupancy network's surface.

    Returns:
        The offsets, or None if the surface is incomplete or implausibly far from the body.
    """
    points, normals = occupancy_input.posed_body.compute_surface_points(load_surface_points().patch_count)
    compute_logits = partial(query_network, networks.occupancy, occupancy_input)
    offsets_m, is_hit = find_surface_crossings(points, normals, BODY_RAY_OFFSETS_M, compute_logits)
    if is_hit.mean() < _MIN_HIT_FRACTION:
        return None
    if not _MIN_MEDIAN_OFFSET_M < np.median(offsets_m[is_hit]) < _MAX_MEDIAN_OFFSET_M:
        return None
    if use_displacement:
        surface_points = (points + offsets_m[:, None] * normals)[is_hit]
        offsets_m[is_hit] += query_network(networks.displacement, occupancy_input, surface_points)
    return ClothingOffsets(offsets_m, is_hit)
