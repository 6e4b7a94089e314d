"""Poses as fixed-size bit fields. Each pose decodes independently, and a bundle is a concatenation of poses."""

from dataclasses import dataclass

import numpy as np

from egocast.array_types import FloatArray
from egocast.body.joint_limits import JOINT_BIT_WIDTHS, JOINT_MAX_RAD, JOINT_MIN_RAD
from egocast.body.pose import Pose
from egocast.body.skeleton import PELVIS
from egocast.errors import InputError
from egocast.rotations import convert_quaternion_to_rotvec, convert_rotvec_to_quaternion

MAX_MEMBER_ID = 0xFFFF
TICKS_PER_S = 10_000
TIME_BITS = 24
_TIME_WRAP_PERIOD_S = (1 << TIME_BITS) / TICKS_PER_S
_PELVIS_BITS = 20
_PELVIS_STEP_M = 0.001
_PELVIS_MIN_M = -(1 << (_PELVIS_BITS - 1)) * _PELVIS_STEP_M
_MAX_QUATERNION_COMPONENT = 0.5**0.5  # Only the largest component of a unit quaternion can exceed this.
_ENCODED_AXIS_MASK = JOINT_BIT_WIDTHS.reshape(-1) > 0
_DEFAULT_ROTVECS = JOINT_MIN_RAD.reshape(1, -1).astype(float)
_SMALLEST_THREE_INDICES = np.array([[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]])

# One row for each field, in wire order: its bit width, and the values of its lowest and highest codes.
_FIELDS = np.array(
    [
        (16, 0, MAX_MEMBER_ID),
        (TIME_BITS, 0, (1 << TIME_BITS) - 1),
        (1, 0, 1),  # From video.
        (5, 0, 1),  # Confidence.
        (2, 0, 3),  # The index of the pelvis quaternion's largest component.
        *[(_PELVIS_BITS, _PELVIS_MIN_M, -_PELVIS_MIN_M - _PELVIS_STEP_M)] * 3,
        *[(10, -_MAX_QUATERNION_COMPONENT, _MAX_QUATERNION_COMPONENT)] * 3,
        *np.stack([JOINT_BIT_WIDTHS, JOINT_MIN_RAD, JOINT_MAX_RAD], -1).reshape(-1, 3)[_ENCODED_AXIS_MASK],
    ]
)
_ID_FIELD, _TIME_FIELD, _FROM_VIDEO_FIELD, _CONFIDENCE_FIELD, _LARGEST_COMPONENT_FIELD = range(5)
_PELVIS_FIELDS = slice(5, 8)
_QUATERNION_FIELDS = slice(8, 11)
_JOINT_FIELDS = slice(11, None)
_WIDTH_COLUMN, _MIN_COLUMN, _MAX_COLUMN = range(3)

_BIT_WIDTHS = _FIELDS[:, _WIDTH_COLUMN].astype(np.int64)
_MAX_CODES = (1 << _BIT_WIDTHS) - 1
_MIN_VALUES = _FIELDS[:, _MIN_COLUMN]
_QUANTIZATION_STEPS = np.maximum(_FIELDS[:, _MAX_COLUMN] - _MIN_VALUES, 1e-12) / _MAX_CODES
_BIT_OFFSETS = np.cumsum(_BIT_WIDTHS) - _BIT_WIDTHS
_FIELD_OF_BIT = np.repeat(np.arange(len(_BIT_WIDTHS)), _BIT_WIDTHS)
_SHIFT_OF_BIT = np.concatenate([np.arange(width)[::-1] for width in _BIT_WIDTHS])

POSE_BYTES = (len(_FIELD_OF_BIT) + 7) // 8
_FIELD_SHIFTS = 8 * POSE_BYTES - _BIT_OFFSETS - _BIT_WIDTHS
_ROUTING_FIELDS = np.r_[_ID_FIELD, _PELVIS_FIELDS]
_HEADER_SHIFTS_AND_MASKS = np.stack([_FIELD_SHIFTS, _MAX_CODES], 1)[_ROUTING_FIELDS].tolist()


@dataclass(frozen=True)
class PoseUpdate:
    """One pose from the server.

    Attributes:
        member_id: The `Member.id` of the participant.
        pose: The pose, in the room.
        from_video: Whether the pose was tracked in a frame that was captured at `pose.time_s`.
    """

    member_id: int
    pose: Pose
    from_video: bool


def encode_pose(update: PoseUpdate) -> bytes:
    """Encode `update` in `POSE_BYTES` bytes. Each value is clamped to its field's range or joint limit.

    Raises:
        InputError: A value is not finite.
    """
    pose = update.pose
    xyzw = convert_rotvec_to_quaternion(pose.rotvecs[PELVIS])
    largest_index = int(np.abs(xyzw).argmax())
    smallest_three = xyzw[_SMALLEST_THREE_INDICES[largest_index]] * np.sign(xyzw[largest_index])
    ticks = round(pose.time_s * TICKS_PER_S, 0) % (1 << TIME_BITS)
    header = (update.member_id, ticks, update.from_video, pose.confidence, largest_index)
    joint_angles = pose.rotvecs.reshape(-1)[_ENCODED_AXIS_MASK]
    values = np.concatenate([header, pose.pelvis, smallest_three, joint_angles])
    if not np.isfinite(values).all():
        raise InputError("a pose must hold only finite numbers")
    codes = np.rint((values - _MIN_VALUES) / _QUANTIZATION_STEPS).clip(0, _MAX_CODES).astype(np.int64)
    return np.packbits((codes[_FIELD_OF_BIT] >> _SHIFT_OF_BIT) & 1).tobytes()


def _decode_field_values(bundle: bytes) -> FloatArray:
    if len(bundle) % POSE_BYTES:
        raise InputError(f"a bundle of {len(bundle)} bytes is not a whole number of {POSE_BYTES}-byte poses")
    encoded_poses = np.frombuffer(bundle, np.uint8).reshape(-1, POSE_BYTES)
    bits = np.unpackbits(encoded_poses, axis=1, count=len(_FIELD_OF_BIT))
    codes = np.add.reduceat(bits << _SHIFT_OF_BIT, _BIT_OFFSETS, axis=1)
    values: FloatArray = codes * _QUANTIZATION_STEPS + _MIN_VALUES
    return values


def _decode_rotvecs(values: FloatArray) -> FloatArray:
    """Convert field values of shape (N, field count) to rotation vectors of shape (N, 24, 3)."""
    rows = np.arange(len(values))
    largest_indices = values[:, _LARGEST_COMPONENT_FIELD].astype(int)
    smallest_three = values[:, _QUATERNION_FIELDS]
    xyzw = np.empty((len(values), 4))
    xyzw[rows[:, None], _SMALLEST_THREE_INDICES[largest_indices]] = smallest_three
    xyzw[rows, largest_indices] = np.sqrt(np.maximum(1 - np.vecdot(smallest_three, smallest_three), 0))
    flat_rotvecs = _DEFAULT_ROTVECS.repeat(len(values), 0)
    flat_rotvecs[:, _ENCODED_AXIS_MASK] = values[:, _JOINT_FIELDS]
    rotvecs = flat_rotvecs.reshape(-1, *JOINT_MIN_RAD.shape)
    rotvecs[:, PELVIS] = convert_quaternion_to_rotvec(xyzw)
    return rotvecs


def unwrap_time(time_s: float, reference_time_s: float) -> float:
    """Add the multiple of the encoded time's period to `time_s` that brings it nearest to `reference_time_s`."""
    return time_s + round((reference_time_s - time_s) / _TIME_WRAP_PERIOD_S) * _TIME_WRAP_PERIOD_S


def decode_poses(bundle: bytes, reference_time_s: float, offset_s: float = 0.0) -> list[PoseUpdate]:
    """Decode a bundle of poses, with times on the receiver's clock.

    Args:
        bundle: Concatenated poses.
        reference_time_s: The receiver's current time. Encoded times wrap every 28 minutes, and each is decoded as
            the time nearest to this one.
        offset_s: The sender's clock minus the receiver's.

    Raises:
        InputError: The length of `bundle` is not a multiple of `POSE_BYTES`.
    """
    values = _decode_field_values(bundle)
    headers = values[:, :_LARGEST_COMPONENT_FIELD].tolist()
    updates = []
    for header, pelvis, rotvecs in zip(headers, values[:, _PELVIS_FIELDS], _decode_rotvecs(values), strict=True):
        time_s = unwrap_time(header[_TIME_FIELD] / TICKS_PER_S - offset_s, reference_time_s)
        pose = Pose(time_s, pelvis, rotvecs, header[_CONFIDENCE_FIELD])
        updates.append(PoseUpdate(int(header[_ID_FIELD]), pose, bool(header[_FROM_VIDEO_FIELD])))
    return updates


def decode_pose_header(encoded_pose: bytes) -> tuple[int, list[float]]:
    """Decode only the fields that route a pose: the member id, and the pelvis position in meters."""
    if len(encoded_pose) != POSE_BYTES:
        raise InputError(f"a pose is {POSE_BYTES} bytes, not {len(encoded_pose)}")
    bits = int.from_bytes(encoded_pose)
    member_id, *pelvis_codes = (bits >> shift & mask for shift, mask in _HEADER_SHIFTS_AND_MASKS)
    return member_id, [_PELVIS_MIN_M + code * _PELVIS_STEP_M for code in pelvis_codes]
