"""Network inference, on ONNX Runtime's CPU provider or on TensorRT. Every served network runs through this package."""

from egocast_engines.runtime.network import Network, find_onnx_files
from egocast_engines.runtime.runner import NamedArrays
from egocast_engines.runtime.selection import runtime_name

__all__ = ["NamedArrays", "Network", "find_onnx_files", "runtime_name"]
