"""Makes a weights directory with the interface of those that users trained with version 0.1."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

from egocast_engines.paths import DEFAULT_MODEL_PATHS
from egocast_engines.tracker.features import FEATURE_COUNT

BASIC_FEATURE_COUNT = 311
_BASIC_OUTPUTS = {"keypoints", "person", "parts", "rotations", "reach", "betas", "next_state"}


def _remove_new_outputs(graph):
    """Also remove the nodes and initializers that only they need."""
    outputs = [output for output in graph.output if output.name in _BASIC_OUTPUTS]
    required_names = {output.name for output in outputs}
    nodes = []
    for node in reversed(graph.node):
        if not required_names.isdisjoint(node.output):
            nodes.insert(0, node)
            required_names.update(node.input)
    initializers = [weight for weight in graph.initializer if weight.name in required_names]
    graph.CopyFrom(helper.make_graph(nodes, graph.name, graph.input, outputs, initializers))


def _shorten_features(graph):
    """Make the `features` input narrower. The missing features become those of a tracked head without gravity."""
    (features,) = (value for value in graph.input if value.name == "features")
    width = features.type.tensor_type.shape.dim[1]
    padding = np.eye(BASIC_FEATURE_COUNT, width.dim_value, dtype=np.float32)
    if width.dim_value == FEATURE_COUNT:
        padding[-1, BASIC_FEATURE_COUNT] = 1
    width.dim_value = BASIC_FEATURE_COUNT
    for node in graph.node:
        node.input[:] = ["padded_features" if name == "features" else name for name in node.input]
    graph.initializer.append(numpy_helper.from_array(padding, "padding"))
    graph.node.insert(0, helper.make_node("MatMul", ["features", "padding"], ["padded_features"]))


def write_basic_weights(directory):
    """Write front.onnx, back.onnx and fuser.onnx, derived from the shipped networks, and return `directory`."""
    directory.mkdir()
    for name in ("front", "back", "fuser"):
        model = onnx.load(DEFAULT_MODEL_PATHS.get_path(name))
        _remove_new_outputs(model.graph)
        if name == "fuser":
            _shorten_features(model.graph)
        onnx.save(model, directory / f"{name}.onnx")
    return directory
