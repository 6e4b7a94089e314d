"""egocast's client SDK: `Headset` sends cameras and tracking, and `Room` receives avatars and poses.

The public API is the names in `__all__`. Submodules are internal, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from egocast.errors import (
    DisconnectedError,
    EgocastError,
    FullError,
    GrantError,
    InputError,
    LimitError,
    NotFoundError,
    ReplacedError,
    TokenError,
)

if TYPE_CHECKING:
    from egocast.body.avatar import Avatar
    from egocast.body.pose import Pose
    from egocast.body.room_transform import Place
    from egocast.body.skeleton import JOINT_NAMES
    from egocast.client.clock_sync import ClockSync
    from egocast.client.events import Signal
    from egocast.client.headset import Headset
    from egocast.client.participant import Participant
    from egocast.client.room import Room
    from egocast.client.room_options import RoomOptions
    from egocast.client.token_provider import TokenCallback
    from egocast.devices.rig import REFERENCE_RIG, Camera, Rig
    from egocast.devices.tracking import Placement, Tracking, wrist_from_grip
    from egocast.expression.expression import Expression
    from egocast.expression.face import BLEND_SHAPE_NAMES, face_from_arkit, face_from_openxr, gaze_from_direction
    from egocast.expression.hand import FINGER_BONE_NAMES, HandPose, hand_from_controller, hand_from_joints
    from egocast.media.uplink_controller import UplinkStats
    from egocast.protocol.messages import Member
    from egocast.protocol.pose_codec import PoseUpdate
    from egocast.recording.recording import Recording, SensorFrame
    from egocast.recording.tracking_format import TrackingFormat

__all__ = [
    "BLEND_SHAPE_NAMES",
    "FINGER_BONE_NAMES",
    "JOINT_NAMES",
    "REFERENCE_RIG",
    "Avatar",
    "Camera",
    "ClockSync",
    "DisconnectedError",
    "EgocastError",
    "Expression",
    "FullError",
    "GrantError",
    "HandPose",
    "Headset",
    "InputError",
    "LimitError",
    "Member",
    "NotFoundError",
    "Participant",
    "Place",
    "Placement",
    "Pose",
    "PoseUpdate",
    "Recording",
    "ReplacedError",
    "Rig",
    "Room",
    "RoomOptions",
    "SensorFrame",
    "Signal",
    "TokenCallback",
    "TokenError",
    "Tracking",
    "TrackingFormat",
    "UplinkStats",
    "face_from_arkit",
    "face_from_openxr",
    "gaze_from_direction",
    "hand_from_controller",
    "hand_from_joints",
    "wrist_from_grip",
]

# Exports are imported on first use, so that a program that needs only the data types does not load aiortc.
_EXPORT_MODULES = {
    "Avatar": "body.avatar",
    "BLEND_SHAPE_NAMES": "expression.face",
    "Camera": "devices.rig",
    "ClockSync": "client.clock_sync",
    "Expression": "expression.expression",
    "FINGER_BONE_NAMES": "expression.hand",
    "HandPose": "expression.hand",
    "Headset": "client.headset",
    "JOINT_NAMES": "body.skeleton",
    "Member": "protocol.messages",
    "Participant": "client.participant",
    "Place": "body.room_transform",
    "Placement": "devices.tracking",
    "Pose": "body.pose",
    "PoseUpdate": "protocol.pose_codec",
    "REFERENCE_RIG": "devices.rig",
    "Recording": "recording.recording",
    "Rig": "devices.rig",
    "Room": "client.room",
    "RoomOptions": "client.room_options",
    "SensorFrame": "recording.recording",
    "Signal": "client.events",
    "TokenCallback": "client.token_provider",
    "Tracking": "devices.tracking",
    "TrackingFormat": "recording.tracking_format",
    "face_from_arkit": "expression.face",
    "face_from_openxr": "expression.face",
    "gaze_from_direction": "expression.face",
    "hand_from_controller": "expression.hand",
    "hand_from_joints": "expression.hand",
    "UplinkStats": "media.uplink_controller",
    "wrist_from_grip": "devices.tracking",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name not in _EXPORT_MODULES:
            raise AttributeError(f"module 'egocast' has no attribute {name!r}")
        return getattr(import_module(f"egocast.{_EXPORT_MODULES[name]}"), name)
