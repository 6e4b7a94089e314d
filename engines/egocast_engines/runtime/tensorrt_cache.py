"""The on-disk engine cache, so that each engine is built once per GPU model and TensorRT version."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from platformdirs import user_cache_path

from egocast.atomic_write import write_atomically
from egocast.errors import EgocastError
from egocast_engines.runtime.precisions import build_fp16_model
from egocast_engines.runtime.tensorrt_builder import build_engine, compute_batch_profile

_DIGEST_LENGTH = 24
_CACHE_FILE_MODE = 0o644
"""The server may run as a different user from the one who built the engines."""


def get_cache_directory() -> Path:
    """Return EGOCAST_ENGINE_CACHE, or by default a directory in the user's cache."""
    return Path(os.environ.get("EGOCAST_ENGINE_CACHE") or user_cache_path("egocast") / "engines")


def compute_digest(*values: object) -> str:
    """Return a file name's part that identifies `values`."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:_DIGEST_LENGTH]


def write_cache_file(path: Path, content: bytes) -> None:
    """Write atomically, because several processes may build and read engines concurrently."""
    try:
        with write_atomically(path, mode=_CACHE_FILE_MODE) as temporary_path:
            temporary_path.write_bytes(content)
    except OSError as error:
        raise EgocastError(f"cannot write to {path.parent}: {error.strerror}; set EGOCAST_ENGINE_CACHE") from None


def load_or_build_engine(trt: ModuleType, gpu_name: str, path: Path, deserialize: Callable[[bytes], Any]) -> Any:
    """Return the engine for the ONNX file at `path`, and build it if the cache has no valid one.

    Args:
        trt: The TensorRT module.
        gpu_name: The GPU's model name, which is part of the cache key.
        path: The ONNX file.
        deserialize: Loads a serialized engine, or returns None if it is invalid.
    """
    model = build_fp16_model(path)
    model_hash = hashlib.sha256(model.SerializeToString()).hexdigest()
    platform_key = compute_digest(trt.__version__, gpu_name)
    engine_key = compute_digest(model_hash, tuple(compute_batch_profile(model)), platform_key)
    engine_path = get_cache_directory() / f"{path.stem}-{engine_key}.engine"
    if engine_path.is_file() and (engine := deserialize(engine_path.read_bytes())) is not None:
        return engine

    timings_path = get_cache_directory() / f"{platform_key}.timings"
    timings = timings_path.read_bytes() if timings_path.is_file() else b""
    serialized_engine, timings = build_engine(trt, path.name, model, timings)
    write_cache_file(engine_path, serialized_engine)
    write_cache_file(timings_path, timings)
    engine = deserialize(serialized_engine)
    if engine is None:
        raise EgocastError(f"TensorRT failed to load the engine for {path.name}; see its log above")
    return engine
