"""Loads the avatar networks."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np

from egocast.array_types import FloatArray
from egocast_engines.body_model import ASSETS_DIRECTORY
from egocast_engines.paths import ModelPaths
from egocast_engines.runtime import Network

AVATAR_WEIGHTS_DIRECTORY = ASSETS_DIRECTORY / "avatar"


@dataclass(frozen=True)
class AvatarNetworks:
    """The networks that a build runs. `docs/avatar-networks.md` describes them."""

    skirt_classifier: Network
    hair_classifier: Network
    view_translator: Network
    mesh_recovery: Network
    texture_generator: Network
    occupancy: Network
    displacement: Network
    model_paths: ModelPaths
    """The source of these networks. A build from a headset loads the keypoint detectors from it too."""

    @classmethod
    def from_model_paths(cls, model_paths: ModelPaths) -> Self:
        """Load each network."""
        return cls(
            skirt_classifier=Network(model_paths.get_path("skirt")),
            hair_classifier=Network(model_paths.get_path("hair")),
            view_translator=Network(model_paths.get_path("translator")),
            mesh_recovery=Network(model_paths.get_path("recovery")),
            texture_generator=Network(model_paths.get_path("texturer")),
            occupancy=Network(model_paths.get_path("coarse")),
            displacement=Network(model_paths.get_path("displacer")),
            model_paths=model_paths,
        )


@cache
def load_networks(weights_directory: Path | None = None) -> AvatarNetworks:
    """Load each network from `weights_directory` if its file is there, and otherwise from the package."""
    return AvatarNetworks.from_model_paths(ModelPaths(weights_directory))


def run_single_example(network: Network, output_name: str, **inputs: Any) -> FloatArray:
    """Run `network` on those of `inputs` that it declares. Neither they nor the result have a batch axis."""
    (outputs,) = network.run_inference([output_name], **{name: inputs[name][None] for name in network.input_names})
    return np.asarray(outputs[0])
