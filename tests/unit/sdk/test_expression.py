"""Tests of the face conversions, and of the encoding, sending and buffering of expressions."""

import asyncio
import time

import numpy as np
import pytest

from egocast import BLEND_SHAPE_NAMES, Expression, InputError, face_from_arkit, face_from_openxr, gaze_from_direction
from egocast.client.expression_buffer import ExpressionBuffer
from egocast.client.expression_sender import ExpressionSender
from egocast.protocol.expression_codec import decode_expressions, encode_expression, stamp_expression
from egocast.protocol.messages import parse_tracking_message
from support.hands import FIST, PINCH, make_joints
from support.waiting import wait_until

JAW_OPEN = BLEND_SHAPE_NAMES.index("jawOpen")
FULL_EXPRESSION = Expression(12.5, FIST, PINCH, np.linspace(0, 1, 52), np.array([0.3, -0.2]))
FULL_RECORD = encode_expression(FULL_EXPRESSION)


def make_face_expression(time_s, jaw_open):
    return Expression(time_s, face=face_from_arkit({"jawOpen": jaw_open}))


def test_record_with_all_parts_is_80_bytes():
    assert len(FULL_RECORD) == 80


def test_bundle_decodes_with_stamped_ids_and_times():
    bundle = stamp_expression(FULL_RECORD, 7, offset_s=5000) + encode_expression(Expression(5012), 9)
    first, second = decode_expressions(bundle, 5013)
    assert (first.member_id, second.member_id) == (7, 9)
    assert first.expression.time_s == pytest.approx(5012.5)
    np.testing.assert_allclose(first.expression.face, FULL_EXPRESSION.face, atol=1 / 30)
    np.testing.assert_allclose(first.expression.gaze, FULL_EXPRESSION.gaze, atol=np.radians(0.2))
    assert second.expression.is_empty


@pytest.mark.parametrize("record", [b"", "text", FULL_RECORD[:5], FULL_RECORD[:-1], bytes(12), bytes(5) + b"\x10"])
def test_invalid_record_is_rejected(record):
    with pytest.raises(InputError, match="an expression"):
        stamp_expression(record, 1)


@pytest.mark.parametrize(
    ("index", "expected"),
    [(24, {"jawOpen": 1}), (16, {"eyeLookOutLeft": 1}), (17, {"eyeLookInRight": 1}), (2, {"cheekPuff": 0.5})],
)
def test_openxr_weight_maps_to_arkit(index, expected):
    np.testing.assert_array_equal(face_from_openxr(np.eye(70)[index]), face_from_arkit(expected))


def test_unknown_blend_shape_is_rejected():
    with pytest.raises(InputError, match="'jaw_open' is not an ARKit blend shape"):
        face_from_arkit({"jaw_open": 1})


def test_gaze_to_left_and_up_is_positive():
    assert np.degrees(gaze_from_direction((-1, 2**0.5, -1))) == pytest.approx([45, 45])


def test_tracking_message_carries_expression():
    message = {"time_s": 1, "left_hand": make_joints(FIST).tolist(), "right_hand": {"trigger": 1, "grip": 1}}
    expression = parse_tracking_message(message | {"face": {"jawOpen": 0.5}}).expression
    np.testing.assert_allclose(expression.left_hand.angles, expression.right_hand.angles, atol=1e-6)
    assert expression.face[JAW_OPEN] == 0.5


async def test_still_expression_is_repeated_three_times_and_then_not_sent():
    records = []
    sender = ExpressionSender(records.append, time.monotonic)
    noise = np.random.default_rng(0)

    def submit_noisy_sample():
        sender.submit(make_face_expression(time.monotonic(), 0.5 + noise.uniform(0, 0.003)))

    await wait_until(lambda: len(records) == 4, submit_noisy_sample)
    for _ in range(10):
        submit_noisy_sample()
        await asyncio.sleep(0.02)
    times_s = [update.expression.time_s for update in decode_expressions(b"".join(records), time.monotonic())]
    assert len(times_s) == 4
    assert times_s == sorted(times_s)


async def test_change_and_loss_of_tracking_are_sent_immediately():
    records = []
    sender = ExpressionSender(records.append, time.monotonic)
    for expression in (make_face_expression(1, 0.5), make_face_expression(2, 0.52), Expression(3)):
        sender.submit(expression)
    sender.close()
    assert [len(record) for record in records] == [38, 38, 6]


@pytest.mark.parametrize(("time_s", "expected"), [(0, 0), (4.8, 0), (4.95, 0.5), (60, 1)])
def test_buffer_holds_state_until_shortly_before_next(time_s, expected):
    buffer = ExpressionBuffer()
    for expression in (make_face_expression(1, 0), make_face_expression(5, 1), make_face_expression(3, 0.2)):
        buffer.add_expression(expression)
    assert buffer.sample_expression(time_s).face[JAW_OPEN] == pytest.approx(expected)
