"""The size of an encoded pose, and its quantization error."""

import numpy as np

from benchmarks.results import BenchmarkResult
from egocast import Recording
from egocast.protocol.pose_codec import PoseUpdate, decode_poses, encode_pose
from egocast_engines.body_model import load_body_model
from egocast_engines.samples import SAMPLES
from egocast_engines.tracker import Tracker, TrackerState


def track_sample(sample, tracker=None):
    """Return the poses of a bundled recording, and its subject's rest joints."""
    recording = Recording.open(SAMPLES[sample])
    tracker = tracker or Tracker()
    state = TrackerState(recording.rig)
    poses = [tracker.track_batch([(state, sensor_frame)])[0] for sensor_frame in recording.moments()]
    return poses, load_body_model().compute_skeleton(state.posed_betas).joints


async def measure_pose_encoding(_):
    sizes = []
    errors_m = []
    for poses, rest_joints in map(track_sample, SAMPLES):
        for pose in poses:
            encoded = encode_pose(PoseUpdate(1, pose, from_video=True))
            sizes.append(len(encoded))
            (update,) = decode_poses(encoded, pose.time_s)
            offsets_m = (
                update.pose.compute_forward_kinematics(rest_joints)[1] - pose.compute_forward_kinematics(rest_joints)[1]
            )
            errors_m.append(np.linalg.norm(offsets_m, axis=1))
    return [
        BenchmarkResult("Pose on the wire, bytes", max(sizes), at_most=64),
        BenchmarkResult("Pose on the wire: mean joint error, mm", 1000 * np.mean(errors_m), at_most=3),
    ]
