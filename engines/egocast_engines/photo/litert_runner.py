"""Runs the MediaPipe models on LiteRT."""

import threading
from functools import cache
from pathlib import Path

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from egocast.array_types import FloatArray

MODELS_DIRECTORY = Path(__file__).parent / "models"
_INTERPRETER_LOCK = threading.Lock()


@cache
def _load_interpreter(name: str) -> Interpreter:
    interpreter = Interpreter(str(MODELS_DIRECTORY / f"{name}.tflite"), num_threads=1)
    interpreter.allocate_tensors()
    return interpreter


def run_model(name: str, view: FloatArray) -> list[FloatArray]:
    """Run `name`.tflite of `MODELS_DIRECTORY` on `view` (H, W, 3), and return its outputs without the batch axis."""
    with _INTERPRETER_LOCK:
        interpreter = _load_interpreter(name)
        interpreter.set_tensor(interpreter.get_input_details()[0]["index"], view[None])
        interpreter.invoke()
        return [interpreter.get_tensor(output["index"])[0] for output in interpreter.get_output_details()]


def compute_sigmoid(logits: FloatArray) -> FloatArray:
    """Convert `logits` to probabilities, in a form that cannot overflow."""
    return 0.5 + 0.5 * np.tanh(logits / 2)
