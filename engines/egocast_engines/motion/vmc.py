"""Encodes poses for the Virtual Motion Capture (VMC) protocol: OSC messages with Unity's axes and bone names."""

from collections.abc import Sequence
from itertools import batched

import numpy as np
from pythonosc.osc_bundle_builder import IMMEDIATELY, OscBundleBuilder
from pythonosc.osc_message import OscMessage
from pythonosc.osc_message_builder import OscMessageBuilder

from egocast.array_types import FloatArray
from egocast.body.pose import Pose
from egocast.body.skeleton import HUMANOID_NAMES, PARENT_OR_SELF, PELVIS
from egocast.expression.expression import Expression
from egocast.expression.face import BLEND_SHAPE_NAMES, convert_gaze_to_rotvec
from egocast.expression.hand import group_by_digit
from egocast.rotations import convert_rotvec_to_quaternion
from egocast_engines.motion.expression_rows import FLAT_HAND_SKELETONS

_UNITY_BONE_NAMES = [name[0].upper() + name[1:] for name in HUMANOID_NAMES]
_UNITY_FINGER_NAMES = [
    digit + bone
    for digit in ("Thumb", "Index", "Middle", "Ring", "Little")
    for bone in ("Proximal", "Intermediate", "Distal")
]
_EYE_OFFSETS_M = {"LeftEye": (0.032, 0.06, 0.08), "RightEye": (-0.032, 0.06, 0.08)}
# Unity is left-handed, so the X axis is mirrored.
_POSITION_SIGNS = (-1, 1, 1)
_QUATERNION_SIGNS = (1, -1, -1, 1)
_IDENTITY_TRANSFORM = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0)
# Keeps each datagram within an MTU of 1,500 bytes.
_MESSAGES_PER_PACKET = 14


def encode_vmc_packets(
    pose: Pose, rest_joints: FloatArray, time_s: float, expression: Expression | None = None
) -> list[bytes]:
    """Encode one pose as UDP payloads.

    Args:
        pose: The pose to send.
        rest_joints: The skeleton's joint positions in the rest pose, (24, 3), in meters.
        time_s: The sender's relative time.
        expression: The hands, face and gaze. A part that is None is not sent.
    """
    offsets = rest_joints - rest_joints[PARENT_OR_SELF]
    offsets[PELVIS] = pose.pelvis
    bone_count = len(_UNITY_BONE_NAMES)

    messages = [_build_message("/VMC/Ext/Root/Pos", "root", *_IDENTITY_TRANSFORM)]
    messages += _build_bone_messages(_UNITY_BONE_NAMES, offsets[:bone_count], pose.rotvecs[:bone_count])
    if expression:
        messages += _build_expression_messages(expression)
    messages.append(_build_message("/VMC/Ext/T", time_s))
    messages.append(_build_message("/VMC/Ext/OK", 1))
    return [_encode_bundle(batch) for batch in batched(messages, _MESSAGES_PER_PACKET)]


def _build_bone_messages(names: Sequence[str], offsets: FloatArray, rotvecs: FloatArray) -> list[OscMessage]:
    """Build one message for each bone, from its offset and rotation relative to its parent, each (bones, 3)."""
    positions = (offsets * _POSITION_SIGNS).tolist()
    rotations_xyzw = (convert_rotvec_to_quaternion(rotvecs) * _QUATERNION_SIGNS).tolist()
    return [
        _build_message("/VMC/Ext/Bone/Pos", name, *position, *xyzw)
        for name, position, xyzw in zip(names, positions, rotations_xyzw, strict=True)
    ]


def _build_expression_messages(expression: Expression) -> list[OscMessage]:
    messages = []
    for skeleton, hand in zip(FLAT_HAND_SKELETONS, expression.hands, strict=True):
        if hand:
            names = [skeleton.side.capitalize() + name for name in _UNITY_FINGER_NAMES]
            offsets = np.diff(group_by_digit(skeleton.rest_points)[:, :-1], axis=1, prepend=0).reshape(-1, 3)
            messages += _build_bone_messages(names, offsets, skeleton.compute_rotvecs(hand.angles, hand.pinch))
    if expression.gaze is not None:
        rotvecs = np.tile(convert_gaze_to_rotvec(expression.gaze), (len(_EYE_OFFSETS_M), 1))
        messages += _build_bone_messages(list(_EYE_OFFSETS_M), np.array(list(_EYE_OFFSETS_M.values())), rotvecs)
    if expression.face is not None:
        for name, weight in zip(BLEND_SHAPE_NAMES, expression.face.tolist(), strict=True):
            messages.append(_build_message("/VMC/Ext/Blend/Val", name, weight))
        messages.append(_build_message("/VMC/Ext/Blend/Apply"))
    return messages


def _build_message(address: str, *values: str | float) -> OscMessage:
    builder = OscMessageBuilder(address)
    for value in values:
        builder.add_arg(value)
    return builder.build()


def _encode_bundle(messages: Sequence[OscMessage]) -> bytes:
    builder = OscBundleBuilder(IMMEDIATELY)
    for message in messages:
        builder.add_content(message)
    return builder.build().dgram
