"""Converts a user's labeled recordings to shards, for fine-tuning the keypoint detectors."""

import cv2
import numpy as np
from tqdm import tqdm

from egocast_engines.tracker.canonical_views import CANONICAL_VIEWS, remap_to_canonical_view
from egocast_engines.tracker.keypoints import KEYPOINT_COUNT
from egocast_training.datasets.labeled_recordings import LabeledRecording
from egocast_training.datasets.tracker_shards import IGNORE_LABEL, SEGMENTATION_DOWNSCALE, TrackerShard, pack_blobs

_JPEG_PARAMETERS = [cv2.IMWRITE_JPEG_QUALITY, 97]
_MIN_CAMERA_HEIGHT_M = 0.1


def convert_recording_to_shard(labeled: LabeledRecording) -> TrackerShard:
    """Return a shard in which the hands, the thumbs, the segmentation and any missing camera are unlabeled."""
    recording = labeled.recording
    segmentation_blobs = [
        cv2.imencode(".png", np.full((view.size // SEGMENTATION_DOWNSCALE,) * 2, IGNORE_LABEL, np.uint8))[1]
        for view in CANONICAL_VIEWS.values()
    ]
    points = np.full((recording.frame_count, len(CANONICAL_VIEWS), KEYPOINT_COUNT, 3), np.nan, np.float32)
    gravity = np.full((recording.frame_count, len(CANONICAL_VIEWS), 4), np.nan, np.float32)
    blobs = []
    sensor_frames = tqdm(recording.moments(), labeled.name, recording.frame_count, unit="frame", disable=None)
    for index, (sensor_frame, joints) in enumerate(zip(sensor_frames, labeled.joints, strict=True)):
        headset = sensor_frame.tracking.head if sensor_frame.tracking else None
        for view_index, (name, view) in enumerate(CANONICAL_VIEWS.items()):
            if headset is None or name not in sensor_frame.frames:
                blobs.append(np.empty(0, np.uint8))
                continue
            camera = recording.rig.cameras[name]
            image = remap_to_canonical_view(sensor_frame.frames[name], camera, view)
            blobs.append(cv2.imencode(".jpg", image[..., ::-1], _JPEG_PARAMETERS)[1])
            world_from_view = headset.rotation @ view.head_from_view
            camera_position = headset.position + headset.rotation @ camera.position
            points[index, view_index, : len(joints)] = (joints - camera_position) @ world_from_view
            gravity[index, view_index] = *world_from_view[1], np.log(max(camera_position[1], _MIN_CAMERA_HEIGHT_M))
        blobs += segmentation_blobs
    labels = {"points": points, "gravity": gravity, "has_person": np.ones(len(points), bool)}
    return TrackerShard(labels | pack_blobs(blobs))
