"""Builds a TensorRT engine from an FP16 graph. Each `trt` parameter is the module `tensorrt` or `tensorrt_rtx`."""

import logging
import math
from functools import cache
from types import ModuleType
from typing import Any, NamedTuple

from onnx import ModelProto

from egocast.errors import EgocastError

_MAX_VALUES_PER_BATCH = 2**21
_MAX_BATCH_SIZE = 2**14
_MAX_TO_OPTIMAL_RATIO = 8

_log = logging.getLogger(__name__)


class BatchProfile(NamedTuple):
    """The batch sizes of an engine's optimization profile. Each is a power of two."""

    minimum: int
    optimal: int
    maximum: int


def _get_item_shapes(model: ModelProto) -> dict[str, list[int]]:
    """Return each input's shape without the batch axis. A dynamic axis has size 0."""
    return {
        tensor.name: [axis.dim_value for axis in tensor.type.tensor_type.shape.dim[1:]] for tensor in model.graph.input
    }


def compute_batch_profile(model: ModelProto) -> BatchProfile:
    """Return batch sizes such that the largest batch has about two million input values."""
    item_sizes = [math.prod(shape) for shape in _get_item_shapes(model).values()]
    if not all(item_sizes):
        raise EgocastError("only the first axis of a network's inputs may be dynamic")
    row_limit = max(_MAX_VALUES_PER_BATCH // sum(item_sizes), 1)
    maximum = min(2 ** (row_limit.bit_length() - 1), _MAX_BATCH_SIZE)
    return BatchProfile(1, max(maximum // _MAX_TO_OPTIMAL_RATIO, 1), maximum)


@cache
def get_tensorrt_logger(trt: ModuleType) -> Any:
    """Return the process's logger. TensorRT keeps using the first one that it is given."""
    return trt.Logger(trt.Logger.WARNING)


def _attach_timing_cache(config: Any, serialized_cache: bytes) -> Any | None:
    """Set the timing cache of `config`, and return it. An invalid `serialized_cache` is replaced by an empty one."""
    for content in (serialized_cache, b""):
        timing_cache = config.create_timing_cache(content)
        if timing_cache and config.set_timing_cache(timing_cache, False):
            return timing_cache
    return None


def build_engine(trt: ModuleType, name: str, model: ModelProto, timings: bytes = b"") -> tuple[bytes, bytes]:
    """Build an engine for `model`.

    Args:
        trt: The TensorRT module.
        name: The network's name in log and error messages.
        model: The graph from `build_fp16_model`.
        timings: The serialized timing cache of earlier builds on this GPU, which shortens the build.

    Returns:
        The serialized engine, and the updated timing cache.
    """
    _log.warning("building the TensorRT engine for %s", name)
    builder = trt.Builder(get_tensorrt_logger(trt))
    network = builder.create_network()
    parser = trt.OnnxParser(network, get_tensorrt_logger(trt))
    if not parser.parse(model.SerializeToString()):
        errors = "; ".join(parser.get_error(index).desc() for index in range(parser.num_errors))
        raise EgocastError(f"TensorRT cannot parse {name}: {errors}")

    profile = builder.create_optimization_profile()
    batch_sizes = compute_batch_profile(model)
    for input_name, item_shape in _get_item_shapes(model).items():
        profile.set_shape(input_name, *((batch_size, *item_shape) for batch_size in batch_sizes))
    config = builder.create_builder_config()
    config.add_optimization_profile(profile)
    timing_cache = _attach_timing_cache(config, timings)

    engine = builder.build_serialized_network(network, config)
    if engine is None:
        raise EgocastError(f"TensorRT failed to build {name}; see its log above")
    return bytes(engine), bytes(timing_cache.serialize()) if timing_cache else b""
