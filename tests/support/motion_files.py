"""Creates motions, and reads the files that are exported from them."""

import numpy as np

from egocast.body.glb import Glb
from egocast.body.skeleton import JOINT_COUNT, JOINT_NAMES, compute_global_rotations, compute_joint_positions
from egocast.rotations import convert_quaternion_to_matrix
from egocast_engines.motion import MotionSequence, MotionStream
from egocast_engines.motion.npz_reader import read_motion_npz
from egocast_engines.motion.npz_writer import write_motion_npz
from egocast_training.motion.bvh_reader import read_bvh


def make_motion(frame_count, betas=None, seed=0):
    """Return a smooth motion at 30 fps, in which the pelvis keeps rotating about +Y."""
    random = np.random.default_rng(seed)
    times_s = np.arange(frame_count) / 30
    rotvecs = 0.4 * np.sin(times_s[:, None, None] + random.uniform(0, 6, (JOINT_COUNT, 3)))
    rotvecs[:, 0] = np.outer((times_s + np.pi) % (2 * np.pi) - np.pi, [0, 1, 0])
    pelvis = np.sin(times_s[:, None] + random.uniform(0, 6, 3))
    return MotionSequence(
        times_s, pelvis, rotvecs, np.ones(frame_count), np.zeros(10) if betas is None else betas, 30.0
    )


def save_motion(path, motion):
    write_motion_npz(path, MotionStream.from_sequence(motion))
    return path


def load_motion(path):
    return MotionSequence.from_chunks(read_motion_npz(path).read_chunks())


def load_arrays(path):
    with np.load(path) as arrays:
        return dict(arrays)


def read_bvh_joints(path):
    """Return the world joint positions of a 30 fps BVH file, (frames, 24, 3), in meters."""
    bvh = read_bvh(path)
    assert round(bvh.fps, 3) == 30
    return bvh.positions[:, [bvh.names.index(name) for name in JOINT_NAMES]] / 100


def read_glb_channels(glb):
    """Return each animation channel's times and values, by node index and property name."""
    (animation,) = glb.document["animations"]
    channels = {}
    for channel in animation["channels"]:
        sampler = animation["samplers"][channel["sampler"]]
        key = (channel["target"]["node"], channel["target"]["path"])
        channels[key] = (glb.read_accessor(sampler["input"]).ravel(), glb.read_accessor(sampler["output"]))
    return channels


def read_glb_joints(path):
    """Return the world joint positions of each animated skeleton, (skeletons, frames, 24, 3), in meters."""
    glb = Glb.from_bytes(path.read_bytes())
    channels = read_glb_channels(glb)
    skeletons = []
    for skin in glb.document["skins"]:
        nodes = skin["joints"]
        if len(nodes) != JOINT_COUNT:
            continue  # An avatar's second skin adds the fingers and the eyes.
        rest_joints = -glb.read_accessor(skin["inverseBindMatrices"]).reshape(-1, 4, 4)[:, 3, :3]
        xyzw = np.stack([channels[node, "rotation"][1] for node in nodes], axis=1)
        global_rotations = compute_global_rotations(convert_quaternion_to_matrix(xyzw))
        skeletons.append(compute_joint_positions(global_rotations, rest_joints, channels[nodes[0], "translation"][1]))
    return np.array(skeletons)
