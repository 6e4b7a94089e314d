"""Parses a BVH file and computes the global rotations and positions of its own skeleton."""

import gzip
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from egocast.array_types import FloatArray
from egocast.errors import InputError
from egocast.rotations import convert_rotvec_to_matrix

_NO_PARENT = -1


@dataclass(frozen=True)
class BvhMotion:
    """T frames of J joints, in the file's length unit. An end site is a joint named `PARENT/end`."""

    names: list[str]
    parents: list[int]
    """The index of each joint's parent, or -1 for the root."""
    zero_pose: FloatArray
    """(J, 3): the joint positions when every rotation is zero."""
    rotations: FloatArray
    """(T, J, 3, 3): global rotations."""
    positions: FloatArray
    """(T, J, 3): global positions."""
    fps: float


@dataclass
class _Hierarchy:
    """The HIERARCHY section, with one list item for each joint."""

    names: list[str] = field(default_factory=list)
    parents: list[int] = field(default_factory=list)
    offsets: list[FloatArray] = field(default_factory=list)
    channels: list[list[str]] = field(default_factory=list)


def _parse_hierarchy(text: str) -> _Hierarchy:
    hierarchy = _Hierarchy()
    joint_stack = [_NO_PARENT]
    lines = text.replace("{", "\n").replace("}", "\n}\n").splitlines()
    for keyword, *arguments in filter(None, map(str.split, lines)):
        if keyword in ("ROOT", "JOINT", "End"):
            parent = joint_stack[-1]
            joint_stack.append(len(hierarchy.names))
            hierarchy.parents.append(parent)
            hierarchy.names.append(f"{hierarchy.names[parent]}/end" if keyword == "End" else " ".join(arguments))
            hierarchy.channels.append([])
        elif keyword == "OFFSET":
            hierarchy.offsets.append(np.array(arguments, float))
        elif keyword == "CHANNELS":
            hierarchy.channels[-1] = arguments[1:]
        elif keyword == "}":
            joint_stack.pop()
    return hierarchy


def _parse_frames(text: str, channel_count: int) -> tuple[FloatArray, float]:
    """Return the channel values (T, channel_count) and the frame rate of the MOTION section."""
    # The section starts with "Frames: N Frame Time: S".
    _, frame_count_text, _, _, frame_time_text, *tokens = text.split()
    frame_count = int(frame_count_text)
    value_count = frame_count * channel_count
    if len(tokens) < value_count or not frame_count:
        raise ValueError(f"the header declares {frame_count} frames, and the file has {len(tokens) // channel_count}")
    values = np.array(tokens[:value_count], float).reshape(-1, channel_count)
    if not np.isfinite(values).all():
        raise ValueError("a channel value is NaN or infinite")
    return values, 1 / float(frame_time_text)


def _parse_bvh(text: str) -> BvhMotion:
    hierarchy_text, motion_text = text.split("MOTION", 1)
    hierarchy = _parse_hierarchy(hierarchy_text)
    values, fps = _parse_frames(motion_text, sum(map(len, hierarchy.channels)))

    frame_count = len(values)
    joint_count = len(hierarchy.names)
    rotations = np.empty((frame_count, joint_count, 3, 3))
    positions = np.empty((frame_count, joint_count, 3))
    zero_pose = np.zeros((joint_count, 3))
    columns = iter(values.T)
    for joint, parent in enumerate(hierarchy.parents):
        translation = np.tile(hierarchy.offsets[joint], (frame_count, 1))
        rotation = np.eye(3) if parent == _NO_PARENT else rotations[:, parent]
        for channel in hierarchy.channels[joint]:
            axis = "XYZ".index(channel[0].upper())
            column = next(columns)
            if channel.lower().endswith("position"):
                translation[:, axis] = column
            else:
                rotation = rotation @ convert_rotvec_to_matrix(np.radians(column)[:, None] * np.eye(3)[axis])
        rotations[:, joint] = rotation
        if parent == _NO_PARENT:
            positions[:, joint] = translation
        else:
            positions[:, joint] = positions[:, parent] + (rotations[:, parent] @ translation[:, :, None])[:, :, 0]
            zero_pose[joint] = zero_pose[parent] + hierarchy.offsets[joint]
    return BvhMotion(hierarchy.names, hierarchy.parents, zero_pose, rotations, positions, fps)


def read_bvh(path: Path) -> BvhMotion:
    """Read a `.bvh` or `.bvh.gz` file.

    Raises:
        InputError: The file is unreadable, truncated or malformed.
    """
    open_file = gzip.open if path.suffix == ".gz" else open
    try:
        with open_file(path, "rt", encoding="utf-8-sig", errors="replace") as file:
            return _parse_bvh(file.read())
    except (OSError, EOFError, ValueError, IndexError, ZeroDivisionError) as error:
        raise InputError(f"invalid BVH file: {error}") from None
