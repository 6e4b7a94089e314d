"""The most that a device can send besides its body: two pinching hands, a face and a gaze, which never stop moving."""

import asyncio
import itertools
import time
from contextlib import asynccontextmanager
from dataclasses import replace

import numpy as np

from egocast import BLEND_SHAPE_NAMES, Expression, HandPose, hand_from_controller

RATE_HZ = 30


def _make_expression(phase):
    curl = 0.2 + 0.4 * abs(2 * phase - 1)
    hand = HandPose(hand_from_controller(curl, curl).angles, [0.9, 0, 0, 0])
    return Expression(0, hand, hand, np.full(len(BLEND_SHAPE_NAMES), curl), np.array([curl, 0]))


@asynccontextmanager
async def stream_expressions(headsets):
    """Send a changed expression from each of `headsets` at `RATE_HZ`, for the duration of the block."""

    async def send_expressions():
        start_s = time.monotonic()
        expressions = [_make_expression(frame / RATE_HZ) for frame in range(RATE_HZ)]
        for frame, expression in enumerate(itertools.cycle(expressions if headsets else ())):
            await asyncio.sleep(start_s + frame / RATE_HZ - time.monotonic())
            for headset in headsets:
                headset.send_expression(replace(expression, time_s=time.monotonic()))

    task = asyncio.create_task(send_expressions())
    try:
        yield
    finally:
        task.cancel()
