"""Expressions as bit fields. Each record decodes independently, and a bundle is a concatenation of records."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from egocast.array_types import FloatArray, IntArray
from egocast.errors import InputError
from egocast.expression.expression import Expression
from egocast.expression.face import BLEND_SHAPE_NAMES
from egocast.expression.hand import BONES_PER_DIGIT, DIGIT_COUNT, FINGERS, SPREAD, HandPose
from egocast.protocol.pose_codec import TICKS_PER_S, TIME_BITS, unwrap_time

_MEMBER_ID_BYTES = slice(0, 2)
_TIME_BYTES = slice(2, 5)
_FLAGS_BYTE = 5
_HAND_FLAGS = 0b11
_HEADER_SIZE = 6
_FINGER_COUNT = DIGIT_COUNT - 1
_PINCH_BITS = 4
_MIN_HAND_CHANGE_STEPS = 0.6
"""Over half a step, so that noise around the boundary between two codes is not a change."""
_MAX_FINGERTIP_OFFSET_M = 0.0024
_BONE_LENGTHS_M = np.array([0.044, 0.028, 0.023])

# Each angle's bit width, lowest value and step in degrees: a bone's flexion, and then its spread.
_THUMB_FIELDS = [(7, -36, 1), (7, -50, 0.9), (6, -48, 2), (6, -54, 1.5), (6, -50, 2.5), (6, -60, 1.5)]
_FINGER_FIELDS = [(7, -40, 1.25), (6, -36, 1.2), (6, -18.2, 2.6), (5, -25.2, 1.8), (5, -20, 5)]
HAND_ANGLE_FIELDS = _THUMB_FIELDS + _FINGER_COUNT * _FINGER_FIELDS
_ENCODED_ANGLE_MASK = np.ones((DIGIT_COUNT, BONES_PER_DIGIT, 2), bool)
_ENCODED_ANGLE_MASK[FINGERS, -1, SPREAD] = False


class _PartLayout:
    """The fields of one part of a record. A field's value is its minimum plus its code times its step."""

    def __init__(self, fields: ArrayLike) -> None:
        """Take one row for each field: its bit width, its minimum and its step."""
        bit_widths, self._min_values, self._steps = np.array(fields, float).T
        bit_widths = bit_widths.astype(np.int64)
        self._max_codes = (1 << bit_widths) - 1
        self._bit_offsets = np.cumsum(bit_widths) - bit_widths
        self._field_of_bit = np.repeat(np.arange(len(bit_widths)), bit_widths)
        self._shift_of_bit = np.concatenate([np.arange(width)[::-1] for width in bit_widths])
        self.size = (len(self._field_of_bit) + 7) // 8

    def convert_to_steps(self, values: FloatArray) -> FloatArray:
        """Convert `values` to codes that are clamped but not rounded."""
        codes: FloatArray = ((values - self._min_values) / self._steps).clip(0, self._max_codes)
        return codes

    def quantize_values(self, values: FloatArray) -> IntArray:
        """Convert `values` to the nearest codes. A tie rounds up."""
        return np.floor(self.convert_to_steps(values) + 0.5).astype(np.int64)

    def convert_to_values(self, codes: FloatArray | IntArray) -> FloatArray:
        """Invert `convert_to_steps`."""
        values: FloatArray = self._min_values + codes * self._steps
        return values

    def encode_values(self, values: FloatArray) -> bytes:
        """Encode one value for each field."""
        codes = self.quantize_values(values)
        return np.packbits((codes[self._field_of_bit] >> self._shift_of_bit) & 1).tobytes()

    def decode_values(self, data: bytes) -> FloatArray:
        """Decode one value for each field."""
        bits = np.unpackbits(np.frombuffer(data, np.uint8), count=len(self._field_of_bit))
        return self.convert_to_values(np.add.reduceat(bits << self._shift_of_bit, self._bit_offsets))


def _create_weight_field(bit_width: int) -> tuple[int, float, float]:
    return bit_width, 0, 1 / ((1 << bit_width) - 1)


def _get_blend_shape_bit_width(name: str) -> int:
    if name == "jawOpen":
        return 8
    return 4 if name.startswith("eyeLook") else 5


_HAND_LAYOUT = _PartLayout([*HAND_ANGLE_FIELDS, (2, 0, 1), _create_weight_field(_PINCH_BITS)])
_FACE_LAYOUT = _PartLayout([_create_weight_field(_get_blend_shape_bit_width(name)) for name in BLEND_SHAPE_NAMES])
_GAZE_LAYOUT = _PartLayout([(8, -51.2, 0.4)] * 2)
_PART_LAYOUTS = (_HAND_LAYOUT, _HAND_LAYOUT, _FACE_LAYOUT, _GAZE_LAYOUT)
"""The parts in wire order. The part at index `i` is present if bit `i` of the flags is set."""
_RECORD_SIZE_BY_FLAGS = [
    _HEADER_SIZE + sum(layout.size for bit, layout in enumerate(_PART_LAYOUTS) if flags >> bit & 1)
    for flags in range(1 << len(_PART_LAYOUTS))
]
MAX_EXPRESSION_BYTES = _RECORD_SIZE_BY_FLAGS[-1]


@dataclass(frozen=True)
class ExpressionUpdate:
    """The `expression` of the participant whose `Member.id` is `member_id`."""

    member_id: int
    expression: Expression


def _convert_hand_to_values(hand: HandPose) -> FloatArray:
    angles_deg = np.degrees(hand.angles.reshape(_ENCODED_ANGLE_MASK.shape)[_ENCODED_ANGLE_MASK])
    # Rounding down ensures that the receiver never closes a pinch further than the sender did.
    _, _, pinch_step = _create_weight_field(_PINCH_BITS)
    strength = np.floor(hand.pinch.max() / pinch_step + 1e-4) * pinch_step
    return np.append(angles_deg, [hand.pinch.argmax() if strength else 0, strength])


def _convert_values_to_hand(values: FloatArray) -> HandPose:
    *angles_deg, finger, strength = values.tolist()
    angles = np.zeros(_ENCODED_ANGLE_MASK.shape)
    angles[_ENCODED_ANGLE_MASK] = np.radians(angles_deg)
    pinch = np.zeros(_FINGER_COUNT)
    pinch[int(finger)] = strength
    return HandPose(angles.reshape(-1, 2), pinch)


def _convert_to_part_values(expression: Expression) -> list[FloatArray | None]:
    hands = [None if hand is None else _convert_hand_to_values(hand) for hand in expression.hands]
    return [*hands, expression.face, None if expression.gaze is None else np.degrees(expression.gaze)]


def _encode_header(member_id: int, ticks: int) -> bytes:
    return member_id.to_bytes(2) + (ticks % (1 << TIME_BITS)).to_bytes(TIME_BITS // 8)


def encode_expression(expression: Expression, member_id: int = 0) -> bytes:
    """Encode one record of at most `MAX_EXPRESSION_BYTES`. Each value is clamped to its field's range."""
    flags = 0
    parts = b""
    for bit, values in enumerate(_convert_to_part_values(expression)):
        if values is not None:
            flags |= 1 << bit
            parts += _PART_LAYOUTS[bit].encode_values(values)
    return _encode_header(member_id, round(expression.time_s * TICKS_PER_S)) + bytes([flags]) + parts


def _estimate_fingertips_m(hand_codes: FloatArray | IntArray) -> FloatArray:
    """Estimate each tip's offset (5, 3) from its knuckle, with the flexions in a plane and the spreads across it."""
    angles = np.zeros(_ENCODED_ANGLE_MASK.shape)
    angles[_ENCODED_ANGLE_MASK] = np.radians(_HAND_LAYOUT.convert_to_values(hand_codes)[: len(HAND_ANGLE_FIELDS)])
    flexions, spreads = np.moveaxis(angles.cumsum(1), -1, 0)
    tips_m: FloatArray = np.stack([np.cos(flexions), np.sin(flexions), spreads], 1) @ _BONE_LENGTHS_M
    return tips_m


def has_expression_changed(previous: Expression, current: Expression) -> bool:
    """Return whether `current` must be sent to a receiver that has `previous`.

    That is so if a part has appeared or disappeared, or a value is over one step from its encoded predecessor. The
    errors of a digit's angles add up, so 0.6 steps suffice for a hand in which a fingertip is then 2.4 mm off.
    """
    pairs = zip(_convert_to_part_values(previous), _convert_to_part_values(current), strict=True)
    for layout, (previous_values, values) in zip(_PART_LAYOUTS, pairs, strict=True):
        if previous_values is None or values is None:
            if previous_values is not values:
                return True
            continue
        previous_codes = layout.quantize_values(previous_values)
        codes = layout.convert_to_steps(values)
        change_steps = np.abs(codes - previous_codes).max()
        if change_steps > 1 + 1e-6:
            return True
        if layout is _HAND_LAYOUT and change_steps > _MIN_HAND_CHANGE_STEPS:
            tip_offsets_m = _estimate_fingertips_m(codes) - _estimate_fingertips_m(previous_codes)
            if np.linalg.norm(tip_offsets_m, axis=1).max() > _MAX_FINGERTIP_OFFSET_M:
                return True
    return False


def split_expressions(bundle: bytes) -> list[bytes]:
    """Split a bundle into its records, or raise `InputError` if one is truncated or has an unknown flag."""
    if not isinstance(bundle, bytes):
        raise InputError("an expression message must be binary")
    records = []
    start = 0
    while start < len(bundle):
        flags = bundle[start + _FLAGS_BYTE] if start + _FLAGS_BYTE < len(bundle) else 0
        if flags >= len(_RECORD_SIZE_BY_FLAGS):
            raise InputError(f"an expression has the flags {flags:#04x}; only the lowest four bits may be set")
        size = _RECORD_SIZE_BY_FLAGS[flags]
        if start + size > len(bundle):
            raise InputError(f"an expression is {len(bundle) - start} bytes, but its flags require {size}")
        records.append(bundle[start : start + size])
        start += size
    return records


def read_member_id(record: bytes) -> int:
    """Return the member id of one record."""
    return int.from_bytes(record[_MEMBER_ID_BYTES])


def has_hands(record: bytes) -> bool:
    """Return whether one record has a hand."""
    return bool(record[_FLAGS_BYTE] & _HAND_FLAGS)


def read_capture_time_s(record: bytes, reference_time_s: float) -> float:
    """Return the time of one record. It is encoded modulo 28 minutes, and decoded nearest to `reference_time_s`."""
    return unwrap_time(int.from_bytes(record[_TIME_BYTES]) / TICKS_PER_S, reference_time_s)


def stamp_expression(record: bytes, member_id: int, *, offset_s: float = 0.0, time_s: float | None = None) -> bytes:
    """Validate a client's record, and return it with `member_id` and a time on the server's clock.

    Args:
        record: Exactly one record.
        member_id: The sender's `Member.id`.
        offset_s: The server's clock minus the client's, which is added to the record's time.
        time_s: If it is given, it replaces the record's time.

    Raises:
        InputError: `record` is not exactly one valid record.
    """
    if not 0 < len(record) <= MAX_EXPRESSION_BYTES or len(split_expressions(record)) != 1:
        raise InputError(f"an expression message must be one record of at most {MAX_EXPRESSION_BYTES} bytes")
    if time_s is None:
        ticks = int.from_bytes(record[_TIME_BYTES]) + round(offset_s * TICKS_PER_S)
    else:
        ticks = round(time_s * TICKS_PER_S)
    return _encode_header(member_id, ticks) + record[_FLAGS_BYTE:]


def decode_expression_parts(record: bytes, time_s: float) -> Expression:
    """Decode the parts of one valid record, as an expression with the time `time_s`."""
    part_values: list[FloatArray | None] = []
    start = _HEADER_SIZE
    for bit, layout in enumerate(_PART_LAYOUTS):
        if record[_FLAGS_BYTE] >> bit & 1:
            part_values.append(layout.decode_values(record[start : start + layout.size]))
            start += layout.size
        else:
            part_values.append(None)
    *hand_values, face, gaze_deg = part_values
    left_hand, right_hand = (None if values is None else _convert_values_to_hand(values) for values in hand_values)
    return Expression(time_s, left_hand, right_hand, face, None if gaze_deg is None else np.radians(gaze_deg))


def decode_expressions(bundle: bytes, reference_time_s: float, offset_s: float = 0.0) -> list[ExpressionUpdate]:
    """Decode a bundle, with times on the receiver's clock. The arguments are those of `decode_poses`.

    Raises:
        InputError: A record is truncated, or has an unknown flag.
    """
    updates = []
    for record in split_expressions(bundle):
        time_s = unwrap_time(int.from_bytes(record[_TIME_BYTES]) / TICKS_PER_S - offset_s, reference_time_s)
        updates.append(ExpressionUpdate(read_member_id(record), decode_expression_parts(record, time_s)))
    return updates
