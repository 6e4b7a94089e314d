"""The speech and the finger motion of the demo's simulated participants."""

import asyncio
import math
import zlib
from itertools import count
from pathlib import Path

import numpy as np

from egocast import Expression, HandPose, Room
from egocast.expression.hand import DIGIT_COUNT, FLEXION, RELAXED_HAND, SIDES
from egocast_cli.room_recording.voice import read_ogg_opus
from egocast_cli.room_recording.voice_sender import send_voice

SPEECH_DIRECTORY = Path(__file__).with_name("demo_speech")
"""One file for each bundled recording. All have the same duration, and each is silent while another speaks."""
_FINGER_FPS = 20
_HAND_CURL_AMPLITUDE = 0.6
_DIGIT_CURL_AMPLITUDE = 0.25
_HAND_FREQUENCY_RANGE_HZ = (0.2, 0.35)
_DIGIT_FREQUENCY_RANGE_HZ = (0.1, 0.5)


async def send_conversation(room: Room, sample_name: str, start_s: float) -> None:
    """Speak the part of `sample_name` in a loop, which began at `start_s` on the room's clock."""
    packets = list(read_ogg_opus(SPEECH_DIRECTORY / f"{sample_name}.opus"))
    duration_s = packets[-1].end_s - packets[0].time_s
    for repetition in count(int((room.clock() - start_s) / duration_s)):
        await send_voice(room, packets, start_s + repetition * duration_s)


async def send_finger_motion(room: Room, sample_name: str) -> None:
    """Open and curl the fingers slowly about the relaxed pose, since the recordings have no hand tracking."""
    generator = np.random.default_rng(zlib.crc32(sample_name.encode()))
    hand_frequencies_hz = generator.uniform(*_HAND_FREQUENCY_RANGE_HZ, (len(SIDES), 1))
    digit_frequencies_hz = generator.uniform(*_DIGIT_FREQUENCY_RANGE_HZ, (len(SIDES), DIGIT_COUNT))
    while True:
        now_s = room.clock()
        curls = _HAND_CURL_AMPLITUDE * np.sin(math.tau * hand_frequencies_hz * now_s)
        curls = curls + _DIGIT_CURL_AMPLITUDE * np.sin(math.tau * digit_frequencies_hz * now_s)
        angles = np.tile(RELAXED_HAND.angles, (len(SIDES), 1, 1)).reshape(len(SIDES), DIGIT_COUNT, -1, 2)
        angles[..., FLEXION] *= np.exp(curls)[..., None]
        left_hand, right_hand = (HandPose(hand_angles.reshape(-1, 2), RELAXED_HAND.pinch) for hand_angles in angles)
        room.send_expression(Expression(now_s, left_hand, right_hand))
        await asyncio.sleep(1 / _FINGER_FPS)
