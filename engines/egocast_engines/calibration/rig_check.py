"""Checks a recording's rig, and renders what the tracker sees through it."""

import cv2
import numpy as np

from egocast.array_types import ImageArray
from egocast.recording.recording import Recording
from egocast_engines.calibration.diagnosis import RigDiagnosis, diagnose_rig
from egocast_engines.calibration.observations import RigObservations, observe_recording
from egocast_engines.paths import DEFAULT_MODEL_PATHS, ModelPaths
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, remap_to_canonical_view

_KEYFRAME_COUNT = 8
_PANEL_SIZE_PX = 320
_CAPTION_HEIGHT_PX = 26
_MARGIN_PX = 4
_BACKGROUND_LEVEL = 32
_TEXT_COLOR = (235, 235, 235)


def _render_panel(image: ImageArray, caption: str) -> ImageArray:
    scale = _PANEL_SIZE_PX / max(image.shape[:2])
    scaled = cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    panel_shape = (_CAPTION_HEIGHT_PX + _PANEL_SIZE_PX, _PANEL_SIZE_PX + 2 * _MARGIN_PX, 3)
    panel = np.full(panel_shape, _BACKGROUND_LEVEL, np.uint8)
    panel[_CAPTION_HEIGHT_PX:, _MARGIN_PX:][: scaled.shape[0], : scaled.shape[1]] = scaled
    cv2.putText(panel, caption, (6, 18), cv2.FONT_HERSHEY_SIMPLEX, 0.5, _TEXT_COLOR, 1, cv2.LINE_AA)
    return panel


def _render_views(observations: RigObservations) -> ImageArray:
    sample = Recording.open(SAMPLES["presenting"])
    sample_images = next(sample.moments()).frames
    rows = []
    for name, camera in observations.rig.cameras.items():
        images = [keyframe.frames[name] for keyframe in observations.keyframes if name in keyframe.frames]
        image = images[len(images) // 2] if images else np.zeros_like(sample_images[name])
        view = CANONICAL_VIEWS[name]
        images_by_caption = {
            f"{name} camera": image,
            "the tracker's input": remap_to_canonical_view(image, camera, view),
            "a correct example": remap_to_canonical_view(sample_images[name], sample.rig.cameras[name], view),
        }
        rows.append(np.hstack([_render_panel(image, caption) for caption, image in images_by_caption.items()]))
    return np.vstack(rows)


def check_rig(recording: Recording, model_paths: ModelPaths = DEFAULT_MODEL_PATHS) -> tuple[RigDiagnosis, ImageArray]:
    """Diagnose the rig of `recording`.

    Returns:
        The diagnosis, and an RGB image with a row for each camera: a frame, its canonical view, and a correct example.
    """
    observations = observe_recording(recording, _KEYFRAME_COUNT)
    return diagnose_rig(observations, model_paths), _render_views(observations)
