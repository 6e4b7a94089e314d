"""Writes the hand network as an ONNX file whose large weights take one byte each."""

from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper

from egocast_engines.hands.hand_view import VIEW_SIZE_PX
from egocast_engines.hands.network import OUTPUT_NAMES
from egocast_training.export.onnx_export import FP16_WEIGHT_SUFFIX, export_onnx_model, save_onnx_model
from egocast_training.hands.network import HandNetwork

_MIN_INT8_WEIGHT_SIZE = 10_000
_MAX_CODE = 127


def _store_weights_as_int8(graph: onnx.GraphProto) -> None:
    """Replace each large FP16 weight with codes and a scale for each row, which the runtime folds when it loads."""
    for node in [node for node in graph.node if node.op_type == "Cast" and node.input[0].endswith(FP16_WEIGHT_SUFFIX)]:
        weight = next(initializer for initializer in graph.initializer if initializer.name == node.input[0])
        values = numpy_helper.to_array(weight).astype(np.float32)
        if values.size < _MIN_INT8_WEIGHT_SIZE:
            continue
        (name,) = node.output
        scales = np.abs(values).reshape(len(values), -1).max(1).clip(1e-8) / np.float32(_MAX_CODE)
        codes = np.round(values.T / scales).T.astype(np.int8)
        weight.CopyFrom(numpy_helper.from_array(codes, f"{name}.codes"))
        graph.initializer.append(numpy_helper.from_array(scales, f"{name}.scales"))
        node.CopyFrom(helper.make_node("DequantizeLinear", [weight.name, f"{name}.scales"], [name], axis=0))


def export_hand_network(network: HandNetwork, path: Path) -> None:
    """Write `network` to `path`."""
    views = torch.zeros((2, VIEW_SIZE_PX, VIEW_SIZE_PX, 3), dtype=torch.uint8)
    export_onnx_model(network, {"view": views}, OUTPUT_NAMES, path)
    model = onnx.load(path)
    _store_weights_as_int8(model.graph)
    save_onnx_model(model, path)
