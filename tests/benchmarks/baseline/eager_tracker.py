"""egocast's tracker and weights, with the keypoint detectors in eager PyTorch."""

from unittest.mock import patch

import torch

from egocast_engines.tracker import Tracker
from egocast_training.export.tracker_export import DetectorExportWrapper, load_keypoint_detector


class EagerDetector:
    def __init__(self, path, thread_count=1):
        torch.set_num_threads(thread_count)
        model = DetectorExportWrapper(load_keypoint_detector(path.stem, path))
        self._model = model.eval().to(memory_format=torch.channels_last)
        self.output_names = model.output_names

    @torch.inference_mode()
    def run_inference(self, outputs, pictures):
        results = self._model(torch.from_numpy(pictures))
        return [results[self.output_names.index(name)].numpy() for name in outputs]


def create_eager_tracker():
    with patch("egocast_engines.tracker.detection.Network", EagerDetector):
        return Tracker(model="fast")
