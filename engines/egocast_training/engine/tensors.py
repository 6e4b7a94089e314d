"""Constants, random values and rotations on the training device, created without waiting for it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

_CONSTANTS: dict[tuple[object, ...], Tensor] = {}


def get_constant(values: ArrayLike, device: torch.device, dtype: torch.dtype = torch.float32) -> Tensor:
    """Return `values` as a cached tensor, which the caller must not modify.

    A copy from the host waits for the GPU's queue to empty, and cannot be captured in a CUDA graph.
    """
    array = np.asarray(values)
    key = array.tobytes(), array.shape, array.dtype, device, dtype
    if key not in _CONSTANTS:
        with torch.inference_mode(False):
            _CONSTANTS[key] = torch.tensor(array, dtype=dtype, device=device)
    return _CONSTANTS[key]


@dataclass(frozen=True)
class TensorSampler:
    """Samples tensors whose first axis has `row_count * repeat_count` rows.

    Each run of `repeat_count` consecutive rows is identical, so that the frames of one sequence share a value.
    """

    device: torch.device
    row_count: int
    repeat_count: int = 1

    def sample_uniform(self, *row_shape: int) -> Tensor:
        """Sample values from 0 to 1."""
        return self._repeat_rows(torch.rand(self.row_count, *row_shape, device=self.device))

    def sample_normal(self, *row_shape: int) -> Tensor:
        """Sample values with a mean of 0 and a standard deviation of 1."""
        return self._repeat_rows(torch.randn(self.row_count, *row_shape, device=self.device))

    def sample_mask(self, probability: float | Tensor, *row_shape: int) -> Tensor:
        """Sample booleans that are true with `probability`."""
        return self.sample_uniform(*row_shape) < probability

    def sample_indices(self, index_count: int) -> Tensor:
        """Sample one integer below `index_count` for each row."""
        return self._repeat_rows(torch.randint(index_count, (self.row_count,), device=self.device))

    def sample_exclusive_masks(self, *probabilities: float) -> list[Tensor]:
        """Sample one mask for each probability, of which at most one is true in any row."""
        values, bounds = self.sample_uniform(), np.cumsum([0, *probabilities]).tolist()
        return [(values >= low) & (values < high) for low, high in pairwise(bounds)]

    def _repeat_rows(self, values: Tensor) -> Tensor:
        return values if self.repeat_count == 1 else values.repeat_interleave(self.repeat_count, 0)


def select_rows(mask: Tensor, if_true: Tensor, if_false: Tensor) -> Tensor:
    """Apply `torch.where` with a mask (B,) along the first axis of the operands."""
    return torch.where(mask.view(-1, *[1] * (max(if_true.ndim, if_false.ndim) - 1)), if_true, if_false)


def convert_rotvec_to_matrix(rotvecs: Tensor) -> Tensor:
    """Convert rotation vectors (..., 3) to matrices (..., 3, 3) by Rodrigues' formula."""
    angle = rotvecs.norm(dim=-1)[..., None, None] + 1e-9
    x, y, z = rotvecs.unbind(-1)
    zero = torch.zeros_like(x)
    skew = torch.stack([zero, -z, y, z, zero, -x, -y, x, zero], -1).unflatten(-1, (3, 3)) / angle
    matrices: Tensor = get_constant(np.eye(3), rotvecs.device) + angle.sin() * skew + (1 - angle.cos()) * (skew @ skew)
    return matrices
