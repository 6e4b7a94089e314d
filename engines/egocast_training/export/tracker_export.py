"""Writes the tracker's trained networks as ONNX files, and reads them back for further training.

The parameter names of each wrapper's `forward` are the file's input names.
"""

from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn
from torch.nn import functional

from egocast.array_types import ImageArray
from egocast_engines.tracker.features import FEATURE_COUNT
from egocast_training.export.onnx_export import FP16_WEIGHT_SUFFIX, export_onnx_model
from egocast_training.export.quantization import quantize_model
from egocast_training.models.keypoint_detector import SEGMENTATION_UPSCALE, KeypointDetector
from egocast_training.models.pose_fusion import LOOK_AHEAD_SIZE, PoseFusionNetwork, decode_pose_vectors

_EXAMPLE_BATCH_SIZE = 2


class DetectorExportWrapper(nn.Module):
    """Gives a detector the inputs and outputs of its ONNX file."""

    def __init__(self, model: KeypointDetector) -> None:
        super().__init__()
        self.model = model
        self.output_names = ["keypoints", "person", "parts"] + ["gravity"] * (model.out_gravity is not None)

    def forward(self, pictures: Tensor) -> list[Tensor]:
        """Return the outputs that `output_names` lists."""
        outputs = self.model(pictures)
        segmentation_logits = functional.pixel_shuffle(outputs.segmentation_logits, SEGMENTATION_UPSCALE)
        results = [outputs.keypoints, outputs.person_logit.sigmoid(), segmentation_logits, outputs.gravity]
        return results[: len(self.output_names)]


class _FusionExportWrapper(nn.Module):
    def __init__(self, model: PoseFusionNetwork) -> None:
        super().__init__()
        self.model = model
        self.output_names = ["rotations", "reach", "betas", "contacts", "error", "next_state"]
        self.output_names += ["look_ahead_out"] * model.config.supports_look_ahead

    def forward(
        self,
        features: Tensor,
        heading: Tensor,
        eyes: Tensor,
        step_s: Tensor,
        state: Tensor,
        look_ahead: Tensor | None = None,
    ) -> list[Tensor]:
        outputs = self.model(features, heading, eyes, step_s, look_ahead, state)
        axes, limb_targets = decode_pose_vectors(outputs.vectors)
        results = [
            torch.stack(axes, -1).transpose(1, 2),
            limb_targets.mT,
            outputs.betas,
            outputs.contact_logits.sigmoid(),
            outputs.log_error.exp(),
            torch.cat([part.flatten(1) for part in outputs.states], 1),
        ]
        return results if look_ahead is None else [*results, self.model.encode_look_ahead(outputs.hidden_state)]


def export_keypoint_detector(model: KeypointDetector, path: Path, calibration_images: ImageArray) -> None:
    """Fold the batch normalizations of `model` and write it. `calibration_images` set the int8 scales."""
    wrapper = DetectorExportWrapper(model.fold_batch_norms())
    example = torch.zeros(_EXAMPLE_BATCH_SIZE, *calibration_images.shape[1:], dtype=torch.uint8)
    export_onnx_model(wrapper, {"pictures": example}, wrapper.output_names, path)
    quantize_model(path, {"pictures": calibration_images})


def export_pose_fusion(model: PoseFusionNetwork, path: Path) -> None:
    """Write one step of `model`."""
    shapes = {"features": (FEATURE_COUNT,), "heading": (3, 3), "eyes": (3,), "step_s": ()}
    shapes["state"] = (sum(model.state_sizes),)
    if model.config.supports_look_ahead:
        shapes["look_ahead"] = (LOOK_AHEAD_SIZE,)
    examples = {name: torch.zeros(_EXAMPLE_BATCH_SIZE, *shape) for name, shape in shapes.items()}
    wrapper = _FusionExportWrapper(model)
    export_onnx_model(wrapper, examples, wrapper.output_names, path)


def read_onnx_weights(path: Path) -> dict[str, Tensor]:
    """Return the initializers of an exported network, by their names in the model's `state_dict`."""
    return {
        weight.name.removeprefix("model.").removesuffix(FP16_WEIGHT_SUFFIX): torch.tensor(numpy_helper.to_array(weight))
        for weight in onnx.load(path).graph.initializer
    }


def load_keypoint_detector(name: str, path: Path) -> KeypointDetector:
    """Read a detector of any version. Its batch normalizations stay folded, which suits training on few subjects."""
    weights = read_onnx_weights(path)
    model = KeypointDetector(name, has_gravity_output="out_gravity.weight" in weights).fold_batch_norms()
    model.load_state_dict({key: weights[key] for key in model.state_dict()})
    return model
