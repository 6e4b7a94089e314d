"""Writes motion as BVH: centimeters, Y up, a T-pose at rest, ZXY Euler angles and a uniform frame rate."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from egocast.array_types import FloatArray
from egocast.body.skeleton import HANDS, HEAD, JOINT_NAMES, PARENT_OR_SELF, PARENTS, PELVIS, TOES, WRISTS
from egocast.expression.hand import group_by_digit
from egocast.rotations import convert_rotvec_to_matrix
from egocast_engines.body_model import load_body_model
from egocast_engines.motion.expression_rows import FLAT_HAND_SKELETONS, HAND_PARTS
from egocast_engines.motion.sequence import MotionStream

_CM_PER_M = 100
_END_SITE_OFFSETS_M = {
    HEAD: (0, 0.18, 0),
    HANDS[0]: (0.08, 0, 0),
    HANDS[1]: (-0.08, 0, 0),
    TOES[0]: (0, 0, 0.06),
    TOES[1]: (0, 0, 0.06),
}
_DIGIT_NAMES = ("thumb", "index", "middle", "ring", "pinky")
_POSITION_CHANNELS = "Xposition Yposition Zposition"
_ROTATION_CHANNELS = "Zrotation Xrotation Yrotation"


@dataclass
class _Joint:
    """A joint of the hierarchy. `index` is its position among a frame's rotations."""

    name: str
    index: int
    offset_m: ArrayLike
    end_site_offset_m: ArrayLike | None = None
    children: list["_Joint"] = field(default_factory=list)

    def traverse_depth_first(self) -> Iterator["_Joint"]:
        yield self
        for child in self.children:
            yield from child.traverse_depth_first()


def write_bvh(path: Path, motion: MotionStream) -> None:
    """Write `motion` to `path`, with fingers if it tracks a hand. Missing frames are interpolated."""
    has_fingers = bool(motion.find_tracked_parts()[HAND_PARTS].any())
    motion = motion.resample_uniformly()
    joints = _create_body_joints(load_body_model().compute_skeleton(motion.betas).joints)
    if has_fingers:
        _append_finger_joints(joints)
    header = [
        "HIERARCHY",
        *_format_joint_block(joints[PELVIS]),
        "MOTION",
        f"Frames: {motion.frame_count}",
        f"Frame Time: {1 / motion.fps:.8f}",
    ]
    joint_order = [joint.index for joint in joints[PELVIS].traverse_depth_first()]
    with open(path, "w") as file:
        print(*header, sep="\n", file=file)
        for channel_values in _compute_channel_values(motion, joint_order):
            np.savetxt(file, channel_values, "%.4f")


def _create_body_joints(rest_joints: FloatArray) -> list[_Joint]:
    """Return the body's linked joints, given `rest_joints`, (24, 3), in meters."""
    offsets_m = rest_joints - rest_joints[PARENT_OR_SELF]
    joints = [
        _Joint(name, index, offsets_m[index], _END_SITE_OFFSETS_M.get(index)) for index, name in enumerate(JOINT_NAMES)
    ]
    for joint in joints[1:]:
        joints[PARENTS[joint.index]].children.append(joint)
    return joints


def _append_finger_joints(joints: list[_Joint]) -> None:
    """Add three joints for each digit under each wrist, with SMPL-X's names."""
    for skeleton, wrist in zip(FLAT_HAND_SKELETONS, WRISTS, strict=True):
        digit_offsets_m = np.diff(group_by_digit(skeleton.rest_points), axis=1, prepend=0)
        for digit_name, (*bone_offsets_m, tip_offset_m) in zip(_DIGIT_NAMES, digit_offsets_m, strict=True):
            parent = joints[wrist]
            for number, offset_m in enumerate(bone_offsets_m, 1):
                joint = _Joint(f"{skeleton.side}_{digit_name}{number}", len(joints), offset_m)
                joints.append(joint)
                parent.children.append(joint)
                parent = joint
            parent.end_site_offset_m = tip_offset_m


def _format_offset(offset_m: ArrayLike) -> str:
    return "OFFSET " + " ".join(f"{_CM_PER_M * value:.4f}" for value in np.asarray(offset_m))


def _format_block(title: str, lines: list[str]) -> list[str]:
    return [title, "{", *(f"\t{line}" for line in lines), "}"]


def _format_joint_block(joint: _Joint) -> list[str]:
    """Return the lines that define `joint` and its descendants."""
    is_root = joint.index == PELVIS
    channels = f"6 {_POSITION_CHANNELS} {_ROTATION_CHANNELS}" if is_root else f"3 {_ROTATION_CHANNELS}"
    lines = [_format_offset(joint.offset_m), f"CHANNELS {channels}"]
    for child in joint.children:
        lines += _format_joint_block(child)
    if joint.end_site_offset_m is not None:
        lines += _format_block("End Site", [_format_offset(joint.end_site_offset_m)])
    return _format_block(f"{'ROOT' if is_root else 'JOINT'} {joint.name}", lines)


def _compute_channel_values(motion: MotionStream, joint_order: list[int]) -> Iterator[FloatArray]:
    """Yield the rows of the MOTION section in chunks: the pelvis in centimeters, and then each joint in degrees."""
    previous_angles: FloatArray = np.empty((0, 3 * len(joint_order)))
    for chunk in motion.read_chunks():
        frame_count = len(chunk.times_s)
        rotvecs = chunk.rotvecs
        if chunk.expressions:
            rotvecs = np.hstack([rotvecs, *map(chunk.expressions.compute_finger_rotvecs, FLAT_HAND_SKELETONS)])
        rotations = convert_rotvec_to_matrix(rotvecs[:, joint_order])
        angles = _convert_to_zxy_angles(rotations).reshape(frame_count, -1)
        # Players interpolate each angle linearly, so a step of 360 degrees would appear as a full rotation.
        angles = np.unwrap(np.vstack([previous_angles, angles]), axis=0)[-frame_count:]
        previous_angles = angles[-1:]
        yield np.hstack([_CM_PER_M * chunk.pelvis, np.degrees(angles)])


def _convert_to_zxy_angles(rotations: FloatArray) -> FloatArray:
    """Convert rotation matrices, (..., 3, 3), to intrinsic Z, X and Y angles, (..., 3), in radians."""
    y = np.arctan2(-rotations[..., 2, 0], rotations[..., 2, 2])
    x = np.arctan2(rotations[..., 2, 1], np.hypot(rotations[..., 2, 0], rotations[..., 2, 2]))
    # Z is computed after removing Y, so the three angles remain consistent at gimbal lock, where Y is arbitrary.
    sin_z = rotations[..., 1, 0] * np.cos(y) + rotations[..., 1, 2] * np.sin(y)
    cos_z = rotations[..., 0, 0] * np.cos(y) + rotations[..., 0, 2] * np.sin(y)
    return np.stack([np.arctan2(sin_z, cos_z), x, y], axis=-1)
