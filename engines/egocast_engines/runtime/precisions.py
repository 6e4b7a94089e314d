"""Derives FP32 and FP16 graphs from a stored network. TensorRT computes in the precisions that the graph states.

General FP16 converters select nodes by operator type. These networks need a selection by position in the graph: an Add
between two layers is safe in FP16, but the Add that offsets an output by the headset's position is not.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper
from onnx.reference import ReferenceEvaluator

MAX_FP32_CONSTANT_SIZE = 1000
"""Constants with at most this many elements stay in FP32. They cost little, and may be geometry or frequencies."""

_LAYER_OP_TYPES = {"Conv", "ConvTranspose", "Gemm", "MatMul"}
# Reductions, exponentials and recurrent state are excluded, because they overflow or drift in FP16.
_FP16_SAFE_OP_TYPES = {
    *("Add", "Sub", "Mul", "Relu", "LeakyRelu", "Sigmoid", "Tanh", "Gelu", "HardSwish", "MaxPool", "AveragePool"),
    *("Resize", "Concat", "Reshape", "Flatten", "Transpose", "Squeeze", "Unsqueeze", "Slice", "DepthToSpace"),
    "Identity",
}

type _Constants = dict[str, NDArray[Any]]


def _rebuild_model(model: ModelProto, nodes: list[NodeProto], constants: _Constants) -> ModelProto:
    used_names = {name for node in nodes for name in node.input}
    initializers = [numpy_helper.from_array(value, name) for name, value in constants.items() if name in used_names]
    graph = helper.make_graph(nodes, model.graph.name, model.graph.input, model.graph.output, initializers)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)


def _read_constants(model: ModelProto) -> _Constants:
    return {initializer.name: numpy_helper.to_array(initializer) for initializer in model.graph.initializer}


def full_precision(path: Path) -> ModelProto:
    """Return the network at `path` as an FP32 graph, without activation quantization and with constants folded.

    Folding converts weights that are stored in FP16 or int8 to FP32.
    """
    model = onnx.load(path)
    constants = _read_constants(model)
    opsets = {opset.domain: opset.version for opset in model.opset_import}
    unquantized_names: dict[str, str] = {}
    nodes = []
    for node in model.graph.node:
        if node.op_type == "QuantizeLinear":
            unquantized_names[node.output[0]] = node.input[0]
            continue
        if node.op_type == "DequantizeLinear" and node.input[0] in unquantized_names:
            node = helper.make_node("Identity", [unquantized_names[node.input[0]]], node.output)
        input_names = [name for name in node.input if name]
        if all(name in constants for name in input_names):
            values = ReferenceEvaluator(node, opsets=opsets).run(None, {name: constants[name] for name in input_names})
            constants.update(zip(node.output, map(np.asarray, values), strict=True))
        else:
            nodes.append(node)
    return _rebuild_model(model, nodes, constants)


def _get_data_inputs(node: NodeProto) -> list[str]:
    """Return the inputs that must have the output's data type. Resize's scales are always FP32."""
    return list(node.input[:1] if node.op_type == "Resize" else node.input)


def _select_fp16_nodes(nodes: list[NodeProto], float_names: set[str], constants: _Constants) -> set[int]:
    """Return the indices of the layers with weights, and of the FP16-safe nodes between those layers."""
    weight_names = {name for name, value in constants.items() if value.size > MAX_FP32_CONSTANT_SIZE}
    layer_indices = {
        index for index, node in enumerate(nodes) if node.op_type in _LAYER_OP_TYPES and node.input[1] in weight_names
    }
    layer_ancestor_names: set[str] = set()
    for index, node in reversed(list(enumerate(nodes))):
        if index in layer_indices or not layer_ancestor_names.isdisjoint(node.output):
            layer_ancestor_names.update(node.input)

    selected_indices = set()
    fp16_names: set[str] = set()
    for index, node in enumerate(nodes):
        activation_names = {name for name in _get_data_inputs(node) if name in float_names and name not in constants}
        is_safe = node.op_type in _FP16_SAFE_OP_TYPES and node.output[0] in layer_ancestor_names
        has_fp16_inputs = bool(activation_names) and activation_names <= fp16_names
        if index in layer_indices or (is_safe and has_fp16_inputs):
            selected_indices.add(index)
            fp16_names.update(node.output)
    return selected_indices


def _find_tensor_names(tensors: Iterable[onnx.ValueInfoProto], element_type: int) -> list[str]:
    return [tensor.name for tensor in tensors if tensor.type.tensor_type.elem_type == element_type]


def _cast_uint8_inputs(graph: onnx.GraphProto) -> None:
    """Cast each uint8 input to FP32 before any other node, because Cast is TensorRT's only uint8 operator."""
    for name in _find_tensor_names(graph.input, TensorProto.UINT8):
        for node in graph.node:
            node.input[:] = [f"{name}.fp32" if input_name == name else input_name for input_name in node.input]
        graph.node.insert(0, helper.make_node("Cast", [name], [f"{name}.fp32"], to=TensorProto.FLOAT))


def build_fp16_model(path: Path) -> ModelProto:
    """Return the network at `path` with its layers in FP16.

    Inputs, outputs and all nodes after the last layer stay in FP32, so positions far from the origin lose no precision.
    """
    model = full_precision(path)
    _cast_uint8_inputs(model.graph)
    model = onnx.shape_inference.infer_shapes(model, strict_mode=True)
    graph = model.graph
    constants = _read_constants(model)
    float_names = set(_find_tensor_names([*graph.input, *graph.value_info, *graph.output], TensorProto.FLOAT))
    float_names |= {name for name, value in constants.items() if value.dtype == np.float32}
    fp16_node_indices = _select_fp16_nodes(list(graph.node), float_names, constants)

    nodes: list[NodeProto] = []
    names_with_fp16: set[str] = set()
    names_without_fp32: set[str] = set()

    def cast_to_fp16(name: str) -> str:
        if name in constants:
            constants[f"{name}.fp16"] = constants[name].astype(np.float16)
        elif name not in names_with_fp16:
            nodes.append(helper.make_node("Cast", [name], [f"{name}.fp16"], to=TensorProto.FLOAT16))
            names_with_fp16.add(name)
        return f"{name}.fp16"

    def cast_to_fp32(names: Iterable[str]) -> None:
        for name in sorted(names_without_fp32.intersection(names)):
            nodes.append(helper.make_node("Cast", [f"{name}.fp16"], [name], to=TensorProto.FLOAT))
            names_without_fp32.remove(name)

    for index, node in enumerate(graph.node):
        if index in fp16_node_indices:
            for input_index, name in enumerate(_get_data_inputs(node)):
                node.input[input_index] = cast_to_fp16(name) if name in float_names else name
            output_name = node.output[0]
            names_without_fp32.add(output_name)
            names_with_fp16.add(output_name)
            node.output[0] = f"{output_name}.fp16"
        cast_to_fp32(node.input)
        nodes.append(node)
    cast_to_fp32(output.name for output in graph.output)
    return _rebuild_model(model, nodes, constants)
