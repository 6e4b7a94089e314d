"""`egocast engines`: build the TensorRT engines ahead of time, or compare them with the CPU runtime."""

import argparse
import time
from pathlib import Path

from egocast.errors import EgocastError

_ACTION_SUMMARIES = {
    "build": "Build the networks' engines and the tracker's kernels, unless they are cached (EGOCAST_ENGINE_CACHE).",
    "check": "Compare each engine's output and latency with the CPU runtime's.",
}
_CHECK_BATCH_SIZES = (1, 5, 16)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add the `build` and `check` actions."""
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")
    for name, summary in _ACTION_SUMMARIES.items():
        action = actions.add_parser(name, help=summary, description=summary)
        action.add_argument(
            "--weights", type=Path, metavar="DIRECTORY", help="networks from `egocast train`, to include as well"
        )


def run_command(args: argparse.Namespace) -> None:
    """Run the action on every shipped network, and on those in --weights."""
    from egocast_engines.paths import ASSETS_DIRECTORY
    from egocast_engines.runtime import find_onnx_files
    from egocast_engines.runtime.selection import require_tensorrt

    paths_by_label = {str(path.relative_to(ASSETS_DIRECTORY)): path for path in find_onnx_files(ASSETS_DIRECTORY)}
    if args.weights:
        paths_by_label |= {str(path): path for path in find_onnx_files(args.weights)}
    require_tensorrt()
    if args.action == "build":
        _build_engines(paths_by_label, args.weights)
    else:
        _check_engines(paths_by_label)


def _build_engines(paths_by_label: dict[str, Path], weights_directory: Path | None) -> None:
    from egocast_engines.paths import ModelPaths
    from egocast_engines.runtime.tensorrt_cache import get_cache_directory
    from egocast_engines.runtime.tensorrt_runner import TensorRtRunner
    from egocast_engines.tracker.gpu_step import GpuStep
    from egocast_engines.tracker.models import TRACKER_MODELS, TrackerNetworkPaths

    for label, path in paths_by_label.items():
        start_s = time.monotonic()
        TensorRtRunner(path)
        print(f"{label} is ready after {time.monotonic() - start_s:.1f} s", flush=True)
    for model in TRACKER_MODELS:
        start_s = time.monotonic()
        GpuStep(TrackerNetworkPaths.resolve_paths(ModelPaths(weights_directory), model), model == "accurate")
        print(f"the {model} tracker's kernels are ready after {time.monotonic() - start_s:.1f} s", flush=True)
    print(f"the engines are in {get_cache_directory()}")


def _check_engines(paths_by_label: dict[str, Path]) -> None:
    from egocast_engines.runtime.cuda import get_gpu_name
    from egocast_engines.runtime.tensorrt_runner import TensorRtRunner
    from egocast_engines.runtime.verification import TOLERANCE, verify_runner

    label_width = max(map(len, paths_by_label))
    print(f"on {get_gpu_name()}")
    print(f"{'network':<{label_width}}  batch    error  TensorRT ms   CPU ms")
    failed_labels = set()
    for label, path in paths_by_label.items():
        runner = TensorRtRunner(path)
        for batch_size in _CHECK_BATCH_SIZES:
            result = verify_runner(path, runner, batch_size)
            measurements = f"{result.error:>9.2%}{result.run_ms:>13.2f}{result.cpu_ms:>9.2f}"
            print(f"{label:<{label_width}}{batch_size:>7}{measurements}", flush=True)
            if not result.is_within_tolerance:
                failed_labels.add(label)
    if failed_labels:
        raise EgocastError(
            f"the error exceeds {TOLERANCE:.0%} for {', '.join(sorted(failed_labels))}; serve with EGOCAST_RUNTIME=cpu"
        )
