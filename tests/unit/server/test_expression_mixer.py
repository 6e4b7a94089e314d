"""How `ExpressionMixer` combines a device's records with the camera's fingers."""

from contextlib import closing
from types import SimpleNamespace

import numpy as np
import pytest

from egocast import Expression
from egocast.protocol.expression_codec import decode_expressions, encode_expression
from egocast_server.session.expression_mixer import ExpressionMixer
from support.hands import FIST, PINCH

FACE = np.ones(52)


@pytest.fixture
async def harness():
    state = SimpleNamespace(now_s=100.0, published=[])

    def publish(record):
        state.published.append(decode_expressions(record, state.now_s)[0].expression)

    def submit_device(**parts):
        state.mixer.submit_device_record(encode_expression(Expression(0, **parts)), state.now_s)

    state.submit_device = submit_device
    with closing(ExpressionMixer(publish, lambda: state.now_s)) as state.mixer:
        yield state


async def test_device_record_passes_through_with_its_time(harness):
    harness.mixer.submit_camera_hands(Expression(99))
    harness.submit_device(face=FACE)
    (expression,) = harness.published
    assert expression.time_s == pytest.approx(100)
    assert expression.face == pytest.approx(FACE)


async def test_camera_hand_and_device_face_are_both_kept(harness):
    harness.submit_device(face=FACE)
    harness.mixer.submit_camera_hands(Expression(99.95, FIST))
    harness.submit_device(face=0 * FACE)
    _, with_hand, with_new_face = harness.published
    assert with_hand.face == pytest.approx(FACE)
    assert with_new_face.face == pytest.approx(0 * FACE)
    assert with_new_face.left_hand.angles == pytest.approx(FIST.angles, abs=0.05)
    assert np.diff([expression.time_s for expression in harness.published]).min() > 0


async def test_still_camera_hand_is_published_once_and_its_loss_at_once(harness):
    for expression in (Expression(100, FIST), Expression(100.03, FIST), Expression(100.06)):
        harness.mixer.submit_camera_hands(expression)
    assert [expression.is_empty for expression in harness.published] == [False, True]


async def test_device_hand_replaces_camera_hands_until_30_s_after_it_is_lost(harness):
    harness.mixer.submit_camera_hands(Expression(100, FIST))
    harness.submit_device(right_hand=PINCH)
    harness.now_s += 60
    harness.mixer.submit_camera_hands(Expression(160, FIST))
    assert harness.published[-1].left_hand is None
    harness.submit_device()
    harness.now_s += 29
    assert harness.mixer.has_device_hands
    harness.now_s += 2
    harness.mixer.submit_camera_hands(Expression(191, FIST))
    assert harness.published[-1].left_hand is not None
