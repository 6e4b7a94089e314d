"""Tests of the control and tracking messages, and of error codes."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from egocast import EgocastError, InputError, Placement, ReplacedError, Tracking
from egocast.errors import create_error_from_code
from egocast.protocol.messages import decode_message, encode_message, encode_tracking_message, parse_tracking_message

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | st.binary(max_size=3),
    lambda inner: st.lists(inner, max_size=7),
    max_leaves=8,
)


def test_tracking_round_trip_preserves_missing_parts():
    sent = Tracking(3.5, Placement((1, 2, 3), (0, 1, 0, 0)), right_wrist=Placement((4, 5, 6)))
    received = parse_tracking_message(decode_message(encode_tracking_message(sent)))
    assert (received.time_s, received.left_wrist, received.right_wrist.orientation_xyzw) == (3.5, None, None)
    np.testing.assert_array_equal([*received.head.position, *received.head.orientation_xyzw], [1, 2, 3, 0, 1, 0, 0])
    np.testing.assert_array_equal(received.right_wrist.position, [4, 5, 6])


@settings(deadline=None, derandomize=True)
@given(st.binary(max_size=40))
def test_arbitrary_bytes_decode_or_raise_input_error(data):
    with suppress(InputError):
        assert isinstance(decode_message(data), dict)


@settings(deadline=None, derandomize=True)
@given(st.dictionaries(st.sampled_from(["time_s", "head", "left_wrist"]), VALUES))
def test_arbitrary_map_parses_or_raises_input_error(message):
    with suppress(InputError):
        assert np.isfinite(parse_tracking_message(message).time_s)


@settings(deadline=None, derandomize=True)
@given(st.dictionaries(st.text(max_size=8), st.booleans() | st.text() | st.integers(-(2**63), 2**63)))
def test_valid_map_decodes_unchanged(message):
    assert decode_message(encode_message(**message)) == message


@settings(deadline=None, derandomize=True)
@given(st.floats(-2e9, 2e9), st.lists(st.floats(-500, 500), min_size=3, max_size=3), st.floats(-7, 7))
def test_valid_tracking_map_is_accepted(time_s, position, half_angle):
    xyzw = [0, np.sin(half_angle), 0, np.cos(half_angle)]
    tracking = parse_tracking_message({"time_s": time_s, "head": position + xyzw, "left_wrist": position})
    assert tracking.time_s == time_s
    assert tracking.head.position.tolist() == tracking.left_wrist.position.tolist() == position
    assert tracking.head.orientation_xyzw == pytest.approx(xyzw)


@pytest.mark.parametrize("error_type", [*EgocastError.__subclasses__(), ReplacedError])
def test_error_code_maps_to_its_class(error_type):
    assert type(create_error_from_code(error_type.code, "why")) is error_type


def test_unknown_error_code_keeps_its_message():
    assert repr(create_error_from_code("new", "why")) == "EgocastError('why')"


def test_head_orientation_without_position_survives_round_trip():
    encoded = encode_tracking_message(Tracking(1, head_orientation_xyzw=(0, 0.6, 0, 0.8)))
    received = parse_tracking_message(decode_message(encoded))
    assert received.head is None
    assert received.head_orientation_xyzw == pytest.approx([0, 0.6, 0, 0.8])
