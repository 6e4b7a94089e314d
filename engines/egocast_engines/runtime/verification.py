"""Compares a runner's outputs and latency with the CPU runtime's."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from egocast_engines.runtime.cpu_runner import CpuRunner
from egocast_engines.runtime.precisions import full_precision
from egocast_engines.runtime.runner import NamedArrays, Runner

TOLERANCE = 0.02
"""The largest acceptable `VerificationResult.error`."""

_MIN_OUTPUT_RMS = 0.1
"""An output that is near zero, such as a low probability, has its error divided by this and not by its own RMS."""
_MAX_TIMED_RUN_COUNT = 100
_MAX_TIMING_DURATION_S = 1.0


@dataclass(frozen=True)
class VerificationResult:
    """The result for one network and one batch size.

    Attributes:
        error: The result of `compute_error_from_fp32`.
        run_ms: The runner's median latency.
        cpu_ms: The CPU runtime's median latency, on one thread.
    """

    error: float
    run_ms: float
    cpu_ms: float

    @property
    def is_within_tolerance(self) -> bool:
        """False also if `error` is NaN."""
        return self.error <= TOLERANCE


def generate_random_inputs(runner: Runner, batch_size: int) -> NamedArrays:
    """Return reproducible uniform noise for each input: from 0 to 255 for uint8, and otherwise from 0 to 1."""
    rng = np.random.default_rng(0)
    inputs = {}
    for name, empty_batch in runner.inputs.items():
        scale = 256 if empty_batch.dtype == np.uint8 else 1
        inputs[name] = (scale * rng.random((batch_size, *empty_batch.shape[1:]))).astype(empty_batch.dtype)
    return inputs


def _compute_relative_error(actual: NDArray[Any], expected: NDArray[Any]) -> float:
    expected_rms = np.sqrt(np.mean(np.square(expected, dtype=float)))
    error_rms = np.sqrt(np.mean(np.square(actual - expected.astype(float))))
    return float(error_rms / max(expected_rms, _MIN_OUTPUT_RMS))


def _measure_median_ms(runner: Runner, inputs: NamedArrays) -> float:
    timestamps_s = [time.perf_counter()]
    while len(timestamps_s) <= _MAX_TIMED_RUN_COUNT and timestamps_s[-1] - timestamps_s[0] < _MAX_TIMING_DURATION_S:
        runner.run_inference(runner.outputs, inputs)
        timestamps_s.append(time.perf_counter())
    return 1000 * float(np.median(np.diff(timestamps_s)))


def compute_error_from_fp32(path: Path, runner: Runner, inputs: NamedArrays) -> float:
    """Return the largest relative RMS error of any output of `runner`, against the network at `path` in FP32.

    The result is NaN if any output contains NaN.
    """
    reference = CpuRunner(full_precision(path).SerializeToString())
    actual_outputs = runner.run_inference(reference.outputs, inputs)
    expected_outputs = reference.run_inference(reference.outputs, inputs)
    errors = [_compute_relative_error(*pair) for pair in zip(actual_outputs, expected_outputs, strict=True)]
    return float(np.max(errors))


def verify_runner(path: Path, runner: Runner, batch_size: int) -> VerificationResult:
    """Measure the error and the latency of `runner`, which runs the network at `path`, on random inputs."""
    cpu_runner = CpuRunner.from_file(path)
    inputs = generate_random_inputs(cpu_runner, batch_size)
    return VerificationResult(
        error=compute_error_from_fp32(path, runner, inputs),
        run_ms=_measure_median_ms(runner, inputs),
        cpu_ms=_measure_median_ms(cpu_runner, inputs),
    )
