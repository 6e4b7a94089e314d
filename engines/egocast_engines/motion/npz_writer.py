"""Writes motion as an .npz file with AMASS's array names."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.skeleton import JOINT_COUNT, PELVIS
from egocast.expression.face import BLEND_SHAPE_NAMES
from egocast.expression.hand import (
    DIGIT_COUNT,
    HAND_BONE_COUNT,
    INDEX_FINGER,
    LITTLE_FINGER,
    MIDDLE_FINGER,
    RING_FINGER,
    THUMB,
)
from egocast_engines.body_model import load_body_model
from egocast_engines.motion.expression_rows import EXPRESSION_ARRAY_SHAPES, FLAT_HAND_SKELETONS
from egocast_engines.motion.npz_archive import create_npz, write_array, write_chunks
from egocast_engines.motion.sequence import MotionStream

_SMPLX_DIGIT_ORDER = [INDEX_FINGER, MIDDLE_FINGER, LITTLE_FINGER, RING_FINGER, THUMB]
_SMPLX_BONE_ORDER = np.arange(HAND_BONE_COUNT).reshape(DIGIT_COUNT, -1)[_SMPLX_DIGIT_ORDER].ravel()


def write_motion_npz(
    path: Path, motion: MotionStream, smpl_rest_joints: FloatArray | None = None, gender: str = "neutral"
) -> None:
    """Write `motion` to `path`. A ZIP file's members are sequential, so the stream is read once per array.

    Args:
        path: The output file.
        motion: The motion to write.
        smpl_rest_joints: For a motion that is retargeted to an SMPL model, its rest joints, (24, 3), in meters.
        gender: The gender of the body model.
    """
    if smpl_rest_joints is None:
        body = "egocast"
        rest_joints = load_body_model().compute_skeleton(motion.betas).joints
    else:
        body = "smpl"
        rest_joints = smpl_rest_joints
    # Each generator reads the stream only while its array is written. `trans` follows smplx's convention.
    per_frame_arrays = {
        "poses": ((3 * JOINT_COUNT,), (chunk.rotvecs for chunk in motion.read_chunks())),
        "trans": ((3,), (chunk.pelvis - rest_joints[PELVIS] for chunk in motion.read_chunks())),
        "joints": ((JOINT_COUNT, 3), (chunk.compute_joint_positions(rest_joints) for chunk in motion.read_chunks())),
        "time": ((), (chunk.times_s for chunk in motion.read_chunks())),
        "confidence": ((), (chunk.confidence for chunk in motion.read_chunks())),
    }
    with create_npz(path) as archive:
        for name, (row_shape, chunks) in per_frame_arrays.items():
            write_chunks(archive, name, (motion.frame_count, *row_shape), chunks)
        write_array(archive, "betas", motion.betas)
        write_array(archive, "gender", gender)
        write_array(archive, "mocap_framerate", motion.fps)
        write_array(archive, "body", body)
        if motion.has_expressions:
            _write_expression_arrays(archive, motion)


def _write_expression_arrays(archive: ZipFile, motion: MotionStream) -> None:
    for name, row_shape in EXPRESSION_ARRAY_SHAPES.items():
        chunks = (rows.get_array(name) for rows in motion.read_expression_chunks())
        write_chunks(archive, name, (motion.frame_count, *row_shape), chunks)
    write_array(archive, "blend_shape_names", BLEND_SHAPE_NAMES)
    for skeleton in FLAT_HAND_SKELETONS:
        chunks = (
            rows.compute_finger_rotvecs(skeleton)[:, _SMPLX_BONE_ORDER] for rows in motion.read_expression_chunks()
        )
        write_chunks(archive, f"{skeleton.side}_hand_pose", (motion.frame_count, 3 * HAND_BONE_COUNT), chunks)
