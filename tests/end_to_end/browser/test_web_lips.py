"""Lip movement in Chromium, measured on the avatar's mesh against the audio that the page plays."""

import pytest

from egocast import Headset, Rig
from support.lips import MAX_OFFSET_S, MIN_CORRELATION, score_lips
from support.web_sdk import join_room


@pytest.mark.parametrize("latency_hint", ["interactive", pytest.param(0.1, marks=pytest.mark.slow)])
async def test_lips_follow_the_played_speech(page, server, latency_hint):
    speaker = await server.connect_client(Headset, "speaker", Rig(), voice=True)
    await join_room(page, server, server.create_token("listener"), latency_hint=latency_hint)
    score = await score_lips(page, speaker, "en")
    assert score.correlation >= MIN_CORRELATION
    assert abs(score.delay_s) <= MAX_OFFSET_S
    assert score.max_opening_m > 0.005
    assert score.silent_opening_m == 0
