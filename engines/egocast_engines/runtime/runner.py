"""The interface that each runtime implements."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from numpy.typing import NDArray

NamedArrays = Mapping[str, NDArray[Any]]


class Runner(Protocol):
    """One network, loaded on one runtime.

    Attributes:
        inputs: By input name, an array with zero rows that has the input's data type and item shape.
        outputs: The names of the outputs.
    """

    inputs: dict[str, NDArray[Any]]
    outputs: list[str]

    def run_inference(self, outputs: Sequence[str], inputs: NamedArrays) -> list[NDArray[Any]]:
        """Return the values of the named `outputs`, in order, for one batch of `inputs`."""
        ...
