"""Lets one function serve both the tracker, with NumPy, and its training, with PyTorch on any device.

Such a function has an `xp` parameter, which is `numpy` or `torch`, and uses only what both modules provide.
"""

from typing import Any

import numpy as np

from egocast.array_types import FloatArray

type ArrayModule = Any


def convert_constant(constant: FloatArray, like: Any, xp: ArrayModule) -> Any:
    """Return `constant` as an array of `xp` that can be combined with the array `like`."""
    return constant if xp is np else xp.asarray(constant, dtype=like.dtype, device=like.device)
