"""Marks a network's convolutions to run in int8, which takes a CPU less than half the time.

Only scales are added to the file, and ONNX Runtime rounds the weights when it loads them. `onnxruntime.quantization`
would replace the float16 weights, which TensorRT and fine-tuning need.
"""

from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import GraphProto, ModelProto, NodeProto, helper, numpy_helper

from egocast_engines.runtime import NamedArrays
from egocast_engines.runtime.cpu_runner import CpuRunner
from egocast_engines.runtime.precisions import full_precision
from egocast_training.export.onnx_export import save_onnx_model

_MAX_QUANTIZED_WEIGHT = 64
"""Without VNNI, x86 adds pairs of products in 16 bits, which larger weights could overflow."""
_MAX_CHANNEL_SCALE_RATIO = 1000
"""With a finer scale, the bias of a channel whose weights are nearly zero would overflow."""
_MAX_ACTIVATION = 255
_CALIBRATION_BATCH_SIZE = 16


class _QuantizationParameters(NamedTuple):
    """Scalars for an activation, or one value for each output channel of a kernel."""

    scale: NDArray[Any]
    zero_point: NDArray[Any]


def _find_quantizable_tensors(graph: GraphProto, weights: NamedArrays) -> tuple[list[str], list[str]]:
    """Return the kernels and the activations of convolutions larger than 1×1, and of sums with their results."""
    reader_counts = Counter(name for node in graph.node for name in node.input)
    relu_outputs = {
        node.input[0]: node.output[0]
        for node in graph.node
        if node.op_type == "Relu" and reader_counts[node.input[0]] == 1
    }
    kernels: list[str] = []
    activations: list[str] = []
    for node in graph.node:
        output = relu_outputs.get(node.output[0], node.output[0])
        if node.op_type == "Conv" and weights[node.input[1]][0, 0].size > 1:
            kernels.append(node.input[1])
            activations += [node.input[0], output]
        elif node.op_type == "Add" and not set(activations).isdisjoint(node.input):
            activations += [*node.input, output]
    return kernels, [name for name in dict.fromkeys(activations) if name not in weights]


def _compute_kernel_parameters(kernel: NDArray[Any]) -> _QuantizationParameters:
    magnitudes = np.abs(kernel).reshape(len(kernel), -1).max(1)
    magnitudes = np.maximum(magnitudes, magnitudes.max() / _MAX_CHANNEL_SCALE_RATIO)
    return _QuantizationParameters(magnitudes / _MAX_QUANTIZED_WEIGHT, np.zeros(len(kernel), np.int8))


def _calibrate_activations(
    model: ModelProto, names: list[str], examples: NamedArrays
) -> dict[str, _QuantizationParameters]:
    """Cover each activation's range in a median batch. Rarer values are clipped, which gives finer steps."""
    model.graph.output.extend(helper.make_empty_tensor_value_info(name) for name in names)
    runner = CpuRunner(model.SerializeToString())
    ranges = []
    for start in range(0, len(next(iter(examples.values()))), _CALIBRATION_BATCH_SIZE):
        batch = {name: rows[start : start + _CALIBRATION_BATCH_SIZE] for name, rows in examples.items()}
        ranges.append(
            [(min(values.min(), 0), max(values.max(), 1e-6)) for values in runner.run_inference(names, batch)]
        )
    parameters = {}
    for name, (low, high) in zip(names, np.median(ranges, 0), strict=True):
        scale = (high - low) / _MAX_ACTIVATION
        parameters[name] = _QuantizationParameters(np.array(scale, np.float32), np.array(round(-low / scale), np.uint8))
    return parameters


def _create_qdq_nodes(
    input_name: str, output_name: str, parameters: _QuantizationParameters
) -> tuple[list[NodeProto], NamedArrays]:
    """Return the nodes that quantize and dequantize a tensor, and their constants. Names are short to save space."""
    scale, zero_point = parameters
    scale_name, integer_name = f"{output_name}s", f"{output_name}i"
    zero_point_name = f"zero{zero_point.size}" if zero_point.ndim else f"{output_name}z"
    attributes: dict[str, Any] = {"axis": 0} if scale.ndim else {}
    nodes = [
        helper.make_node("QuantizeLinear", [input_name, scale_name, zero_point_name], [integer_name], **attributes),
        helper.make_node("DequantizeLinear", [integer_name, scale_name, zero_point_name], [output_name], **attributes),
    ]
    if not scale.ndim:
        return nodes, {scale_name: scale, zero_point_name: zero_point}
    # A kernel's scales are stored as float16, rounded up so that no weight exceeds the limit.
    fp16_name = f"{output_name}h"
    cast_node = helper.make_node("Cast", [fp16_name], [scale_name], to=onnx.TensorProto.FLOAT)
    fp16_scale = np.nextafter(scale.astype(np.float16), np.float16(np.inf))
    return [cast_node, *nodes], {fp16_name: fp16_scale, zero_point_name: zero_point}


def quantize_model(path: Path, examples: NamedArrays) -> None:
    """Rewrite the ONNX file at `path`, with scales for `examples`: a few hundred training rows of each input."""
    model, fp32_model = onnx.load(path), full_precision(path)
    weights = {weight.name: numpy_helper.to_array(weight) for weight in fp32_model.graph.initializer}
    kernels, activations = _find_quantizable_tensors(fp32_model.graph, weights)
    parameters = {name: _compute_kernel_parameters(weights[name]) for name in kernels}
    parameters |= _calibrate_activations(fp32_model, activations, examples)

    replacements: dict[str, str] = {}
    nodes: list[NodeProto] = []
    constants: dict[str, NDArray[Any]] = {}
    for node in model.graph.node:
        for name in node.input:
            if name in parameters and name not in replacements:
                replacements[name] = f"q{len(replacements)}"
                qdq_nodes, qdq_constants = _create_qdq_nodes(name, replacements[name], parameters[name])
                nodes += qdq_nodes
                constants |= qdq_constants
        node.input[:] = [replacements.get(name, name) for name in node.input]
        nodes.append(node)
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    model.graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in constants.items())
    save_onnx_model(model, path)
