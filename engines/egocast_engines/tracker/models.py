"""Chooses the network files of a tracker."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from egocast_engines.paths import ModelPaths
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS

TrackerModel = Literal["fast", "accurate"]
TRACKER_MODELS: tuple[TrackerModel, ...] = get_args(TrackerModel)


def _get_accurate_path(model_paths: ModelPaths, network_name: str) -> Path:
    """Return NAME_accurate.onnx if it is beside NAME.onnx, and otherwise NAME.onnx.

    A network that the user trained is therefore never replaced by a shipped one.
    """
    fast_path = model_paths.get_path(network_name)
    accurate_path = fast_path.with_stem(f"{network_name}_accurate")
    return accurate_path if accurate_path.exists() else fast_path


@dataclass(frozen=True)
class TrackerNetworkPaths:
    """The ONNX files of one model.

    Attributes:
        detectors: The keypoint detector of each canonical view, by the view's name.
        fusion: The pose fusion network for live tracking.
        look_ahead_fusion: The one for tracking a recording with look-ahead.
    """

    detectors: dict[str, Path]
    fusion: Path
    look_ahead_fusion: Path

    @classmethod
    def resolve_paths(cls, model_paths: ModelPaths, model: TrackerModel) -> Self:
        """Return the files of `model`. Both models share the back view's detector."""
        detectors = {name: model_paths.get_path(name) for name in CANONICAL_VIEWS}
        accurate_fusion = _get_accurate_path(model_paths, "fuser")
        if model == "fast":
            return cls(detectors, model_paths.get_path("fuser"), accurate_fusion)
        return cls(detectors | {"front": _get_accurate_path(model_paths, "front")}, accurate_fusion, accurate_fusion)
