"""Writes a trained network as a compact ONNX file."""

import logging
import math
import warnings
from copy import deepcopy
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from egocast.atomic_write import write_atomically
from egocast_engines.runtime.precisions import MAX_FP32_CONSTANT_SIZE

FP16_WEIGHT_SUFFIX = ".half"
"""Ends the name of an initializer that is stored as float16."""


def _convert_weights_to_fp16(graph: onnx.GraphProto) -> None:
    """Store large weights as float16, each with a cast that the runtime folds when it loads the file."""
    for weight in graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and math.prod(weight.dims) > MAX_FP32_CONSTANT_SIZE:
            name = weight.name
            values = numpy_helper.to_array(weight).astype(np.float16)
            weight.CopyFrom(numpy_helper.from_array(values, name + FP16_WEIGHT_SUFFIX))
            graph.node.insert(0, helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))


def _strip_metadata(graph: onnx.GraphProto) -> None:
    """Remove what no runtime needs, including stack traces with the training machine's paths."""
    for item in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del item.metadata_props[:]
    del graph.value_info[:]
    for node in graph.node:
        node.ClearField("name")
        for attribute in [item for item in node.attribute if (item.name, item.s) == ("auto_pad", b"NOTSET")]:
            node.attribute.remove(attribute)


def save_onnx_model(model: onnx.ModelProto, path: Path) -> None:
    """Write `model` atomically, creating the directory if necessary."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as temporary_path:
        temporary_path.write_bytes(model.SerializeToString())


def export_onnx_model(model: nn.Module, example_inputs: dict[str, Tensor], output_names: list[str], path: Path) -> None:
    """Export `model` with a variable batch size.

    Args:
        model: The parameter names of its `forward` become the file's input names. It is not modified.
        example_inputs: Its arguments in order, with a batch size of at least 2.
        output_names: A name for each output.
        path: The file to write.
    """
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    batch_axis = torch.export.Dim("batch")
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            deepcopy(model).cpu().eval(),
            tuple(example_inputs.values()),
            output_names=output_names,
            dynamic_shapes=tuple({0: batch_axis} for _ in example_inputs),
            verbose=False,
        )
    assert program is not None
    exported_model = program.model_proto
    _strip_metadata(exported_model.graph)
    _convert_weights_to_fp16(exported_model.graph)
    save_onnx_model(exported_model, path)
