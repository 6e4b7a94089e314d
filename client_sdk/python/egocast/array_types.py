"""Type aliases for NumPy arrays. The docstring of each function gives the shapes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.floating[Any]]
IntArray = NDArray[np.integer[Any]]
BoolArray = NDArray[np.bool_]
ImageArray = NDArray[np.uint8]
"""An RGB image of shape (height, width, 3)."""
