"""The body model, the tracker, the avatar builder and camera calibration, with their shipped weights."""

import os

# ONNX Runtime sends telemetry unless this is set before it is imported, and egocast contacts no external host.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
